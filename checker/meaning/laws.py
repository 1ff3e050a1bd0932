"""What a stated law or moment adds to the facts."""

from collections.abc import Sequence
from dataclasses import replace

from checker.context.facts import Facts, Law, Origin, key_of
from checker.meaning.reading import distributions, probability
from checker.meaning.reading.reader import Reader
from checker.meaning.reading.subjects import subjects_of
from checker.syntax.tree import Node, split
from checker.terms.names import is_capital, is_internal
from checker.terms.term import TRUE, Term, find, make, symbol


def learn_moment(left: Term, right: Term, facts: Facts, origin: Origin) -> None:
    body = left.args[0]
    is_variance = body.op == "outer" and body.args[0] is body.args[1]
    variable = body.args[0].args[0] if is_variance else body
    if (
        variable.op == "symbol"
        and variable.name not in right.free
        and right.ops.isdisjoint({"sum", "integral", "probability"})
    ):
        law = facts.laws.get(variable.name) or Law(variable, origin)
        facts.laws[variable.name] = replace(law, variance=right) if is_variance else replace(law, mean=right)


def learn_law(reader: Reader, left: Sequence[Node], right: Sequence[Node], origin: Origin) -> bool:
    facts = reader.facts
    variables, *given = split(left, "separator", "|")
    instance, subjects = distributions.law(reader, right), subjects_of(reader, variables)
    for subject in subjects:
        facts.give(key_of(subject), "random", origin)
        if instance is None:
            continue
        known, density = instance.distribution, instance.density_at(subject)
        if not given:
            moments = instance.fill(known.mean), instance.fill(known.variance)
            facts.laws[subject.name] = Law(subject, origin, *moments, density, instance.support)
        parameters = [part for part in find("symbol", *instance.values) if not is_internal(part.name)]
        outcome = make("and", make("takes", probability.cell(subject), subject))
        facts.name(make("probability", outcome, TRUE, *parameters, name="p"), density, origin)
        if is_capital(subject.name):
            value = symbol(subject.name.lower(), *subject.args)
            outcome = make("and", make("takes", probability.cell(subject), value))
            facts.name(
                make("probability", outcome, TRUE, *parameters, name="p"), instance.density_at(value), origin
            )
    return bool(subjects)
