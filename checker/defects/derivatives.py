"""Derivatives whose two halves do not match, and chain rules whose links do not meet."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.defects.census import Census
from checker.defects.entries import Entry, Found, stretch
from checker.defects.scopes import core_of
from checker.steps.model import Statement
from checker.syntax.tree import Node, descend, outline, split


class _Derivative(NamedTuple):
    """A first derivative of one symbol by another."""

    node: Node
    above: Node
    below: Node


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    for entry in section:
        for statement in entry.statements:
            for node in descend(node for side in statement.sides for node in side.nodes):
                if node.kind == "frac":
                    yield from _mismatched(entry, node)
            yield from _broken_chains(entry, statement)


def _order(script: Node | None) -> int | None:
    text = outline(script.children) if script else "1"
    return int(text) if text in tuple("123456789") else None


def _mismatched(entry: Entry, fraction: Node) -> Iterator[Found]:
    above, below = (part.children for part in fraction.children[:2])
    if not above or not below or any(node.kind == "dots" for node in below):
        return
    starts = [row[0].is_("symbol", "\\partial") and row[0].sub is None for row in (above, below)]
    marks = [sum(node.is_("symbol", "\\partial") for node in descend(row)) for row in (above, below)]
    if starts[0] != starts[1] and sum(marks) == 1:
        if len(below) <= 2 and not any(node.kind == "number" for node in (*above, *below)):
            message = f"only one half of {entry.quote(fraction)} has its `\\partial`"
            yield entry.defect("malformed-derivative", fraction, "likely", message)
    elif all(starts) and marks[0] == 1 and len(below) == 2 * marks[1]:
        pairs = zip(below[::2], below[1::2], strict=True)
        orders = [_order(mark.sup or variable.sup) for mark, variable in pairs]
        top, bottom = _order(above[0].sup), sum(order or 0 for order in orders)
        # In `\partial f / \partial \sigma^2` the variable is the square, and `x^2` may be a coordinate.
        lowest = sum(_order(mark.sup) or 0 for mark in below[::2])
        if top and None not in orders and not lowest <= top <= bottom:
            message = f"{entry.quote(fraction)} is of order {top} above and of order {bottom} below"
            yield entry.defect("malformed-derivative", fraction, "likely", message, code="exponent")


def _derivative(node: Node) -> _Derivative | None:
    halves = [part.children for part in node.children] if node.kind == "frac" else []
    for half in halves:
        is_call = len(half) == 3 and half[2].is_("group", "(")
        if len(half) != 2 + is_call or not half[0].is_("symbol", "d", "\\partial") or not half[0].bare:
            return None
        if half[1].kind != "symbol":
            return None
    return _Derivative(node, halves[0][1], halves[1][1]) if halves else None


def _broken_chains(entry: Entry, statement: Statement) -> Iterator[Found]:
    left = statement.sides[0].nodes
    whole = _derivative(left[0]) if len(left) == 1 else None
    for side in statement.sides[1:] if whole else ():
        for term in split(side.nodes, "operator", "+", "-"):
            factors = [node for node in term if node.kind not in ("operator", "big")]
            links = [link for node in factors if (link := _derivative(node))]
            if whole and len(links) == len(factors) > 1:
                yield from _unmet(entry, whole, links)


def _unmet(entry: Entry, whole: _Derivative, links: Sequence[_Derivative]) -> Iterator[Found]:
    """Every variable below must come again above, but for that of the whole derivative."""
    above = [whole.below, *(link.above for link in links)]
    below = [link.below for link in links]
    for node in below[:]:
        if match := next((one for one in above if outline([one]) == outline([node])), None):
            above.remove(match)
            below.remove(node)
    above = [node for node in above if outline([node]) != outline([whole.above])]
    if len(below) == 1 and len(above) == 1:
        message = f"this chain rule has {entry.quote(below[0])} below and {entry.quote(above[0])} to meet it"
        is_index = core_of(above[0]) == core_of(below[0])
        part = stretch([below[0]])
        yield entry.defect(
            "broken-chain-rule", part, "likely", message, code="index" if is_index else "symbol"
        )
