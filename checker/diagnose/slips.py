"""The hypothesis that the author slipped: the best case for it, searched only as far as it could win."""

from dataclasses import dataclass, field, replace

from checker.diagnose.ambiguities import is_ambiguous
from checker.diagnose.clues import PRIORS, Clues, log_odds, present
from checker.diagnose.conditions import Condition, positivity, rescue
from checker.diagnose.edit_clues import SLIP_CLASSES, changes_letters, edit_clues
from checker.diagnose.effort import NAME_CLUES, Hope, could_show, effort_for, unexplained
from checker.diagnose.failure_clues import failure_clues
from checker.diagnose.prospects import a_sign_would_mend
from checker.diagnose.setting_clues import setting_clues
from checker.elaborate.attempts import Attempt, Task, attempt
from checker.elaborate.widening import Outcome, holds, settle
from checker.meaning.learning import head_of, is_slope
from checker.repair.case import SURE, Case, mend, mend_copy
from checker.repair.ranking import squares_in
from checker.repair.search import Repair

# Many slips are hidden by one of these too.
_EASY_RESCUES = ("binary", "signs", "irrelevant", "independent")
# These weigh the form of an equation whose symbols are free.
_OF_FREE_SYMBOLS = ("condition-like", "identity-like", "restates", "sibling")
# These say that a repair can be trusted. By itself, a failure is no likelier to be a slip for them.
_FOR_A_REPAIR = ("computes", "verified-nearby")
# Another letter or term in the earlier line is just what a substitution would look like.
_PLAIN_CLASSES = [name for name in SLIP_CLASSES if name not in ("term-slip", "letter-slip")]
# Some sign, factor or term makes any bound hold.
_BOUND_SLIPS = frozenset({"direction", "exponent"})
# The log-odds of a repair that needs no second opinion.
_CLEAR = 2.5
_OTHER_ATTEMPTS = 6
_CLOSEST = 4
_PATIENCE = 8


@dataclass(frozen=True)
class Slip:
    case: Case
    # The failed attempt that the clues are about.
    attempt: Attempt
    clues: Clues
    repairs: list[Repair] = field(default_factory=list)
    # A property under which the step would hold.
    condition: Condition | None = None
    # Some attempt ran out of its budget, so a better explanation may have been missed.
    unfinished: bool = False
    # Nothing shows that an edit of the line before would not do as well.
    may_be_earlier: bool = True

    @property
    def odds(self) -> float:
        return log_odds(self.clues)


def best_slip(case: Case, outcome: Outcome) -> Slip | None:
    """None if the step has no counterexample."""
    task, facts = case.task, case.derivation.facts
    failures = closest(case, outcome) or ([outcome.partial] if outcome.partial else [])
    if not failures:
        return None
    nearest = failures[0]
    clues = setting_clues(case, nearest) | failure_clues(case, nearest)
    if "domains-stated" in clues and "opening" not in case.cues:
        # Within a chain it is no condition, and no range is unstated.
        clues.pop("inequality", None)
    if "worked-out" in clues:
        clues = {name: clues[name] for name in clues if name not in _OF_FREE_SYMBOLS}
    condition = positivity(task, outcome.partial, facts) if outcome.partial else None
    if not condition and clues.keys().isdisjoint(("brings-a-name", "brings-names")):
        condition = rescue(task, failures[:2], facts)
    if condition:
        # The values at which it held had that property by chance.
        clues = {name: clues[name] for name in clues if name != "holds-sometimes" or outcome.partial}
        clues |= _condition_clues(condition)
    if case.bypass and "mixed-reading" not in clues and could_show(clues, "neighbours-agree", "sign-slip"):
        # If this line agrees with the next one too, all three are equal, under facts that were not combined.
        onward = replace(case.bypass, left=task.right)
        agree = holds(case.bypass, case.derivation) and not settle(onward, case.derivation).success
        clues |= present({"neighbours-agree": agree})
    slip = with_repair(Slip(case, nearest, clues, [], condition, outcome.is_unfinished), failures)
    slip = _or_miscopied(slip, clues, failures)
    slip = (
        slip
        if slip.repairs
        else _by_a_sign(slip, outcome, failures) or _in_the_earlier_line(slip, failures) or slip
    )
    if slip.repairs and "doubtful line" in case.cues and "earlier-line" not in slip.clues:
        slip = replace(slip, may_be_earlier=_mends_earlier(case, failures))
    if slip.unfinished and slip.repairs:
        # Few steps get this far, so they can afford to have every other explanation tried.
        again = settle(task, case.derivation, patience=_PATIENCE)
        slip = replace(slip, unfinished=again.is_unfinished or again.success is not None)
    idle = set() if slip.repairs else set(_FOR_A_REPAIR)
    if not slip.clues.keys().isdisjoint(NAME_CLUES[:3]):
        # A line in the middle may only be calling things by other names.
        idle.add("neighbours-agree")
    return replace(slip, clues={name: slip.clues[name] for name in slip.clues if name not in idle})


