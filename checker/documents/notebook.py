"""Jupyter notebooks, of which only the cells of text are read."""

import json
from collections.abc import Iterator

from checker.documents import limits
from checker.documents.builder import PARAGRAPH, Builder
from checker.documents.chapters import Chapters
from checker.documents.markdown import read_markdown
from checker.documents.model import DocumentError, Source


def read_notebook(text: str, builder: Builder, chapters: Chapters) -> tuple[Source, ...]:
    sources = tuple(markdown_cells(text))
    if sum(len(source.text) for source in sources) > limits.FILE_BYTES:
        raise DocumentError(f"the Markdown cells pass the limit of {limits.FILE_BYTES // 1_000_000} MB")
    for source in sources:
        read_markdown(source, builder, chapters)
        builder.prose(PARAGRAPH)
    return sources


def markdown_cells(text: str) -> Iterator[Source]:
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DocumentError(f"the notebook is not valid JSON: {error}") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise DocumentError('the notebook has no list of "cells"; only nbformat 4 is read')
    for number, cell in enumerate(cells, 1):
        if not isinstance(cell, dict):
            raise DocumentError(f"cell {number} of the notebook is not an object")
        if cell.get("cell_type") == "markdown" or _is_rendered(cell):
            try:
                yield Source("".join(cell.get("source", "")), number)
            except TypeError:
                raise DocumentError(f"the source of cell {number} of the notebook is not text") from None


def _is_rendered(cell: dict[str, object]) -> bool:
    """A code cell that a magic command typesets, or a raw one that is marked as LaTeX."""
    source, metadata = cell.get("source"), cell.get("metadata")
    if cell.get("cell_type") == "raw":
        return isinstance(metadata, dict) and metadata.get("raw_mimetype") in ("text/latex", "text/markdown")
    first = source[0] if isinstance(source, list) and source else source
    return isinstance(first, str) and first.lstrip().startswith(("%%latex", "%%markdown"))
