"""Whether two sides agree up to a remainder, judged on a ladder of points that approach the limit."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import count

from flint import arb

from checker.numeric.breakpoints import oscillates
from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import Cell, Instance
from checker.numeric.probe import Probe, Seen
from checker.operators.values import OverLimit, Unusable, Value, entries, is_finite, magnitude, plus
from checker.properties.tags import range_of
from checker.terms.claim import Claim
from checker.terms.limits import SHOWN, Approach, Toward, approaches_of, degrees, offset_in
from checker.terms.term import BINDERS, ONE, ZERO, Term, find, make, mul, number, rewrite, summands, walk

# A rung `k` is a distance of 2^-k. Doubling `k` makes even a logarithm grow plainly.
_LONG = (2, 4, 8, 16, 32, 64, 128, 256)
# For a number of terms, which each cost work.
_SHORT = (2, 3, 4, 5, 6, 7, 8, 9)
_WORK_A_LADDER = 12_000
# The error of a central difference, and of the other approximate methods.
_FINE_NOISE, _NOISE = 2.0**-118, 1e-13
# The gap between the sides, its uncertainty, and the size of the remainder.
Measure = tuple[Value, Value, Value]


def same_order(probe: Probe) -> Seen:
    return Seen.HOLDS if all(ladder.holds() for ladder in _ladders(probe)) else Seen.FAILS


def witness(probe: Probe) -> tuple[Instance, Value, Value]:
    """For a claim that fails: a round point near the limit, the gap there, and the size of the remainder."""
    ladder = next(ladder for ladder in _ladders(probe) if not ladder.holds())
    if ladder.probe is not probe:
        raise Unusable
    ladder.base, ladder.stagger, ladder.terms_seen = 10, 0, 0
    for rung in (2,) if ladder.is_short else (3, 4, 5, 6):
        gap, _, allowed = ladder.measure(rung, 0, probe.budget)
        if gap > 100 * allowed or ladder.kinds != {""}:
            break
    sizes = (allowed, gap) if ladder.kinds == {"Omega"} else (gap, allowed)
    return ladder.point(rung, 0, probe.budget).instance, *sizes


def _ladders(probe: Probe) -> Iterator["_Ladder"]:
    approaches = approaches_of(probe.claim.left, probe.claim.right)
    if not approaches:
        raise Unusable
    for approach in approaches:
        yield _Ladder(probe, approach, None)
        if (unbounded := _with_fast_growth(probe.claim, approach)) != probe.claim:
            yield _Ladder(replace(probe, claim=unbounded), approach, None)
        # Variables that tend to their limits together need not keep in step.
        if len(approach) > 1 and SHOWN not in _kinds(probe.claim.right):
            yield from (_Ladder(probe, approach, faster) for faster in approach)


def _with_fast_growth(claim: Claim, approach: Approach) -> Claim:
    """Random functions and sequences are bounded, but nothing says that those of the text are."""
    growing = [
        part
        for part in find("variable", claim.left, claim.right)
        if approach.get(part.name) is Toward.INFINITY
    ]
    if not growing or growing[0].args != (ONE, ONE):
        return claim
    name, factor = growing[0].name, make("power", growing[0], number(9))
    counters = {
        part.args[0].name
        for part in walk(claim.left, claim.right)
        if part.op in BINDERS and name in part.args[1].free
    }

    def grows(argument: Term) -> bool:
        return not counters.isdisjoint(argument.free) or max(degrees(argument, name) or [1]) > 0

    def rule(term: Term) -> Term | None:
        is_arbitrary = term.op in ("function", "variable") and not range_of(term.tags).ends[1:]
        return mul(factor, term) if is_arbitrary and any(map(grows, term.args[2:])) else None

    return replace(claim, left=rewrite(claim.left, rule), right=rewrite(claim.right, rule))


def _kinds(side: Term) -> set[str]:
    return {part.name for part in find("remainder", side)}


def _filled(side: Term, factor: Callable[[int, Term], int | str]) -> Term:
    """Each remainder as a multiple of its order. Two that are written alike are not equal."""
    places = count()

    def fill(term: Term) -> Term:
        if term.op == "remainder":
            times = factor(next(places), term)
            return mul(number(times), term.args[0]) if times else ZERO
        return term.with_args(map(fill, term.args)) if "remainder" in term.ops else term

    return fill(side)


def _occurrences(term: Term) -> list[Term]:
    if term.op == "remainder":
        return [term]
    return [found for arg in term.args if "remainder" in arg.ops for found in _occurrences(arg)]


def _worst_cases(side: Term, rung: int) -> list[Term]:
    """What the line before may be, given only its remainders."""
    scale = {"": "1", "Theta": "1", "o": f"1/{rung}", "Omega": str(2**rung)}
    plain = _filled(side, lambda _, part: 1 if part.name in ("Theta", "Omega") else 0)
    far = _filled(side, lambda at, part: str(Fraction(scale[part.name]) * (2 * at + 3)))
    return list(dict.fromkeys([plain, far]))


@lru_cache(maxsize=256)
def _with_a_term_dropped(side: Term, other: Term) -> list[Term]:
    """Only what the other side lacks says anything about the order of an approximation."""
    shared, kept = set(walk(other)), set(summands(other))
    indices = {
        part for holder in walk(side) if holder.op in ("variable", "range") for part in walk(*holder.args)
    }
    return [
        rewrite(side, {total: make("add", *total.args[:at], *total.args[at + 1 :], ZERO)}.get)
        for total in find("add", side)
        if total not in shared and total not in indices
        for at, term in enumerate(total.args)
        if term is not ZERO and not (total is side and kept.issuperset(summands(term)))
    ][:12]


def _is_lost_in_rounding(value: Value) -> bool:
    return all(entry.contains(0) for entry in entries(value)) and any(entry.rad() for entry in entries(value))


class _Ladder:
    def __init__(self, probe: Probe, approach: Approach, faster: str | None) -> None:
        self.probe, self.approach, self.faster = probe, approach, faster
        left, right = probe.claim.left, probe.claim.right
        # The remainder is on the right, unless only the left has one.
        self.exact, self.bounded = (left, right) if "remainder" in right.ops else (right, left)
        self.remainders = _occurrences(self.bounded)
        self.kinds = _kinds(self.bounded)
        sign = {"<": 1, ">": -1}
        self.side = sum(sign.get(tag, 0) for tag in self.remainders[0].tags) * (
            1 if self.exact is left else -1
        )
        self.shown = _filled(self.bounded, lambda *_: 0)
        parts = list(walk(left, right))
        self.oscillates = oscillates(left, right)
        counted = [
            arg for part in parts if part.op in ("range", "variable", "identity") for arg in part.args[:2]
        ]
        self.is_short = any(not term.free.isdisjoint(approach) for term in counted)
        self.base, self.stagger, self.terms_seen = 2, probe.instance.number, 0
        self.cells = self.starting_cells(parts)

    def starting_cells(self, parts: list[Term]) -> dict[Cell, tuple[Value, Value, bool]]:
        """For each number that moves: its drawn value, its centre, and whether it is whole."""
        evaluate = Evaluator(start := self.probe.instance.but(), self.probe.budget)
        evaluate(_filled(self.exact, lambda *_: 1))
        evaluate(_filled(self.bounded, lambda *_: 1))
        cells = {
            cell: (value, arb(0), range_of(tags).whole)
            for cell, (value, tags) in start.touched.items()
            if cell[0] in self.approach
        }
        sizes = [part.name for part in parts if "size" in part.tags and part.name in self.approach]
        cells |= {(name, (), 0, 0): (arb(1), arb(0), True) for name in sizes}
        for name in (name for name, toward in self.approach.items() if toward is Toward.CENTRE):
            offset = next(
                filter(None, (offset_in(side, name) for side in (*self.remainders, self.shown))), None
            )
            own = sorted(cell for cell in cells if cell[0] == name)
            if offset is None or len(gaps := entries(evaluate(offset))) != len(own):
                raise Unusable
            cells |= {c: (cells[c][0], cells[c][0] - gap, False) for c, gap in zip(own, gaps, strict=True)}
        if not cells:
            raise Unusable
        return cells

    def point(self, rung: int, nudge: int, budget: Budget) -> Evaluator:
        values = {}
        for cell, (value, centre, is_whole) in self.cells.items():
            scale = arb(self.base) ** (rung * (2 if cell[0] == self.faster and not self.is_short else 1))
            if self.approach[cell[0]] is not Toward.INFINITY:
                values[cell] = centre + value / scale * (1 + nudge / 7)
            elif is_whole or len(self.cells) == len(self.approach):
                values[cell] = scale + nudge + (0 if self.is_short else self.stagger)
            else:
                values[cell] = value * scale
        return Evaluator(self.probe.instance.but(values), budget)

    def measure(self, rung: int, nudge: int, budget: Budget) -> Measure:
        evaluate = self.point(rung, nudge, budget)
        shown = evaluate(self.shown)
        cases = [evaluate(case) for case in _worst_cases(self.exact, rung)]
        gaps = [entry for case in cases for entry in entries(plus(case, -shown))]
        if not is_finite(gaps):
            raise Unusable
        noise = max(gap.rad() for gap in gaps)
        if slack := self.probe.slack:
            noise += (_FINE_NOISE if slack < 1e-20 else _NOISE) * (
                magnitude([shown, *cases]) + (slack < 1e-20)
            )
        if self.side:
            gaps = [gap * (gap * self.side > 0) for gap in gaps]
        if SHOWN in self.kinds:
            return magnitude(gaps), noise, self.least_term(evaluate, shown, rung, budget)
        allowed = sum(self.effects(evaluate, shown, rung), arb(0))
        if self.kinds == {"Omega"}:
            return allowed, arb(0), min(abs(gap.mid()) for gap in gaps) + noise
        return magnitude(gaps), noise, allowed

    def effects(self, evaluate: Evaluator, shown: Value, rung: int) -> Iterator[Value]:
        for place, remainder in enumerate(self.remainders):
            alone = _filled(self.bounded, lambda at, _, place=place: int(at == place))  # type: ignore[misc]
            effect = plus(evaluate(alone), -shown)
            if not is_finite(effect) or _is_lost_in_rounding(effect):
                raise Unusable
            # Beside an `o`, whose test is stricter, an `O` is given room.
            yield magnitude(effect) * (rung if "o" in self.kinds and remainder.name != "o" else 1)

    def least_term(self, evaluate: Evaluator, shown: Value, rung: int, budget: Budget) -> Value:
        side, other = self.shown.args[0], self.exact
        name, toward = next(iter(self.approach.items()))
        if degrees(side, name, toward) is None and degrees(other, name, toward) and name in other.free:
            side, other, shown = other, side, evaluate(other)
        changes = [shown]
        for lesser in _with_a_term_dropped(side, other):
            with suppress(Unusable):
                changes.append(plus(evaluate(lesser), -shown))
        if not other.free.isdisjoint(self.approach):
            # `e^{-h}` shows its first order with no sum.
            change = plus(self.point(rung + 1, 0, budget)(side), -shown)
            changes.append(change if magnitude(change) < magnitude(shown) * 2.0 ** (-rung / 4) else shown)
        sizes = [magnitude(c) for c in changes if is_finite(c) and not all(e.contains(0) for e in entries(c))]
        if len(sizes) < self.terms_seen:
            # The least of them is lost in rounding this far along.
            raise Unusable
        self.terms_seen = len(sizes)
        return min(sizes, default=arb(1))

    def ratios(self) -> list[Value]:
        """The gap over the remainder, on each rung that can be computed. Zero where there is no gap."""
        budget, ratios = Budget(min(_WORK_A_LADDER, self.probe.budget.left)), []
        work = budget.left
        for rung in _SHORT if self.is_short else _LONG:
            try:
                measures = [self.measure(rung, nudge, budget) for nudge in range(3 if self.oscillates else 1)]
            except (Unusable, OverLimit):
                measures = []
            if measures and all(
                size > 0 and noise < 1e-4 * max(gap, size / 1e3) for gap, noise, size in measures
            ):
                ratios.append(max(gap / size * (gap > 10 * noise) for gap, noise, size in measures).mid())
            elif ratios or budget.left < 0:
                break
        self.probe.budget.left -= work - budget.left
        if budget.left < 0 and len(ratios) < 3:
            raise OverLimit("computing it takes too many operations")
        return ratios

    def holds(self) -> bool:
        """Raises `Unusable` if the trend is not plain."""
        ratios = self.ratios()[-3:]
        if len(ratios) < 3:
            raise Unusable
        trends = [self.vanishes(ratios) if self.kinds & {"o", SHOWN} else self.is_bounded(ratios)]
        if self.kinds == {"Theta"}:
            trends.append(all(ratio > 0 for ratio in ratios) and self.is_bounded([1 / r for r in ratios]))
        if False in trends and self.can_refute():
            return False
        if not all(trends) or self.is_short and self.has_large_numbers():
            raise Unusable
        return True

    def has_large_numbers(self) -> bool:
        return any(abs(Fraction(part.name)) > 30 for part in find("number", self.exact, self.bounded))

    def can_refute(self) -> bool:
        """A short ladder may end before the trend sets in, and `2^{O(n)}` is not `2^n` times a constant."""
        exponents = [part.args[-1] for part in walk(self.bounded) if part.op == "power" or part.name == "exp"]
        if any("remainder" in exponent.ops for exponent in exponents):
            return False
        others = (self.exact.free | self.bounded.free) - self.approach.keys()
        return not self.is_short or not others and not self.has_large_numbers()

    def vanishes(self, ratios: Sequence[Value]) -> bool | None:
        first, second, last = ratios
        fall = 0.25 if self.oscillates else 0.75
        if last <= fall * second and second <= fall * first:
            return True
        return False if last > 0.95 * second and second > 0.95 * first else None

    def is_bounded(self, ratios: Sequence[Value]) -> bool | None:
        first, second, last = ratios
        rise, earlier = last - second, second - first
        if (
            self.oscillates
            and last <= 1.5 * max(first, second)
            or last <= 1.001 * second
            or rise <= 0.6 * earlier
        ):
            return True
        growth = 1.05 if self.is_short else 1.8 if self.oscillates else 1.3
        return False if last > growth * second and second > growth * first and rise > 0.95 * earlier else None
