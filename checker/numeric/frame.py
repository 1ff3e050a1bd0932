"""The bound variables in force at one point of a term, and the values computed under them."""

from dataclasses import dataclass
from typing import Any

from checker.operators.values import Value, plus

# A variable's name and indices.
Place = tuple[str, tuple[int, ...]]
# The value of each term; and, by a place and the identity of its value, the cache of an inner frame.
Cache = dict[Any, Any]


@dataclass(slots=True)
class Frame:
    parent: "Frame | None"
    # What this frame changes: a term without these names has the parent's value.
    names: frozenset[str]
    bindings: dict[Place, Value]
    # The small steps that the enclosing derivatives take.
    shifts: dict[Place, Value]
    worlds: dict[str, object]
    cache: Cache
    # The same frame in the instance whose values the evaluator shares.
    twin: "Frame | None" = None

    def binding(self, place: Place, value: Value) -> "Frame":
        shifts = self.shifts
        if shifts and place in shifts:
            shifts = {other: shift for other, shift in shifts.items() if other != place}
        return Frame(self, frozenset((place[0],)), {**self.bindings, place: value}, shifts, self.worlds, {})

    def counting(self, place: Place, value: Value) -> "Frame":
        """A binding that every sum over this value shares, so that an edited body costs only its edit."""
        inner, key = self.binding(place, value), (place, id(value))
        # The value is kept, so that its identity is never another's.
        inner.cache = self.cache.setdefault(key, (inner.cache, value))[0]
        if self.twin is not None:
            inner.twin = self.twin.counting(place, value)
        return inner

    def shifting(self, place: Place, step: Value) -> "Frame":
        shifts = {**self.shifts, place: self.shifted(place, step)}
        return Frame(self, frozenset((place[0],)), self.bindings, shifts, self.worlds, {})

    def within(self, names: frozenset[str], world: object) -> "Frame":
        return Frame(self, names, self.bindings, self.shifts, self.worlds | dict.fromkeys(names, world), {})

    def shifted(self, place: Place, value: Value) -> Value:
        shift = self.shifts.get(place) if self.shifts else None
        return value if shift is None else plus(value, shift)
