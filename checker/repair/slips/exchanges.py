"""Two parts of a line, each in the other's place."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product

from checker.findings import Edit
from checker.repair.draft import Draft
from checker.repair.edits import Candidate, are_apart, extent
from checker.syntax.tree import Node, descend, outline

_PAIRS = 24


def sums(draft: Draft) -> Iterator[Candidate]:
    """A bracket, and a sum that opens an exponent, as in `x^{b + m - 1} e^{-(a + T) x}`."""
    brackets = [node.children for node in draft.nodes if node.is_("group", "(") and node.children[1:]]
    powers = [node.sup.children[:3] for node in draft.nodes if node.sup and node.kind != "big"]
    spellings = set(map(outline, brackets))
    return _exchanged(draft, product([row for row in powers if outline(row) in spellings], brackets))


def symbols(draft: Draft) -> Iterator[Candidate]:
    found = [[node] for _, _, node in draft.factors() if node.kind == "symbol" and not node.sup]
    return _exchanged(draft, combinations(found, 2))


def _exchanged(draft: Draft, pairs: Iterable[tuple[Sequence[Node], Sequence[Node]]]) -> Iterator[Candidate]:
    usable = (
        (one, other)
        for one, other in pairs
        if outline(one) != outline(other)
        and draft.has_array(one) == draft.has_array(other)
        and not any(node.expanded or id(node) in draft.unbraced for node in descend([*one, *other]))
    )
    for one, other in islice(usable, _PAIRS):
        edits = (Edit(*extent(*one), draft.text(*other)), Edit(*extent(*other), draft.text(*one)))
        if are_apart(edits):
            message = f"{draft.shown(*one)} and {draft.shown(*other)} have changed places"
            yield Candidate("symbol", edits, message, is_double=True)
