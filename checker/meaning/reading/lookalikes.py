"""Notation that looks like a product and is none: convolutions, compositions and units."""

from typing import TYPE_CHECKING

from checker.context.habits import unit_of
from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.syntax.tree import outline
from checker.terms.names import unbolded

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader


def refuse_convolution(reader: "Reader", cursor: Cursor) -> None:
    """The cursor stands on a multiplication sign. A star between two signals is no product."""
    if not cursor.peek().is_star or reader.document.habits.multiplies_by_star or not cursor.at:
        return
    left, right, argument = cursor.nodes[cursor.at - 1], cursor.peek(1), cursor.peek(2)
    are_signals = left.is_("group", "(", "[") and outline([left]) == outline([argument]) and cursor.at > 1
    names = [cursor.nodes[cursor.at - 2] if are_signals else left, right]
    functions = {"f", "g", *reader.document.called, *reader.document.sequences}
    is_time = not are_signals or outline(left.children) in ("t", "n", "k", "x")
    if is_time and all(name.kind == "symbol" and name.text in functions for name in names):
        raise Unreadable("a convolution")


def refuse_composition(reader: "Reader", cursor: Cursor) -> None:
    """A ring between two functions is no entrywise product."""
    if cursor.peek().written != "\\circ" or not cursor.at:
        return
    functions = {"f", "g", *map(unbolded, reader.document.called)}
    names = (cursor.nodes[cursor.at - 1], cursor.peek(1))
    if all(name.kind == "symbol" and unbolded(name.text) in functions for name in names):
        raise Unreadable("a composition of functions")


def skip_unit(reader: "Reader", cursor: Cursor) -> bool:
    """Pass the unit after a final figure, if the derivation has no other."""
    is_sole = len(cursor.rest) == 1 and reader.local.habits.units == {unit_of(cursor.nodes)} != {None}
    cursor.at += is_sole
    return is_sole
