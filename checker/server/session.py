"""One open document: its latest text, the marks that it shows, and the fixes that they offer."""

import asyncio
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from pathlib import Path

from lsprotocol import types

from checker.findings import FileReport, Place
from checker.options import Options
from checker.running.config import CONFIG_NAMES, RunConfig, Settings
from checker.running.errors import SetupError
from checker.running.judging import Judge
from checker.server.actions import Fix, fixes_of
from checker.server.diagnostics import Mark, Marking, span_of
from checker.server.messages import Job, Result, Span, Version
from checker.server.texts import Note
from checker.server.unfinished import Caret, caret_after, patience

Publish = Callable[[types.PublishDiagnosticsParams], None]


class Session:
    def __init__(self, note: Note, settings: Callable[[], Settings], publish: Publish) -> None:
        self.note, self._read_settings, self._publish = note, settings, publish
        self._settings, self._run, self._options = Settings(), RunConfig(), Options()
        self._caret: Caret | None = None
        self._edited = 0.0
        # These are of the latest text, or empty until it has been checked.
        self._marking: Marking | None = None
        self._marks: list[Mark] = []
        self._formulas: tuple[Span, ...] = ()
        # Of the marks that stood before the formula in hand was begun.
        self._standing: set[tuple[str, ...]] = set()
        self._dependencies: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None

    def edit(self, note: Note) -> None:
        self._clear({part.uri for part in note.parts.values()})
        self._caret, self._edited = caret_after(self.note, note) or self._caret, time.monotonic()
        self.note, self._marking, self._marks = note, None, []

    def finish_typing(self) -> None:
        self._caret = None

    def close(self) -> None:
        self._clear(set())

    def _clear(self, kept: set[str]) -> None:
        if self._timer:
            self._timer.cancel()
        for part in self.note.parts.values():
            if part.uri not in kept:
                self._publish(types.PublishDiagnosticsParams(part.uri, []))

    def depends_on(self, path: Path) -> bool:
        return path.name in CONFIG_NAMES or os.path.realpath(path) in self._dependencies

    def version(self) -> Version | None:
        """None if the configuration leaves the document out. Raises `SetupError`."""
        note, settings = self.note, self._read_settings()
        path = note.path or Path.cwd() / "untitled"
        include = settings.config_in(path.parent).include
        if not note.parts or note.path and (settings.excludes(path) or include and not include.match(path)):
            return None
        self._settings, self._run = settings, settings.run_in(path.parent)
        self._options = settings.options_for(path)
        return Version(note.uri, note.text, note.format, note.path, self._options)

    def check(self) -> Job | None:
        try:
            if version := self.version():
                return Job(version)
            self._send(Result(FileReport(self.note.uri)))
        except SetupError as error:
            self._send(Result(FileReport(self.note.uri, error=str(error))))
        return None

    def question(self, uri: str, position: types.Position, wants_step: bool) -> Job | None:
        with suppress(SetupError):  # Its check shows the cause.
            if version := self.version():
                return Job(version, self.note.spot(uri, position), wants_step)
        return None

    def show(self, result: Result) -> None:
        report, baseline = result.report, self._run.baseline
        read = (*report.dependencies, *([str(baseline)] if baseline else []))
        self._dependencies = {os.path.realpath(name) for name in read if "\0" not in name}
        try:
            report = Judge(baseline=baseline).judge([report], self._settings).reports[0]
        except SetupError as error:
            report = FileReport(report.path, error=str(error))
        self._send(Result(report, result.formulas, result.is_final))

    def _send(self, result: Result) -> None:
        if self._timer:
            self._timer.cancel()
        marking = Marking(self.note, result.report, self._run.strict, self._options.encoding)
        marks = list(marking.marks())
        wait = self._edited + patience(result, self._caret) - time.monotonic()
        if wait <= 0:
            self._standing = {mark.identity for mark in marks}
        elif any(mark.identity not in self._standing for mark in marks):
            marks = [mark for mark in marks if mark.identity in self._standing]
            if wait < inf:
                self._timer = asyncio.get_running_loop().call_later(wait, self._send, result)
        self._marking, self._marks, self._formulas = marking, marks, result.formulas
        for part in self.note.parts.values():
            diagnostics = [mark.diagnostic for mark in marks if mark.uri == part.uri]
            self._publish(types.PublishDiagnosticsParams(part.uri, diagnostics, part.version))

    def fixes(self, uri: str, selected: types.Range) -> list[tuple[Mark, Fix]]:
        """Of the marks that the selection touches or, if it touches none, of those on its lines."""
        lines = types.Range(types.Position(selected.start.line, 0), types.Position(selected.end.line + 1, 0))
        return list(self._fixes(uri, selected)) or list(self._fixes(uri, lines))

    def _fixes(self, uri: str, selected: types.Range) -> Iterator[tuple[Mark, Fix]]:
        """A step that carries a slip offers the repair of that."""
        if not self._marking or not self._marks:
            return
        start, end = self.note.spot(uri, selected.start), self.note.spot(uri, selected.end)
        last = end.offset - (selected.end.character == 0 and end != start)

        def is_touched(span: Span) -> bool:
            return span.cell == start.cell and span.start <= last and start.offset <= span.end

        for mark in self._marks:
            carriers = self._marking.carriers(mark.step) if mark.step else []
            if is_touched(mark.span) or any(is_touched(span_of(step)) for step in carriers):
                fixes = fixes_of(mark, self._marking, self._formulas)
                yield from ((mark, fix) for fix in fixes if fix.is_sure or is_touched(mark.span))

    def location_of(self, place: Place) -> types.Location:
        return self.note.location_of(place, self.note.sources(), self._options.encoding)
