"""A search for the values that strain an inequality most, by moving all its numbers at once."""

from contextlib import suppress

from flint import arb

from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import Cell, Instance, is_within
from checker.numeric.probe import Probe, Seen
from checker.numeric.relations import TESTS
from checker.operators.values import OverLimit, Unusable, Value
from checker.properties.tags import range_of
from checker.terms.claim import Claim

_ROUNDS = 120
_OPERATIONS = 6_000


def _room(probe: Probe) -> Value:
    """How far it is from failing, as a share of the two sides."""
    with suppress(Unusable):
        if all(map(Evaluator(probe.instance, probe.budget), probe.claim.restrictions)):
            left, right = probe.sides()
            room = ((right - left) / (abs(left) + abs(right))).mid()
            if room.is_finite() and abs(room) > 1e-30:
                return room if probe.claim.relation[0] == "<" else -room
    return arb(2)


def strained(claim: Claim, starts: list[Instance], budget: Budget) -> Instance | None:
    """An instance that fails, from the tightest of those that hold. No number changes its sign."""
    own = Budget(allowance := min(_OPERATIONS, budget.left))
    try:
        return _descended(claim, starts, own)
    except (OverLimit, Unusable):
        return None
    finally:
        budget.left -= allowance - max(own.left, 0)


def _descended(claim: Claim, starts: list[Instance], budget: Budget) -> Instance | None:
    rooms = {start: _room(Probe(claim, start, budget)) for start in starts}
    best = min(rooms, key=rooms.__getitem__)
    room, reach = rooms[best], 1.0
    Probe(claim, fresh := best.but(), budget).sides()
    movable = {cell: range_of(tags) for cell, (_, tags) in fresh.touched.items() if not range_of(tags).whole}
    values: dict[Cell, Value] = {cell: fresh.touched[cell][0] for cell in movable}
    for turn in range(_ROUNDS if values else 0):
        moved = {
            cell: (value * 2 ** (reach * (2 * best.uniform(cell, turn) - 1))).mid()
            for cell, value in values.items()
        }
        moved = {cell: new if is_within(new, movable[cell]) else values[cell] for cell, new in moved.items()}
        probe = Probe(claim, best.but(moved), budget)
        if (found := _room(probe)) < 0 and TESTS[claim.relation](probe) is Seen.FAILS:
            return probe.instance
        if 0 < found < room:
            room, values, reach = found, moved, min(2.0, reach * 1.5)
        else:
            reach *= 0.93
    return None
