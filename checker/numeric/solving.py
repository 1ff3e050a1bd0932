"""Moving an instance until it satisfies some equations, by the Gauss-Newton method."""

from collections.abc import Sequence
from functools import lru_cache

from flint import arb, arb_mat

from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import Cell, Instance, is_within
from checker.operators.values import Unusable, Value, entries, is_finite, is_matrix, magnitude, plus, shape_of
from checker.properties.tags import range_of, structures_of
from checker.terms.term import Term, walk

Equations = Sequence[tuple[Term, Term]]
SLACK = 2.0**-80
_SOLVED, _STEP = 2.0**-170, 2.0**-120
_MAX_UNKNOWNS = 40
# Operations for one round of slopes.
_MAX_WORK = 5_000
_LINEAR = frozenset({"add", "neg", "transpose", "trace", "total", "entry", "row", "column", "sum", "each"})


def _gaps(left: Value, right: Value) -> list[Value]:
    if type(left) is list:
        return [gap for pair in zip(left, right, strict=False) for gap in _gaps(*pair)]
    if is_matrix(left) and is_matrix(right) and shape_of(left) != shape_of(right):
        raise Unusable
    return entries(plus(left, -right))


def _residuals(evaluate: Evaluator, equations: Equations) -> list[Value]:
    gaps = [gap for left, right in equations for gap in _gaps(evaluate(left), evaluate(right))]
    if not is_finite(gaps):
        raise Unusable
    return list(map(arb.mid, gaps))


