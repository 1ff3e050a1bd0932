"""The check of one document in a worker, which tells how far it has come, and what is left if it fails."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from checker.api import report_on
from checker.documents import format_of, read_file, read_text
from checker.documents.decoding import decode
from checker.documents.model import Document, DocumentError
from checker.findings import FileReport, Step
from checker.options import Options
from checker.silencing import obey_comments

if TYPE_CHECKING:
    from checker.engine import Memo

# For each worker, the documents that were checked last.
_MEMOS_KEPT = 50


@dataclass(frozen=True)
class Headway:
    """Told after each formula, with its steps."""

    done: int
    displays: int
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class CheckTask:
    path: str
    options: Options
    # In place of what the file holds.
    content: bytes | None = None
    # The same worker will be given its later versions.
    remembers: bool = False

    def __call__(self) -> FileReport:
        from checker.running.workers import tell_parent

        def watcher(done: int, displays: int, steps: tuple[Step, ...]) -> None:
            tell_parent(Headway(done, displays, steps))

        return report_on(
            self.path, self._read, self.options, _memo_of(self.path) if self.remembers else None, watcher
        )

    def _read(self) -> Document:
        path = Path(self.path)
        if self.content is None:
            return read_file(path, self.options)
        return read_text(decode(self.content, self.options.encoding), format_of(path), self.options)

    def unfinished(self, cause: str, told: Sequence[Headway]) -> FileReport:
        """The steps that were done. It is safe to read the document here, since the worker got past that."""
        try:
            document = self._read() if told else Document((), ())
        except DocumentError:
            document = Document((), ())
        sources = {source.cell: source.text for source in document.sources}
        steps = sorted(
            (step for one in told for step in one.steps), key=lambda step: (step.cell or 0, step.offset)
        )
        if not steps or not all(
            sources.get(step.cell, "").startswith(step.after, step.offset) for step in steps
        ):
            return FileReport(self.path, error=cause)
        error = f"{cause}; only {told[-1].done} of its {told[-1].displays} displays were checked"
        kept, _ = obey_comments(document, steps, ())
        return FileReport(self.path, error, kept, document.warnings, sources, document.dependencies)


@lru_cache(maxsize=_MEMOS_KEPT)
def _memo_of(path: str) -> "Memo":
    from checker.engine import Memo

    return Memo()
