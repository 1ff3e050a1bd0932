"""Whether a claim's relation holds in one instance."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum

from flint import arb

from checker.numeric import solving
from checker.numeric.calculus import SLACK
from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import Instance
from checker.numeric.values import (
    Unusable,
    Value,
    entries,
    entrywise,
    is_finite,
    is_matrix,
    magnitude,
    plus,
    shape_of,
)
from checker.terms.claim import Claim
from checker.terms.term import find


class Seen(Enum):
    HOLDS = "holds"
    FAILS = "fails"
    # It holds, but only because everything is zero, or nothing varies.
    IDLE = "idle"
    # Proportional, by a negative factor.
    REVERSED = "reversed"


@dataclass(slots=True)
class Probe:
    claim: Claim
    instance: Instance
    budget: Budget

    @property
    def slack(self) -> float:
        ops = self.claim.left.ops | self.claim.right.ops
        return max([solving.SLACK * bool(self.claim.premises), *(SLACK.get(op, 0) for op in ops)])

    def sides(self, instance: Instance | None = None) -> tuple[Value, Value]:
        evaluate = Evaluator(instance or self.instance, self.budget)
        left, right = evaluate(self.claim.left), evaluate(self.claim.right)
        if type(left) is list or type(right) is list or type(left) is bool or type(right) is bool:
            raise Unusable
        if (
            not is_finite([left, right])
            or is_matrix(left)
            and is_matrix(right)
            and shape_of(left) != shape_of(right)
        ):
            raise Unusable
        return left, right

    def varied(self, count: int) -> list[tuple[Value, Value]]:
        """Both sides at several values of the focus."""
        redrawn = (
            self.instance.but(redrawn=dict.fromkeys(self.claim.focus, salt)) for salt in range(1, count)
        )
        return [self.sides(), *map(self.sides, redrawn)]

    def same(self, left: Value, right: Value, floor: int = 1) -> Seen:
        """Disjoint balls differ, however small the gap. Wide ones decide nothing."""
        gaps, scale = entries(plus(left, -right)), magnitude([left, right])
        tolerance = self.slack * (scale + floor) if self.slack else 0
        if any(gap.abs_lower() > tolerance for gap in gaps):
            return Seen.FAILS
        blur = max(gap.rad() for gap in gaps)
        if blur > 1e-25 * scale and not any(
            part.tags for part in find("number", self.claim.left, self.claim.right)
        ):
            if blur > 1e-40:
                raise Unusable
            return Seen.IDLE
        return Seen.IDLE if scale <= 1e5 * tolerance else Seen.HOLDS


def _equal(probe: Probe) -> Seen:
    return probe.same(*probe.sides())


def _ordered(probe: Probe) -> Seen:
    left, right = probe.sides()
    if is_matrix(left) or is_matrix(right):
        raise Unusable
    if probe.same(left, right) is not Seen.FAILS:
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


def _same_order(probe: Probe) -> Seen:
    """The gap shrinks at least as fast as the remainder that is allowed for."""
    claim = probe.claim
    Evaluator(start := probe.instance.but(), probe.budget)(claim.left)
    Evaluator(start, probe.budget)(claim.right)
    cells = [(cell, value) for cell, (value, _) in start.touched.items() if cell[0] in claim.focus]
    for scales in ((2.0**-12, 2.0**-22), (2.0**12, 2.0**22)):
        gaps, allowed = [], []
        for scale in scales:
            near = probe.instance.but({cell: value * scale for cell, value in cells})
            (left, right), (loose_left, loose_right) = (
                probe.sides(near),
                probe.sides(replace(near.but(), remainders=True)),
            )
            stated = magnitude(plus(loose_right, -right))
            allowed.append(stated if stated > 0 else magnitude(plus(loose_left, -left)))
            gaps.append(max(magnitude(plus(left, -right)), magnitude(plus(loose_left, -left))))
        if allowed[1] < allowed[0] / 100:
            noise = arb(2.0**-118 if probe.slack < 1e-20 else probe.slack)
            return (
                Seen.HOLDS
                if gaps[1] <= noise or gaps[1] / allowed[1] <= 1.4 * gaps[0] / allowed[0]
                else Seen.FAILS
            )
    raise Unusable


TESTS: dict[str, Callable[[Probe], Seen]] = {
    "=": _equal,
    **dict.fromkeys(("<", "<=", ">", ">="), _ordered),
    "const": _plus_constant,
    "propto": _proportional,
    "same-optimum": _same_optimum,
    "order": _same_order,
}
