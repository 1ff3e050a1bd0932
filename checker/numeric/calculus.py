"""Derivatives by central differences, integrals by quadrature, and limits and series by extrapolation."""

from collections.abc import Callable
from functools import cache
from math import comb
from typing import TYPE_CHECKING

from flint import arb

from checker.numeric.frame import Frame
from checker.numeric.values import (
    Unusable,
    Value,
    array,
    entries,
    entrywise,
    is_finite,
    is_matrix,
    magnitude,
    plus,
    shape_of,
)
from checker.operators.values import position
from checker.terms.term import Term

if TYPE_CHECKING:
    from checker.numeric.evaluator import Evaluator, Rule

_STEP = 2.0**-64
# Two estimates this close are taken to have converged.
_SETTLED = 1e-13
# The relative error allowed for, by operator. Each is far above what its method leaves.
SLACK = {"derivative": 2.0**-80, "slope": 2.0**-80, "integral": 1e-10, "limit": 1e-10, "infinity": 1e-10}


def _difference(at: Callable[[float], Value]) -> Value:
    return plus(at(_STEP), -at(-_STEP)) / (2 * _STEP)


def _settled(one: Value, other: Value, tolerance: float = _SETTLED) -> bool:
    return is_finite(one) and bool(magnitude(plus(one, -other)) <= tolerance * (magnitude(one) + 1e-3))


