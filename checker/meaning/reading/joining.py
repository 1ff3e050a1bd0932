"""Two things side by side that are no product: `\\Delta x`, `h1` for `h_1`, and `K(x - y)`."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from checker.context.habits import is_increment
from checker.meaning.reading.cursor import Cursor
from checker.syntax.tree import Node, descend, outline

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

_ORDER = re.compile(r"\(([1-9])\)")
_DOTTED = re.compile(r"\\(d+)ot\{(.*)\}")
_FUNCTION_LETTERS = frozenset([*"FGHK", "\\delta", "\\psi", "\\Phi", "\\Psi", "\\kappa", "\\ell", "\\zeta"])


def name(reader: "Reader", cursor: Cursor) -> Node:
    """Take the next node, and the one after it if the two are one name."""
    node, after = cursor.take(), cursor.peek()
    if is_increment(node, after) and _is_one_increment(reader, node):
        cursor.take()
        return replace(after, text=f"{node.text}{{{after.text}}}", start=node.start)
    if node.is_("operator", "not") and after.kind == "symbol":
        return replace(cursor.take(), text=f"\\neg{{{after.text}}}", start=node.start)
    order = _ORDER.fullmatch(outline(node.sup.children)) if node.sup and node.kind == "symbol" else None
    if (
        order
        and node.text in reader.document.primed
        and reader.decide(f"index-above {node.text}", order[1] > "3")
    ):
        return replace(node, sup=None, primes=int(order[1]))
    dotted = _DOTTED.fullmatch(node.text) if after.is_("group", "(") else None
    if dotted and reader.facts.defines(dotted[2], "call"):
        return replace(node, text=dotted[2], primes=node.primes + len(dotted[1]))
    if _is_numbered(node, after) and cursor.touches() and reader.decide("digit-subscript", True):
        cursor.take()
        below = Node("group", "{", after.start, after.core_end, [replace(after, sup=None, primes=0)])
        return replace(after, kind="symbol", text=node.text, start=node.start, sub=below)
    return node


def _is_one_increment(reader: "Reader", delta: Node) -> bool:
    text = delta.text
    if (
        text in reader.local.habits.lone_deltas
        or reader.facts.defines(text)
        or (text, 0) in reader.facts.shapes
    ):
        return False
    is_lone = text in reader.document.habits.lone_deltas or bool(reader.facts.traits.get((text, 0)))
    # A capital that is never seen alone is no number; a small one often is.
    return text == "\\Delta" and not is_lone or reader.decide("increment", not is_lone)


def _is_numbered(node: Node, after: Node) -> bool:
    is_letter = node.kind == "symbol" and node.bare and len(node.text) == 1 and not node.expanded
    is_count = after.kind == "number" and after.text.isdecimal() and len(after.text) < 3 and after.sub is None
    return (
        is_letter
        and is_count
        and (after.sup is None or after.sup.end - after.sup.start == 1 and _is_number(after.sup))
    )


def _is_number(script: Node) -> bool:
    return all(part.kind == "number" for part in script.children)


def is_applied_only(reader: "Reader", node: Node) -> bool:
    """`K(x - y)`, where `K` is a letter for functions and never stands without a bracket."""
    name = node.text
    is_quantity = (
        name in reader.document.operands or name in reader.local.operands or reader.facts.defines(name)
    )
    if (
        is_quantity
        or name in reader.document.raised
        or node.sup
        or name not in _FUNCTION_LETTERS
        or (name, 0) in reader.facts.shapes
    ):
        return False
    return reader.decide(f"call {name}", True)


def is_sequence_index(reader: "Reader", node: Node, group: Node) -> bool:
    """`x[0]` or `x[k - 1]`."""
    inner = list(descend(group.children))
    is_index = all(part.kind in ("symbol", "number") or part.is_("operator", "+", "-") for part in inner)
    if group.text != "[" or node.kind != "symbol" or not is_index or len(inner) > 7:
        return False
    if node.text in reader.document.sequences or len(inner) == 1 and inner[0].text.isdecimal():
        return True
    return inner[0].is_("symbol", *"ijkmnt") and reader.decide(
        f"call {node.text}", node.text not in reader.local.operands
    )
