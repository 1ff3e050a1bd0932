"""The first link of a chain: a definition, an identity, a premise, or a consequence of an equation."""

from dataclasses import replace

from checker.context.facts import Facts, key_of
from checker.context.languages import words
from checker.elaborate.attempts import Outcome
from checker.engine.evidence import are_siblings
from checker.engine.judgement import Judgement
from checker.engine.mending import Case
from checker.engine.roots import added_root, dropped_root
from checker.engine.thread import Source, Thread, is_slope
from checker.findings import Verdict
from checker.meaning.learning import head_of, is_defined, undefined_subject
from checker.meaning.linear import is_zero
from checker.meaning.matching import definitions_for
from checker.steps.model import Statement
from checker.terms.term import Term, find, walk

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
        statements = case.derivation.statements
        # An arrow leads from it to the next equation.
        self.leads_on = (
            len(statement.links) == 1
            and any(one.connective for one in statements[statements.index(statement) + 1 :][:1])
            and not self.arrow
        )
        self.is_equivalence = statement.connective == "<=>"
        self.assumes = bool(words("assumes").search(lead)) and not self.arrow and statement.row <= 1
        self.is_a_case = bool(words("cases").search(lead))
        # The equation that it turned out to come from.
        self.source: Source | None = None

    def judge(self) -> Judgement:
        case, task, relation = self.case, self.case.task, self.case.link.relation
        left, right = self.reading.attempt(task.left), self.reading.attempt(task.right)
        is_new = left is not None and is_new_name(left, self.facts)
        if left is None or right is None:
            return given("definition") if is_new or relation == ":=" else self.blame.judge(case)
        is_update = left.op == "symbol" and left in walk(right)
        outcome, judgement = Outcome(), None
        if not (is_new or is_update) or "probability" in right.ops and left.op != "symbol":
            judgement, outcome = self.blame.verify(case)
            # A row that needs the equation above it is derived from that equation.
            leans = (
                judgement
                and judgement.attempt
                and (judgement.attempt.assumed or judgement.attempt.plan.depth)
            )
            if judgement and not (leans and self.follows_a_row(left, right)):
                return self.unless_restated(judgement)
        identity = judgement
        failed: list[tuple[Case, Outcome, Source]] = []
        sources = self.thread.sources_for(left, right, self.reading, task.cites, self.arrow)
        for source in sources if relation == "=" else ():
            derived = replace(case, task=replace(task, source=(source.left, source.right)), bypass=None)
            is_near = self.arrow or source.stationary or self.facts.age - source.origin.age <= 1
            judgement, attempts = self.blame.verify(derived, thorough=is_near and not failed)
            if judgement:
                self.source = source
                return self.is_equivalence and added_root(derived, judgement) or judgement
            failed.append((derived, attempts, source))
        if identity:
            return self.unless_restated(identity)
        for derived, attempts, source in failed[:1] if self.arrow else ():
            if partly := dropped_root(derived, attempts):
                self.source = source
                return partly
        if is_update and not self.arrow:
            return given("update")
        if relation in (":=", "=:"):
            return given("definition")
        doubt = None
        is_claim = relation in ("=", "propto") or relation == "approx" and not left.free | right.free
        if not (is_new or is_update) and is_claim and not is_zero(right):
            doubt = self.blame.diagnose(replace(case, only=self.reportable(left, right)), outcome)
            if doubt.verdict is Verdict.WRONG or doubt.verdict is Verdict.CONDITIONAL and not self.assumes:
                return doubt
        for derived, attempts, source in failed[:2]:
            distance = self.facts.age - source.origin.age
            is_near = distance <= 1 and not self.stands_beside(source, left, right) or source.stationary
            if (self.arrow or is_near) and not self.assumes:
                judgement = self.blame.diagnose(derived, attempts)
                if (
                    judgement.verdict is not Verdict.UNCHECKED
                    or (self.arrow or not distance)
                    and self.is_move(judgement, left)
                ):
                    self.source = source
                    return judgement
        if code := self.premise(left, right, doubt):
            if code == "definition" and (name := undefined_subject(left, self.facts)):
                return replace(given(code), message=f"taken as given, since nothing defines `{name}`")
            return given(code)
        return doubt or self.blame.diagnose(replace(case, only=frozenset()), outcome)

    def stands_beside(self, source: Source, left: Term, right: Term) -> bool:
        """Two equations of one system, or of two cases."""
        earlier = map(self.reading.attempt, (source.left, source.right))
        return all(old and are_siblings(old, new) for old, new in zip(earlier, (left, right), strict=True))

    def is_another_case(self, left: Term, right: Term) -> bool:
        found = head_of(left)
        known = definitions_for(found[0] if found else left, self.facts)
        return any(are_siblings(one.written, right) for definition, _ in known for one in definition.versions)

    def follows_a_row(self, left: Term, right: Term) -> bool:
        sources = self.thread.sources_for(left, right, self.reading, self.case.task.cites, self.arrow)
        return not head_of(left) and any(source.origin.age == self.facts.age for source in sources[:1])

    def is_move(self, judgement: Judgement, left: Term) -> bool:
        """Whether an equation that does not follow still looks meant to."""
        comes = judgement.attempt.strangers()[0] if judgement.attempt else frozenset("?")
        if is_new_name(left, self.facts):
            return self.arrow and not comes
        return self.arrow or not comes

    def reportable(self, left: Term, right: Term) -> frozenset[str] | None:
        """The slips that are evidence of a mistake here. None if it cannot be a premise at all."""
        found = head_of(left)
        known = next(definitions_for(found[0], self.facts), None) if found else None
        if known and "ref" in self.case.link.reason:
            # It cites the definition, so it is no new one.
            return _ALL_SLIPS
        if known:
            origin = known[0].origin
            if origin.section != self.facts.section or self.assumes or self.is_a_case or self.arrow:
                return frozenset()
            if self.is_another_case(left, right):
                return frozenset()
            return _REDEFINITION_SLIPS if self.facts.age - origin.age <= 3 else frozenset({"sign"})
        if not left.free and right.free or self.is_another_case(left, right) and not self.arrow:
            return frozenset()
        names = [part for part in find("symbol", left, right) if part.name in left.free | right.free]
        is_general = all(self.facts.has(key_of(part), "arbitrary") for part in names) and not self.leads_on
        if is_general and left.args and not self.assumes and not self.arrow:
            return None
        if self.leads_on and _COMPUTED.isdisjoint(left.ops):
            return frozenset()
        if left.op == "probability" and "probability" in right.ops:
            return _PLAIN_SLIPS | {"conditioning"}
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
        if (
            found
            and found[0].op == "probability"
            and not is_defined(found[0], self.facts)
            and right.ops.isdisjoint({"probability", "expect"})
        ):
            return "definition"
        tried = doubt.attempt if doubt else None
        if tried is None or tried.posed is None:
            return None
        comes, goes = tried.strangers()
        if found and is_defined(found[0], self.facts):
            # A second `L = ...` is a claim when it uses the same symbols.
            return "definition" if comes and goes or self.is_another_case(left, right) else None
        if self.arrow and not comes:
            return None
        if self.leads_on:
            return "equation"
        if found or is_slope(left) and "function" in tried.posed.claim.left.ops:
            return "definition" if comes else None
        is_new = comes and not tried.posed.used or left.free and not right.free
        return "equation" if is_new and _COMPUTED.isdisjoint(left.ops | right.ops) else None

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
