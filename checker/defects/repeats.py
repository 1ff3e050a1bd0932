"""One thing written twice where two different things belong."""

from collections.abc import Iterator, Sequence

from checker.defects.census import INDEXED, Census, Form, arguments_of, form_of
from checker.defects.entries import Entry, Found, stretch
from checker.defects.model import Strength
from checker.steps.model import Side, Statement
from checker.syntax.tree import Node, descend, outline, rows_of, split

_PROBABILITIES = ("p", "P", "q", "Pr", "\\mathbb{P}")


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    shifted = {form for form, uses in census.local.items() if _is_shifted([use.node for _, use in uses])}
    for entry in section:
        for statement in entry.statements:
            if statement.links:
                yield from _defined_by_itself(entry, statement, shifted)
                # In the middle of a chain, equal things are about to be gathered or cancelled.
                for side in statement.sides if len(statement.sides) == 2 else statement.sides[-1:]:
                    yield from _equal_terms(entry, side)
                    yield from _equal_halves(entry, side)
            for side in statement.sides:
                yield from _equal_members(entry, side)


def _twice(entry: Entry, nodes: Sequence[Node], fault: str, strength: Strength = "strong") -> Found:
    part = stretch(nodes)
    return entry.defect("repeated-operand", part, strength, f"{entry.quote(part)} {fault}")


def _equal_terms(entry: Entry, side: Side) -> Iterator[Found]:
    for row in rows_of(side.nodes):
        terms = split(row, "operator", "+", "-")
        if len(terms) != 2:
            continue
        one, other = terms
        if outline(one) == outline(other) and len(list(descend(one))) > 3:
            yield _twice(entry, other, "is both of these terms", "likely")
        elif (
            _differential(one) == _differential(other) != ""
            and row is side.nodes
            and not entry.scopes[side].binders
        ):
            yield _twice(entry, other[-2:], "is the differential of both terms")


def _differential(term: Sequence[Node]) -> str:
    return outline(term[-2:]) if len(term) > 2 and term[-2].is_("symbol", "d") else ""


def _equal_halves(entry: Entry, side: Side) -> Iterator[Found]:
    # In a sum, such a fraction is a 1 on its way to or from a common denominator.
    if any(node.is_("operator", "+", "-") for node in side.nodes[1:]):
        return
    slashed = [
        (halves, row) for row in rows_of(side.nodes) if len(halves := split(row, "operator", "/")) == 2
    ]
    stacked = [
        ([half.children for half in node.children], [node])
        for node in descend(side.nodes)
        if node.kind == "frac"
    ]
    for (above, below), whole in (*slashed, *stacked):
        is_derivative = len(above) > 1 and above[0].is_("symbol", "d", "\\partial")
        # A count out of its total, as in 3/3, is no slip.
        is_count = all(node.kind == "number" for node in above) and (
            len(side.nodes) <= len(whole) or outline(above) == "1"
        )
        if above and outline(above) == outline(below) and not is_derivative and not is_count:
            # An author may multiply by `s/s`, or by a conjugate, to clear a fraction.
            is_call = len(above) == 2 and above[1].kind == "group" and above[0].kind in ("symbol", "word")
            yield _twice(entry, whole, "divides a thing by itself", "strong" if is_call else "likely")


def _may_be_a_kernel(bracket: Node) -> bool:
    """`P(s, t)` may lead from one state or time to another, which can be the same."""
    return [node.text for node in bracket.children if node.kind == "separator"] == [","]


def _equal_members(entry: Entry, side: Side) -> Iterator[Found]:
    lists = [
        (arguments_of(use.bracket), "probability")
        for use in entry.scopes[side].uses
        if use.bracket and use.node.text in _PROBABILITIES and not _may_be_a_kernel(use.bracket)
    ]
    for node in descend(side.nodes):
        if node.is_("group", "\\{") and not any(one.kind == "dots" for one in node.children):
            lists.append(
                ([one for one in split(node.children, "separator", ",") if one and one[0].sub], "set")
            )
    for members, whole in lists:
        symbols = [member for member in members if len(member) == 1 and member[0].kind == "symbol"]
        first = {outline(symbol): symbol for symbol in reversed(symbols)}
        for symbol in symbols:
            if first[outline(symbol)] is not symbol:
                yield _twice(entry, symbol, f"comes twice in this {whole}")


def _is_shifted(nodes: Sequence[Node]) -> bool:
    """Whether a family has an index such as `t - 1` or `k + 1`."""
    scripts = (script for node in nodes for script in (node.sub, node.sup) if script)
    return any(one.is_("operator", "+", "-") for one in descend(scripts))


def _defined_by_itself(entry: Entry, statement: Statement, shifted: set[Form]) -> Iterator[Found]:
    """A recurrence with `v_t` on both sides, in notes that go from `v_{t-1}` to `v_t`."""
    left, right = statement.sides[0].nodes, statement.sides[1]
    if len(left) != 1 or left[0].kind != "symbol" or statement.links[0].relation != "=":
        return
    form = form_of(left[0])
    is_counted = any(use.role == "index" for use in entry.scopes[statement.sides[0]].uses)
    if form not in shifted or INDEXED not in form[1:] or not is_counted or len(right.nodes) < 3:
        return
    family = [use for use in entry.scopes[right].uses if form_of(use.node) == form]
    if family and all(outline([use.node]) == outline(left) and not use.binders for use in family):
        message = f"{entry.quote(left[0])} is on both sides, where a recurrence has the one before it"
        yield entry.defect("self-reference", family[0].node, "likely", message)
