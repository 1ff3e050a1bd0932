"""The text of a faulty step, and edits of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from checker.findings import Edit
from checker.steps.model import Side
from checker.syntax.lexemes import Lexeme
from checker.syntax.tree import Node, descend, outline, rows_of


@dataclass(frozen=True)
class Candidate:
    code: str
    edits: tuple[Edit, ...]
    message: str
    # The faulty part, where it is more than what the edits replace.
    fault: tuple[int, int] | None = None
    # A slip of this kind is as easily a fact that the checker lacks, so it is no evidence by itself.
    weak: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return self.fault or (min(edit.start for edit in self.edits), max(edit.end for edit in self.edits))


def applied(source: str, start: int, end: int, edits: Sequence[Edit]) -> str:
    """The text at `start:end` with the edits that fall inside it."""
    pieces, at = [], start
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if at <= edit.start and edit.end <= end:
            pieces += [source[at : edit.start], edit.text]
            at = edit.end
    return "".join(pieces) + source[at:end]


@dataclass(frozen=True)
class Summand:
    """One term of a row."""

    sign: Node | None
    nodes: Sequence[Node]
    position: int
    row: Sequence[Node]

    @property
    def start(self) -> int:
        return self.nodes[0].start

    @property
    def end(self) -> int:
        return self.nodes[-1].end


def summands_of(row: Sequence[Node]) -> Iterator[Summand]:
    nodes: list[Node] = []
    sign, position = None, 0
    for node in [*row, Node("separator", ",", 0, 0)]:
        is_sign = node.is_("operator", "+", "-") and not (
            nodes and nodes[-1].is_("operator", "*", "times", "/")
        )
        if is_sign or node.kind in ("separator", "relation"):
            if nodes:
                yield Summand(sign, nodes, position, row)
            position = position + bool(nodes) if is_sign else 0
            sign, nodes = node if is_sign else None, []
        else:
            nodes.append(node)


@dataclass
class Draft:
    # One side for a link, and both for a derived equation.
    sides: Sequence[Side]
    sign: Lexeme
    # The lines that it follows from, as they should be, and the line after it.
    earlier: Sequence[Side]
    later: Sequence[Side] = ()
    # The names that are vectors or matrices, and those that are sizes.
    arrays: frozenset[str] = frozenset()
    sizes: frozenset[str] = frozenset()
    # What earlier repairs of the same mistake replaced, and with what.
    replays: Sequence[tuple[str, str]] = field(default_factory=tuple)

    @property
    def source(self) -> str:
        return self.sides[0].formula.source.text

    def text(self, *nodes: Node) -> str:
        return self.source[nodes[0].start : nodes[-1].end]

    @cached_property
    def known(self) -> set[str]:
        """The terms that the earlier lines already have, signs included."""
        rows = [row for side in self.earlier for row in rows_of(side.nodes)]
        return {self.signed(term) for row in rows for term in summands_of(row)}

    @staticmethod
    def signed(term: Summand) -> str:
        return ("-" if term.sign and term.sign.text == "-" else "") + outline(term.nodes)

    @cached_property
    def scripts(self) -> set[int]:
        """The identities of the nodes that stand in subscripts, or in the limits of a sum."""
        nodes = [node for side in self.sides for node in descend(side.nodes)]
        below = [node.sub for node in nodes if node.sub] + [
            node.sup for node in nodes if node.sup and node.kind == "big"
        ]
        below += [
            node.sup
            for node in nodes
            if node.sup and len(node.sup.children) == 1 and node.sup.children[0].is_("group", "(", "[")
        ]
        return {id(inner) for inner in descend(below)}

    @cached_property
    def terms(self) -> list[Summand]:
        """Every term at every depth; those that the step changed come first."""
        found = [term for side in self.sides for row in rows_of(side.nodes) for term in summands_of(row)]
        return sorted(found, key=lambda term: self.signed(term) in self.known)

    @cached_property
    def changed(self) -> list[Summand]:
        """The terms that are new, or that stand directly in a new one."""
        new = [term for term in self.terms if self.signed(term) not in self.known]
        inside = {
            id(part)
            for term in new
            for node in term.nodes
            for inner in (node, *node.children)
            for part in inner.children
        }
        inside |= {
            id(part)
            for term in new
            for node in term.nodes
            for script in (node.sub, node.sup)
            if script
            for part in descend(script.children)
        }
        return new + [
            term for term in self.terms if self.signed(term) in self.known and id(term.nodes[0]) in inside
        ]

    @cached_property
    def earlier_texts(self) -> list[tuple[Node, str]]:
        """The nodes of the neighbouring lines, each with its text."""
        sides = [*self.earlier, *self.sides, *self.later]
        return [
            (node, side.source_text(node.start, node.end)) for side in sides for node in descend(side.nodes)
        ]
