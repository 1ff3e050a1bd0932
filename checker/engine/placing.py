"""Move a step from its excerpt to its place in the document."""

from dataclasses import replace

from checker.binder.excerpts import Atlas
from checker.diagnose.judgement import MISTAKE_LINE
from checker.documents.model import Formula
from checker.findings import Edit, Step


def placed(step: Step, formula: Formula, atlas: Atlas, derivations: int) -> Step:
    """`derivations`: how many began before this formula."""
    base, source = formula.start, formula.source
    first, last = source.place(base + step.offset), source.place(base + step.offset + len(step.after))
    carries = atlas.resolve(step.carries) if step.carries else None
    return replace(
        step,
        line=first.line,
        column=first.column,
        end_line=last.line,
        end_column=last.column,
        cell=source.cell,
        offset=base + step.offset,
        derivation=derivations + step.derivation,
        carries=carries,
        message=step.message.replace(MISTAKE_LINE, str(carries.line)) if carries else step.message,
        edits=tuple(Edit(base + edit.start, base + edit.end, edit.text) for edit in step.edits),
        fault=step.fault and (base + step.fault[0], base + step.fault[1]),
        related=tuple(replace(one, place=atlas.resolve(one.place)) for one in step.related),
        inline=not formula.display,
    )
