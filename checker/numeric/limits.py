"""Limits and infinite series, by going far out and by extrapolation."""

from collections.abc import Callable
from fractions import Fraction
from math import comb
from typing import TYPE_CHECKING

from flint import arb

from checker.numeric.breakpoints import oscillates
from checker.numeric.convergence import Diverges, body_of, common_sign, end_value, infinite, trusted
from checker.numeric.frame import Frame
from checker.operators.values import (
    Unusable,
    Value,
    entries,
    entrywise,
    is_finite,
    is_matrix,
    magnitude,
    plus,
)
from checker.terms.names import letter
from checker.terms.term import Term, find, walk

if TYPE_CHECKING:
    from checker.numeric.evaluator import Evaluator

# Two estimates this close are taken to have converged.
_SETTLED = 1e-13
_COUNTING_LETTERS = frozenset("ijklmnJKMN")
_TERMS, _MAX_TERMS = 160, 1200
# Where a series is looked at again, in case it only rests.
_FAR_TERMS = (257, 700, 2003, 10_000)


def _agree(one: Value, other: Value) -> bool:
    gaps = entries(plus(one, -other))
    return is_finite(gaps) and all(abs(gap) <= _SETTLED * magnitude(one) for gap in gaps)


def limit(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    body, point = body_of(evaluator, term, frame), end_value(evaluator, term.args[1], frame)
    variable, far = term.args[0], infinite(point)
    if far > 0 and any(variable.name in span.free for span in find("range", term.args[2])):
        return _extrapolated(body)
    if any(_is_extreme(evaluator.value(part, frame)) for part in walk(term.args[2]) if _is_figure(part)):
        raise Unusable
    counts = far and (letter(variable.name) in _COUNTING_LETTERS or "whole" in variable.tags)
    sides = (far,) if far else {"+": (1,), "-": (-1,)}.get(term.name, (1, -1))
    spread, seen = arb(0), []
    for depth in (64,) if "derivative" in term.ops or "slope" in term.ops else (64, 160):
        # The points differ in parity, or are no round numbers, so that an oscillation shows.
        scales = [
            arb(2) ** (depth - 4 * at) * (1 if counts else arb(at + 2).log().mid()) + at for at in range(3)
        ]
        places = [[side * scale if far else point + side / scale.mid() for scale in scales] for side in sides]
        try:
            rows = [list(map(body, row)) for row in places]
        except Unusable:
            break
        rows = [row for row in rows if is_finite(row)]
        if not rows:
            break
        estimates = [estimate for row in rows for estimate in row]
        if all(_agree(estimates[0], other) for other in estimates[1:]):
            return estimates[0]
        size = max(abs(entry).upper() for entry in entries(estimates))
        if size < _SETTLED and not any(_agree(row[0], row[2]) and magnitude(row[0]) > 0 for row in rows):
            return plus(estimates[0] * 0, arb(0, size))
        seen.append(estimates)
        spread = max(entry.abs_lower() for e in estimates for entry in entries(plus(estimates[0], -e)))
    sign = common_sign([*seen[0], *seen[1]]) if len(seen) == 2 and not oscillates(term) else 0
    is_slow = any(0 < abs(Fraction(part.name)) < 0.1 for part in find("number", term))
    if sign and not is_slow and min(map(abs, seen[1])) > 2 * magnitude(seen[0]):
        raise Diverges("a limit is infinite", sign)
    raise Diverges("a limit does not exist") if spread > 0.05 else Unusable


def _is_figure(term: Term) -> bool:
    return term.ops <= {"number", "power"}


def _is_extreme(value: Value) -> bool:
    """With such a number in it, a limit may set in only beyond the points that are tried."""
    return bool(abs(value) > 1e6 or 0 < abs(value) < 1e-6)


def _extrapolated(body: Callable[[Value], Value]) -> Value:
    """A sequence whose terms cost ever more, as a polynomial in `1/n` at 0."""
    counts = range(21, 39)
    values = [body(arb(count)) for count in counts]
    if any(map(is_matrix, values)):
        raise Unusable
    if _agree(values[-1], values[-2]) and _agree(values[-1], body(arb(150))):
        return values[-1]
    earlier = values[-1]
    for order in range(1, len(counts)):
        earlier, steps = values[-1], zip(counts, values, values[1:], strict=False)
        values = [(later * (count + order) - value * count) / order for count, value, later in steps]
    if not abs(values[0] - earlier) < _SETTLED * max(abs(values[0]), abs(body(arb(counts[0])))):
        raise Unusable
    return trusted(values[0], 10 * abs(values[0] - earlier).upper())


def series(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    """An infinite sum or product."""
    body, (low, high) = body_of(evaluator, term, frame), term.args[1].args
    # A term that is itself a long sum cannot be computed far out.
    far = () if "range" in term.args[2].ops or "matrix_power" in term.ops else _FAR_TERMS
    if term.op == "product":
        logarithm = _summed(lambda index: entrywise(arb.log, body(index)), evaluator.count(low, frame), far)
        if is_matrix(logarithm):
            raise Unusable
        return logarithm.exp()
    if "infinity" not in low.ops:
        return _summed(body, evaluator.count(low, frame), far)
    if infinite(end_value(evaluator, low, frame)) >= 0:
        raise Unusable
    last = -1 if high.op == "infinity" else evaluator.count(high, frame)
    below = _summed(lambda index: body(-index), -last, far)
    return plus(below, _summed(body, 0, far)) if high.op == "infinity" else below


def _summed(body: Callable[[Value], Value], first: int, far: tuple[int, ...]) -> Value:
    terms: list[Value] = []
    sums: list[Value] = []
    largest, peak = arb(0), 0
    while len(terms) < min(peak + _TERMS, _MAX_TERMS):
        terms.append(body(arb(first + len(terms))))
        sums.append(plus(sums[-1], terms[-1]) if sums else terms[-1])
        if not is_finite(terms[-1]):
            raise Unusable
        if magnitude(terms[-1]) > largest:
            largest, peak = magnitude(terms[-1]), len(terms)
        if len(terms) == _TERMS and peak > _TERMS - 4:
            if not far:
                raise Unusable
            if not magnitude(body(arb(first + far[-1]))) < largest:
                raise Diverges("a series diverges", common_sign(terms[-40:]))
        if len(terms) > peak + 20 and largest > 0 and magnitude(terms[-4:]) <= 1e-26 * largest:
            if _stays_below(body, first + len(terms), far, 1e-24 * largest):
                return trusted(sums[-1], 1e-22 * largest)
            raise Unusable
    if largest.is_zero() and _stays_below(body, first, far, largest):
        return sums[-1]
    if far and not magnitude(body(arb(first + 2**40))) <= magnitude(terms[-4:]) / 2:
        later = body(arb(first + 2**50))
        is_steady = is_finite(later) and magnitude(later) > 0.99 * magnitude(body(arb(first + 2**40)))
        raise Diverges("a series diverges", common_sign([*terms[-40:], later])) if is_steady else Unusable
    if far and (sign := common_sign(terms[-40:])):
        # Terms that fall no faster than 1/k, however far out.
        weighted = [sign * body(arb(2) ** scale) * arb(2) ** scale for scale in (20, 40, 60)]
        if weighted[2] > 0.999 * weighted[1] > 0.99 * weighted[0] > 0:
            raise Diverges("a series diverges", sign)
    return _accelerated(terms[-_TERMS:], sums[-_TERMS:], len(terms) - _TERMS, largest)


def _stays_below(body: Callable[[Value], Value], start: int, far: tuple[int, ...], bound: Value) -> bool:
    later = (body(arb(start + ahead)) for ahead in ((9, 20, 45, 82, *far) if far else (5,)))
    return not any(is_finite(value) and magnitude(value) > bound for value in later)


def _accelerated(terms: list[Value], sums: list[Value], skipped: int, largest: Value) -> Value:
    if is_matrix(sums[-1]):
        raise Unusable
    last, middle = abs(terms[-1]) * (skipped + _TERMS), abs(terms[79]) * (skipped + 79)
    if not last < middle and not (terms[-1] * terms[-2] < 0 and abs(terms[-1]) < abs(terms[79])):
        raise Unusable
    # Two windows far apart, in case the terms change their ways.
    early, late = (_levin(terms[at : at + 40], sums[at : at + 40], skipped + at + 1) for at in (4, 110))
    if not abs(early - late) < _SETTLED * max(abs(late), largest / 1000):
        raise Unusable
    return trusted(late, abs(early - late).upper() + 1e-22 * largest)


def _levin(terms: list[Value], sums: list[Value], first: int) -> Value:
    """Levin's u-transform of the partial sums."""
    order = len(terms) - 1
    above = below = arb(0)
    for at in range(order + 1):
        weight = (-1) ** at * comb(order, at) * arb(at + first) ** (order - 2) / terms[at].mid()
        above, below = above + weight * sums[at].mid(), below + weight
    return (above / below).mid()
