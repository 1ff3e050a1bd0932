"""Put each explanation of one link to the test: it holds, it follows, it is a premise, or it is a slip."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from checker.context.facts import Origin, Standing
from checker.diagnose import advice
from checker.diagnose.blame import unless_repeated, verify
from checker.diagnose.clues import odds_of
from checker.diagnose.decision import decide, given, resting_on
from checker.diagnose.densities import judge_density
from checker.diagnose.judgement import Judgement
from checker.diagnose.premises import is_new_name, link_premise, opening_premise
from checker.diagnose.roots import added_root, dropped_root
from checker.diagnose.setting_clues import is_evaluation
from checker.diagnose.slips import Slip, best_slip
from checker.diagnose.solutions import by_substitution
from checker.diagnose.type_errors import with_defects
from checker.elaborate.asymptotics import is_expansion
from checker.elaborate.lines import Line
from checker.elaborate.widening import Outcome
from checker.findings import SUSPECT_FROM, Verdict
from checker.meaning.learning import head_of
from checker.meaning.matching import definitions_for, is_unrolled
from checker.operators.arithmetic import is_zero
from checker.repair.case import Case
from checker.terms.term import ZERO, Term, walk


@dataclass(frozen=True)
class Source:
    """An equation that a later one may be derived from."""

    left: Line
    right: Line
    origin: Origin
    # It is a derivative set to zero, whether or not the text writes the zero.
    stationary: bool = False
    cited: bool = False

    @property
    def is_implied(self) -> bool:
        """The text gives only a function, and speaks of its optimum."""
        return self.stationary and not self.left.side

    @property
    def text(self) -> str:
        if self.is_implied:
            return self.origin.text
        return " = ".join(line.side.text if line.side else "0" for line in (self.left, self.right))


def judge_link(case: Case) -> Judgement:
    """A link after the first of its chain."""
    task, reading = case.task, case.derivation.reading()
    judgement, outcome = verify(case)
    if judgement:
        return with_defects(judgement, case)
    head, before, after = (
        reading.attempt(line) if line else None for line in (task.head, task.left, task.right)
    )
    if before and after and task.relation == "=" and head and is_zero(head):
        # `0 = a = b` is an equation being solved, and a later row may drop a factor.
        zero = Line.of(ZERO)
        solving = replace(case, task=replace(task, source=(task.left, zero), left=zero))
        if solved := verify(solving, thorough=False)[0]:
            return replace(solved, task=task)
    premise = link_premise(case, head, before, after) if before and after else None
    return _finished(
        case, premise or advice.excused(case, outcome) or decide(case, outcome, best_slip(case, outcome))
    )


def _finished(case: Case, judgement: Judgement) -> Judgement:
    facts = case.derivation.facts
    return unless_repeated(with_defects(unless_repeated(judgement, facts), case), facts)


class Opening:
    """The first link of a chain: a definition, an identity, a premise, or a consequence of an equation."""

    def __init__(self, case: Case, sources_for: Callable[[Term, Term], Sequence[Source]]) -> None:
        self.case, self.facts, self.sources_for = case, case.derivation.facts, sources_for
        self.arrow = "arrow" in case.cues
        # The equation that it turned out to come from.
        self.source: Source | None = None

    def judge(self) -> Judgement:
        judgement, reading = self._judged(), self.case.derivation.reading()
        left, right = reading.attempt(self.case.task.left), reading.attempt(self.case.task.right)
        is_equation = self.case.link.relation in ("=", ":=")
        if judgement.is_open and left and right and is_equation and not judgement.carries:
            judgement = judge_density(self.case, left, right, judgement)
        return _finished(self.case, judgement)

    def _judged(self) -> Judgement:
        case, task, relation = self.case, self.case.task, self.case.link.relation
        reading = case.derivation.reading()
        left, right = reading.attempt(task.left), reading.attempt(task.right)
        is_new = left is not None and is_new_name(left, self.facts)
        if left is None or right is None:
            if is_new or relation == ":=":
                return given("definition", "the name is new" * is_new)
            judgement, outcome = verify(case)
            return judgement or decide(case, outcome, best_slip(case, outcome))
        is_update = left.op == "symbol" and left in walk(right)
        is_claim = not (is_new or is_update) or is_expansion(left, relation, right)
        is_claim |= left.name in right.free and is_unrolled(left, self.facts)
        identity, outcome = None, Outcome()
        if is_claim or "probability" in right.ops and left.op != "symbol":
            identity, outcome = verify(case)
        sources = self.sources_for(left, right) if relation == "=" else ()
        if identity and not _leans_on_the_row_above(identity, left, sources, self):
            return self._unless_restated(identity)
        failed: list[tuple[Case, Outcome, Source]] = []
        for source in sources:
            if self.arrow and source is not sources[0] and self._repeats(source):
                # The arrow says that it comes from the line before, and not that it was asked for earlier.
                continue
            derived = self._from(source)
            judgement, attempts = verify(derived, thorough=self._is_near(source) and not failed)
            if judgement and source.is_implied and "zero" not in case.cues:
                # A zero slope does not show which kind of optimum it is.
                return given("definition", "the slope is zero there")
            if judgement:
                self.source, judgement = source, resting_on(judgement, [source.origin])
                return "equivalence" in case.cues and added_root(derived, judgement) or judgement
            failed.append((derived, attempts, source))
        if identity:
            return self._unless_restated(identity)
        if self.arrow and failed and (partly := dropped_root(*failed[0][:2])):
            self.source = failed[0][2]
            return partly
        answer = self._as_an_answer(left, right, [source for *_, source in failed])
        if answer and answer.verdict is Verdict.TESTED:
            return answer
        if is_update and not self.arrow:
            return (
                given("equation", "an arrow leads on from it") if "leads on" in case.cues else given("update")
            )
        if relation in (":=", "=:"):
            return given("definition")
        weighed = self._weighed(left, right, outcome if is_claim else None, failed)
        if answer and (answer.suspicion or 0) > (weighed.suspicion or 0) and not weighed.repairs:
            self.source = None
            return answer
        return weighed

    def _as_an_answer(self, name: Term, value: Term, sources: Sequence[Source]) -> Judgement | None:
        for source in sources[:1] if "solution" in self.case.cues else ():
            if source.left.side and source.right.side and not source.stationary:
                return by_substitution(self.case, name, value, (source.left.side, source.right.side))
        return None

    def _from(self, source: Source) -> Case:
        case = self.case
        cues = {"cites source"} if source.cited else set()
        cues |= {"doubtful source"} if source.origin.is_doubtful else set()
        cues |= {"next to source"} if self.facts.distance(source.origin) <= 1 else set()
        one, other = map(case.derivation.reading().attempt, (source.left, source.right))
        # `v = r + P v` was taken for an update, so nothing has checked it.
        cues |= {"doubtful line"} if one and other and one in walk(other) else set()
        cues |= {"stationary source"} if source.stationary else set()
        task = replace(case.task, source=(source.left, source.right))
        return replace(
            case, task=task, bypass=None, basis=source.origin, cues=case.cues - {"cites source"} | cues
        )

    def _repeats(self, source: Source) -> bool:
        task, read = self.case.task, self.case.derivation.reading().attempt
        return (read(source.left), read(source.right)) == (read(task.left), read(task.right))

    def _is_near(self, source: Source) -> bool:
        return self.arrow or source.cited or source.stationary or self.facts.distance(source.origin) <= 1

    def _weighed(
        self, left: Term, right: Term, outcome: Outcome | None, failed: list[tuple[Case, Outcome, Source]]
    ) -> Judgement:
        """The best case for a slip, as an identity or a consequence, against the reason to accept it."""
        case = self.case
        excuse = advice.excused(case, outcome) if outcome else None
        is_claim = not is_zero(right) or is_evaluation(left, right, self.facts)
        own = best_slip(case, outcome) if outcome and not excuse and is_claim else None
        premise = opening_premise(
            case, left, right, own.attempt if own else excuse.attempt if excuse else None
        )
        if own and "worked-out" in own.clues and "said-to-be-assumed" not in own.clues:
            premise = None
        # An arrow from the row above leaves no doubt about the source.
        is_led = self.arrow and any(not self.facts.distance(source.origin) for *_, source in failed[:1])
        derived = [
            (slip, attempts, source)
            for other, attempts, source in failed[: 1 if is_led else 2]
            if self._is_near(source) and (slip := best_slip(other, attempts))
        ]
        best = max(derived, key=lambda found: found[0].odds, default=None)
        if best and (own is None or best[0].odds > own.odds or self.arrow and not own.repairs):
            slip, attempts, source = best
            is_move = self._is_move(slip, source, left)
            judgement = decide(slip.case, attempts, slip, None if is_move else premise)
            if is_move or judgement.verdict in (Verdict.WRONG, Verdict.CONDITIONAL):
                self.source = source
                return judgement
            if slip.odds >= odds_of(SUSPECT_FROM):
                self.source = source
                return replace(judgement, task=slip.case.task)
        if own is None and excuse:
            return premise or excuse
        return decide(case, outcome or Outcome(), own, premise)

    def _is_move(self, slip: Slip, source: Source, left: Term) -> bool:
        """Whether an equation that does not follow still looks meant to."""
        if "said-to-be-assumed" in slip.clues or "sibling" in slip.clues:
            return False
        keeps_names = not slip.attempt.strangers()[0]
        if is_new_name(left, self.facts):
            return self.arrow and keeps_names
        return self.arrow or keeps_names and not self.facts.distance(source.origin)

    def _unless_restated(self, judgement: Judgement) -> Judgement:
        """Repeating an earlier equation word for word verifies nothing, unless that one was verified."""
        tried = judgement.attempt
        if tried is None or not tried.plan.depth or judgement.carries:
            return judgement
        question = tried.asked.question
        known = next((known for known, _ in definitions_for(question.left, self.facts)), None)
        if known and known.head is question.left and known.versions[0].written is question.right:
            is_verified = known.origin.standing is Standing.VERIFIED
            return judgement if is_verified else given("definition", "it repeats an earlier equation")
        return judgement


def _leans_on_the_row_above(
    identity: Judgement, left: Term, sources: Sequence[Source], opening: Opening
) -> bool:
    """A row that needs the equation above it is derived from that equation."""
    tried = identity.attempt
    leans = tried is not None and bool(tried.assumed or tried.plan.depth)
    return leans and not head_of(left) and any(not opening.facts.distance(one.origin) for one in sources[:1])
