"""One random instance: a value for every variable, drawn on demand from its name."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b

from flint import arb, arb_mat

from checker.numeric.frame import Cache
from checker.operators.values import Unusable, Value, array, cells_of, counted, entries, identity
from checker.properties.ranges import Range
from checker.properties.structures import Draw, combined
from checker.properties.tags import curvature_of, range_of, structures_of

# A variable's name, its indices, and a position in it.
Cell = tuple[str, tuple[int, ...], int, int]

# Sizes by rank: distinct within an instance, and in every order across them.
_SIZES = (
    (3, 2, 4, 5, 6),
    (2, 4, 3, 6, 5),
    (4, 3, 2, 5, 6),
    (3, 4, 2, 6, 5),
    (4, 2, 3, 5, 6),
    (2, 3, 4, 6, 5),
    (5, 3, 2, 4, 6),
    (3, 5, 4, 2, 6),
    (4, 3, 5, 2, 6),
)


@dataclass(frozen=True)
class Mode:
    """Magnitudes are log-uniform between `low` and `high`."""

    low: float
    high: float
    signed: bool = False
    # Bounded variables sit close to their bounds.
    edges: bool = False
    # All free indices are equal, where otherwise they differ.
    tied: bool = False
    # Small whole numbers, for a counterexample that can be checked by hand.
    plain: bool = False
    # Every value that may be negative is.
    negative: bool = False
    # Neighbouring letters, such as `x` and `y`, have opposite signs.
    alternating: bool = False
    # Sequences and functions die away, so that their infinite sums and integrals exist.
    fading: bool = False


TAME, SMALL, LARGE = Mode(0.15, 0.85), Mode(0.02, 0.2), Mode(1.1, 4)
MIDDLE, WIDE, SIGNED = Mode(0.4, 3), Mode(0.05, 20), Mode(0.2, 2.5, signed=True)
TIED, PLAIN = Mode(0.15, 0.85, tied=True), Mode(1, 5, plain=True)
FAR, OPPOSED = Mode(8, 40), Mode(0.2, 2.5, signed=True, alternating=True)
NEGATIVE = Mode(0.2, 2.5, signed=True, negative=True)
FADING = tuple(Mode(*span, fading=True) for span in [(0.15, 0.85), (1.1, 2), (0.4, 2)] * 2)
EDGES, SIGNED_WIDE = Mode(0.01, 50, edges=True), Mode(0.02, 30, signed=True, edges=True)


@dataclass(eq=False, slots=True)
class Instance:
    number: int
    mode: Mode
    # Names to draw afresh, leaving all else as it is.
    redrawn: dict[str, int] = field(default_factory=dict)
    # Values set by solving equations, or by a test.
    overrides: dict[Cell, Value] = field(default_factory=dict)
    # Every value drawn so far; shared with the instances made from this one.
    drawn: dict[tuple[object, ...], Value] = field(default_factory=dict)
    # The cells read, with their tags.
    touched: dict[Cell, tuple[Value, frozenset[str]]] = field(default_factory=dict)
    cache: Cache = field(default_factory=dict)
    # The vectors and matrices that it has put together from their cells.
    arrays: dict[tuple[object, ...], Value] = field(default_factory=dict)

    def but(
        self, overrides: dict[Cell, Value] | None = None, redrawn: dict[str, int] | None = None
    ) -> "Instance":
        changed = self.overrides | (overrides or {})
        return Instance(self.number, self.mode, redrawn or self.redrawn, changed, self.drawn)

    def uniform(self, *key: object) -> float:
        return _uniform(self.number, key)

    def size(self, name: str, indices: tuple[int, ...], tags: frozenset[str]) -> Value:
        if (chosen := self.overrides.get((name, indices, 0, 0))) is not None:
            return chosen
        row = _SIZES[0 if self.mode.plain and self.number % 2 else self.number % len(_SIZES)]
        size = 2 if self.mode.plain and self.number % 3 == 0 else row[rank_of(tags) % len(row)]
        size = 2 + int(2 * self.uniform(name, indices)) if indices else size
        allowed = range_of(tags)
        size += max(0, int(allowed.low or 0) - 2)
        return counted(size if allowed.high is None else min(size, int(allowed.high)))

    def cell(self, cell: Cell, tags: frozenset[str]) -> Value:
        value = self.overrides.get(cell)
        if value is None:
            key = (cell, tags, self.redrawn.get(cell[0], 0))
            value = self.drawn.get(key)
            if value is None:
                value = self.shaped(self.uniform(cell, key[2]), tags, cell)
                if self.mode.fading and cell[1] and tags <= {"positive", "nonnegative", "real"}:
                    value *= arb(2) ** -(sum(index * index for index in cell[1]) // 4)
                self.drawn[key] = value
        self.touched[cell] = value, tags
        return value

    def shaped(self, chance: float, tags: frozenset[str], cell: Cell) -> Value:
        """A number from the mode's range that respects the tags."""
        mode, other, allowed = self.mode, (chance * 1024) % 1, range_of(tags)
        low, high = allowed.low, allowed.high
        if members := allowed.members:
            return ball(members[chance > 0.5])
        if low is not None and high is not None:
            share = chance**6 / 2 if mode.edges else 0.03 + 0.94 * chance
            share = (1 + int(3 * chance)) / 4 if mode.plain else share if other > 0.5 else 1 - share
            exact = low + (high - low) * Fraction(share)
            return ball(exact) if not allowed.whole else arb(round(exact) or int(allowed.nonzero))
        size = mode.low * (mode.high / mode.low) ** chance
        if mode.plain or allowed.whole:
            size = 1 + int(4 * chance)
        if high is not None:
            return (ball(high) - size + allowed.whole * (high < 0)).mid()
        if low is not None:
            return (ball(low) + size - allowed.whole * (low > 0)).mid()
        is_negative = (
            sum((*cell[0].encode(), *cell[1])) % 2 if mode.alternating else other < 0.5 or mode.negative
        )
        return arb(-size if mode.signed and is_negative else size)

    def variable(
        self, name: str, indices: tuple[int, ...], rows: int, columns: int, tags: frozenset[str]
    ) -> Value:
        if rows == columns == 1:
            value = self.cell((name, indices, 0, 0), tags)
            # A matrix keeps its structure at size 1: a skew-symmetric one is then zero.
            structures = structures_of(tags) if tags else ()
            return combined(structures, Draw(arb_mat([[value]]), 1, True))[0, 0] if structures else value
        key = (name, indices, rows, columns, tags)
        if (value := self.arrays.get(key)) is None:
            value = self.arrays[key] = self.assembled(*key)
        return value

    def assembled(
        self, name: str, indices: tuple[int, ...], rows: int, columns: int, tags: frozenset[str]
    ) -> Value:
        if 1 in (rows, columns) and indices and not tags.isdisjoint({"orthonormal", "orthogonal"}):
            return self.basis_vector(name, indices, rows, columns, tags)
        drawn = [self.cell((name, indices, row, column), tags) for row, column in cells_of(rows, columns)]
        matrix = array(rows, columns, drawn)
        if structures := structures_of(tags):
            # Each rank short of full comes up, and full rank too.
            rank = (max(1, rows - 1), rows, 1)[self.number % 3]
            matrix = combined(structures, Draw(matrix, rank, self.mode.plain))
        if rows == columns and not self.mode.signed and not self.mode.plain and not tags - {"symmetric"}:
            # A positive determinant, so that its logarithm exists.
            matrix += identity(rows) * (rows * self.mode.high)
        return matrix

    def basis_vector(
        self, name: str, indices: tuple[int, ...], rows: int, columns: int, tags: frozenset[str]
    ) -> Value:
        length = rows * columns
        if not 1 <= indices[-1] <= length:
            raise Unusable
        basis = self.variable(name, indices[:-1], length, length, frozenset({"orthonormal"}))
        scale = 1 if "orthonormal" in tags else self.cell((name, indices, -1, -1), frozenset({"positive"}))
        return arb_mat(rows, columns, [basis[at, indices[-1] - 1] * scale for at in range(length)])

    def smooth(self, key: tuple[object, ...], inputs: Value) -> Value:
        """A random smooth function, between -1 and 1, of a column made by `inputs_of`."""
        slopes, level = _waves(self.number, key, inputs.nrows())
        phases = slopes * inputs
        return (phases[0, 0].sin() + phases[1, 0].sin() + level) / 3

    def bowl(self, key: tuple[object, ...], inputs: Value) -> Value:
        """A random convex function, which may rise or fall and have either sign."""
        total = arb(0)
        for piece in range(3):
            line = (_line(self.number, key, piece, inputs.nrows()) * inputs)[0, 0]
            total += line.exp().log1p() if piece else line
        return total

    def function(self, name: str, position: tuple[int, int], inputs: Value, tags: frozenset[str]) -> Value:
        (drawn_as, ends, bend), cell = _function_traits(tags), (name, (), *position)
        if "signs" in tags:
            return (self.smooth((name, position), inputs) * 1000).sin().sgn()
        if bend:
            return bend * self.bowl((name, position), inputs)
        if self.mode.fading and not any(ends):
            decay = sum((entry * entry for entry in entries(inputs)[1:]), arb(0))
            return (
                self.cell(cell, tags)
                * (0.7 + 0.45 * self.smooth((name, position), inputs / 3))
                * (-decay / 3).exp()
            )
        wave = self.smooth((name, position), inputs)
        if self.mode.signed and not ends:
            return 2 * wave + self.cell(cell, tags)
        factor = 0.7 + (0.29 if ends[1:] else 0.45) * wave
        if not ends or not ends[0]:
            return self.cell(cell, drawn_as) * factor
        end = ball(ends[0])
        return end + (self.cell(cell, drawn_as) - end) * factor


