"""A name that may be one of chance: which of its readers to hand it to."""

from dataclasses import replace
from typing import TYPE_CHECKING

from checker.meaning.reading import calls, derivatives, expectations, information, probability, symbols
from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.syntax.tree import Node, outline
from checker.terms.term import (
    TRUE,
    Term,
    make,
)

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader


def read(reader: "Reader", node: Node, cursor: Cursor) -> Term | None:
    name, group = node.text, cursor.peek()
    bracketed = group.is_("group", "(", "[", "\\{", "{") and bool(group.children)
    if name in probability.INDICATORS and (term := probability.indicator(reader, node, cursor)):
        return term
    if name in expectations.EXPECTATIONS and expectations.is_expectation(reader, node, group):
        if not bracketed:
            return expectations.averaged(reader, node.sub, reader.product(cursor), TRUE)
        term = expectations.expectation(reader, node.sub, group.children)
    elif not bracketed:
        return None
    elif name.lower() in expectations.MOMENTS:
        term = expectations.moment(reader, expectations.MOMENTS[name.lower()], node.sub, group.children)
    elif found := information.read(reader, node, group.children):
        term = found
    elif (
        0 < node.primes <= derivatives.MAX_ORDER
        and probability.subscript_names(node)
        and len(group.children) == 1
    ):
        point = reader.expression(group.children)
        if point.op != "symbol":
            return None
        term = probability.probability(reader, replace(node, primes=0), group.children)
        for _ in range(node.primes):
            term = make("derivative", point, term, name="partial")
    elif probability.is_distribution(reader, node, group):
        try:
            term = probability.probability(reader, node, group.children)
        except Unreadable:
            term = calls.opaque(reader, outline([node]), group.children)
    else:
        return None
    cursor.take()
    if node.sup and outline(node.sup.children) == "2":
        term = symbols.raised(reader, term, node)
    return symbols.scripted(reader, term, group)
