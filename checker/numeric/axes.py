"""One number of an instance, to be moved while all the others stay."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from flint import arb

from checker.numeric.breakpoints import roots, switches
from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import Cell, Instance, ball, is_within
from checker.operators.values import Unusable, Value
from checker.properties.ranges import Range
from checker.properties.tags import range_of, structures_of
from checker.terms.names import is_internal
from checker.terms.term import BINDERS, Term, find, walk

_SIZES = ("1/1000", "3/10", "9/10", "23/10", "6", "20", "130", "2000", "300000")
GRID = sorted(sign * Fraction(size) for size in _SIZES for sign in (1, -1))
_FARTHEST = 10**30


@dataclass(frozen=True)
class Axis:
    cell: Cell
    tags: frozenset[str]

    @property
    def name(self) -> str:
        return self.cell[0]

    @property
    def range(self) -> Range:
        return range_of(self.tags)

    def moved(self, instance: Instance, value: Value) -> Instance:
        return instance.but({self.cell: value})

    def function(self, instance: Instance, term: Term, budget: Budget) -> Callable[[Value], Value]:
        changed = frozenset({self.name})
        return lambda value: Evaluator(self.moved(instance, value), budget).sharing(instance.cache, changed)(
            term
        )

    def zeros(self, instance: Instance, terms: Sequence[Term], budget: Budget) -> list[Value]:
        """Where it takes one of the terms to another branch, in ascending order."""
        bound = {part.args[0].name for part in walk(*terms) if part.op in BINDERS}
        grid = [arb(-_FARTHEST), *map(ball, GRID), arb(_FARTHEST)]
        found = [
            root
            for switch in switches(*terms)
            if self.name in switch.free and bound.isdisjoint(switch.free)
            for root in roots(self.function(instance, switch, budget), grid)
        ]
        return sorted(root for root in found if is_within(root, self.range))


def axes_of(terms: Sequence[Term], instance: Instance, budget: Budget) -> list[Axis]:
    """One for each free variable, at its first entry. Sizes are among them. Raises `Unusable`."""
    evaluate = Evaluator(fresh := instance.but(), budget)
    for term in terms:
        evaluate(term)
    free = {name for term in terms for name in term.free if not is_internal(name)}
    variables = [part for part in walk(*terms) if part.op == "variable" and part.name in free]
    names = {part.name for part in variables if not structures_of(part.tags)}
    found = {
        cell[0]: Axis(cell, tags) for cell, (_, tags) in reversed(fresh.touched.items()) if cell[0] in names
    }
    variables = find("variable", *terms)
    sizes = [
        Axis((part.name, (), 0, 0), part.tags)
        for part in variables
        if "size" in part.tags and not part.indices
    ]
    return [*reversed(found.values()), *sizes]


def restricted(instance: Instance, tests: Sequence[Term], held: Sequence[str], budget: Budget) -> Instance:
    """The instance, moved until the tests hold. The `held` names stay. Raises `Unusable`."""

    def unmet(candidate: Instance) -> int:
        with suppress(Unusable):
            return sum(not met for met in map(Evaluator(candidate, budget), tests))
        return len(tests) + 1

    if not unmet(instance):
        return instance
    axes = [
        axis for axis in axes_of(tests, instance, budget) if "size" not in axis.tags and axis.name not in held
    ]
    turn = instance.number % max(1, len(axes))
    for axis in (axes[turn:] + axes[:turn]) * 2:
        moves = [axis.moved(instance, value) for value in _between_zeros(axis, instance, tests, budget)]
        instance = min([instance, *moves], key=unmet)
        if not unmet(instance):
            return instance
    raise Unusable


def _between_zeros(axis: Axis, instance: Instance, tests: Sequence[Term], budget: Budget) -> Iterator[Value]:
    """A value in each stretch between the breakpoints: the positive ones first, unless the mode is signed."""
    allowed, share = axis.range, 0.1 + 0.8 * instance.uniform(axis.cell, "between")
    marks = sorted([*axis.zeros(instance, tests, budget), *map(ball, allowed.ends), arb(0)])
    reach = instance.mode.high if not allowed.whole else 6
    stretches = pairwise([marks[0] - reach, *marks, marks[-1] + reach])
    values = [
        (low + (high - low) * (0.5 if instance.mode.plain else share)).mid()
        for low, high in stretches
        if low < high
    ]
    values = [(value + 0.5).floor() if allowed.whole else value for value in values]
    values = sorted(values, key=lambda value: ((value < 0) != instance.mode.signed, abs(value)))
    return (value for value in values if is_within(value, allowed) and not value.is_zero())
