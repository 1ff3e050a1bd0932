"""Findings as CI systems want them: flat, with a level, at a place in a file of the repository."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

from checker.documents import notebook_file_position
from checker.documents.model import Source
from checker.findings import FileReport, Place, Remark, Step, Verdict
from checker.reports.safety import one_line
from checker.reports.tally import carriers
from checker.reports.view import View
from checker.reports.wording import details, headline, is_finding, relative_path

FILE_ERROR = "file-error"


class Region(NamedTuple):
    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True, slots=True)
class Diagnostic:
    path: str
    # None when the finding is about the whole file.
    region: Region | None
    # A verdict, `warning` or `error`.
    kind: str
    # `error` for what fails the run.
    level: Literal["error", "warning", "note"]
    code: str
    message: str
    details: tuple[tuple[str, str], ...] = ()
    # The text that the finding is about.
    formula: str = ""
    spoils: tuple[Region, ...] = ()
    # The text that replaces the region.
    fix: str | None = None

    @property
    def full_text(self) -> str:
        return "\n".join([self.message, *(f"{name}: {text}" for name, text in self.details)])


def diagnose(reports: Sequence[FileReport], view: View) -> list[Diagnostic]:
    return [diagnostic for report in reports for diagnostic in FileDiagnostics(report, view)]


def fingerprints(diagnostics: Sequence[Diagnostic]) -> Iterator[str]:
    """Unique in a run, and unchanged when lines move or messages are reworded."""
    seen: Counter[tuple[str, str, str]] = Counter()
    for diagnostic in diagnostics:
        key = (diagnostic.path, diagnostic.code, "".join(diagnostic.formula.split()))
        seen[key] += 1
        yield sha256(ascii((*key, seen[key])).encode()).hexdigest()[:32]


class FileDiagnostics:
    def __init__(self, report: FileReport, view: View) -> None:
        self.path = relative_path(report.path, view.root)
        self._report, self._view, self._carriers = report, view, carriers(report)

    def __iter__(self) -> Iterator[Diagnostic]:
        yield from self.of_file()
        for step in self._report.steps:
            if is_finding(step, self._view) or (self._view.verbose and step.verdict is Verdict.UNCHECKED):
                yield self.of_step(step)
            yield from self.warnings_of(step)

    def of_file(self) -> Iterator[Diagnostic]:
        if self._report.error:
            yield Diagnostic(self.path, None, "error", "error", FILE_ERROR, one_line(self._report.error))
        for warning in self._report.warnings:
            yield self._warning(warning, self._point(warning.place) if warning.place else None, "")

    def of_step(self, step: Step) -> Diagnostic:
        spoiled = self._carriers.get(step.place, [])
        passing: Literal["warning", "note"] = "warning" if step.verdict is Verdict.CONDITIONAL else "note"
        return Diagnostic(
            self.path,
            self._region(step),
            step.verdict,
            "error" if step.verdict.fails(self._view.strict) else passing,
            step.code,
            one_line(headline(step)),
            tuple((name, one_line(text)) for name, text in details(self._report, step, spoiled)),
            step.after,
            tuple(region for later in spoiled if (region := self._region(later))),
            # In a notebook the text would need JSON's escapes and line structure.
            step.fix if step.edits and step.cell is None else None,
        )

    def warnings_of(self, step: Step) -> list[Diagnostic]:
        return [self._warning(warning, self._region(step), step.after) for warning in step.warnings]

    def _warning(self, warning: Remark, region: Region | None, formula: str) -> Diagnostic:
        level: Literal["error", "warning"] = "error" if self._view.strict else "warning"
        message = one_line(warning.message)
        return Diagnostic(self.path, region, "warning", level, warning.code, message, formula=formula)

    def _region(self, step: Step) -> Region | None:
        if step.cell is None:
            return Region(step.line, step.column, step.end_line, step.end_column)
        return self._in_notebook(step.cell, step.offset, step.offset + len(step.after))

    def _point(self, place: Place) -> Region | None:
        if place.cell is None:
            return Region(place.line, place.column, place.line, place.column + 1)
        offset = (
            Source(self._report.sources.get(place.cell, "")).line_start(place.line - 1) + place.column - 1
        )
        return self._in_notebook(place.cell, offset, offset + 1)

    def _in_notebook(self, cell: int, start: int, end: int) -> Region | None:
        if self._notebook is None:
            return None
        line, column = notebook_file_position(self._notebook, cell, start)
        return Region(line, column, *notebook_file_position(self._notebook, cell, end))

    @cached_property
    def _notebook(self) -> str | None:
        try:
            return Path(self._report.path).read_bytes().decode("utf-8-sig", "replace")
        except OSError:  # It came from standard input, or is gone.
            return None
