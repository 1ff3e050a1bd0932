"""From the explanations of a step to its verdict: the cheapest wins, and a slip needs a wide margin."""

from collections.abc import Sequence
from dataclasses import replace

from checker.context.facts import Origin
from checker.defects import Defect
from checker.diagnose import advice
from checker.diagnose.clues import WRONG_FROM, log_odds, probability
from checker.diagnose.conditions import Condition, condition
from checker.diagnose.judgement import Judgement
from checker.diagnose.slips import Slip
from checker.elaborate.attempts import Attempt, Task
from checker.elaborate.examples import example
from checker.elaborate.questions import NEGATIVE_FACTOR
from checker.elaborate.widening import Outcome
from checker.findings import VERIFIED, Related, Verdict
from checker.repair.case import Case

_GIVEN = {
    "definition": "a definition",
    "assumption": "an assumption",
    "update": "an update rule",
    "equation": "an equation to solve",
}
# Below this, a suspicion is not worth a figure.
_FAINTEST = 0.005
_DOUBTFUL_EDITS = ("untidy-edit", "could-be-a-fact", "long-edit", "earlier-line")
# The sets of clues that each show an equation to be a claim.
_WITNESSES = (
    *({clue} for clue in ("concludes", "recalls", "cites-definition", "neighbours-agree", "computes")),
    *({clue} for clue in ("domains-stated", "property-denied", "rare-letter")),
    {"derived", "arrow"},
    {"derived", "said-to-follow"},
    {"identity-like", "said-to-follow"},
    {"identity-like", "self-contained"},
)


def given(code: str, reason: str = "") -> Judgement:
    return Judgement(Verdict.GIVEN, code, f"{_GIVEN[code]}: {reason}" if reason else _GIVEN[code])


def unchecked(code: str, message: str, task: Task | None = None, tried: Attempt | None = None) -> Judgement:
    return Judgement(Verdict.UNCHECKED, code, message, task, tried)


def conditional(task: Task, tried: Attempt | None, needed: Condition) -> Judgement:
    return Judgement(
        Verdict.CONDITIONAL, needed.code, needed.message, task, tried, declaration=needed.declaration
    )


def verified(task: Task, success: Attempt) -> Judgement:
    assert success.posed is not None and success.trial is not None
    derivation = success.reading.derivation
    derivation.flipped = success.reading.flipped
    if success.posed.squared:
        keys = tuple((name, 0) for name in success.posed.squared)
        return conditional(task, success, condition("square", keys, derivation.facts))
    reversal = NEGATIVE_FACTOR if success.trial.reversed else None
    warnings = tuple(filter(None, (*success.posed.warnings, success.asked.warning, reversal)))
    code, message = (
        ("consequence", "it follows from the equation before") if task.source else ("identity", "it holds")
    )
    return resting_on(
        Judgement(Verdict.TESTED, code, message, task, success, warnings=warnings), success.used
    )


def resting_on(judgement: Judgement, premises: Sequence[Origin]) -> Judgement:
    """A line that was not verified is never a premise in silence."""
    related = _doubtful(premises)
    if not related or judgement.verdict not in VERIFIED:
        return judgement
    caveat = (
        "" if judgement.related or judgement.carries else ", if an earlier line that was not verified does"
    )
    return replace(judgement, message=judgement.message + caveat, related=judgement.related + related)


def _doubtful(premises: Sequence[Origin]) -> tuple[Related, ...]:
    return tuple(
        Related(origin.place, "it rests on a line that was not verified", " ".join(origin.text.split()))
        for origin in premises
        if origin.is_doubtful and origin.place
    )


def decide(case: Case, outcome: Outcome, slip: Slip | None, premise: Judgement | None = None) -> Judgement:
    """For a step that does not hold. `premise`: the reason, if it has one, to take it as given."""
    if slip is None:
        return premise or advice.undecided(case, outcome)
    suspicion = probability(slip.odds)
    is_posed = "said-to-be-assumed" in slip.clues or "leads on" in case.cues and case.task.relation[0] in "<>"
    if suspicion >= WRONG_FROM and not slip.unfinished:
        judgement = _wrong(slip, outcome)
    elif premise and (is_posed or not slip.condition or slip.condition.denied):
        judgement = replace(premise, attempt=slip.attempt)
    elif slip.condition and not slip.condition.denied:
        judgement = conditional(slip.case.task, slip.attempt, slip.condition)
    else:
        judgement = advice.unexplained(slip, outcome)
    judgement = replace(judgement, clues=slip.clues, suspicion=_figure(suspicion))
    if judgement.verdict is not Verdict.WRONG and judgement.is_suspect:
        return replace(judgement, doubt=advice.doubt(slip, outcome), related=_compared_with(slip))
    return judgement


