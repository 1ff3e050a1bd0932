"""Which symbols of a formula differ from those of another."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from xml.etree.ElementTree import Element

from checker.reports.excerpt import shared_ends

_INVISIBLE = "\u2061\u2062\u2063 \u00a0"
_GROUPS = ("mrow", "mstyle")

Symbol = tuple[Element, str, tuple[Hashable, ...]]


def marks(rows: Sequence[Element], other: Sequence[Element]) -> dict[Element, str]:
    """`changed` for each part that differs, and `beside` for a symbol next to what only `other` has."""
    ours, theirs = ([symbol for row in each for symbol in _symbols(row, ())] for each in (rows, other))
    old, new = ([text for _, text, _ in symbols] for symbols in (ours, theirs))
    if old == new:  # Then a symbol has moved: into an exponent, say, or under a root.
        old, new = ([repr(position) for _, _, position in symbols] for symbols in (ours, theirs))
    # The matcher alone may pair a symbol with its twin further on.
    head, tail = shared_ends(old, new)
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail], autojunk=False)
    found: dict[Element, str] = {}
    for operation, start, end, _, _ in matcher.get_opcodes():
        if operation == "insert" and ours:
            found.setdefault(ours[min(head + start, len(ours) - 1)][0], "beside")
        elif operation != "equal":
            found |= {node: "changed" for node, _, _ in ours[head + start : head + end]}
    for row in rows:
        for node in row:
            _merge(node, found)
    return found


def _merge(node: Element, found: dict[Element, str]) -> None:
    """A part whose every symbol differs is marked once, as a whole. So is a sum sign with its limits."""
    for child in node:
        _merge(child, found)
    parts = [child for child in node if "".join(child.itertext()).strip(_INVISIBLE)]
    changed = [found.get(part) == "changed" for part in parts]
    is_operator = node.tag in ("munder", "munderover") and node[0].tag == "mo"
    if parts and node.tag not in ("mtr", "mtd") and (changed[0] if is_operator else all(changed)):
        for part in node.iter():
            found.pop(part, None)
        found[node] = "changed"


def _symbols(node: Element, position: tuple[Hashable, ...]) -> Iterator[Symbol]:
    if node.tag in ("mi", "mn", "mo", "mtext"):
        if text := "".join(node.itertext()).strip(_INVISIBLE):
            yield node, text, (*position, node.get("mathvariant"))
        return
    for index, child in enumerate(node):
        plain = node.tag in _GROUPS and "class" not in node.attrib
        role = (node.tag, node.get("class"), 0 if node.tag in (*_GROUPS, "msqrt", "mtd") else index)
        yield from _symbols(child, position if plain else (*position, role))
