"""A value is a ball or a matrix of balls. A 1 by 1 matrix is always a ball."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

from flint import arb, arb_mat

Value = Any
MAX_AXIS = 60
# Typing compares sizes as they are written, and one such as `n_i` may take several values.
_UNEVEN = "arrays whose sizes change with an index, or are given in two ways"
_SMALL = [arb(count) for count in range(128)]
_COUNTS = {id(ball): count for count, ball in enumerate(_SMALL)}


class Unusable(Exception):
    """This instance says nothing: a side is undefined in it."""


class OverLimit(Exception):
    """No instance can be computed. The message names the limit."""


class Uncomputable(Exception):
    """The term has no numeric model. The message names what it is."""


def is_matrix(value: Value) -> bool:
    return type(value) is arb_mat


def shape_of(value: Value) -> tuple[int, int]:
    return (value.nrows(), value.ncols()) if type(value) is arb_mat else (1, 1)


def entries(value: Value) -> list[Value]:
    if type(value) is list:
        items: list[Value] = []
        for part in value:
            if type(part) is arb:
                items.append(part)
            else:
                items += entries(part)
        return items
    if type(value) is not arb_mat:
        return [value]
    # Twice as fast as the matrix's own `entries`.
    return [value[cell] for cell in cells_of(value.nrows(), value.ncols())]


@lru_cache(maxsize=128)
def cells_of(rows: int, columns: int) -> tuple[tuple[int, int], ...]:
    return tuple(product(range(rows), range(columns)))


def array(rows: int, columns: int, items: Sequence[Value]) -> Value:
    if rows < 1 or columns < 1:
        raise Unusable
    return items[0] if rows == columns == 1 else arb_mat(rows, columns, list(items))


def as_matrix(value: Value) -> Value:
    return value if type(value) is arb_mat else arb_mat(1, 1, [value])


def collapsed(matrix: Value) -> Value:
    return matrix[0, 0] if matrix.nrows() == 1 == matrix.ncols() else matrix


def entrywise(function: Callable[..., Value], *values: Value) -> Value:
    if arb_mat not in map(type, values):
        return function(*values)
    shapes = {shape_of(value) for value in values} - {(1, 1)}
    if not shapes:
        return function(*values)
    if len(shapes) > 1:
        raise Unusable
    rows, columns = shapes.pop()
    spread = [entries(value) if is_matrix(value) else [value] * (rows * columns) for value in values]
    return arb_mat(rows, columns, list(map(function, *spread)))


def plus(one: Value, other: Value) -> Value:
    if type(one) is not type(other):
        # `arb_mat + 1` would add the identity.
        return entrywise(lambda a, b: a + b, one, other)
    if type(one) is arb_mat and shape_of(one) != shape_of(other):
        raise Uncomputable(_UNEVEN)
    return one + other


def times(one: Value, other: Value) -> Value:
    if type(one) is not arb_mat or type(other) is not arb_mat:
        return one * other
    if one.ncols() != other.nrows():
        raise Uncomputable(_UNEVEN)
    return collapsed(one * other)


def transposed(value: Value) -> Value:
    return value.transpose() if is_matrix(value) else value


def inverted(value: Value) -> Value:
    try:
        return value.inv() if is_matrix(value) else 1 / value
    except ZeroDivisionError:
        # python-flint's way to say that a matrix is singular.
        raise Unusable from None


def counted(count: int) -> Value:
    """A small whole number is always the same ball."""
    return _SMALL[count] if 0 <= count < len(_SMALL) else arb(count)


def whole(value: Value) -> int:
    if (count := _COUNTS.get(id(value))) is not None:
        return count
    is_sharp = type(value) is arb and (value.is_exact() or value.is_finite() and value.rad() < 1e-30)
    exact = value.unique_fmpz() if is_sharp else None
    if exact is None:
        raise Unusable
    return int(exact)


def axis(length: int) -> int:
    if length > MAX_AXIS:
        raise OverLimit(f"a matrix has more than {MAX_AXIS} rows or columns")
    return length


def identity(size: int) -> Value:
    return array(size, size, [_SMALL[row == column] for row, column in cells_of(size, size)])


def position(shape: tuple[int, int], indices: list[int]) -> tuple[int, int]:
    """Where an entry is, counting from 0."""
    row, column = indices if len(indices) == 2 else (indices[0], 1) if shape[1] == 1 else (1, indices[0])
    if not (1 <= row <= shape[0] and 1 <= column <= shape[1]):
        raise Unusable
    return row - 1, column - 1


def magnitude(value: Value) -> Value:
    if type(value) is arb:
        return abs(value.mid())
    return max(map(abs, map(arb.mid, entries(value))), default=_SMALL[0])


def is_finite(value: Value) -> bool:
    return all(map(arb.is_finite, entries(value)))
