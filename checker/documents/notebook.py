"""Jupyter notebooks: their Markdown cells, and where each character of those lies in the file."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache

from checker.documents import limits
from checker.documents.builder import PARAGRAPH, Builder
from checker.documents.markdown import read_markdown
from checker.documents.model import DocumentError, Source

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_JSON_TOKEN = re.compile(rf"{_STRING}|[\[\]{{}},:]")
# One code point as JSON may write it: a surrogate pair, an escape, or itself.
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.S)


def read_notebook(text: str, builder: Builder) -> tuple[Source, ...]:
    sources = tuple(_markdown_cells(text))
    if sum(len(source.text) for source in sources) > limits.FILE_BYTES:
        raise DocumentError(f"the Markdown cells pass the limit of {limits.FILE_BYTES // 1_000_000} MB")
    for source in sources:
        read_markdown(source, builder)
        builder.prose(PARAGRAPH)
    return sources


def _markdown_cells(text: str) -> Iterator[Source]:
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
        if cell.get("cell_type") == "markdown":
            try:
                yield Source("".join(cell.get("source", "")), number)
            except TypeError:
                raise DocumentError(f"the source of cell {number} of the notebook is not text") from None


@lru_cache(maxsize=1)
def _source_strings(raw_text: str) -> dict[int, list[tuple[int, int]]]:
    """The insides of the JSON strings that make up each cell's source. `json` keeps no positions."""
    strings: dict[int, list[tuple[int, int]]] = {}
    # For each open object its current key, and for each open array its current index.
    path: list[str | int] = []
    previous = ""
    for found in _JSON_TOKEN.finditer(raw_text):
        mark = raw_text[found.start()]
        if mark in "[{":
            path.append(0 if mark == "[" else "")
        elif not path:
            break
        elif mark in "]}":
            path.pop()
        elif isinstance(path[-1], int) and mark == ",":
            path[-1] += 1
        elif mark == '"' and isinstance(path[-1], str) and previous != ":":
            path[-1] = json.loads(found[0])
        elif mark == '"':
            match path:
                case ["cells", int(index), "source", *_]:
                    strings.setdefault(index + 1, []).append((found.start() + 1, found.end() - 1))
        previous = mark
    return strings


def cell_character_spans(raw_text: str, cell: int) -> list[tuple[int, int]]:
    """For each character of a cell's source, the span of the file that spells it."""
    return [
        character.span()
        for start, end in _source_strings(raw_text).get(cell, [])
        for character in _CHARACTER.finditer(raw_text, start, end)
    ]


@lru_cache(maxsize=1)
def _file_source(raw_text: str) -> Source:
    return Source(raw_text)


def notebook_file_position(raw_text: str, cell: int, offset: int) -> tuple[int, int]:
    """The line and column, from 1, at which an offset in a cell's source lies in the `.ipynb` file."""
    spans = cell_character_spans(raw_text, cell) or [(0, 0)]
    place = _file_source(raw_text).place(spans[offset][0] if offset < len(spans) else spans[-1][1])
    return place.line, place.column
