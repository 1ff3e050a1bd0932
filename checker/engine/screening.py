"""Whether a rewritten step holds. Nearly all do not, so each is first tried on one counterexample."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from checker.meaning.dimensions import ShapeError
from checker.meaning.posing import pose
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.unfolding import TooLarge
from checker.numeric.evaluator import Budget
from checker.numeric.instance import TAME, Instance
from checker.numeric.relations import TESTS, Probe, Seen
from checker.numeric.trials import Status
from checker.numeric.values import OverLimit, Uncomputable, Unusable
from checker.steps.model import Side
from checker.syntax.parser import ParseError
from checker.terms.claim import Claim
from checker.verdicts.lines import Line
from checker.verdicts.rounding import rounded
from checker.verdicts.settling import Attempt, Task, attempt

_OPERATIONS_A_TRIAL = 30_000
# What typing one term costs, in operations of the evaluator.
_TYPING = 3


class Screen:
    """Puts rewritten versions of a step in the way that `failure` put the step itself."""

    def __init__(self, task: Task, failure: Attempt) -> None:
        self.task, self.failure = task, failure
        self.bench = failure.reading.derivation.bench
        self.kinds = failure.posed.kinds if failure.posed else failure.reading.setting.kinds
        self.spent = 0
        self._seen: dict[Claim, bool] = {}
        # Copies, so that the values of the rejected versions go when the search ends.
        self._scratch: dict[Instance, Instance] = {}

    def holds(self, sides: Sequence[Side], relation: str) -> bool:
        lines = [Line(side) for side in sides]
        left = lines[0] if self.task.source else self.task.left
        task = replace(self.task, left=left, relation=relation, right=lines[-1])
        before = self.bench.spent
        try:
            claim = self._claim(task)
            if claim and claim not in self._seen:
                self._seen[claim] = not self._is_refuted(claim) and self._passes(task)
            return claim is not None and self._seen[claim]
        finally:
            self.spent += self.bench.spent - before
            for side in sides:
                if side.rewritten:
                    self.failure.reading.terms.pop(side, None)

    def _claim(self, task: Task) -> Claim | None:
        failure = self.failure
        reading, mended = failure.reading, failure.plan.mended
        assumed = tuple((known.left.term(mended), known.right.term(mended)) for known in failure.assumed)
        try:
            asked = next(islice(task.questions(reading, mended), failure.variant, None), None)
            if asked is None:
                return None
            self.spent += _TYPING * (asked.question.left.size + asked.question.right.size)
            question = replace(asked.question, assumed=assumed)
            claim = pose(question, reading.setting, failure.plan, self.kinds).claim
        except (ParseError, Unreadable, TooLarge, ShapeError):
            return None
        self.spent += _TYPING * sum(term.size for term in claim.terms) // 2
        return rounded(claim, asked.rounding) if asked.rounding else claim

    def _is_refuted(self, claim: Claim) -> bool:
        example = self.failure.trial.counterexample if self.failure.trial else None
        # A signed instance may refute a step that only needs positive values.
        number, mode = (example.number, example.mode) if example and not example.mode.signed else (0, TAME)
        budget = Budget(_OPERATIONS_A_TRIAL)
        try:
            instance = self.bench.prepared(claim, self.bench.instance(number, mode), budget)
            scratch = self._scratch.setdefault(instance, instance.but())
            return TESTS[claim.relation](Probe(claim, scratch, budget)) is Seen.FAILS
        except Unusable:
            return False
        except (OverLimit, Uncomputable):
            return True
        finally:
            self.spent += _OPERATIONS_A_TRIAL - budget.left

    def _passes(self, task: Task) -> bool:
        tried = attempt(task, self.failure, self.kinds, _OPERATIONS_A_TRIAL)
        holds = tried is not None and tried.status in (Status.HOLDS, Status.FAILS_IF_NEGATIVE)
        return tried is not None and holds and not _is_vacuous(tried)


def _is_vacuous(tried: Attempt) -> bool:
    """An edit that makes an equation's sides the same, or everything zero, mends nothing."""
    question = tried.asked.question
    if question.source is None:
        return bool(tried.trial and not tried.trial.passed and tried.posed and tried.posed.claim.right.free)
    alone = replace(tried.posed.claim, premises=tried.posed.claim.premises[:-1]) if tried.posed else None
    return alone is None or tried.reading.derivation.bench.test(alone).status is Status.HOLDS
