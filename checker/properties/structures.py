"""How a matrix with a given structure is made from one with none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from flint import arb, arb_mat

Matrix = Any


class Draw(NamedTuple):
    """Every structure is a smooth function of `matrix`, so that Newton's method can move it."""

    matrix: Matrix
    # For the structures that may be singular.
    rank: int
    # Keep whole numbers whole where that is possible.
    plain: bool


class Law(Enum):
    """What the prover may use."""

    SYMMETRIC = "A^T = A"
    SKEW = "A^T = -A"
    DIAGONAL = "A_ij = 0 unless i = j"
    POSITIVE_DETERMINANT = "det A > 0"
    IDEMPOTENT = "A A = A"
    UNIT_LENGTH = "each vector has length 1"
    ORTHONORMAL = "A^T A = I"


@dataclass(frozen=True)
class Structure:
    draw: Callable[[Draw], Matrix]
    laws: frozenset[Law]
    # An eigenvalue from any number, and from whether it counts towards the rank. Structures combine by these.
    eigenvalue: Callable[[Any, bool], Any] | None = None
    square: bool = True
    of_vectors: bool = False
    of_matrices: bool = True
    # Whether a draw from zeros is the zero matrix.
    has_zero: bool = False


def diagonal_of(items: Sequence[Any]) -> Matrix:
    return arb_mat([[item * (row == at) for at in range(len(items))] for row, item in enumerate(items)])


def orthonormalised(matrix: Matrix) -> Matrix:
    """Gram-Schmidt on the columns, or on the rows of a wide matrix."""
    if matrix.nrows() < matrix.ncols():
        return orthonormalised(matrix.transpose()).transpose()
    basis: list[Matrix] = []
    for column in matrix.transpose().tolist():
        vector = arb_mat(len(column), 1, column)
        for earlier in basis:
            vector -= earlier * (earlier.transpose() * vector)[0, 0]
        basis.append(vector / (vector.transpose() * vector)[0, 0].sqrt())
    return arb_mat([vector.entries() for vector in basis]).transpose()


def _kept(draw: Draw) -> Matrix:
    return diagonal_of([arb(at < draw.rank) for at in range(draw.matrix.ncols())])


def gram(draw: Draw) -> Matrix:
    return draw.matrix * _kept(draw) * draw.matrix.transpose()


def definite(draw: Draw) -> Matrix:
    margin = diagonal_of([arb(1 if draw.plain else 0.25)] * draw.matrix.nrows())
    return draw.matrix * draw.matrix.transpose() + margin


def diagonal(draw: Draw) -> Matrix:
    return diagonal_of([draw.matrix[at, at] for at in range(draw.matrix.nrows())])


def projection(draw: Draw) -> Matrix:
    """An oblique one: idempotent does not mean symmetric."""
    return draw.matrix * _kept(draw) * draw.matrix.inv(nonstop=True)


def singular(draw: Draw) -> Matrix:
    """It sends the direction of its first row, as drawn, to zero."""
    row = arb_mat(draw.matrix.tolist()[:1])
    return draw.matrix * (row * row.transpose())[0, 0] - draw.matrix * row.transpose() * row


def combined(structures: Sequence[Structure], draw: Draw) -> Matrix:
    """A matrix that has all the structures, none of which implies another."""
    size, laws = draw.matrix.nrows(), {law for structure in structures for law in structure.laws}
    if len(structures) == 1 or size != draw.matrix.ncols() or Law.SKEW in laws:
        for structure in structures[::-1]:
            draw = draw._replace(matrix=structure.draw(draw))
        return draw.matrix
    spectrum = [draw.matrix[at, at] for at in range(size)]
    for structure in structures[::-1]:
        if shaped := structure.eigenvalue:
            spectrum = [shaped(value, at < draw.rank) for at, value in enumerate(spectrum)]
    if Law.DIAGONAL in laws:
        return diagonal_of(spectrum)
    basis = orthonormalised(draw.matrix)
    return basis * diagonal_of(spectrum) * basis.transpose()
