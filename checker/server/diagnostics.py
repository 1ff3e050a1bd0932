"""A report as the marks that an editor shows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from checker.findings import FileReport, Place, Remark, Step, Verdict
from checker.reports.diagnostics import FILE_ERROR
from checker.reports.outline import is_suspect
from checker.reports.safety import one_line
from checker.reports.wording import SUSPECTS_TITLE, details, headline
from checker.server.messages import Span
from checker.server.texts import Note, offset_of
from checker.silencing import SUSPECT


@dataclass(frozen=True)
class Mark:
    span: Span
    # The buffer that shows it.
    uri: str
    diagnostic: types.Diagnostic
    # What it is known by from one version to the next.
    identity: tuple[str, ...]
    # The code that a comment would silence it by. None if no comment would.
    silenced_by: str | None = None
    step: Step | None = None


@dataclass(frozen=True)
class Marking:
    note: Note
    report: FileReport
    strict: bool = False
    encoding: str = "utf-8"

    def marks(self) -> Iterator[Mark]:
        if self.report.error:
            yield self._mark(
                Span(None, 0, 0), Severity.Warning, FILE_ERROR, f"not checked: {self.report.error}"
            )
        yield from map(self._of_remark, self.report.warnings)
        for step in self.report.steps:
            if severity := self._severity(step):
                yield self._of_step(step, severity)
            for warning in step.warnings:
                mark = self._mark(span_of(step), Severity.Warning, warning.code, one_line(warning.message))
                yield replace(mark, identity=(warning.code, step.after), silenced_by=warning.code)

    def carriers(self, mistake: Step) -> list[Step]:
        return [step for step in self.report.steps if step.carries == mistake.place]

    def _severity(self, step: Step) -> Severity | None:
        if step.verdict is Verdict.WRONG:
            return Severity.Error
        if is_suspect(step) or step.verdict is Verdict.CONDITIONAL or step.code == "internal":
            return Severity.Warning
        return Severity.Information if self.strict and step.verdict is Verdict.UNCHECKED else None

    def _of_step(self, step: Step, severity: Severity) -> Mark:
        title = f"{SUSPECTS_TITLE}: " * is_suspect(step) + headline(step)
        # A quick fix pastes the declaration, and the related places are links.
        lines = details(self.report, replace(step, declaration=None, related=(), carries=None))
        message = "\n".join(map(one_line, [title, *(f"{name}: {text}" for name, text in lines)]))
        places = [(other.place, f"{other.role} {other.text}") for other in step.related]
        places += [(step.carries, "the mistake that it carries")] if step.carries else []
        places += [(later.place, "this step carries the mistake") for later in self.carriers(step)]
        mark = self._mark(span_of(step), severity, step.code, message)
        mark.diagnostic.related_information = [
            types.DiagnosticRelatedInformation(self.location_of(place), one_line(text))
            for place, text in places
        ] or None
        code = SUSPECT if is_suspect(step) and step.verdict is not Verdict.CONDITIONAL else step.code
        return replace(mark, identity=(step.code, step.before, step.after), silenced_by=code, step=step)

    def _of_remark(self, remark: Remark) -> Mark:
        place = remark.place if remark.place and not remark.place.path else Place(1, 1)
        text = self.report.sources.get(place.cell, "")
        start = min(offset_of(place, text), len(text))
        line = text[start : start + 200].partition("\n")[0].rstrip()
        span = Span(place.cell, start, start + len(line))
        return replace(
            self._mark(span, Severity.Warning, remark.code, one_line(remark.message)),
            identity=(remark.code, line),
        )

    def _mark(self, span: Span, severity: Severity, code: str, message: str) -> Mark:
        location = self.note.location(span)
        diagnostic = types.Diagnostic(location.range, message, severity, code, source="stepcheck")
        return Mark(span, location.uri, diagnostic, (code, message))

    @cached_property
    def _steps(self) -> dict[Place, Step]:
        return {step.place: step for step in self.report.steps}

    def location_of(self, place: Place) -> types.Location:
        if step := self._steps.get(place):
            return self.note.location(span_of(step))
        return self.note.location_of(place, self.report.sources, self.encoding)


def span_of(step: Step) -> Span:
    return Span(step.cell, step.offset, step.offset + len(step.after))
