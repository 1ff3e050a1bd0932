"""A bracket that is missing, or in the wrong place."""

from collections.abc import Iterator
from itertools import pairwise

from checker.findings import Edit
from checker.repair.draft import Draft
from checker.repair.edits import Candidate, extent, insert
from checker.repair.rows import Summand, summands_of

_REACH = 3


def brackets(draft: Draft) -> Iterator[Candidate]:
    for term, at, node in draft.factors():
        if node.is_("group", "(", "[") and node.bare and not node.expanded and node.children:
            message = f"a bracket of {draft.shown(node)} is in the wrong place"
            yield from (
                Candidate("bracket", edits, message, extent(node)) for edits in _moves(draft, term, at)
            )
    for row in {id(term.row): term.row for term in draft.values}.values():
        for term, following in pairwise(summands_of(row)):
            if len(term.nodes) > 1 and term.nodes[-1].kind != "operator" and following.position:
                edits = (insert(extent(term.nodes[-1])[0], "("), insert(following.end, ")"))
                message = f"{draft.shown(term.nodes[-1], following.nodes[-1])} needs brackets"
                yield Candidate("bracket", edits, message)


def _moves(draft: Draft, term: Summand, at: int) -> Iterator[tuple[Edit, Edit]]:
    node = term.nodes[at]
    inner, (start, end) = list(summands_of(node.children)), extent(*node.children)
    opener, closer = draft.source[node.start : start], draft.source[end : node.end]
    unopened, unclosed = Edit(node.start, start, ""), Edit(end, node.end, "")
    if at and len(inner) > 1 and term.nodes[at - 1].kind != "operator":
        yield insert(extent(term.nodes[at - 1])[0], opener), unopened
    if at + 1 == len(term.nodes):
        later = [other for other in summands_of(term.row) if other.start > term.end]
        for part in [*inner[:-1], *later[:_REACH]]:
            yield insert(part.end, closer), unclosed
