"""The indicator of an interval, as in `\\mathbb{1}_{[a, b)}(t)`."""

from typing import TYPE_CHECKING

from checker.meaning.reading import symbols
from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.syntax.tree import split
from checker.terms.names import unbolded
from checker.terms.term import Term, make

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader


def indicator(reader: "Reader", cursor: Cursor) -> Term | None:
    node, argument = cursor.peek(), cursor.peek(1)
    below = node.sub.children if node.sub else ()
    if (
        len(below) != 1
        or not below[0].is_("group", "(", "[")
        or unbolded(node.text) not in ("1", "I", "\\chi")
    ):
        return None
    ends = split(below[0].children, "separator", ",", ";")
    if len(ends) != 2 or any(part.kind == "relation" for part in below[0].children):
        return None
    if not argument.is_("group", "("):
        raise Unreadable("the indicator of an interval, with no argument")
    cursor.at += 2
    low, value, high = map(reader.expression, (ends[0], argument.children, ends[1]))
    tests = [
        make("compare", low, value, name="<=" if below[0].text == "[" else "<"),
        make("compare", value, high, name="<=" if below[0].closer == "]" else "<"),
    ]
    finite = [test for test in tests if "infinity" not in test.ops]
    return symbols.scripted(reader, make("indicator", make("and", *finite)), argument)
