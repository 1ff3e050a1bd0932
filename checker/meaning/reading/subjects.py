"""The symbols that a declaration is about."""

from collections.abc import Sequence

from checker.meaning.reading import brackets
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.reading.reader import Reader
from checker.syntax.tree import Node
from checker.terms.term import Term


def subjects_of(reader: Reader, nodes: Sequence[Node]) -> tuple[Term, ...]:
    """The symbols of `x`, `x, y` or `x_1, \\dots, x_n`; none if there is anything else."""
    if len(nodes) == 1 and nodes[0].is_("group", "\\{", "("):
        nodes = nodes[0].children
    try:
        items = [item.args[2] if item.op == "each" else item for item in brackets.listed(reader, nodes)]
    except Unreadable:
        return ()
    return tuple(items) if all(item.op == "symbol" for item in items) else ()
