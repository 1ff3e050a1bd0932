"""A pass must have been able to fail."""

from dataclasses import replace

from checker.elaborate.attempts import Attempt, put
from checker.elaborate.questions import Asked
from checker.numeric.evaluator import Budget
from checker.numeric.instance import TAME
from checker.numeric.trials import OPERATIONS, Status
from checker.operators.arithmetic import is_zero
from checker.operators.values import OverLimit, Uncomputable, Unusable, magnitude

_NOTHING = 1e-12


def _only_at_zero(tried: Attempt) -> bool:
    """Earlier equations that do not belong together are met by making a symbol zero, where much is true."""
    if tried.posed is None or not tried.posed.claim.premises:
        return False
    claim = tried.posed.claim
    sides = [(claim.left, claim.right), *claim.premises]
    said = {
        name
        for one, other in sides
        for zero, rest in ((one, other), (other, one))
        if is_zero(zero) and len(rest.free) == 1 and "function" not in rest.ops
        for name in rest.free
    }
    bench = tried.reading.derivation.bench
    try:
        solved = [bench.prepared(claim, bench.instance(at, TAME), Budget(OPERATIONS)) for at in (0, 1)]
    except (Unusable, OverLimit, Uncomputable):
        return False
    one, other = (
        {cell for cell, value in at.overrides.items() if magnitude(value) < _NOTHING} for at in solved
    )
    return any(
        name in (claim.left.free | claim.right.free) - said and not indices
        for name, indices, *_ in one & other
    )


def _anything_solves(tried: Attempt) -> bool:
    """A solution was put into an equation that the facts have made an identity."""
    if tried.asked.unsolved is None:
        return False
    plain = put(replace(tried, asked=Asked(tried.asked.unsolved), posed=None, trial=None))
    return plain.status is Status.HOLDS


def _emptied_by_a_value(tried: Attempt) -> bool:
    """Under a stale `t = 0`, any two sums up to `t` agree."""
    if tried.trial is None or tried.trial.passed or not all(side.free for side in tried.asked.question.sides):
        return False
    return any(one.is_value for one in tried.reading.derivation.facts.definitions_from(tried.used))


def is_vacuous(tried: Attempt) -> bool:
    """It holds, but could not have failed."""
    return _only_at_zero(tried) or _anything_solves(tried) or _emptied_by_a_value(tried)
