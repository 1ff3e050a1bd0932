"""A verdict on one step, with everything that it rests on."""

from collections.abc import Sequence
from dataclasses import dataclass

from checker.documents.macros import ExpansionError
from checker.documents.model import Formula
from checker.elaborate.attempts import Attempt, Task
from checker.findings import Edit, Place, Remark, Step, Verdict
from checker.repair.edits import applied
from checker.repair.search import Repair
from checker.steps.model import Link, Side
from checker.syntax.lexemes import spelled
from checker.syntax.parser import Parsed

_SHOWN_RELATIONS = {
    "approx": "\\approx",
    "propto": "\\propto",
    "sim": "\\sim",
    "in": "\\in",
    "perp": "\\perp",
}
STRAY_BRACKET = Remark("stray-bracket", "a closing bracket has no partner")


@dataclass
class Judgement:
    verdict: Verdict
    code: str
    message: str
    task: Task | None = None
    # The attempt that held or, failing that, the one that came closest.
    attempt: Attempt | None = None
    carries: Place | None = None
    warnings: tuple[Remark, ...] = ()
    repairs: Sequence[Repair] = ()
    counterexample: str | None = None
    subject: str | None = None
    declaration: str | None = None

    @property
    def is_derived(self) -> bool:
        return self.task is not None and self.task.source is not None


@dataclass
class Finding:
    """A judgement, and where its step stands."""

    judgement: Judgement
    left: Side
    link: Link
    right: Side
    # The text of the line or the equation that the step follows from.
    before: str
    derivation: int

    @property
    def formula(self) -> Formula:
        return self.right.formula

    @property
    def span(self) -> tuple[int, int]:
        sign = self.link.sign
        start, end = (self.right.start, self.right.end) if self.right.lexemes else (sign.start, sign.end)
        if self.judgement.is_derived and self.left.formula is self.formula and self.left.lexemes:
            start = self.left.start
        # A wrong direction is mended in the sign, so the step takes it in.
        return min(
            [start, *(edit.start for repair in self.judgement.repairs for edit in repair.candidate.edits)]
        ), end

    @property
    def place(self) -> Place:
        return self.formula.source.place(self.span[0])

    def step(self, earliest: int) -> Step:
        """`earliest` keeps spans apart where one macro holds several sides."""
        judgement, source = self.judgement, self.formula.source
        start, end = max(self.span[0], earliest), max(self.span[1], earliest)
        first, last = source.place(start), source.place(end)
        fixes = [self.corrected(repair, start, end) for repair in judgement.repairs]
        only = judgement.repairs[0].candidate if len(fixes) == 1 else None
        strays = isinstance(self.right.parsed, Parsed) and self.right.parsed.strays
        edits: tuple[Edit, ...] = (
            tuple(sorted(only.edits, key=lambda edit: (edit.start, edit.end))) if only else ()
        )
        return Step(
            line=first.line,
            column=first.column,
            end_line=last.line,
            end_column=last.column,
            cell=source.cell,
            relation="=>"
            if judgement.is_derived
            else _SHOWN_RELATIONS.get(self.link.relation, self.link.relation),
            before=self.before,
            after=source.text[start:end],
            verdict=judgement.verdict,
            code=judgement.code,
            message=judgement.message,
            carries=judgement.carries,
            warnings=judgement.warnings + (STRAY_BRACKET,) * bool(strays),
            fix=fixes[0] if only else None,
            offset=start,
            derivation=self.derivation,
            edits=edits,
            fault=judgement.repairs[0].candidate.span if judgement.repairs else None,
            alternatives=() if only else tuple(fixes),
            counterexample=judgement.counterexample,
            subject=judgement.subject,
            declaration=judgement.declaration,
            typeset=(
                self.expanded(self.before),
                self.expanded(source.text[start:end]),
                self.expanded(fixes[0]) if only else None,
            ),
        )

    def corrected(self, repair: Repair, start: int, end: int) -> str:
        if edits := repair.candidate.edits:
            return applied(self.formula.source.text, start, end, edits)
        # The slip is in a macro's body, so the line is shown with its macros expanded.
        return " = ".join(side.text for side in repair.sides)

    def expanded(self, text: str) -> str:
        try:
            return spelled(self.formula.retokenize(text, 0))
        except ExpansionError:
            return text
