"""Which repairs to make in a file, and the bytes that result."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

from checker.api import check_file
from checker.documents import format_of, read_text
from checker.documents.decoding import decode, read_bytes
from checker.documents.model import DocumentError
from checker.findings import FileReport, Place, Step, Verdict
from checker.fixing.files import FixError, encode_like, write_atomically
from checker.fixing.marking import colour_package, marks
from checker.fixing.splicing import edits_of, moved, overlap, splice
from checker.options import Options


@dataclass(frozen=True)
class FixPlan:
    """A correction that has been checked. Nothing is written until a method says so."""

    report: FileReport
    original: bytes
    corrected: bytes
    repaired: tuple[Step, ...]
    # Wrong steps, and steps that carry a mistake, that stay as they are.
    left: tuple[Step, ...]
    # Those of `left` that had edits, which did not pass the second check.
    refused: tuple[Step, ...] = ()
    encoding: str = "utf-8"

    @property
    def changed(self) -> bool:
        return self.corrected != self.original

    def diff(self) -> str:
        old, new = (
            re.findall(r"[^\n]*\n|[^\n]+", data.decode(self.encoding))
            for data in (self.original, self.corrected)
        )
        lines = difflib.unified_diff(old, new, self.report.path, self.report.path)
        return "".join(
            line if line[-1] == "\n" else line + "\n\\ No newline at end of file\n" for line in lines
        )

    def write(self) -> None:
        """Correct the file in place, unless it has changed since it was read."""
        if self.changed:
            path = Path(self.report.path)
            write_atomically(path, self.corrected, like=path, expected=self.original)

    def write_to(self, out: Path) -> None:
        """Write a corrected copy, even if nothing changed."""
        path = Path(self.report.path)
        if out.exists() and path.exists() and out.samefile(path):
            self.write()
        else:
            write_atomically(out, self.corrected, like=path)


def plan_fix(
    path: str | PathLike[str],
    options: Options | None = None,
    mark: bool = False,
    *,
    silence: Callable[[FileReport], FileReport] = lambda report: report,
) -> FixPlan:
    """Check a file and work out its correction. With `mark`, each change is coloured.

    A mistake that `silence` takes out of the report is neither repaired nor counted as left.
    """
    options = options or Options()
    try:
        original = read_bytes(Path(path))
        text = decode(original, options.encoding)
        report = check_file(path, options)
        if report.error:
            raise FixError(report.error)
        if read_bytes(Path(path)) != original:
            raise FixError("the file changed while it was checked; run the command again")
        found, report = _faulty(report), silence(report)
        wanted = {step.place for step in _faulty(report)}
        wanted -= {step.place for step in found if (step.carries or step.place) not in wanted}
        faulty = [step if step.place in wanted else replace(step, edits=()) for step in found]
        draft = _Draft(Path(path), text, options, faulty)
        repaired = draft.sound_repairs()
        corrected = original
        if repaired:
            new_text = draft.marked(repaired) if mark else splice(text, edits_of(repaired))
            corrected = encode_like(original, text, new_text, options.encoding)
    except DocumentError as error:
        raise FixError(str(error)) from None
    left = tuple(step for step in faulty if step.place in wanted and step not in repaired)
    refused = tuple(step for step in left if step in draft.offered)
    return FixPlan(report, original, corrected, repaired, left, refused, options.encoding)


def _faulty(report: FileReport) -> list[Step]:
    return [step for step in report.steps if step.verdict is Verdict.WRONG or step.carries]


@dataclass(frozen=True)
class _Draft:
    path: Path
    text: str
    options: Options
    faulty: list[Step]

    @cached_property
    def offered(self) -> list[Step]:
        """The lines after a mistake follow from it as it stands, so they are mended only with it."""
        mended = {step.place for step in self.faulty if step.edits}
        return [step for step in self.faulty if step.edits and (step.carries or step.place) in mended]

    def sound_repairs(self) -> tuple[Step, ...]:
        """All the repairs if they hold together, or else those mistakes' repairs that do."""
        offered = self.offered
        if not offered or self._hold(offered):
            return tuple(offered)
        by_mistake: dict[Place, list[Step]] = {}
        for step in offered:
            by_mistake.setdefault(step.carries or step.place, []).append(step)
        kept: list[Step] = []
        for steps in by_mistake.values():
            if len(steps) < len(offered) and self._hold(kept + steps):
                kept += steps
        return tuple(step for step in offered if step in kept)

    def marked(self, repaired: tuple[Step, ...]) -> str:
        edits = edits_of(repaired)
        corrected = splice(self.text, edits)
        changes = {
            cell: [moved(edit.start, edit.end, found) for edit in found] for cell, found in edits.items()
        }
        colours = marks(read_text(corrected, format_of(self.path), self.options, self.path), changes)
        if format_of(self.path) == "latex":
            colours = {None: [*colour_package(corrected), *colours.get(None, ())]}
        return splice(corrected, colours)

    def _hold(self, repairs: list[Step]) -> bool:
        """Whether each mended mistake now checks, and the only wrong steps are those left alone."""
        # Imported late, as in the API.
        from checker.engine import check_document

        edits = edits_of(repairs)
        if overlap(edits):
            return False
        document = read_text(splice(self.text, edits), format_of(self.path), self.options, self.path)
        steps, _ = check_document(document, replace(self.options, quick=True))

        def lies_on(step: Step, old: Step) -> bool:
            start, end = moved(old.offset, old.offset + len(old.after), edits.get(old.cell, ()))
            return step.cell == old.cell and start <= step.offset < end

        excused = [step for step in self.faulty if step not in repairs]
        wrong = [step for step in steps if step.verdict is Verdict.WRONG]
        unchecked = [step for step in steps if step.verdict is Verdict.UNCHECKED]
        return all(any(lies_on(step, old) for old in excused) for step in wrong) and not any(
            lies_on(step, old) for old in repairs if not old.carries for step in unchecked
        )
