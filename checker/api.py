"""Check one file or one text."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from checker.documents import read_file, read_text
from checker.documents.model import Document, DocumentError
from checker.findings import FileReport
from checker.options import Options


def check_file(path: str | PathLike[str], options: Options | None = None) -> FileReport:
    """Check a file. One that cannot be read gives a report with `error` set, not an exception."""
    chosen = options or Options()
    return _report(str(path), lambda: read_file(Path(path), chosen), chosen)


def check_text(
    text: str, format: str = "markdown", options: Options | None = None, *, path: str = "<text>"
) -> FileReport:
    """Check text in the format `markdown`, `latex`, `text`, `rst` or `notebook`."""
    chosen = options or Options()
    return _report(path, lambda: read_text(text, format, chosen), chosen)


def _report(path: str, read: Callable[[], Document], options: Options) -> FileReport:
    # Imported late, so that a run served from the cache never loads the engine.
    from checker.engine import check_document

    try:
        document = read()
    except DocumentError as error:
        return FileReport(path, error=str(error))
    steps, warnings = check_document(document, options)
    sources = {source.cell: source.text for source in document.sources}
    return FileReport(path, None, steps, document.warnings + warnings, sources, document.dependencies)
