"""One thing written twice where two different things belong."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from checker.defects.census import INDEXED, Census, arguments_of, form_of
from checker.defects.entries import Entry, Found, stretch
from checker.defects.series import item_of, minus
from checker.steps.model import Side, Statement
from checker.syntax.tree import Node, descend, outline, rows_of, split

_PROBABILITIES = ("p", "P", "q", "Pr", "\\mathbb{P}")


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    for entry in section:
        for statement in entry.statements:
            if statement.links:
                yield from _defined_by_itself(entry, statement, census)
            for side in statement.sides if statement.links else ():
                # In the middle of a chain, equal things are about to be gathered or cancelled.
                if side is statement.sides[-1] or len(statement.sides) == 2:
                    yield from _equal_operands(entry, side)
                yield from _equal_arguments(entry, side)


def _has_letter(nodes: Sequence[Node]) -> bool:
    return any(node.kind == "symbol" for node in descend(nodes))


def _equal_operands(entry: Entry, side: Side) -> Iterator[Found]:
    for row in rows_of(side.nodes):
        if len(row) < 3 or any(node.kind == "dots" for node in row):
            continue
        terms = split(row, "operator", "+", "-")
        if len(terms) == 2 and outline(terms[0]) == outline(terms[1]) and len(list(descend(terms[0]))) > 3:
            part = stretch(terms[1])
            yield entry.defect("repeated-operand", part, "likely", f"both terms are {entry.quote(part)}")
        halves = split(row, "operator", "/")
        if len(halves) == 2 and outline(halves[0]) == outline(halves[1]) and _has_letter(halves[0]):
            part = stretch(halves[1])
            yield entry.defect(
                "repeated-operand", part, "likely", f"{entry.quote(part)} is divided by itself"
            )
        ends = [outline(term[-2:]) for term in terms if len(term) > 2 and term[-2].is_("symbol", "d")]
        if len(terms) == len(ends) == 2 and ends[0] == ends[1] and not any(n.kind == "big" for n in row):
            part = stretch(terms[1][-2:])
            yield entry.defect("repeated-operand", part, "likely", f"both terms have {entry.quote(part)}")
    # In a sum, such a fraction is a 1 on its way to or from a common denominator.
    is_sum = any(node.is_("operator", "+", "-") for node in side.nodes[1:])
    for node in descend(side.nodes) if not is_sum else ():
        if node.kind == "frac" and outline(node.children[0].children) == outline(node.children[1].children):
            if (
                outline(node.children[0].children[:1]) in ("d", "\\partial")
                and len(node.children[0].children) > 1
            ):
                continue
            yield entry.defect(
                "repeated-operand", node, "likely", f"{entry.quote(node)} is divided by itself"
            )


def _equal_arguments(entry: Entry, side: Side) -> Iterator[Found]:
    for use in entry.scopes[side].uses:
        if use.bracket and use.node.text in _PROBABILITIES:
            seen: set[str] = set()
            for argument in arguments_of(use.bracket):
                if len(argument) == 1 and argument[0].kind == "symbol":
                    if outline(argument) in seen:
                        message = f"{entry.quote(argument[0])} comes twice in this probability"
                        yield entry.defect("repeated-operand", argument[0], "likely", message)
                    seen.add(outline(argument))
    for node in descend(side.nodes):
        if node.is_("group", "\\{"):
            for one, other in pairwise(split(node.children, "separator", ",")):
                if len(one) == 1 and one[0].sub and outline(one) == outline(other):
                    message = f"{entry.quote(other[0])} comes twice in this set"
                    yield entry.defect("repeated-operand", other[0], "likely", message)


def _defined_by_itself(entry: Entry, statement: Statement, census: Census) -> Iterator[Found]:
    """A recurrence with `v_t` on both sides, in notes that go from `v_{t-1}` to `v_t`."""
    left, right = statement.sides[0].nodes, statement.sides[1]
    if len(left) != 1 or left[0].kind != "symbol" or INDEXED not in form_of(left[0])[1:]:
        return
    form, item = form_of(left[0]), item_of(left)
    family = [use for use in entry.scopes[right].uses if form_of(use.node) == form]
    if statement.links[0].relation != "=" or len(right.nodes) < 3 or not family:
        return
    if any(outline([use.node]) != outline(left) or use.binders for use in family):
        return
    for _, other in census.local[form]:
        neighbour = item_of([other.node])
        if neighbour.skeleton == item.skeleton:
            moves = [dict(minus(a, b)) for a, b in zip(item.values, neighbour.values, strict=True) if a != b]
            if moves in ([{"": 1}], [{"": -1}]) and any(slot.number is None for slot in item.slots):
                message = f"{entry.quote(left[0])} is on both sides, where a recurrence has the one before it"
                yield entry.defect("self-reference", family[0].node, "likely", message)
                return
