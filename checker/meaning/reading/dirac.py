"""The label of a bra or a ket."""

from typing import TYPE_CHECKING

from checker.meaning import states
from checker.meaning.complex_names import ComplexNames
from checker.meaning.reading import symbols
from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.syntax.commands import BRA
from checker.syntax.tree import Node
from checker.terms.names import letter
from checker.terms.term import Term, number

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

# The kets of a position or a momentum have no length.
_CONTINUOUS = ("x", "y", "p", "q", "r", "\\mathbf{x}", "\\mathbf{p}", "\\mathbf{r}", "\\mathbf{k}")
_QUANTUM = frozenset({"\\psi", "\\Psi", "\\hbar", "\\dagger"})
_BASIS_INDICES = tuple("ijklmn")


def read(reader: "Reader", node: Node, cursor: Cursor) -> Term:
    group = cursor.take()
    if group.sub or len(group.children) != 1:
        raise Unreadable("a bra or a ket whose label is more than one name")
    state = _state(reader, group.children[0])
    return symbols.raised(reader, states.bra(state) if node.text == BRA else state, group)


def _state(reader: "Reader", label: Node) -> Term:
    if label.bare and label.is_("number") and len(label.text) == 1:
        return states.ket("", number(label.text))
    if label.bare and label.is_("symbol", *_BASIS_INDICES):
        return states.ket("", reader.expression([label]))
    if label.is_("operator", "+", "-"):
        return states.ket(label.text)
    name, rest = symbols.named(reader, label)
    if label.kind != "symbol" or rest.sup or label.text in (*_CONTINUOUS, *_BASIS_INDICES):
        raise Unreadable("a bra or a ket whose label is no name of a state")
    if not letter(label.text).startswith("\\") and not _is_quantum(reader):
        raise Unreadable("an inner product with a bar, of vectors that may be real or complex")
    return states.ket(name.name, *name.args)


def _is_quantum(reader: "Reader") -> bool:
    usage = reader.document
    return bool(usage.algebra.imaginary or usage.unraised & _QUANTUM) or ComplexNames(reader.facts).are_stated
