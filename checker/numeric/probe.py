"""One claim in one instance: the values of its sides, and whether two values are the same."""

from dataclasses import dataclass
from enum import Enum

from checker.numeric import solving
from checker.numeric.calculus import SLACK
from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import Instance
from checker.numeric.values import (
    Unusable,
    Value,
    entries,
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
