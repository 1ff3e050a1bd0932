"""The values at which a claim that passes at random may still fail: ends, zeros, breakpoints and ties."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from flint import arb

from checker.numeric.axes import GRID, Axis, axes_of
from checker.numeric.breakpoints import number_at, switches
from checker.numeric.convergence import Diverges
from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import Instance, ball, is_within
from checker.numeric.printing import text
from checker.numeric.probe import Probe, Seen
from checker.numeric.relations import TESTS
from checker.operators.values import OverLimit, Unusable, Value, is_finite, magnitude
from checker.properties.tags import is_stated, range_of, structures_of
from checker.terms.claim import Claim
from checker.terms.names import is_internal
from checker.terms.term import BINDERS, TRUE, Term, find, integer, make, rewrite, sub, walk

_OPERATIONS = 15_000
_MAX_AXES = 6
_WHOLE = (*range(1, 11), 12, 16, 25, 37, 64, 101, 1000)
# By custom these are continuous.
_NORMAL = ("~z", "~t", "~u")
_COUNTS = ("k", "m", "n")
_NEARBY = 2.0**-10
_INFINITE = frozenset({"integral", "limit", "infinity"})
_SLOPES = frozenset({"derivative", "slope"})


@dataclass(frozen=True, slots=True)
class Breach:
    instance: Instance
    is_negative: bool = False
    # Set for a failure at a single point, which an author may have meant to leave out: what happens there.
    exception: str = ""


def breach(claim: Claim, base: Instance, budget: Budget) -> Breach | None:
    """The gravest failure near an instance in which the claim holds."""
    if claim.premises or claim.relation[0] not in "<>=":
        return None
    own, found = Budget(min(_OPERATIONS, budget.left)), []
    allowance = own.left
    with suppress(Unusable, OverLimit):
        for failure in _Search(claim, base, own).failures():
            found.append(failure)
            if not failure.exception and not failure.is_negative:
                break
    budget.left -= allowance - max(own.left, 0)
    return min(found, key=lambda one: (bool(one.exception), one.is_negative), default=None)


class _Search:
    def __init__(self, claim: Claim, base: Instance, budget: Budget) -> None:
        self.claim, self.base, self.budget = claim, base, budget
        self.parts = list(walk(claim.left, claim.right))
        self.ops = claim.left.ops | claim.right.ops
        self.is_bound, self.is_strict = claim.relation != "=", claim.relation in ("<", ">")
        self.is_costly = not self.ops.isdisjoint(_INFINITE)
        self.branching = {name for switch in switches(claim.left, claim.right) for name in switch.free}
        counted = [part for part in self.parts if part.op in BINDERS and part.args[0].name in self.branching]
        self.branching |= {
            name for part in counted if part.args[1].op == "range" for name in part.args[1].free
        }
        self.zeros: dict[Axis, list[Value]] = {}
        partial = [part.args[0] for part in self.parts if _is_partial(part)]
        self.partial = {name for argument in partial for name in argument.free}

    def is_telling(self, variable: Term) -> bool:
        """An identity between smooth functions that holds somewhere holds throughout."""
        values = range_of(variable.tags)
        if self.is_bound or variable.name in self.branching and not is_internal(variable.name):
            return True
        if values.whole and "size" not in variable.tags and not values.members:
            return not self.ops <= {"variable", "number", "add", "neg", "mul", "div"}
        return (
            is_stated(variable.tags)
            and "size" not in variable.tags
            and (self.is_costly or variable.name in self.partial)
        )

    def failures(self) -> Iterator[Breach]:
        yield from self.coincidences()
        names = {part.name for part in self.parts if part.op == "variable" and self.is_telling(part)}
        if not names and not self.is_bound:
            return
        everything = axes_of((self.claim.left, self.claim.right), self.base, self.budget)
        axes = [axis for axis in everything if axis.name in names][:_MAX_AXES]
        if self.is_bound:
            yield from self.ties()
        reals = [axis for axis in axes if "real" in axis.tags and axis.name in self.partial]
        if reals[1:]:
            flipped = {axis.cell: -abs(self.base.cell(axis.cell, axis.tags)) for axis in reals}
            listed = " and ".join(f"`{axis.name}`" for axis in reals)
            yield from self.tried(
                self.base.but(flipped), f"{listed} are negative", negative=True, stated=True
            )
        for sweep in (self.special, self.regular, self.lowest):
            for axis in axes:
                yield from sweep(axis)

    def coincidences(self) -> Iterator[Breach]:
        """Two numbers drawn at random are never equal, so a test of that is also tried as if they were."""
        bound = {part.args[0].name for part in self.parts if part.op in BINDERS}
        tests = [part for part in self.parts if part.op == "compare" and part.args[0] is not part.args[1]]
        pairs = {
            frozenset(test.args)
            for test in tests
            if _may_count(*test.args)
            or test.name in ("=", "!=")
            and any(_is_continuous(side) and side.name not in bound for side in test.args)
        }
        outcomes = {
            test: TRUE if test.name in ("=", "<=", ">=") else make("not", TRUE)
            for test in tests
            if frozenset(test.args) in pairs
        }
        # A function that is compared with several numbers can be only one of them.
        levels = [
            {part: value for part in self.parts if (part.op, part.name) == (side.op, side.name)}
            for test in outcomes
            for side, value in (test.args, test.args[::-1])
            if side.op == "function" and value.op == "number"
        ]
        for changes in (outcomes, *levels) if outcomes else ():
            left, right = (rewrite(side, changes.get) for side in (self.claim.left, self.claim.right))
            probe = Probe(replace(self.claim, left=left, right=right), self.base, self.budget)
            with suppress(Unusable):
                if TESTS[self.claim.relation](probe) is Seen.FAILS:
                    yield Breach(
                        self.base, exception="it may fail where the two things that it compares are equal"
                    )

    def tried(
        self,
        instance: Instance,
        where: str,
        *,
        negative: bool = False,
        alone: bool = False,
        stated: bool = False,
    ) -> Iterator[Breach]:
        """`alone`: it is a single special point. `stated`: the text says that it is in the domain."""
        probe = Probe(self.claim, instance, self.budget)
        try:
            if not all(map(Evaluator(instance, self.budget), self.claim.restrictions)):
                return
            seen = TESTS[self.claim.relation](probe)
            is_tie = self.is_strict and seen is Seen.IDLE and (alone or probe.gap().is_zero())
        except Unusable as error:
            if stated and (lack := self.lack(probe, error, alone)):
                yield Breach(instance, exception=f"{lack} where {where}, which the text allows")
            return
        except OverLimit:
            if self.budget.left < 0:
                raise
            return
        if is_tie:
            weak = "\\le" if self.claim.relation == "<" else "\\ge"
            yield Breach(instance, exception=f"the two sides are equal where {where}, so only `{weak}` holds")
        elif seen is Seen.FAILS:
            exception = f"it fails where {where}, which the text does not rule out" if alone else ""
            yield Breach(instance, negative, exception)

    def lack(self, probe: Probe, error: Unusable, alone: bool) -> str:
        """What has no value, if one side has and the other does not."""
        evaluate, finite = Evaluator(probe.instance, self.budget), []
        for side in (self.claim.left, self.claim.right):
            with suppress(Unusable):
                finite.append(is_finite(evaluate(side)))
        if isinstance(error, Diverges):
            return str(error) if finite == [True] and not alone else ""
        return "this line has no value" if finite == [True, False] and not alone and self.partial else ""

    def at(self, axis: Axis, value: Value, alone: bool = False, stated: bool = False) -> Iterator[Breach]:
        if not alone and any(abs(value - zero) < 1e-30 for zero in self.zeros.get(axis, ())):
            return iter(())
        if not alone and not axis.range.whole and not self.ops.isdisjoint(_SLOPES):
            # A round number may be a kink that no breakpoint names.
            value = (value * (1 + 2.0**-40)).mid()
        where = f"`{axis.name} = {text(value)}`"
        negative = bool(value < 0) and not axis.range.ends
        return self.tried(axis.moved(self.base, value), where, negative=negative, alone=alone, stated=stated)

    def special(self, axis: Axis) -> Iterator[Breach]:
        """Zero, the ends of its range, and both sides of each breakpoint."""
        allowed, tests = axis.range, (self.claim.left, self.claim.right, *self.claim.restrictions)
        if allowed.whole:
            return
        # A central difference has a value at a kink, where a derivative has none.
        at_points = self.is_bound or is_stated(axis.tags) and self.ops.isdisjoint(_SLOPES)
        zeros = self.zeros[axis] = [] if self.is_costly else axis.zeros(self.base, tests, self.budget)
        for zero in zeros:
            for value in (
                *((zero + step).mid().floor() for step in (1.5, -0.5)),
                zero - _NEARBY,
                zero + _NEARBY,
            ):
                yield from self.at(axis, value.mid()) if is_within(value, allowed) else ()
        exact = dict.fromkeys([Fraction(0), *allowed.ends, Fraction(1), Fraction(-1)])
        points = [*(ball(value) for value in exact if value in allowed), *(z + arb(0, 1e-90) for z in zeros)]
        for value in points if at_points and (self.ops.isdisjoint(_SLOPES) or not self.branching) else ():
            if is_stated(axis.tags) or not value < 0:
                yield from self.at(axis, value, alone=True)

    def regular(self, axis: Axis) -> Iterator[Breach]:
        """Far and near on both sides of zero, beside each number of the claim, or many whole numbers."""
        allowed, stated = axis.range, is_stated(axis.tags)
        figures = [Fraction(part.name) for part in find("number", self.claim.left, self.claim.right)]
        figures = [figure for figure in figures if 4 < abs(figure) < 10**12][:4]
        if allowed.whole:
            start = allowed.low if allowed.low and allowed.low > 1 else 1
            values = [*allowed.ends, Fraction(0), *(start - 1 + Fraction(step) for step in _WHOLE)]
            values += [Fraction(int(figure) + step) for figure in figures for step in (-1, 0, 1)]
            values += [Fraction(-step) for step in _WHOLE[:4]]
            values = [value for value in values if value > 1 or not is_internal(axis.name)]
        else:
            values = [
                *GRID,
                *(sign * f + Fraction(step, 3) for f in figures for sign in (1, -1) for step in (1, -1)),
            ]
            values += [
                end + (other - end) / 1000 for end in allowed.ends for other in allowed.ends if other != end
            ]
        for value in sorted(set(values), key=lambda value: (abs(abs(value) - 2), -value)):
            if value in allowed and not (
                self.is_costly and not 0.1 < abs(value) < 7 and (value or not allowed.whole)
            ):
                # Whether the natural numbers start at 0, and a sum may have one term, is seldom said.
                is_doubtful = (
                    value == ("size" in axis.tags) and f"low:{value}" not in axis.tags and allowed.whole
                )
                yield from self.at(
                    axis,
                    ball(value),
                    alone=is_doubtful,
                    stated=stated and (not allowed.whole or "real" in axis.tags) and abs(value) < 7,
                )

    def ties(self) -> Iterator[Breach]:
        """An inequality is most often tight where an array is zero, or where everything is equal."""
        evaluate = Evaluator(fresh := self.base.but(), self.budget)
        evaluate(sub(self.claim.left, self.claim.right))
        functions = {part.name for part in self.parts if part.op == "function"} | {"#infinity"}
        cells = {cell: tags for cell, (_, tags) in fresh.touched.items() if cell[0] not in functions}
        for name in dict.fromkeys(cell[0] for cell in cells if not cell[0].startswith("#")):
            own = {cell: tags for cell, tags in cells.items() if cell[0] == name}
            if len(own) > 1 and all(map(_may_be_zero, own.values())):
                yield from self.tried(self.base.but(dict.fromkeys(own, arb(0))), f"`{name} = 0`", alone=True)
        for level in (Fraction(1), Fraction(1, 2)):
            free = [
                cell for cell, tags in cells.items() if level in range_of(tags) and not structures_of(tags)
            ]
            if free[1:]:
                where = f"every number is {level}"
                yield from self.tried(self.base.but(dict.fromkeys(free, ball(level))), where, alone=True)
                nearly = {
                    cell: ball(level) - at / 4096
                    for at, cell in enumerate(free)
                    if not range_of(cells[cell]).whole
                }
                if all(is_within(value, range_of(cells[cell])) for cell, value in nearly.items()):
                    yield from self.tried(self.base.but(nearly), where)

    def lowest(self, axis: Axis) -> Iterator[Breach]:
        """Where an inequality is tightest, by Newton's method on the slope of its gap."""
        if not self.is_bound or self.is_costly or axis.range.whole or not self.ops.isdisjoint(_SLOPES):
            return
        larger, smaller = (self.claim.left, self.claim.right)[:: 1 if self.claim.relation[0] == ">" else -1]
        gap = axis.function(self.base, sub(larger, smaller), self.budget)
        starts = [ball(value) for value in GRID if value in axis.range and abs(value) < 200]
        known = [
            (value, point)
            for point in starts
            if (value := number_at(gap, point)) is not None and value > 1e-30
        ]
        point = min(known, key=lambda pair: pair[0])[1] if known else self.base.cell(axis.cell, axis.tags)
        step = arb(2) ** -90
        for _ in range(12):
            below, here, above = (number_at(gap, point + step * side) for side in (-1, 0, 1))
            if below is None or here is None or above is None:
                return
            bend = (above + below - 2 * here) / step**2
            move = ((above - below) / (2 * step) / bend).mid()
            if not bend > 1e-9 or not is_within(point - move, axis.range):
                return
            point = (point - move).mid()
            if here < 0 or abs(move) < 1e-30:
                break
        least = number_at(gap, point)
        if least is not None and least < -1e-50:
            yield from self.at(axis, point)
        elif self.is_strict and least is not None and least < 1e-50 and magnitude(move) < 1e-20:
            weak = "\\le" if self.claim.relation == "<" else "\\ge"
            exception = f"the two sides are equal where `{axis.name} = {text(point)}`, so only `{weak}` holds"
            yield Breach(axis.moved(self.base, point), exception=exception)


def _is_continuous(term: Term) -> bool:
    values = range_of(term.tags)
    return term.op in ("variable", "function") and not (values.whole or values.members or "size" in term.tags)


def _may_count(variable: Term, threshold: Term) -> bool:
    """A random variable of no stated law, beside a whole number, may take that value."""
    is_whole = integer(threshold) not in (None, 0) or threshold.name.lstrip("~") in _COUNTS
    is_free = variable.op == "outcome" and "points" in variable.ops and variable.name not in _NORMAL
    return is_whole and is_free


def _is_partial(part: Term) -> bool:
    """Whether it has no value for a negative argument."""
    is_root = part.op == "power" and integer(part.args[1]) is None and not part.args[1].free
    return is_root or part.op == "apply" and part.name in ("log", "sqrt")


def _may_be_zero(tags: frozenset[str]) -> bool:
    return Fraction(0) in range_of(tags) and all(structure.has_zero for structure in structures_of(tags))
