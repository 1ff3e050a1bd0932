"""A step fails. Is it wrong, or is a fact missing? A counterexample alone is not enough for an alarm."""

from dataclasses import replace

from checker.context.languages import words
from checker.elaborate.attempts import Attempt, Outcome, Task, holds
from checker.elaborate.conditions import Condition, positivity, rescue
from checker.elaborate.examples import example
from checker.elaborate.prospects import MANY, a_sign_would_mend, lost_names
from checker.engine.evidence import has_new_members, is_blind, is_evidence, is_explained, outweighs
from checker.engine.judgement import Judgement
from checker.engine.mending import Case, mend
from checker.findings import Verdict
from checker.meaning.learning import undefined_subject
from checker.repair.search import Repair

_SIGN_SEARCHES = 8


def diagnose(case: Case, outcome: Outcome) -> Judgement:
    task, facts = case.task, case.derivation.facts
    if outcome.partial and outcome.partial.asked.excuse:
        code = "approximation" if outcome.partial.asked.rounding else "missing-fact"
        return Judgement(Verdict.UNCHECKED, code, outcome.partial.asked.excuse, task, outcome.partial)
    condition = positivity(task, outcome.partial, facts) if outcome.partial else None
    if condition and not condition.denied:
        return conditional(task, outcome.partial, condition)
    failures = closest(case, outcome) or ([outcome.partial] if outcome.partial else [])
    if not failures:
        code, message, subject = (
            outcome.obstacles[0] if outcome.obstacles else ("undecided", "it could not be decided", None)
        )
        return Judgement(Verdict.UNCHECKED, code, message, task, subject=subject)
    nearest = failures[0]
    if task.relation == "approx" and any(
        line_term.free for line_term in (nearest.asked.question.left, nearest.asked.question.right)
    ):
        return Judgement(
            Verdict.UNCHECKED,
            "approximation",
            "nothing says how close the approximation should be",
            task,
            nearest,
        )
    comes, goes = nearest.strangers()
    if nearest.posed is None:
        # Where the text states the shapes, that they do not fit needs no other fact.
        comes = frozenset(name for name in comes if (name, 0) not in facts.shapes)
    isolated = case.bypass is not None and len(comes) <= 1 and holds(case.bypass, case.derivation)
    condition = condition or (rescue(task, failures[:2], facts) if not comes else None)
    certain = isolated and not comes and not has_new_members(nearest) or bool(condition and condition.denied)
    searched = (not comes or isolated) and not is_blind(nearest)
    searched &= not condition or certain or _may_excuse_a_slip(condition)
    explained = searched and (certain or not comes and is_explained(nearest, case))
    searched = searched and (explained or isolated or lost_names(nearest) < MANY)
    if searched:
        repairs = [r for r in mend(case, failures, weak=explained) if is_evidence(r, case, nearest)]
        if condition and not certain:
            repairs = [repair for repair in repairs if outweighs(repair, condition)]
        finished = not any(code == "too-large" for code, _, _ in outcome.obstacles)
        cited = words("citation").search(case.link.reason)
        sure = (
            (condition and condition.denied or explained and not condition)
            and case.only is None
            and not cited
            and "indicator" not in nearest.asked.question.left.ops
        )
        if (repairs or sure and nearest.posed) and finished:
            return _wrong(case, outcome, nearest, repairs, condition)
    if flipped := _flipped_sign(case, outcome, failures if searched else []):
        return flipped
    if condition:
        return conditional(task, nearest, condition)
    limit = next((cause for code, cause, _ in outcome.obstacles if code == "too-large"), None)
    if limit and not comes:
        return Judgement(Verdict.UNCHECKED, "too-large", limit, task, nearest)
    return _unexplained(case, outcome, nearest, comes, goes)


def _flipped_sign(case: Case, outcome: Outcome, searched: list[Attempt]) -> Judgement | None:
    """A step that one sign would mend is wrong under whichever facts and reading show it."""
    if case.task.relation[0] in "<>" or case.only is not None and "sign" not in case.only:
        return None
    if any(tried.trial and tried.trial.passed for tried in outcome.failures):
        # It holds in some range of values, which the text may have in mind.
        return None
    signs_only = replace(case, only=frozenset({"sign"}))
    others = [tried for tried in outcome.failures if tried.posed and not tried.asked.excuse]
    # Names that only one side has cancel in the best of them.
    others = [tried for tried in others if tried not in searched and not is_blind(tried)]
    for tried in sorted(others, key=lambda tried: sum(map(len, tried.strangers())))[:_SIGN_SEARCHES]:
        if a_sign_would_mend(tried) and (repairs := mend(signs_only, [tried], weak=False)):
            return _wrong(case, outcome, tried, repairs, None)
    return None


