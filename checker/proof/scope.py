"""The bound variables, and the steps of the enclosing derivatives, at one point of a term."""

from dataclasses import dataclass, field, replace

from checker.proof.matrices import Array
from checker.proof.polynomial import ONE, Atom, Poly, multiplied
from checker.proof.sums import delta
from checker.proof.workspace import GiveUp
from checker.terms.term import Term


@dataclass(frozen=True)
class Place:
    name: str
    indices: tuple[Poly, ...]

    def overlap(self, other: "Place") -> Poly:
        """1 where the two are the same variable."""
        if self.name != other.name or len(self.indices) != len(other.indices):
            return ONE - 1
        return multiplied(map(delta, self.indices, other.indices))

    def is_surely(self, other: "Place") -> bool:
        same = self.overlap(other)
        if same.number is None:
            raise GiveUp("a bound variable may or may not be another member of its family")
        return bool(same)


@dataclass(frozen=True)
class Shift:
    """A derivative moves one entry of a variable by `step`."""

    place: Place
    row: Poly
    column: Poly
    step: Atom


@dataclass(frozen=True, eq=False)
class Scope:
    parent: "Scope | None" = None
    # What this scope changes: a term without these names has the parent's value.
    names: frozenset[str] = frozenset()
    bindings: tuple[tuple[Place, Array], ...] = ()
    shifts: tuple[Shift, ...] = ()
    # For each random variable, the dummy that stands for the expectation over it.
    worlds: dict[str, Atom] = field(default_factory=dict)
    cache: dict[Term, Array] = field(default_factory=dict)

    def _inner(self, *names: str) -> "Scope":
        return replace(self, parent=self, names=frozenset(names), cache={})

    def binding(self, place: Place, value: Array) -> "Scope":
        shifts = tuple(shift for shift in self.shifts if not place.is_surely(shift.place))
        return replace(self._inner(place.name), bindings=((place, value), *self.bindings), shifts=shifts)

    def shifting(self, shift: Shift) -> "Scope":
        return replace(self._inner(shift.place.name), shifts=(*self.shifts, shift))

    def within(self, names: list[str], world: Atom) -> "Scope":
        return replace(self._inner(*names), worlds=self.worlds | dict.fromkeys(names, world))

    def bound(self, place: Place) -> Array | None:
        return next((value for known, value in self.bindings if place.is_surely(known)), None)

    def shifted(self, place: Place, value: Array) -> Array:
        moves = [(shift, same) for shift in self.shifts if (same := place.overlap(shift.place))]

        def entry(row: Poly, column: Poly) -> Poly:
            result = value.at(row, column)
            for shift, same in moves:
                result += same * shift.step.poly * delta(row, shift.row) * delta(column, shift.column)
            return result

        return Array(*value.shape, entry) if moves else value
