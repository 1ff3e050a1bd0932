"""A file of old findings that no longer fail a run.

An entry names a finding by its file and its formulas, never by its line, so it survives a move and
expires with an edit. Equal findings have an entry each, so a pasted copy of an old mistake is new.
"""

import json
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from checker.documents.model import Source
from checker.findings import FileReport, Remark, Step
from checker.running.errors import SetupError
from checker.running.output import save
from checker.running.patterns import absolute
from checker.running.silencing import silence

VERSION = 1
_EXCERPT_LENGTH = 100


class Entry(NamedTuple):
    path: str
    # A verdict, or the code of a warning. Not a step's code, which a better diagnosis may change.
    finding: str
    fingerprint: str


@dataclass(frozen=True)
class Filtered:
    reports: list[FileReport]
    hidden: int
    # Entries for the checked files that matched nothing.
    expired: int


@dataclass
class Baseline:
    file: Path
    entries: Counter[Entry] = field(default_factory=Counter)
    # For the reader of a diff; nothing is matched by it.
    excerpts: dict[Entry, str] = field(default_factory=dict)

    @classmethod
    def load(cls, file: Path) -> "Baseline":
        baseline = cls(file)
        try:
            content = json.loads(file.read_bytes())
            if content["version"] != VERSION:
                raise SetupError(f"{file}: baseline format {content['version']}, but only {VERSION} is known")
            for item in content["findings"]:
                entry = Entry(*(str(item[key]) for key in Entry._fields))
                baseline._add(entry, str(item.get("formula", "")))
        except FileNotFoundError:
            raise SetupError(f"{file}: no such baseline; --write-baseline makes one") from None
        except OSError as error:
            raise SetupError(f"{file}: {error.strerror}") from None
        except (ValueError, TypeError, KeyError, RecursionError):
            raise SetupError(f"{file}: not a stepcheck baseline") from None
        return baseline

    def filter(self, reports: Sequence[FileReport]) -> Filtered:
        unused = self.entries.copy()
        filtered = [self._filter(report, unused) for report in reports]
        checked = self._names(reports)
        expired = sum(count for entry, count in unused.items() if entry.path in checked)
        return Filtered(filtered, self.entries.total() - unused.total(), expired)

    def record(self, reports: Sequence[FileReport], strict: bool) -> None:
        """Accept what would fail. Entries for other files stay for as long as those files exist."""
        checked = self._names(reports)
        for entry in list(self.entries):
            if entry.path in checked or not os.path.exists(self.file.parent / entry.path):
                del self.entries[entry]
        for report in reports:
            name = self._name(report)
            found = [_of_step(step) for step in report.steps if step.verdict.fails(strict)]
            if strict:
                found += [_of_warning(w, step, report) for step in report.steps for w in step.warnings]
                found += [_of_warning(warning, None, report) for warning in report.warnings]
            for finding, text in found:
                self._add(_entry(name, finding, text), " ".join(text.split())[-_EXCERPT_LENGTH:])

    def write(self) -> None:
        findings = [{**e._asdict(), "formula": self.excerpts[e]} for e in sorted(self.entries.elements())]
        text = json.dumps({"version": VERSION, "findings": findings}, indent=2, ensure_ascii=False)
        save(self.file, f"{text}\n".encode(errors="backslashreplace"))

    def _add(self, entry: Entry, excerpt: str) -> None:
        self.entries[entry] += 1
        self.excerpts[entry] = excerpt

    def _filter(self, report: FileReport, unused: Counter[Entry]) -> FileReport:
        name = self._name(report)

        def take(finding: str, text: str) -> bool:
            entry = _entry(name, finding, text)
            if found := unused[entry] > 0:
                unused[entry] -= 1
            return found

        return silence(
            report,
            "baseline",
            lambda step: take(*_of_step(step)),
            lambda warning, step: take(*_of_warning(warning, step, report)),
        )

    def _name(self, report: FileReport) -> str:
        """Relative to the baseline, so that any clone and any working directory agree."""
        return Path(os.path.relpath(absolute(report.path), absolute(self.file).parent)).as_posix()

    def _names(self, reports: Sequence[FileReport]) -> set[str]:
        return {self._name(report) for report in reports if not report.error}


def _entry(path: str, finding: str, text: str) -> Entry:
    return Entry(path, finding, sha256(ascii("".join(text.split())).encode()).hexdigest()[:16])


def _of_step(step: Step) -> tuple[str, str]:
    return step.verdict.value, f"{step.before} {step.relation} {step.after}"


def _of_warning(warning: Remark, step: Step | None, report: FileReport) -> tuple[str, str]:
    if step:
        return warning.code, _of_step(step)[1]
    if place := warning.place:  # The message may quote a line number, so the line's text is steadier.
        source = Source(report.sources.get(place.cell, ""))
        return warning.code, source.text[source.line_start(place.line - 1) : source.line_start(place.line)]
    return warning.code, warning.message
