"""The exact mean of a polynomial in independent noises, from its values at a few points.

In coordinates that are independent, the mean is the value at zero plus a correction for each set of
coordinates. A noise has mean zero, so a set matters only if the degree allows two factors of each member.
"""

from dataclasses import dataclass, field
from itertools import combinations, product
from math import comb
from typing import TYPE_CHECKING

from flint import arb, arb_mat

from checker.numeric.frame import Frame, Place
from checker.operators.values import Unusable, Value, array, as_matrix, plus
from checker.terms.names import NOISE_MARK
from checker.terms.term import Term

if TYPE_CHECKING:
    from checker.numeric.evaluator import Evaluator


@dataclass(frozen=True)
class _Coordinate:
    place: Place
    direction: Value
    # From the second, up to the highest that the body needs.
    cumulants: list[Value]
    order: int
    degree: int


@dataclass
class _Point:
    offsets: dict[Place, Value]
    # Filled in at the origin, where each noise is first met.
    coordinates: dict[Place, list[_Coordinate]] = field(default_factory=dict)


def is_over_noise(expect: Term) -> bool:
    return any(NOISE_MARK in cell.name for cell in expect.args[2:])


def noise(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    cell, *cumulants = term.args
    place = (cell.name, tuple(evaluator.count(index, frame) for index in cell.args[1:]))
    point, rows = frame.worlds[term.name], evaluator.axis(cell.args[0].args[0], frame)
    assert isinstance(point, _Point)
    if place not in point.coordinates:
        variance, *higher = (evaluator.value(part, frame) for part in cumulants)
        if as_matrix(variance).nrows() != rows:
            raise Unusable
        order, degree = (int(tag.split(":")[1]) for tag in sorted(term.tags, reverse=True))
        point.coordinates[place] = [
            _Coordinate(place, direction, [size, *higher], order, degree)
            for direction, size in _axes(variance)
        ]
    if place in point.offsets:
        return point.offsets[place]
    return array(rows, 1, [arb(0)] * rows)


def _axes(variance: Value) -> list[tuple[Value, Value]]:
    """The columns of L and the entries of D in L D L^T. This takes no root, so it needs no sign."""
    rest = as_matrix(variance)
    if not rest.overlaps(rest.transpose()):
        raise Unusable
    axes, size = [], rest.nrows()
    for at in range(size):
        pivot, column = rest[at, at], arb_mat(size, 1, [rest[row, at] for row in range(size)])
        if pivot.contains(0):
            if not all(entry.contains(0) for entry in column.entries()):
                raise Unusable
            continue
        axes.append((array(size, 1, (column / pivot).entries()), pivot))
        rest -= column * column.transpose() / pivot
    return axes


def _rule(cumulants: list[Value], order: int) -> list[tuple[int, Value]]:
    """Points and weights that give the moments from the first to `order`. The origin takes what is left."""
    known = [arb(0), arb(0), *cumulants, *[arb(0)] * order]
    moments = [arb(1)]
    for k in range(1, order + 1):
        moments.append(sum((comb(k - 1, j - 1) * known[j] * moments[k - j] for j in range(1, k + 1)), arb(0)))
    points = [(at // 2 + 1) * (-1) ** at for at in range(order)]
    powers = arb_mat([[point**k for point in points] for k in range(1, order + 1)])
    weights = powers.solve(arb_mat(order, 1, moments[1:])).entries()
    return [*zip(points, weights, strict=True), (0, -sum(weights, arb(0)))]


def mean(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    body, names = term.args[0], frozenset(cell.name for cell in term.args[2:])
    origin = _Point({})
    total = evaluator.value(body, frame.within(names, origin))
    coordinates = [one for group in origin.coordinates.values() for one in group]
    values: dict[tuple[tuple[int, int], ...], Value] = {(): total}

    def value_at(steps: tuple[tuple[int, int], ...]) -> Value:
        if steps not in values:
            offsets: dict[Place, Value] = {}
            for at, step in steps:
                place, move = coordinates[at].place, coordinates[at].direction * step
                offsets[place] = offsets[place] + move if place in offsets else move
            values[steps] = evaluator.value(body, frame.within(names, _Point(offsets, origin.coordinates)))
        return values[steps]

    degree = max((one.degree for one in coordinates), default=0)
    for count in range(1, degree // 2 + 1):
        rules = [_rule(one.cumulants, min(one.order, degree - 2 * (count - 1))) for one in coordinates]
        for chosen in combinations(range(len(coordinates)), count):
            for nodes in product(*(rules[at] for at in chosen)):
                evaluator.budget.left -= 1
                part = value_at(
                    tuple((at, step) for at, (step, _) in zip(chosen, nodes, strict=True) if step)
                )
                for _, weight in nodes:
                    part = part * weight
                total = plus(total, part)
    return total
