"""One mistake, one alarm: check against what should stand before a step, and then against what does."""

import re
from collections.abc import Iterable
from dataclasses import replace

from checker.context.facts import Facts
from checker.diagnose.decision import unchecked, verified
from checker.diagnose.judgement import MISTAKE_LINE, Judgement
from checker.diagnose.prospects import a_sign_would_mend
from checker.diagnose.slips import closest
from checker.elaborate.distinctions import blurred
from checker.elaborate.lines import Line
from checker.elaborate.widening import Outcome, settle
from checker.findings import Place, Verdict
from checker.repair.case import SURE, Case, mend, replacements

_NAMES_A_SYMBOL = re.compile("`[^`]*[A-Za-z]")


def verify(case: Case, thorough: bool = True) -> tuple[Judgement | None, Outcome]:
    """The judgement, if the step holds."""
    task = case.task
    inputs = task.source or (task.left,)
    outcome = settle(task, case.derivation, thorough=thorough)
    if outcome.success and _hides_a_sign(outcome):
        message = "a term changes sign, and it holds only if that term is zero, as the text seems to say"
        return unchecked("missing-fact", message, task, outcome.success), outcome
    if outcome.success and (reason := blurred(task, outcome.success)):
        return unchecked("notation", reason, task, outcome.success), outcome
    if outcome.success:
        # A step from a mistake that has no better version repeats that mistake.
        mistake = next((line.mistake for line in inputs if line.mistake and not line.mended), None)
        return replace(verified(task, outcome.success), carries=mistake), outcome
    tainted = [line.mistake for line in inputs] + [tried.mistake for tried in outcome.failures]
    as_written = (
        settle(task, case.derivation, mended=False, thorough=thorough).success if any(tainted) else None
    )
    if as_written is None:
        return None, outcome
    judgement = verified(task, as_written)
    judgement.carries = next(filter(None, [*tainted[: len(inputs)], as_written.mistake, *tainted]))
    judgement.message = f"it follows, but repeats the mistake on line {MISTAKE_LINE}"
    like = replace(as_written, plan=replace(as_written.plan, mended=True))
    replays = case.derivation.facts.replays.get(judgement.carries)
    judgement.repairs = mend(
        replace(case, replays=replays or ()), [like, *closest(case, outcome)], None, SURE
    )
    judgement.is_sure = replays is not None
    return judgement, outcome


def unless_repeated(judgement: Judgement, facts: Facts) -> Judgement:
    """A step that the replacement of the last mistake mends too is that mistake again."""
    task = judgement.task
    if judgement.verdict is not Verdict.WRONG or task is None or judgement.defect:
        return judgement
    if not judgement.repairs and any(line.mistake for line in task.lines):
        # Without a slip of its own to point at, it may only be the earlier mistake again.
        message = "it follows a wrong line, and agrees with neither that line nor its repair"
        return unchecked("missing-fact", message, task)
    if facts.replays and judgement.repairs:
        mistake, known = next(reversed(facts.replays.items()))
        pairs = replacements(task.own, judgement.repairs[0])
        if any(len(old.strip()) > 3 and (old, new) in known for old, new in pairs):
            return _repeating(judgement, mistake)
    return judgement


def record(judgement: Judgement, place: Place, facts: Facts) -> None:
    """Note on the step's lines what should stand there, for the steps after it."""
    task, mistake = judgement.task, place if judgement.verdict is Verdict.WRONG else judgement.carries
    if task is None or mistake is None:
        return
    own = task.own
    better = [line.mended or line for line in task.source or (task.left,)]
    if judgement.repairs:
        better = [Line(side) for side in judgement.repairs[0].sides]
    elif judgement.defect or not task.source and task.relation not in ("=", "propto"):
        better = []
    if judgement.is_sure and not judgement.defect:
        mended = replacements(own, judgement.repairs[0]) if judgement.repairs else []
        facts.replays[mistake] = (*facts.replays.get(mistake, ()), *mended)
    for line in own:
        line.mistake = mistake
    for line, mended_line in zip(own, better, strict=False):
        line.mended = mended_line


def _hides_a_sign(outcome: Outcome) -> bool:
    """Whether it takes a fact to hold as written, and would hold without that fact but for one sign."""
    assert outcome.success is not None
    plainer = [
        tried
        for tried in outcome.failures
        if (tried.reading, tried.variant) == (outcome.success.reading, outcome.success.variant)
        and tried.asked.question.relation in ("=", "order")
        and not any(tried.strangers())
    ]
    return any(map(a_sign_would_mend, plainer[:2]))


def unless_said(judgement: Judgement, earlier: Iterable[tuple[Judgement, Place]]) -> Judgement:
    """The same correction of the same symbol, in a later row of one display, is the first mistake again."""
    if judgement.verdict is not Verdict.WRONG or not judgement.repairs:
        return judgement
    said = judgement.repairs[0].candidate.message
    for other, place in earlier if _NAMES_A_SYMBOL.match(said) else ():
        if other.verdict is Verdict.WRONG and other.repairs and other.repairs[0].candidate.message == said:
            return replace(_repeating(judgement, place), is_sure=other.is_sure and judgement.is_sure)
    return judgement


def _repeating(judgement: Judgement, mistake: Place) -> Judgement:
    repeat = unchecked("missing-fact", f"it repeats the mistake on line {MISTAKE_LINE}", judgement.task)
    return replace(repeat, attempt=judgement.attempt, carries=mistake, repairs=judgement.repairs)
