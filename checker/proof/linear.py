"""What the prover lends to the registry's rules of proof."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from math import prod

from flint import fmpq, fmpq_mat

from checker.operators import OPERATORS
from checker.operators.entry import Prover
from checker.proof import axes, chance, domains
from checker.proof.elementary import applied, power
from checker.proof.matrices import (
    Array,
    as_argument,
    determinant,
    entrywise,
    inverse,
    positions,
    scalar,
    sum_of_entries,
    times,
)
from checker.proof.moves import Move
from checker.proof.polynomial import ONE, Atom, Poly, constant, multiplied, total
from checker.proof.sums import delta, sum_over
from checker.proof.workspace import GiveUp, current, note

_MAX_MATRIX_POWER = 6
_UNKNOWN_SIZES = "it has a matrix of blocks of unknown sizes"


@dataclass(frozen=True)
class Run:
    """Blocks that are listed with dots."""

    domain: Atom
    shape: tuple[Poly, Poly]
    member: Callable[[Poly], Array]


def _length(size: Poly | int) -> Poly:
    return constant(size) if isinstance(size, int) else size


def _square_factors(whole: Array) -> list[Array]:
    """The factors of a product of square matrices and numbers, or else just the whole."""
    matrices = [factor for factor in whole.operands if not factor.is_scalar] if whole.op == "mul" else []
    if whole.is_scalar or len(matrices) < 2 or any(matrix.shape != whole.shape for matrix in matrices):
        return [whole]
    return [reduce(times, [part for part in whole.operands if part.is_scalar], matrices[0]), *matrices[1:]]


def _is_kronecker_of_squares(array: Array) -> bool:
    return array.op == "kronecker" and all(part.rows == part.columns for part in array.operands)


def _corners(array: Array) -> list[Array]:
    """The blocks of a matrix that has two rows of two, with square ones on its diagonal."""
    rows = array.operands if array.op == "column" and axes.structure(array.rows) else ()
    blocks = [block for row in rows if row.op == "row" and len(row.operands) == 2 for block in row.operands]
    is_grid = len(rows) == 2 and len(blocks) == 4 and blocks[0].columns == blocks[2].columns
    return blocks if is_grid and all(block.rows == block.columns for block in blocks[::3]) else []


class Tools:
    constant = staticmethod(constant)
    number = staticmethod(scalar)
    entrywise = staticmethod(entrywise)
    total = staticmethod(sum_of_entries)
    delta = staticmethod(delta)
    apply = staticmethod(applied)
    blocks = staticmethod(axes.blocks)
    pairs = staticmethod(axes.pairs)
    unpaired = staticmethod(axes.unpaired)

    def array(self, rows: Poly | int, columns: Poly | int, entry: Callable[[Poly, Poly], Poly]) -> Array:
        return Array(_length(rows), _length(columns), entry)

    def sum(self, length: Poly, body: Callable[[Poly], Poly]) -> Poly:
        return sum_over(domains.axis(length), body)

    def opaque(self, name: str, rows: Poly | int, columns: Poly | int, *arrays: Array) -> Array:
        def entry(row: Poly, column: Poly) -> Poly:
            return chance.function(f"#{name}", chance.numbered([row, column, *map(as_argument, arrays)]))

        return self.array(rows, columns, entry)

    def is_zero(self, array: Array) -> bool:
        return not any(array.at(*at) for at in positions(array))

    def rank(self, array: Array) -> Poly:
        sizes, items = (
            [size.number for size in array.shape],
            [array.at(*at).number for at in positions(array)],
        )
        exact = [fmpq(item.numerator, item.denominator) for item in items if item is not None]
        if None in sizes or len(exact) != prod(size or 0 for size in sizes):
            raise GiveUp("it takes the rank of a matrix that is not of fractions")
        return constant(fmpq_mat(*sizes, exact).rank())

    def inverse(self, array: Array) -> Array:
        current().inverted.append(array)
        if _is_kronecker_of_squares(array):
            note(Move.INVERSE_OF_PRODUCT)
            return by_rule("kronecker", *map(self.inverse, array.operands))
        if array.op == "matrix_exp":
            return by_rule("matrix_exp", entrywise(Poly.__neg__, *array.operands))
        factors = _square_factors(array)
        if factors[1:]:
            note(Move.INVERSE_OF_PRODUCT)
        return reduce(times, map(inverse, reversed(factors)))

    def determinant(self, array: Array) -> Array:
        if _is_kronecker_of_squares(array):
            note(Move.DETERMINANT)
            one, other = array.operands
            pairs = ((one, other), (other, one))
            return scalar(lambda: multiplied(power(self.determinant(a).value, b.side) for a, b in pairs))
        if array.op == "matrix_exp":
            return scalar(lambda: applied("exp", by_rule("trace", *array.operands).value))
        if corners := _corners(array):
            return scalar(
                lambda: multiplied(self.determinant(one).value for one in self.schur_factors(*corners))
            )
        factors = _square_factors(array)
        if factors[1:]:
            note(Move.DETERMINANT)
        return scalar(lambda: multiplied(map(determinant, factors)))

    def schur_factors(self, a: Array, b: Array, c: Array, d: Array) -> list[Array]:
        """Two matrices whose determinants multiply to that of four blocks."""
        note(Move.SCHUR)
        if self.is_zero(b) or self.is_zero(c):
            return [a, d]
        inverted = [matrix for matrix in current().inverted if not axes.structure(matrix.rows)]
        for pivot, right, left, rest in ((a, b, c, d), (d, c, b, a)):
            if not pivot.is_scalar and as_argument(pivot) in map(as_argument, inverted):
                return [pivot, entrywise(Poly.__sub__, rest, reduce(times, (left, inverse(pivot), right)))]
        raise GiveUp("it takes the determinant of blocks, and inverts none of them")

    def power(self, array: Array, exponent: Array) -> Array:
        count = exponent.value.number
        if not isinstance(count, int) or abs(count) > _MAX_MATRIX_POWER:
            return self.opaque("power", *array.shape, array, exponent)
        unit = Array(array.side, array.side, delta)
        return reduce(times, [array if count > 0 else inverse(array)] * abs(count), unit)

    def stacked(self, blocks: Sequence[Array | Run], across: bool) -> Array:
        def upright(array: Array) -> Array:
            return array.transposed if across else array

        run = blocks[0]
        if isinstance(run, Run) and len(blocks) == 1:
            height, width = run.shape[::-1] if across else run.shape
            if run.domain.kind != "range" or height != ONE:
                raise GiveUp(_UNKNOWN_SIZES)
            first, count = run.domain.args[0] - 1, domains.count(run.domain)
            return upright(Array(count, width, lambda i, j: upright(run.member(first + i)).at(ONE, j)))
        arrays = [upright(block) for block in blocks if isinstance(block, Array)]
        if len(arrays) < len(blocks) or len({block.columns for block in arrays}) > 1:
            raise GiveUp(_UNKNOWN_SIZES)
        return upright(_one_above_another(arrays))


def _one_above_another(blocks: Sequence[Array]) -> Array:
    height = axes.blocks(*(block.rows for block in blocks))

    def in_block(row: Poly, column: Poly) -> Poly:
        note(Move.BLOCKS)
        which, own = axes.split(row, height)
        return blocks[int(which.offset)].at(own, column)

    def in_listed_row(row: Poly, column: Poly) -> Poly:
        rows = ((block, constant(at + 1)) for block in blocks for at in range(int(block.rows.offset)))
        picked = ((delta(row, constant(at)), *source) for at, source in enumerate(rows, 1))
        return total(weight * block.at(own, column) for weight, block, own in picked if weight)

    return Array(height, blocks[0].columns, in_block if axes.structure(height) else in_listed_row)


def by_rule(op: str, *operands: Array | Run) -> Array:
    rule = OPERATORS[op].proof
    assert rule is not None
    result: Array = rule(_TOOLS, *operands)
    return result.made_by(op, [operand for operand in operands if isinstance(operand, Array)])


_TOOLS: Prover = Tools()
