"""A row of nodes as terms, and a term as operands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from checker.context.usage import is_simple_argument
from checker.repair.edits import extent
from checker.syntax.tree import Node, descend, outline, rows_of

# These are written like symbols, but have no value.
MARKS = ("T", "\\top", "\\intercal", "\\partial", "\\nabla", "d", "\\infty")
PROBABILITIES = ("p", "P", "q", "\\mathbb{P}", "Pr")
OPERANDS = ("symbol", "group", "frac", "root", "binom", "matrix", "accent")
_END = Node("separator", ",", 0, 0)


@dataclass(slots=True, eq=False)
class Summand:
    """One term of a row."""

    sign: Node | None
    nodes: Sequence[Node]
    position: int
    row: Sequence[Node]

    @property
    def span(self) -> tuple[int, int]:
        return extent(*self.nodes)

    @property
    def start(self) -> int:
        return self.span[0]

    @property
    def end(self) -> int:
        return self.span[1]

    @property
    def is_negative(self) -> bool:
        return self.sign is not None and self.sign.text == "-"

    @property
    def spelling(self) -> str:
        return "-" * self.is_negative + outline(self.nodes)

    @property
    def is_alone(self) -> bool:
        return len(self.nodes) == len(self.row)

    @property
    def is_mark(self) -> bool:
        first = self.nodes[0]
        is_transpose = first.is_("symbol", *MARKS[:3]) and first.bare and len(self.nodes) == 1
        return is_transpose or first.is_("symbol", "\\partial") or first.kind == "dots"


def summands_of(row: Sequence[Node]) -> Iterator[Summand]:
    nodes: list[Node] = []
    sign, position = None, 0
    for node in [*row, _END]:
        is_sign = (
            node.kind == "operator"
            and node.text in ("+", "-")
            and not (nodes and nodes[-1].is_("operator", "*", "times", "/"))
        )
        if is_sign or node.kind in ("separator", "relation"):
            if nodes:
                yield Summand(sign, nodes, position, row)
            position = position + bool(nodes) if is_sign else 0
            sign, nodes = node if is_sign else None, []
        else:
            nodes.append(node)


def all_summands(nodes: Sequence[Node]) -> Iterator[Summand]:
    """Every term at every depth, the outer ones first."""
    return (term for row in rows_of(nodes) for term in summands_of(row))


def operands_of(nodes: Sequence[Node]) -> list[Sequence[Node]]:
    """The nodes of a term one by one, except that a function stays with its arguments."""
    operands: list[Sequence[Node]] = []
    for at, node in enumerate(nodes):
        if at and len(operands[-1]) == 1 and is_call(nodes[at - 1], node):
            operands[-1] = nodes[at - 1 : at + 1]
        else:
            operands.append([node])
    return operands


def plain_operands(nodes: Sequence[Node]) -> list[Sequence[Node]]:
    """Those before any function's name, since the rest may be its argument."""
    return list(takewhile(lambda operand: operand[1:] or operand[0].kind != "word", operands_of(nodes)))


def is_call(name: Node, group: Node) -> bool:
    if not group.is_("group", "(", "["):
        return False
    is_usual = name.text in ("p", "P", "E", "\\mathbb{E}", "f", "g", "\\Gamma")
    return name.kind == "word" or name.kind == "symbol" and (is_usual or is_simple_argument(group))


def is_derivative(node: Node) -> bool:
    rows = [part.children for part in node.children]
    return node.kind == "frac" and all(row and row[0].is_("symbol", "\\partial", "d") for row in rows)


def letters_of(nodes: Sequence[Node]) -> set[str]:
    return {node.text for node in descend(nodes) if node.kind == "symbol"}


def counter_of(node: Node) -> str | None:
    """The variable that a sum or a product binds."""
    first = node.sub.children[:1] if node.kind == "big" and node.sub else ()
    return first[0].text if first and first[0].kind == "symbol" and node.text != "integral" else None


def has_index_above(node: Node) -> bool:
    inner = node.sup.children if node.sup else ()
    return node.kind == "symbol" and len(inner) == 1 and inner[0].is_("group", "(", "[") and inner[0].bare


def owners_of_indices(nodes: Sequence[Node]) -> dict[int, Node]:
    """By the identity of each node in an index or a limit of these, the innermost that it belongs to."""
    return {
        id(inner): node
        for node in nodes
        for script in (node.sub, node.sup if node.kind == "big" or has_index_above(node) else None)
        if script
        for inner in descend([script])
    }
