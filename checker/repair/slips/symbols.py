"""One symbol or index for another."""

from collections.abc import Iterator

from checker.findings import Edit
from checker.repair.draft import Draft
from checker.repair.edits import Candidate, extent, narrowed, replace
from checker.repair.pieces import Piece, base_of
from checker.repair.rows import MARKS, has_index_above
from checker.syntax.tree import Node, descend

_SYMBOLS = 16


def indices(draft: Draft) -> Iterator[Candidate]:
    nodes = [node for term in draft.focus for node in term.nodes]
    for node in nodes:
        letters = node.sub.children if node.kind == "symbol" and node.sub else ()
        letters = [letter for letter in letters if not letter.is_("separator", ",")]
        if len(letters) == 2 and letters[0].text != letters[1].text:
            edits = (replace(letters[0], draft.text(letters[1])), replace(letters[1], draft.text(letters[0])))
            yield Candidate("index", edits, f"the indices of {draft.shown(node)} are swapped", extent(node))
    pool = _indices(draft)
    for node in nodes:
        owner = draft.owners.get(id(node))
        if owner is None or node.kind not in ("symbol", "number") or not node.bare or node.expanded:
            continue
        options = [text for text, piece in pool.items() if draft.is_in_scope(piece, node.start)]
        options += [str(int(node.text) + 1)] if node.text.isdecimal() and len(node.text) < 9 else []
        for text in dict.fromkeys(options):
            if text != node.text:
                edit = draft.rewrite([node], text)
                yield Candidate("index", (edit,), draft.should_be([owner], edit), extent(owner), renames=True)


def _indices(draft: Draft) -> dict[str, Piece]:
    """The letters and digits that the lines round about use as indices, and the sizes."""
    owners = [
        node for side in draft.neighbours for node in descend(side.nodes) if node.kind in ("symbol", "big")
    ]
    scripts = [node.sub for node in owners] + [n.sup for n in owners if n.kind == "big" or has_index_above(n)]
    found = [
        inner
        for inner in descend(filter(None, scripts))
        if inner.kind in ("symbol", "number") and inner.bare and len(inner.text) == 1
    ]
    found += [Node("symbol", size, 0, 0) for size in sorted(draft.sizes)]
    return {node.text: Piece(node.text, [node]) for node in found}


def symbols(draft: Draft) -> Iterator[Candidate]:
    pool = [piece for piece in draft.pieces if piece.is_symbol][:_SYMBOLS]
    # What the line has lost is the likeliest to have been meant.
    before = {node.text for side in draft.earlier for node in descend(side.nodes)}
    pool.sort(key=lambda piece: piece.spelling in draft.here or piece.nodes[0].text not in before)
    sites = [
        (node, base)
        for node in (node for term in draft.mentions for node in term.nodes)
        if node.kind == "symbol" and not node.is_("symbol", *MARKS[1:])
        if (base := base_of(draft.side_of(node), [node]))
    ]
    for other in pool:
        for node, base in sites:
            is_alike = (node.text in draft.arrays) == (other.nodes[0].text in draft.arrays)
            if is_alike and other.spelling != base.spelling and draft.is_in_scope(other, node.start):
                for edit in _exchanged(draft, node, other):
                    message = f"`{base.text}` should be `{other.text}`"
                    # Two members of one family differ in an index.
                    is_sibling = node.text == other.nodes[0].text and node.sub and other.nodes[0].sub
                    yield Candidate(
                        "index" if is_sibling else "symbol",
                        (edit,),
                        message,
                        (edit.start, edit.end),
                        renames=True,
                    )


def _exchanged(draft: Draft, node: Node, other: Piece) -> Iterator[Edit]:
    """The other symbol in its place, under the same power."""
    power = node.sup if not has_index_above(node) else None
    if power is None:
        yield draft.rewrite([node], other.text) if id(node) in draft.unbraced else replace(node, other.text)
    elif power.expanded and not node.sub:
        yield Edit(node.start, node.core_end, other.text)
    elif not other.nodes[0].sup and not power.expanded:
        end = draft.without_power(power).start
        if node.sub and node.sub.start > power.start:
            yield narrowed(draft.source, replace(node, other.text + draft.source[end : power.end]))
        else:
            yield Edit(node.start, end, other.text)
