"""A document as the editor holds it, and the way between its positions and the checker's offsets."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec, TextDocument, Workspace

from checker.documents import SUFFIXES
from checker.documents.decoding import BYTE_ORDER_MARK, decode, read_bytes
from checker.documents.model import DocumentError, Source
from checker.documents.notebook import markdown_cells
from checker.documents.notebook_positions import cell_character_spans
from checker.findings import Edit, Place
from checker.fixing.splicing import in_json
from checker.server.messages import Span, Spot

# For a buffer whose name does not tell, by the names that editors give to languages.
_LANGUAGES = {
    **dict.fromkeys(("latex", "tex", "plaintex", "rnoweb", "rsweave"), "latex"),
    **dict.fromkeys(("rst", "restructuredtext"), "rst"),
    **dict.fromkeys(("text", "plaintext"), "text"),
}
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class _Buffer(TextDocument):
    @property
    def lines(self) -> Sequence[str]:
        """pygls would also end a line at a form feed or U+2028, which the protocol does not."""
        return _LINE.findall(self.source)


class Buffers(Workspace):
    def _create_text_document(
        self,
        doc_uri: str,
        source: str | None = None,
        version: int | None = None,
        language_id: str | None = None,
    ) -> TextDocument:
        return _Buffer(doc_uri, source, version, language_id, position_codec=self.position_codec)


@dataclass(frozen=True, eq=False)
class Part:
    """One buffer: a file, or a cell."""

    uri: str
    source: Source
    codec: PositionCodec
    version: int | None = None

    @classmethod
    def of(cls, buffer: TextDocument) -> "Part":
        return cls(buffer.uri, Source(buffer.source), buffer.position_codec, buffer.version)

    @property
    def text(self) -> str:
        """As the checker reads it."""
        return self.source.text.removeprefix(BYTE_ORDER_MARK)

    @property
    def _mark(self) -> int:
        return int(self.source.text.startswith(BYTE_ORDER_MARK))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start + self._mark), self._position(end + self._mark))

    def _position(self, offset: int) -> types.Position:
        place = self.source.place(offset)
        before = self.source.text[offset - place.column + 1 : offset]
        return types.Position(place.line - 1, self.codec.client_num_units(before))

    def offset(self, position: types.Position) -> int:
        start, end = map(self.source.line_start, (position.line, position.line + 1))
        line = [self.source.text[start:end].rstrip("\r\n")]
        # pygls takes a column past the end for that of the last character.
        column = min(position.character, self.codec.client_num_units(line[0]))
        return (
            start
            + self.codec.position_from_client_units(line, types.Position(0, column)).character
            - self._mark
        )


@dataclass(frozen=True)
class Note:
    """A file in one buffer, or a notebook in one a cell. A notebook may also be open as its JSON."""

    uri: str
    format: str
    text: str
    parts: Mapping[int | None, Part]

    @classmethod
    def of_file(cls, buffer: TextDocument) -> "Note":
        part, by_language = Part.of(buffer), _LANGUAGES.get(buffer.language_id or "", "markdown")
        # A cell that comes alone has the name of its notebook.
        suffix = Path(buffer.path).suffix.lower() if to_fs_path(buffer.uri) else ""
        return cls(buffer.uri, SUFFIXES.get(suffix, by_language), part.text, {None: part})

    @classmethod
    def of_notebook(cls, notebook: types.NotebookDocument, workspace: Workspace) -> "Note":
        parts: dict[int | None, Part] = {}
        cells = []
        for number, cell in enumerate(notebook.cells, 1):
            parts[number] = Part.of(workspace.get_text_document(cell.document))
            kind = "markdown" if cell.kind == types.NotebookCellKind.Markup else "code"
            cells.append({"cell_type": kind, "source": parts[number].text})
        return cls(notebook.uri, "notebook", json.dumps({"cells": cells}), parts)

    @property
    def path(self) -> Path | None:
        return Path(name) if (name := to_fs_path(self.uri)) else None

    def sources(self) -> dict[int | None, str]:
        """By cell, as a report has them."""
        if self.format != "notebook":
            return {None: self.text}
        return {source.cell: source.text for source in markdown_cells(self.text)}

    def _is_in_json(self, cell: int | None) -> bool:
        return cell is not None and None in self.parts

    def location(self, span: Span) -> types.Location:
        cell, start, end = span
        if cell and self._is_in_json(cell):
            spans = cell_character_spans(self.text, cell) or [(0, 0)]
            start, end = (spans[at][0] if at < len(spans) else spans[-1][1] for at in (start, end))
        # What is about a whole notebook stands in its first cell.
        part = self.parts.get(cell) or next(iter(self.parts.values()))
        return types.Location(part.uri, part.range(start, end))

    def spot(self, uri: str, position: types.Position) -> Spot:
        cell = next((cell for cell, part in self.parts.items() if part.uri == uri), next(iter(self.parts)))
        return self.spot_at(cell, self.parts[cell].offset(position))

    def spot_at(self, cell: int | None, offset: int) -> Spot:
        if self.format == "notebook" and cell is None:
            with suppress(ValueError, RecursionError):
                for number in range(1, self.text.count('"cell_type"') + 1):
                    spans = cell_character_spans(self.text, number)
                    if spans and spans[0][0] <= offset <= spans[-1][1]:
                        return Spot(number, bisect_right(spans, offset, key=lambda span: span[1]))
        return Spot(cell, offset)

    def changes(self, edits: Iterable[tuple[int | None, Edit]]) -> dict[Part, list[types.TextEdit]]:
        changes: dict[Part, list[types.TextEdit]] = {}
        for cell, edit in edits:
            is_escaped = cell and self._is_in_json(cell)
            part = self.parts[None if is_escaped else cell]
            for one in in_json(self.text, cell, [edit]) if cell and is_escaped else [edit]:
                changes.setdefault(part, []).append(types.TextEdit(part.range(one.start, one.end), one.text))
        return changes

    def location_of(self, place: Place, sources: Mapping[int | None, str], encoding: str) -> types.Location:
        """A place in another chapter is as that was saved."""
        if place.path is None:
            offset = offset_of(place, sources.get(place.cell, ""))
            return self.location(Span(place.cell, offset, offset))
        path, text = Path(place.path).absolute(), ""
        with suppress(DocumentError):
            text = decode(read_bytes(path), encoding)
        part = Part(path.as_uri(), Source(text), next(iter(self.parts.values())).codec)
        offset = 0 if place.cell else min(offset_of(place, text), len(text))
        return types.Location(part.uri, part.range(offset, offset))


def offset_of(place: Place, text: str) -> int:
    return Source(text).line_start(place.line - 1) + place.column - 1
