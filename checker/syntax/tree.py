"""The syntax tree. A row is a flat list, since the reach of `\\log` or `\\sum` is a matter of meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(slots=True, eq=False)
class Node:
    """Kinds: number, symbol, word, big, operator, separator, relation, dots, group, frac, binom, root,
    accent, matrix, cases, row, and label for a script that is not mathematics.

    A group's text is its opening bracket. The span covers the scripts, which begin at `core_end`.
    """

    kind: str
    text: str
    start: int
    end: int
    children: Sequence["Node"] = ()
    sub: "Node | None" = None
    sup: "Node | None" = None
    primes: int = 0
    core_end: int = 0
    expanded: bool = False
    # A letter in `\mathrm`, and the bracket that closes a group.
    upright: bool = False
    closer: str = ""
    # An operator as it is written, since `*` and `\circ` have second meanings.
    written: str = ""
    # The width of the small spaces before it, such as `\,`.
    spaced: float = 0

    @property
    def bare(self) -> bool:
        return self.sub is None and self.sup is None and not self.primes

    @property
    def is_star(self) -> bool:
        return self.written in ("*", "\\ast")

    def is_(self, kind: str, *texts: str) -> bool:
        return self.kind == kind and (not texts or self.text in texts)

    @property
    def parts(self) -> list["Node"]:
        return [*self.children, *(script for script in (self.sub, self.sup) if script)]


def descend(nodes: Iterable[Node]) -> list[Node]:
    """Each node, and then all that is inside it."""
    found: list[Node] = []
    _collect(nodes, found)
    return found


def _collect(nodes: Iterable[Node], found: list[Node]) -> None:
    for node in nodes:
        found.append(node)
        if node.children:
            _collect(node.children, found)
        if node.sub is not None:
            _collect((node.sub,), found)
        if node.sup is not None:
            _collect((node.sup,), found)


def rows_of(nodes: Sequence[Node]) -> list[Sequence[Node]]:
    """This row and every row inside it."""
    return [nodes, *[node.children for node in descend(nodes) if node.kind == "group"]]


def split(nodes: Sequence[Node], kind: str, *texts: str) -> list[Sequence[Node]]:
    parts, start = [], 0
    for at, node in enumerate(nodes):
        if node.kind == kind and (not texts or node.text in texts):
            parts.append(nodes[start:at])
            start = at + 1
    parts.append(nodes[start:])
    return parts


def outline(nodes: Iterable[Node]) -> str:
    """A spelling that ignores spacing, sizes and needless braces."""
    text = ""
    for node in nodes:
        text += node.text
        if node.primes:
            text += "'" * node.primes
        if node.children:
            text += f"{outline(node.children)})"
        if node.sub is not None:
            text += f"_{{{outline(node.sub.children) or node.sub.text}}}"
        if node.sup is not None:
            text += f"^{{{outline(node.sup.children) or node.sup.text}}}"
    return text
