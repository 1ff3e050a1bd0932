"""The letters of asymptotic notation, which are also ordinary names."""

from checker.context.facts import Facts
from checker.syntax.tree import Node, descend

# The name of the `remainder` term that each makes.
ORDERS = {
    "O": "",
    "\\mathcal{O}": "",
    "o": "o",
    "\\Theta": "Theta",
    "\\Omega": "Omega",
}


def is_order(node: Node, group: Node, facts: Facts) -> bool:
    """`\\Omega(n^2)` is a rate of growth, but `\\Omega(w)` is a penalty and `\\Theta(x)` a step function."""
    if node.text not in ORDERS or not node.bare or group.text != "(" and ORDERS[node.text]:
        return False
    if ORDERS[node.text] in ("", "o"):
        return True
    inside = list(descend(group.children))
    counts = any(part.is_("symbol", "n", "N") for part in inside) or [part.text for part in inside] == ["1"]
    return (
        counts and not facts.defines(node.text, "call") and all(part.kind != "separator" for part in inside)
    )
