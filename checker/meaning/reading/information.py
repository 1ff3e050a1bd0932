"""Entropy, cross-entropy, KL divergence and mutual information."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from checker.meaning.reading import (
    brackets,
    calls,
    distributions,
    expectations,
    probability,
)
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.reading.numerals import constant
from checker.syntax.tree import Node, descend, outline, split
from checker.terms.names import is_capital, letter
from checker.terms.term import (
    NOTHING,
    TRUE,
    Term,
    add,
    find,
    make,
    mul,
    neg,
    sub,
    symbol,
)

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader


def read(reader: "Reader", node: Node, inner: Sequence[Node]) -> Term | None:
    label = node.text + (outline(node.sub.children) if node.sub else "")
    divergence = "KL" in label or label == "D" and any(part.is_("separator", "\\|") for part in inner)
    if not divergence and (letter(node.text) not in ("H", "h", "I") or not node.bare):
        return None
    if node.text in reader.document.primed:
        # It has a derivative, so it is a function of a number.
        return None
    parts = split(inner, "separator", "\\|", ",")
    if divergence and len(parts) == 2 and all(part and distributions.is_named(part[0]) for part in parts):
        return _named_divergence(reader, parts)
    if not divergence and node.text == "H" and (figures := _entropy_of_figures(reader, inner)):
        return figures
    laws = [part for part in parts if part and letter(part[0].text) in ("p", "q", "P", "Q", "Pr")]
    if (
        len(parts) == 1 + (divergence or any(part.is_("separator", "\\|") for part in inner))
        and node.text != "I"
    ):
        densities = [density for part in parts if (density := _density(reader, part))]
        if (
            len(densities) == len(parts)
            and len({one.args for one in densities}) == 1
            and reader.decide("information", True)
        ):
            ratio = make("div", *densities) if divergence else densities[-1]
            total = make(
                "integral",
                *densities[0].args,
                NOTHING,
                mul(densities[0], calls.logarithm(reader, ratio, None)),
            )
            return total if divergence else neg(total)
    laws = [_in_local_case(reader, law) for law in laws]
    if len(laws) == len(parts) == 2 or len(laws) == len(parts) == 1 and not divergence:
        if letter(node.text) == "I" or not reader.decide("information", True):
            return None
        first = expectations.weight_of(reader, laws[0], ())
        if first is None:
            return None
        values = [Node("symbol", v.name, 0, 0) for v in expectations.outcome_variables(first)]
        last = (
            expectations.weight_of(reader, laws[-1], values if len(laws[-1]) == len(values) == 1 else ())
            if laws[1:]
            else first
        )
        if last is None:
            return None
        ratio = make("div", first, last) if divergence else last
        average = expectations.weighted(first, calls.logarithm(reader, ratio, None))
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
    given = probability.event(reader, conditions[0]) if conditions else TRUE
    first_event, *others = (probability.event(reader, part) for part in split(listed, "separator", ";"))
    entropy = _entropy(reader, first_event, given)
    return (
        sub(entropy, _entropy(reader, first_event, make("and", *others[0].args, *given.args)))
        if others
        else entropy
    )


def _density(reader: "Reader", nodes: Sequence[Node]) -> Term | None:
    """`f`, `g` or `f(x)`, where the derivation applies it to a variable of integration."""
    if not nodes or not nodes[0].is_("symbol", "f", "g") or not nodes[0].bare or nodes[2:]:
        return None
    point = nodes[1] if nodes[1:] else reader.local.called.get(nodes[0].text)
    if point is None or outline(point.children) not in reader.local.differentiated:
        return None
    term = reader.expression([nodes[0], point])
    return term if term.op == "call" else None


def _in_local_case(reader: "Reader", law: Sequence[Node]) -> Sequence[Node]:
    """The law `Q` has the density `q`."""
    lower = law[0].text.lower()
    is_other = len(law) == 1 and law[0].text not in reader.local.called and lower in reader.local.called
    return [replace(law[0], text=lower)] if is_other else law


def _model(reader: "Reader") -> str:
    """The letter of the joint law in the derivation."""
    return (
        "f"
        if "f" in reader.local.conditioned
        and reader.local.called.keys().isdisjoint(probability.PROBABILITIES)
        else "p"
    )


def _entropy_of_figures(reader: "Reader", inner: Sequence[Node]) -> Term | None:
    """`H(1/2, 1/4, 1/4)`."""
    if any(
        part.kind in ("symbol", "word", "relation", "dots") for part in descend(inner)
    ) or reader.facts.defines("H", "call"):
        return None
    chances = brackets.listed(reader, inner)
    values = [value for chance in chances if (value := constant(chance)) is not None and value >= 0]
    if not 1 < len(values) == len(chances) or sum(values) != 1 or not reader.decide("information", True):
        return None
    return neg(
        add(
            *(
                mul(chance, calls.logarithm(reader, chance, None))
                for chance, value in zip(chances, values, strict=True)
                if value
            )
        )
    )


def _named_divergence(reader: "Reader", parts: Sequence[Sequence[Node]]) -> Term | None:
    first, last = (distributions.law(reader, part) for part in parts)
    if first is None or last is None:
        return None
    *named, _ = split(parts[0][-1].children, "separator", "|", ";")
    point = reader.expression(named[0]) if named and named[0][0].kind == "symbol" else symbol("#point")
    weight, other = (law.settled(reader.facts, reader.decide).density_at(point) for law in (first, last))
    return expectations.weighted(weight, calls.logarithm(reader, make("div", weight, other), None))


def _entropy(reader: "Reader", outcome: Term, given: Term) -> Term:
    free = [item for item in given.args if item.op == "takes" and is_capital(item.args[1].name)]
    fixed = make("and", *(item for item in given.args if item not in free))
    if "each" in outcome.ops | given.ops:
        return _entropy_of_runs(reader, outcome, given)
    joint = make("probability", make("and", *outcome.args, *free), fixed, name=_model(reader))
    return neg(
        expectations.weighted(
            joint, calls.logarithm(reader, make("probability", outcome, given, name=_model(reader)), None)
        )
    )


def _entropy_of_runs(reader: "Reader", outcome: Term, given: Term) -> Term:
    """No sum runs over `X_1, \\dots, X_n`, but a mean does."""
    values = [item.args[1] for item in find("takes", outcome, given)]
    if not all(value.op == "symbol" and is_capital(value.name) for value in values):
        raise Unreadable("the entropy of a run of variables, given a value")
    surprise = calls.logarithm(reader, make("probability", outcome, given, name="p"), None)
    return neg(make("expect", surprise, TRUE, *dict.fromkeys(symbol(value.name) for value in values)))