def _condition_clues(condition: Condition) -> Clues:
    if condition.is_unlikely and not condition.denied:
        return {}
    is_easy = condition.trait in _EASY_RESCUES
    return {
        "property-denied" if condition.denied else "property-may-rescue" if is_easy else "property-rescues": 1
    }


def with_repair(slip: Slip, failures: list[Attempt]) -> Slip:
    case, clues = slip.case, slip.clues
    bonus = {"letter-slip": ["rare-letter"] * bool(case.rare)}
    classes = [name for name in SLIP_CLASSES if could_show(clues, name, *bonus.get(name, ()))]
    if not classes:
        return slip
    codes = frozenset(code for name in classes for code in SLIP_CLASSES[name])
    if case.task.relation[0] in "<>" or slip.attempt.asked.question.right.op == "remainder":
        codes &= _BOUND_SLIPS
    if "nearly-equal" in clues:
        codes &= {"number"}
    is_figure = "worked-out" in clues and "row" not in slip.attempt.asked.question.right.ops
    if case.task.relation == "approx" or is_figure:
        # To drop a term is what an approximation is for.
        codes -= {"term"}
    if is_figure:
        # Some other figure always fits, so that is a clue only in one entry of a matrix.
        return replace(slip, repairs=mend(case, failures, codes, SURE) if codes else [])
    hope = Hope(case, slip.attempt, clues)
    repairs = mend(case, failures, codes, effort_for(clues), hope.is_worth) if codes else []
    if not repairs:
        return slip
    return replace(slip, clues=_with_edit(clues, repairs[0], case, slip.attempt), repairs=repairs)


def _with_edit(clues: Clues, repair: Repair, case: Case, tried: Attempt) -> Clues:
    if case.task.relation[0] in "<>":
        # A bound can hold whatever those names are.
        return clues | edit_clues(repair, case, tried)
    moves = repair.candidate.renames and not clues.keys().isdisjoint(NAME_CLUES)
    edit = edit_clues(repair, case, tried)
    moves &= "term-cannot-vanish" not in edit
    is_mix_up = "letter-slip" in edit and not moves and "miscopied" not in edit
    return (
        unexplained(clues, repair.candidate)
        | edit
        | present({"edit-moves-names": moves, "mixed-up": is_mix_up})
    )


def _or_miscopied(slip: Slip, clues: Clues, failures: list[Attempt]) -> Slip:
    """`clues`: those that it had before any repair."""
    case, unnamed = slip.case, {name: clues[name] for name in clues if name not in NAME_CLUES}
    is_open = case.task.relation == "=" and clues.keys().isdisjoint(("worked-out", "nearly-equal"))
    is_settled = slip.repairs and log_odds(slip.clues, PRIORS) >= _CLEAR
    if not is_open or is_settled or not could_show(unnamed, "letter-slip"):
        return slip
    repairs = mend_copy(case, failures, Hope(case, slip.attempt, clues).is_worth)
    if not repairs:
        return slip
    copied = _with_edit(clues, repairs[0], case, slip.attempt)
    is_better = not slip.repairs or log_odds(copied, PRIORS) > log_odds(slip.clues, PRIORS)
    return replace(slip, clues=copied, repairs=repairs) if is_better else slip


