"""Matrices that dots fill with one number, or along their diagonal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from checker.meaning.reading import series
from checker.meaning.reading.cursor import Unreadable
from checker.syntax.tree import Node, outline
from checker.terms.names import is_capital
from checker.terms.term import ONE, ZERO, Term, make, mul, walk

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

Cells = list[list[Sequence[Node]]]


def matrix(reader: "Reader", rows: Sequence[Node]) -> Term | None:
    cells = [[cell.children for cell in row.children] for row in rows]
    if not any(_is_dots(cell) for row in cells for cell in row):
        return None
    return _constant(reader, cells) or _diagonal(reader, cells)


def _is_dots(cell: Sequence[Node]) -> bool:
    return len(cell) == 1 and cell[0].kind == "dots"


def _constant(reader: "Reader", cells: Cells) -> Term | None:
    written = [cell for row in cells for cell in row if cell and not _is_dots(cell)]
    is_column = all(len(row) == 1 for row in cells)
    if len(written) < 2 or len({outline(cell) for cell in written}) > 1 or not (is_column or len(cells) == 1):
        return None
    value = reader.expression(written[0])
    if value.free:
        return None
    column = make("zeros") if value is ZERO else make("ones") if value is ONE else mul(value, make("ones"))
    return column if is_column else make("transpose", column)


def _diagonal(reader: "Reader", cells: Cells) -> Term | None:
    if (
        len(cells) < 3
        or any(len(row) <= at for at, row in enumerate(cells))
        or max(map(len, cells)) != len(cells)
    ):
        return None
    others = [cell for at, row in enumerate(cells) for column, cell in enumerate(row) if column != at]
    if not all(_is_dots(cell) or outline(cell) in ("", "0") for cell in others):
        return None
    along = [row[at] for at, row in enumerate(cells)]
    entries = [series.DOTS if _is_dots(cell) or not cell else reader.expression(cell) for cell in along]
    if set(entries) - {series.DOTS} == {ONE}:
        return make("identity")
    if any(
        is_capital(part.name)
        for entry in entries
        for part in walk(entry)
        if part.op == "symbol" and part.args
    ):
        raise Unreadable("a diagonal of any number of blocks")
    return make("diag", make("tuple", *series.list_of(entries)))
