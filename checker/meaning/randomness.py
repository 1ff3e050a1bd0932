"""Which symbols are random, and what each expectation averages over."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from checker.context.facts import Facts, Law, Origin, key_of
from checker.meaning.plan import Plan
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.reading.probability import AVERAGE, cell, outcome_variables, weighted
from checker.terms.names import is_capital, is_internal, letter, stem
from checker.terms.substitution import substitute
from checker.terms.term import (
    BINDERS,
    MINUS_ONE,
    TRUE,
    Term,
    add,
    find,
    make,
    mul,
    rewrite,
    sub,
    symbol,
    walk,
)

_USUALLY_RANDOM = frozenset([*"uvwxyzehUVWXYZ", "\\epsilon", "\\eta", "\\xi", "\\delta"])


def _is_plain(event: Term) -> bool:
    return all(item.op == "takes" or item.op == "each" and item.args[2].op == "takes" for item in event.args)


def _averages(term: Term) -> bool:
    return (
        term.op == "expect"
        or term.op == "probability"
        and not (_is_plain(term.args[0]) and _is_plain(term.args[1]))
    )


def names_outside(terms: Iterable[Term]) -> set[str]:
    """The names that stand outside every expectation, and so are not random."""
    names: set[str] = set()

    def visit(term: Term, bound: frozenset[str]) -> None:
        if term.op == "symbol" and term.name not in bound:
            names.add(term.name)
        if not _averages(term) and term.op != "takes":
            for arg in term.args:
                visit(arg, bound | {term.args[0].name} if term.op in BINDERS else bound)

    for root in terms:
        visit(root, frozenset())
    return names


@dataclass
class Randomness:
    facts: Facts
    plan: Plan
    # Evidence from the rest of the derivation.
    outside: set[str]
    averaged: set[str]
    used: list[Origin] = field(default_factory=list)
    random: set[str] = field(default_factory=set)

    def settle(self, terms: Sequence[Term]) -> list[Term]:
        is_random = any("expect" in term.ops or "probability" in term.ops for term in terms)
        if not is_random and not any(part.tags for part in find("sum", *terms)):
            return list(terms)
        averages = [part for part in walk(*terms) if _averages(part)]
        if averages:
            terms = [rewrite(term, _estimators) for term in terms]
            self.random = self.classify(terms, [part for part in walk(*terms) if _averages(part)])
        weights = self.weights(terms) if averages and self.plan.depth else {}
        conditioned = {part.name for average in averages for part in find("cell", average.args[1])}

        def rule(term: Term) -> Term | None:
            if term.ops.isdisjoint(("sum", "expect", "probability")):
                return term
            if term.op == "sum" and term.tags == AVERAGE:
                return self.under_density(term.with_args([rewrite(arg, rule) for arg in term.args]))
            if term.op == "probability" and self.plan.models:
                term = self.without_irrelevant(term)
            if not _averages(term):
                return (
                    term.with_args([rewrite(arg, rule) for arg in term.args])
                    if term.op == "probability"
                    else None
                )
            body, given, *variables = (rewrite(arg, rule) for arg in term.args)
            if term.op == "probability":
                variables, body = find("cell", body), make("indicator", body)
            tests = [item for item in given.args if item.op != "takes"]
            inside = [symbol(part.name) for part in find("symbol", body, *tests)]
            if variables and term.op == "expect":
                variables += [
                    part for part in inside if part.name.lower() in {v.name.lower() for v in variables}
                ]
            else:
                variables += [part for part in inside if part.name in self.random] + find("cell", *tests)
            variables = list(dict.fromkeys(symbol(v.name) if v.op == "symbol" else v for v in variables))
            if given is TRUE and len(variables) == 1 and (exact := self.exactly(body, variables[0], weights)):
                return exact
            if self.plan.depth:
                body = self.standardised(body, [v for v in variables if cell(v).name not in conditioned])
            return make("expect", body, given, *variables)

        return [rewrite(term, rule) for term in terms]

    def classify(self, terms: Sequence[Term], averages: list[Term]) -> set[str]:
        inside = {
            part.name: part for part in find("symbol", *(arg for term in averages for arg in term.args[:2]))
        }
        counters = {part.name for term in find("symbol", *terms) for part in find("symbol", *term.args)}
        counters |= {part.name for span in find("range", *terms) for part in find("symbol", span)}
        binders = [part for part in walk(*terms) if part.op in BINDERS]
        counters |= {part.args[0].name for part in binders if any(map(_averages, walk(part)))}
        counters |= {name for name in inside if all(name not in average.free for average in averages)}
        counters |= {
            part.args[1].name for term in averages if term.op == "probability" for part in find("takes", term)
        }
        candidates = {name for name in inside if name not in counters and not is_internal(name)}
        candidates = {name for name in candidates if not self.facts.has(key_of(inside[name]), "constant")}
        outside = self.outside | names_outside(terms)
        alone = self.averaged | {term.args[0].name for term in averages if term.args[0].op == "symbol"}
        stated = {name for name in candidates if self.facts.has(key_of(inside[name]), "random")}
        in_expectations = {name for term in averages if term.op == "expect" for name in term.free}

        def likely(name: str) -> bool:
            usual = letter(name) in _USUALLY_RANDOM or name.startswith("\\hat")
            return usual and (name in in_expectations or is_capital(name))

        sure = {name for name in candidates if name in alone or name in stated and name not in outside}
        random = sure | {name for name in candidates - outside if likely(name)}
        return random or candidates - outside or candidates

    def weights(self, terms: Sequence[Term]) -> dict[str, Term]:
        """The distribution that a bare `E` is under, where the text has just one for the variable."""
        defined = [
            d.head for (op, _), known in self.facts.definitions.items() if op == "probability" for d in known
        ]
        found: dict[str, Term] = {}
        for pool in (defined, find("probability", *terms)):
            by_name: dict[str, list[Term]] = {}
            for weight in pool:
                try:
                    (variable,) = outcome_variables(weight)
                except (Unreadable, ValueError):
                    continue
                if not variable.args and weight.args[0].args[0].args[0] is cell(variable):
                    by_name.setdefault(variable.name.lower(), []).append(weight)
            found |= {name: options[0] for name, options in by_name.items() if len(options) == 1}
        return found

    def exactly(self, body: Term, variable: Term, weights: dict[str, Term]) -> Term | None:
        if variable.op != "symbol" or any(
            part.name == variable.name and part.args for part in find("symbol", body)
        ):
            return None
        law = self.facts.laws.get(variable.name)
        if self.plan.explicit and law and law.density and law.support:
            self.used.append(law.origin)
            op = "sum" if law.support.op == "range" else "integral"
            return make(op, variable, law.support, mul(law.density, body))
        weight = weights.get(variable.name.lower())
        return weighted(weight, body) if weight and not law else None

    def under_density(self, average: Term) -> Term:
        """An average whose weight turned out to be a normal density."""
        variable, _, total = average.args
        weight = total.args[0] if total.op == "mul" else total
        weight = weight.args[1] if weight.op == "density" else weight
        if self.plan.explicit and "probability" not in weight.ops:
            return make("integral", *average.args)
        if weight.op != "normal" or weight.args[0] is not variable:
            return average
        drawn = _with_moments(variable, *weight.args[1:])
        return make("expect", substitute(mul(*total.args[1:]), {variable: drawn}), TRUE, variable)

    def standardised(self, body: Term, variables: list[Term]) -> Term:
        laws = {
            v.name: law
            for v in variables
            if (law := self.facts.laws.get(v.name)) and (law.mean or law.variance)
        }

        def rule(term: Term) -> Term | None:
            if term.op == "expect":
                return term
            law = laws.get(term.name) if term.op == "symbol" else None
            if law is None or len(law.variable.args) != len(term.args):
                return None
            self.used.append(law.origin)
            return _with_moments(term, *_moments_at(law, term))

        return rewrite(body, rule) if laws else body

    def without_irrelevant(self, term: Term) -> Term:
        """Drop the conditions that a stated conditional independence makes idle."""
        outcome, given = set(term.args[0].args), list(term.args[1].args)
        for statement, origin in self.facts.independences:
            one, other, known = (set(part.args) for part in statement.args)
            for near, far in ((one, other), (other, one)):
                if outcome <= near and known <= set(given) <= known | far | near and far.intersection(given):
                    given = [item for item in given if item not in far]
                    self.used.append(origin)
        return term.with_args([term.args[0], make("and", *given), *term.args[2:]])


def _moments_at(law: Law, member: Term) -> list[Term | None]:
    indices = {
        old: new for old, new in zip(law.variable.args, member.args, strict=True) if old.op == "symbol"
    }
    return [moment and substitute(moment, indices) for moment in (law.mean, law.variance)]


def _with_moments(variable: Term, mean: Term | None, variance: Term | None) -> Term:
    """Any random variable, shifted and scaled to have these moments."""
    name = symbol(variable.name)
    centre = make("expect", variable, TRUE, name)
    spread = sub(variable, centre)
    if variance:
        own = make("cholesky", make("expect", make("outer", spread, spread), TRUE, name))
        spread = mul(make("cholesky", variance), make("power", own, MINUS_ONE), spread)
    return add(mean or centre, spread)


def _estimators(term: Term) -> Term | None:
    """`\\hat f(x)` is random through the data, whatever `x` is."""
    if term.op == "call" and term.name.startswith("\\hat") and all(arg.op == "symbol" for arg in term.args):
        return symbol(f"{term.name}({','.join(stem(arg.name) for arg in term.args)})")
    return None


def without_extra_conditions(terms: Sequence[Term]) -> list[Term]:
    """Suppose that whatever is conditioned on in one place and not in another does not matter."""
    shared: dict[Term, set[Term]] = {}
    for part in find("probability", *terms):
        shared[part.args[0]] = shared.get(part.args[0], set(part.args[1].args)) & set(part.args[1].args)

    def rule(term: Term) -> Term | None:
        if term.op != "probability":
            return None
        kept = [item for item in term.args[1].args if item in shared[term.args[0]]]
        return term.with_args([term.args[0], make("and", *kept), *term.args[2:]])

    return [rewrite(term, rule) for term in terms]
