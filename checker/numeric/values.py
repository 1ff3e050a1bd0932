"""A value is a ball or a matrix of balls. A 1 by 1 matrix is always a ball."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import Any

from flint import arb, arb_mat, ctx

Value = Any
PRECISION = 384
MAX_AXIS = 60
TOO_EXTREME = "a number is above 10^70 or below 10^-70"


class Unusable(Exception):
    """This instance says nothing: a side is undefined in it."""


class OverLimit(Exception):
    """No instance can be computed. The message names the limit."""


class Uncomputable(Exception):
    """The term has no numeric model. The message names what it is."""


class _SharedPrecision:
    """python-flint has one precision for all threads: the first to come sets it, the last puts it back."""

    def __init__(self) -> None:
        self.lock, self.users, self.earlier = Lock(), 0, 0

    @contextmanager
    def held(self) -> Iterator[None]:
        with self.lock:
            if not self.users:
                self.earlier = ctx.prec
            self.users += 1
            ctx.prec = PRECISION
        try:
            yield
        finally:
            with self.lock:
                self.users -= 1
                if not self.users:
                    ctx.prec = self.earlier


high_precision = _SharedPrecision().held


def is_matrix(value: Value) -> bool:
    return type(value) is arb_mat


def shape_of(value: Value) -> tuple[int, int]:
    return (value.nrows(), value.ncols()) if type(value) is arb_mat else (1, 1)


def entries(value: Value) -> list[Value]:
    if type(value) is list:
        items: list[Value] = []
        for part in value:
            items += [part] if type(part) is arb else entries(part)
        return items
    return value.entries() if type(value) is arb_mat else [value]


def array(rows: int, columns: int, items: Sequence[Value]) -> Value:
    if min(rows, columns) < 1:
        raise Unusable
    return items[0] if rows == columns == 1 else arb_mat(rows, columns, list(items))


def as_matrix(value: Value) -> Value:
    return value if type(value) is arb_mat else arb_mat(1, 1, [value])


def entrywise(function: Callable[..., Value], *values: Value) -> Value:
    shapes = {shape_of(value) for value in values} - {(1, 1)}
    if not shapes:
        return function(*values)
    if len(shapes) > 1:
        raise Unusable
    rows, columns = shapes.pop()
    spread = [value.entries() if is_matrix(value) else [value] * (rows * columns) for value in values]
    return arb_mat(rows, columns, list(map(function, *spread)))


def plus(one: Value, other: Value) -> Value:
    # `arb_mat + 1` would add the identity.
    return one + other if type(one) is type(other) else entrywise(lambda a, b: a + b, one, other)


def times(one: Value, other: Value) -> Value:
    product = one * other
    return product[0, 0] if type(product) is arb_mat and product.nrows() == 1 == product.ncols() else product


def whole(value: Value) -> int:
    is_sharp = type(value) is arb and (value.is_exact() or value.is_finite() and value.rad() < 1e-30)
    exact = value.unique_fmpz() if is_sharp else None
    if exact is None:
        raise Unusable
    return int(exact)


def power(base: Value, exponent: Value) -> Value:
    if exponent.is_exact() and exponent.is_integer() and 0 <= exponent <= 64 and base.contains(0):
        # `**` gives NaN for a ball round zero.
        result = arb(1)
        for _ in range(whole(exponent)):
            result *= base
        return result
    if abs(exponent) > 1e25:
        raise OverLimit(TOO_EXTREME) if base.is_integer() and base > 1 else Unusable
    return base**exponent


def identity(size: int) -> Value:
    return array(size, size, [arb(row == column) for row in range(size) for column in range(size)])


def cholesky(matrix: Value) -> Value:
    size = matrix.nrows()
    lower = arb_mat(size, size)
    for row in range(size):
        for column in range(row + 1):
            rest = matrix[row, column] - sum(
                (lower[row, k] * lower[column, k] for k in range(column)), arb(0)
            )
            lower[row, column] = rest.sqrt() if row == column else rest / lower[column, column]
    return lower


def matrix_power(matrix: Value, exponent: Value) -> Value:
    halves = whole(2 * exponent)
    if abs(halves) > 200:
        raise Unusable
    if halves % 2:
        # The Denman-Beavers iteration for the square root.
        root, inverse = matrix, identity(matrix.nrows())
        for _ in range(16):
            root, inverse = ((root + inverse.inv()) / 2).mid(), ((inverse + root.inv()) / 2).mid()
        if not all(abs(entry) < 1e-80 for entry in (root * root - matrix).entries()):
            raise Unusable
        matrix = entrywise(lambda entry: entry + arb(0, 1e-70), root)
    count = halves if halves % 2 else halves // 2
    return (matrix if count >= 0 else matrix.inv()) ** abs(count)


def magnitude(value: Value) -> Value:
    return max((abs(entry.mid()) for entry in entries(value)), default=arb(0))


def is_finite(value: Value) -> bool:
    return all(entry.is_finite() for entry in entries(value))
