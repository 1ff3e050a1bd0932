"""Try a step under ever more of its context, and under the other readings of its notation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from checker.context.facts import Equation, Facts, Key, Kind, Origin
from checker.elaborate.lines import Derivation, Line, Reading
from checker.elaborate.questions import Asked, ask_derived, ask_link
from checker.elaborate.rounding import rounded
from checker.findings import Place
from checker.meaning.dimensions import ShapeError
from checker.meaning.learning import can_be_assumed
from checker.meaning.matching import may_unfold
from checker.meaning.plan import EVERYTHING, Plan
from checker.meaning.posing import Posed, Question, pose
from checker.meaning.randomness import is_about_chance
from checker.meaning.reading.cursor import PastLimit, Unreadable
from checker.meaning.unfolding import TooLarge
from checker.numeric.evaluator import Budget
from checker.numeric.instance import TAME
from checker.numeric.trials import OPERATIONS, Status, Trial
from checker.operators.arithmetic import is_zero
from checker.operators.values import OverLimit, Uncomputable, Unusable, magnitude
from checker.proof.prover import prove
from checker.syntax.parser import ParseError
from checker.terms.names import is_internal
from checker.terms.term import ONE, Term, find

_PLANS = (
    Plan(),
    Plan(depth=1),
    Plan(depth=EVERYTHING),
    Plan(depth=2),
    Plan(depth=EVERYTHING, first=True),
    Plan(depth=EVERYTHING, models=True),
    Plan(models=True),
    Plan(depth=1, models=True),
)
_EXPLICIT_PLANS = (Plan(explicit=True), Plan(depth=EVERYTHING, models=True, explicit=True))
_PLANS_FOR_OTHER_READINGS = (Plan(), Plan(depth=EVERYTHING), Plan(depth=1))
_NOTHING = 1e-12
_MAX_FLIPS = 6
# Only these doubts can explain a name that a line brings in.
_RENAMING = (
    *("fonts", "index-above", "information", "identity", "pi", "euler", "standard", "kronecker"),
    *("expectation", "call", "parameters", "named-measure", "subsets", "transpose-T"),
    *("imaginary", "pseudoinverse", "conjugate", "adjoint", "basis vector"),
)
_OPERATIONS_A_STEP = 70_000
# An equation with more names that the one before lacks does not come from it alone.
_NEW_NAMES = 2


@dataclass(frozen=True)
class Task:
    """`left relation right`: an identity, or an equation that follows from `source`."""

    left: Line
    relation: str
    right: Line
    source: tuple[Line, Line] | None = None
    head: Line | None = None
    loose: bool = False
    # The labels that its reason, or the sentence before it, cites.
    cites: tuple[str, ...] = ()
    # The other roots, in `x = 1 or x = 2`.
    alternatives: tuple[Line, ...] = ()
    # A sum or an integral that is to be taken of the right side.
    total: Term | None = None

    @property
    def lines(self) -> tuple[Line, ...]:
        return (*(self.source or ()), self.left, self.right)

    def questions(self, reading: Reading, mended: bool) -> Iterator[Asked]:
        right = reading.term(self.right)
        right = self.total.with_args([*self.total.args[:2], right]) if self.total else right
        if self.source:
            one, other = (reading.term(line, mended) for line in self.source)
            return ask_derived(
                (one, other), reading.term(self.left), [right, *map(reading.term, self.alternatives)]
            )
        head = reading.attempt(self.head) if self.head else None
        facts = reading.derivation.facts
        return ask_link(reading.term(self.left, mended), self.relation, right, head, self.loose, facts)


@dataclass(frozen=True)
class Attempt:
    reading: Reading
    plan: Plan
    # Which of the task's questions it put.
    variant: int
    asked: Asked
    assumed: tuple[Equation, ...] = ()
    posed: Posed | None = None
    trial: Trial | None = None
    shape_error: str = ""

    @property
    def status(self) -> Status:
        return self.trial.status if self.trial else Status.UNDECIDED

    @property
    def mistake(self) -> Place | None:
        found = [self.posed.mistake if self.posed else None, *(equation.mistake for equation in self.assumed)]
        return next(filter(None, found), None)

    @property
    def used(self) -> tuple[Origin, ...]:
        """Where each fact that it was put with was stated."""
        return (*(self.posed.used if self.posed else ()), *(equation.origin for equation in self.assumed))

    def strangers(self) -> tuple[frozenset[str], frozenset[str]]:
        """The names that the step brings in, and those that it loses."""
        if self.posed:
            claim = self.posed.claim
            source = claim.premises[-1] if self.asked.question.source else None
            old, new = (source, (claim.left, claim.right)) if source else ((claim.left,), (claim.right,))
        else:
            question = self.asked.question
            old, new = (
                (question.source, (question.left, question.right))
                if question.source
                else ((question.left,), (question.right,))
            )
        before, after = _names(old), _names(new)
        return after - before, before - after


def _names(terms: Sequence[Term]) -> frozenset[str]:
    return frozenset(name for term in terms for name in term.free if not is_internal(name))


@dataclass
class Outcome:
    success: Attempt | None = None
    # It held, but only for positive values, or only under an excuse.
    partial: Attempt | None = None
    failures: list[Attempt] = field(default_factory=list)
    # Why some attempt came to nothing: a code, the cause, and what it is about.
    obstacles: list[tuple[str, str, str | None]] = field(default_factory=list)

    @property
    def is_unfinished(self) -> bool:
        return any(code == "too-large" for code, _, _ in self.obstacles)


def attempt(
    task: Task, like: Attempt, fixed: dict[Key, Kind] | None = None, operations: int = OPERATIONS
) -> Attempt | None:
    """Put another task, or another plan, the way that `like` was put."""
    try:
        asked = next(
            (
                asked
                for at, asked in enumerate(task.questions(like.reading, like.plan.mended))
                if at == like.variant
            ),
            None,
        )
        if asked is None:
            return None
        return _put(replace(like, asked=asked, posed=None, trial=None, shape_error=""), fixed, operations)
    except (ParseError, Unreadable, TooLarge):
        return None


def unput(derivation: Derivation, plan: Plan) -> Attempt:
    """A way to put a task, for one that has no attempt of its own to be like."""
    return Attempt(derivation.reading(), plan, 0, Asked(Question(ONE, "=", ONE)))


def _put(blank: Attempt, fixed: dict[Key, Kind] | None = None, operations: int = OPERATIONS) -> Attempt:
    mended = blank.plan.mended
    assumed = tuple((equation.left.term(mended), equation.right.term(mended)) for equation in blank.assumed)
    try:
        posed = pose(replace(blank.asked.question, assumed=assumed), blank.reading.setting, blank.plan, fixed)
    except ShapeError as error:
        return replace(blank, shape_error=str(error))
    if blank.asked.rounding:
        posed = replace(posed, claim=rounded(posed.claim, blank.asked.rounding))
    tried = replace(blank, posed=posed)
    if blank.asked.question.source and not assumed and len(tried.strangers()[0]) > _NEW_NAMES:
        return replace(tried, trial=Trial(Status.FAILS))
    trial = blank.reading.derivation.bench.test(posed.claim, operations)
    if trial.reason[0] == "too-large" and len(trial.passed) >= 2 and prove(posed.claim):
        # A proof does the work of the instances that there was no budget for.
        trial = Trial(Status.HOLDS, trial.passed)
    return replace(tried, trial=trial)


class _Search:
    def __init__(self, task: Task, derivation: Derivation, mended: bool, patience: int) -> None:
        self.task, self.derivation, self.mended = task, derivation, mended
        self.outcome, self.patience = Outcome(), patience
        self.seen: set[object] = set()
        self.allowance = derivation.bench.spent + patience * _OPERATIONS_A_STEP

    @property
    def exhausted(self) -> bool:
        return self.derivation.bench.spent > self.allowance

    def tries(self, reading: Reading, plans: Sequence[Plan], assumed: tuple[Equation, ...] = ()) -> bool:
        outcome, is_default = self.outcome, reading is self.derivation.reading()
        try:
            questions = list(self.task.questions(reading, self.mended))
        except (ParseError, Unreadable) as error:
            outcome.obstacles += [_obstacle(error)] if is_default else []
            return False
        terms = [side for asked in questions[:1] for side in asked.question.sides]
        if not assumed and not any(_has_context(term, self.derivation.facts) for term in terms):
            plans = [plan for plan in plans if not plan.depth and not plan.models]
        for plan in plans:
            for variant, asked in enumerate(questions):
                if self.exhausted:
                    outcome.obstacles.append(("too-large", "computing it takes too many operations", None))
                    return False
                try:
                    blank = Attempt(reading, replace(plan, mended=self.mended), variant, asked, assumed)
                    tried = _put(blank, operations=self.patience * OPERATIONS)
                except (Unreadable, TooLarge) as error:
                    outcome.obstacles.append(_obstacle(error))
                    continue
                if self.record(tried, is_default):
                    return True
        return False

    def record(self, tried: Attempt, is_default: bool) -> bool:
        outcome = self.outcome
        key = tried.posed.claim if tried.posed else tried.shape_error
        if key in self.seen:
            return False
        self.seen.add(key)
        if tried.status is Status.HOLDS and is_vacuous(tried):
            return False
        if tried.status is Status.HOLDS and not tried.asked.excuse:
            outcome.success = tried
        elif tried.status in (Status.HOLDS, Status.FAILS_IF_NEGATIVE):
            outcome.partial = outcome.partial or tried
        elif tried.status is Status.FAILS or tried.shape_error:
            outcome.failures.append(tried)
        elif tried.trial and tried.trial.passed and tried.trial.reason[0] == "undecided":
            # It holds but for a single point, or but for values at which a side has none.
            excused = replace(tried.asked, excuse=tried.asked.excuse or tried.trial.reason[1])
            outcome.partial = outcome.partial or replace(tried, asked=excused)
        elif tried.trial and is_default:
            outcome.obstacles.append((*tried.trial.reason, None))

        return outcome.success is not None


def _only_at_zero(tried: Attempt) -> bool:
    """Earlier equations that do not belong together are met by making a symbol zero, where much is true."""
    if tried.posed is None or not tried.posed.claim.premises:
        return False
    claim = tried.posed.claim
    sides = [(claim.left, claim.right), *claim.premises]
    said = {
        name
        for one, other in sides
        for zero, rest in ((one, other), (other, one))
        if is_zero(zero) and len(rest.free) == 1 and "function" not in rest.ops
        for name in rest.free
    }
    bench = tried.reading.derivation.bench
    try:
        solved = [bench.prepared(claim, bench.instance(at, TAME), Budget(OPERATIONS)) for at in (0, 1)]
    except (Unusable, OverLimit, Uncomputable):
        return False
    one, other = (
        {cell for cell, value in at.overrides.items() if magnitude(value) < _NOTHING} for at in solved
    )
    return any(
        name in (claim.left.free | claim.right.free) - said and not indices
        for name, indices, *_ in one & other
    )


def _anything_solves(tried: Attempt) -> bool:
    """A solution was put into an equation that the facts have made an identity."""
    if tried.asked.unsolved is None:
        return False
    plain = _put(replace(tried, asked=Asked(tried.asked.unsolved), posed=None, trial=None))
    return plain.status is Status.HOLDS


def _emptied_by_a_value(tried: Attempt) -> bool:
    """Under a stale `t = 0`, any two sums up to `t` agree."""
    if tried.trial is None or tried.trial.passed or not all(side.free for side in tried.asked.question.sides):
        return False
    return any(one.is_value for one in tried.reading.derivation.facts.definitions_from(tried.used))


def is_vacuous(tried: Attempt) -> bool:
    """It holds, but could not have failed."""
    return _only_at_zero(tried) or _anything_solves(tried) or _emptied_by_a_value(tried)


def _has_context(term: Term, facts: Facts) -> bool:
    """Whether anything that the text says could change how the term is put."""
    return is_about_chance(term) or may_unfold(term, facts)


def _obstacle(error: Exception) -> tuple[str, str, str | None]:
    if isinstance(error, ParseError):
        return error.code, str(error), error.subject
    if isinstance(error, TooLarge | PastLimit):
        return "too-large", str(error), None
    return "notation", str(error), str(error)


def settle(
    task: Task, derivation: Derivation, mended: bool = True, thorough: bool = True, patience: int = 1
) -> Outcome:
    search, reading = _Search(task, derivation, mended, patience), derivation.reading()
    outcome = search.outcome
    if search.tries(reading, _PLANS if thorough else _PLANS[:3]):
        return outcome
    terms = [term for line in task.lines if (term := reading.attempt(line, mended))]
    integrates = any("integral" in term.ops or is_about_chance(term) for term in terms)
    integrates |= any("#measure" in tried.posed.claim.left.free for tried in outcome.failures if tried.posed)
    if integrates and search.tries(reading, _EXPLICIT_PLANS) or not thorough:
        return outcome
    comes = min(
        (tried.strangers()[0] for tried in outcome.failures if tried.posed), key=len, default=frozenset()
    )
    doubts = _worth_flipping(reading.doubts(task.lines), terms)
    doubts = [doubt for doubt in doubts if not comes or doubt.startswith(_RENAMING)]
    for doubt in doubts[: _MAX_FLIPS // (2 if task.source else 1)] if len(comes) < 4 else ():
        plans = _PLANS_FOR_OTHER_READINGS + _EXPLICIT_PLANS[:1] * (
            integrates and doubt.startswith(("standard", "wide", "scale"))
        )
        if search.tries(derivation.reading(doubt), plans):
            return outcome
    for assumed in _assumptions(task, derivation, outcome):
        about = _names([side.written for equation in assumed for side in (equation.left, equation.right)])
        if comes and about.isdisjoint(comes):
            continue
        if search.tries(reading, (Plan(), Plan(depth=EVERYTHING)), assumed):
            break
    return outcome


def _worth_flipping(doubts: list[str], terms: list[Term]) -> list[str]:
    """Where no logarithm meets a bare number or an exponential, its base cannot matter."""
    numeric = any(
        "div" in term.ops and "apply" in term.ops and "sum" in term.ops or not term.free for term in terms
    )
    return [
        doubt
        for doubt in doubts
        if doubt != "pi" or len(doubts) < 4
        if doubt != "log10" or not any(t.free for t in terms)
        if doubt != "log2" or numeric
        if doubt not in ("parameters", "named-measure") or _are_idle_parameters(terms)
    ]


def _are_idle_parameters(terms: list[Term]) -> bool:
    """They may be left out only if they are all of one model, and nothing varies them."""
    lists = [frozenset(part.args[2:]) for part in find("probability", *terms)]
    parameters = frozenset[Term]().union(*lists)
    varied = {name for part in find("derivative", *terms) for name in part.args[0].free}
    return (not lists or parameters in lists) and all(varied.isdisjoint(one.free) for one in parameters)


def _assumptions(task: Task, derivation: Derivation, outcome: Outcome) -> list[tuple[Equation, ...]]:
    """The earlier equations that are about this step's symbols: each alone, then all together."""
    facts, reading = derivation.facts, derivation.reading()
    posed = [tried.posed.claim for tried in outcome.failures if tried.posed and tried.reading is reading]
    if not posed:
        return []
    names = _names(
        [term for line in task.lines if (term := reading.attempt(line))]
        + [t for claim in posed for t in claim.terms]
    )
    own = {line.version.written for line in task.source or () if line.version}
    chosen = [(False, 0, equation) for equation in _cited(task, facts) if equation.left.written not in own]
    for equation in reversed(facts.equations):
        about = _names([equation.left.written, equation.right.written])
        is_spent = equation.stationary and (reading.setting.held or facts.distance(equation.origin) > 2)
        if (
            about
            and not is_spent
            and equation.left.written not in own
            and len(about - names) <= (len(about) > 3)
        ):
            chosen.append((True, len(about - names), equation))
    best = [equation for *_, equation in sorted(chosen, key=lambda entry: entry[:2])[:3]]
    return [(equation,) for equation in best] + [tuple(best)] * (len(best) > 1)


def _cited(task: Task, facts: Facts) -> Iterator[Equation]:
    for known in (known for label in task.cites for known in facts.labelled.get(label, ())):
        left, right = known.left.version, known.right.version
        if left and right and not known.stationary and can_be_assumed(left.written, right.written):
            yield Equation(left, right, known.origin)


def holds(task: Task, derivation: Derivation) -> bool:
    return settle(task, derivation, thorough=False).success is not None
