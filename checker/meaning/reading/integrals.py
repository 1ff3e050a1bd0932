"""An integral: its variables, its region and its reach."""

from typing import TYPE_CHECKING

from checker.meaning.reading import brackets, expectations, operators, probability, runs
from checker.meaning.reading.cursor import END, Cursor, Unreadable
from checker.meaning.reading.measures import is_differential_at
from checker.syntax.tree import Node, outline, split
from checker.terms.term import NOTHING, ONE, Term, make, mul, symbol

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader


def _against_law(reader: "Reader", node: Node, cursor: Cursor) -> Term | None:
    """`\\int g(x) \\, dF(x)` and `\\int g(x) \\, dP_x` are means."""
    rest = cursor.rest
    at = next((at for at in range(len(rest)) if is_differential_at(rest, at)), None)
    is_only_law = len(reader.local.differentiated & {*"FGPQ", "\\mathbb{P}", "\\mathbb{Q}"}) == 1
    if not at or not node.bare or not is_only_law or any(part.is_("big", "integral") for part in rest[:at]):
        return None
    law, point = rest[at + 1], cursor.peek(at + 2)
    names = point.children if point.is_("group", "(") and point.bare else ()
    if law.text == "\\mathbb{P}" and law.sub and not names:
        names, point = law.sub.children, END
    is_own = law.text in ("F", "P", "\\mathbb{P}") and not reader.facts.defines(law.text, "call")
    if (
        not is_own
        or not names
        or law.sup
        or any(name.kind not in ("symbol", "separator") or not name.bare for name in names)
    ):
        return None
    if point is not END and law.sub and outline(law.sub.children).lower() != outline(names).lower():
        return None
    cursor.at += at + 2 + (point is not END)
    return expectations.expectation(reader, Node("group", "{", law.start, law.end, names), rest[:at])


def read(reader: "Reader", node: Node, cursor: Cursor) -> Term:
    if (whole := runs.integral(reader, node, cursor) or _against_law(reader, node, cursor)) is not None:
        return whole
    rest, depth, at = cursor.rest, 1, 0
    while at < len(rest) and depth:
        depth += rest[at].is_("big", "integral") - is_differential_at(rest, at)
        at += 1
    domain = NOTHING
    if node.sub and node.sup:
        domain = make("interval", reader.expression(node.sub.children), reader.expression(node.sup.children))
    if depth:
        if node.sup or not node.sub:
            raise Unreadable("an integral with no differential")
        variables = brackets.listed(reader, node.sub.children)
        body = reader.signed(cursor)
    else:
        body = reader.expression(rest[: at - 1]) if at > 1 else ONE
        variables, at = [], at - 1
        while is_differential_at(rest, at):
            variable = reader.expression([rest[at + 1]])
            if variable.op != "symbol":
                variable, body = _substituted(variable, body)
            variables.append(variable)
            at += 2
        if at < len(rest) and (rest[at].kind == "dots" or rest[at].is_("group", "(") and len(variables) == 1):
            raise Unreadable("an integral over many variables or against a measure")
        cursor.at += at
        region = node.sub.children if node.sub and not node.sup else ()
        if body is ONE and cursor.peek().kind in ("symbol", "word", "frac", "group"):
            body = reader.product(cursor)
        if any(part.is_("relation", "<", "<=", ">", ">=") for part in region):
            body = mul(make("indicator", probability.condition(reader, region)), body)
        elif region and not (
            len(region) == 1 and region[0].text in {variable.name for variable in variables}
        ):
            _, member = operators.region(reader, variables[0], split(region, "relation", "in")[-1])
            body = mul(make("indicator", member), body) if member else body
    for variable in variables:
        if variable.op != "symbol":
            raise Unreadable("an integral over many variables or against a measure")
        body = make("integral", variable, domain, body)
    return body


def _substituted(measure: Term, body: Term) -> tuple[Term, Term]:
    """`d(z + \\mu)` is `dz` times its slope."""
    variable = next((symbol(name) for name in "xztuyv" if name in measure.free), None)
    if variable is None:
        raise Unreadable("an integral over many variables or against a measure")
    return variable, mul(body, make("derivative", variable, measure, name="partial"))