def _may_excuse_a_slip(condition: Condition) -> bool:
    return condition.trait in ("binary", "signs", "irrelevant", "independent")


def conditional(task: Task, tried: Attempt | None, condition: Condition) -> Judgement:
    return Judgement(
        Verdict.CONDITIONAL, condition.code, condition.message, task, tried, declaration=condition.declaration
    )


def closest(case: Case, outcome: Outcome) -> list[Attempt]:
    """The failed attempts in which the two sides have most in common, under the derivation's reading."""
    failures = [
        tried
        for tried in outcome.failures
        if not tried.assumed or len(outcome.failures) == 1 or case.task.cites
    ]
    default = [tried for tried in failures if tried.reading is case.derivation.reading()]
    usable = (
        [tried for tried in default if tried.posed]
        or [
            tried
            for tried in failures
            if tried.posed and tried.reading.flipped - case.derivation.flipped <= {"numerator", "denominator"}
        ]
        or default
    )
    loosest = max(
        (tried.variant for tried in usable if not tried.asked.excuse and not tried.asked.warning), default=0
    )
    weaker = case.task.relation == "propto" or any(
        t.asked.question.relation == "const" or t.asked.rounding for t in usable if not t.asked.excuse
    )
    usable = [
        tried
        for tried in usable
        if not tried.asked.excuse and (not weaker or 0 < tried.variant <= loosest or not loosest)
    ]
    ranked = sorted(usable, key=lambda tried: (is_blind(tried), *map(len, tried.strangers())))
    fewest = len(ranked[0].strangers()[0]) if ranked else 0
    return [tried for tried in ranked if len(tried.strangers()[0]) == fewest][:4]


def _wrong(
    case: Case, outcome: Outcome, nearest: Attempt, repairs: list[Repair], condition: Condition | None
) -> Judgement:
    if repairs:
        code, message = repairs[0].candidate.code, repairs[0].candidate.message
    elif condition:
        code, message = "mismatch", f"it {condition.message}, and the text allows otherwise"
    else:
        code, message = "mismatch", "it does not follow from the line before"
    return Judgement(
        Verdict.WRONG,
        code,
        message,
        case.task,
        nearest,
        repairs=repairs,
        counterexample=example(nearest, outcome.failures),
    )


def _unexplained(
    case: Case, outcome: Outcome, nearest: Attempt, comes: frozenset[str], goes: frozenset[str]
) -> Judgement:
    task = case.task
    if nearest.posed is None:
        shape = "`X \\in \\mathbb{R}^{n \\times d}`"
        message = f"{nearest.shape_error}, as far as the shapes can be told; state them, as in {shape}"
        return Judgement(Verdict.UNCHECKED, "shape-unknown", message, task, nearest)
    if words("citation").search(case.link.reason):
        return Judgement(
            Verdict.UNCHECKED, "cited", "it rests on a cited result that is not in the text", task, nearest
        )
    names = [name.rstrip("_^") for name in sorted(comes or goes) if name[0] not in "?~"][:3]
    listed = ", ".join(f"`{name}`" for name in names)
    if subject := undefined_subject(nearest.asked.question.left, case.derivation.facts):
        names, message = [subject], f"nothing defines `{subject}`, so its derivative cannot be computed"
    elif nearest.trial and nearest.trial.passed and task.relation == "=":
        message = "it holds for some values and not for others; state the range of each symbol"
    elif comes and names:
        message = f"nothing says how {listed} {'relates' if len(names) == 1 else 'relate'} to the line before"
    else:
        message = "it fails for general values, and no single slip explains that; it may need a fact"
        message += f" about {listed}" if names else " that the text does not state"
    return Judgement(
        Verdict.UNCHECKED,
        "missing-fact",
        message,
        task,
        nearest,
        counterexample=None if comes or subject else example(nearest, outcome.failures),
        subject=names[0] if names else None,
    )
