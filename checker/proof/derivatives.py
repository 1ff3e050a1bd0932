"""The derivative of a normal form by a dummy."""

from collections.abc import Callable

from checker.proof.binding import opened, rebuilt, substitute
from checker.proof.elementary import HALF, applied, cos, exp, log, pi, sin
from checker.proof.matrices import Array, as_array, inverse_entry, position, sum_of_entries
from checker.proof.moves import Move
from checker.proof.polynomial import ONE, ZERO, Atom, Poly, atom, from_factors, total
from checker.proof.rational import quotient, raised
from checker.proof.sums import summed
from checker.proof.workspace import GiveUp, note, remembered

_SLOPES: dict[str, Callable[[Poly], Poly]] = {
    "sin": cos,
    "cos": lambda x: -sin(x),
    "asin": lambda x: raised(ONE - x * x, -HALF),
    "acos": lambda x: -raised(ONE - x * x, -HALF),
    "atan": lambda x: raised(x * x + 1, -1),
    "erf": lambda x: exp(-x * x) * raised(pi(), -HALF) * 2,
    "gamma": lambda x: applied("gamma", x) * applied("digamma", x),
}


def slope_at_zero(value: Poly, step: Atom) -> Poly:
    note(Move.DERIVATIVE)
    return substitute(derivative(value, step), {step: ZERO})


def derivative(value: Poly, by: Atom) -> Poly:
    return total(
        from_factors({**dict(term), part: power - 1}) * _of_atom(part, by) * (size * power)
        for term, size in value.terms.items()
        for part, power in term
        if by in part.free
    )


@remembered
def _of_atom(part: Atom, by: Atom) -> Poly:
    if part is by:
        return ONE
    is_smooth = "binary" not in part.tags and "signs" not in part.tags
    if part.kind not in _RULES or not is_smooth or any(by in dummy.domain.free for dummy in part.bound):
        raise GiveUp("it differentiates something that need not be smooth")
    return _RULES[part.kind](part, by)


def _relative(value: Poly, by: Atom) -> Poly:
    return quotient(derivative(value, by), value)


def _power(part: Atom, by: Atom) -> Poly:
    base, exponent = part.args
    # A varying exponent leaves the real numbers unless the base is positive.
    growth = derivative(exponent, by) * log(base) if by in exponent.free else ZERO
    return part.poly * (growth + exponent * _relative(base, by))


def _apply(part: Atom, by: Atom) -> Poly:
    if part.name not in _SLOPES:
        raise GiveUp(f"it differentiates `{part.name}`")
    return _SLOPES[part.name](part.args[0]) * derivative(part.args[0], by)


def _sum(part: Atom, by: Atom) -> Poly:
    dummies, (body,) = opened(part)
    return summed(dummies, derivative(body, by))


def _product(part: Atom, by: Atom) -> Poly:
    dummies, (body,) = opened(part)
    return part.poly * summed(dummies, _relative(body, by))


def _expect(part: Atom, by: Atom) -> Poly:
    dummies, (body, given) = opened(part)
    if by in given.free:
        raise GiveUp("it differentiates an expectation by its condition")
    return rebuilt(part, [derivative(body, by), given], dummies)


def _contracted(matrix: Atom, by: Atom, weight: Callable[[Poly, Poly], Poly]) -> Poly:
    """The sum over a matrix of each entry's derivative times its weight."""
    array = as_array(matrix)
    return sum_of_entries(Array(*array.shape, lambda i, j: derivative(array.at(i, j), by) * weight(i, j)))


def _inverse(part: Atom, by: Atom) -> Poly:
    matrix, (row, column) = part.args[0].only, position(part)
    if by in row.free | column.free:
        raise GiveUp("it differentiates by a subscript")
    return -_contracted(
        matrix, by, lambda i, j: inverse_entry(matrix, row, i) * inverse_entry(matrix, j, column)
    )


def _det(part: Atom, by: Atom) -> Poly:
    matrix = part.args[0].only
    return part.poly * _contracted(matrix, by, lambda i, j: inverse_entry(matrix, j, i))


def _chain(part: Atom, by: Atom) -> Poly:
    """The chain rule for an unknown function."""
    if part.name.startswith("#") and part.name != "#measure":
        raise GiveUp("it differentiates something that need not be smooth")

    def through(item: Atom) -> Poly:
        if item.kind != "argument" or by in item.args[0].free:
            raise GiveUp("it differentiates by a list of values")
        key, value = item.args

        def partial(row: Poly, column: Poly) -> Poly:
            marked = (*part.args, atom("wrt", key, row, column).poly)
            return atom(part.kind, *marked, name=part.name, tags=part.tags - {"positive"}).poly

        if value.atom is not None and value.atom.kind == "matrix":
            return _contracted(value.atom, by, partial)
        return partial(ONE, ONE) * derivative(value, by)

    return total(through(arg.only) for arg in part.args if by in arg.free)


_RULES: dict[str, Callable[[Atom, Atom], Poly]] = {
    "group": lambda part, by: derivative(part.args[0], by),
    "exp": lambda part, by: part.poly * derivative(part.args[0], by),
    "log": lambda part, by: _relative(part.args[0], by),
    "abs": lambda part, by: part.poly * _relative(part.args[0], by),
    "power": _power,
    "apply": _apply,
    "sum": _sum,
    "product": _product,
    "expect": _expect,
    "inverse": _inverse,
    "det": _det,
    "function": _chain,
    "joint": _chain,
}
