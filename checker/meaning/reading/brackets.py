"""Brackets with a meaning: norms, lists, matrices, cases, averages and evaluation."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from checker.context.usage import is_simple_argument, is_transpose
from checker.meaning.reading import algebra, expectations, numerals, patterns, probability, series, symbols
from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.syntax.tree import Node, descend, outline, split
from checker.terms.names import is_capital
from checker.terms.term import TRUE, ZERO, Term, apply, find, make, mul, sub, symbol

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

_IF = "if If for when where otherwise else se si para pour falls wenn für если при 当 若".split()  # noqa: SIM905
_ROUNDING = {"\\lfloor": "floor", "\\lceil": "ceil"}


def read(reader: "Reader", node: Node) -> Term:
    inner = numerals.with_commas_joined(reader, node.children, node)
    if node.kind == "cases":
        return _cases(reader, inner)
    if node.kind == "matrix":
        term = _matrix(reader, inner)
        if (choice := _choice(reader, term)) and not node.text:
            return symbols.scripted(reader, choice, node)
        return symbols.scripted(reader, make("det", term) if node.text == "|" else term, node)
    if node.text == "\\|":
        return symbols.raised(reader, _norm(reader, node), node)
    if node.closer == "\\rangle" and node.text != "\\langle":
        raise Unreadable("bra-ket notation")
    if node.text == "\\langle":
        return symbols.raised(reader, _angled(reader, node), node)
    if node.text == "|":
        term = make("bars", reader.expression(inner))
    elif node.text in _ROUNDING:
        term = apply(_ROUNDING[node.text], reader.expression(inner))
    elif any(part.kind == "relation" for part in inner):
        if node.text == "\\{" and any(part.kind == "separator" for part in inner):
            raise Unreadable("a set")
        term = make("indicator", probability.condition(reader, inner))
    elif (commutator := algebra.commutator(reader, node)) is not None:
        term = commutator
    elif any(part.is_("separator", ",") for part in inner):
        if node.text == "\\{":
            raise Unreadable("a set")
        if node.text + node.closer in ("[)", "(]"):
            raise Unreadable("an interval")
        items = listed(reader, inner)
        is_pair = len(items) == 2 and node.text == "(" and all(item.free for item in items)
        is_inner = is_pair and reader.document.habits.pairs_are_inner and reader.decide("inner-product", True)
        term = make("inner" if is_inner else "tuple", *items)
    elif _is_positive_part(node):
        term, node = (
            apply("max", reader.expression(inner), ZERO),
            replace(node, sub=None, sup=node.sub and node.sup),
        )
    elif node.sub and [part.kind for part in inner] == ["number"] and inner[0].bare:
        return reader.expression([replace(inner[0], sub=node.sub, sup=node.sup)])
    elif _has_limits(reader, node):
        return evaluated(reader, reader.expression(inner), node)
    elif node.text != "{" and (entries := _spaced_entries(reader, inner, node.text == "[")):
        term = make("row", *series.list_of([_item(reader, entry) for entry in entries]))
    else:
        term = reader.expression(inner)
    return symbols.scripted(reader, term, node)


def _has_limits(reader: "Reader", node: Node) -> bool:
    """`[F]_a^b` or `(f)_{x = a}`, but not the index and the power of `[x]_i^2`."""
    below = node.sub.children if node.sub else ()
    if not below or node.sup is None:
        return any(part.is_("relation", "=") for part in below)
    is_entry = all(part.kind == "symbol" and symbols.is_index(reader, part.text) for part in below)
    is_power = is_transpose(node.sup) or is_entry and outline(node.sup.children) == "2"
    return node.text == "[" and not is_power


def _is_positive_part(node: Node) -> bool:
    script = node.sub or node.sup
    is_matrix = node.sub is None and any(
        part.kind == "symbol" and is_capital(part.text) for part in descend(node.children)
    )
    return node.text in "([" and script is not None and outline(script.children) == "+" and not is_matrix


def _spaced_entries(reader: "Reader", nodes: Sequence[Node], is_square: bool) -> list[Sequence[Node]]:
    """The entries of `[a \\quad b]`, or of `(u_1 u_2 \\dots u_n)`, a matrix by its columns."""
    vectors = [node for node in nodes if node.kind == "symbol" and node.sub and node.sup is None]
    bold = all("mathbf" in node.text and not is_capital(node.text) for node in vectors)
    if len(vectors) > 1 and bold and all(node in vectors or node.kind == "dots" for node in nodes):
        return [[node] for node in nodes]
    widest = max((node.spaced for node in nodes[1:]), default=0)
    if widest < 5 or any(node.kind in ("separator", "big", "word") for node in nodes):
        return []
    cuts = [
        at
        for at in range(1, len(nodes))
        if nodes[at].spaced >= 5 or "dots" in (nodes[at].kind, nodes[at - 1].kind)
    ]
    entries = [nodes[start:stop] for start, stop in pairwise([0, *cuts, len(nodes)])]
    if any(entry[-1].kind == "operator" or entry[0].is_("operator", "+", "*", "times") for entry in entries):
        return []
    is_difference = len(entries) == 2 and entries[1][0].kind == "operator"
    is_family = len({entry[0].text for entry in entries if entry[0].kind == "symbol"}) < 2 < len(entries)
    likely = (is_square or widest > 10 or is_family) and not is_difference
    return entries if likely and reader.decide("spaced-list", True) else []


def _item(reader: "Reader", nodes: Sequence[Node]) -> Term:
    return series.DOTS if len(nodes) == 1 and nodes[0].kind == "dots" else reader.expression(nodes)


def comma_parts(nodes: Sequence[Node]) -> list[Sequence[Node]]:
    """The items of a list, where the commas beside the dots may be missing."""
    parts: list[Sequence[Node]] = []
    for part in split(nodes, "separator", ",", ";"):
        if len(part) > 1 and part[0].kind == "dots":
            parts += [part[:1], part[1:]]
        elif len(part) > 1 and part[-1].kind == "dots" and part[-2].kind != "operator":
            parts += [part[:-1], part[-1:]]
        else:
            parts.append(part)
    return parts


def listed(reader: "Reader", nodes: Sequence[Node]) -> list[Term]:
    nodes = numerals.with_commas_joined(reader, nodes, is_list=True)
    return series.list_of([_item(reader, part) for part in comma_parts(nodes)])


def _choice(reader: "Reader", matrix: Term) -> Term | None:
    """A column of two, among factorials, is a binomial coefficient."""
    entries = [row.args[0] for row in matrix.args if row.op == "row" and len(row.args) == 1]
    if (
        matrix.op != "column"
        or not len(entries) == len(matrix.args) == 2
        or not reader.local.habits.has_factorials
    ):
        return None
    return apply("binomial", *entries) if reader.decide("column-is-binomial", True) else None


def multinomial(reader: "Reader", node: Node) -> Term:
    total, counts = reader.expression(node.children[0].children), listed(reader, node.children[1].children)
    orders = [
        make("product", *count.args[:2], apply("factorial", count.args[2]))
        if count.op == "each"
        else apply("factorial", count)
        for count in counts
    ]
    return make("div", apply("factorial", total), mul(*orders))


def _matrix(reader: "Reader", rows: Sequence[Node]) -> Term:
    if (patterned := patterns.matrix(reader, rows)) is not None:
        return patterned
    lines = []
    for row in rows:
        cells = [cell.children for cell in row.children if cell.children]
        cells = [cell[:-1] if cell[1:] and cell[-1].kind == "separator" else cell for cell in cells]
        if all(len(cell) == 1 and cell[0].kind == "dots" for cell in cells):
            lines.append(series.DOTS)
        else:
            cells = len(cells) == 1 and _spaced_entries(reader, cells[0], True) or cells
            items = listed(reader, cells[0]) if len(cells) == 1 else [_item(reader, cell) for cell in cells]
            lines.append(make("row", *series.list_of(items)))
    return lines[0] if len(lines) == 1 else make("column", *series.list_of(lines))


def _cases(reader: "Reader", rows: Sequence[Node]) -> Term:
    branches = []
    for row in rows:
        nodes = [node for cell in row.children for node in (*cell.children, Node("separator", ",", 0, 0))]
        cut = next(
            at
            for at, node in enumerate(nodes)
            if node.is_("separator", ",", ";", ":") or node.is_("word", *_IF)
        )
        test = _trimmed(nodes[cut:])
        test = _trimmed(test[1:]) if test and test[0].is_("word", *_IF) else test
        if row is rows[-1] and all(node.kind == "word" for node in test):
            condition = TRUE
        elif not any(node.kind == "relation" for node in test) or any(map(_is_prose, descend(test))):
            raise Unreadable("a case given in words")
        else:
            options = [
                [
                    replace(node, kind="separator", text=",") if node.is_("word", "and") else node
                    for node in option
                ]
                for option in split(test, "word", "or")
            ]
            tests = [probability.condition(reader, _trimmed(option)) for option in options]
            condition = make("or", *tests) if tests[1:] else tests[0]
        branches += [reader.expression(nodes[:cut]), condition]
    return make("cases", *branches)


def _is_prose(node: Node) -> bool:
    return node.kind == "word" and (" " in node.text or node.text in ("is", "not", "odd", "even"))


def _trimmed(nodes: Sequence[Node]) -> Sequence[Node]:
    kept = [at for at, node in enumerate(nodes) if not node.is_("separator", ",", ";", ":")]
    return nodes[kept[0] : kept[-1] + 1] if kept else []


def _norm(reader: "Reader", node: Node) -> Term:
    kind = outline(node.sub.children) if node.sub else "2"
    body = reader.expression(node.children)
    if (known := algebra.norm(reader, body, node.sub)) is not None:
        return known
    if node.sub and is_capital(node.sub.children[0].text if node.sub.children else ""):
        return apply("sqrt", mul(make("transpose", body), reader.expression(node.sub.children), body))
    return make("call", body, name=f"?norm {kind}")


def _angled(reader: "Reader", node: Node) -> Term:
    parts = split(node.children, "separator", ",")
    if len(parts) == 2 and node.sub is None:
        return make("inner", *map(reader.expression, parts))
    has_bar = any(part.is_("separator", "|") for part in node.children)
    is_element = len(node.children) == 3 and node.children[1].is_("group", "|")
    if node.sub is None and (has_bar or is_element):
        raise Unreadable("bra-ket notation")
    return expectations.expectation(reader, node.sub, node.children)


def up_to_bar(reader: "Reader", term: Term, cursor: Cursor) -> list[Term]:
    """The terms before an evaluation bar, of which it takes all, or the last if that ends in a bracket."""
    last, bar = cursor.nodes[cursor.at - 1], cursor.take()
    is_closed = last.is_("group", "(", "[")
    if term.op != "add" or is_closed and reader.expression([last]) is term:
        return [evaluated(reader, term, bar)]
    # A bracket that the author did not type stands for `\left.`, which leaves no doubt.
    if is_closed and last.expanded or reader.decide("short-evaluation", is_closed):
        return [*term.args[:-1], evaluated(reader, term.args[-1], bar)]
    return [evaluated(reader, term, bar)]


def evaluated(reader: "Reader", body: Term, node: Node) -> Term:
    """`[F]_a^b`, or `f |_{x = a}`."""
    named = reader.local.differentiated & body.free - {call.name for call in find("call", body)}
    varied = list(dict.fromkeys(part.args[0] for part in find("derivative", body)))
    variables = varied or [symbol(name) for name in sorted(named)]
    values = []
    for script in (node.sup, node.sub):
        parts = split(script.children, "relation", "=") if script else []
        if len(parts) > 2:
            raise Unreadable("a value at a point of several coordinates")
        if len(parts) == 2:
            variables = [reader.expression(parts[0])]
        values += [reader.expression(parts[-1])] if parts else []
    variables = variables or [symbol(name) for name in "xtzuy" if name in body.free][:1]
    if len(variables) != 1 or variables[0].op != "symbol":
        raise Unreadable("an evaluation that does not name its variable")
    ends = [
        make("limit" if "infinity" in value.ops else "let", variables[0], value, body) for value in values
    ]
    return sub(*ends) if len(ends) == 2 else ends[0]


def applied_termwise(reader: "Reader", node: Node, cursor: Cursor) -> Node:
    """`(f + g)(x)` is `(f(x) + g(x))`, where the derivation applies `f` and `g` elsewhere."""
    names = [part for part in node.children if part.kind != "operator"]
    argument = cursor.peek()
    if not (argument.is_("group", "(") and node.is_("group", "(") and node.bare and names):
        return node
    if not is_simple_argument(argument) or not all(part.text in reader.local.called for part in names):
        return node
    cursor.take()
    plain = replace(argument, sub=None, sup=None, primes=0)
    parts = [new for part in node.children for new in ([part, plain] if part in names else [part])]
    return replace(argument, children=parts, start=node.start)