@lru_cache(maxsize=16_384)
def _uniform(number: int, key: tuple[object, ...]) -> float:
    digest = blake2b(repr((number, key)).encode(), digest_size=6).digest()
    return (int.from_bytes(digest) + 0.5) / 2**48


@lru_cache(maxsize=4096)
def _waves(number: int, key: tuple[object, ...], count: int) -> tuple[Value, float]:
    draws = [2 * _uniform(number, (key, at)) - 1 for at in range(2 * count + 1)]
    slopes = [3 * draws[-1], *draws[:-3:2], 6 * draws[-2], *(2 * draw for draw in draws[1:-3:2])]
    return arb_mat(2, count, slopes), draws[-3]


@lru_cache(maxsize=1024)
def _line(number: int, key: tuple[object, ...], piece: int, count: int) -> Value:
    return arb_mat(1, count, [4 * _uniform(number, (key, piece, at)) - 2 for at in range(count)])


@lru_cache(maxsize=256)
def _function_traits(tags: frozenset[str]) -> tuple[frozenset[str], Sequence[Fraction], int]:
    """The tags of its height, the ends of its range, and its curvature."""
    continuous = tags - {"binary", "whole"}
    return continuous, range_of(continuous).ends, curvature_of(tags)


def ball(value: Fraction) -> Value:
    return arb(value.numerator) / value.denominator


def is_within(value: Value, allowed: Range) -> bool:
    """For a number that was solved for, and so is not whole."""
    low, high = (None if end is None else ball(end) for end in (allowed.low, allowed.high))
    margin = 1e-40
    return not (
        low is not None
        and value < low + (margin if allowed.above_low else -margin)
        or high is not None
        and value > high - (margin if allowed.below_high else -margin)
        or allowed.nonzero
        and abs(value) < margin
    )


def inputs_of(arguments: list[Value]) -> Value:
    """A 1, for the phase, and then every entry of the arguments."""
    items = entries([counted(1), *arguments])
    return arb_mat(len(items), 1, items)


@lru_cache(maxsize=256)
def rank_of(tags: frozenset[str]) -> int:
    return next((int(tag[5:]) for tag in tags if tag.startswith("rank:")), 0)
