"""Fold the facts over a document, judging each formula with what is known where it stands."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from checker.context.facts import Facts, Origin
from checker.context.languages import words
from checker.context.prose import learn_from_words, mark, without_marks
from checker.context.usage import survey
from checker.documents.macros import ExpansionError
from checker.documents.model import Declaration, Document, Formula, Heading, Prose
from checker.elaborate.lines import Derivation
from checker.engine import declarations
from checker.engine.judgement import Finding, Judgement
from checker.engine.passages import Passage, Sentence, passages
from checker.engine.statements import Examiner
from checker.engine.thread import Thread
from checker.findings import Place, Remark, Verdict
from checker.meaning.reading.reader import Reader
from checker.numeric.trials import Bench
from checker.steps.layout import statements_of
from checker.steps.model import Link, Side, Statement
from checker.syntax.lexemes import Lexeme, TooDeep

_DIRECTIVES = ("ignore", "expect wrong")


def _fault(error: Exception) -> Judgement:
    if isinstance(error, RecursionError):
        return Judgement(Verdict.UNCHECKED, "too-large", "it is nested too deeply")
    return Judgement(Verdict.UNCHECKED, "internal", f"the checker failed on it: {error!r}")


class Examination:
    def __init__(self, document: Document) -> None:
        self.document, self.facts, self.bench = document, Facts(), Bench()
        self.thread = Thread(self.facts)
        self.findings: list[Finding] = []
        self.remarks: list[Remark] = []
        self.declared: list[Origin] = []
        self.laid_out: dict[Formula, list[Statement] | Exception] = {}
        self.learnt: set[Statement | int] = set()
        formulas = [block for block in document.blocks if isinstance(block, Formula)]
        self.usage = survey(
            side.nodes for formula in formulas for s in self.statements(formula) for side in s.sides
        )
        prose = " ".join(block.text for block in document.blocks if isinstance(block, Prose))
        self.usage.primes_transpose |= bool(words("prime transposes").search(prose))
        self.held: frozenset[str] = frozenset()
        # The mistakes that are shown on purpose.
        self.expected: set[Place] = set()

    def statements(self, formula: Formula) -> list[Statement]:
        if formula not in self.laid_out:
            try:
                self.laid_out[formula] = statements_of(formula)
            except (ExpansionError, TooDeep) as error:
                self.laid_out[formula] = error
        found = self.laid_out[formula]
        return [] if isinstance(found, Exception) else found

    def run(self) -> None:
        parts = list(passages(self.document.blocks))
        lead, directive = "", None
        for at, part in enumerate(parts):
            if isinstance(part, Heading):
                self.facts.section += part.level < 5
                lead = ""
            elif isinstance(part, Declaration):
                text = " ".join(self.text_of(part.formula).split())
                directive = part if text in _DIRECTIVES else directive
                if text not in _DIRECTIVES:
                    with self.contained([part.formula]):
                        self.declare(part.formula)
            elif isinstance(part, Sentence):
                with self.contained(part.formulas):
                    self.read_sentence(part)
                    self.check_sentence(part)
                lead = without_marks(part.text)
                lead = words("assumes").sub("", lead) if part.is_closed and part.formulas else lead
            else:
                with self.contained([part]):
                    self.read_explanation(parts[at + 1 : at + 4])
                self.obey(directive, part, lead)
                self.facts.age += 1
                lead, directive = "", None
        if directive:
            self.remark("unused-declaration", "no display follows this comment", directive.formula)
        for origin in self.declared:
            if origin not in self.facts.used and origin.place:
                self.remarks.append(
                    Remark("unused-declaration", f"no step uses `{origin.text}`", origin.place)
                )

    @contextmanager
    def contained(self, formulas: Sequence[Formula]) -> Iterator[None]:
        """A fault in reading the text round the displays costs only its facts."""
        try:
            yield
        except Exception as error:
            if not formulas:
                raise
            fault = _fault(error)
            self.remark(fault.code, f"the facts stated here were not read: {fault.message}", formulas[0])

    @staticmethod
    def text_of(formula: Formula) -> str:
        return formula.source.text[formula.start : formula.end]

    def remark(self, code: str, message: str, formula: Formula) -> None:
        place = formula.source.place(formula.start) if formula.source in self.document.sources else None
        self.remarks.append(Remark(code, message, place))

    def reader(self, statements: list[Statement]) -> Reader:
        return Reader(self.usage, survey(side.nodes for s in statements for side in s.sides), self.facts)

    def declare(self, formula: Formula) -> None:
        text, facts = self.text_of(formula).strip(), self.facts
        place = formula.source.place(formula.start) if formula.source in self.document.sources else None
        origin = Origin(text, place, facts.section, facts.age, declared=True)
        inline = list(re.finditer(r"\$([^$]+)\$", self.text_of(formula)))
        formulas = [
            replace(formula, start=formula.start + found.start(1), end=formula.start + found.end(1))
            for found in inline
        ]
        understood = False
        claimed = [s for one in formulas or [formula] for s in self.statements(one)]
        if any(declarations.is_impossible(Derivation([s], self.usage, facts, self.bench)) for s in claimed):
            self.remark("impossible-fact", f"no values satisfy `{text}`, so it is not used", formula)
            return
        for statements in map(self.statements, formulas or [formula]):
            results = [
                declarations.learn_statement(s, self.reader(statements), origin)
                for s in statements
                if s.links
            ]
            understood |= bool(results) and all(results)
        if formulas:
            marks = iter(range(len(formulas)))
            sentence = re.sub(r"\$[^$]+\$", lambda _: mark(next(marks)), text)
            learn_from_words(
                sentence,
                [
                    declarations.mention_of(self.statements(f), self.reader(self.statements(f)), origin)
                    for f in formulas
                ],
                facts,
            )
            stated = [
                *(o for traits in facts.traits.values() for o in traits.values()),
                *(shape.origin for shape in facts.shapes.values()),
            ]
            understood |= origin in stated
        if understood:
            self.declared.append(origin)
        else:
            self.remark("bad-declaration", f"`{text}` states no fact that is understood", formula)

    def read_sentence(self, sentence: Sentence) -> None:
        if id(sentence) in self.learnt or not sentence.formulas:
            return
        self.learnt.add(id(sentence))
        mentions = []
        for formula in sentence.formulas:
            statements = self.statements(formula)
            reader = self.reader(statements)
            origin = Origin(
                self.text_of(formula), formula.source.place(formula.start), self.facts.section, self.facts.age
            )
            mentions.append(declarations.mention_of(statements, reader, origin))
            if not self.needs_checking(statements):
                self.trust(statements, reader, origin)
        learn_from_words(sentence.text, mentions, self.facts)

    def trust(self, statements: list[Statement], reader: Reader, origin: Origin | None = None) -> None:
        for statement in statements:
            if statement.links and statement not in self.learnt:
                self.learnt.add(statement)
                declarations.learn_statement(
                    statement, reader, origin or declarations.origin_of(statement, self.facts)
                )

    def needs_checking(self, statements: list[Statement]) -> bool:
        """An inline equation is a step only in a chain, or where it may repeat a mistake."""
        equalities = [
            sum(link.relation in ("=", "approx", "propto") for link in s.links)
            for s in statements
            if not s.aside
        ]
        recent = self.findings[-12:]
        after_mistake = any(f.judgement.carries or f.judgement.verdict is Verdict.WRONG for f in recent)
        return max(equalities, default=0) >= (1 if after_mistake else 2)

    def check_sentence(self, sentence: Sentence) -> None:
        for formula in sentence.formulas:
            statements = self.statements(formula)
            if any(s.links and s not in self.learnt for s in statements):
                chain, sources = self.thread.last_chain, list(self.thread.sources)
                found = self.examine(formula, without_marks(sentence.text))
                is_chain = any(len(statement.links) > 1 for statement in statements)
                self.findings += [finding for finding in found if is_chain or finding.judgement.carries]
                self.thread.last_chain = chain
                self.thread.sources = self.thread.sources if is_chain else sources

    def read_explanation(self, following: list[Passage]) -> None:
        """A "where" clause after a display is known before it."""
        sentence = following[0] if following else None
        if not isinstance(sentence, Sentence) or not sentence.explains_display:
            return
        self.read_sentence(sentence)
        for formula in sentence.formulas:
            self.preview(formula)
        runs_on = len(sentence.text) < 40 and not sentence.is_closed
        if runs_on and following[1:] and isinstance(following[1], Formula):
            self.preview(following[1])

    def preview(self, formula: Formula) -> None:
        """Learn the names that a later formula defines, leaving its claims to be checked in their turn."""
        statements = self.statements(formula)
        reader = self.reader(statements)
        for statement in statements:
            if (
                statement.links
                and statement not in self.learnt
                and declarations.defines_new_name(statement, reader)
            ):
                first = replace(statement, sides=statement.sides[:2], links=statement.links[:1])
                declarations.learn_statement(first, reader, declarations.origin_of(statement, self.facts))

    def obey(self, directive: Declaration | None, formula: Formula, lead: str) -> None:
        order = " ".join(self.text_of(directive.formula).split()) if directive else ""
        if order == "ignore":
            judgement = Judgement(Verdict.GIVEN, "ignored", "skipped by a `stepcheck: ignore` comment")
            self.findings += self.undecided(formula, judgement)
            return
        found = self.examine(formula, lead)
        if directive:
            mistakes = [finding for finding in found if finding.judgement.verdict is Verdict.WRONG]
            if not mistakes and not any(f.judgement.verdict is Verdict.UNCHECKED for f in found):
                self.remark("expected-wrong-missing", "the next display has no wrong step", directive.formula)
            self.expected |= {finding.place for finding in mistakes}
            for finding in mistakes:
                message = f"wrong on purpose: {finding.judgement.message}"
                finding.judgement = Judgement(Verdict.GIVEN, "expected", message, finding.judgement.task)
        for finding in found:
            if finding.judgement.carries in self.expected:
                finding.judgement = replace(finding.judgement, carries=None, repairs=(), message="it follows")
        self.findings += found

    def undecided(self, formula: Formula, judgement: Judgement) -> list[Finding]:
        """The same judgement for every step of a formula, or for the whole of one that has no layout."""
        self.thread.derivations += 1
        if isinstance(self.laid_out[formula], Exception):
            whole = Lexeme("=", formula.start, formula.end, kind="relation")
            return [
                Finding(judgement, Side(formula), Link(whole), Side(formula), "", self.thread.derivations)
            ]
        return [
            Finding(judgement, s.sides[at], link, s.sides[at + 1], s.sides[at].text, self.thread.derivations)
            for s in self.statements(formula)
            for at, link in enumerate(s.links)
            if not s.aside
        ]

    def examine(self, formula: Formula, lead: str) -> list[Finding]:
        statements = self.statements(formula)
        if isinstance(limit := self.laid_out[formula], Exception):
            return self.undecided(formula, Judgement(Verdict.UNCHECKED, "too-large", str(limit)))
        if formula.label:
            for statement in statements:
                statement.labels.append(formula.label)
        with self.contained([formula]):
            self.trust([statement for statement in statements if statement.aside], self.reader(statements))
        resumes = bool(statements) and not statements[0].sides[0].lexemes
        derivation = Derivation(
            statements, self.usage, self.facts, self.bench, self.held if resumes else frozenset()
        )
        found: list[Finding] = []
        try:
            for finding in Examiner(derivation, self.thread, lead).run():
                found.append(finding)  # noqa: PERF402 - the steps before a fault keep their verdicts
            self.held = derivation.reading().setting.held if found else frozenset()
        except Exception as error:
            self.thread.last_chain = []
            found += self.undecided(formula, _fault(error))[len(found) :]
        self.bench.tidy()
        return found
