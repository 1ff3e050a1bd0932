"""Derivatives, gradients and differentials, in all their spellings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from checker.context.usage import is_simple_argument, is_transpose
from checker.meaning.reading import brackets, probability, symbols
from checker.meaning.reading.cursor import Cursor, PastLimit, Unreadable
from checker.syntax.tree import Node, outline, split
from checker.terms.names import is_bold, is_capital
from checker.terms.term import MINUS_ONE, TWO, Term, apply, find, integer, make, mul, rewrite, symbol

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

MAX_ORDER = 4
# The derivative was written as `dy/dx`, which says that y depends on x.
OF_A_NAME = frozenset({"of a name"})
_XYZ = tuple(map(symbol, "xyz"))
POINT, _COMPOUND = symbol("#point"), symbol("#compound")


class OrderTooHigh(PastLimit):
    def __init__(self) -> None:
        super().__init__(f"a derivative of order above {MAX_ORDER}")


def starts(node: Node) -> bool:
    if node.kind != "frac":
        return node.is_("symbol", "\\nabla", "\\partial")
    above, below = (part.children for part in node.children)
    if not above or not below:
        return False
    straight = (
        above[0].is_("symbol", "d") and below[0].is_("symbol", "d") and len(below) > 1 and below[0].bare
    )
    return above[0].is_("symbol", "\\partial") or straight and below[1].kind in ("symbol", "group")


def read(reader: "Reader", cursor: Cursor) -> Term | None:
    node = _with_partials(reader, cursor.peek())
    if node.is_("symbol", "d") and _slashed(cursor) == 1:
        return _quotient(reader, cursor)
    if node.is_("symbol", "d") and node.bare and cursor.peek(1).kind in ("symbol", "word", "group"):
        if _slashed(cursor):
            return _quotient(reader, cursor)
        if reader.local.has_differential_side:
            cursor.take()
            return make("differential", reader.factor(cursor))
    if not starts(node):
        return None
    if node.kind == "frac":
        cursor.take()
        above, below = (part.children for part in node.children)
        return symbols.scripted(reader, _fraction(reader, above, below, cursor), node)
    if node.sub is None and node.text == "\\partial":
        if not _slashed(cursor):
            raise Unreadable("a partial derivative that does not name its variable")
        return _quotient(reader, cursor)
    letters = node.sub.children if node.sub and node.text == "\\partial" else ()
    if 1 < len(letters) <= MAX_ORDER and all(
        letter.is_("symbol", *"xyzt") and letter.bare for letter in letters
    ):
        cursor.take()
        body = _operand(reader, cursor)
        for letter in letters:
            body = _derivative(symbol(letter.text), body, "partial", of_a_name=True)
        return body
    return _gradient(reader, cursor.take(), cursor)


def _with_partials(reader: "Reader", node: Node) -> Node:
    """`\\frac{\\delta L}{\\delta w}`, unless the deltas are small changes or numbers."""
    parts = [part.children for part in node.children] if node.kind == "frac" else []
    if not parts or not all(part and part[0].is_("symbol", "\\delta") and part[0].bare for part in parts):
        return node
    if len(parts[1]) != 2 or parts[1][1].kind != "symbol" or reader.facts.has(("\\delta", 0), "positive"):
        return node
    if parts[0][1:] and (
        len(parts[0]) > 3 or not reader.decide("increment-derivative", not reader.local.habits.has_limits)
    ):
        return node
    halves = [
        replace(half, children=[replace(half.children[0], text="\\partial"), *half.children[1:]])
        for half in node.children
    ]
    return replace(node, children=halves)


def _slashed(cursor: Cursor) -> int:
    """Where the slash is in `dy/dx`, or 0."""
    for ahead in (1, 2, 3, 4):
        if cursor.peek(ahead).is_("operator", "/") and cursor.peek(ahead + 1).text == cursor.peek().text:
            return ahead if cursor.peek(ahead + 2).kind == "symbol" else 0
    return 0


def _quotient(reader: "Reader", cursor: Cursor) -> Term:
    rest, slash = cursor.rest, _slashed(cursor)
    cursor.at += slash + 3
    return _fraction(reader, rest[:slash], rest[slash + 1 : slash + 3], cursor)


def _order(reader: "Reader", script: Node | None) -> int:
    if script is None or is_transpose(script):
        return 1
    order = integer(reader.expression(script.children))
    if order is None or order < 1:
        raise Unreadable("a derivative whose order is a letter")
    if order > MAX_ORDER:
        raise OrderTooHigh
    return order


def _fraction(reader: "Reader", above: Sequence[Node], below: Sequence[Node], cursor: Cursor) -> Term:
    order = _order(reader, above[0].sup)
    variables: list[Term] = []
    for part in filter(None, split(below, "symbol", above[0].text)):
        if len(part) == 1 and is_transpose(part[0].sup):
            part = [replace(part[0], sup=None)]
        variable = reader.expression(part)
        if variable.op == "power" and order > 1 and (times := integer(variable.args[1])):
            variables += [variable.args[0]] * min(times, MAX_ORDER + 1)
        else:
            variables.append(variable)
    if len(variables) != order and (order > 1 or not 0 < len(variables) <= MAX_ORDER):
        raise Unreadable("a derivative whose order and variables disagree")
    argument = cursor.peek()
    if len(above) == 2 and argument.is_("group", "(") and _is_applied(reader, above[1], argument):
        cursor.take()
        points = brackets.listed(reader, argument.children)
        body = reader.expression([above[1], argument])
        if len(points) == 1 and body.op == "call":
            return slope(body, order)
        if not all(variable in points for variable in variables):
            raise Unreadable("a partial derivative at a point")
    else:
        body = reader.expression(above[1:]) if above[1:] else _operand(reader, cursor)
    # The variable that is transposed runs along the rows, as the last one to be applied does.
    for variable in variables if is_transpose(below[-1].sup) else reversed(variables):
        body = _derivative(variable, body, "partial", of_a_name=len(above) > 1)
    return body


def _is_applied(reader: "Reader", name: Node, argument: Node) -> bool:
    is_function = name.text in reader.local.called or is_simple_argument(argument)
    return is_function and name.kind == "symbol" and argument.bare


def slope(call: Term, order: int) -> Term:
    """`f'(a)`: the derivative in the last argument."""
    if order > MAX_ORDER:
        raise OrderTooHigh
    body = call.with_args([*call.args[:-1], POINT])
    for _ in range(order - 1):
        body = make("slope", POINT, POINT, body)
    return make("slope", POINT, call.args[-1], body)


def _derivative(variable: Term, body: Term, name: str, of_a_name: bool) -> Term:
    if variable.op == "power" and variable.args[1] is TWO and variable.args[0].op == "symbol":
        root = variable.args[0]
        return make("div", _derivative(root, body, name, of_a_name), mul(TWO, root))
    inner = variable.args[0] if variable.args else variable
    if inner.op == "symbol" and (undone := _undone(variable)):
        return make(
            "let", _COMPOUND, variable, _derivative(_COMPOUND, make("let", inner, undone, body), name, False)
        )
    if variable.op != "symbol":
        inside = rewrite(body, {variable: _COMPOUND}.get)
        if (
            _COMPOUND.name not in inside.free
            or not inside.free.isdisjoint(variable.free)
            or variable.op in ("call", "probability")
            and "sum" in body.ops
        ):
            raise Unreadable("a derivative with respect to an expression")
        return make("let", _COMPOUND, variable, _derivative(_COMPOUND, inside, name, False))
    tags = OF_A_NAME if of_a_name else frozenset()
    if of_a_name and (point := _iterate(body, variable)):
        return make(
            "let",
            variable,
            point,
            make("derivative", variable, _at(body, point, variable), name=name, tags=tags),
        )
    return make("derivative", variable, body, name=name, tags=tags)


def _at(body: Term, point: Term, variable: Term) -> Term:
    return rewrite(body, {point: variable, probability.cell(point): probability.cell(variable)}.get)


def _undone(variable: Term) -> Term | None:
    """The symbol inside `\\Sigma^{-1}` or `\\log \\sigma`, in terms of the whole."""
    if variable.op == "power" and variable.args[1] is MINUS_ONE:
        return make("power", _COMPOUND, MINUS_ONE)
    return apply("exp", _COMPOUND) if variable.op == "apply" and variable.name == "log" else None


def _operand(reader: "Reader", cursor: Cursor) -> Term:
    def stops(at: Cursor) -> bool:
        ahead = at.peek(1) if at.peek().is_("operator", "*", "times") else at.peek()
        closed = at.peek().kind == "operator" and at.nodes[at.at - 1].kind == "group"
        return starts(ahead) or not reader.decide("wide-derivative", not closed)

    return reader.signed(cursor, lambda at: reader.product(at, stops))


def _gradient(reader: "Reader", node: Node, cursor: Cursor) -> Term:
    order, pending, point = _order(reader, node.sup), None, None
    name, argument = cursor.peek(), cursor.peek(1)
    is_call = (
        name.kind in ("symbol", "word") and argument.is_("group", "(") and name.text in reader.local.called
    )
    if is_call and (node.sub is None or is_transpose(argument.sup)):
        cursor.at += 2
        body, pending = reader.expression([name, replace(argument, sup=None)]), argument
    elif node.sub is None and name.kind in ("symbol", "word") and name.text in reader.document.called:
        cursor.take()
        body, pending = reader.expression([replace(name, sup=None), reader.document.called[name.text]]), name
    else:
        body = _operand(reader, cursor)
    if node.sub:
        variable = reader.expression(node.sub.children)
        if (
            variable.op == "symbol"
            and variable.name not in body.free
            and symbols.is_index(reader, variable.name)
        ):
            raise Unreadable("a derivative by a numbered coordinate")
        if variable.op == "symbol" and (at := _sole_argument(body)) and variable.name not in at.free:
            # `\nabla_x f(a)` is the gradient at `a`, unless `x` is a parameter that goes unwritten.
            usual = reader.document.called.get(name.text)
            if usual and at.op == "symbol" and outline(usual.children) == outline(node.sub.children):
                return make("let", variable, at, _repeated(variable, _moved(body, variable), order))
    elif body.op == "call" and len(body.args) == 1:
        variable = body.args[0]
        if variable.op != "symbol":
            variable, point, body = POINT, variable, body.with_args([POINT])
    elif body.op == "call" and order == 1 and not node.sup and _are_coordinates(body.args):
        slopes = make("tuple", *(_derivative(one, body, "partial", of_a_name=True) for one in body.args))
        return symbols.raised(reader, slopes, pending) if pending else slopes
    else:
        variable = _implied(reader, body)
    body = _repeated(variable, body, order)
    if point:
        body = make("let", POINT, point, body)
    if is_transpose(node.sup):
        body = make("transpose", body)
    return symbols.raised(reader, body, pending) if pending else body


def _iterate(body: Term, variable: Term) -> Term | None:
    """The `x_0` or `x^{(t)}` at which a function is taken, in place of `x`. A plain `x_i` may be an entry."""
    inner = body
    while (inner.op, inner.name) == ("apply", "log") or inner.op == "div" and not inner.args[1].free:
        inner = inner.args[0]
    uses = [part for part in find("symbol", body) if part.name.rstrip("^") == variable.name]
    if inner.op not in ("call", "probability") or variable.args or [len(use.args) for use in uses] != [1]:
        return None
    (point,) = uses
    is_step = point.name != variable.name or point.args[0].name == "0" or "t" in point.free
    return point if is_step or is_bold(point.name) else None


def _are_coordinates(arguments: Sequence[Term]) -> bool:
    are_numbered = all(one.op == "symbol" and one.args and integer(one.args[0]) for one in arguments)
    return are_numbered and len({one.name for one in arguments}) == 1 or tuple(arguments) in (_XYZ[:2], _XYZ)


def _implied(reader: "Reader", body: Term) -> Term:
    """The one vector in sight, or the one that a function is applied to, which a bare `\\nabla` must mean."""
    if (
        body.op == "call"
        and body.name.endswith("_")
        and body.args[-1].op == "symbol"
        and len(body.args) == 1 + body.name.count("_")
    ):
        return body.args[-1]
    names = find("symbol", body)
    arguments = {outline(group.children) for group in reader.local.called.values()}
    names = [name for name in names if not name.args and name.name in arguments] or names
    if len(names) == 1 and is_bold(names[0].name) and body is not names[0] and not is_capital(names[0].name):
        return names[0]
    raise Unreadable("a gradient that does not name its variable")


def _repeated(variable: Term, body: Term, order: int) -> Term:
    for _ in range(order):
        body = _derivative(variable, body, "gradient", of_a_name=True)
    return body


def _sole_argument(body: Term) -> Term | None:
    if body.op == "probability" and len(body.args) == 2 and len(body.args[0].args) == 1:
        return None if body.args[1].args else body.args[0].args[0].args[-1]
    return body.args[0] if body.op == "call" and len(body.args) == 1 else None


def _moved(body: Term, variable: Term) -> Term:
    at = _sole_argument(body)
    return rewrite(body, lambda part: variable if part is at else None)
