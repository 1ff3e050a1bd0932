"""Derivatives by central differences, and the rules for all the operators of calculus."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from flint import arb

from checker.numeric.convergence import body_of
from checker.numeric.frame import Frame
from checker.numeric.limits import limit, series
from checker.numeric.quadrature import integral
from checker.operators.values import Value, array, entries, is_matrix, plus, position, shape_of
from checker.terms.term import Term

if TYPE_CHECKING:
    from checker.numeric.evaluator import Evaluator, Rule

__all__ = ["RULES", "SLACK", "series"]

_STEP = 2.0**-64
# The relative error allowed for, by operator. Each is far above what its method leaves.
SLACK = {"derivative": 2.0**-80, "slope": 2.0**-80, "integral": 1e-10, "limit": 1e-10, "infinity": 1e-10}


def _difference(at: Callable[[float], Value]) -> Value:
    return plus(at(_STEP), -at(-_STEP)) / (2 * _STEP)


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
        if not is_matrix(inner):
            # With a size of 1, the owner is its only entry.
            return inner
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


def _slope(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    body, point = body_of(evaluator, term, frame), evaluator.value(term.args[1], frame)
    return _difference(lambda step: body(plus(point, arb(step))))


RULES: dict[str, "Rule"] = {
    "derivative": _derivative,
    "slope": _slope,
    "limit": limit,
    "remainder": lambda *_: arb(0),
    "integral": integral,
}
