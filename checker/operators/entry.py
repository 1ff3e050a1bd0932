"""What an entry of the registry holds, and the tools that the later stages lend to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, Protocol

from checker.operators.shapes import ShapeRule
from checker.operators.values import Value

# `proof.matrices.Array`, which this package may not import.
Array = Any
# Its entries, sizes and indices are polynomials, which add and multiply.
Poly = Any
Expression = Any


class Prover(Protocol):
    """Indices count from 1. A method that cannot give a normal form ends the proof."""

    def constant(self, value: int) -> Poly: ...
    def array(self, rows: Poly | int, columns: Poly | int, entry: Callable[[Poly, Poly], Poly]) -> Array: ...
    def number(self, value: Callable[[], Poly]) -> Array: ...
    def entrywise(self, function: Callable[..., Poly], *arrays: Array) -> Array: ...
    def sum(self, length: Poly, body: Callable[[Poly], Poly]) -> Poly: ...
    def total(self, array: Array) -> Poly: ...
    def delta(self, one: Poly, other: Poly) -> Poly: ...
    def apply(self, function: str, value: Poly) -> Poly: ...
    def is_zero(self, array: Array) -> bool: ...
    def rank(self, array: Array) -> Poly: ...
    def inverse(self, array: Array) -> Array: ...
    def determinant(self, array: Array) -> Array: ...
    def power(self, array: Array, exponent: Array) -> Array: ...
    def stacked(self, blocks: Sequence[Array], across: bool) -> Array: ...
    def blocks(self, *lengths: Poly) -> Poly:
        """The length of an axis made of several."""

    def pairs(self, slow: Poly, fast: Poly) -> Poly:
        """The length of an axis whose places are pairs."""

    def unpaired(self, index: Poly, slow: Poly, fast: Poly) -> tuple[Poly, Poly]: ...
    def opaque(self, name: str, rows: Poly | int, columns: Poly | int, *arrays: Array) -> Array:
        """A function of which nothing is known, but that equal arguments give equal values."""


class Symbolic(Protocol):
    """Indices count from 0, as SymPy's do."""

    @property
    def sympy(self) -> Any: ...
    def shape(self, value: Expression) -> tuple[Expression, Expression]: ...
    def matrix(self, value: Expression) -> Expression: ...
    def native(self, name: str, value: Expression, of_number: Callable[..., Expression] = ...) -> Expression:
        """SymPy's operator of that name. A number stays as it is, or goes through `of_number`."""

    def at(self, value: Expression, row: Expression, column: Expression) -> Expression: ...
    def entry(self, value: Expression, *subscripts: Expression) -> Expression: ...
    def tabulated(
        self, rows: Expression, columns: Expression, entry: Callable[..., Expression]
    ) -> Expression: ...
    def entrywise(self, function: Callable[..., Expression], *values: Expression) -> Expression: ...
    def total(self, value: Expression) -> Expression: ...
    def stacked(self, blocks: Sequence[Expression], across: bool) -> Expression: ...
    def unknown(
        self, name: str, rows: Expression, columns: Expression, *values: Expression
    ) -> Expression: ...


class Linearity(Enum):
    """What lets an operator act on real and imaginary parts."""

    NONE = "none"
    # In its first operand. Any others are subscripts.
    FIRST = "first"
    # In all its operands together.
    JOINT = "joint"
    # In each operand, as a product is.
    EACH = "each"


@dataclass(frozen=True)
class Operator:
    """An operator with no `value` is one that typing always turns into others."""

    name: str
    # A true step that uses it, for the manual. Empty for one that the checker brings in itself.
    example: str
    shape: ShapeRule
    # `{0}` is an operand, in brackets if it needs them. `{all}`, `{rest}` and `{sum}` list them.
    text: str
    # Of balls and matrices of balls. It raises `Unusable` where it is undefined.
    value: Callable[..., Value] | None = None
    # Of a `Prover` and arrays.
    proof: Callable[..., Array] | None = None
    # Of a `Symbolic` and expressions.
    symbolic: Callable[..., Expression] | None = None
    # The names that apply it as a function, in lower case.
    words: tuple[str, ...] = ()
    # The signs that stand between its operands, as the parser names them.
    signs: tuple[str, ...] = ()
    # To write it is to say that the step is about vectors or matrices.
    for_arrays: bool = True
    linearity: Linearity = Linearity.NONE
