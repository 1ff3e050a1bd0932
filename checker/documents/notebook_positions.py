"""Where each character of a notebook's cell lies in the file itself."""

import json
import re
from functools import lru_cache

from checker.documents.model import Source

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_JSON_TOKEN = re.compile(rf"{_STRING}|[\[\]{{}},:]")
# One code point as JSON may write it: a surrogate pair, an escape, or itself.
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.S)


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