def _figure(suspicion: float) -> float | None:
    return round(min(suspicion, 0.99), 2) if suspicion >= _FAINTEST else None


def _wrong(slip: Slip, outcome: Outcome) -> Judgement:
    if slip.repairs:
        code, message = slip.repairs[0].candidate.code, slip.repairs[0].candidate.message
    elif slip.condition:
        code, message = "mismatch", f"it {slip.condition.message}, and the text allows otherwise"
    else:
        code, message = "mismatch", "it does not follow from the line before"
    is_moved = "earlier-line" in slip.clues and "opening" not in slip.case.cues
    is_open = "doubtful-fact" in slip.clues or "doubtful line" in slip.case.cues and slip.may_be_earlier
    is_open &= slip.clues.keys().isdisjoint(("neighbours-agree", "earlier-line"))
    return Judgement(
        Verdict.WRONG,
        code,
        f"{message}, unless the fault is in an earlier line that was not verified" if is_open else message,
        slip.case.task,
        slip.attempt,
        repairs=slip.repairs,
        counterexample=None if is_moved else example(slip.attempt, outcome.failures),
        related=_compared_with(slip),
        is_sure=not is_open and slip.clues.keys().isdisjoint(_DOUBTFUL_EDITS) and _has_witness(slip),
    )


def _has_witness(slip: Slip) -> bool:
    """An equation that opens a chain may be a premise, so to rewrite it takes more than an edit that fits."""
    clues = set(slip.clues) - ({"computes"} if "distant-fact" in slip.clues else set())
    return clues.isdisjoint(("opens", "derived")) or any(witness <= clues for witness in _WITNESSES)


def _compared_with(slip: Slip) -> tuple[Related, ...]:
    """The other places that it disagrees with, where the line before does not show them."""
    task, cues = slip.case.task, slip.case.cues
    related = _doubtful(slip.attempt.used)
    if "earlier-line" in slip.clues and (later := task.left.side) and "opening" not in cues:
        return (
            Related(later.formula.source.place(later.start), "it disagrees with the next line", later.text),
        )
    if "opening" in cues and not task.source:
        role = "the proof has" if "concludes" in cues else "it is compared with"
        stated = [origin for origin in slip.attempt.used if origin.place and "=" in origin.text]
        related = tuple(
            Related(one.place, role, " ".join(one.text.split())) for one in stated[-1:] if one.place
        )
    earlier = (task.source[0] if task.source else task.left).side
    if earlier and earlier.lexemes and not cues.isdisjoint({"doubtful line", "doubtful source"}):
        place = earlier.formula.source.place(earlier.start)
        related += (Related(place, "this line was not verified, and may be the one at fault", earlier.text),)
    return related


def moved_back(judgement: Judgement, earlier: Judgement) -> tuple[Judgement, Judgement]:
    """For a step whose slip lies in the line before: the verdicts on that line, and on the step itself."""
    if judgement.verdict is Verdict.WRONG:
        return judgement, unchecked("missing-fact", "it follows once the line before is corrected")
    doubted = replace(earlier, suspicion=judgement.suspicion, doubt=judgement.doubt, clues=judgement.clues)
    return replace(doubted, related=judgement.related), replace(
        judgement, suspicion=None, doubt=None, clues={}, related=()
    )


def with_type_errors(judgement: Judgement, defects: Sequence[Defect]) -> Judgement:
    if not defects or judgement.verdict is Verdict.WRONG or judgement.carries:
        return judgement
    defect = defects[0]
    clues = {f"{defect.strength}-defect": 1.0}
    suspicion = probability(log_odds(clues))
    if suspicion <= (judgement.suspicion or 0):
        return judgement
    weighed = replace(judgement, clues=clues, suspicion=_figure(suspicion))
    if suspicion >= WRONG_FROM:
        weighed = replace(weighed, verdict=Verdict.WRONG, code=defect.code, message=defect.message)
        weighed = replace(
            weighed, defect=defect, related=defect.related, is_sure=defect.strength == "certain"
        )
        return replace(weighed, doubt=None, declaration=None, subject=None)
    if weighed.is_suspect:
        return replace(weighed, defect=defect, related=defect.related, doubt=advice.doubt_of_defect(defect))
    return weighed
