"""Moving an instance until it satisfies some equations, by the Gauss-Newton method."""

from collections.abc import Sequence

from flint import arb, arb_mat

from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import Cell, Instance, bounds_of
from checker.numeric.values import Unusable, Value, entries, is_finite, magnitude, plus
from checker.terms.term import Term, walk

Equations = Sequence[tuple[Term, Term]]
SLACK = 2.0**-80
_SOLVED, _STEP = 2.0**-170, 2.0**-120
_MAX_UNKNOWNS = 40
_DISCRETE = frozenset({"binary", "signs", "whole"})


def _gaps(left: Value, right: Value) -> list[Value]:
    if type(left) is list:
        return [gap for pair in zip(left, right, strict=False) for gap in _gaps(*pair)]
    return entries(plus(left, -right))


def _residuals(instance: Instance, equations: Equations, budget: Budget) -> list[Value]:
    evaluate = Evaluator(instance, budget)
    gaps = [gap for left, right in equations for gap in _gaps(evaluate(left), evaluate(right))]
    if not is_finite(gaps):
        raise Unusable
    return [gap.mid() for gap in gaps]


def solve(instance: Instance, equations: Equations, preferred: Sequence[str], budget: Budget) -> Instance:
    """Raises `Unusable` if no solution is found."""
    probe = instance.but()
    residuals = _residuals(probe, equations, budget)
    if magnitude(residuals) < _SOLVED:
        return probe
    cells: dict[str, list[Cell]] = {}
    for cell, (_, tags) in probe.touched.items():
        if _DISCRETE.isdisjoint(tags):
            cells.setdefault(cell[0], []).append(cell)
    for names in _choices(equations, cells, preferred, len(residuals)):
        unknowns = [cell for name in names for cell in cells[name]]
        solved = (
            _newton(probe, equations, unknowns, residuals, budget) if len(unknowns) <= _MAX_UNKNOWNS else None
        )
        # A solution in which the unknown is zero would let a wrong coefficient pass.
        if solved and (magnitude([solved.overrides[cell] for cell in unknowns]) > 1e-20 or len(cells) == 1):
            return solved
    raise Unusable


def _choices(
    equations: Equations, cells: dict[str, list[Cell]], preferred: Sequence[str], wanted: int
) -> list[list[str]]:
    """Sets of names to solve for, likeliest first."""
    options = []
    for equation in equations:
        names = [name for name in dict.fromkeys(part.name for part in walk(*equation)) if name in cells]
        alone = {side.name for side in equation}
        enough = wanted if len(equations) == 1 else 0
        options.append(
            sorted(
                names,
                key=lambda n: (n not in alone, len(cells[n]) < enough, n not in preferred, len(cells[n])),
            )
        )
    choices = []
    for skip in range(3):
        chosen: list[str] = []
        for names in options:
            chosen += [name for name in names if name not in chosen][skip:][:1]
        choices.append(chosen)
    choices.append(list(cells))
    return [names for at, names in enumerate(choices) if names and names not in choices[:at]]


def _newton(
    start: Instance, equations: Equations, unknowns: list[Cell], residuals: list[Value], budget: Budget
) -> Instance | None:
    point = [start.touched[cell][0].mid() for cell in unknowns]

    def at(values: list[Value]) -> list[Value] | None:
        try:
            return _residuals(start.but(dict(zip(unknowns, values, strict=True))), equations, budget)
        except Unusable:
            return None

    def size(gaps: list[Value]) -> Value:
        return sum((gap * gap for gap in gaps), arb(0)).mid()

    slow = 0
    for _ in range(30):
        nudged = [
            at([value + _STEP * (k == moved) for k, value in enumerate(point)]) for moved in range(len(point))
        ]
        if any(gaps is None or len(gaps) != len(residuals) for gaps in nudged):
            return None
        slopes = arb_mat(
            [[(new - old) / _STEP for new, old in zip(gaps or (), residuals, strict=True)] for gaps in nudged]
        ).mid()
        normal = slopes * slopes.transpose()
        # The damping picks the shortest step where there are many.
        normal += (magnitude(normal) * 2.0**-130).mid()
        try:
            step = entries(
                normal.mid().solve((slopes * arb_mat(len(residuals), 1, residuals)).mid(), algorithm="approx")
            )
        except ZeroDivisionError:
            return None
        for halving in range(6):
            moved = [(value - change / 3**halving).mid() for value, change in zip(point, step, strict=True)]
            gaps = at(moved) if is_finite(moved) else None
            if gaps is not None and size(gaps) < size(residuals):
                break
        else:
            return None
        slow += not size(gaps) < size(residuals) / 2
        point, residuals = moved, gaps
        if slow > 3 or magnitude(point) > 1e8:
            return None
        if magnitude(residuals) < _SOLVED:
            values = dict(zip(unknowns, point, strict=True))
            return (
                start.but(values)
                if all(_allowed(values[cell], start.touched[cell][1]) for cell in unknowns)
                else None
            )
    return None


def _allowed(value: Value, tags: frozenset[str]) -> bool:
    low, high = bounds_of(tags)
    return not (
        "positive" in tags
        and value <= 0
        or low is not None
        and value < float(low)
        or high is not None
        and value > float(high)
    )
