"""Findings as CI systems want them: flat, with a level, at a place in a file of the repository."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

from checker.documents import notebook_file_position
from checker.documents.model import Source
from checker.findings import FileReport, Place, Remark, Step, Verdict
from checker.reports.outline import Found, Outline, is_suspect
from checker.reports.safety import one_line
from checker.reports.view import View
from checker.reports.wording import (
    SUSPECTS_TITLE,
    details,
    fails,
    headline,
    is_finding,
    regression,
    relative_path,
    short_label,
)

FILE_ERROR = "file-error"


class Region(NamedTuple):
    line: int
    column: int
    end_line: int
    end_column: int


class Link(NamedTuple):
    """Another place that a finding speaks of."""

    role: str
    # As the finding's text names it.
    label: str
    path: str
    region: Region | None


@dataclass(frozen=True, slots=True)
class Diagnostic:
    path: str
    # None when the finding is about the whole file.
    region: Region | None
    # A verdict, `suspect`, `warning` or `error`.
    kind: str
    # `error` for what fails the run.
    level: Literal["error", "warning", "note"]
    code: str
    message: str
    details: tuple[tuple[str, str], ...] = ()
    # The text that the finding is about.
    formula: str = ""
    links: tuple[Link, ...] = ()
    # The text that replaces the region.
    fix: str | None = None
    suspicion: float | None = None
    regressed: bool = False

    @property
    def full_text(self) -> str:
        return "\n".join([self.message, *(f"{name}: {text}" for name, text in self.details)])


def diagnose(reports: Sequence[FileReport], view: View) -> list[Diagnostic]:
    """Regressions first and suspects last, likeliest first. The rest keep the order of the files."""
    outline = Outline(reports, view)
    found = [diagnostic for report in reports for diagnostic in FileDiagnostics(report, outline)]
    return sorted(found, key=_rank)


def _rank(diagnostic: Diagnostic) -> tuple[bool, bool, float]:
    suspect = diagnostic.kind == "suspect"
    return not diagnostic.regressed, suspect, -(diagnostic.suspicion or 0) if suspect else 0


def fingerprints(diagnostics: Sequence[Diagnostic]) -> Iterator[str]:
    """Unique in a run, and unchanged when lines move or messages are reworded."""
    seen: Counter[tuple[str, str, str]] = Counter()
    for diagnostic in diagnostics:
        key = (diagnostic.path, diagnostic.code, "".join(diagnostic.formula.split()))
        seen[key] += 1
        yield sha256(ascii((*key, seen[key])).encode()).hexdigest()[:32]


class FileDiagnostics:
    def __init__(self, report: FileReport, outline: Outline) -> None:
        self.path = relative_path(report.path, outline.view.root)
        self._report, self._outline, self._view = report, outline, outline.view
        self._notebooks: dict[str, str | None] = {}

    def __iter__(self) -> Iterator[Diagnostic]:
        yield from self.of_file()
        for step in self._report.steps:
            listed = self._view.verbose and step.verdict is Verdict.UNCHECKED
            if listed or is_finding(step, self._view) or self._is_doubted(step):
                yield self.of_step(step)
            yield from self.warnings_of(step)

    def of_file(self) -> Iterator[Diagnostic]:
        if self._report.error:
            yield Diagnostic(self.path, None, "error", "error", FILE_ERROR, one_line(self._report.error))
        for warning in self._report.warnings:
            region = self._point(self._report, warning.place) if warning.place else None
            yield self._warning(warning, region, "")

    def of_step(self, step: Step) -> Diagnostic:
        spoiled = self._outline.spoiled_by(step)
        regressed = self._outline.is_regressed(Found(self._report, step))
        warned = step.verdict is Verdict.CONDITIONAL or self._is_doubted(step)
        passing: Literal["warning", "note"] = "warning" if warned else "note"
        message = (
            f"{SUSPECTS_TITLE} ({step.verdict}): {headline(step)}" if is_suspect(step) else headline(step)
        )
        lines = details(self._report, step, spoiled)
        return Diagnostic(
            self.path,
            self._region(self._report, step),
            "suspect" if is_suspect(step) else step.verdict,
            "error" if fails(step, self._view) else passing,
            step.code,
            one_line(f"{message} ({regression(self._view)})" if regressed else message),
            tuple((one_line(name), one_line(text)) for name, text in lines),
            step.after,
            tuple(self._links(step, spoiled)),
            # In a notebook the text would need JSON's escapes and line structure.
            step.fix if step.edits and step.cell is None else None,
            step.suspicion,
            regressed,
        )

    def warnings_of(self, step: Step) -> list[Diagnostic]:
        return [
            self._warning(warning, self._region(self._report, step), step.after) for warning in step.warnings
        ]

    def _warning(self, warning: Remark, region: Region | None, formula: str) -> Diagnostic:
        level: Literal["error", "warning"] = "error" if self._view.strict else "warning"
        message = one_line(warning.message)
        return Diagnostic(self.path, region, "warning", level, warning.code, message, formula=formula)

    def _is_doubted(self, step: Step) -> bool:
        return is_suspect(step) or self._outline.is_regressed(Found(self._report, step))

    def _links(self, step: Step, spoiled: Sequence[Found]) -> Iterator[Link]:
        places = [(other.role, other.place) for other in step.related]
        places += [("the mistake that it carries", step.carries)] if step.carries else []
        places += [("carries the mistake", later.place_from(self._report)) for later in spoiled]
        for role, place in places:
            owner = self._outline.report_at(self._report, place) or FileReport(place.path or "")
            found = self._outline.step_at(self._report, place)
            region = self._region(*found) if found else self._point(owner, place)
            path = relative_path(owner.path, self._view.root)
            label = short_label(replace(place, path=place.path and path))
            yield Link(one_line(role), one_line(label), path, region)

    def _region(self, report: FileReport, step: Step) -> Region | None:
        if step.cell is None:
            return Region(step.line, step.column, step.end_line, step.end_column)
        return self._in_notebook(report.path, step.cell, step.offset, step.offset + len(step.after))

    def _point(self, report: FileReport, place: Place) -> Region | None:
        if place.cell is None:
            return Region(place.line, place.column, place.line, place.column + 1)
        if place.cell not in report.sources:
            return self._in_notebook(report.path, place.cell, 0, 1)
        offset = Source(report.sources[place.cell]).line_start(place.line - 1) + place.column - 1
        return self._in_notebook(report.path, place.cell, offset, offset + 1)

    def _in_notebook(self, path: str, cell: int, start: int, end: int) -> Region | None:
        if path not in self._notebooks:
            try:
                self._notebooks[path] = Path(path).read_bytes().decode("utf-8-sig", "replace")
            except OSError:  # It came from standard input, or is gone.
                self._notebooks[path] = None
        if (notebook := self._notebooks[path]) is None:
            return None
        line, column = notebook_file_position(notebook, cell, start)
        return Region(line, column, *notebook_file_position(notebook, cell, end))
