"""The bound variables in force at one point of a term, and the values computed under them."""

from dataclasses import dataclass

from checker.operators.values import Value, plus
from checker.terms.term import Term

# A variable's name and indices.
Place = tuple[str, tuple[int, ...]]


@dataclass(slots=True)
class Frame:
    parent: "Frame | None"
    # What this frame changes: a term without these names has the parent's value.
    names: frozenset[str]
    bindings: dict[Place, Value]
    # The small steps that the enclosing derivatives take.
    shifts: dict[Place, Value]
    worlds: dict[str, object]
    cache: dict[Term, Value]

    def binding(self, place: Place, value: Value) -> "Frame":
        shifts = self.shifts
        if place in shifts:
            shifts = {other: shift for other, shift in shifts.items() if other != place}
        return Frame(self, frozenset((place[0],)), {**self.bindings, place: value}, shifts, self.worlds, {})

    def shifting(self, place: Place, step: Value) -> "Frame":
        shifts = {**self.shifts, place: self.shifted(place, step)}
        return Frame(self, frozenset((place[0],)), self.bindings, shifts, self.worlds, {})

    def within(self, names: frozenset[str], world: object) -> "Frame":
        return Frame(self, names, self.bindings, self.shifts, self.worlds | dict.fromkeys(names, world), {})

    def shifted(self, place: Place, value: Value) -> Value:
        shift = self.shifts.get(place) if self.shifts else None
        return value if shift is None else plus(value, shift)
