"""Sums, products, limits and optima: their variables, ranges and reach."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from checker.meaning.reading import (
    brackets,
    integrals,
    probability,
    runs,
    symbols,
)
from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.syntax.tree import Node, outline, split
from checker.terms.names import letter
from checker.terms.term import INFINITY, NOTHING, ONE, TRUE, TWO, ZERO, Term, apply, make, walk

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

OPTIMA = {"max": "maximum", "sup": "maximum", "min": "minimum", "inf": "minimum"}
OPTIMA |= {"argmax": "argmax", "argmin": "argmin"}
Binding = tuple[Term, Term]


def read(reader: "Reader", node: Node, cursor: Cursor) -> Term:
    if node.text == "integral":
        return integrals.read(reader, node, cursor)
    if node.text == "lim":
        return _limit(reader, node, cursor)
    if node.sub is None and node.text in ("max", "min") and cursor.peek().kind == "group":
        group = cursor.take()
        result, *others = brackets.listed(reader, group.children)
        for other in others:
            result = apply(node.text, result, other)
        if not others or "each" in result.ops:
            result = make("call", result, name=f"?{node.text}")
        return symbols.scripted(reader, result, group)
    if node.text == "sum" and (marginal := runs.summed(reader, node, cursor)):
        return marginal
    depth = len(reader.bound)
    try:
        return _bound(reader, node, cursor)
    finally:
        del reader.bound[depth:]


def _bound(reader: "Reader", node: Node, cursor: Cursor) -> Term:
    bindings, condition = _bindings(reader, node) if node.sub else ([], TRUE)
    variables = [variable for variable, _ in bindings]
    op = OPTIMA.get(node.text, node.text)
    if node.kind == "word":
        body = reader.sum(cursor, lambda term: op not in term.ops)
    else:
        body = _summand(reader, node, cursor, variables)
    if not bindings and op in ("maximum", "minimum"):
        return make("objective", body, name=op)
    if not bindings:
        bindings = [(_implied_variable(reader, body), NOTHING)]
    if condition is not TRUE:
        if node.kind == "word":
            return make("call", body, condition, name=f"?{op}")
        body = make("cases", body, condition, ZERO if op == "sum" else ONE, TRUE)
    if op.startswith("arg") and len(bindings) > 1:
        return make(op, make("tuple", *variables), NOTHING, body)
    for variable, domain in reversed(bindings):
        body = make(op, variable, domain, body)
    return body


def _summand(reader: "Reader", node: Node, cursor: Cursor, variables: list[Term]) -> Term:
    """The bound variable is the best guide to how far a sum or a product reaches."""
    names = {variable.name for variable in variables}
    letters = {name.rstrip("'") for name in names}

    def mentioned(nodes: Sequence[Node]) -> bool:
        return _mentions(nodes, letters)

    def rebinds(other: Node) -> bool:
        lower = other.sub.children if other.kind == "big" and other.sub else ()
        return bool(lower and node.sub and outline(lower[:1]) == outline(node.sub.children[:1]))

    start = cursor.at

    def is_bracketed(at: Cursor) -> bool:
        return at.at == start + 1 and at.nodes[start].is_("group", "(", "[")

    def stops(at: Cursor) -> bool:
        if rebinds(at.peek(1) if at.peek().is_("operator", "*", "times") else at.peek()):
            return at.nodes[at.at - 1].kind != "big"
        if node.text != "product" or not names:
            return False
        rest = split(at.rest, "operator", "+", "-")[0]
        if mentioned(rest) or at.peek().is_("operator", "/"):
            return False
        return reader.decide("short-product", at.peek().kind in ("operator", "big") or is_bracketed(at))

    first = reader.signed(cursor, lambda at: reader.product(at, stops))
    if not cursor.at_sign() or node.text == "product":
        return first
    terms = [first]
    while cursor.at_sign():
        ahead = cursor.nodes[cursor.at + 1 :]
        reach = next((at for at, part in enumerate(ahead) if rebinds(part)), len(ahead))
        if not mentioned(ahead[:reach]):
            break
        mark, pending = cursor.at, [reader.signed(cursor)]
        # `x_i + 1 - y_i`: a constant between two terms of the sum is inside it too.
        if pending[0].op == "number" and cursor.at_sign():
            pending.append(reader.signed(cursor))
        if not any(_occurs_free(variable, pending[-1]) for variable in variables):
            cursor.at = mark
            break
        terms += pending
    return make("add", *terms) if terms[1:] else first


def _mentions(nodes: Sequence[Node], letters: set[str]) -> bool:
    """Whether a letter occurs in a row before some sum or product binds it anew."""
    for node in nodes:
        if node.kind == "big" and node.sub and node.sub.children:
            letters = letters - {node.sub.children[0].text}
        if node.kind == "symbol" and node.text in letters or _mentions(node.parts, letters):
            return True
    return False


def _occurs_free(variable: Term, term: Term) -> bool:
    rebinds = any(part.op in ("sum", "product") and part.args[0] is variable for part in walk(term))
    return variable.name in term.free and (not variable.args or variable in walk(term) and not rebinds)


def _implied_variable(reader: "Reader", body: Term) -> Term:
    indices = {index for part in walk(body) if part.op == "symbol" for index in part.args}
    free = [index for index in indices if index.op == "symbol" and index.name in body.free]
    free = [index for index in free if index.name not in reader.bound]
    if len(free) != 1:
        raise Unreadable("a sum, product or optimum that does not name its variable")
    return free[0]


def _bindings(reader: "Reader", node: Node) -> tuple[list[Binding], Term]:
    assert node.sub is not None
    bindings: list[Binding] = []
    conditions = []
    upper = reader.expression(node.sup.children) if node.sup else None
    declared, *tests = split(node.sub.children, "separator", ":", "|")
    parts = split(declared, "separator", ",")
    if len(declared) > 1 and all(item.is_("symbol", *"ijklmn") and item.bare for item in declared):
        parts = [[item] for item in declared]
    for part in parts:
        sides = split(part, "relation")
        relations = [item.text for item in part if item.kind == "relation"]
        is_rebound = not bindings and outline(sides[0]) in reader.bound
        if relations == ["!="] and is_rebound and _is_new_index(reader, sides[1]):
            # In `\sum_{k \ne l}` the variable is the one that nothing binds yet.
            sides.reverse()
        if relations == ["<=", "<="]:
            variable, domain = _variable(reader, sides[1]), make("range", *map(reader.expression, sides[::2]))
            bindings.append((variable, domain))
            continue
        for name in split(part[0].children, "separator") if part and part[0].kind == "group" else sides[:1]:
            variable = _variable(reader, name)
            domain = make("range", ONE, upper) if upper else NOTHING
            if relations == ["="] and upper:
                domain = make("range", reader.expression(sides[1]), upper)
                bindings = [
                    (old, domain if known.args[-1:] == (upper,) else known) for old, known in bindings
                ]
            elif relations == ["in"]:
                domain, member = region(reader, variable, sides[1])
                conditions += [member] if member else []
            elif relations == ["="] and sides[1] and sides[1][0].kind == "number":
                domain = NOTHING if sides[1][0].text == "1" else make("unknown")
            elif relations:
                conditions.append(probability.condition(reader, part))
            if domain.op == "unknown":
                raise Unreadable("a sum with a lower limit and no upper one")
            if variable not in dict(bindings):
                bindings.append((variable, domain))
    conditions += [probability.condition(reader, test) for test in tests if test]
    return bindings, make("and", *conditions)


def _is_new_index(reader: "Reader", nodes: Sequence[Node]) -> bool:
    name = outline(nodes)
    return name in ("i", "j", "k", "l") and name not in reader.bound


def _variable(reader: "Reader", nodes: Sequence[Node]) -> Term:
    if len(nodes) != 1 or nodes[0].kind != "symbol":
        raise Unreadable("a sum or an optimum that does not run over one variable")
    variable, _ = symbols.named(reader, nodes[0])
    if not variable.args:
        reader.bound.append(nodes[0].text)
    return variable


def region(reader: "Reader", variable: Term, nodes: Sequence[Node]) -> tuple[Term, Term | None]:
    if len(nodes) == 1 and nodes[0].is_("group", "\\{") and nodes[0].bare:
        items = brackets.listed(reader, nodes[0].children)
        if len(items) == 1 and items[0].op == "each" and items[0].args[2] is items[0].args[0]:
            return items[0].args[1], None
        if all(item.op != "each" for item in items):
            return make("values", *items), None
    text = outline(nodes)
    whole = letter(text).lower() == letter(variable.name).lower() or text.startswith(
        ("Val", "\\mathbb", "\\Omega", "\\mathcal{X", "\\mathcal{S", "\\Re")
    )
    is_only_one = len({region for name, region in reader.local.regions if name in ("", variable.name)}) < 2
    if whole or is_only_one and not reader.decide("subsets", not text.startswith("\\mathcal{Y")):
        return NOTHING, None
    return NOTHING, probability.membership(reader, variable, nodes)


def _limit(reader: "Reader", node: Node, cursor: Cursor) -> Term:
    parts = split(node.sub.children, "relation", "->") if node.sub else []
    if len(parts) != 2 or not parts[1]:
        raise Unreadable("a limit that does not name its variable")
    variable, target = reader.expression(parts[0]), parts[1][-1]
    side = outline(target.sup.children) if target.sup else ""
    if side in ("+", "-"):
        target = Node(target.kind, target.text, target.start, target.end, target.children, target.sub)
    point = reader.expression([*parts[1][:-1], target])
    if variable.op == "power" and variable.args[1] is TWO and point in (ZERO, INFINITY):
        variable = variable.args[0]

    def stops(at: Cursor) -> bool:
        return at.peek().is_("word", "lim") or at.peek(1).is_("word", "lim")

    is_scaled = cursor.at > 1 and cursor.nodes[cursor.at - 2].kind in ("number", "frac")
    terms = [reader.signed(cursor, lambda at: reader.product(at, stops))]
    while cursor.at_sign():
        mark, term = cursor.at, reader.signed(cursor)
        if variable.name not in term.free or reader.decide("short-limit", is_scaled):
            cursor.at = mark
            break
        terms.append(term)
    if variable.op != "symbol":
        raise Unreadable("a limit in an expression, not a variable")
    body = make("add", *terms) if terms[1:] else terms[0]
    return make("limit", variable, point, body, name=side if side in ("+", "-") else "")
