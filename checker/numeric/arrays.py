"""The values of the operators on vectors and matrices."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from flint import arb

from checker.numeric.frame import Frame
from checker.numeric.values import (
    Unusable,
    Value,
    array,
    as_matrix,
    cholesky,
    entries,
    identity,
    is_matrix,
    magnitude,
    matrix_power,
    shape_of,
    whole,
)
from checker.terms.functions import FUNCTIONS
from checker.terms.term import Term

if TYPE_CHECKING:
    from checker.numeric.evaluator import Evaluator, Rule


def _of_values(function: Callable[..., Value]) -> "Rule":
    return lambda evaluator, term, frame: function(*[evaluator.value(arg, frame) for arg in term.args])


def _of_sizes(function: Callable[..., Value]) -> "Rule":
    return lambda evaluator, term, frame: function(*[evaluator.axis(arg, frame) for arg in term.args])


def position(shape: tuple[int, int], indices: list[int]) -> tuple[int, int]:
    """Where an entry is, counting from 0."""
    row, column = indices if len(indices) == 2 else (indices[0], 1) if shape[1] == 1 else (1, indices[0])
    if not (1 <= row <= shape[0] and 1 <= column <= shape[1]):
        raise Unusable
    return row - 1, column - 1


def _entry(value: Value, *indices: Value) -> Value:
    return as_matrix(value)[position(shape_of(value), [whole(index) for index in indices])]


def _row_of(matrix: Value, index: Value) -> Value:
    row, _ = position(shape_of(matrix), [whole(index), 1])
    return array(1, matrix.ncols(), matrix.tolist()[row])


def _transpose(value: Value) -> Value:
    return value.transpose() if is_matrix(value) else value


def _blocks(parts: tuple[Value, ...]) -> list[Value]:
    return [block for part in parts for block in (part if type(part) is list else [part])]


def _column(*parts: Value) -> Value:
    blocks = _blocks(parts)
    if len({shape_of(block)[1] for block in blocks}) != 1:
        raise Unusable
    return array(sum(shape_of(block)[0] for block in blocks), shape_of(blocks[0])[1], entries(blocks))


def _diag(vector: Value) -> Value:
    items = entries(vector)
    return array(
        len(items),
        len(items),
        [item * (row == at) for row, item in enumerate(items) for at in range(len(items))],
    )


def _norm(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    value = evaluator.value(term.args[0], frame)
    if term.name == "2":
        return FUNCTIONS["sqrt"].value(sum((entry * entry for entry in entries(value)), arb(0)))
    return sum(map(abs, entries(value)), arb(0)) if term.name == "1" else magnitude(value) + arb(0, 1e-90)


RULES: dict[str, "Rule"] = {
    "transpose": _of_values(_transpose),
    "inverse": _of_values(lambda value: value.inv() if is_matrix(value) else 1 / value),
    "matrix_power": _of_values(matrix_power),
    "cholesky": _of_values(cholesky),
    "trace": _of_values(lambda value: as_matrix(value).trace()),
    "det": _of_values(lambda value: as_matrix(value).det()),
    "total": _of_values(lambda value: sum(entries(value), arb(0))),
    "norm": _norm,
    "diag": _of_values(_diag),
    "diagonal": _of_values(lambda value: array(value.nrows(), 1, entries(value)[:: value.nrows() + 1])),
    "entry": _of_values(_entry),
    "row_of": _of_values(_row_of),
    "column": _of_values(_column),
    "row": _of_values(lambda *parts: _transpose(_column(*map(_transpose, _blocks(parts))))),
    "identity": _of_sizes(identity),
    "ones": _of_sizes(lambda rows, columns: array(rows, columns, [arb(1)] * (rows * columns))),
    "zeros": _of_sizes(lambda rows, columns: array(rows, columns, [arb(0)] * (rows * columns))),
}
