"""The first link of a chain: a definition, an identity, a premise, or a consequence of an equation."""

from dataclasses import replace

from checker.context.facts import Facts
from checker.context.languages import words
from checker.engine.judgement import Judgement
from checker.engine.mending import Case
from checker.engine.thread import Source, Thread, is_slope
from checker.findings import Verdict
from checker.meaning.learning import head_of, is_defined
from checker.meaning.linear import is_zero
from checker.meaning.matching import definitions_for
from checker.steps.model import Statement
from checker.terms.term import Term, walk
from checker.verdicts.settling import Outcome

# An opening equation may be a new assumption, so only the plainest slips are reported in it.
_REDEFINITION_SLIPS = frozenset({"sign", "exponent", "limit", "transpose", "operator"})
_PLAIN_SLIPS = _REDEFINITION_SLIPS | {"factor", "inverse", "function", "number", "bracket"}
_ALL_SLIPS = _PLAIN_SLIPS | {"index", "symbol", "off-by-one", "order", "conditioning", "term"}
# Nobody postulates the value of one of these: they are computed.
_COMPUTED = frozenset({"derivative", "slope", "sum", "product", "integral", "limit", "expect"})
_MESSAGES = {
    "definition": "a definition",
    "assumption": "an assumption",
    "update": "an update rule",
    "equation": "an equation to solve",
}


def given(code: str) -> Judgement:
    return Judgement(Verdict.GIVEN, code, _MESSAGES[code])


def is_new_name(term: Term, facts: Facts) -> bool:
    found = head_of(term)
    return found is not None and found[0].op != "probability" and not is_defined(found[0], facts)


class Opening:
    def __init__(self, case: Case, statement: Statement, thread: Thread, lead: str) -> None:
        self.case, self.thread, self.facts, self.blame = case, thread, thread.facts, thread.blame
        self.reading = case.derivation.reading()
        self.arrow = bool(statement.connective)
        self.assumes = bool(words("assumes").search(lead)) and not self.arrow and statement.row <= 1
        # The equation that it turned out to come from.
        self.source: Source | None = None

    def judge(self) -> Judgement:
        case, task, relation = self.case, self.case.task, self.case.link.relation
        left, right = self.reading.attempt(task.left), self.reading.attempt(task.right)
        is_new = left is not None and is_new_name(left, self.facts)
        if left is None or right is None:
            return given("definition") if is_new or relation == ":=" else self.blame.judge(case)
        is_update = left.op == "symbol" and left in walk(right)
        outcome = Outcome()
        if not (is_new or is_update) or "probability" in right.ops and left.op != "symbol":
            judgement, outcome = self.blame.verify(case)
            if judgement:
                return self.unless_restated(judgement)
        failed: list[tuple[Case, Outcome, Source]] = []
        sources = self.thread.sources_for(left, right, self.reading, task.cites, self.arrow)
        for source in sources if relation == "=" else ():
            derived = replace(case, task=replace(task, source=(source.left, source.right)), bypass=None)
            is_near = self.arrow or source.stationary or self.facts.age - source.origin.age <= 1
            judgement, attempts = self.blame.verify(derived, thorough=is_near and not failed)
            if judgement:
                self.source = source
                return judgement
            failed.append((derived, attempts, source))
        if is_update and not self.arrow:
            return given("update")
        if relation in (":=", "=:"):
            return given("definition")
        doubt = None
        if not (is_new or is_update) and relation in ("=", "propto") and not is_zero(right):
            doubt = self.blame.diagnose(replace(case, only=self.reportable(left, right)), outcome)
            if doubt.verdict is not Verdict.UNCHECKED:
                return doubt
        for derived, attempts, source in failed[:2]:
            distance = self.facts.age - source.origin.age
            if (self.arrow or distance <= 1 or source.stationary) and not self.assumes:
                judgement = self.blame.diagnose(derived, attempts)
                if (
                    judgement.verdict is not Verdict.UNCHECKED
                    or (self.arrow or not distance)
                    and self.is_move(judgement, left)
                ):
                    self.source = source
                    return judgement
        if code := self.premise(left, right, doubt):
            return given(code)
        return doubt or self.blame.diagnose(replace(case, only=frozenset()), outcome)

    def is_move(self, judgement: Judgement, left: Term) -> bool:
        """Whether an equation that does not follow still looks meant to."""
        comes = judgement.attempt.strangers()[0] if judgement.attempt else frozenset("?")
        return not is_new_name(left, self.facts) and (self.arrow or not comes)

    def reportable(self, left: Term, right: Term) -> frozenset[str]:
        found = head_of(left)
        known = next(definitions_for(found[0], self.facts), None) if found else None
        if known:
            fresh = known[0].origin.section == self.facts.section and not self.assumes
            return _REDEFINITION_SLIPS if fresh else frozenset()
        if not left.free and right.free:
            return frozenset()
        return _PLAIN_SLIPS if _COMPUTED.isdisjoint(left.ops) else _ALL_SLIPS

    def premise(self, left: Term, right: Term, doubt: Judgement | None) -> str | None:
        """Why the equation claims nothing, if it does not."""
        found = head_of(left)
        if is_new_name(left, self.facts):
            return "definition"
        if self.assumes or self.case.link.relation[0] in "<>":
            return "definition" if found else "assumption"
        if is_zero(left) or is_zero(right):
            return "equation"
        tried = doubt.attempt if doubt else None
        if tried is None or tried.posed is None:
            return None
        comes, goes = tried.strangers()
        if found and is_defined(found[0], self.facts):
            # A second `L = ...` is a claim when it uses the same symbols.
            return "definition" if comes and goes else None
        if found or is_slope(left) and "function" in tried.posed.claim.left.ops:
            return "definition" if comes else None
        return (
            "equation"
            if _COMPUTED.isdisjoint(left.ops | right.ops) and comes and not tried.posed.used
            else None
        )

    def unless_restated(self, judgement: Judgement) -> Judgement:
        """Repeating an earlier equation word for word verifies nothing."""
        tried = judgement.attempt
        if tried is None or not tried.plan.depth or judgement.carries:
            return judgement
        question = tried.asked.question
        known = next(definitions_for(question.left, self.facts), None)
        if known and known[0].head is question.left and known[0].versions[0].written is question.right:
            return replace(given("definition"), message="it repeats an earlier equation")
        return judgement
