"""Probabilities, events, expectations, and the quantities that are built from them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from checker.meaning.reading import brackets, calls, derivatives, distributions, series, symbols
from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.meaning.reading.families import BY_NAME
from checker.syntax.tree import Node, descend, outline, split
from checker.terms.names import cell_name, is_bold, is_capital, letter, stem, unbolded
from checker.terms.term import (
    NOTHING,
    TRUE,
    ZERO,
    Term,
    apply,
    find,
    make,
    mul,
    neg,
    rewrite,
    sub,
    symbol,
    walk,
)

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

PROBABILITIES = frozenset({"p", "P", "Pr", "Prob", "\\mathbb{P}", "\\mathbf{P}"})
EXPECTATIONS = frozenset({"E", "\\mathbb{E}", "\\mathbf{E}"})
MOMENTS = {"var": "variance", "\\mathbb{v}": "variance", "cov": "covariance", "corr": "correlation"}
MOMENTS |= {"sd": "deviation", "std": "deviation"}
INDICATORS = frozenset({"\\mathbb{I}", "\\mathbb{1}", "\\mathbf{1}", "\\mathbf{I}", "I", "1", "\\delta"})
_PARENTS = ("\\pi", "pa", "par", "parents")
_FEATURES = ("f", "g", "\\phi", "\\psi")
_COMPARISONS = ("=", "!=", "<", ">", "<=", ">=")
# A sum against a weight that stands for an expectation, so an integral if the weight is a density.
AVERAGE = frozenset({"average"})


def read(reader: "Reader", node: Node, cursor: Cursor) -> Term | None:
    name, group = node.text, cursor.peek()
    bracketed = group.is_("group", "(", "[", "\\{", "{") and bool(group.children)
    if name in INDICATORS and (term := indicator(reader, node, cursor)):
        return term
    if name in EXPECTATIONS and _is_expectation(reader, node, group):
        if not bracketed:
            return _averaged(reader, node.sub, reader.product(cursor), TRUE)
        term = expectation(reader, node.sub, group.children)
    elif not bracketed:
        return None
    elif name.lower() in MOMENTS:
        term = _moment(reader, MOMENTS[name.lower()], node.sub, group.children)
    elif found := _information(reader, node, group.children):
        term = found
    elif 0 < node.primes <= derivatives.MAX_ORDER and _subscript_names(node) and len(group.children) == 1:
        point = reader.expression(group.children)
        if point.op != "symbol":
            return None
        term = probability(reader, replace(node, primes=0), group.children)
        for _ in range(node.primes):
            term = make("derivative", point, term, name="partial")
    elif _is_distribution(reader, node, group):
        try:
            term = probability(reader, node, group.children)
        except Unreadable:
            term = calls.opaque(reader, outline([node]), group.children)
    else:
        return None
    cursor.take()
    if node.sup and outline(node.sup.children) == "2":
        term = symbols.raised(reader, term, node)
    return symbols.scripted(reader, term, group)


def indicator(reader: "Reader", node: Node, cursor: Cursor) -> Term | None:
    below = node.sub.children if node.sub else ()
    inside = below[0].children if len(below) == 1 and below[0].kind == "group" else below
    if any(part.kind == "relation" for part in inside):
        return make("indicator", condition(reader, inside))
    if cursor.peek().kind == "group" and any(part.kind == "relation" for part in cursor.peek().children):
        return make("indicator", condition(reader, cursor.take().children))
    return None


def _is_expectation(reader: "Reader", node: Node, group: Node) -> bool:
    if node.text == "\\mathbb{E}":
        return group.kind not in ("end", "separator") and not group.is_("operator", "+", "*")
    if not group.is_("group", "(", "[", "\\{") or node.sup and outline(node.sup.children) != "2":
        return False
    is_function = reader.facts.defines("E", "call") or node.text in reader.local.differentiated
    is_name = "E" in reader.local.operands or reader.facts.defines("E") or reader.facts.defines("E", "call")
    if group.text == "[" and not is_name:
        # Read as a number, it would let anything move in and out of the brackets.
        return True
    is_other = is_function or node.text in reader.local.operands
    return reader.decide("expectation", group.text == "[" or not is_other)


def _is_distribution(reader: "Reader", node: Node, group: Node) -> bool:
    name, inner = node.text, group.children
    if distributions.is_named(node) or node.primes or group.text == "{":
        return False
    if any(part.is_("separator", "|") for part in inner):
        return (
            letter(name) not in ("L", "\\ell", "Q", "H", "h", "l") and node.kind == "symbol" or name == "Pr"
        )
    if letter(name) not in ("p", "P", "q", "Pr", "Prob") and not (name == "f" and _subscript_names(node)):
        return name in reader.local.conditioned and letter(name) in ("f", "\\pi", "Q")
    if any(
        part.kind in ("relation", "separator") or part.is_("operator", "cap", "cup", "not") for part in inner
    ):
        return True
    if _subscript_names(node):
        return group.text == "("
    lone = len(inner) == 1 and inner[0].kind in ("symbol", "word")
    return lone and group.text == "(" and not reader.facts.defines(name, "call") or name == "Pr"


def _subscript_names(node: Node) -> list[Node]:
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
    named = _subscript_names(node)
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
    items = series.list_of([_outcome(reader, piece) for piece in pieces])
    taken = [item.args[0] for item in (*items, *beside.args) if item.op == "takes"]

    def unprimed(term: Term) -> Term | None:
        plain = make("cell", *term.args, name=term.name.replace("'", "")) if term.op == "cell" else None
        return plain if plain and plain not in taken else None

    return make("and", *(rewrite(item, unprimed) for item in items))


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


def _conditions(reader: "Reader", parts: Sequence[Sequence[Node]]) -> Term:
    """What a mean is conditional on. `X + Y` there is a quantity of its own, and no value of `X`."""
    if not parts:
        return TRUE
    given = event(reader, parts[0])
    if any(node.kind == "relation" for node in parts[0]):
        return given

    def marked(item: Term) -> Term:
        value = item.args[1] if item.op == "takes" else None
        is_parameter = value and value.op == "power" and letter(value.args[0].name) in ("\\sigma", "\\tau")
        is_plain = value is None or value.op == "symbol" or is_parameter or estimator(value)
        return item if is_plain else make("takes", *item.args, tags=frozenset({"compound"}))

    return make("and", *map(marked, given.args))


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


def expectation(reader: "Reader", below: Node | None, inner: Sequence[Node]) -> Term:
    body, *given = split(inner, "separator", "|")
    return _averaged(reader, below, reader.expression(body), _conditions(reader, given))


def _averaged(reader: "Reader", below: Node | None, body: Term, given: Term) -> Term:
    body = _applied(reader, body)
    if below is None:
        return make("expect", body, given)
    *drawn, law = split(below.children, "relation", "sim")
    weight = weight_of(reader, law, drawn[0] if drawn else ())
    if weight and len(law) == 1 and not drawn and given is not TRUE:
        # It names a whole model, and is kept so that two models are told apart.
        label = symbol(f"#under {outline(law)}")
        return make("expect", body, make("and", *given.args, make("takes", cell(label), label)))
    if weight is None or drawn and (given is not TRUE or not reader.decide("named-measure", True)):
        names, *conditions = split(drawn[0] if drawn else law, "separator", "|")
        if all(node.kind == "symbol" and node.bare for node in names):
            variables = [reader.expression([node]) for node in names]
        else:
            variables = brackets.listed(reader, names)
        if any(variable.op != "symbol" for variable in variables):
            raise Unreadable("an expectation over something that is not a variable")
        both = make("and", *given.args, *(event(reader, conditions[0]).args if conditions else ()))
        return make("expect", body, both, *variables)
    return weighted(weight, body)


def _applied(reader: "Reader", body: Term) -> Term:
    """`E[f]` is `E[f(x)]`, where the text applies `f` to `x`."""

    def rule(term: Term) -> Term | None:
        if term.op != "symbol":
            return term if term.op == "expect" or term.tags == AVERAGE else None
        name = term.name.split("_")[0]
        usual = reader.local.called.get(name) or reader.document.called.get(name)
        if (
            letter(name) not in _FEATURES
            or not usual
            or len(usual.children) != 1
            or reader.facts.defines(term.name)
        ):
            return term
        if usual.children[0].kind != "symbol" or not reader.decide(f"call {name}", True):
            return term
        point = symbols.named(reader, replace(usual.children[0], sup=None))[0]
        if len(point.args) == len(term.args) == 1 and point.args[0].name == term.args[0].name.rstrip("'"):
            # `f_c` takes `x_c`, so `f_{c'}` takes `x_{c'}`.
            point = point.with_args(term.args)
        return make("call", *term.args, point, name=term.name + "_" * len(term.args))

    return rewrite(body, rule)


def weighted(weight: Term, body: Term) -> Term:
    variables = outcome_variables(weight)

    def same_case(term: Term) -> Term | None:
        # `E_{X \sim p}` binds `x` as well as `X`.
        match = [
            v
            for v in variables
            if term.op == "symbol" and (v.name.lower(), v.args) == (term.name.lower(), term.args)
        ]
        return match[0] if match else None

    total = mul(weight, rewrite(body, same_case))
    for variable in variables:
        total = make("sum", variable, NOTHING, total, tags=AVERAGE)
    return total


def outcome_variables(weight: Term) -> list[Term]:
    densities = find("probability", weight) or find("normal", weight) or find("density", weight)
    values = [
        item.args[1] if item.op == "takes" else item
        for term in densities
        for item in (term.args[0].args if term.op == "probability" else term.args[:1])
    ]
    if not values or any(value.op != "symbol" for value in values):
        raise Unreadable("an expectation over something that is not a variable")
    return list(dict.fromkeys(values))


def weight_of(reader: "Reader", law: Sequence[Node], drawn: Sequence[Node]) -> Term | None:
    """The density that `q`, `q(z)` or `p(z \\mid x)` stands for below an expectation sign."""
    if not law or law[0].kind not in ("symbol", "word"):
        return None
    if law[1:] and law[1].kind == "group":
        if drawn and (known := distributions.law(reader, law)):
            variable = reader.expression(drawn)
            return make("density", variable, known.settled(reader.facts, reader.decide).density_at(variable))
        term = reader.expression(law)
        if term.op == "call" and len(term.args) == 1 and letter(term.name) in "fgh":
            return make("density", term.args[0], probability(reader, law[0], law[1].children))
        return term if not term.ops.isdisjoint({"probability", "normal", "density"}) else None
    if len(law) > 1 or letter(law[0].text) not in ("p", "q", "P", "Q", "\\pi"):
        return None
    usual = reader.local.called.get(law[0].text) or reader.document.called.get(law[0].text)
    if drawn:
        lowered = [replace(node, text=node.text.lower()) if len(node.text) == 1 else node for node in drawn]
        matches = usual and unbolded(outline(split(usual.children, "separator", "|")[0])) == outline(lowered)
        fits = matches and law[0].text != "p" and law[0].text in reader.local.called
        return probability(reader, law[0], usual.children if usual and fits else lowered)
    return probability(reader, law[0], usual.children if usual else [Node("symbol", "x", 0, 0)])


def _moment(reader: "Reader", kind: str, below: Node | None, inner: Sequence[Node]) -> Term:
    listed, *conditions = split(inner, "separator", "|")
    given = _conditions(reader, conditions)
    terms = brackets.listed(reader, listed)
    if len(terms) > 2:
        raise Unreadable("a covariance of more than two things")

    def covariance(left: Term, right: Term) -> Term:
        centred = [sub(term, _averaged(reader, below, term, given)) for term in (left, right)]
        return _averaged(reader, below, make("outer", *centred), given)

    first, last = terms[0], terms[-1]
    if kind == "correlation":
        return make(
            "div",
            covariance(first, last),
            apply("sqrt", mul(covariance(first, first), covariance(last, last))),
        )
    return apply("sqrt", covariance(first, last)) if kind == "deviation" else covariance(first, last)


def _information(reader: "Reader", node: Node, inner: Sequence[Node]) -> Term | None:
    """Entropy, cross-entropy, KL divergence and mutual information."""
    label = node.text + (outline(node.sub.children) if node.sub else "")
    divergence = "KL" in label or label == "D" and any(part.is_("separator", "\\|") for part in inner)
    if not divergence and (letter(node.text) not in ("H", "h", "I") or not node.bare):
        return None
    parts = split(inner, "separator", "\\|", ",")
    if divergence and len(parts) == 2 and all(part and distributions.is_named(part[0]) for part in parts):
        return _named_divergence(reader, parts)
    laws = [part for part in parts if part and letter(part[0].text) in ("p", "q", "P", "Q", "Pr")]
    if len(laws) == len(parts) == 2 or len(laws) == len(parts) == 1 and not divergence:
        if letter(node.text) == "I" or not reader.decide("information", True):
            return None
        first = weight_of(reader, laws[0], ())
        if first is None:
            return None
        values = [Node("symbol", v.name, 0, 0) for v in outcome_variables(first)]
        last = (
            weight_of(reader, laws[-1], values if len(laws[-1]) == len(values) == 1 else ())
            if laws[1:]
            else first
        )
        if last is None:
            return None
        ratio = make("div", first, last) if divergence else last
        average = weighted(first, calls.logarithm(reader, ratio, None))
        return average if divergence else neg(average)
    names = [part for part in descend(inner) if part.kind == "symbol"]
    if (
        divergence
        or not names
        or not is_capital(names[0].text)
        or any(part.kind == "operator" for part in inner)
    ):
        return None
    if (letter(node.text) == "I") != any(part.is_("separator", ";") for part in inner):
        return None
    if not reader.decide("information", True):
        return None
    listed, *conditions = split(inner, "separator", "|")
    given = event(reader, conditions[0]) if conditions else TRUE
    first_event, *others = (event(reader, part) for part in split(listed, "separator", ";"))
    entropy = _entropy(reader, first_event, given)
    return (
        sub(entropy, _entropy(reader, first_event, make("and", *others[0].args, *given.args)))
        if others
        else entropy
    )


def _named_divergence(reader: "Reader", parts: Sequence[Sequence[Node]]) -> Term | None:
    first, last = (distributions.law(reader, part) for part in parts)
    if first is None or last is None:
        return None
    *named, _ = split(parts[0][-1].children, "separator", "|", ";")
    point = reader.expression(named[0]) if named and named[0][0].kind == "symbol" else symbol("#point")
    weight, other = (law.settled(reader.facts, reader.decide).density_at(point) for law in (first, last))
    return weighted(weight, calls.logarithm(reader, make("div", weight, other), None))


def _entropy(reader: "Reader", outcome: Term, given: Term) -> Term:
    free = [item for item in given.args if item.op == "takes" and is_capital(item.args[1].name)]
    fixed = make("and", *(item for item in given.args if item not in free))
    joint = make("probability", make("and", *outcome.args, *free), fixed, name="p")
    return neg(weighted(joint, calls.logarithm(reader, make("probability", outcome, given, name="p"), None)))
