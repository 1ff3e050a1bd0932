"""The syntax tree. A row is a flat list, since the reach of `\\log` or `\\sum` is a matter of meaning."""

from collections.abc import Iterable, Iterator, Sequence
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


def descend(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if node.children or node.sub or node.sup:
            yield from descend(node.parts)


def rows_of(nodes: Sequence[Node]) -> Iterator[Sequence[Node]]:
    """This row and every row inside it."""
    yield nodes
    for node in descend(nodes):
        if node.kind == "group":
            yield node.children


def split(nodes: Sequence[Node], kind: str, *texts: str) -> list[Sequence[Node]]:
    cuts = [at for at, node in enumerate(nodes) if node.is_(kind, *texts)]
    return [nodes[start + 1 : stop] for start, stop in zip([-1, *cuts], [*cuts, len(nodes)], strict=True)]


def outline(nodes: Iterable[Node]) -> str:
    """A spelling that ignores spacing, sizes and needless braces."""
    pieces = []
    for node in nodes:
        pieces.append(node.text + "'" * node.primes)
        if node.children:
            pieces.append(f"{outline(node.children)})")
        pieces += [
            f"{mark}{{{outline(s.children) or s.text}}}"
            for mark, s in (("_", node.sub), ("^", node.sup))
            if s
        ]
    return "".join(pieces)
