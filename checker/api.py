"""Check one file, one project or one text, or explain one of its steps."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from checker.documents import chapters_of, read_file, read_text
from checker.documents.model import Document, DocumentError
from checker.explaining.model import Explanation
from checker.findings import FileReport
from checker.options import Options

if TYPE_CHECKING:
    from checker.engine import Memo, Watcher


def check_file(path: str | PathLike[str], options: Options | None = None) -> FileReport:
    """Check a file. One that cannot be read gives a report with `error` set, not an exception."""
    chosen = options or Options()
    return report_on(str(path), lambda: read_file(Path(path), chosen), chosen)


def check_project(root: str | PathLike[str], options: Options | None = None) -> list[FileReport]:
    """Check a root file, and then each chapter that it includes, under its own path."""
    chosen = options or Options()
    top, chapters = chapters_of(Path(root), chosen)
    within = replace(chosen, root=str(top))
    return [check_file(root, chosen), *(check_file(chapter, within) for chapter in chapters)]


def check_text(
    text: str, format: str = "markdown", options: Options | None = None, *, path: str = "<text>"
) -> FileReport:
    """Check text in the format `markdown`, `latex`, `text`, `rst` or `notebook`."""
    chosen = options or Options()
    return report_on(path, lambda: read_text(text, format, chosen), chosen)


def explain_file(
    path: str | PathLike[str],
    line: int,
    column: int | None = None,
    options: Options | None = None,
    *,
    cell: int | None = None,
) -> list[Explanation]:
    """Explain the step at a column, or every step on a line. Raises `DocumentError` or `NoStep`."""
    chosen = options or Options()
    return _explained(read_file(Path(path), chosen), chosen, line, column, cell)


def explain_text(
    text: str,
    line: int,
    column: int | None = None,
    format: str = "markdown",
    options: Options | None = None,
    *,
    cell: int | None = None,
) -> list[Explanation]:
    """Like `explain_file`, for text in one of the formats of `check_text`."""
    chosen = options or Options()
    return _explained(read_text(text, format, chosen), chosen, line, column, cell)


def _explained(
    document: Document, options: Options, line: int, column: int | None, cell: int | None
) -> list[Explanation]:
    from checker.engine import examine
    from checker.explaining.gathering import explanation_of
    from checker.explaining.locating import located

    results = examine(document, options)
    return [explanation_of(result) for result in located(results, line, column, cell)]


def report_on(
    path: str,
    read: Callable[[], Document],
    options: Options,
    memo: "Memo | None" = None,
    watcher: "Watcher | None" = None,
) -> FileReport:
    # Imported late, so that a run served from the cache never loads the engine.
    from checker.engine import check_document

    try:
        document = read()
    except DocumentError as error:
        return FileReport(path, error=str(error))
    found = check_document(document, options, memo, watcher)
    sources = {source.cell: source.text for source in document.sources}
    return FileReport(
        path, None, found.steps, found.warnings, sources, document.dependencies, found.passed_over
    )
