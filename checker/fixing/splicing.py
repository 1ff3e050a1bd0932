"""Applying edits to a text, or to the cells of a notebook inside its JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from checker.documents.notebook_positions import cell_character_spans
from checker.findings import Edit, Step

# By notebook cell; any other file has the one key None. Each list is in order.
Edits = Mapping[int | None, Sequence[Edit]]


def edits_of(steps: Iterable[Step]) -> Edits:
    edits: dict[int | None, list[Edit]] = {}
    for step in steps:
        edits.setdefault(step.cell, []).extend(step.edits)
    return {cell: sorted(found, key=lambda edit: (edit.start, edit.end)) for cell, found in edits.items()}


def overlap(edits: Edits) -> bool:
    return any(first.end > second.start for found in edits.values() for first, second in pairwise(found))


def moved(start: int, end: int, edits: Sequence[Edit]) -> tuple[int, int]:
    """Where a span lies after the edits. It takes in what is inserted at its edges."""
    before = [edit for edit in edits if edit.start < start and edit.end <= start]
    within = [edit for edit in edits if edit.end <= end]
    return start + sum(map(_growth, before)), end + sum(map(_growth, within))


def _growth(edit: Edit) -> int:
    return len(edit.text) - (edit.end - edit.start)


def splice(text: str, edits: Edits) -> str:
    """The file's text with the edits made."""
    in_file = list(edits.get(None, ()))
    for cell in sorted(filter(None, edits)):
        in_file += in_json(text, cell, edits[cell])
    parts, copied = [], 0
    for edit in in_file:
        parts += [text[copied : edit.start], edit.text]
        copied = edit.end
    return "".join([*parts, text[copied:]])


def in_json(text: str, cell: int, edits: Sequence[Edit]) -> Iterator[Edit]:
    spans, escaped = cell_character_spans(text, cell), text.isascii()
    for edit in edits:
        start = spans[edit.start][0] if edit.start < len(spans) else spans[-1][1]
        yield Edit(start, start, json.dumps(edit.text, ensure_ascii=escaped)[1:-1])
        # One character at a time, since the span may run over several JSON strings.
        yield from (Edit(*span, "") for span in spans[edit.start : edit.end])
