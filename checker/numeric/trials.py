"""Put a claim to the test in several instances."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum

from checker.numeric.axes import restricted
from checker.numeric.corners import breach
from checker.numeric.descent import strained
from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.fading import may_fade
from checker.numeric.instance import (
    EDGES,
    FADING,
    FAR,
    LARGE,
    MIDDLE,
    NEGATIVE,
    OPPOSED,
    SIGNED,
    SIGNED_WIDE,
    SMALL,
    TAME,
    TIED,
    WIDE,
    Instance,
    Mode,
)
from checker.numeric.relations import TESTS, Probe, Seen
from checker.numeric.solving import solve
from checker.numeric.values import TOO_EXTREME
from checker.operators.values import OverLimit, Uncomputable, Unusable, entries, magnitude
from checker.properties.tags import range_of
from checker.terms.claim import Claim
from checker.terms.term import ONE, Term, find, integer, walk

OPERATIONS = 50_000
# Each operation leaves a value behind. After so many, they are all dropped.
VALUES_KEPT = 250_000
NO_INSTANCE = "no instance gives both sides a value"
_MODES = (TAME, WIDE, SIGNED, LARGE, SMALL, MIDDLE, TAME, SIGNED, LARGE, MIDDLE, TAME, WIDE, SMALL, LARGE)
# Quadrature can miss a narrow peak far from the origin.
_GENTLE_MODES = (MIDDLE, LARGE, TAME, SIGNED, MIDDLE, LARGE, TAME, MIDDLE)
_SEARCH_MODES = (TAME, WIDE, SIGNED, EDGES, SIGNED_WIDE, LARGE, EDGES, SMALL, MIDDLE, WIDE)
_PIECEWISE = frozenset({"abs", "max", "min", "sign", "relu", "floor", "ceil", "asin", "acos", "atan"})
_ARITHMETIC = frozenset({"number", "pi", "add", "neg", "mul", "div", "power", "apply"})
# Instances numbered from here are tried however many have passed.
_EXTRA = 1000


class Status(Enum):
    HOLDS = "holds"
    FAILS = "fails"
    # It holds for positive values, and fails for some negative ones.
    FAILS_IF_NEGATIVE = "fails if negative"
    UNDECIDED = "undecided"


@dataclass(frozen=True, slots=True)
class Trial:
    status: Status
    # The instances in which it held, and the one in which it failed.
    passed: tuple[Instance, ...] = ()
    counterexample: Instance | None = None
    reversed: bool = False
    # Why it is undecided: `too-large`, `notation` or `undecided`, and the cause in words.
    reason: tuple[str, str] = ("", "")


class Bench:
    """The instances of one document. Terms carry their own traits, so values are shared between claims."""

    def __init__(self) -> None:
        self.instances: dict[tuple[int, Mode], Instance] = {}
        self.solved: dict[tuple[Instance, object], Instance | None] = {}
        self.trials: dict[Claim, Trial] = {}
        # Operations so far, for the callers that budget several claims together.
        self.spent = 0

    def charge(self, operations: int) -> None:
        if (self.spent + operations) // VALUES_KEPT > self.spent // VALUES_KEPT:
            for instance in (*self.instances.values(), *filter(None, self.solved.values())):
                instance.cache.clear()
        self.spent += operations

    def instance(self, number: int, mode: Mode) -> Instance:
        if (number, mode) not in self.instances:
            self.instances[number, mode] = Instance(number, mode)
        return self.instances[number, mode]

    def prepared(self, claim: Claim, instance: Instance, budget: Budget) -> Instance:
        """The instance, moved to satisfy the premises. Raises `Unusable`."""
        if claim.restrictions:
            key: tuple[Instance, object] = (instance, (claim.restrictions, claim.focus))
            if key not in self.solved:
                self.solved[key] = None
                self.solved[key] = restricted(instance, claim.restrictions, claim.focus, budget)
            if (moved := self.solved[key]) is None:
                raise Unusable
            instance = moved
        if claim.premises:
            key = (instance, claim.premises)
            if key not in self.solved:
                self.solved[key] = None
                self.solved[key] = solve(instance, claim.premises, [claim.left.name], budget)
            if (solved := self.solved[key]) is None:
                raise Unusable
            instance = solved
        if not all(map(Evaluator(instance, budget), claim.restrictions)):
            raise Unusable
        return instance

    def test(self, claim: Claim, operations: int = OPERATIONS) -> Trial:
        if claim not in self.trials:
            budget, passed = Budget(operations), list[Instance]()
            try:
                self.trials[claim] = self.run(claim, budget, passed=passed)
            except OverLimit as error:
                return Trial(Status.UNDECIDED, tuple(passed), reason=("too-large", str(error)))
            except Uncomputable as error:
                return Trial(Status.UNDECIDED, reason=("notation", str(error)))
            finally:
                self.charge(operations - budget.left)
        return self.trials[claim]

    def run(
        self, claim: Claim, budget: Budget, fades: bool = False, passed: list[Instance] | None = None
    ) -> Trial:
        """`passed` collects the instances in which it holds, for a caller whose budget may run out."""
        _check_range(claim, Evaluator(self.instance(0, TAME), budget))
        passed = [] if passed is None else passed
        idle, reversed_, negative, unusable = 0, False, None, 0
        held: Instance | None = None
        cause = NO_INSTANCE
        wanted, candidates = (3, enumerate(FADING)) if fades else _schedule(claim)
        for number, mode in candidates:
            is_extra = mode.tied or mode.negative or number >= _EXTRA
            if len(passed) + idle // 2 >= wanted and not is_extra or negative and mode.signed:
                continue
            if unusable and not passed and not idle and not fades and may_fade(claim):
                return self.run(claim, budget, fades=True)
            if unusable >= (3 if claim.premises else 8) and not passed and not claim.restrictions:
                break
            try:
                instance = self.prepared(claim, self.instance(number, mode), budget)
                seen = TESTS[claim.relation](Probe(claim, instance, budget))
            except Unusable as error:
                unusable, cause = unusable + 1, cause and str(error)
                continue
            held = held or (instance if seen is not Seen.FAILS else None)
            if is_extra and len(passed) < 2 and seen is not Seen.FAILS and not mode.tied:
                continue
            if seen is Seen.FAILS and not (mode.signed and passed):
                return Trial(Status.FAILS, tuple(passed), instance)
            negative = instance if seen is Seen.FAILS else negative
            idle += seen is Seen.IDLE
            reversed_ |= seen is Seen.REVERSED and not mode.signed
            passed += [instance] if seen in (Seen.HOLDS, Seen.REVERSED) else []
        if len(passed) + idle * _may_be_zero(claim) < max(min(wanted, 2), wanted // 4):
            cause = "both sides are zero, or do not vary, in every instance" if idle else cause or NO_INSTANCE
            return Trial(Status.UNDECIDED, reason=("undecided", cause))
        if (
            claim.relation[0] in "<>"
            and not claim.premises
            and "integral" not in claim.left.ops | claim.right.ops
        ):
            for is_signed in (False, True)[: 1 if negative else 2]:
                starts = [instance for instance in passed if instance.mode.signed == is_signed]
                if starts and (failed := strained(claim, starts, budget)):
                    if not is_signed:
                        return Trial(Status.FAILS, tuple(passed), failed)
                    negative = failed
        if held and (found := breach(claim, passed[0] if passed else held, budget)):
            if not found.exception and not found.is_negative:
                return Trial(Status.FAILS, tuple(passed), found.instance)
            if found.exception and not negative:
                return Trial(Status.UNDECIDED, tuple(passed), reason=("undecided", found.exception))
            negative = negative or found.instance
        return Trial(
            Status.FAILS_IF_NEGATIVE if negative else Status.HOLDS, tuple(passed), negative, reversed_
        )


def _check_range(claim: Claim, evaluate: Evaluator) -> None:
    """In a sum, a huge number would swallow a wrong term, and a tiny wrong one would go unseen."""
    for part in walk(*find("add", claim.left, claim.right)):
        if (
            not part.free
            and part.ops <= _ARITHMETIC
            and (part.op in ("power", "apply", "mul") or len(part.name) > 40)
        ):
            with suppress(Unusable):
                size = magnitude(value := evaluate(part))
                if size > 1e70 or size < 1e-70 and not any(entry.contains(0) for entry in entries(value)):
                    raise OverLimit(TOO_EXTREME)


def _may_be_zero(claim: Claim) -> bool:
    """A derivative that vanishes because nothing says what depends on what shows nothing."""
    slopes = [side for side in (claim.left, claim.right) if not side.ops.isdisjoint({"derivative", "slope"})]
    # Such a derivative equals any other, and anything else that stale facts have made zero.
    is_lone = any(side.op == "derivative" and side.args[1].op == "variable" for side in slopes)
    blind = len(slopes) == 2 or is_lone and bool(claim.left.free and claim.right.free)
    return claim.relation == "=" and not blind


def _schedule(claim: Claim) -> tuple[int, Iterator[tuple[int, Mode]]]:
    """How many instances must hold, and the ones to try."""
    ops = claim.left.ops | claim.right.ops
    modes: tuple[Mode, ...] = _GENTLE_MODES if "integral" in ops else _MODES
    wanted = 3
    if not claim.left.free and not claim.right.free and ops.isdisjoint({"probability", "expect", "points"}):
        wanted, modes = 1, modes[:1]
    elif claim.relation[0] in "<>" and "integral" not in ops:
        wanted, modes = 60, _SEARCH_MODES * 10
    elif _is_piecewise(claim.left, claim.right) and "integral" not in ops:
        wanted, modes = 10, _MODES * 2
    elif claim.restrictions:
        modes *= 2
        # Of the few small whole numbers with `a < b`, half are neighbours.
        wanted = 8 if any(map(_is_whole, find("variable", *claim.restrictions))) else wanted
    tied = "pick" in ops and not ops.isdisjoint({"indicator", "derivative", "cases", "expect"})
    extras = [(1, TIED), (2, TIED)] if tied else []
    if "integral" not in ops and _hides_signs(claim):
        extras += [(0, NEGATIVE), (_EXTRA, OPPOSED), *((_EXTRA + at, SIGNED) for at in range(2))]
    source = claim.premises[-1] if claim.premises else ()
    is_periodic = any(part.name in ("sin", "cos", "tan") for part in find("apply", *source))
    if is_periodic or len({name for side in source for name in side.free}) == 1:
        # Each start finds one root.
        extras += [(_EXTRA, FAR), (_EXTRA, LARGE), (_EXTRA, SMALL), (0, NEGATIVE)]
    return wanted, iter([*enumerate(modes), *extras])


def _is_whole(variable: Term) -> bool:
    return "size" in variable.tags or range_of(variable.tags).whole


def _hides_signs(claim: Claim) -> bool:
    """Whether it may hold for one sign of a variable only, as `\\sqrt{x^2} = x` does."""
    roots = [
        part.args[0]
        for part in walk(claim.left, claim.right)
        if part.op == "apply"
        and part.name in ("sqrt", "abs", "log", "sign")
        or part.op == "power"
        and integer(part.args[1]) is None
    ]
    squares = [part.args[0] for part in find("power", *(side for pair in claim.premises for side in pair))]
    bases = [part.args[0] for part in find("power", *roots)] + [root for root in roots if root.op != "add"]
    scalars = [part for part in find("variable", *bases, *squares) if part.args[:2] == (ONE, ONE)]
    if any("det" in root.ops for root in roots) and any(
        part.name == "sqrt" for part in find("apply", claim.left)
    ):
        return True
    return any(range_of(part.tags).has_negatives and not part.indices for part in scalars)


def _is_piecewise(*terms: Term) -> bool:
    for part in walk(*terms):
        if part.op in ("indicator", "maximum", "minimum", "member", "pick") and not (
            part.op == "pick" and not part.args[1:]
        ):
            return True
        if (
            part.op == "apply"
            and part.name in _PIECEWISE
            or part.op == "variable"
            and range_of(part.tags).members
        ):
            return True
    return False
