"""Where a line may end. Browsers do not break a formula well, so each piece is made one of its own."""

from collections.abc import Container, Iterator
from xml.etree.ElementTree import Element

_BETWEEN_TERMS = frozenset("+\u2212\u00b1\u2213=<>\u2264\u2265\u2248\u2260\u221d\u21d2")
_BETWEEN_FACTORS = frozenset("\u22c5\u00b7\u00d7")
_OPENINGS, _CLOSINGS = frozenset("([{\u27e8"), frozenset(")]}\u27e9")
_BIG_OPERATORS = frozenset("\u2211\u220f\u222b")
_SCRIPTS = ("msub", "msup", "msubsup")
_APPLIED = "\u2061"
# In symbols: a longer term is broken between its factors, into pieces that are not too short.
_LONG_TERM, _SHORT_PIECE = 20, 5


def pieces(row: Element, whole: Container[Element]) -> Iterator[list[Element]]:
    for term in _terms(list(_opened(row, whole))):
        yield from _factors(term) if _size(term) > _LONG_TERM else [term]


def _opened(row: Element, whole: Container[Element]) -> Iterator[Element]:
    """The converter groups a function with its argument, though a line can end inside that."""
    for node in row:
        is_call = any(child.text == _APPLIED for child in node)
        is_argument = len(node) and node[0].text in _OPENINGS and node[0].get("stretchy") == "false"
        if node.tag == "mrow" and not node.attrib and node not in whole and (is_call or is_argument):
            yield from _opened(node, whole)
        else:
            yield node


def _terms(nodes: list[Element]) -> Iterator[list[Element]]:
    start = depth = 0
    for index, node in enumerate(nodes):
        if index and not depth and node.text in _BETWEEN_TERMS and _ends_operand(nodes[index - 1]):
            yield nodes[start:index]
            start = index
        depth = max(depth + (_sign(node) in _OPENINGS) - (_sign(node) in _CLOSINGS), 0)
    yield nodes[start:]


def _factors(term: list[Element]) -> Iterator[list[Element]]:
    piece: list[Element] = []
    for node in term:
        if _size(piece) >= _SHORT_PIECE and _ends_operand(piece[-1]) and _starts_factor(node, piece[-1]):
            yield piece
            piece = []
        piece.append(node)
    yield piece


def _starts_factor(node: Element, last: Element) -> bool:
    if node.text in _BETWEEN_TERMS or node.text in _BETWEEN_FACTORS:
        return True
    if _sign(last) in _CLOSINGS:
        return _sign(node) in _OPENINGS or not _sign(node)
    return (last.tag == "mfrac" and not _sign(node)) or node.tag in ("mfrac", "munder", "munderover")


def _ends_operand(node: Element) -> bool:
    first = next(node.itertext(), "")
    return first in _CLOSINGS if node.tag == "mo" else bool(first) and first not in _BIG_OPERATORS


def _sign(node: Element) -> str:
    """The operator or bracket that it is, whatever its exponent."""
    while node.tag in (*_SCRIPTS, "mrow") and len(node) and (node.tag != "mrow" or len(node) == 1):
        node = node[0]
    return node.text or "" if node.tag == "mo" else ""


def _size(nodes: list[Element]) -> int:
    return sum(1 for node in nodes for _ in node.itertext())
