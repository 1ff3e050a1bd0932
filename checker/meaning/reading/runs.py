"""Sums and integrals over a run of variables that dots or a range stand for."""

from collections.abc import Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from checker.meaning.reading import brackets, marginals, series
from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.meaning.reading.measures import is_differential_at
from checker.syntax.tree import Node, descend, outline, split
from checker.terms.term import Term

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader


def summed(reader: "Reader", node: Node, cursor: Cursor) -> Term | None:
    """`\\sum_{x_1} \\dots \\sum_{x_n}`, `\\sum_{x_1, \\dots, x_n}` or `\\sum_{x_{1:n}}`."""
    signs = [node, *takewhile(lambda other: other.kind == "dots" or other.is_("big", "sum"), cursor.rest)]
    if all(sign.kind != "dots" for sign in signs):
        signs = [node]
    below = [sign.sub.children if sign.sub else [sign] for sign in signs]
    names = [split(part, "relation", "in")[0] for nodes in below for part in brackets.comma_parts(nodes)]
    is_listed = any(
        part.kind == "dots" or part.is_("separator", ":") for name in names for part in descend(name)
    )
    if (
        not is_listed
        or any(sign.sup for sign in signs)
        or not all(len(name) == 1 and (name[0].sub or name[0].kind == "dots") for name in names)
    ):
        return None
    cursor.at += len(signs) - 1
    return marginals.marginal(_run(reader, [name[0] for name in names]), reader.product(cursor), reader.facts)


def _run(reader: "Reader", names: Sequence[Node]) -> Term:
    items = series.list_of(
        [series.DOTS if name.kind == "dots" else reader.expression([name]) for name in names]
    )
    if [item.op for item in items] != ["each"]:
        raise Unreadable(series.UNCLEAR)
    return items[0]


def integral(reader: "Reader", node: Node, cursor: Cursor) -> Term | None:
    """One that ends in `dx_1 \\dots dx_n` or in `dx_{1:n}`."""
    rest = cursor.rest
    signs = [node, *takewhile(lambda other: other.kind == "dots" or other.is_("big", "integral"), rest)]
    start = end = next((at for at in range(len(rest)) if is_differential_at(rest, at)), len(rest))
    names = []
    while end < len(rest) and (
        is_differential_at(rest, end) or rest[end].kind == "dots" or rest[end].text == ","
    ):
        end += 1 + is_differential_at(rest, end)
        names += [rest[end - 1]] if rest[end - 1].text != "," else []
    body = rest[len(signs) - 1 : start]
    is_listed = any(part.kind == "dots" or part.is_("separator", ":") for part in descend(names))
    is_whole = all(sign.bare or outline([sign]).count("\\infty") == 2 for sign in signs)
    if not is_listed or not is_whole or any(part.is_("big", "integral") for part in body):
        return None
    cursor.at += end
    return marginals.marginal(_run(reader, names), reader.expression(body), reader.facts)
