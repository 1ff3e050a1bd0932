"""Two parts of a line, each in the other's place."""

from collections.abc import Iterator
from itertools import combinations, islice

from checker.findings import Edit
from checker.repair.draft import Draft
from checker.repair.edits import Candidate, are_apart, extent
from checker.syntax.tree import descend, outline

_PAIRS = 24


def exchanges(draft: Draft) -> Iterator[Candidate]:
    """Two symbols, or a bracket and the start of an exponent, as in `x^{b + m - 1} e^{-(a + T) x}`."""
    changed = {id(node) for term in draft.values for node in term.nodes}
    symbols = [
        [node] for node in draft.nodes if node.kind == "symbol" and id(node) in changed and not node.sup
    ]
    brackets = [node.children for node in draft.nodes if node.is_("group", "(") and node.children[1:]]
    powers = [node.sup.children for node in draft.nodes if node.sup and node.kind != "big"]
    spellings = set(map(outline, brackets))
    sums = [row[:3] for row in powers if outline(row[:3]) in spellings]
    pairs = [*((one, other) for one in sums for other in brackets), *combinations(symbols, 2)]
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
            yield Candidate(
                "symbol", edits, f"{draft.shown(*one)} and {draft.shown(*other)} have changed places"
            )
