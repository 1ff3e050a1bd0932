"""Judge the statements of a formula link by link, and learn what they say."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from checker.context.facts import Facts, Origin
from checker.context.languages import words
from checker.engine import declarations
from checker.engine.blame import Blame
from checker.engine.judgement import Finding, Judgement
from checker.engine.mending import Case
from checker.findings import VERIFIED, Verdict
from checker.meaning.learning import head_of, is_defined, learn_equality, learn_equation
from checker.meaning.matching import definitions_for
from checker.steps.model import Link, Statement
from checker.terms.names import estimated, is_internal
from checker.terms.term import ZERO, Term, find, mul, symbol, walk
from checker.verdicts.lines import Derivation, Line
from checker.verdicts.settling import Outcome, Task

_EQUALS = ("=", ":=", "=:")
_CLAIMS = (*_EQUALS, "approx", "propto", "<", "<=", ">", ">=")
# An equation that opens a chain may be a new assumption, so only the plainest slips are reported in it.
_PLAIN_SLIPS = frozenset(
    {
        "sign",
        "factor",
        "exponent",
        "limit",
        "transpose",
        "inverse",
        "operator",
        "function",
        "number",
        "bracket",
    }
)
_REDEFINITION_SLIPS = frozenset({"sign", "exponent", "limit", "transpose", "operator"})
_SOURCES_KEPT = 4


@dataclass(frozen=True)
class Source:
    """An equation that a later one may be derived from."""

    left: Line
    right: Line
    text: str
    age: int
    labels: tuple[str, ...] = ()
    stationary: bool = False


@dataclass
class Thread:
    """What passes from one formula to the next."""

    facts: Facts
    blame: Blame = field(default_factory=Blame)
    sources: list[Source] = field(default_factory=list)
    # The chain that a display opening with `=` goes on with.
    last_chain: list[Line] = field(default_factory=list)
    derivations: int = 0


def _given(code: str, message: str) -> Judgement:
    return Judgement(Verdict.GIVEN, code, message)


def _names(*terms: Term | None) -> set[str]:
    return {estimated(name) or name for term in terms if term for name in term.free if not is_internal(name)}


class Examiner:
    """`lead` is the prose that introduces the formula."""

    def __init__(self, derivation: Derivation, thread: Thread, lead: str) -> None:
        self.derivation, self.thread, self.lead = derivation, thread, lead
        self.facts, self.blame = thread.facts, thread.blame

    def term(self, line: Line) -> Term | None:
        return self.derivation.reading().attempt(line)

    def run(self) -> Iterator[Finding]:
        for statement in self.derivation.statements:
            if statement.links and not statement.aside:
                yield from self.chain(statement)
                self.derivation.facts_changed()
        self.derivation.finish()

    def chain(self, statement: Statement) -> Iterator[Finding]:
        lines, links, thread = self.derivation.lines[statement], statement.links, self.thread
        resumes = self.is_blank(lines[0]) and bool(thread.last_chain)
        head = thread.last_chain[0] if resumes else lines[0]
        if resumes:
            lines = [thread.last_chain[-1], *lines[1:]]
        origin = declarations.origin_of(statement, self.facts)
        judgements: list[Judgement] = []
        for at, link in enumerate(links):
            loose = any(earlier.relation == "propto" for earlier in links[:at])
            task = Task(
                lines[at],
                "=" if link.relation in _EQUALS else link.relation,
                lines[at + 1],
                None,
                head,
                loose,
                link.reason + self.lead,
            )
            both_equal = [near.relation for near in links[at : at + 2]] == ["=", "="]
            case = Case(
                task, link, self.derivation, replace(task, right=lines[at + 2]) if both_equal else None
            )
            before = (lines[at].side or statement.sides[at]).text
            if link.relation not in _CLAIMS:
                judgement = _given(
                    *(
                        ("update", "an update rule")
                        if link.relation == "<-"
                        else ("assumption", "a statement of fact")
                    )
                )
            elif at == 0 and not resumes:
                judgement, source = self.opening(case, statement)
                before = source.text if source else before
            else:
                judgement = self.link(case, is_last=at == len(links) - 1)
            judgements.append(judgement)
            continues = resumes or statement.connective or judgement.is_derived
            thread.derivations += at == 0 and not continues
            finding = Finding(
                judgement, statement.sides[at], link, statement.sides[at + 1], before, thread.derivations
            )
            self.blame.record(judgement, finding.place)
            if at == 0 and len(links) > 1 and judgement.code == "definition":
                self.learn(head, lines[1:2], links[:1], judgements, statement, origin)
                self.derivation.facts_changed()
            yield finding
        declarations.learn_relations(statement, self.derivation.reading().reader(), origin, claims=judgements)
        self.learn(head, lines[1:], links, judgements, statement, origin)
        self.remember(head, lines, statement, judgements)

    @staticmethod
    def is_blank(line: Line) -> bool:
        """An empty left side, or words such as "the above"."""
        return line.side is not None and all(lexeme.kind == "text" for lexeme in line.side.lexemes)

    def link(self, case: Case, is_last: bool) -> Judgement:
        task = case.task
        head, before, after = (
            self.term(line) if line else None for line in (task.head, task.left, task.right)
        )
        judgement, outcome = self.blame.verify(case)
        if judgement:
            return judgement
        if head is ZERO and task.relation == "=":
            # `0 = a = b` is an equation being solved, and a later row may drop a factor.
            zero = Line.of(ZERO)
            solved, _ = self.blame.verify(
                replace(case, task=replace(task, source=(task.left, zero), left=zero)), thorough=False
            )
            if solved and solved.attempt:
                return replace(solved, task=task, attempt=solved.attempt)
        is_zero = after is not None and (after is ZERO or after.op == "zeros")
        if (
            is_zero
            and task.relation == "="
            and before
            and before.free
            and (self.derivation.reading().setting.held or words("zero").search(self.lead))
        ):
            return _given("equation", "an equation to solve")
        if (
            after is not None
            and is_last
            and (
                case.link.relation in (":=", "=:")
                or self.is_new_name(after)
                and after.op == "symbol"
                and not after.args
                and after.name not in _names(head, before)
            )
        ):
            version = self.derivation.reading().version(task.left)
            if version and head_of(after) and (named := self.derivation.reading().version(task.right)):
                learn_equality(
                    named, [version], self.facts, declarations.origin_at(case.link, task.right, self.facts)
                )
            if case.link.relation != "=":
                return _given("definition", "a definition")
        return self.blame.diagnose(case, outcome)

    def is_new_name(self, term: Term) -> bool:
        found = head_of(term)
        return found is not None and found[0].op != "probability" and not is_defined(found[0], self.facts)

    def opening(self, case: Case, statement: Statement) -> tuple[Judgement, Source | None]:
        """The first link: a definition, an identity, a consequence of an earlier equation, or an assumption."""
        task, relation = case.task, case.link.relation
        left, right = self.term(task.left), self.term(task.right)
        is_new = left is not None and self.is_new_name(left)
        is_update = left is not None and right is not None and left.op == "symbol" and left in walk(right)
        outcome = Outcome()
        if (
            not is_new
            and not is_update
            or left is None
            or right is not None
            and "probability" in right.ops
            and left.op != "symbol"
        ):
            judgement, outcome = self.blame.verify(case)
            if judgement:
                return self.unless_restated(judgement), None
        failed: list[tuple[Case, Outcome, Source]] = []
        for source in self.sources(statement, left, right, task.cites) if relation == "=" else ():
            derived = replace(case, task=replace(task, source=(source.left, source.right)), bypass=None)
            judgement, attempt = self.blame.verify(derived, thorough=not failed)
            if judgement:
                return judgement, source
            failed.append((derived, attempt, source))
        if is_update and not statement.connective:
            return _given("update", "an update rule"), None
        if relation in (":=", "=:"):
            return _given("definition", "a definition"), None
        assumes = bool(words("assumes").search(self.lead)) and not statement.connective and statement.row <= 1
        found = head_of(left) if left else None
        is_claim = (
            not is_new
            and not is_update
            and relation in ("=", "propto")
            and left is not None
            and bool(left.free or right and not right.free)
        )
        explained: Judgement | None = None
        if is_claim and right is not ZERO or not is_new and (left is None or right is None):
            known = next(definitions_for(found[0], self.facts), None) if found else None
            fresh = known is None or known[0].origin.section == self.facts.section and not assumes
            only = frozenset() if not fresh else _REDEFINITION_SLIPS if known else _PLAIN_SLIPS
            explained = self.blame.diagnose(replace(case, only=only), outcome)
            if explained.verdict is not Verdict.UNCHECKED:
                return explained, None
        for derived, attempt, source in failed[:2]:
            close = (
                bool(statement.connective)
                or source.age == self.facts.age
                or source.stationary
                or self.facts.age - source.age <= 1
            )
            if close and not assumes:
                judgement = self.blame.diagnose(derived, attempt)
                if judgement.verdict is not Verdict.UNCHECKED or statement.connective and not is_new:
                    return judgement, source
        if (
            is_new
            or found
            and right is not None
            and (assumes or found[0].op != "probability" and not self.restates(found[0], right))
        ):
            return _given("definition", "a definition"), None
        if (
            left is not None
            and right is not None
            and (assumes or relation[0] in "<>" or ZERO in (left, right) or right.op == "zeros")
        ):
            return _given(
                *(
                    ("assumption", "an assumption")
                    if assumes or relation[0] in "<>"
                    else ("equation", "an equation to solve")
                )
            ), None
        if (
            found
            and right is not None
            and not is_defined(found[0], self.facts)
            and "probability" not in right.ops
        ):
            return _given("definition", "a definition"), None
        return explained or self.blame.diagnose(replace(case, only=frozenset()), outcome), None

    def restates(self, head: Term, right: Term) -> bool:
        """A second `L = ...` is a claim when it uses the same symbols."""
        known = next(definitions_for(head, self.facts), None)
        return known is not None and any(version.written.free >= right.free for version in known[0].versions)

    def unless_restated(self, judgement: Judgement) -> Judgement:
        """Repeating an earlier equation word for word verifies nothing."""
        tried = judgement.attempt
        if (
            tried
            and tried.posed
            and tried.posed.claim.left is tried.posed.claim.right
            and tried.plan.depth
            and not judgement.carries
        ):
            question = tried.asked.question
            known = next(definitions_for(question.left, self.facts), None)
            if known and any(version.written is question.right for version in known[0].versions):
                return replace(
                    judgement,
                    verdict=Verdict.GIVEN,
                    code="definition",
                    message="it repeats an earlier equation",
                )
        return judgement

    def sources(
        self, statement: Statement, left: Term | None, right: Term | None, cites: str
    ) -> list[Source]:
        if left is None or right is None:
            return []
        names, found = _names(left, right), head_of(left)
        chosen = []
        for source in reversed(self.thread.sources):
            cited = any(label and label in cites for label in source.labels)
            recent = self.facts.age - source.age <= (3 if source.stationary else 2)
            theirs = _names(self.term(source.left), self.term(source.right))
            if found and not _names(found[0]) <= theirs | {
                part.name for part in find("symbol", *found[0].args)
            }:
                continue
            if found and self.term(source.left) is left or not theirs:
                continue
            related = (
                2 * len(names & theirs) >= min(len(theirs), len(names) + 2)
                or statement.connective
                and not chosen
            )
            if (cited or recent) and related:
                chosen.append(source)
        return chosen[:_SOURCES_KEPT]

    def learn(
        self,
        head: Line,
        lines: list[Line],
        links: list[Link],
        judgements: list[Judgement],
        statement: Statement,
        origin: Origin,
    ) -> None:
        reading = self.derivation.reading()
        left, first = reading.version(head), judgements[0]
        count = next((at for at, link in enumerate(links) if link.relation not in _EQUALS), len(links))
        count = next(
            (at for at, judgement in enumerate(judgements[:count]) if at and judgement.code == "equation"),
            count,
        )
        rights = [version for line in lines[:count] if (version := reading.version(line))]
        if left is None or first.code == "update":
            return
        if (
            not count
            and links[0].relation == "propto"
            and first.verdict not in VERIFIED
            and (right := reading.version(lines[0]))
        ):
            factor = symbol(f"#factor{self.facts.age}")
            rights = [replace(right, written=mul(factor, right.written), mended=mul(factor, right.mended))]
        if not rights:
            return
        follows = first.verdict in VERIFIED and not first.is_derived or first.verdict is Verdict.WRONG
        needs_nothing = all(
            j.verdict in VERIFIED
            and not j.carries
            and j.attempt
            and not j.attempt.plan.depth
            and not j.is_derived
            for j in judgements[:count]
        )
        if needs_nothing and count and not (head_of(left.written) and is_defined(left.written, self.facts)):
            return
        solves = (
            first.is_derived
            or estimated(left.written.name) is not None
            and left.written.op == "symbol"
            and first.code != "definition"
        )
        learn_equality(left, rights, self.facts, origin, follows=follows, solves=solves)
        if count and not head_of(left.written) and first.verdict not in VERIFIED:
            learn_equation(
                left,
                rights[0],
                self.facts,
                origin,
                statement.labels,
                stationary=first.code == "equation"
                and bool(reading.setting.held or words("zero").search(self.lead)),
            )

    def remember(
        self, head: Line, lines: list[Line], statement: Statement, judgements: list[Judgement]
    ) -> None:
        thread = self.thread
        thread.last_chain = [head, lines[-1]]
        if not all(link.relation in _EQUALS for link in statement.links) or any(
            self.term(line) is None for line in (head, lines[-1])
        ):
            return
        first, last = self.term(head), self.term(lines[-1])
        assert first is not None and last is not None
        labels, age = tuple(statement.labels), self.facts.age

        def add(left: Line, right: Line, stationary: bool = False) -> None:
            text = " = ".join(line.side.text if line.side else "0" for line in (left, right))
            thread.sources.append(Source(left, right, text, age, labels, stationary))

        is_slope = (
            first.op in ("derivative", "slope")
            or first.op in ("div", "neg")
            and first.args[0].op == "derivative"
        )
        if last is ZERO or last.op == "zeros":
            add(lines[-2], lines[-1], is_slope)
        elif is_slope:
            add(lines[-1], Line.of(ZERO), stationary=True)
        elif not all(
            j.verdict in VERIFIED
            and not j.is_derived
            and j.attempt
            and not j.attempt.plan.depth
            and not j.carries
            for j in judgements
        ):
            add(head, lines[-1])
        del thread.sources[:-40]
