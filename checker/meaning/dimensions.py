"""Sizes and ranges that must agree, as a union-find. Two are equal only if something makes them so."""

from dataclasses import dataclass, field

from checker.terms.term import ONE, Term, make, offset_form

UNIT = 0
Shape = tuple[int, int]
SCALAR: Shape = (UNIT, UNIT)


class ShapeError(Exception):
    """The shapes do not fit. The message says how."""


@dataclass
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


class Dimensions:
    def __init__(self) -> None:
        self.parents = [UNIT]
        self.data = [Dimension(ONE, counts=True)]
        self.by_name: dict[object, int] = {ONE: UNIT}
        self.wishes: list[tuple[int, int]] = []

    def fresh(self, **known: object) -> int:
        self.parents.append(len(self.parents))
        self.data.append(Dimension(**known))  # type: ignore[arg-type]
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
        one, other = sorted((self.root(one), self.root(other)))
        if one == other:
            return True
        kept, lost = self.data[one], self.data[other]
        if one == UNIT:
            return False
        if kept.size and lost.size and offset_form(kept.size) != offset_form(lost.size):
            # A sum of block sizes is left for the numbers to check.
            return "dimension" in kept.size.ops | lost.size.ops
        if lost.size and any(self.root(int(part)) == one for part in _mentioned(lost.size)):
            return True
        if kept.size and any(self.root(int(part)) == other for part in _mentioned(kept.size)):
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

    def require(self, one: int, other: int, what: str) -> None:
        if not self.unite(one, other):
            raise ShapeError(f"the shapes in {what} do not fit")

    def wish(self, one: int, other: int) -> None:
        """Unite them at the end, if nothing speaks against it."""
        self.wishes.append((one, other))

    def grant_wishes(self) -> None:
        for one, other in self.wishes:
            self.unite(one, other)

    def term(self, dimension: int) -> Term:
        """A placeholder for the size, until all is known."""
        return ONE if dimension == UNIT else make("dimension", name=str(dimension))


def _mentioned(size: Term) -> list[str]:
    return (
        [size.name] if size.op == "dimension" else [name for part in size.args for name in _mentioned(part)]
    )
