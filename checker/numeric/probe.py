"""One claim in one instance: the values of its sides, and whether two values are the same."""

from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from checker.numeric import solving
from checker.numeric.calculus import SLACK
from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import Instance
from checker.operators.values import Unusable, Value, entries, is_finite, is_matrix, magnitude, plus, shape_of
from checker.properties.tags import is_stated
from checker.terms.claim import Claim
from checker.terms.term import Term, apply, find, mul, rewrite, sub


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
        claim = self.claim
        return max(
            solving.SLACK * bool(claim.premises), _slack_of(claim.left.ops), _slack_of(claim.right.ops)
        )

    def sides(self, instance: Instance | None = None) -> tuple[Value, Value]:
        evaluate = Evaluator(instance or self.instance, self.budget)
        left, right = self.claim.left, self.claim.right
        if self.claim.relation[0] in "<>":
            left, right = _oriented(left), _oriented(right)
        left, right = evaluate(left), evaluate(right)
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

    def gap(self) -> Value:
        left, right = self.sides()
        return plus(left, -right)

    def compared(self, left: Value, right: Value) -> Seen:
        """The two sides themselves, which may be tiny and still differ."""
        if self.slack < 1e-20:
            return self.same(left, right)
        cancels = [_may_cancel(side) for side in (self.claim.left, self.claim.right)]
        seen = self.same(left, right, floor=int(any(cancels) or bool(self.claim.premises)))
        for value, is_noisy in zip((left, right), cancels, strict=True):
            is_known = not is_noisy and any(not entry.contains(0) for entry in entries(value))
            if seen is Seen.IDLE and is_known:
                if not all(abs(gap) < 1e-7 * magnitude(value) for gap in entries(plus(left, -right))):
                    raise Unusable
                return Seen.HOLDS
        return seen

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
        if self.slack > 1e-20 and blur < 1e-8:
            # An integral, a series or a limit shows its error once that matters.
            return Seen.IDLE if scale <= 1e5 * max(tolerance, blur) else Seen.HOLDS
        if blur > 1e-25 * scale and not any(
            part.tags for part in find("number", self.claim.left, self.claim.right)
        ):
            if blur > 1e-40:
                raise Unusable
            return Seen.IDLE
        return Seen.IDLE if scale <= 1e5 * tolerance else Seen.HOLDS


@lru_cache(maxsize=1024)
def _slack_of(ops: frozenset[str]) -> float:
    return max(SLACK.get(op, 0) for op in ops)


@lru_cache(maxsize=1024)
def _may_cancel(term: Term) -> bool:
    """Whether the error of an approximate value in it could be large beside the whole."""
    if term.ops.isdisjoint(SLACK):
        return False
    if term.op in ("integral", "limit", "sum") and not any(part.ops & SLACK.keys() for part in term.args[2:]):
        return False
    keeps = term.op in ("mul", "div", "neg", "power", "let", "named") or term.name in ("exp", "sqrt", "abs")
    return not keeps or any(map(_may_cancel, term.args))


@lru_cache(maxsize=256)
def _oriented(side: Term) -> Term:
    """An integral that runs backwards has negative weights. Two open limits are taken to be in order."""

    def rule(term: Term) -> Term | None:
        if term.name != "#measure" or len(term.args) != 5:
            return None
        low, high = term.args[3:]
        is_open = all(
            end.free and not any(is_stated(v.tags) for v in find("variable", end)) for end in (low, high)
        )
        if is_open or "#infinity" in term.free:
            return term
        return mul(apply("sign", sub(high, low)), term)

    return rewrite(side, rule) if "#measure" in side.free else side
