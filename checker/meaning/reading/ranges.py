"""The other ways to write the range of a sum, a product or an optimum, as the usual ones."""

from collections.abc import Sequence
from dataclasses import replace

from checker.meaning.reading.cursor import Unreadable
from checker.syntax.tree import Node, split


def usual(node: Node) -> Node:
    """`i = 1, \\dots, n` and `i = 1:n` as two limits, `\\text{all } x` as `x`, and `\\epsilon` as `\\in`."""
    if node.sub is None or node.sup is not None:
        return node
    below = [part for part in node.sub.children if not part.is_("word", "all", "for all")]
    if len(below) > 2 and below[1].is_("symbol", "\\epsilon", "\\varepsilon") and below[1].bare:
        below[1] = replace(below[1], kind="relation", text="in")
    if len(below) > 2 and below[1].is_("relation", "=") and (ends := _ends(below[2:])):
        lower, upper = replace(node.sub, children=[*below[:2], *ends[0]]), replace(node.sub, children=ends[1])
        return replace(node, sub=lower, sup=upper)
    if any(part.kind == "dots" for part in below) and all(part.kind != "relation" for part in below):
        raise Unreadable("a sum or an optimum over any number of variables")
    return replace(node, sub=replace(node.sub, children=below))


def _ends(nodes: Sequence[Node]) -> tuple[Sequence[Node], Sequence[Node]] | None:
    halves = (
        split(nodes, "dots") if any(node.kind == "dots" for node in nodes) else split(nodes, "separator", ":")
    )
    if len(halves) != 2 or any(node.kind == "relation" for node in nodes):
        return None
    first, last = ([part for part in split(half, "separator", ",") if part] for half in halves)
    texts = [part[0].text for part in first]
    in_ones = len(first) == 1 or texts in (["0", "1"], ["1", "2"], ["0", "1", "2"], ["1", "2", "3"])
    return (first[0], last[-1]) if in_ones and last else None
