"""Whether a rewritten step holds. Nearly all do not, so each is first tried on one counterexample."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice

from checker.context.facts import Key, Kind
from checker.elaborate.attempts import Attempt, Task, attempt
from checker.elaborate.lines import Line
from checker.elaborate.rounding import rounded
from checker.elaborate.vacuity import is_vacuous
from checker.meaning.dimensions import ShapeError
from checker.meaning.posing import pose
from checker.meaning.randomness import is_about_chance
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.unfolding import TooLarge
from checker.numeric.evaluator import Budget
from checker.numeric.instance import TAME, Instance
from checker.numeric.relations import TESTS, Probe, Seen
from checker.numeric.trials import VALUES_KEPT, Status
from checker.operators.arithmetic import MISSING_IDENTITY
from checker.operators.values import OverLimit, Uncomputable, Unusable
from checker.repair.draft import HOLE, Values
from checker.repair.measuring import GAPS, fill, scalar, strangers, wrongly_signed
from checker.repair.retyping import Retyper
from checker.steps.model import Side
from checker.syntax.parser import ParseError
from checker.terms.claim import Claim
from checker.terms.term import find, number

_OPERATIONS_A_TRIAL = 30_000
# What typing one term costs, in operations of the evaluator.
_TYPING = 4


def kinds_of(failure: Attempt) -> dict[Key, Kind]:
    """Those of the step's own names and, for the names that an edit may bring in, the derivation's."""
    around = failure.reading.setting.kinds
    if failure.posed is None:
        return {key: shape.kind for key, shape in failure.reading.derivation.facts.shapes.items()} | around
    own = {name for term in failure.posed.claim.terms for name in term.free}
    known = failure.reading.derivation.facts.kinds | around
    return {key: kind for key, kind in known.items() if key[0] not in own} | failure.posed.kinds


def screens_for(task: Task, failures: Sequence[Attempt], is_wrong: bool) -> list["Screen"]:
    screens = [screen for failure in failures if not (screen := Screen(task, failure, is_wrong)).is_idle]
    for screen in screens:
        stronger = filter(screen.is_weaker_than, screens)
        screen.stronger = max(stronger, key=lambda other: len(other.failure.assumed), default=None)
    return screens


class Screen:
    """Puts rewritten versions of a step in the way that `failure` put the step itself."""

    def __init__(self, task: Task, failure: Attempt, is_wrong: bool) -> None:
        self.task, self.failure, self.is_wrong = task, failure, is_wrong
        self.bench = failure.reading.derivation.bench
        self.kinds = kinds_of(failure)
        self.spent = 0
        self._retyper = Retyper()
        self.stronger: Screen | None = None
        self._seen: dict[Claim, Seen | None] = {}
        self._last: tuple[tuple[object, ...], tuple[Claim | None, Seen | None]] = (), (None, None)
        # Copies, so that the values of the rejected versions go when the search ends.
        self._scratch: dict[Instance, Instance] = {}
        self._kept = 0

    @cached_property
    def strangers(self) -> int:
        if self.failure.posed is None or self.failure.posed.claim.relation != "=":
            return 0
        claim = self.failure.posed.claim
        with self._budget() as budget:
            instance = self._instance(claim, budget)
            return len(strangers(claim, instance, budget, is_derived=self.task.source is not None))
        return 0

    @cached_property
    def needs_a_name(self) -> bool:
        failure = self.failure
        if failure.posed is None or not self.task.source or failure.posed.claim.restrictions:
            return False
        if failure.plan.depth and any(map(is_about_chance, failure.asked.question.sides)):
            # Other conditions may call for other definitions, with names of their own.
            return False
        claim = failure.posed.claim
        with self._budget() as budget:
            moved = {cell[0] for cell in self._instance(claim, budget).overrides}
            return bool(moved) and moved.isdisjoint(claim.left.free | claim.right.free)
        return False

    @property
    def can_measure(self) -> bool:
        claim = self.failure.posed.claim if self.failure.posed else None
        # Quadrature is too slow to repeat until a value converges.
        return claim is not None and claim.relation in GAPS and "integral" not in claim.right.ops

    @cached_property
    def is_idle(self) -> bool:
        """With the kinds that its edits are given, the step holds as it is: any idle edit would mend it."""
        return self.failure.posed is None and self.holds(self.task.own_sides, self.task.relation)

    def lacks_identity(self, sides: Sequence[Side]) -> bool:
        task = self._rewritten(sides, self.task.relation)
        tried = attempt(task, self.failure, self.kinds, _OPERATIONS_A_TRIAL)
        return bool(tried and tried.posed and MISSING_IDENTITY in tried.posed.warnings)

    def holds(self, sides: Sequence[Side], relation: str) -> bool:
        if self.stronger and self.stronger.screened(sides, relation)[1] is Seen.FAILS:
            return False
        claim, seen = self.screened(sides, relation)
        if claim is None or seen in (None, Seen.FAILS):
            return False
        before = self.bench.spent
        passes = self._passes(self._rewritten(sides, relation))
        self.spent += self.bench.spent - before
        return passes

    def screened(self, sides: Sequence[Side], relation: str) -> tuple[Claim | None, Seen | None]:
        """The claim, and what the counterexample says of it."""
        if self._last[0] != (*sides, relation):
            claim = self._claim(self._rewritten(sides, relation))
            if claim and claim not in self._seen:
                self._seen[claim] = self._on_counterexample(claim)
            self._last = (*sides, relation), (claim, self._seen[claim] if claim else None)
        return self._last[1]

    def is_weaker_than(self, other: "Screen") -> bool:
        """The other puts the step in the same way, with more equations. What fails there fails here too."""
        ours, theirs = self.failure, other.failure
        return (
            (ours.reading, ours.plan, ours.variant) == (theirs.reading, theirs.plan, theirs.variant)
            and set(ours.assumed) < set(theirs.assumed)
            and ours.posed is not None
            and theirs.posed is not None
            and ours.posed.claim.relation == "="
            and ours.posed.kinds.items() <= theirs.posed.kinds.items()
        )

    def hole(self, sides: Sequence[Side]) -> Values | None:
        with self._budget() as budget:
            claim = self._claim(self._rewritten(sides, self.task.relation), exact=True)
            if claim and claim.relation in GAPS:
                one, other = (
                    fill(claim, number(HOLE), self._instance(claim, budget, at), budget) for at in (0, 1)
                )
                return one, other
        return None

    def wrongly_signed(self, count: int) -> set[int] | None:
        claim = self.failure.posed.claim if self.failure.posed else None
        # An attempt that held put the step as it is written, and not as it should be.
        if claim and self.failure.status is Status.FAILS and (claim.relation, claim.right.op) == ("=", "add"):
            with self._budget() as budget:
                if len(claim.right.args) == count:
                    return wrongly_signed(claim, self._instance(claim, budget), budget)
        return None

    def bases(self, sides: Sequence[Side]) -> dict[str, Values]:
        found = {}
        claim = self._claim(self._rewritten(sides, self.task.relation), exact=True)
        for base, exponent in (power.args for power in find("power", claim.right)) if claim else ():
            with self._budget() as budget:
                if claim and exponent.name.startswith(HOLE):
                    one, other = (scalar(base, self._instance(claim, budget, at), budget) for at in (0, 1))
                    found[exponent.name] = one, other
        return found

    def _rewritten(self, sides: Sequence[Side], relation: str) -> Task:
        lines = [Line(side) for side in sides]
        left = lines[0] if self.task.source else self.task.left
        return replace(self.task, left=left, relation=relation, right=lines[-1])

    @contextmanager
    def _budget(self) -> Iterator[Budget]:
        """A computation that has no value, or takes too long, is abandoned."""
        budget = Budget(_OPERATIONS_A_TRIAL)
        with suppress(Unusable, OverLimit, Uncomputable):
            yield budget
        self.spent += _OPERATIONS_A_TRIAL - budget.left
        self._kept += _OPERATIONS_A_TRIAL - budget.left
        if self._kept > VALUES_KEPT:
            self._scratch, self._kept = {}, 0

    def _instance(self, claim: Claim, budget: Budget, later: int = 0) -> Instance:
        """The counterexample, or the one after it. Raises `Unusable`."""
        example = self.failure.trial.counterexample if self.failure.trial else None
        # A signed instance may refute a step that only needs positive values.
        first, mode = (example.number, example.mode) if example and not example.mode.signed else (0, TAME)
        instance = self.bench.prepared(claim, self.bench.instance(first + later, mode), budget)
        if instance not in self._scratch:
            self._scratch[instance] = instance.but()
        return self._scratch[instance]

    def _claim(self, task: Task, exact: bool = False) -> Claim | None:
        if not self._retyper.is_primed:
            self._posed(self.task, exact)
            self._retyper.is_primed = True
        return self._posed(task, exact)

    def _posed(self, task: Task, exact: bool) -> Claim | None:
        failure = self.failure
        reading, mended = failure.reading, failure.plan.mended
        assumed = tuple((known.left.term(mended), known.right.term(mended)) for known in failure.assumed)
        try:
            asked = next(islice(task.questions(reading, mended), failure.variant, None), None)
            if asked is None:
                return None
            self.spent += _TYPING * (asked.question.left.size + asked.question.right.size)
            question = replace(asked.question, assumed=assumed) if assumed else asked.question
            claim = pose(question, reading.setting, failure.plan, self.kinds, self._retyper).claim
        except (ParseError, Unreadable, TooLarge, ShapeError):
            return None
        self.spent += _TYPING * sum(term.size for term in claim.terms) // 2
        return rounded(claim, asked.rounding) if asked.rounding and not exact else claim

    def _merges_sizes(self, claim: Claim) -> bool:
        """An edit such as `Q^2` must not pass by making a matrix of the line before square."""

        def sizes(asked: Claim) -> int:
            earlier = asked.premises[-1] if self.task.source else (asked.left,)
            return len({part for part in find("variable", *earlier) if "size" in part.tags})

        return self.failure.posed is not None and sizes(claim) < sizes(self.failure.posed.claim)

    def _on_counterexample(self, claim: Claim) -> Seen | None:
        """None if it cannot be computed."""
        with self._budget() as budget:
            try:
                return TESTS[claim.relation](Probe(claim, self._instance(claim, budget), budget))
            except Unusable:
                return Seen.IDLE
        return None

    def _passes(self, task: Task) -> bool:
        tried = attempt(task, self.failure, self.kinds, _OPERATIONS_A_TRIAL)
        if tried is None or tried.posed is None or tried.trial is None:
            return False
        claim = tried.posed.claim
        # Whoever writes `|x|` does not take `x` to be positive.
        minds_signs = self.failure.status is Status.FAILS_IF_NEGATIVE or any(
            part.name in ("abs", "sign") for part in find("apply", *claim.terms)
        )
        if tried.status is not Status.HOLDS and (minds_signs or tried.status is not Status.FAILS_IF_NEGATIVE):
            return False
        if self._merges_sizes(claim) or is_vacuous(tried):
            return False
        # An edit that makes everything zero, or an equation's sides the same, mends nothing.
        is_idle = not tried.trial.passed and bool(claim.right.free and claim.left.free)
        source = tried.asked.question.source
        if source is None or is_idle or source[0] is source[1]:
            return not is_idle
        # Nor is it a sign of a slip that the line could be turned into some other known equation.
        premises = () if self.is_wrong else claim.premises[:-1]
        return self.bench.test(replace(claim, premises=premises)).status is not Status.HOLDS
