"""Expectations, the weights that they are under, and the moments that are built from them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from checker.meaning.matching import may_unfold
from checker.meaning.reading import (
    brackets,
    distributions,
    probability,
    symbols,
)
from checker.meaning.reading.cursor import Unreadable
from checker.syntax.tree import Node, outline, split
from checker.terms.names import is_capital, letter, stem, unbolded
from checker.terms.term import (
    NOTHING,
    TRUE,
    Term,
    apply,
    find,
    make,
    mul,
    rewrite,
    sub,
    symbol,
)

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

EXPECTATIONS = frozenset({"E", "\\mathbb{E}", "\\mathbf{E}"})
MOMENTS = {"var": "variance", "\\mathbb{v}": "variance", "cov": "covariance", "corr": "correlation"}
MOMENTS |= {"sd": "deviation", "std": "deviation"}
_FEATURES = ("f", "g", "\\phi", "\\psi")
# A sum against a weight that stands for an expectation, so an integral if the weight is a density.
AVERAGE = frozenset({"average"})
# The law of whole paths that a policy gives rise to, in `\tau \sim \pi`.
PATHS = "\\pi*"


def is_expectation(reader: "Reader", node: Node, group: Node) -> bool:
    if node.text == "\\mathbb{E}":
        return group.kind not in ("end", "separator") and not group.is_("operator", "+", "*")
    if group.text == "(" and not reader.is_standard(node.text):
        return False
    if not group.is_("group", "(", "[", "\\{") or node.sup and outline(node.sup.children) != "2":
        return False
    is_function = reader.facts.defines("E", "call") or node.text in reader.local.differentiated
    is_name = "E" in reader.local.operands or reader.facts.defines("E") or reader.facts.defines("E", "call")
    if group.text == "[" and not is_name:
        # Read as a number, it would let anything move in and out of the brackets.
        return True
    is_other = is_function or node.text in reader.local.operands
    return reader.decide("expectation", group.text == "[" or not is_other)


def expectation(reader: "Reader", below: Node | None, inner: Sequence[Node]) -> Term:
    body, *given = split(inner, "separator", "|")
    return averaged(reader, below, reader.expression(body), _conditions(reader, given))


def _conditions(reader: "Reader", parts: Sequence[Sequence[Node]]) -> Term:
    """What a mean is conditional on. `X + Y` there is a quantity of its own, and no value of `X`."""
    if not parts:
        return TRUE
    given = probability.event(reader, parts[0])
    if any(node.kind == "relation" for node in parts[0]):
        return given

    def marked(item: Term) -> Term:
        value = item.args[1] if item.op == "takes" else None
        is_parameter = value and value.op == "power" and letter(value.args[0].name) in ("\\sigma", "\\tau")
        is_plain = value is None or value.op == "symbol" or is_parameter or probability.estimator(value)
        return item if is_plain else make("takes", *item.args, tags=frozenset({"compound"}))

    return make("and", *map(marked, given.args))


def averaged(reader: "Reader", below: Node | None, body: Term, given: Term) -> Term:
    body = _applied(reader, body)
    if below is None:
        return make("expect", body, given)
    *drawn, law = split(below.children, "relation", "sim")
    weight = weight_of(reader, law, drawn[0] if drawn else ())
    if weight and len(law) == 1 and not drawn and (given is not TRUE or _misses(reader, weight, body)):
        # It names a whole model, and is kept so that two models are told apart.
        label = symbol(f"#under {outline(law)}")
        return make("expect", body, make("and", *given.args, make("takes", probability.cell(label), label)))
    if weight is None or drawn and (given is not TRUE or not reader.decide("named-measure", True)):
        names, *conditions = split(drawn[0] if drawn else law, "separator", "|")
        if all(node.kind == "symbol" and node.bare for node in names):
            variables = [reader.expression([node]) for node in names]
        else:
            variables = brackets.listed(reader, names)
        if any(variable.op != "symbol" for variable in variables):
            raise Unreadable("an expectation over something that is not a variable")
        both = make(
            "and", *given.args, *(probability.event(reader, conditions[0]).args if conditions else ())
        )
        return make("expect", body, both, *variables)
    return weighted(weight, body)


def _misses(reader: "Reader", weight: Term, body: Term) -> bool:
    """The `G` of `E_p[G]` is random, although it is no function of what `p` is known to be the law of."""
    is_bare = body.op == "symbol" and is_capital(body.name) and not may_unfold(body, reader.facts)
    return is_bare and stem(body.name) not in map(stem, weight.free)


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
            return make("density", term.args[0], probability.probability(reader, law[0], law[1].children))
        return term if not term.ops.isdisjoint({"probability", "normal", "density"}) else None
    if len(law) > 1 or letter(law[0].text) not in ("p", "q", "P", "Q", "\\pi"):
        return None
    usual = reader.local.called.get(law[0].text) or reader.document.called.get(law[0].text)
    if drawn:
        lowered = [replace(node, text=node.text.lower()) if len(node.text) == 1 else node for node in drawn]
        matches = usual and unbolded(outline(split(usual.children, "separator", "|")[0])) == outline(lowered)
        fits = matches and law[0].text != "p" and law[0].text in reader.local.called
        weight = probability.probability(reader, law[0], usual.children if usual and fits else lowered)
        is_policy = law[0].text == "\\pi" and "\\pi" in reader.document.conditioned and len(drawn) == 1
        is_path = is_policy and usual and drawn[0].text not in {part.text for part in usual.children}
        return make(weight.op, *weight.args, name=PATHS) if is_path else weight
    return probability.probability(reader, law[0], usual.children if usual else [Node("symbol", "x", 0, 0)])


def moment(reader: "Reader", kind: str, below: Node | None, inner: Sequence[Node]) -> Term:
    listed, *conditions = split(inner, "separator", "|")
    given = _conditions(reader, conditions)
    terms = brackets.listed(reader, listed)
    if len(terms) > 2:
        raise Unreadable("a covariance of more than two things")

    def covariance(left: Term, right: Term) -> Term:
        centred = [sub(term, averaged(reader, below, term, given)) for term in (left, right)]
        return averaged(reader, below, make("outer", *centred), given)

    first, last = terms[0], terms[-1]
    if kind == "correlation":
        return make(
            "div",
            covariance(first, last),
            apply("sqrt", mul(covariance(first, first), covariance(last, last))),
        )
    return apply("sqrt", covariance(first, last)) if kind == "deviation" else covariance(first, last)
