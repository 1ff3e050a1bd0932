"""The normal forms of the operators on vectors and matrices."""

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING

from checker.proof import chance, domains
from checker.proof.elementary import applied
from checker.proof.matrices import (
    Array,
    as_argument,
    determinant,
    entrywise,
    inverse,
    scalar,
    sum_of_entries,
    times,
)
from checker.proof.moves import Move
from checker.proof.polynomial import ONE, ZERO, Poly, constant, multiplied, total
from checker.proof.scope import Scope
from checker.proof.sums import delta, sum_over
from checker.proof.workspace import GiveUp, note
from checker.terms.term import Term

if TYPE_CHECKING:
    from checker.proof.translation import Rule, Translator

_MAX_MATRIX_POWER = 6


def _of_arrays(function: Callable[..., Array]) -> "Rule":
    return lambda translate, term, scope: function(*(translate(arg, scope) for arg in term.args))


def _square_factors(translate: "Translator", term: Term, scope: Scope) -> list[Array]:
    """The factors of a product of square matrices and numbers, or else just the whole."""
    whole = translate(term, scope)
    if term.op == "mul" and not whole.is_scalar:
        factors = [translate(arg, scope) for arg in term.args]
        matrices = [factor for factor in factors if not factor.is_scalar]
        if len(matrices) > 1 and all(matrix.shape == whole.shape for matrix in matrices):
            return [reduce(times, [f for f in factors if f.is_scalar], matrices[0]), *matrices[1:]]
    return [whole]


def _inverse(translate: "Translator", term: Term, scope: Scope) -> Array:
    factors = _square_factors(translate, term.args[0], scope)
    if factors[1:]:
        note(Move.INVERSE_OF_PRODUCT)
    return reduce(times, map(inverse, reversed(factors)))


def _det(translate: "Translator", term: Term, scope: Scope) -> Array:
    factors = _square_factors(translate, term.args[0], scope)
    if factors[1:]:
        note(Move.DETERMINANT)
    return scalar(lambda: multiplied(map(determinant, factors)))


def _opaque(name: str, shape: tuple[Poly, Poly], *arrays: Array) -> Array:
    def entry(row: Poly, column: Poly) -> Poly:
        return chance.function(f"#{name}", chance.numbered([row, column, *map(as_argument, arrays)]))

    return Array(*shape, entry)


def _identity(side: Poly) -> Array:
    return Array(side, side, delta)


def _matrix_power(matrix: Array, exponent: Array) -> Array:
    count = exponent.value.number
    if not isinstance(count, int) or abs(count) > _MAX_MATRIX_POWER:
        return _opaque("power", matrix.shape, matrix, exponent)
    return reduce(times, [matrix if count > 0 else inverse(matrix)] * abs(count), _identity(matrix.side))


def _norm(translate: "Translator", term: Term, scope: Scope) -> Array:
    array = translate(term.args[0], scope)
    if term.name == "2":
        return scalar(lambda: applied("sqrt", sum_of_entries(entrywise(lambda entry: entry * entry, array))))
    if term.name == "1":
        return scalar(lambda: sum_of_entries(entrywise(lambda entry: applied("abs", entry), array)))
    return _opaque(f"norm {term.name}", (ONE, ONE), array)


def _entry(array: Array, *indices: Array) -> Array:
    at = [index.value for index in indices]
    return scalar(lambda: array.at(*at) if at[1:] else array.along(at[0]))


def _diag(vector: Array) -> Array:
    if ONE not in vector.shape:
        raise GiveUp("`diag` is applied to a matrix")
    side = vector.rows * vector.columns
    return Array(side, side, lambda row, column: delta(row, column) * vector.along(row))


def _stacked(translate: "Translator", term: Term, scope: Scope) -> Array:
    """Blocks one above the other. A row of blocks is the transpose of that."""

    def upright(array: Array) -> Array:
        return array if term.op == "column" else array.transposed

    if term.args[0].op == "each" and len(term.args) == 1:
        each = term.args[0]
        domain, body = translate.domain(each.args[1], scope), translate.body(each, scope)
        shape = upright(Array(*translate.body_shape(each, scope, domain), delta)).shape
        if domain.kind != "range" or shape[0] != ONE:
            raise GiveUp("it has a matrix of blocks of unknown sizes")
        first = domain.args[0] - 1
        return upright(
            Array(domains.count(domain), shape[1], lambda i, j: upright(body(first + i)).at(ONE, j))
        )
    blocks = [upright(translate(arg, scope)) for arg in term.args]
    heights = [block.rows.number for block in blocks]
    if None in heights or len({block.columns for block in blocks}) > 1:
        raise GiveUp("it has a matrix of blocks of unknown sizes")
    rows = [(block, constant(at + 1)) for block in blocks for at in range(int(block.rows.offset))]

    def entry(row: Poly, column: Poly) -> Poly:
        picked = ((delta(row, constant(at)), *source) for at, source in enumerate(rows, 1))
        return total(weight * block.at(own, column) for weight, block, own in picked if weight)

    return upright(Array(constant(len(rows)), blocks[0].columns, entry))


LINEAR_RULES: dict[str, "Rule"] = {
    "transpose": _of_arrays(lambda array: array.transposed),
    "inverse": _inverse,
    "det": _det,
    "matrix_power": _of_arrays(_matrix_power),
    "cholesky": _of_arrays(lambda matrix: _opaque("cholesky", matrix.shape, matrix)),
    "trace": _of_arrays(lambda a: scalar(lambda: sum_over(domains.axis(a.side), lambda at: a.at(at, at)))),
    "total": _of_arrays(lambda array: scalar(lambda: sum_of_entries(array))),
    "norm": _norm,
    "diag": _of_arrays(_diag),
    "diagonal": _of_arrays(lambda matrix: Array(matrix.side, ONE, lambda at, _: matrix.at(at, at))),
    "entry": _of_arrays(_entry),
    "row_of": _of_arrays(
        lambda matrix, row: Array(ONE, matrix.columns, lambda _, at: matrix.at(row.value, at))
    ),
    "column": _stacked,
    "row": _stacked,
    "identity": _of_arrays(lambda side: _identity(side.value)),
    "ones": _of_arrays(lambda rows, columns: Array(rows.value, columns.value, lambda *_: ONE)),
    "zeros": _of_arrays(lambda rows, columns: Array(rows.value, columns.value, lambda *_: ZERO)),
}
