"""Which repairs to make in a file, and the bytes that result."""

import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

from checker.api import check_file
from checker.documents import format_of, read_text
from checker.documents.cursor import Span
from checker.documents.decoding import decode
from checker.documents.files import Files
from checker.documents.model import DocumentError
from checker.findings import FileReport, Place, Step, Verdict
from checker.fixing.files import FixError, encode_like, write_atomically
from checker.fixing.marking import colour_package, marks
from checker.fixing.splicing import Edits, edits_of, moved, overlap, splice
from checker.options import Options

# One repair can decide another, which a second run must not be left to make.
_ROUNDS = 8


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
    is_confined: bool = False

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
            if self.is_confined and path.exists() and path.stat().st_nlink > 1:
                raise FixError(
                    "it has another name (a hard link), which may lie where --confine forbids a write"
                )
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
        original = Files(options).read(Path(path))
        text = decode(original, options.encoding)
        report = check_file(path, options)
        if report.error:
            raise FixError(report.error)
        if Files(options).read(Path(path)) != original:
            raise FixError("the file changed while it was checked; run the command again")
        drafts = [_Draft(Path(path), text, options, report, silence(report))]
        while drafts[-1].repairs and drafts[-1].left and len(drafts) < _ROUNDS:
            if not (again := drafts[-1].next_round(silence)).repairs:
                break
            drafts.append(again)
        last, corrected = drafts[-1], original
        if last.repairs:
            corrected = encode_like(
                original, text, _marked(drafts) if mark else last.mended, options.encoding
            )
    except DocumentError as error:
        raise FixError(str(error)) from None
    repaired = tuple(step for draft in drafts for step in draft.repairs)
    refused = tuple(step for step in last.left if step in last.offered)
    is_confined = options.confined_to is not None
    return FixPlan(
        last.report, original, corrected, repaired, last.left, refused, options.encoding, is_confined
    )


def _faulty(report: FileReport) -> list[Step]:
    return [step for step in report.steps if step.verdict is Verdict.WRONG or step.carries]


def _mistake(step: Step) -> Place:
    """It may come after the step, as a proof comes after its theorem."""
    return step.carries or step.place


def _marked(drafts: Sequence["_Draft"]) -> str:
    changes: dict[int | None, list[Span]] = {}
    for draft in drafts:
        for cell, found in edits_of(draft.repairs).items():
            spans = [*changes.get(cell, ()), *((edit.start, edit.end) for edit in found)]
            changes[cell] = [moved(span[0], span[1], found) for span in spans]
    last, format = drafts[-1], format_of(drafts[-1].path)
    colours = marks(read_text(last.mended, format, last.options, last.path), changes)
    if format == "latex":
        colours = {None: [*colour_package(last.mended), *colours.get(None, ())]}
    return splice(last.mended, colours)


@dataclass(frozen=True)
class _Draft:
    """One round of repairs."""

    path: Path
    text: str
    options: Options
    found: FileReport
    # The same, without what is silenced.
    report: FileReport

    @cached_property
    def faulty(self) -> list[Step]:
        """With the silenced ones, which may stay wrong."""
        return _faulty(self.found)

    @cached_property
    def wanted(self) -> list[Step]:
        places = {step.place for step in _faulty(self.report)}
        return [step for step in self.faulty if step.place in places and _mistake(step) in places]

    @property
    def left(self) -> tuple[Step, ...]:
        return tuple(step for step in self.wanted if step not in self.repairs)

    @cached_property
    def offered(self) -> list[Step]:
        """The lines that repeat a mistake agree with it as it stands, so they are mended only with it."""
        mended = {step.place for step in self.wanted if step.edits}
        return [step for step in self.wanted if step.edits and _mistake(step) in mended]

    @cached_property
    def mended(self) -> str:
        return splice(self.text, edits_of(self.repairs))

    def next_round(self, silence: Callable[[FileReport], FileReport]) -> "_Draft":
        found = self._checked(edits_of(self.repairs))
        return _Draft(self.path, self.mended, self.options, found, silence(found))

    @cached_property
    def repairs(self) -> tuple[Step, ...]:
        """All the repairs if they hold together, or else those mistakes' repairs that do."""
        offered = self.offered
        if not offered or self._hold(offered):
            return tuple(offered)
        by_mistake: dict[Place, list[Step]] = {}
        for step in offered:
            by_mistake.setdefault(_mistake(step), []).append(step)
        kept: list[Step] = []
        for steps in by_mistake.values():
            if len(steps) < len(offered) and self._hold(kept + steps):
                kept += steps
        return tuple(step for step in offered if step in kept)

    def _checked(self, edits: Edits) -> FileReport:
        # Imported late, as in the API.
        from checker.engine import check_document

        document = read_text(splice(self.text, edits), format_of(self.path), self.options, self.path)
        steps = check_document(document, replace(self.options, quick=True)).steps
        return replace(self.found, steps=steps, sources={part.cell: part.text for part in document.sources})

    def _hold(self, repairs: list[Step]) -> bool:
        """Whether each mended mistake now checks, and the only wrong steps are those left alone."""
        edits = edits_of(repairs)
        if overlap(edits):
            return False
        steps = self._checked(edits).steps

        def lies_on(step: Step, old: Step) -> bool:
            start, end = moved(old.offset, old.offset + len(old.after), edits.get(old.cell, ()))
            return step.cell == old.cell and start <= step.offset < end

        excused = [step for step in self.faulty if step not in repairs]
        wrong = [step for step in steps if step.verdict is Verdict.WRONG]
        unchecked = [step for step in steps if step.verdict is Verdict.UNCHECKED or step.is_suspect]
        return all(any(lies_on(step, old) for old in excused) for step in wrong) and not any(
            lies_on(step, old) for old in repairs if not old.carries for step in unchecked
        )
