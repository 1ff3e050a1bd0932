"""The other ways to write the limits of a sum, an integral, an optimum or a limit, as the usual ones."""

import re
from collections.abc import Sequence
from dataclasses import replace

from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.syntax.tree import Node, descend, outline, split
from checker.terms.names import unbolded

Row = Sequence[Node]

_COUNTERS = (*"ijkmnl", "\\ell")
_EVERY = re.compile(r"(?:over |for )?(?:all|every|each)(?: possible)?(?: values| outcomes)?(?: of)?")
_SIDES = {"down": "+", "up": "-"}


def usual(node: Node, cursor: Cursor) -> Node:
    if node.sub is None:
        return node
    below = [part for part in node.sub.children if not (part.kind == "word" and _EVERY.fullmatch(part.text))]
    above: Row = _value(node.sup.children) if node.sup else ()
    if len(below) > 2 and below[1].is_("symbol", "\\epsilon", "\\varepsilon") and below[1].bare:
        below[1] = replace(below[1], kind="relation", text="in")
    if node.text in ("sum", "product") and len(below) == 1 and below[0].kind == "symbol":
        below = [_in_font_of(below[0], cursor.rest)]
    lower: Row = below
    if node.text == "lim":
        lower = _approach(below)
    elif node.text == "integral":
        lower = _value(below) if above else below
    elif above and [part.kind for part in below] == ["number"]:
        lower = [*_sole_counter(cursor.rest), _sign("relation", "="), *below]
    elif not above:
        lower, above = _listed(below) or _compared(below) or (below, ())
    is_run = any(part.kind == "dots" for part in lower) and all(part.kind != "relation" for part in lower)
    if is_run and node.text != "sum":
        raise Unreadable("a product or an optimum over any number of variables")
    upper = replace(node.sup or node.sub, children=above) if above else node.sup
    return replace(node, sub=replace(node.sub, children=lower), sup=upper)


def _sign(kind: str, text: str) -> Node:
    return Node(kind, text, 0, 0)


def _in_font_of(variable: Node, body: Row) -> Node:
    """A sum over `T` of terms in `\\mathbf{T}`."""
    twins = {
        node.text
        for node in descend(body)
        if node.kind == "symbol" and unbolded(node.text) == unbolded(variable.text) and not node.sub
    }
    return replace(variable, text=twins.pop()) if len(twins) == 1 and variable.bare else variable


def _value(nodes: Row) -> Row:
    """The `n` of `i = n`."""
    return nodes[2:] if len(nodes) > 2 and nodes[1].is_("relation", "=") else nodes


def _sole_counter(body: Row) -> list[Node]:
    found = {node.text: node for node in descend(body) if node.is_("symbol", "i", "j", "k") and node.bare}
    indices = {node.text for part in descend(body) if part.sub for node in part.sub.children} & found.keys()
    if len(indices or found) != 1:
        raise Unreadable("a sum or a product that does not name its variable")
    return [found[next(iter(indices or found))]]


def _approach(nodes: Row) -> Row:
    at = next((at for at, node in enumerate(nodes) if node.is_("relation", "=", *_SIDES)), None)
    if at is None or at + 1 == len(nodes):
        return nodes
    *point, last = nodes[at + 1 :]
    if nodes[at].text in _SIDES and last.text != "\\infty" and last.sup is None:
        last = replace(last, sup=Node("group", "{", 0, 0, [_sign("operator", _SIDES[nodes[at].text])]))
    return [*nodes[:at], replace(nodes[at], text="->"), *point, last]


def _listed(nodes: Row) -> tuple[Row, Row] | None:
    """`i = 1, \\dots, n`, `i = 1:n` or `i \\in [n]`."""
    if len(nodes) < 3 or any(node.kind == "relation" for node in nodes[2:]):
        return None
    start, values = [nodes[0], _sign("relation", "=")], nodes[2:]
    if nodes[1].is_("relation", "in") and len(values) == 1 and values[0].is_("group", "["):
        is_count = len(values[0].children) == 1 and values[0].bare
        return ([*start, _sign("number", "1")], values[0].children) if is_count else None
    has_dots = any(node.kind == "dots" for node in values)
    halves = split(values, "dots") if has_dots else split(values, "separator", ":")
    if len(halves) != 2 or not nodes[1].is_("relation", "="):
        return None
    first, last = ([part for part in split(half, "separator", ",") if part] for half in halves)
    in_ones = len(first) == 1 or ",".join(map(outline, first)) in ("0,1", "1,2", "0,1,2", "1,2,3")
    return ([*start, *first[0]], last[-1]) if in_ones and last else None


def _compared(nodes: Row) -> tuple[Row, Row] | None:
    """`k \\ge 0`, `0 \\le k < n` or `1 \\le i < j \\le n`."""
    sides, signs = split(nodes, "relation"), [node for node in nodes if node.kind == "relation"]
    texts = [sign.text for sign in signs]
    if not all(sides) or any(node.kind == "separator" for node in nodes):
        return None
    equals, comma, one = _sign("relation", "="), _sign("separator", ","), _sign("number", "1")
    if texts in ([">"], [">="]) and outline(sides[0]) in _COUNTERS and outline(sides[1]).isdecimal():
        first = _sign("number", str(int(outline(sides[1])[:9]) + (texts == [">"])))
        return [*sides[0], equals, first], [_sign("symbol", "\\infty")]
    counters = sides[1:-1]
    if (
        not counters
        or not set(texts) <= {"<", "<="}
        or any(outline(side) not in _COUNTERS for side in counters)
    ):
        return None
    low = [*sides[0], *([_sign("operator", "+"), one] if texts[0] == "<" else [])]
    high = [*sides[-1], *([_sign("operator", "-"), one] if texts[-1] == "<" else [])]
    parts = [[*counter, equals, *low] for counter in counters]
    parts += [[*sides[at], signs[at], *sides[at + 1]] for at in range(1, len(counters))]
    return [node for part in parts for node in (*part, comma)][:-1], high
