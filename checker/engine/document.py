"""Check each formula of a document with what the binder knows there, and gather the findings."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property

from checker.binder import sentences
from checker.binder.chapters import NOTHING_KNOWN, after_chapter
from checker.binder.entries import Fact
from checker.binder.environment import Environment
from checker.binder.excerpts import Atlas
from checker.binder.leads import Lead
from checker.binder.walk import Walk
from checker.context.facts import Facts
from checker.context.usage import Usage
from checker.defects import Defect, find_defects
from checker.diagnose.clues import Clues
from checker.diagnose.judgement import Judgement
from checker.documents.model import Declaration, Document, Formula, Heading
from checker.engine import declarations, display
from checker.engine.chains import resumes
from checker.engine.display import Checked, Evidence
from checker.engine.memo import Memo
from checker.engine.placing import placed
from checker.engine.request import Ending, Request
from checker.findings import Place, Remark, Step, Verdict
from checker.silencing import is_directive
from checker.steps.model import Statement

# Told, after each formula, how many displays are done, how many there are, and the formula's steps.
# Whatever it raises ends the check.
Watcher = Callable[[int, int, tuple[Step, ...]], None]


@dataclass(frozen=True)
class Found:
    step: Step
    formula: Formula
    evidence: Evidence | None
    clues: Clues


class Examination(Walk):
    def __init__(
        self,
        document: Document,
        quick: bool,
        memo: Memo | None = None,
        watcher: Watcher | None = None,
        keeps_evidence: bool = False,
    ) -> None:
        self.atlas = Atlas(document.sources, memo.atlas if memo else None)
        super().__init__(document, self.atlas.excerpt, NOTHING_KNOWN)
        self.document, self.quick, self.memo, self.watcher = document, quick, memo, watcher
        self.keeps_evidence = keeps_evidence
        self.found: list[Found] = []
        self.remarks: list[Remark] = []
        self.passed_over = 0
        # What was known at each formula that was checked.
        self.environments: dict[Formula, Environment] = {}
        self._results: dict[Hashable, Checked] = {}
        self._declared: dict[Place, str] = {}
        self._used: set[Place | None] = set()
        # The mistakes that are shown on purpose.
        self._expected: set[Place] = set()
        self._orders = self._orders_by_display()
        self._ending, self._derivations = Ending(), 0
        self._done, self._displays = 0, sum(formula.display for formula in self.formulas)

    @cached_property
    def _defects(self) -> dict[Formula, list[Defect]]:
        return find_defects(self._sectioned())

    def _sectioned(self) -> list[tuple[Formula, list[Statement], int]]:
        section, found = 0, []
        for block in self.document.blocks:
            section += isinstance(block, Heading) and block.level < 5
            if isinstance(block, Formula):
                excerpt = self.excerpt(block)
                found.append((excerpt.formula, excerpt.statements, section))
        return found

    def _orders_by_display(self) -> dict[Formula, tuple[str, Formula]]:
        orders: dict[Formula, tuple[str, Formula]] = {}
        pending = None
        for block in self.document.blocks:
            if isinstance(block, Declaration):
                text = " ".join(self.excerpt(block.formula).text.split())
                pending = (text, block.formula) if text in sentences.ORDERS else pending
            elif pending and isinstance(block, Formula) and block.display:
                orders[block], pending = pending, None
        if pending:
            self._remark(
                "unused-declaration", "no display follows this comment", self.excerpt(pending[1]).place
            )
        return orders

    def run(self) -> None:
        if self.memo:
            self.memo.atlas, self.memo.misses = self.atlas, 0
        super().run()
        if self.memo:
            self.memo.results = self._results
        for place, text in self._declared.items():
            if place not in self._used and self.atlas.in_document(place):
                self._remark("unused-declaration", f"no step uses `{text}`", place)
        order = {source: at for at, source in enumerate(self.document.sources)}
        self.found.sort(key=lambda found: (order[found.formula.source], found.step.offset))

    def _remark(self, code: str, message: str, place: Place) -> None:
        self.remarks.append(Remark(code, message, self.atlas.in_document(place)))

    def include(self, document: Document) -> None:
        self.environment = after_chapter(document, self.environment)

    def fail(self, formula: Formula, error: Exception) -> None:
        fault = display.fault(error)
        message = f"the facts stated here were not read: {fault.message}"
        self._remark(fault.code, message, formula.source.place(formula.start))

    def declare(self, declaration: Declaration) -> None:
        excerpt = self.excerpt(declaration.formula)
        text = excerpt.text.strip()
        if " ".join(text.split()) in sentences.ORDERS or is_directive(text):
            return

        def teach(usage: Usage, facts: Facts) -> None:
            if declarations.is_impossible(parts, usage, facts):
                self._remark(
                    "impossible-fact", f"no values satisfy `{text}`, so it is not used", excerpt.place
                )
            elif sentences.learn_declaration(excerpt, usage, facts):
                self._declared[excerpt.place] = text
            else:
                self._remark("bad-declaration", declarations.rejection(text), excerpt.place)

        parts = sentences.parts_of_declaration(excerpt)[1] or [excerpt]
        self.learn(parts, teach)

    def examine(self, formula: Formula, lead: Lead) -> None:
        self.environments[formula] = self.environment
        order, comment = self._orders.get(formula, ("", formula))
        if order == "ignore":
            skipped = Judgement(Verdict.GIVEN, "ignored", "skipped by a `stepcheck: ignore` comment")
            checked = display.alike(self.excerpt(formula), skipped)
        else:
            checked = self._checked(formula, lead)
        steps = [placed(step, formula, self.atlas, self._derivations) for step in checked.steps]
        if order == "expect wrong":
            steps = self._as_expected(steps, comment)
        steps = [_forgiven(step) if step.carries in self._expected else step for step in steps]
        evidence = checked.evidence or (None,) * len(steps)
        self.found += [
            Found(step, formula, why, clues)
            for step, why, clues in zip(steps, evidence, checked.clues, strict=True)
        ]
        self.environment = self.environment.learnt((*checked.exports, *_aliases(formula, checked)))
        self._used |= checked.used
        self._derivations += checked.derivations
        ends_chain = checked.steps or any(one.runs_on for one in self.excerpt(formula).statements)
        self._ending = checked.ending if formula.display and ends_chain else self._ending
        self.passed_over += checked.passed_over
        self._done += formula.display
        if self.watcher:
            self.watcher(self._done, self._displays, tuple(steps))

    def _checked(self, formula: Formula, lead: Lead) -> Checked:
        excerpt = self.excerpt(formula)
        resumed = self._ending if any(map(resumes, excerpt.statements[:1])) else Ending()
        lone = (name for name, count in excerpt.uses.items() if count == self.census.mentions[name] == 1)
        rare = frozenset(lone if self.census.is_large else ())
        request = Request(
            excerpt, lead, tuple(self._defects.get(excerpt.formula, ())), rare, resumed, self.quick
        )
        reached = excerpt.families | Fact("chain", "", resumed.chain).reaches
        known = self.environment.slice(reached, (*excerpt.cites, *lead.cites))
        usage, usage_signature = self.census.slice(known.families)
        key = (request.signature, known.signature, usage_signature) if self.memo else None
        checked = self.memo.results.get(key) if self.memo else None
        if checked is None:
            checked = display.check(request, known, usage)
            checked = checked if self.keeps_evidence else replace(checked, evidence=())
            if self.memo:
                self.memo.results[key] = checked
                self.memo.misses += 1
        if self.memo:
            self._results[key] = checked
        return checked

    def _as_expected(self, steps: list[Step], comment: Formula) -> list[Step]:
        mistakes = [step for step in steps if step.verdict is Verdict.WRONG]
        if not mistakes and not any(step.verdict is Verdict.UNCHECKED or step.is_suspect for step in steps):
            self._remark(
                "expected-wrong-missing", "the next display has no wrong step", self.excerpt(comment).place
            )
        self._expected |= {step.place for step in mistakes}
        return [
            _on_purpose(step) if step in mistakes else replace(step, suspicion=None, doubt=None)
            for step in steps
        ]


def _aliases(formula: Formula, checked: Checked) -> list[Fact]:
    """A display may be cited by a label outside it, and by the numbers that its rows are printed with."""
    whole = tuple(earlier for stated in checked.stated for earlier in stated)
    rows = checked.stated if len(formula.numbers) == len(checked.stated) else [whole] * len(formula.numbers)
    named = [*zip(formula.numbers, rows, strict=True), *[(formula.label, whole)] * bool(formula.label)]
    return [Fact("labelled", label, stated) for label, stated in named]


def _unrepaired(step: Step) -> Step:
    return replace(step, fix=None, edits=(), fault=None, alternatives=(), typeset=(*step.typeset[:2], None))


def _forgiven(step: Step) -> Step:
    return replace(_unrepaired(step), carries=None, message="it follows")


def _on_purpose(step: Step) -> Step:
    excused = replace(
        step, verdict=Verdict.GIVEN, code="expected", message=f"wrong on purpose: {step.message}"
    )
    return replace(_unrepaired(excused), suspicion=None, counterexample=None, related=())
