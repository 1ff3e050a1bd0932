"""Where an integral's differential stands, and whether it is that of a variable at all."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.syntax.tree import Node, outline, split

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader


def put_last(reader: "Reader", cursor: Cursor) -> None:
    """Rewrite the rest of the row, so that `\\frac{x \\, dx}{y}` is `\\frac{x}{y} dx`."""
    if (
        cursor.peek().is_("group", "{")
        and cursor.peek().bare
        and _is_differential(cursor.peek().children[-2:])
    ):
        cursor.nodes = [*cursor.nodes[: cursor.at], *cursor.peek().children, *cursor.rest[1:]]
    rest = cursor.rest
    body, variable = outline(rest[:1]), outline(rest[2:3])
    if (
        _is_differential(rest[1:3])
        and body != variable
        and (variable, body) in reader.local.habits.integrated
    ):
        raise Unreadable("an integral against the differential of a function")
    if _is_differential(rest[:2]) and rest[2:] and rest[2].kind == "big":
        # `\int dx \int dy \, f`.
        term = split(rest[2:], "operator", "+", "-")[0]
        inner = Node("group", "(", term[0].start, term[-1].end, term)
        cursor.nodes = [*cursor.nodes[: cursor.at], inner, *rest[:2], *rest[2 + len(term) :]]
        return
    for at, node in enumerate(rest):
        if _is_differential(rest[at : at + 2]) or node.is_("big", "integral"):
            return
        if node.is_("symbol", "d") and node.sup and not node.sub and at + 1 < len(rest):
            raise Unreadable("an integral over a space of several dimensions")
        above, below = (part.children for part in node.children) if node.kind == "frac" else ((), ())
        if node.bare and _is_differential(above[-2:]) and below and below[0].text != "d":
            numerator = list(above[:-2]) or [Node("number", "1", node.start, node.start)]
            fraction = replace(
                node, children=[replace(node.children[0], children=numerator), node.children[1]]
            )
            later = next(
                (n for n in range(at + 1, len(rest)) if rest[n].is_("operator", "+", "-")), len(rest)
            )
            if not any(_is_differential(rest[n : n + 2]) for n in range(at + 1, later)):
                moved = [*rest[:at], fraction, *rest[at + 1 : later], *above[-2:], *rest[later:]]
                cursor.nodes = [*cursor.nodes[: cursor.at], *moved]
            return


def _is_differential(nodes: Sequence[Node]) -> bool:
    return len(nodes) == 2 and nodes[0].is_("symbol", "d") and nodes[0].bare and nodes[1].kind == "symbol"


def is_differential_at(nodes: Sequence[Node], at: int) -> bool:
    follows = at + 1 < len(nodes) and (nodes[at + 1].kind == "symbol" or nodes[at + 1].is_("group", "("))
    return follows and nodes[at].is_("symbol", "d") and nodes[at].bare