def _by_a_sign(slip: Slip, outcome: Outcome, searched: list[Attempt]) -> Slip | None:
    """One sign may mend it under other facts, or another reading, than those that came closest."""
    case = slip.case
    if case.task.relation[0] in "<>" or any(tried.trial and tried.trial.passed for tried in outcome.failures):
        return None
    setting = {name: slip.clues[name] for name in ("neighbours-agree",) if name in slip.clues}
    setting |= setting_clues(case, slip.attempt) | (
        _condition_clues(slip.condition) if slip.condition else {}
    )
    if not could_show(setting, "sign-slip"):
        return None
    others = [tried for tried in outcome.failures if tried.posed and not tried.asked.excuse]
    others = [tried for tried in others if tried not in searched or "brings-names" in slip.clues]
    for tried in sorted(others, key=lambda tried: sum(map(len, tried.strangers())))[:_OTHER_ATTEMPTS]:
        if a_sign_would_mend(tried) and (repairs := mend(case, [tried], frozenset({"sign"}), 1)):
            clues = _with_edit(setting | failure_clues(case, tried), repairs[0], case, tried)
            return replace(slip, attempt=tried, clues=clues, repairs=repairs)
    return None


def _in_the_earlier_line(slip: Slip, failures: list[Attempt]) -> Slip | None:
    """A line that nothing has verified may be the one at fault: a left side, a definition, or a leap."""
    case, task, left = slip.case, slip.case.task, slip.attempt.asked.question.left
    is_open = not case.cues.isdisjoint({"opening", "all given", "doubtful line"}) and not task.left.mistake
    is_open &= "remainder" not in slip.attempt.asked.question.right.ops
    if not is_open or not _can_be_reversed(task) or head_of(left) or is_slope(left):
        return None
    clues: Clues = slip.clues | {"earlier-line": 1}
    codes = frozenset(
        code for name in _PLAIN_CLASSES if could_show(clues, name) for code in SLIP_CLASSES[name]
    )
    if not codes or not slip.attempt.posed or "nearly-equal" in clues:
        return None
    backwards, tried = _backwards(case, failures)
    if not tried:
        return None
    repairs = mend(
        backwards, tried, codes, min(effort_for(clues), 1), Hope(backwards, tried[0], clues).is_worth
    )
    if not repairs or repairs[0].candidate.is_double:
        # Two changes fit too easily to blame a line that the author took as given.
        return None
    if squares_in(repairs[0].sides) < squares_in(backwards.task.own_sides):
        # Some sign turns any square into a difference of squares, as taking out the mean does.
        return None
    return replace(
        slip, case=backwards, clues=_with_edit(clues, repairs[0], backwards, tried[0]), repairs=repairs
    )


def _can_be_reversed(task: Task) -> bool:
    """It is an equality between two sides of one formula."""
    left, right = task.left.side, task.right.side
    return not task.source and task.relation == "=" and bool(left and right and left.formula is right.formula)


def _backwards(case: Case, failures: list[Attempt]) -> tuple[Case, list[Attempt]]:
    task = case.task
    backwards = replace(case, task=replace(task, left=task.right, right=task.left), bypass=None)
    return backwards, [one for like in failures[:2] if (one := attempt(backwards.task, like)) and one.posed]


def _mends_earlier(case: Case, failures: list[Attempt]) -> bool:
    """Whether one slip in the line before could explain the step too, or that cannot be tried."""
    if not _can_be_reversed(case.task):
        return True
    backwards, tried = _backwards(case, failures)
    # Some factor with letters in it turns any line into any other.
    return not tried or any(
        repair.is_tidy and not (repair.candidate.code == "factor" and changes_letters(repair, backwards))
        for repair in mend(backwards, tried, None, effort=2)
    )


def closest(case: Case, outcome: Outcome) -> list[Attempt]:
    """The failed attempts in which the two sides have most in common, under the derivation's reading."""
    default = [tried for tried in outcome.failures if tried.reading is case.derivation.reading()]
    other_layouts = [
        tried
        for tried in outcome.failures
        if tried.posed and tried.reading.flipped - case.derivation.flipped <= {"numerator", "denominator"}
    ]
    usable = [tried for tried in default if tried.posed] or other_layouts or default
    usable = [tried for tried in usable if not tried.asked.excuse]
    loosest = max((tried.variant for tried in usable if not tried.asked.warning), default=0)
    is_weaker = case.task.relation == "propto" or any(
        tried.asked.question.relation in ("const", "order") or tried.asked.rounding for tried in usable
    )
    usable = [tried for tried in usable if not is_weaker or 0 < tried.variant <= loosest or not loosest]
    ranked = sorted(usable, key=lambda tried: (is_ambiguous(tried), *map(len, tried.strangers())))
    fewest = len(ranked[0].strangers()[0]) if ranked else 0
    return [tried for tried in ranked if len(tried.strangers()[0]) == fewest][:_CLOSEST]
