"""Vectors and matrices, as their entries at symbolic indices."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cache
from itertools import product

from checker.proof.axes import places
from checker.proof.binding import binder, builds, fresh, instantiated, substitute
from checker.proof.domains import axis, members
from checker.proof.elementary import power, product_over
from checker.proof.moves import Move
from checker.proof.polynomial import ONE, ZERO, Atom, Poly, atom, constant, leading, total
from checker.proof.rational import presume, quotient, raised
from checker.proof.signs import NONZERO
from checker.proof.sums import delta, sum_over
from checker.proof.workspace import GiveUp, note, remembered
from checker.properties.structures import Law
from checker.properties.tags import laws_of, of_entries

Entry = Callable[[Poly, Poly], Poly]
# Up to this size, inverses and determinants are written out.
_MAX_WRITTEN_OUT = 3


class Array:
    """A number is a 1 by 1 array. Entries are worked out on demand."""

    def __init__(self, rows: Poly, columns: Poly, entry: Entry) -> None:
        self.rows, self.columns, self.entry = rows, columns, cache(entry)
        # How it was made, where that helps to invert it.
        self.op, self.operands = "", tuple[Array, ...]()

    def made_by(self, op: str, operands: Sequence["Array"]) -> "Array":
        made = copy(self)
        made.op, made.operands = op, tuple(operands)
        return made

    @property
    def shape(self) -> tuple[Poly, Poly]:
        return self.rows, self.columns

    @property
    def is_scalar(self) -> bool:
        return self.rows == ONE == self.columns

    def at(self, row: Poly, column: Poly) -> Poly:
        """An axis of length 1 ignores its index, so a number fits any shape."""
        return self.entry(ONE if self.rows == ONE else row, ONE if self.columns == ONE else column)

    def along(self, index: Poly) -> Poly:
        """An entry of a row or a column."""
        if ONE not in self.shape:
            raise GiveUp("a matrix has one subscript")
        return self.at(index, index)

    @property
    def value(self) -> Poly:
        if not self.is_scalar:
            raise GiveUp("a matrix stands where a number should")
        return self.entry(ONE, ONE)

    @property
    def side(self) -> Poly:
        if self.rows != self.columns:
            raise GiveUp("a matrix is not known to be square")
        return self.rows

    @property
    def transposed(self) -> "Array":
        return Array(self.columns, self.rows, lambda row, column: self.at(column, row))


def scalar(value: Callable[[], Poly]) -> Array:
    return Array(ONE, ONE, lambda row, column: value())


def entrywise(function: Callable[..., Poly], *arrays: Array) -> Array:
    shapes = {array.shape for array in arrays if not array.is_scalar} or {(ONE, ONE)}
    if len(shapes) > 1:
        raise GiveUp("two shapes are not known to be equal")
    return Array(*shapes.pop(), lambda row, column: function(*(array.at(row, column) for array in arrays)))


def times(one: Array, other: Array) -> Array:
    if one.is_scalar or other.is_scalar:
        return entrywise(Poly.__mul__, one, other)
    if one.columns != other.rows:
        raise GiveUp("two shapes are not known to be equal")
    return Array(
        one.rows,
        other.columns,
        lambda row, column: sum_over(axis(one.columns), lambda at: one.at(row, at) * other.at(at, column)),
    )


def positions(array: Array) -> Iterator[tuple[Poly, ...]]:
    """Enough places to stand for every entry."""
    return product(*map(places, array.shape))


def sum_of_entries(array: Array) -> Poly:
    return sum_over(axis(array.rows), lambda row: sum_over(axis(array.columns), lambda at: array.at(row, at)))


def named_array(owner: Poly, rows: Poly, columns: Poly) -> Array:
    if rows == ONE == columns:
        return scalar(lambda: owner)
    note(Move.ENTRIES)
    return Array(rows, columns, lambda row, column: _entry_of(owner.only, row, column))


def _entry_of(owner: Atom, row: Poly, column: Poly) -> Poly:
    if owner.kind == "matrix":
        return instantiated(owner, row, column)
    tags, laws = of_entries(owner.tags), laws_of(owner.tags)
    if Law.DIAGONAL in laws:
        return delta(row, column) * atom("entry", owner.poly, _pair(row, column)).poly
    if Law.SKEW in laws:
        # Every skew-symmetric matrix is some matrix less its transpose.
        note(Move.SKEW)
        return atom("entry", owner.poly, row, column).poly - atom("entry", owner.poly, column, row).poly
    if Law.SYMMETRIC in laws:
        note(Move.SYMMETRY)
        return atom("entry", owner.poly, _pair(row, column)).poly
    return atom("entry", owner.poly, row, column, tags=tags).poly


def _pair(row: Poly, column: Poly) -> Poly:
    return atom("pair", row, column, tags=frozenset({"unordered"})).poly


def position(part: Atom) -> tuple[Poly, ...]:
    """The row and column of an `entry` or `inverse` atom."""
    return part.args[1:] if len(part.args) == 3 else part.args[1].only.args


def _indices(array: Array) -> tuple[Atom, Atom]:
    return fresh(axis(array.rows)), fresh(axis(array.columns))


def as_matrix(array: Array) -> Atom:
    row, column = _indices(array)
    return binder("matrix", [row, column], array.at(row.poly, column.poly))


def as_array(matrix: Atom) -> Array:
    rows, columns = (dummy.domain.args[1] for dummy in matrix.bound)
    return Array(rows, columns, lambda row, column: instantiated(matrix, row, column))


def as_argument(array: Array) -> Poly:
    """A whole array as one value. That of a name is the name, so that a dummy is still seen to be one."""
    if array.is_scalar:
        return array.value
    matrix = as_matrix(array)
    entry = matrix.args[0].atom
    if entry and entry.kind == "entry" and entry.args[0].free.isdisjoint(matrix.bound):
        indices = [ONE if dummy.domain.args[1] == ONE else dummy.poly for dummy in matrix.bound]
        if list(entry.args[1:]) == indices:
            return entry.args[0]
    return matrix.poly


def _minor(array: Array, row: int, column: int) -> Array:
    def skipping(index: Poly, gone: int) -> Poly:
        return index + int(index.offset >= gone)

    side = array.side - 1
    return Array(side, side, lambda i, j: array.at(skipping(i, row), skipping(j, column)))


def _cofactor(array: Array, row: int, column: int) -> Poly:
    return determinant(_minor(array, row, column)) * (-1 if (row + column) % 2 else 1)


def _small_side(array: Array) -> int:
    side = array.side.number
    return side if isinstance(side, int) and side <= _MAX_WRITTEN_OUT and members(axis(array.side)) else 0


def determinant(array: Array) -> Poly:
    if array.is_scalar:
        return array.value
    if side := _small_side(array):
        return total(array.at(ONE, constant(at)) * _cofactor(array, 1, at) for at in range(1, side + 1))
    return _determinant(as_matrix(array))


def inverse(array: Array) -> Array:
    if array.is_scalar:
        return scalar(lambda: raised(presume(array.value, NONZERO), -1))
    if side := _small_side(array):
        places = range(1, side + 1)

        def written_out(row: Poly, column: Poly) -> Poly:
            picked = {
                (i, j): delta(row, constant(i)) * delta(column, constant(j)) for i in places for j in places
            }
            above = total(weight * _cofactor(array, j, i) for (i, j), weight in picked.items() if weight)
            return quotient(above, presume(determinant(array), NONZERO))

        return Array(*array.shape, written_out)
    matrix = cache(lambda: as_matrix(array))
    return Array(*array.shape, lambda row, column: inverse_entry(matrix(), row, column))


@remembered
def _standard(matrix: Atom) -> tuple[Poly, Atom, bool | None]:
    """A scale, a matrix that stands for all its multiples and their transposes, and whether it is transposed.

    The last is None for a symmetric matrix.
    """
    forms = []
    for array in (as_array(matrix), as_array(matrix).transposed):
        own = as_matrix(array)
        scales: dict[Poly, list[Poly]] = {}
        for term, size in own.args[0].terms.items():
            varying = tuple(factor for factor in term if not factor[0].free.isdisjoint(own.bound))
            fixed = tuple(factor for factor in term if factor not in varying)
            scales.setdefault(Poly({varying: 1}), []).append(Poly({fixed: size}))
        if not scales:
            raise GiveUp("it inverts a zero matrix")
        lead = Poly({leading(total(scales)): 1})
        scale = total(scales[lead])
        # A scale that may vanish is covered by continuity; one that jumps is not.
        jumps = not scale.kinds.isdisjoint({"delta", "step"}) or any("binary" in a.tags for a in scale.atoms)
        if jumps or len(scale.terms) > 1 and len(scales) > 1 or "step" in {d.domain.name for d in scale.free}:
            scale = ONE
        body = lead if scale != ONE and len(scales) == 1 else quotient(own.args[0], scale)
        forms.append((scale, as_matrix(as_array(atom("matrix", body, bound=own.bound)))))
    if forms[0] == forms[1]:
        return *forms[0], None
    turned = (forms[1][1].blind, forms[1][1].rank) < (forms[0][1].blind, forms[0][1].rank)
    return *forms[turned], turned


def _diagonal(matrix: Atom) -> Callable[[Poly], Poly] | None:
    row, column = _indices(as_array(matrix))
    same = delta(row.poly, column.poly).only
    is_diagonal = not substitute(instantiated(matrix, row.poly, column.poly), {same: ZERO})
    return (lambda index: instantiated(matrix, index, index)) if is_diagonal else None


def _inverted(matrix: Atom) -> Array | None:
    """The matrix that this one is the inverse of."""
    entry = matrix.args[0].atom
    if entry is None or entry.kind != "inverse" or not entry.args[0].free.isdisjoint(matrix.bound):
        return None
    inner, indices = as_array(entry.args[0].only), tuple(dummy.poly for dummy in matrix.bound)
    return (
        inner
        if position(entry) == indices
        else inner.transposed
        if position(entry) == indices[::-1]
        else None
    )


def inverse_entry(matrix: Atom, row: Poly, column: Poly) -> Poly:
    scale, matrix, turned = _standard(matrix)
    if turned:
        row, column = column, row
    if diagonal := _diagonal(matrix):
        entry = quotient(delta(row, column), diagonal(row))
    elif inner := _inverted(matrix):
        note(Move.INVERSE)
        entry = inner.at(row, column)
    else:
        entry = atom(
            "inverse", matrix.poly, *([_pair(row, column)] if turned is None else [row, column])
        ).poly
    return quotient(entry, scale)


def _determinant(matrix: Atom) -> Poly:
    scale, matrix, _ = _standard(matrix)
    side = as_array(matrix).side
    if diagonal := _diagonal(matrix):
        index = fresh(axis(side))
        value = product_over(index, diagonal(index.poly))
    elif inner := _inverted(matrix):
        value = raised(determinant(inner), -1)
    else:
        entry = matrix.args[0].atom
        is_whole = entry and entry.kind == "entry" and set(position(entry)) == {d.poly for d in matrix.bound}
        is_definite = entry and is_whole and Law.POSITIVE_DETERMINANT in laws_of(entry.args[0].only.tags)
        value = atom("det", matrix.poly, tags=frozenset({"positive"} if is_definite else ())).poly
    if scale != ONE or value.atom is None or value.atom.kind != "det":
        note(Move.DETERMINANT)
    return value * power(scale, side)


@builds("entry", "inverse")
def _entry(part: Atom, args: Sequence[Poly], dummies: Sequence[Atom]) -> Poly:
    row, column = args[1:] if len(args) == 3 else args[1].only.args
    if part.kind == "inverse":
        return inverse_entry(args[0].only, row, column)
    if args[0].only.kind == "matrix" or args[0].only.tags != part.args[0].only.tags:
        return _entry_of(args[0].only, row, column)
    return atom("entry", *args, tags=part.tags).poly


@builds("det")
def _det(part: Atom, args: Sequence[Poly], dummies: Sequence[Atom]) -> Poly:
    return _determinant(args[0].only)
