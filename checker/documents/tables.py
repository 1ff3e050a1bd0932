"""The cells of a table, as Pandoc and reStructuredText draw it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from checker.documents.model import Source
from checker.documents.tokens import Spelling

GRID_RULE = re.compile(r"\+(?:[-=:]+\+)+")
SIMPLE_RULE = re.compile(r"=+(?: +=+)+")
_LINE = re.compile(r"(?!\Z)([^\S\r\n]*)([^\r\n]*)(?:\r\n?|\n|\Z)")


class Line(NamedTuple):
    indent: int
    text: str
    # Where `text` starts in the source.
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def part(self, first: int, last: int | None = None) -> "Line":
        """What stands between two columns of `text`, without the blanks round it."""
        text = self.text[first:last]
        first += len(text) - len(text.lstrip())
        return Line(self.indent + first, text.strip(), self.start + first)


def lines_of(source: Source, start: int, end: int) -> Iterator[Line]:
    for line in _LINE.finditer(source.layout, start, end):
        yield Line(len(line[1].expandtabs()), line[2].rstrip(), line.start(2))


def joined(lines: Sequence[Line]) -> str:
    """Their text at its own offsets from the first, with blanks for whatever lies between them."""
    ends = [lines[0].start, *(line.end for line in lines)]
    return "".join(" " * (line.start - end) + line.text for line, end in zip(lines, ends, strict=False))


class Cell(NamedTuple):
    lines: list[Line]
    # In a grid, how many characters of a line of the table lie on its left, and on its right.
    margins: tuple[int, int] | None = None

    def spelling(self, source: Source, start: int, end: int) -> Spelling | None:
        """How to read a formula of this cell. None if it runs past the text of another."""
        between = [
            source.layout[above.end : below.start]
            for above, below in pairwise(self.lines)
            if start <= above.end and below.start <= end
        ]
        if re.search(r"[^|\s]", "".join(between)):
            return None
        return Spelling(margins=self.margins if between else None)


def simple_cells_of(table: Sequence[Line]) -> Iterator[Cell]:
    """Of a table without borders. A row goes on for as long as its first column is blank."""
    margin = table[0].indent
    starts = [margin + found.start() for found in re.finditer("=+", table[0].text)]
    rows: list[list[Line]] = []
    for line in table:
        if line.text and not re.fullmatch(r"[-= ]+", line.text):
            if line.indent < starts[1] or not rows:
                rows.append([])
            rows[-1].append(line)
        elif rows and not line.text:
            rows[-1].append(line)
    for row in rows:
        # Text that runs across the gap between two columns joins them.
        cuts = [at for at in starts[1:] if not any(_covers(line, at - 1) for line in row)]
        for left, right in zip([margin, *cuts], [*cuts, None], strict=True):
            yield Cell([_between(line, left, right) for line in row])


def _covers(line: Line, column: int) -> bool:
    return column >= line.indent and line.text[column - line.indent : column - line.indent + 1] not in (
        "",
        " ",
    )


def _between(line: Line, left: int, right: int | None) -> Line:
    first = min(max(left - line.indent, 0), len(line.text))
    return line.part(first, None if right is None else max(right - line.indent, 0))


def cells_of(table: Sequence[Line]) -> Iterator[Cell]:
    """`table` starts with a rule. A row whose borders do not line up is cut at every `|` between blanks."""
    rows: list[tuple[Line, list[Line]]] = []
    for line in table:
        if line.text.startswith("+"):
            rows.append((line, []))
        else:
            rows[-1][1].append(line)
    for rule, lines in rows:
        corners = [column for column, mark in enumerate(rule.text) if mark == "+"]
        borders = [at for at in corners if all(line.text[at : at + 1] in ("|", "+") for line in lines)]
        if lines and len(borders) > 1 and all(len(line.text) == borders[-1] + 1 for line in lines):
            for left, right in pairwise(borders):
                yield Cell([line.part(left + 1, right) for line in lines], (left + 1, borders[-1] - right))
            continue
        for line in lines:
            for cell in re.finditer(r"(?<=\|)(?:(?! \|(?: |\Z)).)+", line.text):
                yield Cell([line.part(*cell.span())])
