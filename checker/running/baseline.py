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
from checker.findings import FileReport, Verdict
from checker.running.errors import SetupError
from checker.running.gate import Gate
from checker.running.output import locked, save
from checker.running.patterns import absolute
from checker.silencing import SUSPECT, Finding, findings_of, silence

VERSION = 1
_EXCERPT_LENGTH = 100


class Entry(NamedTuple):
    path: str
    # The kind of a `Finding`. Not a step's code, which a better diagnosis may change.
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

    @classmethod
    def accept(cls, file: Path, reports: Sequence[FileReport], gate: Gate) -> "Baseline":
        """Record what would fail. Entries for other files stay for as long as those files exist."""
        # Read again, since another run may have written it while these reports were made.
        with locked(file):
            baseline = cls.load(file) if file.exists() else cls(file)
            baseline._record(reports, gate)
            baseline._write()
        return baseline

    def _record(self, reports: Sequence[FileReport], gate: Gate) -> None:
        checked = self._names(reports)
        for entry in list(self.entries):
            if entry.path in checked or not os.path.exists(self.file.parent / entry.path):
                del self.entries[entry]
        # A file that was not finished keeps the entries that it had.
        for report in (report for report in reports if not report.error):
            name = self._name(report)
            for finding in filter(gate.fails, findings_of(report)):
                text = text_of(finding, report)
                self._add(_entry(name, finding.kind, text), " ".join(text.split())[-_EXCERPT_LENGTH:])

    def _write(self) -> None:
        findings = [{**e._asdict(), "formula": self.excerpts[e]} for e in sorted(self.entries.elements())]
        text = json.dumps({"version": VERSION, "findings": findings}, indent=2, ensure_ascii=False)
        save(self.file, f"{text}\n".encode(errors="backslashreplace"))

    def _add(self, entry: Entry, excerpt: str) -> None:
        self.entries[entry] += 1
        self.excerpts[entry] = excerpt

    def _filter(self, report: FileReport, unused: Counter[Entry]) -> FileReport:
        name = self._name(report)

        def take(finding: Finding) -> bool:
            for kind in accepting(finding):
                if unused[entry := _entry(name, kind, text_of(finding, report))] > 0:
                    unused[entry] -= 1
                    return True
            return False

        return silence(report, "baseline", "it is in the baseline", take)

    def _name(self, report: FileReport) -> str:
        """Relative to the baseline, so that any clone and any working directory agree."""
        return Path(os.path.relpath(absolute(report.path), absolute(self.file).parent)).as_posix()

    def _names(self, reports: Sequence[FileReport]) -> set[str]:
        return {self._name(report) for report in reports if not report.error}


def _entry(path: str, finding: str, text: str) -> Entry:
    return Entry(path, finding, sha256(ascii("".join(text.split())).encode()).hexdigest()[:16])


def accepting(finding: Finding) -> tuple[str, ...]:
    """The kinds of old finding that excuse this one. An accepted mistake may have become a mere suspect."""
    return (SUSPECT, Verdict.WRONG.value) if finding.kind == SUSPECT else (finding.kind,)


def text_of(finding: Finding, report: FileReport) -> str:
    """What a finding is known by, wherever it moves."""
    if step := finding.step:
        return f"{step.before} {step.relation} {step.after}"
    if place := finding.place:  # The message may quote a line number, so the line's text is steadier.
        source = Source(report.sources.get(place.cell, ""))
        return source.text[source.line_start(place.line - 1) : source.line_start(place.line)]
    return finding.warning.message if finding.warning else ""
