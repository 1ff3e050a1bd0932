"""One mistake, one alarm: check against what should stand before a step, and then against what does."""

from dataclasses import dataclass, field, replace

from checker.elaborate.attempts import Attempt, Outcome, Task, settle
from checker.elaborate.conditions import condition
from checker.elaborate.lines import Line
from checker.elaborate.prospects import a_sign_would_mend
from checker.elaborate.questions import NEGATIVE_FACTOR
from checker.engine.diagnosis import closest, conditional, diagnose
from checker.engine.judgement import Judgement
from checker.engine.mending import Case, mend, replacements
from checker.findings import Place, Verdict


@dataclass
class Blame:
    # For each mistake so far, the replacements that mended it.
    replays: dict[Place, list[tuple[str, str]]] = field(default_factory=dict)

    def verify(self, case: Case, thorough: bool = True) -> tuple[Judgement | None, Outcome]:
        """The judgement, if the step holds."""
        task = case.task
        outcome = settle(task, case.derivation, thorough=thorough)
        if outcome.success and _hides_a_sign(outcome):
            message = "a term changes sign, and it holds only if that term is zero, as the text seems to say"
            return Judgement(Verdict.UNCHECKED, "missing-fact", message, task, outcome.success), outcome
        if outcome.success:
            return self.inherited(case, outcome.success) or _verified(task, outcome.success), outcome
        inputs = task.source or (task.left,)
        tainted = [line.mistake for line in inputs] + [tried.mistake for tried in outcome.failures]
        if not any(tainted):
            return None, outcome
        as_written = settle(task, case.derivation, mended=False, thorough=thorough)
        if as_written.success is None:
            return None, outcome
        judgement = _verified(task, as_written.success)
        judgement.carries = next(
            filter(None, [*tainted[: len(inputs)], as_written.success.mistake, *tainted])
        )
        judgement.message = f"it follows, but repeats the mistake on line {judgement.carries.line}"
        like = replace(as_written.success, plan=replace(as_written.success.plan, mended=True))
        carried = replace(case, replays=self.replays.get(judgement.carries, []))
        judgement.repairs = mend(carried, [like, *closest(case, outcome)], weak=True)
        return judgement, outcome

    def inherited(self, case: Case, success: Attempt) -> Judgement | None:
        """A step from a mistake that has no better version repeats that mistake."""
        task = case.task
        mistake = next(
            (line.mistake for line in task.source or (task.left,) if line.mistake and not line.mended), None
        )
        return replace(_verified(task, success), carries=mistake) if mistake else None

    def judge(self, case: Case) -> Judgement:
        judgement, outcome = self.verify(case)
        return judgement or self.diagnose(case, outcome)

    def diagnose(self, case: Case, outcome: Outcome) -> Judgement:
        judgement = diagnose(case, outcome)
        if mistake := self.repeated(judgement):
            message = f"it repeats the mistake on line {mistake.line}"
            return replace(
                judgement,
                verdict=Verdict.UNCHECKED,
                code="missing-fact",
                message=message,
                carries=mistake,
                counterexample=None,
            )
        if (
            judgement.verdict is Verdict.WRONG
            and not judgement.repairs
            and any(line.mistake for line in case.task.lines)
        ):
            # Without a slip of its own to point at, it may only be the earlier mistake again.
            return Judgement(
                Verdict.UNCHECKED,
                "missing-fact",
                "it follows a wrong line, and agrees with neither that line nor its repair",
                case.task,
            )
        return judgement

    def repeated(self, judgement: Judgement) -> Place | None:
        """The last mistake, if the same replacement of a whole piece mends this step too."""
        if not self.replays or not judgement.repairs or judgement.task is None:
            return None
        mistake, known = next(reversed(self.replays.items()))
        pairs = replacements(
            [judgement.task.left, judgement.task.right][not judgement.task.source :], judgement
        )
        return mistake if any(len(old.strip()) > 3 and (old, new) in known for old, new in pairs) else None

    def record(self, judgement: Judgement, place: Place) -> None:
        """Note on the step's lines what should stand there, for the steps after it."""
        task, mistake = judgement.task, place if judgement.verdict is Verdict.WRONG else judgement.carries
        if task is None or mistake is None:
            return
        own = [task.left, task.right] if task.source else [task.right]
        better = [line.mended or line for line in task.source or (task.left,)]
        if judgement.repairs:
            repair = judgement.repairs[0]
            better = [Line(side) for side in repair.sides]
            self.replays.setdefault(mistake, []).extend(replacements(own, judgement))
        elif not task.source and task.relation not in ("=", "propto"):
            better = []
        for line in own:
            line.mistake = mistake
        for line, mended in zip(own, better, strict=False):
            line.mended = mended


def _hides_a_sign(outcome: Outcome) -> bool:
    """Whether it takes a fact to hold as written, and would hold without that fact but for one sign."""
    assert outcome.success is not None
    plainer = [
        tried
        for tried in outcome.failures
        if (tried.reading, tried.variant) == (outcome.success.reading, outcome.success.variant)
        and tried.asked.question.relation == "="
        and not any(tried.strangers())
    ]
    return any(map(a_sign_would_mend, plainer[:2]))


def _verified(task: Task, success: Attempt) -> Judgement:
    assert success.posed is not None and success.trial is not None
    facts = success.reading.derivation.facts
    success.reading.derivation.flipped = success.reading.flipped
    facts.used.update(success.posed.used, (equation.origin for equation in success.assumed))
    if success.posed.squared:
        return conditional(
            task, success, condition("square", tuple((name, 0) for name in success.posed.squared), facts)
        )
    warnings = (
        *success.posed.warnings,
        success.asked.warning,
        NEGATIVE_FACTOR if success.trial.reversed else None,
    )
    code, message = (
        ("consequence", "it follows from the equation before") if task.source else ("identity", "it holds")
    )
    return Judgement(Verdict.TESTED, code, message, task, success, warnings=tuple(filter(None, warnings)))
