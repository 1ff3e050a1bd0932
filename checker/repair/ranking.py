"""Which of several repairs the author most likely meant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from checker.repair.draft import Draft
from checker.repair.edits import Candidate
from checker.repair.rows import all_summands, has_index_above, operands_of, plain_operands, summands_of
from checker.steps.model import Side
from checker.syntax.tree import Node, descend, outline, rows_of, split

_ORDERS = ("O", "o", "\\mathcal{O}")


@dataclass(frozen=True)
class Repair:
    # It has no edits if the slip is in a macro's body.
    candidate: Candidate
    sides: Sequence[Side]
    relation: str
    # An author would leave the mended line as it is.
    is_tidy: bool = True
    # How many versions of the line had been tried when it was found.
    tried: int = 0


def spelling(sides: Sequence[Side]) -> str:
    return "=".join(outline(side.nodes) for side in sides)


class Vacuity:
    """Tells whether an edited line would hold for a reason that no author has in mind."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.written = _excuses(draft.sides)

    def is_in(self, sides: Sequence[Side]) -> bool:
        old, new = self.written, _excuses(sides)
        return (
            new.sums_of_one_term > old.sums_of_one_term
            or new.cancellations > old.cancellations
            or new.remainders != old.remainders
            or _is_circular(self.draft, sides)
        )


class _Excuses(NamedTuple):
    sums_of_one_term: int
    cancellations: int
    remainders: list[str]


def _excuses(sides: Sequence[Side]) -> _Excuses:
    rows = [row for side in sides for row in rows_of(side.nodes)]
    nodes = [node for side in sides for node in descend(side.nodes)]
    return _Excuses(
        sum([_has_one_term(node) for node in nodes if node.kind == "big"]),
        sum([_cancellations(row) for row in rows if len(row) > 1]),
        _remainders(rows) if any(node.text in _ORDERS for node in nodes) else [],
    )


def _is_circular(draft: Draft, sides: Sequence[Side]) -> bool:
    """The edit puts what the line is about, or all that it is equated with, into the line itself."""
    subject = draft.sides[0].nodes if len(sides) > 1 else draft.earlier[0].nodes if draft.earlier else ()
    if (
        len(sides) == 1
        and len(subject) == 2
        and subject[0].kind == "symbol"
        and subject[1].kind == "group"
        and subject[0].sub
    ):
        subject = subject[:1]
    is_name = len(subject) == 1 and subject[0].kind == "symbol"
    if is_name and len(sides) > 1 and subject[0].text not in {node.text for node in sides[0].nodes}:
        return True
    if is_name and not has_index_above(subject[0]):
        subject = [replace(subject[0], sup=None)]
    if is_name or len(subject) == 1:
        is_whole, text = is_name or len(sides) == 1, outline(subject)
        return is_whole and _has_operand(sides[-1], text) and not _has_operand(draft.sides[-1], text)
    return (
        len(sides) == 1
        and outline(subject) in outline(sides[0].nodes)
        and outline(subject) not in outline(draft.sides[0].nodes)
    )


def _has_operand(side: Side, text: str) -> bool:
    return any(
        text in (outline([node]), outline([replace(node, sup=None)]))
        for node in descend(side.nodes)
        if text.startswith(node.text)
    )


def _cancellations(row: Sequence[Node]) -> int:
    """The fractions that stand beside their own denominators. With one, any factor becomes any other."""
    if all(node.kind != "frac" for node in row):
        return 0
    return sum(
        outline(node.children[1].children) in [outline(operand) for operand in operands_of(term.nodes)]
        for term in summands_of(row)
        for node in term.nodes
        if node.kind == "frac" and any(part.kind == "symbol" for part in descend(node.children[1:]))
    )


def _has_one_term(node: Node) -> bool:
    if node.kind != "big" or node.sub is None or node.sup is None:
        return False
    return outline(split(node.sub.children, "relation", "=")[-1]) == outline(node.sup.children)


def _remainders(rows: Sequence[Sequence[Node]]) -> list[str]:
    """A larger remainder would excuse nearly any slip."""
    return [
        outline(row[max(at - 1, 0) : at + 2]) if row[at - 1].kind == "operator" else outline(row[at : at + 2])
        for row in rows
        for at, (name, group) in enumerate(pairwise(row))
        if name.is_("symbol", *_ORDERS) and group.kind == "group"
    ]


