"""Probabilities, and the events and conditions inside them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from checker.meaning.reading import (
    brackets,
    calls,
    distributions,
    series,
    symbols,
)
from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.meaning.reading.families import BY_NAME
from checker.syntax.tree import Node, outline, split
from checker.terms.names import cell_name, is_bold, is_capital, letter, stem
from checker.terms.term import (
    TRUE,
    ZERO,
    Term,
    apply,
    make,
    rewrite,
    symbol,
    walk,
)

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

PROBABILITIES = frozenset({"p", "P", "Pr", "Prob", "\\mathbb{P}", "\\mathbf{P}"})
INDICATORS = frozenset({"\\mathbb{I}", "\\mathbb{1}", "\\mathbf{1}", "\\mathbf{I}", "I", "1", "\\delta"})
# In `P(X = z - Y)` the right side is random too.
_VARIABLES = frozenset("UVWXYZ")
_PARENTS = ("\\pi", "pa", "par", "parents")
_COMPARISONS = ("=", "!=", "<", ">", "<=", ">=")


def indicator(reader: "Reader", node: Node, cursor: Cursor) -> Term | None:
    below = node.sub.children if node.sub else ()
    inside = below[0].children if len(below) == 1 and below[0].kind == "group" else below
    if any(part.kind == "relation" for part in inside):
        return make("indicator", condition(reader, inside))
    if cursor.peek().kind == "group" and any(part.kind == "relation" for part in cursor.peek().children):
        return make("indicator", condition(reader, cursor.take().children))
    return None


def is_distribution(reader: "Reader", node: Node, group: Node) -> bool:
    name, inner = node.text, group.children
    if distributions.is_named(node) or node.primes or group.text == "{":
        return False
    if not reader.is_standard(name) and all(part.kind not in ("relation", "separator") for part in inner):
        return False
    if any(part.is_("separator", "|") for part in inner):
        return (
            letter(name) not in ("L", "\\ell", "Q", "H", "h", "l") and node.kind == "symbol" or name == "Pr"
        )
    if letter(name) not in ("p", "P", "q", "Pr", "Prob") and not (name == "f" and subscript_names(node)):
        is_rival = (
            name == "Q"
            and "P" in reader.local.called
            and outline(inner) == outline(reader.local.called["P"].children)
        )
        return is_rival or name in reader.local.conditioned and letter(name) in ("f", "\\pi", "Q")
    if any(
        part.kind in ("relation", "separator") or part.is_("operator", "cap", "cup", "not") for part in inner
    ):
        return True
    if subscript_names(node):
        return group.text == "("
    lone = len(inner) == 1 and inner[0].kind in ("symbol", "word")
    is_function = reader.facts.defines(name, "call") and name not in reader.local.conditioned
    return lone and group.text == "(" and not is_function or name == "Pr"


def subscript_names(node: Node) -> list[Node]:
    """The variables that `p_{X \\mid Y}` names."""
    below = node.sub.children if node.sub else ()
    names = [part for part in below if part.kind == "symbol"]
    return names if names and all(len(part.text) == 1 and part.text in "XYZUVW" for part in names) else []


def is_parameter_list(reader: "Reader", nodes: Sequence[Node]) -> bool:
    names = [node for node in nodes if node.kind != "separator"]
    return bool(names) and all(
        node.kind == "symbol"
        and not symbols.is_index(reader, node.text)
        and (is_bold(node.text) or letter(node.text).startswith("\\") or node.text == "w")
        for node in names
    )


def probability(reader: "Reader", node: Node, inner: Sequence[Node]) -> Term:
    parameters: list[Term] = []
    named = subscript_names(node)
    below = node.sub.children if node.sub else ()
    if named or below and all(one.text in {part.text for part in inner} for one in below):
        node = replace(node, sub=None, text="p" if node.text == "f" else node.text)
    elif is_parameter_list(reader, below):
        parameters, node = brackets.listed(reader, below), replace(node, sub=None)
    head, _ = symbols.named(reader, node)
    parts: dict[str, list[Node]] = {"": [], "|": [], ";": []}
    role = ""
    for item in inner:
        if item.is_("separator", "|", ";"):
            role, item = item.text, replace(item, text=",")
        if parts[role] or item.kind != "separator":
            parts[role].append(item)
    if any(item.kind == "relation" for item in parts[";"]):
        parts[""] += [Node("separator", ",", 0, 0), *parts.pop(";")]
    elif parts[";"] and reader.decide("parameters-condition", False):
        parts["|"] += [Node("separator", ",", 0, 0), *parts.pop(";")][not parts["|"] :]
    elif parts[";"]:
        parameters += brackets.listed(reader, parts[";"])
    given = event(reader, parts["|"])
    outcome = event(reader, parts[""], beside=given)
    if local := _of_node(reader, outcome, given):
        return local
    if len(named) == len(outcome.args) == 1 and outcome.args[0].op == "takes":
        value = outcome.args[0].args[1]
        if value.op != "symbol" or stem(value.name) != stem(named[0].text):
            outcome = make("and", make("takes", cell(symbol(named[0].text)), value))
    if parameters and not reader.decide("parameters", True):
        parameters = []
    if _is_point_of_continuous(reader, node, parts[""], outcome) and not reader.decide("density", True):
        return ZERO
    model = ("p" if head.name in PROBABILITIES else head.name) + "_" * len(head.args)
    return make("probability", outcome, given, *head.args, *parameters, name=model)


def _is_point_of_continuous(reader: "Reader", node: Node, written: Sequence[Node], outcome: Term) -> bool:
    """`P(X = a)` is then zero, though many write it for the density."""
    law = reader.facts.laws.get(written[0].text) if written and node.text != "p" else None
    known = BY_NAME.get(law.family.name) if law and law.family else None
    is_point = [item.op for item in outcome.args] == ["takes"] and any(
        one.kind == "relation" for one in written
    )
    return is_point and known is not None and known.support[:1] == ("interval",)


def _is_parents(value: Term) -> bool:
    return (
        value.op == "call" and value.name.lower() in _PARENTS and [arg.op for arg in value.args] == ["symbol"]
    )


def _of_node(reader: "Reader", outcome: Term, given: Term) -> Term | None:
    """`p(x \\mid \\pi(x))` where `x` runs over the nodes of `X`: a factor of `X`, or of a sample `X_i`."""
    values = [item.args[1] for item in (*outcome.args, *given.args) if item.op == "takes"]
    if len(outcome.args) != 1 or len(values) != len(given.args) + 1 or len(values) < 2:
        return None
    node, parents, *own = values
    if (
        not _is_parents(parents)
        or parents.args != (node,)
        or node.name not in reader.bound
        or is_capital(node.name)
    ):
        return None
    if any(one.args != (symbol(node.name),) for one in own) or not reader.decide("nodes", True):
        return None
    # A node's own parameters go without saying, until something varies them.
    varied = [one for one in own if one.name in reader.local.differentiated]
    whole = symbol(node.name.upper(), *node.args)
    return apply("exp", make("call", symbol(node.name), whole, *varied, name="#factor"))


def cell(variable: Term) -> Term:
    """The random variable that a value such as `x_i` or `X_i` belongs to."""
    return make("cell", *variable.args, name=cell_name(variable.name))


def event(reader: "Reader", nodes: Sequence[Node], beside: Term = TRUE) -> Term:
    """`x'` is another value of `X`, unless `x` has one here or `beside` it."""
    if not nodes:
        return TRUE
    pieces = [piece for part in brackets.comma_parts(nodes) for piece in split(part, "operator", "cap")]
    listed = series.list_of([_outcome(reader, piece) for piece in pieces])
    items = [part for item in listed for part in (item.args if _is_bracketed_list(item) else (item,))]
    taken = [item.args[0] for item in (*items, *beside.args) if item.op == "takes"]

    def unprimed(term: Term) -> Term | None:
        plain = make("cell", *term.args, name=term.name.replace("'", "")) if term.op == "cell" else None
        return plain if plain and plain not in taken else None

    return make("and", *(rewrite(item, unprimed) for item in items))


def _is_bracketed_list(item: Term) -> bool:
    return item.op == "and" and any(part.op == "takes" for part in item.args)


def _outcome(reader: "Reader", nodes: Sequence[Node]) -> Term:
    if len(nodes) == 1 and nodes[0].kind == "dots":
        return series.DOTS
    if len(nodes) == 2 and nodes[0].is_("operator", "not"):
        return make("not", _outcome(reader, nodes[1:]))
    if len(options := split(nodes, "operator", "cup")) > 1:
        return make("or", *(event(reader, option) for option in options))
    if len(nodes) == 1 and nodes[0].is_("group", "(", "\\{") and nodes[0].bare:
        return event(reader, nodes[0].children)
    if len(nodes) == 1 and nodes[0].sup and outline(nodes[0].sup.children) in ("c", "C"):
        return make("not", _outcome(reader, [replace(nodes[0], sup=None)]))
    if any(node.kind == "relation" for node in nodes):
        test = condition(reader, nodes)
        if (
            test.op == "compare"
            and test.name == "="
            and test.args[0].op == "symbol"
            and test.args[1].op != "call"
            and not (is_capital(test.args[0].name) and test.args[1].free & _VARIABLES)
        ):
            return make("takes", cell(test.args[0]), test.args[1])
        return test
    value = reader.expression(nodes)
    if value.op == "each" and value.args[2].op == "symbol":
        return value.with_args([*value.args[:2], make("takes", cell(value.args[2]), value.args[2])])
    if _is_parents(value):
        return make("takes", cell(symbol(f"parents of {value.args[0].name}", *value.args[0].args)), value)
    owner = estimator(value) or next((part for part in walk(value) if part.op == "symbol"), None)
    if owner is None:
        raise Unreadable("a probability of a value that names no variable")
    return make("takes", cell(owner), value)


def estimator(term: Term) -> Term | None:
    """`\\hat f(x)` is random through the data, whatever `x` is."""
    if term.op == "call" and term.name.startswith("\\hat") and all(arg.op == "symbol" for arg in term.args):
        return symbol(f"{term.name}({','.join(stem(arg.name) for arg in term.args)})")
    return None


def condition(reader: "Reader", nodes: Sequence[Node]) -> Term:
    tests = []
    for part in split(nodes, "separator", ","):
        sides, signs = split(part, "relation"), [node.text for node in part if node.kind == "relation"]
        if signs == ["in"]:
            tests.append(membership(reader, reader.expression(sides[0]), sides[1]))
        elif signs and all(sign in _COMPARISONS for sign in signs):
            terms = [reader.expression(side) for side in sides]
            tests += [make("compare", *terms[at : at + 2], name=sign) for at, sign in enumerate(signs)]
        else:
            raise Unreadable("a condition that is not a comparison")
    return tests[0] if len(tests) == 1 else make("and", *tests)


def membership(reader: "Reader", value: Term, nodes: Sequence[Node]) -> Term:
    ends = (
        split(nodes[0].children, "separator", ",")
        if len(nodes) == 1 and nodes[0].is_("group", "[", "(")
        else []
    )
    if len(ends) == 2:
        low, high = map(reader.expression, ends)
        signs = "<=" if nodes[0].text == "[" else "<", "<=" if nodes[0].closer == "]" else "<"
        return make(
            "and", make("compare", low, value, name=signs[0]), make("compare", value, high, name=signs[1])
        )
    if len(nodes) == 1 and nodes[0].is_("symbol", "\\mathbb{R}") and nodes[0].bare:
        return make("compare", value, value, name="=")
    inner = calls.opaque(reader, "in", nodes)
    indices = [part for part in inner.args if symbols.is_index(reader, part.name)]
    return make("member", value, *indices, name=inner.name)