def _derivative(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    variable, body = term.args
    owner = variable
    while owner.op not in ("variable", "named", "pick"):
        owner = owner.args[0]
    place = (
        owner.name,
        tuple(evaluator.count(index, frame) for index in owner.args[1 + (owner.op == "variable") :]),
    )
    sized = owner if owner.op == "variable" else None
    rows, columns = (evaluator.axis(size, frame) for size in sized.args[:2]) if sized else (1, 1)

    def cells(part: Term) -> Value:
        """For each entry of the variable, which entry of its owner it is."""
        if part is owner:
            return array(rows, columns, [arb(at) for at in range(rows * columns)])
        inner = cells(part.args[0])
        if part.op == "transpose":
            return inner.transpose()
        indices = [evaluator.count(index, frame) for index in part.args[1:]]
        if part.op == "row_of":
            return array(1, inner.ncols(), inner.tolist()[position(shape_of(inner), [*indices, 1])[0]])
        return inner[position(shape_of(inner), indices)]

    def along(cell: int) -> Value:
        unit = array(rows, columns, [arb(at == cell) for at in range(rows * columns)])
        return _difference(lambda step: evaluator.value(body, frame.shifting(place, unit * step)))

    targets = cells(variable)
    slopes = [along(int(cell.unique_fmpz())) for cell in entries(targets)]
    if not is_matrix(targets):
        return slopes[0]
    if not is_matrix(slopes[0]):
        return array(*shape_of(targets), slopes)
    return array(len(slopes), len(entries(slopes[0])), entries(slopes)).transpose()


def _body(evaluator: "Evaluator", term: Term, frame: Frame) -> Callable[[Value], Value]:
    place = evaluator.place(term.args[0], frame)
    return lambda value: evaluator.value(term.args[2], frame.binding(place, value))


def _slope(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    body, point = _body(evaluator, term, frame), evaluator.value(term.args[1], frame)
    return _difference(lambda step: body(plus(point, arb(step))))


def _infinite(value: Value) -> int:
    if value.is_finite():
        return 0
    if value.mid().is_nan() or value.mid().is_finite():
        raise Unusable
    return 1 if value.mid() > 0 else -1


def _end(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    """Ball arithmetic loses the sign of infinity in sums, so an infinite end is worked out by hand."""
    if "infinity" not in term.ops:
        return evaluator.value(term, frame)
    if term.op in ("neg", "add", "mul", "div"):
        infinite = next(arg for arg in term.args if "infinity" in arg.ops)
        sign = _infinite(_end(evaluator, infinite, frame)) * (-1 if term.op == "neg" else 1)
        for other in term.args if term.op in ("mul", "div") else ():
            sign *= -1 if other is not infinite and evaluator.value(other, frame) < 0 else 1
        if term.op != "div" or infinite is term.args[0]:
            return arb.pos_inf() if sign > 0 else arb.neg_inf()
    return evaluator.value(term, frame)


def _limit(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    body, point = _body(evaluator, term, frame), _end(evaluator, term.args[1], frame)
    if far := _infinite(point):
        estimates = [body(arb(far * 2.0**scale)) for scale in (64, 56)]
    else:
        sides = {"+": (1,), "-": (-1,)}.get(term.name, (1, -1))
        estimates = [body(point + side * 2.0**-scale) for side in sides for scale in (64, 56)]
        estimates = [estimate for estimate in estimates if is_finite(estimate)]
    if len(estimates) < 2 or not all(_settled(estimates[0], other) for other in estimates[1:]):
        raise Unusable
    return estimates[0]


def series(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    body, first = _body(evaluator, term, frame), evaluator.count(term.args[1].args[0], frame)
    terms: list[Value] = []
    sums: list[Value] = []
    for index in range(first, first + 160):
        terms.append(body(arb(index)))
        sums.append(plus(sums[-1], terms[-1]) if sums else terms[-1])
        if not is_finite(terms[-1]):
            raise Unusable
        if len(terms) > 20 and all(magnitude(last) <= 1e-24 * magnitude(sums[-1]) for last in terms[-4:]):
            return sums[-1]
    if (
        is_matrix(sums[-1])
        or not abs(terms[-1]) * 160 < abs(terms[79]) * 79
        and not terms[-1] * terms[-2] < 0
    ):
        raise Unusable
    fine, coarse = (_levin(terms[:count], sums[:count]) for count in (44, 36))
    if not abs(terms[-1]) < abs(terms[79]) or not _settled(fine, coarse):
        raise Unusable
    return fine


def _levin(terms: list[Value], sums: list[Value]) -> Value:
    """Levin's u-transform of the partial sums, past the first few."""
    order = len(terms) - 5
    above = below = arb(0)
    for at in range(order + 1):
        weight = (-1) ** at * comb(order, at) * arb(at + 5) ** (order - 2) / terms[at + 4]
        above, below = above + weight * sums[at + 4], below + weight
    return above / below


@cache
def _nodes(level: int, infinite_ends: int) -> list[tuple[Value, Value]]:
    """The new points and weights of one level of the double-exponential rule, on a standard interval."""
    scale, nodes = 2**level, []
    reach = (4.6, 4.6, 3.0)[infinite_ends]
    for count in range(-int(reach * scale), int((reach if infinite_ends != 1 else 3.2) * scale) + 1):
        if count % 2 or level == 2:
            time = arb(count) / scale
            inner, slope = arb.pi() / 2 * time.sinh(), arb.pi() / 2 * time.cosh()
            if infinite_ends == 0:
                point, weight = (1 + inner.tanh()) / 2, slope / inner.cosh() ** 2 / 2
            else:
                point, weight = (
                    (inner.exp(), slope * inner.exp())
                    if infinite_ends == 1
                    else (inner.sinh(), slope * inner.cosh())
                )
            nodes.append((point.mid(), weight.mid()))
    return nodes


def _integral(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    body = _body(evaluator, term, frame)
    low, high = (_end(evaluator, end, frame) for end in term.args[1].args)
    from_far, to_far = _infinite(low), _infinite(high)
    if from_far and to_far:
        origin, stretch, factor = arb(0), arb(1), arb(to_far - from_far) / 2
    elif from_far or to_far:
        origin, stretch, factor = high if from_far else low, arb(from_far or to_far), arb(to_far or -from_far)
    else:
        origin, stretch, factor = low, high - low, high - low
    total, estimate = arb(0), None
    for level in range(2, 7):
        parts = [
            body(origin + stretch * point) * weight
            for point, weight in _nodes(level, abs(from_far) + abs(to_far))
        ]
        for part in parts:
            total = plus(total, part)
        earlier, estimate = estimate, total * factor / 2**level
        if not is_finite(estimate) or level == 2 and not _fades(parts):
            raise Unusable
        # The error of a level is about the square of its distance from the one before.
        if earlier is not None and _settled(estimate, earlier, 1e-9):
            return entrywise(lambda entry: entry.mid(), estimate)
    raise Unusable


def _fades(parts: list[Value]) -> bool:
    """Whether the integrand is negligible at both ends, as it is unless the integral diverges."""
    largest = magnitude(parts)
    return bool(magnitude([parts[0], parts[-1]]) <= 1e-12 * largest)


RULES: dict[str, "Rule"] = {
    "derivative": _derivative,
    "slope": _slope,
    "limit": _limit,
    "remainder": lambda *_: arb(0),
    "integral": _integral,
}
