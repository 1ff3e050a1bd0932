"""The quick fixes of a mark: repair it, state what is missing, or silence it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checker.findings import Edit, Step, Verdict
from checker.reports.safety import one_line
from checker.server.comments import comment_before, silencing
from checker.server.diagnostics import Mark, Marking
from checker.server.messages import Span, Spot

_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Fix:
    title: str
    # Each with its cell.
    edits: Sequence[tuple[int | None, Edit]]
    # As `stepcheck fix` would make it.
    is_sure: bool = False


def fixes_of(mark: Mark, marking: Marking, formulas: Sequence[Span]) -> Iterator[Fix]:
    cell, start, _ = mark.span
    if mark.step:
        yield from _repairs(mark.step, marking)
    formula = next((span for span in formulas if span.holds(Spot(cell, start))), None)
    if formula is None or mark.silenced_by is None:
        return
    text, format = marking.report.sources[cell], marking.note.format
    if mark.step and (declaration := mark.step.declaration):
        comment = comment_before(formula, text, format, declaration)
        yield Fix(f"State that {_quoted(declaration)}", [(cell, comment)])
    is_inline = any(step.inline for step in marking.report.steps if (step.cell, step.offset) == (cell, start))
    edits = silencing(formula, text, format, mark.silenced_by, is_inline)
    yield Fix(f"Silence [{mark.silenced_by}] here", [(cell, edit) for edit in edits])


def _repairs(step: Step, marking: Marking) -> Iterator[Fix]:
    """The author is there to judge, so a repair that `stepcheck fix` would only show is offered too."""
    if step.in_macro:
        return
    carriers = marking.carriers(step)
    if step.edits and step.fix is not None:
        mended = [later for later in carriers if later.edits]
        edits = [(one.cell, edit) for one in (step, *mended) for edit in one.edits]
        yield Fix(f"Change to {_quoted(step.fix)}{_and(mended)}", edits, step.verdict is Verdict.WRONG)
    elif step.fix:
        mended = [later for later in carriers if later.fix and not later.in_macro]
        edits = [_replaced(one, one.fix) for one in (step, *mended) if one.fix]
        yield Fix(f"Perhaps change to {_quoted(step.fix)}{_and(mended)}", edits)
    else:
        for fix in step.alternatives:
            yield Fix(f"Perhaps change to {_quoted(fix)}", [_replaced(step, fix)])


def _replaced(step: Step, fix: str) -> tuple[int | None, Edit]:
    return step.cell, Edit(step.offset, step.offset + len(step.after), fix)


def _and(carriers: Sequence[Step]) -> str:
    if len(carriers) > 1:
        return f", and the {len(carriers)} steps that carry it"
    return ", and the step that carries it" * len(carriers)


def _quoted(latex: str) -> str:
    text = one_line(latex).strip()
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"
