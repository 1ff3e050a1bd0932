"""Sizes and ranges that must agree, as a union-find. Two are equal only if something makes them so."""

from dataclasses import dataclass, field
from functools import lru_cache
from math import prod
from typing import NamedTuple

from checker.terms.term import ONE, Term, find, integer, make, offset_form

UNIT = 0
Shape = tuple[int, int]
SCALAR: Shape = (UNIT, UNIT)
# The sizes that are made of others, and the ways to write the same.
_COMPOUND = {"blocks": ("blocks", "add"), "pairs": ("pairs",)}


class ShapeError(Exception):
    """The shapes do not fit. The message says how."""


class KindError(ShapeError):
    """A number, a vector or a matrix stands where it cannot, whatever the sizes are."""


@dataclass(slots=True)
class Dimension:
    """The length of an axis, the range of an index, or the values of a random variable."""

    size: Term | None = None
    # The range that an index runs over, where it does not start at 1.
    span: Term | None = None
    # Its values are whole numbers.
    counts: bool = False
    # Something sums over it, so every value must come from one finite set.
    summed: bool = False
    # A family of random variables draws on it, so that set must be small.
    crowded: bool = False
    literals: set[int] = field(default_factory=set)
    shape: Shape | None = None
    name: str = ""

    def copy(self) -> "Dimension":
        flags = self.counts, self.summed, self.crowded
        return Dimension(self.size, self.span, *flags, set(self.literals), self.shape, self.name)


class Snapshot(NamedTuple):
    parents: list[int]
    data: list[Dimension]
    by_name: dict[object, int]
    comparisons: int


class Dimensions:
    def __init__(self) -> None:
        self.parents = [UNIT]
        self.data = [Dimension(ONE, counts=True)]
        self.by_name: dict[object, int] = {ONE: UNIT}
        # How often typing has asked whether two sizes are equal yet. Later the answer may differ.
        self.comparisons = 0
        self.wishes: list[tuple[int, int]] = []
        # Sizes that must turn out to be equal.
        self.promised: list[tuple[int, int]] = []

    def snapshot(self) -> Snapshot:
        return Snapshot(
            self.parents[:], [one.copy() for one in self.data], dict(self.by_name), self.comparisons
        )

    def only_extends(self, earlier: Snapshot) -> bool:
        """Whether nothing has been learnt or asked about the dimensions that there were."""
        count = len(earlier.parents)
        now = self.parents[:count], self.data[:count], self.comparisons
        return now == (earlier.parents, earlier.data, earlier.comparisons)

    def restore(self, earlier: Snapshot) -> None:
        """With no wish or promise left to keep."""
        kept = self.data[: len(earlier.data)]
        self.data = kept if kept == earlier.data else [one.copy() for one in earlier.data]
        self.parents, self.by_name = earlier.parents[:], dict(earlier.by_name)
        self.comparisons, self.wishes, self.promised = earlier.comparisons, [], []

    def fresh(
        self, size: Term | None = None, span: Term | None = None, counts: bool = False, name: str = ""
    ) -> int:
        self.parents.append(len(self.parents))
        self.data.append(Dimension(size, span, counts, name=name))
        return len(self.parents) - 1

    def axis(self) -> int:
        return self.fresh(counts=True)

    def named(self, name: object) -> int:
        if name not in self.by_name:
            self.by_name[name] = self.fresh(name=name if isinstance(name, str) else "")
        return self.by_name[name]

    def sized(self, size: Term) -> int:
        if size not in self.by_name:
            self.by_name[size] = self.fresh(size=size, counts=True)
        return self.by_name[size]

    def root(self, dimension: int) -> int:
        while self.parents[dimension] != dimension:
            dimension = self.parents[dimension]
        return dimension

    def __getitem__(self, dimension: int) -> Dimension:
        return self.data[self.root(dimension)]

    def unite(self, one: int, other: int) -> bool:
        """False if they are known to differ."""
        one, other = self.root(one), self.root(other)
        if one == other:
            return True
        one, other = min(one, other), max(one, other)
        kept, lost = self.data[one], self.data[other]
        if one == UNIT:
            return False
        if kept.size and lost.size and offset_form(kept.size) != offset_form(lost.size):
            return self.may_match(kept.size, lost.size)
        if self.is_part(one, lost.size) or self.is_part(other, kept.size):
            return True
        self.parents[other] = one
        kept.size, kept.span, kept.shape = (
            kept.size or lost.size,
            kept.span or lost.span,
            kept.shape or lost.shape,
        )
        kept.counts, kept.summed = kept.counts or lost.counts, kept.summed or lost.summed
        kept.crowded, kept.name = kept.crowded or lost.crowded, kept.name or lost.name
        kept.literals |= lost.literals
        return True

    def is_part(self, root: int, size: Term | None) -> bool:
        if size is None or "dimension" not in size.ops:
            return False
        parts = [self.root(int(part.name)) for part in find("dimension", size)]
        return any(part == root or self.is_part(root, self.data[part].size) for part in parts)

    def are_united(self, one: int, other: int) -> bool:
        self.comparisons += 1
        return self.root(one) == self.root(other)

    def may_match(self, one: Term, other: Term) -> bool:
        """A size that is made of others is only known at the end. Blocks are taken to be cut alike."""
        if one.op in _COMPOUND and len(one.args) == len(other.args) and other.op in _COMPOUND[one.op]:
            self.wishes += zip(map(self.of, one.args), map(self.of, other.args), strict=True)
        elif other.op in _COMPOUND and one.op not in _COMPOUND:
            return self.may_match(other, one)
        return "dimension" in one.ops | other.ops

    def of(self, size: Term) -> int:
        return int(size.name) if size.op == "dimension" else self.sized(size)

    def require(self, one: int, other: int, what: str) -> None:
        if one == other:
            return
        if not self.unite(one, other):
            raise (KindError if UNIT in (one, other) else ShapeError)(f"the shapes in {what} do not fit")
        if self.root(one) != self.root(other):
            self.promised.append((one, other))

    def wish(self, one: int, other: int) -> None:
        """Unite them at the end, if nothing speaks against it."""
        self.wishes.append((one, other))

    def grant_wishes(self) -> None:
        granted = set()
        # One wish may lead to more.
        for wish in self.wishes:
            if wish not in granted:
                granted.add(wish)
                self.unite(*wish)

    def term(self, dimension: int) -> Term:
        """A placeholder for the size, until all is known."""
        return ONE if dimension == UNIT else _placeholder(dimension)


@lru_cache(maxsize=1024)
def _placeholder(dimension: int) -> Term:
    return make("dimension", name=str(dimension))


def are_equal(one: Term, other: Term) -> bool:
    """Whether two typed sizes are the same polynomial: each unknown is given a large value of its own."""
    unknowns: dict[Term, int] = {}

    def value(size: Term) -> int:
        if size.op in ("add", "blocks", "mul", "pairs"):
            return (sum if size.op in ("add", "blocks") else prod)(map(value, size.args))
        if size.op in ("neg", "named"):
            return value(size.args[0]) * (-1 if size.op == "neg" else 1)
        fixed = integer(size)
        return unknowns.setdefault(size, 1009 ** (2 * len(unknowns) + 1) + 7) if fixed is None else fixed

    return one is other or value(one) == value(other)
