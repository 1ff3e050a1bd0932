"""What the numbers say about a failing claim: which names are astray, and what a coefficient should be."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from math import hypot, isfinite

from flint import arb

from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import Instance
from checker.numeric.relations import TESTS, Probe, Seen
from checker.operators.values import Unusable, Value, entries, is_matrix, shape_of
from checker.terms.claim import Claim
from checker.terms.names import is_internal
from checker.terms.term import ONE, Term, add, make, mul, number, rewrite, sub

_HOLE = make("variable", ONE, ONE, name="#hole")
_ITERATIONS = 14
_FOLDED = 10_000
# For each relation, what is zero when it holds, from both sides at one value of the focus or at two.
GAPS: dict[str, Callable[..., float]] = {
    "=": lambda left, right: left - right,
    "const": lambda left, right, other_left, other_right: left - right - (other_left - other_right),
    "propto": lambda left, right, other_left, other_right: right / left / (other_right / other_left) - 1,
}


def strangers(claim: Claim, instance: Instance, budget: Budget, is_derived: bool) -> set[str]:
    """The names that matter to one side, and that no edit could cancel without touching a name.

    Either the line lacks a name of the line before, or it has a name of its own, once.
    """
    tied = {name for pair in claim.premises for side in pair for name in side.free}
    own = (claim.left, claim.right) if is_derived else (claim.right,)
    suspects = set() if is_derived else claim.left.free - claim.right.free
    new = (claim.left.free | claim.right.free) if is_derived else claim.right.free - claim.left.free
    suspects |= {name for name in new if sum(_occurrences(side, name) for side in own) == 1}
    evaluate, found = Evaluator(instance, budget), set()
    for name in sorted(name for name in suspects - tied if not is_internal(name))[:4]:
        side = claim.left if name in claim.left.free else claim.right
        redrawn = Evaluator(instance.but(redrawn={name: 1}), budget).sharing(
            instance.cache, frozenset({name})
        )
        pairs = zip(_numbers(evaluate(side)), _numbers(redrawn(side)), strict=False)
        if any(abs(old - new) > 1e-9 * (1 + abs(old)) for old, new in pairs):
            found.add(name)
    return found


def _occurrences(root: Term, name: str) -> int:
    @cache
    def count(term: Term) -> int:
        return (term.name == name) + sum(map(count, term.args)) if name in term.free else 0

    return count(root)


def wrongly_signed(claim: Claim, instance: Instance, budget: Budget) -> set[int]:
    """The positions of the terms of the right side whose other sign would close the gap."""
    return {
        at
        for at, term in enumerate(claim.right.args)
        if TESTS["="](Probe(replace(claim, right=sub(claim.right, add(term, term))), instance, budget))
        is not Seen.FAILS
    }


def scalar(term: Term, instance: Instance, budget: Budget) -> float:
    """Raises `Unusable` unless it is a number of moderate size."""
    numbers = _numbers(Evaluator(instance, budget)(term))
    if len(numbers) != 1 or not 1e-30 < abs(numbers[0]) < 1e30:
        raise Unusable
    return numbers[0]


def fill(claim: Claim, hole: Term, instance: Instance, budget: Budget) -> float:
    """The value for the number `hole` that makes the claim hold, by secants. Raises `Unusable`."""
    sides = [rewrite(side, partial(_opened, Fraction(hole.name))) for side in (claim.left, claim.right)]
    points = [instance] + [instance.but(redrawn=dict.fromkeys(claim.focus, 1))] * (claim.relation != "=")

    def gaps(value: float) -> list[float]:
        values: list[Value] = []
        for point in points:
            evaluate = Evaluator(point.but({(_HOLE.name, (), 0, 0): arb(value)}), budget)
            values += map(evaluate.sharing(point.cache, _HOLE.free), sides)
        if len({shape_of(value) for value in values if is_matrix(value)}) > 1:
            raise Unusable
        columns = [_finite(value) for value in values]
        length = max(map(len, columns))
        return _numbers(
            list(map(GAPS[claim.relation], *(column * (length // len(column)) for column in columns)))
        )

    before, value = 1.0, 0.75
    old, new = gaps(before), gaps(value)
    first = max(hypot(*old), hypot(*new))
    for _ in range(_ITERATIONS):
        slopes = [(one - other) / (value - before) for one, other in zip(new, old, strict=True)]
        steepness = hypot(*slopes)
        if not 1e-100 < steepness < 1e100:
            break
        step = sum(gap * slope for gap, slope in zip(new, slopes, strict=True)) / steepness**2
        if abs(step) <= 1e-11 * abs(value) or abs(step) < 1e-30:
            if hypot(*new) > 1e-8 * first:
                break
            return value - step
        if abs(step) > 1e9:
            break
        before, old = value, new
        value, new = _advanced(gaps, value, step, 3 * hypot(*new))
    raise Unusable


def _opened(hole: Fraction, term: Term) -> Term | None:
    """The reader folds the hole together with the numbers beside it, as in `-H` or `H - 1`."""
    value = Fraction(term.name) if term.op == "number" else 0
    times = (value / hole).limit_denominator(_FOLDED)
    rest = value - times * hole
    return add(mul(number(str(times)), _HOLE), number(str(rest))) if times and abs(rest) < _FOLDED else None


def _advanced(
    gaps: Callable[[float], list[float]], value: float, step: float, most: float
) -> tuple[float, list[float]]:
    """A full step may leave the domain of a root or a logarithm, or run far up an exponential."""
    for share in (1, 0.6, 0.2):
        with suppress(Unusable):
            found = gaps(value - share * step)
            if share == 0.2 or hypot(*found) <= most:
                return value - share * step, found
    raise Unusable


def _finite(value: Value) -> list[Value]:
    found = entries(value)
    if not found or not all(isinstance(entry, arb) and entry.is_finite() for entry in found):
        raise Unusable
    return found


def _numbers(value: Value) -> list[float]:
    numbers = [float(entry) for entry in _finite(value)]
    if not all(map(isfinite, numbers)):
        raise Unusable
    return numbers
