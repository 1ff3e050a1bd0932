"""A transpose or an inverse lost or added, a product in the wrong order, and a missing identity."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from checker.context.usage import is_transpose
from checker.findings import Edit
from checker.repair.draft import Draft
from checker.repair.edits import Candidate, extent, insert
from checker.repair.pieces import Piece
from checker.repair.rows import operands_of, summands_of
from checker.repair.slips.factors import restored
from checker.syntax.tree import descend, outline
from checker.terms.names import is_bold, is_capital

_MATRICES = 3


def transposes(draft: Draft) -> Iterator[Candidate]:
    mark = _transpose_mark(draft)
    for _, _, node in draft.factors():
        if node.kind not in ("symbol", "group") or not draft.has_array([node]):
            continue
        shown, span = draft.shown(node), extent(node)
        if node.sup is None:
            yield Candidate("transpose", (insert(span[1], mark),), f"{shown} should be transposed", span)
            yield Candidate("inverse", (insert(span[1], "^{-1}"),), f"{shown} should be inverted", span)
            continue
        plain = draft.without_power(node.sup)
        if node.sup.expanded:
            plain = Edit(*span, draft.source[node.start : node.core_end])
        if is_transpose(node.sup):
            yield Candidate("transpose", (plain,), f"{shown} should not be transposed", span)
        elif outline(node.sup.children) == "-1":
            yield Candidate("inverse", (plain,), f"{shown} should not be inverted", span)
    for term in draft.values:
        for one, other in pairwise(operands_of(term.nodes)):
            if draft.has_array(one) and draft.has_array(other):
                gap = " " * (extent(*one)[1] == extent(*other)[0] and draft.text(*other)[-1] not in ")}")
                edits = (
                    Edit(*extent(*one), draft.text(*other) + gap),
                    Edit(*extent(*other), draft.text(*one)),
                )
                yield Candidate(
                    "order", edits, f"{draft.shown(*one)} and {draft.shown(*other)} are in the wrong order"
                )


def lost_matrices(draft: Draft) -> Iterator[Candidate]:
    """A transpose or an inverse that no line shows, as the chain rule brings one in."""
    matrices = [piece for piece in draft.pieces if piece.is_symbol and draft.has_array(piece.nodes)]
    for piece in [piece for piece in matrices if is_capital(piece.nodes[0].text)][:_MATRICES]:
        base = f"{{{piece.text}}}" if piece.nodes[0].sup else piece.text
        for mark in (_transpose_mark(draft), "^{-1}"):
            for found in restored(draft, Piece(base + mark, piece.nodes)):
                yield replace(found, weak=found.weak or piece.spelling not in draft.here)


def _transpose_mark(draft: Draft) -> str:
    """As the author writes it."""
    for side in draft.neighbours:
        for node in descend(side.nodes):
            if node.sup and is_transpose(node.sup):
                text = side.source_text(node.sup.start, node.sup.end)
                if side.source_text(node.start, node.sup.start).rstrip().endswith("^"):
                    return f"^{text}"
                if node.sup.start >= node.core_end and re.fullmatch(r"\\[A-Za-z]+", text):
                    return text
    return "^T"


def identities(draft: Draft) -> list[Edit]:
    """An `I` for each scalar that is added to what may be a matrix."""
    written = (piece.text for piece in draft.pieces if piece.spelling in ("I", "\\mathbf{I}"))
    identity = next(
        written, "\\mathbf{I}" if any(is_bold(name) and is_capital(name) for name in draft.arrays) else "I"
    )
    edits = []
    for term in draft.terms:
        is_scalar = not draft.has_array(term.nodes) and not any(
            node.text in ("I", "\\mathbf{I}") for node in descend(term.nodes)
        )
        if is_scalar and any(draft.has_array(other.nodes) for other in summands_of(term.row)):
            text = draft.text(*term.nodes)
            gap = " " * (text[-1] != "}")
            edits.append(Edit(*term.span, identity) if text == "1" else insert(term.end, gap + identity))
    return edits
