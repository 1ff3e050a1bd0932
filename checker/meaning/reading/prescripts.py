"""What is written to the left of a symbol: `{}^n C_k` and the transpose `{}^t A`."""

from typing import TYPE_CHECKING

from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.syntax.tree import Node, outline
from checker.terms.term import Term, apply, make, mul

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader


def read(reader: "Reader", empty: Node, cursor: Cursor) -> Term:
    script, base = empty.sup or empty.sub, cursor.peek()
    if script and not (empty.sup and empty.sub):
        if base.is_("symbol", "C", "P") and base.sub and not base.sup:
            total, chosen = reader.expression(script.children), reader.expression(base.sub.children)
            count = apply("binomial", total, chosen)
            return count if cursor.take().text == "C" else mul(count, apply("factorial", chosen))
        if empty.sup and outline(script.children) in ("t", "T", "\\top") and cursor.more:
            return make("transpose", reader.primary(cursor))
    raise Unreadable("an index to the left of its symbol")
