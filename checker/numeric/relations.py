"""Whether a claim's relation holds in one instance."""

from collections.abc import Callable

from checker.numeric.convergence import Diverges
from checker.numeric.evaluator import Evaluator
from checker.numeric.orders import same_order
from checker.numeric.probe import Probe, Seen
from checker.operators.values import Unusable, Value, entries, entrywise, is_finite, is_matrix, plus
from checker.terms.term import INFINITY, ZERO, neg

__all__ = ["TESTS", "Probe", "Seen"]


def _infinite(probe: Probe) -> int | None:
    """Against an infinity: the sign of an infinite limit, series or integral, and 0 for a finite one."""
    left, right = probe.claim.left, probe.claim.right
    if right not in (INFINITY, neg(INFINITY)) or left.op not in ("limit", "sum", "integral"):
        return None
    try:
        is_number = is_finite(Evaluator(probe.instance, probe.budget)(left))
    except Diverges as error:
        # Only the outermost operator, taken forwards, gives the sign of the whole.
        is_plain = left.args[2].ops.isdisjoint({"limit", "integral", "infinity"})
        ends = left.args[1].args if left.op == "integral" else (ZERO, INFINITY)
        if not error.sign or not is_plain or ends[0] is not ZERO and ends[1] is not INFINITY:
            raise
        return error.sign
    if not is_number or "#measure" in left.free or "infinity" not in left.ops and left.op == "sum":
        raise Unusable
    return 0


def _equal(probe: Probe) -> Seen:
    if (sign := _infinite(probe)) is not None:
        return Seen.HOLDS if sign == (1 if probe.claim.right is INFINITY else -1) else Seen.FAILS
    return probe.compared(*probe.sides())


def _ordered(probe: Probe) -> Seen:
    if (
        probe.claim.relation == "<"
        and probe.claim.right is INFINITY
        and (sign := _infinite(probe)) is not None
    ):
        return Seen.FAILS if sign > 0 else Seen.HOLDS
    left, right = probe.sides()
    if is_matrix(left) or is_matrix(right):
        raise Unusable
    if probe.compared(left, right) is not Seen.FAILS:
        return Seen.IDLE if len(probe.claim.relation) == 1 else Seen.HOLDS
    return Seen.HOLDS if (left < right) == probe.claim.relation.startswith("<") else Seen.FAILS


def _plus_constant(probe: Probe) -> Seen:
    (left, right), (other_left, other_right) = probe.varied(2)
    return probe.same(plus(left, -other_left), plus(right, -other_right))


def _proportional(probe: Probe) -> Seen:
    (left, right), (other_left, other_right) = probe.varied(2)
    ratios = entries(entrywise(lambda a, b: a / b, left, right)) + entries(
        entrywise(lambda a, b: a / b, other_left, other_right)
    )
    if not is_finite(ratios):
        raise Unusable
    if any(probe.same(ratios[0], ratio, floor=0) is Seen.FAILS for ratio in ratios[1:]):
        return Seen.FAILS
    if not is_matrix(left) and probe.same(left, other_left, floor=0) is not Seen.FAILS:
        return Seen.IDLE
    return Seen.REVERSED if ratios[0] < 0 else Seen.HOLDS


def _same_optimum(probe: Probe) -> Seen:
    """One objective is a line in the other, or in its logarithm or its square, with a positive slope."""
    lefts, rights = zip(*probe.varied(4), strict=True)
    if is_matrix(lefts[0]) or is_matrix(rights[0]):
        raise Unusable
    if any(probe.same(lefts[0], other, floor=0) is not Seen.FAILS for other in lefts[1:3]):
        return Seen.IDLE
    bends: list[Callable[[Value], Value]] = [
        lambda x: x,
        lambda x: abs(x).log() * x.sgn(),
        lambda x: x * abs(x),
    ]
    for bend in bends:
        for xs, ys in ((list(map(bend, lefts)), rights), (lefts, list(map(bend, rights)))):
            slope = (ys[1] - ys[0]) / (xs[1] - xs[0])
            gaps = (probe.same(y - ys[0], slope * (x - xs[0])) for x, y in zip(xs[2:], ys[2:], strict=True))
            if slope.is_finite() and slope > 0 and Seen.FAILS not in gaps:
                return Seen.HOLDS
    return Seen.FAILS


TESTS: dict[str, Callable[[Probe], Seen]] = {
    "=": _equal,
    **dict.fromkeys(("<", "<=", ">", ">="), _ordered),
    "const": _plus_constant,
    "propto": _proportional,
    "same-optimum": _same_optimum,
    "order": same_order,
}
