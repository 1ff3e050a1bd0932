"""An equation that follows one way only has lost or gained a solution."""

from dataclasses import replace

from checker.diagnose.judgement import Judgement
from checker.elaborate.attempts import Task
from checker.elaborate.widening import Outcome, settle
from checker.findings import Verdict
from checker.numeric.trials import Status
from checker.repair.case import Case


def _converse(case: Case) -> Outcome:
    task = case.task
    assert task.source is not None
    converse = Task(task.source[0], "=", task.source[1], source=(task.left, task.right))
    return settle(converse, case.derivation, thorough=False)


def dropped_root(case: Case, outcome: Outcome) -> Judgement | None:
    """For an equation that does not follow from the one before."""
    tried = outcome.partial or next(iter(outcome.failures), None)
    if tried is None or tried.posed is None or any(tried.strangers()):
        return None
    back = _converse(case).success
    if back is None or back.posed is None or back.posed.squared or case.task.alternatives:
        return None
    bench = case.derivation.bench
    if bench.test(replace(back.posed.claim, premises=())).status is Status.HOLDS:
        return None
    message = "it solves the equation before, but that has other solutions too"
    return Judgement(Verdict.CONDITIONAL, "dropped-root", message, case.task, tried)


def added_root(case: Case, judgement: Judgement) -> Judgement | None:
    """For an equation that follows, and is said to be equivalent."""
    if judgement.verdict is not Verdict.TESTED or judgement.carries or case.task.alternatives:
        return None
    back = _converse(case)
    tried = back.partial or next(iter(back.failures), None)
    if back.success or tried is None or tried.posed is None or any(tried.strangers()):
        return None
    message = "it follows, but is not equivalent: it has solutions that the equation before lacks"
    return replace(judgement, verdict=Verdict.CONDITIONAL, code="added-root", message=message)
