"""The author's own words for things, from which a repair is put together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from checker.repair.edits import extent
from checker.repair.rows import (
    MARKS,
    OPERANDS,
    all_summands,
    has_index_above,
    letters_of,
    operands_of,
    summands_of,
)
from checker.steps.model import Side
from checker.syntax.tree import Node, descend, outline

_LONGEST = 60
_LAYOUT = re.compile(r"&|\\\\|%|\\(?:label|tag|nonumber|notag)\b")


@dataclass(frozen=True)
class Piece:
    text: str
    nodes: Sequence[Node]

    @cached_property
    def spelling(self) -> str:
        return outline(self.nodes)

    @cached_property
    def letters(self) -> set[str]:
        return letters_of(self.nodes)

    @property
    def is_symbol(self) -> bool:
        first = self.nodes[0]
        return len(self.nodes) == 1 and first.kind == "symbol" and (not first.sup or has_index_above(first))


def piece_of(side: Side, nodes: Sequence[Node]) -> Piece | None:
    """None if its text could not stand anywhere else."""
    start, end = extent(*nodes)
    return _portable(side.source_text(start, end), nodes) if end - start < 4 * _LONGEST else None


def base_of(side: Side, nodes: Sequence[Node]) -> Piece | None:
    """An operand without its power or its transpose."""
    last = nodes[-1]
    if last.sup is None or has_index_above(last):
        return piece_of(side, nodes)
    plain = [*nodes[:-1], replace(last, sup=None)]
    if last.sup.expanded:
        return _portable(side.source_text(nodes[0].start, last.core_end), plain) if not last.sub else None
    start, end = extent(*nodes)
    head = side.source_text(start, last.sup.start).rpartition("^")[0]
    return _portable(head + side.source_text(last.sup.end, end), plain)


def _portable(text: str, nodes: Sequence[Node]) -> Piece | None:
    text = " ".join(text.split())
    is_whole = text.count("{") == text.count("}") and not _LAYOUT.search(text)
    return Piece(text, nodes) if is_whole and 0 < len(text) <= _LONGEST else None


def operands_in(side: Side) -> Iterator[Piece]:
    """Each operand at any depth, first without its power and then with it."""
    macros = (node for node in descend(side.nodes) if node.expanded)
    hidden = {id(inner) for node in macros for inner in descend(node.parts) if inner.start == node.start}
    for term in all_summands(side.nodes):
        for nodes in operands_of(term.nodes):
            first = nodes[0]
            if id(first) in hidden:
                # The text of the `n` in `\sumin` is the whole macro, but a plain letter can be spelled.
                is_letter = first.kind == "symbol" and len(outline(nodes)) == 1
                yield from [Piece(first.text, nodes)] * is_letter
                continue
            is_mark = first.is_("symbol", *MARKS) and (first.bare or first.text in ("\\partial", "\\nabla"))
            if (first.kind in OPERANDS or nodes[1:]) and not is_mark:
                yield from filter(None, (base_of(side, nodes), piece_of(side, nodes)))
            if (
                first.kind == "word"
                and nodes[1:]
                and any(one.position for one in summands_of(nodes[1].children))
            ):
                # The `(1 - p)` of `\log(1 - p)`.
                yield from filter(None, [base_of(side, nodes[1:])])


def terms_in(side: Side) -> Iterator[Piece]:
    return filter(None, (piece_of(side, term.nodes) for term in all_summands(side.nodes) if not term.is_mark))