def is_tidy(draft: Draft, repair: Repair) -> bool:
    """It leaves nothing to simplify, and an equation that was solved for a symbol stays so."""
    is_solved = len(draft.sides) == 2 and len(draft.sides[0].nodes) == 1
    unsolves = is_solved and len(repair.sides[0].nodes) > 1
    return not unsolves and _clutter(repair.sides) <= _clutter(draft.sides)


def squares_in(sides: Sequence[Side]) -> int:
    """How often a bracket stands a second time in one product, as in `(x - m)^T A (x - m)`."""
    brackets = [
        [outline(node.children) for node in term.nodes if node.is_("group", "(", "[")]
        for side in sides
        for term in all_summands(side.nodes)
    ]
    return sum(len(texts) - len(set(texts)) for texts in brackets)


def _clutter(sides: Sequence[Side]) -> int:
    """How many things an author would have simplified: like terms, `1 x`, `x x`, `x 1/2`, `x/x`."""
    count = 0
    for side in sides:
        for row in rows_of(side.nodes):
            terms = [term.nodes for term in summands_of(row)]
            unscaled = [outline(nodes[nodes[0].kind == "number" :]) for nodes in terms]
            count += len(unscaled) - len(set(unscaled))
            count += sum(
                outline(nodes[:1]) == "1" and outline(nodes[1:2]) not in ("", "/") for nodes in terms
            )
            count += sum(
                _is_reciprocal(node)
                for nodes in terms
                for node in nodes[1:2]
                if nodes[0].kind in ("symbol", "number")
            )
            factors = [
                [outline(operand) for operand in plain_operands(nodes) if operand[0].kind != "operator"]
                for nodes in terms
            ]
            count += sum(len(texts) - len(set(texts)) for texts in factors)
        for node in descend(side.nodes):
            rows = [part.children for part in node.children if node.kind == "frac"]
            if rows and not any(part.kind == "operator" for row in rows for part in row):
                above, below = ({outline([part]) for part in row} for row in rows)
                count += len(above & below) + (below == {"1"})
    return count


def _is_reciprocal(node: Node) -> bool:
    return node.kind == "frac" and outline(node.children[0].children) == "1"


def best(draft: Draft, found: list[Repair]) -> list[Repair]:
    """The one that looks most like the lines round it, or the several that do so equally."""
    neighbours = [set(_runs(spelling(near))) for near in (draft.earlier, draft.later)]
    last = draft.sides[-1]

    def merit(repair: Repair) -> tuple[int, ...]:
        text, candidate = spelling(repair.sides), repair.candidate
        strange = sum(run not in near for near in neighbours[: 1 + bool(draft.later)] for run in _runs(text))
        # The left side of an equation is usually what the author is after.
        is_on_right = all(edit.start >= last.start for edit in candidate.edits)
        # A letter is miswritten by repeating an earlier one.
        echoes = candidate.code in ("symbol", "index") and _echoes(draft, candidate)
        simplicity = (-len(text), -len(candidate.edits), -text.count("-"))
        return is_on_right, -_clutter(repair.sides), -strange, *simplicity, echoes

    # `x y` and `y x` in the same place are one repair.
    distinct: dict[tuple[object, ...], Repair] = {}
    for repair in sorted(found, key=merit, reverse=True):
        key = tuple((edit.start, edit.end, *sorted(edit.text)) for edit in repair.candidate.edits)
        distinct.setdefault(key, repair)
    found = list(distinct.values())
    merits = [merit(repair) for repair in found]
    return [repair for repair, own in zip(found, merits, strict=True) if own == max(merits)]


def _runs(text: str) -> list[str]:
    return [text[at : at + length] for length in (3, 6) for at in range(len(text) - length + 1)]


def _echoes(draft: Draft, candidate: Candidate) -> int:
    start, end = min(edit.start for edit in candidate.edits), max(edit.end for edit in candidate.edits)
    return draft.source.count(draft.source[start:end], draft.sides[0].start, start)
