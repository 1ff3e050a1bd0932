"""Judge the statements of a formula, link by link."""

from collections.abc import Iterator
from dataclasses import replace

from checker.context.languages import words
from checker.elaborate.attempts import Task
from checker.elaborate.lines import Derivation, Line
from checker.engine import declarations
from checker.engine.judgement import Finding, Judgement
from checker.engine.mending import Case
from checker.engine.openings import Opening, given, is_new_name
from checker.engine.thread import EQUALS, Chain, Thread, is_slope, unknowns
from checker.meaning.learning import NAMES, head_of, learn_equality
from checker.meaning.linear import is_zero
from checker.steps.model import Statement
from checker.terms.term import ZERO, Term

_CLAIMS = (*EQUALS, "approx", "propto", "<", "<=", ">", ">=")


class Examiner:
    """`lead` is the prose that introduces the formula."""

    def __init__(self, derivation: Derivation, thread: Thread, lead: str) -> None:
        self.derivation, self.thread, self.lead = derivation, thread, lead
        self.facts, self.blame = thread.facts, thread.blame

    @property
    def optimises(self) -> bool:
        return bool(self.derivation.reading().setting.held or words("zero").search(self.lead))

    def run(self) -> Iterator[Finding]:
        for statement in self.derivation.statements:
            if statement.links and not statement.aside:
                yield from self.chain(statement)
                self.derivation.facts_changed()
        self.derivation.finish()

    def chain(self, statement: Statement) -> Iterator[Finding]:
        derivation, thread, links = self.derivation, self.thread, statement.links
        head, *lines = derivation.lines[statement]
        previous = head
        # An empty left side, or words such as "the above", go on with the chain before.
        resumes = bool(thread.last_chain) and all(
            lexeme.kind == "text" and words("the above").search(lexeme.text)
            for lexeme in statement.sides[0].lexemes
        )
        if resumes:
            head, previous = thread.last_chain
        relations = [link.relation for link in links]
        judgements: list[Judgement] = []
        origin = declarations.origin_of(statement, self.facts)
        chain = Chain(head, relations, lines, judgements, origin, tuple(statement.labels), self.optimises)
        for at, (link, line) in enumerate(zip(links, lines, strict=True)):
            relation = "=" if link.relation in EQUALS else link.relation
            task = Task(
                previous, relation, line, None, head, "propto" in relations[:at], link.reason + self.lead
            )
            task = replace(task, alternatives=tuple(map(Line, statement.alternatives)))
            bypass = replace(task, right=lines[at + 1]) if relations[at : at + 2] == ["=", "="] else None
            case, before = Case(task, link, derivation, bypass), (previous.side or statement.sides[at]).text
            if link.relation not in _CLAIMS:
                judgement = given("update" if link.relation == "<-" else "assumption")
            elif at or resumes:
                judgement = self.link(case, is_last=at == len(links) - 1)
            else:
                opening = Opening(case, statement, thread, self.lead)
                judgement = opening.judge()
                before = opening.source.text if opening.source else before
                thread.derivations += not (statement.connective or opening.source)
            judgements.append(judgement)
            finding = Finding(
                judgement, statement.sides[at], link, statement.sides[at + 1], before, thread.derivations
            )
            self.blame.record(judgement, finding.place)
            if at == 0 and links[1:] and judgement.code in ("definition", "missing-fact", "equation"):
                thread.learn(chain, derivation.reading())
                derivation.facts_changed()
            previous = line
            yield finding
        if statement.alternatives:
            return
        declarations.learn_relations(statement, derivation.reading().reader(), origin, claims=judgements)
        thread.learn(chain, derivation.reading())
        thread.remember(chain, derivation.reading())

    def link(self, case: Case, is_last: bool) -> Judgement:
        task, reading = case.task, self.derivation.reading()
        judgement, outcome = self.blame.verify(case)
        if judgement:
            return judgement
        head, before, after = (
            reading.attempt(line) if line else None for line in (task.head, task.left, task.right)
        )
        if before and after and task.relation[0] in "<>" and _is_bound(before, after):
            return given("assumption")
        if before is None or after is None or task.relation != "=":
            return self.blame.diagnose(case, outcome)
        if head and is_zero(head):
            # `0 = a = b` is an equation being solved, and a later row may drop a factor.
            zero = Line.of(ZERO)
            solving = replace(case, task=replace(task, source=(task.left, zero), left=zero))
            if solved := self.blame.verify(solving, thorough=False)[0]:
                return replace(solved, task=task)
        if after.op == "constant":
            return given("assumption")
        if is_zero(after) and before.free and (self.optimises or head and is_slope(head)):
            return given("equation")
        defines = case.link.relation != "="
        names_it = after.op == "symbol" and not after.args and after.name not in unknowns(head, before)
        if is_last and (defines and head_of(after) or names_it and is_new_name(after, self.facts)):
            name, value = reading.version(task.right), reading.version(task.left)
            assert name and value
            learn_equality(
                name, [value], self.facts, declarations.origin_at(case.link, task.right, self.facts)
            )
        return given("definition") if defines else self.blame.diagnose(case, outcome)


def _is_bound(*sides: Term) -> bool:
    """`p \\le 1` states a range."""
    return any(side.op in NAMES for side in sides) and any(side.op == "number" for side in sides)