def solve(instance: Instance, equations: Equations, preferred: Sequence[str], budget: Budget) -> Instance:
    """Raises `Unusable` if no solution is found."""
    probe, cost = instance.but(), budget.left
    residuals = _residuals(Evaluator(probe, budget), equations)
    cost -= budget.left
    if any("derivative" in side.ops for equation in equations for side in equation):
        # Little of a derivative can be reused when an unknown moves, and it is seldom linear.
        cost *= 5
    if magnitude(residuals) < _SOLVED:
        return probe
    if len(equations) == 1 and (assigned := _assigned(probe, equations[0], budget)):
        return assigned
    cells: dict[str, list[Cell]] = {}
    free = {name for equation in equations for side in equation for name in side.free}
    for cell, (_, tags) in probe.touched.items():
        if cell[0] in free and not range_of(tags).whole:
            cells.setdefault(cell[0], []).append(cell)
    for names in _choices(equations, cells, preferred, len(residuals)):
        unknowns = [cell for name in names for cell in cells[name]]
        is_linear = all(_degree(side, frozenset(names)) < 2 for equation in equations for side in equation)
        solved = (
            _newton(probe, equations, unknowns, residuals, budget, rounds=3 if is_linear else 16)
            if len(unknowns) <= min(_MAX_UNKNOWNS, _MAX_WORK // (cost + 1))
            else None
        )
        # A solution in which the unknown is zero would let a wrong coefficient pass.
        if solved and (magnitude([solved.overrides[cell] for cell in unknowns]) > 1e-20 or len(cells) == 1):
            return solved
    raise Unusable


def _assigned(start: Instance, equation: tuple[Term, Term], budget: Budget) -> Instance | None:
    """A variable that stands alone, and may be anything, simply takes the other side's value."""
    for alone, other in (equation, equation[::-1]):
        if alone.op != "variable" or alone.tags - {"real"} or alone.name in other.free:
            continue
        evaluate = Evaluator(start, budget)
        value, now = evaluate(other), evaluate(alone)
        if shape_of(value) != shape_of(now) or magnitude(value) < 1e-20:
            continue
        name, indices = evaluate.place(alone, evaluate.root)
        columns = shape_of(value)[1]
        cells = [(name, indices, *divmod(at, columns)) for at in range(len(entries(value)))]
        changes = zip(cells, entries(value - now), strict=True)
        return start.but({cell: (start.cell(cell, alone.tags) + change).mid() for cell, change in changes})
    return None


@lru_cache(maxsize=4096)
def _degree(term: Term, names: frozenset[str]) -> int:
    """0 if it is free of the names, 1 if it is linear in them, and 2 or more otherwise."""
    if names.isdisjoint(term.free):
        return 0
    degrees = [_degree(arg, names) for arg in term.args]
    if term.op == "variable":
        return 2 if any(degrees) or any(one.eigenvalue for one in structures_of(term.tags)) else 1
    if term.op in ("mul", "hadamard"):
        return sum(degrees)
    return max(degrees) if term.op in _LINEAR or term.op == "div" and not degrees[1] else 2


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
    # The first choice finds every root of the unknown. Failing that, a linear solution is the surest.
    linear: list[str] = []
    for equation, names in zip(equations, options, strict=True):
        linear += [
            name
            for name in names
            if name not in linear and all(_degree(side, frozenset([*linear, name])) < 2 for side in equation)
        ][:1]
    choices.insert(1, linear)
    choices.append(list(cells))
    return [names for at, names in enumerate(choices) if names and names not in choices[:at]]


def _newton(
    start: Instance,
    equations: Equations,
    unknowns: list[Cell],
    residuals: list[Value],
    budget: Budget,
    rounds: int,
) -> Instance | None:
    point = [start.touched[cell][0].mid() for cell in unknowns]
    changed = frozenset(cell[0] for cell in unknowns)

    def gaps_in(instance: Instance, base: Instance, names: frozenset[str]) -> list[Value] | None:
        try:
            return _residuals(Evaluator(instance, budget).sharing(base.cache, names), equations)
        except Unusable:
            return None

    def at(values: list[Value]) -> list[Value] | None:
        return gaps_in(start.but(dict(zip(unknowns, values, strict=True))), start, changed)

    def slopes_at(values: list[Value]) -> Value | None:
        here = start.but(dict(zip(unknowns, values, strict=True)))
        # With several unknown names, a nudge of one leaves most of what the others give as it is.
        base = here if len(changed) > 1 else start
        nudged: list[Value] = []
        for cell, value in zip(unknowns, values, strict=True):
            gaps = gaps_in(here.but({cell: value + _STEP}), base, frozenset((cell[0],)))
            if gaps is None or len(gaps) != len(residuals):
                return None
            nudged += gaps
        shape = len(values), len(residuals)
        return ((arb_mat(*shape, nudged) - arb_mat(*shape, residuals * len(values))) * (1 / _STEP)).mid()

    def size(gaps: list[Value]) -> Value:
        return sum((gap * gap for gap in gaps), arb(0)).mid()

    slow, is_linear, error = 0, False, size(residuals)
    for _ in range(rounds):
        # After a step that all but solved it, the old slopes still serve.
        if not is_linear:
            if (slopes := slopes_at(point)) is None:
                return None
            normal = slopes * slopes.transpose()
            # The damping picks the shortest step where there are many.
            normal += (magnitude([normal[k, k] for k in range(len(point))]) * 2.0**-130).mid()
        try:
            step = entries(
                normal.mid().solve((slopes * arb_mat(len(residuals), 1, residuals)).mid(), algorithm="approx")
            )
        except ZeroDivisionError:
            return None
        for halving in range(6):
            moved = [(value - change / 3**halving).mid() for value, change in zip(point, step, strict=True)]
            gaps = at(moved) if is_finite(moved) else None
            if gaps is not None and (new_error := size(gaps)) < error:
                break
        else:
            return None
        slow += not new_error < error / 2
        is_linear = new_error < error * 2.0**-36
        point, residuals, error = moved, gaps, new_error
        if slow > 2 or magnitude(point) > 1e8:
            return None
        if magnitude(residuals) < _SOLVED:
            values = dict(zip(unknowns, point, strict=True))
            return (
                start.but(values)
                if all(is_within(values[cell], range_of(start.touched[cell][1])) for cell in unknowns)
                else None
            )
    return None
