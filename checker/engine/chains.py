"""Judge the statements of a formula, link by link."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace

from checker.binder import statements
from checker.binder.leads import RECALLS
from checker.binder.remarks import remarks_of, supposing
from checker.binder.sentences import EQUALS
from checker.context.facts import Origin
from checker.context.languages import words
from checker.defects import Defect
from checker.diagnose.blame import record, unless_said
from checker.diagnose.decision import given, moved_back, with_type_errors
from checker.diagnose.inequalities import judge_solved
from checker.diagnose.judgement import Judgement
from checker.diagnose.moments import judge_law
from checker.diagnose.premises import is_new_name
from checker.diagnose.steps import Opening, Source, judge_link
from checker.elaborate.attempts import Task
from checker.elaborate.lines import Derivation, Line
from checker.engine.finding import Finding
from checker.engine.request import Request
from checker.engine.thread import Chain, Thread, optimised, unknowns
from checker.findings import VERIFIED, Verdict
from checker.meaning.learning import NAMES, head_of, learn_equality
from checker.repair.case import Case
from checker.steps.model import Link, Statement
from checker.terms.term import ZERO, Term, walk

_CLAIMS = (*EQUALS, "approx", "propto", "<", "<=", ">", ">=")
# The words before a display introduce its first rows, and no others.
_FOR_FIRST_ROWS = frozenset({"assumes", "solve", "denial"})


def resumes(statement: Statement) -> bool:
    """An empty left side, or words such as "the above", go on with the chain before."""
    return all(
        one.kind == "text" and words("the above").search(one.text) for one in statement.sides[0].lexemes
    )


def is_condition(statement: Statement) -> bool:
    """It follows an "if" within its display."""
    return words("hypothesis").search(statement.words) is not None


class Examiner:
    def __init__(self, request: Request, derivation: Derivation, thread: Thread) -> None:
        self.request, self.derivation, self.thread, self.facts = request, derivation, thread, thread.facts
        self.chains = [one for one in derivation.statements if one.links and not one.aside]
        self.found: list[Finding] = []
        self.remarks = remarks_of(request.excerpt)

    def run(self) -> Iterator[Finding]:
        for statement in self.chains:
            yield from self.chain(statement)
            self.derivation.facts_changed()
        for statement in self.derivation.statements:
            if statement.runs_on and not statement.links:
                self.thread.last_chain = self.derivation.lines[statement] * 2
        self.thread.hand_on(self.derivation.reading())
        self.derivation.finish()

    def cues(self, statement: Statement, link: Link, before: Sequence[Judgement]) -> frozenset[str]:
        """All that is known of a link's place, for the diagnosis."""
        lead, is_first = self.request.lead.cues, link is statement.links[0]
        following = self.chains[self.chains.index(statement) + 1 :][:1]
        is_introduced = not statement.connective and statement.row <= 1
        tests = {
            "opening": is_first and not (self.thread.last_chain and resumes(statement)),
            "arrow": statement.connective,
            "cites source": any(self.facts.labelled.get(label) for label in link.cites),
            # Each row of a system is an equation to solve.
            "solve": "system" in lead and not statement.connective and len(statement.links) == 1,
            "assumes": self.is_constraint(statement),
            "equivalence": statement.connective == "<=>",
            "leads on": len(statement.links) == 1
            and not statement.connective
            and any(s.connective for s in following),
            "last": not following and link is statement.links[-1],
            "inline": not self.request.excerpt.formula.display,
            "optimises": self.optimises,
            "citation": words("citation").search(link.reason),
            "argues": words("argues").search(link.reason) or "argues" in lead and len(self.found) < 3,
            **{cue: words(cue).search(link.reason) for cue in ("omits", "rescales", "rounds", "converts")},
            "verified nearby": any(one.judgement.verdict in VERIFIED for one in self.found),
            "failed nearby": any(one.judgement.is_refuted for one in self.found),
            "all given": all(judged.code == "definition" for judged in before),
            "doubtful line": before and before[-1].verdict is Verdict.UNCHECKED,
        }
        kept = lead - {"argues", "citation"} - (frozenset() if is_introduced else _FOR_FIRST_ROWS)
        return kept | {cue for cue, holds in tests.items() if holds}

    def is_constraint(self, statement: Statement) -> bool:
        """It stands after "subject to" in its display."""
        side, text = statement.sides[0], self.request.excerpt.text
        is_first = bool(side.lexemes) and not statement.connective
        return is_first and words("constraints").search(text, 0, side.start) is not None

    @property
    def optimises(self) -> bool:
        return bool(self.derivation.reading().setting.held) or "zero" in self.request.lead.cues

    def defects_in(self, statement: Statement, at: int) -> tuple[Defect, ...]:
        """Those in a link's right side or sign, and in the left side of the first."""
        sides, sign = statement.sides, statement.links[at].sign
        start = (
            sides[at].start
            if not at and sides[at].lexemes
            else sides[at].end
            if sides[at].lexemes
            else sign.start
        )
        end = sides[at + 1].end if sides[at + 1].lexemes else sign.end
        return tuple(defect for defect in self.request.defects if start <= defect.span[0] < end)

    def chain(self, statement: Statement) -> Iterator[Finding]:
        head, *lines = self.derivation.lines[statement]
        previous = head
        if self.thread.last_chain and resumes(statement):
            head, previous = self.thread.last_chain
        if RECALLS in self.request.lead.cues:
            name, value = map(self.derivation.reading().attempt, (head, lines[0]))
            if name and value:
                self.thread.recall(name, value)
        relations = [link.relation for link in statement.links]
        stated_at = statements.origin_of(statement, self.facts)
        chain = Chain(head, relations, lines, [], stated_at, tuple(statement.labels), self.optimises)
        is_supposed = any(not self.remarks[link].lasts for link in statement.links if link in self.remarks)
        with supposing(self.facts) if is_supposed else nullcontext():
            yield from self.links(statement, chain, previous)
        # What was verified under a condition is no premise without it.
        is_passing = is_supposed and chain.judgements[0].verdict in VERIFIED or is_condition(statement)
        if not (statement.alternatives or is_passing or self.request.lead.cues & {"denial", "challenge"}):
            self.learn(statement, chain)

    def links(self, statement: Statement, chain: Chain, previous: Line) -> Iterator[Finding]:
        derivation, thread, links, request = self.derivation, self.thread, statement.links, self.request
        head, relations, lines, judgements = chain.head, chain.relations, chain.lines, chain.judgements
        findings: list[Finding] = []
        for at, (link, line) in enumerate(zip(links, lines, strict=True)):
            if link in self.remarks:
                self.remarks[link].learn(derivation.reading().reader())
                derivation.facts_changed()
            relation = "=" if link.relation in EQUALS else link.relation
            cites, alternatives = (*link.cites, *request.lead.cites), tuple(map(Line, statement.alternatives))
            task = Task(previous, relation, line, None, head, "propto" in relations[:at], cites, alternatives)
            # In `a = b = 0`, that `a` is 0 may be the very reason why `b` is.
            goes_on = relations[at : at + 2] == ["=", "="]
            vanishes = goes_on and derivation.reading().attempt(lines[at + 1]) is ZERO
            bypass = replace(task, right=lines[at + 1]) if goes_on and not vanishes else None
            cues = self.cues(statement, link, judgements).union(["vanishes"] * vanishes)
            case = Case(task, link, derivation, bypass, cues, self.defects_in(statement, at), request.rare)
            judgement, before = self.judge(case, statement)
            judgement = unless_said(judgement, ((one.judgement, one.place) for one in self.found))
            if findings and "earlier-line" in judgement.clues and judgement.is_suspect:
                findings[-1].judgement, judgement = moved_back(judgement, judgements[-1])
                record(findings[-1].judgement, findings[-1].place, self.facts)
            judgements.append(judgement)
            before = before or (previous.side or statement.sides[at]).text
            finding = Finding(
                judgement,
                statement.sides[at],
                link,
                statement.sides[at + 1],
                before,
                thread.derivations,
                "equivalence" in cues and not at,
            )
            record(judgement, finding.place, self.facts)
            if at and judgement.code == "definition" and previous.mended:
                # A line that only gives a wrong one new names is as wrong.
                line.mistake, line.mended = previous.mistake, previous.mended
            if at == 0 and links[1:] and judgement.code in ("definition", "missing-fact", "equation"):
                thread.learn(chain, derivation.reading())
                derivation.facts_changed()
            if judgement.verdict is Verdict.UNCHECKED and not judgement.is_suspect and "inline" not in cues:
                names = unknowns(*map(derivation.reading().attempt, (previous, line)))
                self.facts.unsettled |= dict.fromkeys(sorted(names), chain.stated_at)
            if judgement.verdict in VERIFIED and judgement.attempt and not judgement.carries:
                self.confirm(judgement.attempt.used, head if at else None)
            previous = line
            findings.append(finding)
            self.found.append(finding)
            yield finding

    def confirm(self, used: Sequence[Origin], head: Line | None) -> None:
        """A verified step shows that its definitions, and the one that opens its chain, were read rightly."""
        heads = [known.head for known in self.facts.definitions_from(used)]
        if head and (opening := self.derivation.reading().attempt(head)):
            heads.append(opening)
        # It has no text, so that rewording this step changes nothing for the later ones.
        here = Origin("", None, self.facts.section)
        self.facts.confirmed |= {name.name: here for name in heads if name.op in NAMES}

    def judge(self, case: Case, statement: Statement) -> tuple[Judgement, str]:
        """Also the text of the equation that the step is derived from, if it is."""
        link, reading = case.link, self.derivation.reading()
        if link.relation == "sim":
            return with_type_errors(judge_law(case), case.defects), ""
        if link.relation not in _CLAIMS:
            return with_type_errors(
                given("update" if link.relation == "<-" else "assumption"), case.defects
            ), ""
        if "opening" in case.cues and self.was_previewed(statement):
            self.thread.derivations += 1
            return with_type_errors(given("definition", "the name is new"), case.defects), ""
        if "opening" not in case.cues:
            judgement = judge_link(case)
            if judgement.code == "definition" and link.relation == "=":
                self.define(case.task.left, case.task.right, link)
            if link is statement.links[-1] and judgement.verdict not in VERIFIED:
                self.learn_name(case)
            return judgement, ""
        arrow = bool(statement.connective)
        is_led = arrow or "solution" in case.cues

        def sources_for(left: Term, right: Term) -> list[Source]:
            written = self.thread.sources_for(left, right, reading, case.task.cites, is_led)
            is_implied = "optimum" in case.cues and not any(source.stationary for source in written)
            return optimised(left, self.facts) * is_implied + written

        opening = Opening(case, sources_for)
        judgement, bound = opening.judge(), self.thread.last_inequality
        is_solved = arrow and judgement.is_open and link.relation[0] in "<>" and len(statement.links) == 1
        if bound and is_solved and (solved := judge_solved(case, bound, judgement)):
            return solved, bound.text
        self.thread.derivations += not (arrow or opening.source)
        return judgement, opening.source.text if opening.source else ""

    def was_previewed(self, statement: Statement) -> bool:
        """A "where" made its definition known ahead of its turn, and it must not verify itself."""
        place = statements.origin_of(statement, self.facts).place
        return any(
            known.origin.place == place for group in self.facts.definitions.values() for known in group
        )

    def define(self, name: Line, value: Line, link: Link) -> None:
        reading = self.derivation.reading()
        left, right = reading.version(name), reading.version(value)
        if left and right and name.side:
            place = name.side.formula.source.place(link.sign.start)
            learn_equality(left, [right], self.facts, Origin(name.side.text, place, self.facts.section))
            self.derivation.facts_changed()

    def learn_name(self, case: Case) -> None:
        """A chain may end by naming what it has found."""
        task, reading = case.task, self.derivation.reading()
        name, value = reading.version(task.right), reading.version(task.left)
        if name is None or value is None or task.relation != "=":
            return
        after, head = name.written, reading.attempt(task.head) if task.head else None
        is_fresh = after.op == "symbol" and not after.args and after.name not in unknowns(head, value.written)
        if case.link.relation != "=" and head_of(after) or is_fresh and is_new_name(after, self.facts):
            self.define(task.right, task.left, case.link)

    def learn(self, statement: Statement, chain: Chain) -> None:
        reading, first = self.derivation.reading(), chain.judgements[0]
        is_introduced = first.code == "definition" and {"assumes", "introduces"} <= self.request.lead.cues
        if (is_introduced or first.code == "update") and (name := reading.attempt(chain.head)):
            self.facts.forget(name, only_values=not is_introduced)
        is_remark = not self.request.excerpt.formula.display and len(statement.links) == 1
        if (
            is_remark
            and first.verdict in (Verdict.GIVEN, Verdict.UNCHECKED, Verdict.CONDITIONAL)
            and not first.is_suspect
        ):
            # A lone equation in a sentence mostly states a fact, whether or not it could be checked.
            origin = (
                chain.origin if first.is_refuted and "derives" in self.request.lead.cues else chain.stated_at
            )
            left, right = reading.attempt(chain.head), reading.attempt(chain.lines[0])
            names_it = left and head_of(left) and not (right and left in walk(right))
            # What is still to be solved, or shown, must not verify its own answer.
            if names_it or self.request.lead.cues.isdisjoint({"solve", "to show"}):
                statements.learn_statement(statement, reading.reader(), origin)
            if left and (not head_of(left) or unknowns(right)):
                self.thread.remember(chain, origin, reading)
            return
        claims = [at for at, judged in enumerate(chain.judgements) if judged.verdict is not Verdict.GIVEN]
        statements.learn_relations(statement, reading.reader(), chain.stated_at, claims)
        self.thread.remember(chain, self.thread.learn(chain, reading), reading)
