"""Which vertical bars enclose something, and which only separate."""

from collections.abc import Sequence
from dataclasses import replace

from checker.syntax.commands import BARS
from checker.syntax.lexemes import check_nesting
from checker.syntax.tree import Node

_NO_OPERAND = ("operator", "separator", "relation", "big")


def pair_bars(nodes: list[Node]) -> list[Node]:
    if "bar" not in [node.kind for node in nodes]:
        return nodes
    return min(_pair(_doubled(nodes)), _pair(nodes), key=_unpaired)


def _unpaired(nodes: Sequence[Node]) -> int:
    """How many bars are left over, here and between the bars that were paired."""
    inside = sum(2 * _unpaired(node.children) for node in nodes if node.is_("group", "|", "\\|"))
    return inside + sum(node.is_("separator", "|", "\\|") for node in nodes)


def _doubled(nodes: list[Node]) -> list[Node]:
    """`||` as one double bar."""
    merged: list[Node] = []
    for node in nodes:
        if merged and merged[-1].kind == node.kind == "bar" and merged[-1].bare:
            first, second = BARS[merged[-1].text], BARS[node.text]
            if first == second and first[0] == "|":
                merged[-1] = replace(node, text="\\|", start=merged[-1].start)
                continue
        merged.append(node)
    return merged


def _pair(nodes: list[Node]) -> list[Node]:
    out: list[Node] = []
    opened: list[int] = []
    for node in nodes:
        if node.kind in ("separator", "relation"):
            opened.clear()
        if node.kind != "bar":
            out.append(node)
            continue
        kind, opens, closes = BARS[node.text]
        after_operand = bool(out) and (out[-1].kind not in _NO_OPERAND or out[-1].text == "!")
        if node.text == "\\mid":
            opens, closes = not after_operand, True
        matching = [at for at in opened if out[at].text == kind]
        if closes and matching and after_operand:
            at = matching[-1]
            del opened[opened.index(at) :]
            group = replace(node, kind="group", text=kind, start=out[at].start, children=out[at + 1 :])
            out[at:] = [group]
        else:
            if opens and node.bare:
                opened.append(len(out))
                check_nesting(len(opened))
            out.append(replace(node, kind="separator", text=kind))
    return out
