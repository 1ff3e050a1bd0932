"""A judgement with the place of its step, and the `Step` that reports it."""

from collections.abc import Sequence
from dataclasses import dataclass

from checker.diagnose.judgement import Judgement
from checker.documents.macros import ExpansionError
from checker.documents.model import Formula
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


@dataclass(eq=False)
class Finding:
    """A judgement, and where its step stands."""

    judgement: Judgement
    left: Side
    link: Link
    right: Side
    # The text of the line or the equation that the step follows from.
    before: str
    derivation: int
    # A double arrow leads to it.
    is_equivalence: bool = False

    @property
    def formula(self) -> Formula:
        return self.right.formula

    @property
    def span(self) -> tuple[int, int]:
        sign = self.link.sign
        start, end = (self.right.start, self.right.end) if self.right.lexemes else (sign.start, sign.end)
        if self.judgement.is_derived and self.left.formula is self.formula and self.left.lexemes:
            start = self.left.start
        # A wrong direction is mended in the sign, and a type error may be in the left side.
        faults = [
            (edit.start, edit.end) for repair in self.judgement.repairs for edit in repair.candidate.edits
        ]
        if defect := self.judgement.defect:
            faults += [defect.span, *((edit.start, edit.end) for edit in defect.edits)]
        if self.left.lexemes and any(low < sign.start for low, _ in faults):
            start = self.left.start
        return min([start, *(low for low, _ in faults)]), max([end, *(high for _, high in faults)])

    @property
    def place(self) -> Place:
        return self.formula.source.place(self.span[0])

    def step(self, earliest: int) -> Step:
        """`earliest` keeps spans apart where one macro holds several sides."""
        judgement, source = self.judgement, self.formula.source
        start, end = max(self.span[0], earliest), max(self.span[1], earliest)
        first, last = source.place(start), source.place(end)
        fixes, edits, fault = self.repaired(start, end)
        fix = fixes[0] if len(fixes) == 1 else None
        strays = isinstance(self.right.parsed, Parsed) and self.right.parsed.strays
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
            fix=fix,
            offset=start,
            derivation=self.derivation,
            edits=tuple(sorted(edits, key=lambda edit: (edit.start, edit.end))) if judgement.is_sure else (),
            fault=fault,
            alternatives=() if fix is not None else tuple(fixes),
            counterexample=judgement.counterexample,
            subject=judgement.subject,
            declaration=judgement.declaration,
            typeset=(
                self.expanded(self.before),
                self.expanded(source.text[start:end]),
                None if fix is None else self.expanded(fix),
            ),
            suspicion=judgement.suspicion,
            doubt=judgement.doubt,
            related=judgement.related,
            in_macro=any(not repair.candidate.edits for repair in judgement.repairs),
        )

    def repaired(self, start: int, end: int) -> tuple[list[str], Sequence[Edit], tuple[int, int] | None]:
        """The corrections that fit, the edits if there is just one, and the faulty part."""
        repairs, defect = self.judgement.repairs, self.judgement.defect
        if defect and not repairs:
            edits = defect.edits if self.judgement.verdict is Verdict.WRONG else ()
            return [applied(self.formula.source.text, start, end, edits)] * bool(edits), edits, defect.span
        fixes = [self.corrected(repair, start, end) for repair in repairs]
        return (
            fixes,
            repairs[0].candidate.edits if len(fixes) == 1 else (),
            repairs[0].candidate.span if fixes else None,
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
