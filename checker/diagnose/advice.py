"""What to tell the author of a step that is neither verified nor wrong."""

from dataclasses import replace

from checker.defects import Defect
from checker.diagnose.failure_clues import names_brought_in
from checker.diagnose.judgement import Judgement
from checker.diagnose.slips import Slip
from checker.elaborate.examples import example
from checker.elaborate.widening import Outcome
from checker.findings import Verdict
from checker.meaning.learning import undefined_subject
from checker.repair.case import Case

_NAMES_SHOWN = 3
_RECENT = 2


def excused(case: Case, outcome: Outcome) -> Judgement | None:
    """For a step that holds only in a looser sense than it is written, or says too little."""
    task, partial = case.task, outcome.partial
    if partial and partial.asked.excuse:
        code = "approximation" if partial.asked.rounding or task.relation == "approx" else "missing-fact"
        return Judgement(Verdict.UNCHECKED, code, partial.asked.excuse, task, partial)
    tried = next((tried for tried in outcome.failures if tried.posed), None)
    is_precise = any(
        one.asked.question.relation == "order" and not one.asked.excuse for one in outcome.failures
    )
    if (
        tried
        and task.relation == "approx"
        and not is_precise
        and tried.asked.question.left.free | tried.asked.question.right.free
    ):
        message = "nothing says how close the approximation should be"
        return Judgement(Verdict.UNCHECKED, "approximation", message, task, tried)
    return None


def undecided(case: Case, outcome: Outcome) -> Judgement:
    code, message, subject = (
        outcome.obstacles[0] if outcome.obstacles else ("undecided", "it could not be decided", None)
    )
    return Judgement(Verdict.UNCHECKED, code, message, case.task, subject=subject)


def unexplained(slip: Slip, outcome: Outcome) -> Judgement:
    tried, facts = slip.attempt, slip.case.derivation.facts
    comes, goes = names_brought_in(tried, facts), tried.strangers()[1]
    judgement = Judgement(Verdict.UNCHECKED, "missing-fact", "", slip.case.task, tried)
    if not comes and (
        limit := next((cause for code, cause, _ in outcome.obstacles if code == "too-large"), None)
    ):
        return replace(judgement, code="too-large", message=limit)
    if tried.posed is None:
        shape = "`X \\in \\mathbb{R}^{n \\times d}`"
        message = f"{tried.shape_error}, as far as the shapes can be told; state them, as in {shape}"
        return replace(judgement, code="shape-unknown", message=message)
    if slip.case.task.relation == "approx":
        message = "the two sides are not close, and nothing says how close they should be"
        return replace(judgement, code="approximation", message=message)
    if "cited" in slip.clues:
        return replace(judgement, code="cited", message="it rests on a cited result that is not in the text")
    if subject := undefined_subject(tried.asked.question.left, facts):
        message = f"nothing defines `{subject}`, so its derivative cannot be computed"
        return replace(judgement, message=message, subject=subject)
    names = [name.rstrip("_^") for name in sorted(comes or goes) if name[0] not in "?~"][:_NAMES_SHOWN]
    return replace(
        judgement,
        message=_missing(slip, names, bool(comes)),
        counterexample=None if comes else example(tried, outcome.failures),
        subject=names[0] if names else None,
    )


def _missing(slip: Slip, names: list[str], are_new: bool) -> str:
    facts, clues, listed = slip.case.derivation.facts, slip.clues, ", ".join(f"`{name}`" for name in names)
    own = sorted({name for side in slip.attempt.asked.question.sides for name in side.free})
    if "other-arithmetic" in clues:
        return "it fails for real numbers, but the text works in another arithmetic"
    if "disowned" in clues:
        return "it does not hold, which seems to be the text's point"
    if "holds-sometimes" in clues:
        return "it holds for some values and not for others; state the range of each symbol"
    if are_new and names:
        return f"nothing says how {listed} {'relates' if len(names) == 1 else 'relate'} to the line before"
    if unread := next((name for name in own if name in facts.unread), None):
        said = facts.unread[unread].text
        return (
            f'it fails for general values; it may need "{said}", said of `{unread}`, which is not understood'
        )
    # The age of an assumption counts from where it was stated. An old one is seldom what is missing.
    lapsed = [facts.lapsed[name] for name in own if name in facts.lapsed]
    if recent := next((origin for origin in lapsed if facts.distance(origin) <= _RECENT), None):
        said = " ".join(recent.text.split())[:60]
        return (
            f"it fails for general values; if it rests on `{said}`, whose scope has ended, state that again"
        )
    if slip.repairs:
        return "it fails for general values, so it holds a slip or needs a fact that the text does not state"
    return "it fails for general values; it needs a fact " + (
        f"about {listed}" if names else "that the text does not state"
    )


def doubt(slip: Slip, outcome: Outcome) -> str:
    """How the two sides differ, and what would settle it."""
    if slip.repairs:
        difference = f"it would hold but for one thing: {slip.repairs[0].candidate.message}"
    else:
        difference = (
            f"the two sides differ: {example(slip.attempt, outcome.failures) or 'they have different values'}"
        )
    if slip.condition and slip.condition.declaration and not slip.condition.denied:
        return f"{difference}. Correct it or, if it is meant, declare `{slip.condition.declaration}`"
    if "opens" in slip.clues or "derived" in slip.clues:
        return f'{difference}. Correct it or, if it is a new premise, introduce it with "let" or "assume"'
    return f"{difference}. Correct it, or state the fact that it uses"


def doubt_of_defect(defect: Defect) -> str:
    return f"{defect.message}. Correct it or, if it is meant, silence it with `stepcheck: ignore[suspect]`"
