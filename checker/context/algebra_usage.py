"""The part of the census that tells vectors, norms and the imaginary unit from their look-alikes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from checker.syntax.tree import Node, descend, outline
from checker.terms.names import is_bold, is_capital

UNITS = ("i", "j")
# A unit just before one of these is seldom anything else.
_AFTER_A_UNIT = ("sin", "\\omega", "\\hbar")


@dataclass
class AlgebraUsage:
    # Which of `i` and `j` stand where only the imaginary unit does, and which stand in an index.
    imaginary: set[str] = field(default_factory=set)
    indices: set[str] = field(default_factory=set)
    # Bold names that are multiplied by a dot or a cross.
    vectors: set[str] = field(default_factory=set)
    # Bold capitals that stand side by side.
    matrices: set[str] = field(default_factory=set)
    # Names with an index above in round brackets. With square ones they are another family, as of rows.
    round_above: set[str] = field(default_factory=set)
    # The subscripts of norms.
    norms: set[str] = field(default_factory=set)
    has_transpose: bool = False
    has_inverse: bool = False
    # As in `f(0)`.
    has_initial_value: bool = False

    def note(self, rows: Sequence[Sequence[Node]]) -> None:
        """The rows of one side."""
        units: set[str] = set()
        indices: set[str] = set()
        for row in rows:
            for at, node in enumerate(row):
                after = row[at + 1 : at + 2]
                if node.sub:
                    indices |= _units_in(node.sub.children)
                    self.norms |= {outline(node.sub.children)} if node.text == "\\|" else set()
                if node.sup and (above := node.sup.children):
                    self.has_transpose |= above[-1].is_("symbol", "T", "\\top", "\\intercal")
                    self.has_inverse |= len(above) == 2 and outline(above) == "-1"
                    if node.text == "e":
                        units |= _units_in(above)
                    elif node.kind == "symbol" and above[0].is_("group", "(", "["):
                        indices |= _units_in(above)
                        self.round_above |= {node.text} if above[0].text == "(" else set()
                if node.text == "exp":
                    units |= _units_in(after)
                elif node.text in UNITS and node.bare and after and after[0].text in _AFTER_A_UNIT:
                    units.add(node.text)
                elif node.is_("operator", "*", "times"):
                    self.note_vectors(row[max(at - 1, 0) : at], after)
                elif after and all(_is_bold_capital(part) and part.sup is None for part in (node, *after)):
                    self.matrices |= {node.text, after[0].text}
                elif node.kind == "group" and at and len(node.children) == 1:
                    self.has_initial_value |= node.children[0].text == "0" and row[at - 1].kind == "symbol"
                elif node.upright and node.text in UNITS:
                    units.add(node.text)
        self.imaginary |= units - indices
        self.indices |= indices

    def needs_bold(self, name: str) -> bool:
        """Whether only its font shows that it is no number."""
        return (
            name in self.vectors or name in self.matrices and not self.has_transpose and not self.has_inverse
        )

    def note_vectors(self, *sides: Sequence[Node]) -> None:
        bold = [{node.text for node in descend(side) if is_bold(node.text)} for side in sides]
        self.vectors.update(*bold if all(bold) else ())


def _is_bold_capital(node: Node) -> bool:
    return is_bold(node.text) and is_capital(node.text)


def _units_in(nodes: Sequence[Node]) -> set[str]:
    return {node.text for node in descend(nodes) if node.text in UNITS and node.kind == "symbol"}
