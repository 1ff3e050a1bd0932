"""The registry of operators on vectors and matrices: one entry teaches every stage a new one."""

from checker.operators import (
    arithmetic,
    complex_numbers,
    densities,
    matrices,
    norms,
    pairings,
    parts,
    spectra,
    stacks,
)
from checker.operators.entry import Operator
from checker.operators.shapes import ShapeRule

OPERATORS: dict[str, Operator] = {
    entry.name: entry
    for module in (matrices, parts, stacks, pairings, norms, spectra, complex_numbers, densities)
    for entry in module.OPERATORS
}
SHAPES: dict[str, ShapeRule] = arithmetic.SHAPES | {name: entry.shape for name, entry in OPERATORS.items()}
BY_WORD = {word: name for name, entry in OPERATORS.items() for word in entry.words}
BY_SIGN = {sign: name for name, entry in OPERATORS.items() for sign in entry.signs}
FOR_ARRAYS = frozenset(name for name, entry in OPERATORS.items() if entry.for_arrays)
