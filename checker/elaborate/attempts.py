"""One way to put a step to the test: under one reading, and with so much of its context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from checker.context.facts import Equation, Key, Kind, Origin
from checker.elaborate.lines import Derivation, Line, Reading
from checker.elaborate.questions import Asked, ask_derived, ask_link
from checker.elaborate.rounding import rounded
from checker.findings import Place
from checker.meaning.dimensions import ShapeError
from checker.meaning.plan import Plan
from checker.meaning.posing import Posed, Question, pose
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.unfolding import TooLarge
from checker.numeric.trials import OPERATIONS, Status, Trial
from checker.proof.prover import prove
from checker.steps.model import Side
from checker.syntax.parser import ParseError
from checker.syntax.tree import Node, descend
from checker.terms.names import is_internal
from checker.terms.term import ONE, Term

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

    @property
    def own(self) -> list[Line]:
        """The lines that it adds: both sides of a derived equation, and the right side of a link."""
        return [self.left, self.right] if self.source else [self.right]

    @property
    def own_sides(self) -> list[Side]:
        return [line.side for line in self.own if line.side]

    @property
    def nodes(self) -> list[Node]:
        """All that is written in its lines, at any depth."""
        return [node for line in self.lines if line.side for node in descend(line.side.nodes)]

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
        before, after = names_in(old), names_in(new)
        return after - before, before - after


def names_in(terms: Sequence[Term]) -> frozenset[str]:
    return frozenset(name for term in terms for name in term.free if not is_internal(name))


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
        return put(replace(like, asked=asked, posed=None, trial=None, shape_error=""), fixed, operations)
    except (ParseError, Unreadable, TooLarge):
        return None


def unput(derivation: Derivation, plan: Plan) -> Attempt:
    """A way to put a task, for one that has no attempt of its own to be like."""
    return Attempt(derivation.reading(), plan, 0, Asked(Question(ONE, "=", ONE)))


def put(blank: Attempt, fixed: dict[Key, Kind] | None = None, operations: int = OPERATIONS) -> Attempt:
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
