"""Two parts of a line, each in the other's place."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product

from checker.findings import Edit
from checker.repair.draft import Draft
from checker.repair.edits import Candidate, are_apart, extent
from checker.repair.rows import summands_of
from checker.syntax.tree import Node, descend, outline, rows_of

_PAIRS = 24


def sums(draft: Draft) -> Iterator[Candidate]:
    """Two bracketed sums that the line repeats, in brackets or as some terms of a longer sum."""
    rows = [row for side in draft.sides for row in rows_of(side.nodes)]
    bracketed = {
        outline(node.children): len(node.children)
        for node in draft.nodes
        if node.is_("group", "(", "[") and any(term.position for term in summands_of(node.children))
    }
    if len(bracketed) < 2:
        return iter(())
    places = [
        [run for row in rows for run in _runs(row, length) if outline(run) == spelling]
        for spelling, length in bracketed.items()
    ]
    repeated = [runs for runs in places if runs[1:]]
    return _exchanged(
        draft, (pair for one, other in combinations(repeated, 2) for pair in product(one, other))
    )


def _runs(row: Sequence[Node], length: int) -> Iterator[Sequence[Node]]:
    """The runs of so many nodes that are whole terms of the row, and are added."""
    for at in range(len(row) - length + 1):
        before, after = row[max(at - 1, 0) : at], row[at + length : at + length + 1]
        if outline(before) in ("", "+") and outline(after) in ("", "+", "-"):
            yield row[at : at + length]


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
