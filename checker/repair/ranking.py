"""Which of several repairs the author most likely meant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from checker.repair.draft import Draft
from checker.repair.edits import Candidate
from checker.repair.rows import has_index_above, operands_of, summands_of
from checker.steps.model import Side
from checker.syntax.tree import Node, descend, outline, rows_of, split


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


def is_vacuous(draft: Draft, sides: Sequence[Side]) -> bool:
    """Whether the edited line would hold for a reason that no author has in mind."""
    old, new = (
        [node for side in version for node in descend(side.nodes)] for version in (draft.sides, sides)
    )
    return (
        _is_circular(draft, sides)
        or sum(map(_has_one_term, new)) > sum(map(_has_one_term, old))
        or _cancellations(sides) > _cancellations(draft.sides)
        or _remainders(sides) != _remainders(draft.sides)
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
    before, after = (_operands(version[-1]) for version in (draft.sides, sides))
    if is_name or len(subject) == 1:
        return outline(subject) in after - before and (is_name or len(sides) == 1)
    return (
        len(sides) == 1
        and outline(subject) in outline(sides[0].nodes)
        and outline(subject) not in outline(draft.sides[0].nodes)
    )


def _operands(side: Side) -> set[str]:
    return {outline([part]) for node in descend(side.nodes) for part in (node, replace(node, sup=None))}


def _cancellations(sides: Sequence[Side]) -> int:
    """The fractions that stand beside their own denominators. With one, any factor becomes any other."""
    terms = [term.nodes for side in sides for row in rows_of(side.nodes) for term in summands_of(row)]
    return sum(
        outline(node.children[1].children) in [outline(operand) for operand in operands_of(nodes)]
        for nodes in terms
        for node in nodes
        if node.kind == "frac" and any(part.kind == "symbol" for part in descend(node.children[1:]))
    )


def _has_one_term(node: Node) -> bool:
    if node.kind != "big" or node.sub is None or node.sup is None:
        return False
    return outline(split(node.sub.children, "relation", "=")[-1]) == outline(node.sup.children)


def _remainders(sides: Sequence[Side]) -> list[str]:
    """A larger remainder would excuse nearly any slip."""
    return [
        outline(row[max(at - 1, 0) : at + 2]) if row[at - 1].kind == "operator" else outline(row[at : at + 2])
        for side in sides
        for row in rows_of(side.nodes)
        for at, (name, group) in enumerate(pairwise(row))
        if name.is_("symbol", "O", "o", "\\mathcal{O}") and group.kind == "group"
    ]


def is_tidy(draft: Draft, repair: Repair) -> bool:
    """It leaves nothing to simplify, and an equation that was solved for a symbol stays so."""
    is_solved = len(draft.sides) == 2 and len(draft.sides[0].nodes) == 1
    unsolves = is_solved and len(repair.sides[0].nodes) > 1
    return not unsolves and _clutter(repair.sides) <= _clutter(draft.sides)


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
                [outline(operand) for operand in operands_of(nodes) if operand[0].kind != "operator"]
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
