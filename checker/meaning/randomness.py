"""Which symbols are random, and what each expectation averages over."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from checker.context.facts import Facts, Origin, Role, key_of
from checker.meaning.chance import customs
from checker.meaning.chance.averaging import Averaging, Unfold
from checker.meaning.chance.decisions import one_step_ahead
from checker.meaning.chance.densities import Densities, on_supports, under_normal
from checker.meaning.chance.dependence import NOISES, Dependence, is_statistic
from checker.meaning.chance.gibbs import Gibbs, bare_likelihoods
from checker.meaning.chance.lookup import Laws
from checker.meaning.chance.markov import with_markov_property
from checker.meaning.chance.moments import Moments, replaced, uses_of
from checker.meaning.dependence import stated_variables
from checker.meaning.matching import definitions_for
from checker.meaning.plan import Plan
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.reading.distributions import Decide
from checker.meaning.reading.expectations import AVERAGE, outcome_variables, weighted
from checker.meaning.reading.probability import cell, estimator
from checker.terms.names import is_bold, is_capital, is_internal, letter
from checker.terms.term import BINDERS, HALF, TRUE, Term, add, find, make, mul, neg, rewrite, symbol, walk

_USUALLY_RANDOM = frozenset([*"uvwxyzehUVWXYZ", *NOISES, "\\delta"])
_CHANCE = frozenset({"expect", "probability", "density", "normal", "sampled"})
_SCALAR_OPS = frozenset(
    {"symbol", "number", "add", "neg", "mul", "div", "power", "apply", "expect", "and", "outer"}
)


def _is_plain(event: Term) -> bool:
    return all(item.op == "takes" or item.op == "each" and item.args[2].op == "takes" for item in event.args)


def _averages(term: Term) -> bool:
    return (
        term.op == "expect"
        or term.op == "probability"
        and not (_is_plain(term.args[0]) and _is_plain(term.args[1]))
    )


def is_about_chance(term: Term) -> bool:
    """Whether what the text says of random variables could change how the term is put."""
    if not _CHANCE.isdisjoint(term.ops) or any(part.tags for part in find("sum", term)):
        return True
    return any(map(customs.named_function, find("call", term))) or bool(bare_likelihoods(term))


def names_outside(terms: Iterable[Term]) -> set[str]:
    """The names that stand outside every expectation."""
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
    used: list[Origin]
    decide: Decide
    random: set[str] = field(default_factory=set)

    @property
    def uses_laws(self) -> bool:
        return bool(self.plan.depth or self.plan.models or self.plan.explicit) and bool(self.facts.laws)

    @property
    def laws(self) -> Laws:
        return Laws(self.facts, self.decide)

    def settle(self, terms: Sequence[Term], unfold: Unfold) -> list[Term]:
        """`unfold` puts definitions in place, as it did for the terms."""
        if self.plan.depth or self.plan.models:
            terms = one_step_ahead(Gibbs(self.facts, self.used).spelled_out(terms))
        if self.plan.models:
            terms = with_markov_property(terms, self.facts, self.used)
            spelled = customs.spelled_out(terms, self.laws)
            terms = unfold(spelled) if spelled != list(terms) else terms
        if not any(map(is_about_chance, terms)):
            return list(terms)
        terms = customs.sampled(terms, self.laws)
        strictly = self.tells_cases_apart(terms)
        if any(map(_averages, walk(*terms))):
            terms = [rewrite(term, estimator) for term in terms]
            self.random = self.classify(terms, [part for part in walk(*terms) if _averages(part)])
        settled = self.averaged_out(terms, unfold, strictly)
        new_parts = set(walk(*settled)) - set(walk(*terms))
        if self.plan.depth and any(part.op in ("probability", "symbol") for part in new_parts):
            new = unfold(settled)
            # A weight that was just put in may turn out to be a named density.
            settled = [rewrite(term, self.against_density) for term in new] if new != settled else settled
        return on_supports(settled, strictly)

    def tells_cases_apart(self, terms: Sequence[Term]) -> bool:
        """Whether a point may lie outside a support: there are cases, or the text says where it lies."""
        ends = {part for term in find("density", *terms) for part in find("symbol", *term.args[2:])}
        ends |= {
            part for law in self.facts.laws.values() if law.family for part in find("symbol", law.family)
        }
        points = set(find("symbol", *terms)) - ends
        tests = [set(test.args) for test, _ in self.facts.restrictions]
        highs = [
            self.facts.bounds[key_of(point)][1] for point in points if key_of(point) in self.facts.bounds
        ]
        return (
            any("cases" in term.ops for term in terms)
            or any(sides & ends and sides & points for sides in tests)
            or any(high is not None and high <= 0 for high in highs)
        )

    def against_density(self, term: Term) -> Term | None:
        if not (term.op == "sum" and term.tags == AVERAGE or term.op == "integral" and self.plan.models):
            return None
        inner = term.with_args([rewrite(arg, self.against_density) for arg in term.args])
        return under_normal(inner, self.plan) or inner

    def averaged_out(self, terms: Sequence[Term], unfold: Unfold, strictly: bool) -> list[Term]:
        weights = self.weights(terms) if self.random and self.plan.depth else {}
        moments = Moments(self.laws, Dependence(self.facts, self.plan), self.random, self.used)
        averaging = Averaging(moments, self.plan, unfold, strictly)
        densities = Densities(self.laws, unfold, self.used)

        def rule(term: Term) -> Term | None:
            if term.ops.isdisjoint(("expect", "probability")):
                return term
            if term.op == "probability" and self.plan.models:
                term = self.without_irrelevant(term)
            if term.op == "probability" and not _averages(term):
                term = term.with_args([rewrite(arg, rule) for arg in term.args])
                return self.uses_laws and self.plan.depth and densities.of(term) or term
            if not _averages(term):
                return None
            body, given, *variables = (rewrite(arg, rule) for arg in term.args)
            is_named = bool(variables) and term.op == "expect"
            if term.op == "probability":
                variables, body = find("cell", body), make("indicator", body)
            variables = self.variables(body, given, variables, is_named)
            if not (variables or self.random) and "call" in body.ops:
                # The function itself may be random, as an estimate is.
                raise Unreadable("a mean in which nothing is known to be random")
            if given is TRUE and len(variables) == 1 and (weight := self.weight(body, variables[0], weights)):
                return weighted(weight, body)
            if self.plan.models and given is TRUE and len(variables) == 1:
                body = self.symmetrised(body, variables[0])
            if self.uses_laws:
                return averaging.mean(body, given, variables, is_named)
            return make("expect", body, given, *variables)

        settled = [rewrite(rewrite(term, rule), self.against_density) for term in terms]
        compounds = [item.args[1] for item in find("takes", *settled) if item.tags]
        if compounds:
            return self.averaged_out(self.with_named_conditions(terms, compounds), unfold, strictly)
        return settled

    def symmetrised(self, body: Term, variable: Term) -> Term:
        traits = self.facts.traits.get(key_of(variable), {})
        if "symmetric in law" not in traits or uses_of({variable.name}, body) != [variable]:
            return body
        self.used.append(traits["symmetric in law"])
        return mul(HALF, add(body, replaced(body, {variable.name}, neg)))

    def with_named_conditions(self, terms: Sequence[Term], compounds: list[Term]) -> list[Term]:
        """Of a condition such as `X + Y`, only that it is the same wherever it is written the same."""
        if not self.random.isdisjoint(names_outside(terms) & {n for value in compounds for n in value.free}):
            raise Unreadable("a mean that is conditional on a function of the variables beside it")
        names = {value: symbol(f"#condition{at}") for at, value in enumerate(compounds)}
        self.random |= {name.name for name in names.values()}

        def renamed(term: Term) -> Term | None:
            if term.op != "takes" or not term.tags:
                return None
            name = names.get(term.args[1])
            return make("takes", cell(name), name) if name else make("takes", *term.args)

        return [rewrite(term, renamed) for term in terms]

    def variables(self, body: Term, given: Term, stated: list[Term], is_named: bool) -> list[Term]:
        tests = [item for item in given.args if item.op != "takes"]
        inside = [symbol(part.name) for part in find("symbol", body, *tests)]
        if is_named:
            others = [part for part in inside if part.name.lower() in {v.name.lower() for v in stated}]
        else:
            others = [part for part in inside if part.name in self.random] + find("cell", *tests)
        return list(dict.fromkeys(symbol(v.name) if v.op == "symbol" else v for v in (*stated, *others)))

    def classify(self, terms: Sequence[Term], averages: list[Term]) -> set[str]:
        uses = find("symbol", *(arg for term in averages for arg in term.args[:2]))
        upstream = self.parents(uses)
        inside = {part.name: part for part in (*upstream, *uses)}
        stated = {name for name, use in inside.items() if self.is_stated(use)}
        counters = {part.name for term in find("symbol", *terms) for part in find("symbol", *term.args)}
        counters |= {part.name for span in find("range", *terms) for part in find("symbol", span)}
        counters -= {name for name in stated if is_capital(name)}
        binders = [part for part in walk(*terms) if part.op in BINDERS]
        counters |= {part.args[0].name for part in binders if any(map(_averages, walk(part)))}
        counters |= {use.name for use in uses if all(use.name not in average.free for average in averages)}
        counters |= {
            part.args[1].name for term in averages if term.op == "probability" for part in find("takes", term)
        }
        candidates = {name for name in inside if name not in counters and not is_internal(name)}
        candidates = {name for name in candidates if not self.facts.has(key_of(inside[name]), "constant")}
        outside = self.outside | names_outside(terms)
        bases = {part.args[0].name for part in find("power", *averages) if part.args[1].free}
        alone = self.averaged - bases | {
            term.args[0].name for term in averages if term.args[0].op == "symbol"
        }
        in_expectations = {name for term in averages if term.op == "expect" for name in term.free}
        held = self.taken_as_given(terms, {part.name for part in upstream}) & outside

        def likely(name: str) -> bool:
            usual = letter(name) in _USUALLY_RANDOM or name.startswith("\\hat")
            return usual and (name in in_expectations or is_capital(name))

        random = candidates & (alone | stated - held | self.plainly_random(terms))
        random |= {name for name in candidates - outside if likely(name)}
        candidates &= {use.name for use in uses}
        return random or candidates - outside or candidates

    def parents(self, uses: Sequence[Term]) -> list[Term]:
        """The symbols that their laws are stated in, and theirs in turn."""
        found: dict[Term, None] = {}
        pending, seen = list(uses), set[str]()
        while pending:
            if (use := pending.pop()).name not in seen:
                seen.add(use.name)
                for law in filter(None, (self.laws.stated(use), self.laws.stated(use, conditional=True))):
                    parts = find("symbol", *filter(None, (law.mean, law.variance, law.family)), *law.given)
                    found |= dict.fromkeys(part for part in parts if part.name != use.name)
                    pending += parts
        return list(found)

    def is_stated(self, use: Term, seen: frozenset[str] = frozenset()) -> bool:
        """Whether the text calls it random, or defines it from something that is."""
        if any(self.facts.has((use.name, count), "random") for count in range(3)) or self.laws.stated(use):
            return True
        inputs = stated_variables(key_of(use), self.facts) if use.name not in seen else []
        if any(name in "XYZ" or self.is_stated(symbol(name), seen | {use.name}) for name in inputs):
            return True
        known = next(definitions_for(use, self.facts), None) if use.name not in seen else None
        if known is None or known[0].role not in (Role.DEFINITION, Role.MODEL):
            return False
        body = known[0].versions[0].written
        names = names_outside([body])
        parts = {part.name: part for part in find("symbol", body) if part.name in names}
        return any(self.is_stated(part, seen | {use.name}) for part in parts.values())

    def taken_as_given(self, terms: Sequence[Term], upstream: set[str]) -> set[str]:
        """Inputs and parameters. A mean that is written in terms of one is meant at each of its values."""
        names = {name for name in upstream if not is_capital(name)}
        for part in (*find("symbol", *terms), *find("named", *terms)):
            use = symbol(part.name, *part.indices)
            for definition, _ in definitions_for(use, self.facts):
                if definition.role is Role.MODEL:
                    parts = [one for one in definition.versions[0].written.args if one.op != "symbol"]
                    inputs = [one for one in find("symbol", *parts) if one.name != use.name]
                    names |= {one.name for one in inputs if not is_capital(one.name) or self.is_array(one)}
        for part in find("symbol", *terms):
            if part.name.startswith("\\hat{"):
                inner = part.name.removeprefix("\\hat{")
                names |= {name for term in terms for name in term.free if inner.startswith(f"{name}}}")}
        return names

    def is_array(self, use: Term) -> bool:
        return is_bold(use.name) or key_of(use) in self.facts.shapes

    def plainly_random(self, terms: Sequence[Term]) -> set[str]:
        """`X`, `Y` and `Z` among plain numbers and each other are no design matrices."""
        names = {name for term in terms for name in term.free}
        is_plain = all(term.ops <= _SCALAR_OPS for term in terms) and all(name in "abcXYZ" for name in names)
        return (
            {name for name in names if name in "XYZ" and (name, 0) not in self.facts.shapes}
            if is_plain
            else set()
        )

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

    def weight(self, body: Term, variable: Term, weights: dict[str, Term]) -> Term | None:
        is_family = any(part.name == variable.name and part.args for part in find("symbol", body))
        if variable.op != "symbol" or is_family or self.facts.has(key_of(variable), "arbitrary"):
            return None
        if self.laws.of(variable) or self.laws.of(variable, True):
            return None
        return weights.get(variable.name.lower())

    def without_irrelevant(self, term: Term) -> Term:
        """Drop the conditions that a stated conditional independence makes idle."""
        outcome, given = set(term.args[0].args), list(term.args[1].args)
        for statement, origin in self.facts.independences:
            if statement.op != "perp":
                continue
            one, other, known = (set(part.args) for part in statement.args)
            for near, far in ((one, other), (other, one)):
                if outcome <= near and known <= set(given) <= known | far | near and far.intersection(given):
                    given = [item for item in given if item not in far]
                    self.used.append(origin)
        return term.with_args([term.args[0], make("and", *given), *term.args[2:]])


def without_implied(terms: Sequence[Term], facts: Facts) -> list[Term]:
    """Suppose that an event which comes or goes is implied, if it is about a statistic of the others."""
    outcomes = {part.args[0] for part in find("probability", *terms)}
    simpler = {}
    for outcome in outcomes:
        for idle in (item for item in outcome.args if is_statistic(item.args[0].name, facts)):
            kept = make("and", *(item for item in outcome.args if item is not idle))
            if kept in outcomes and (outcome not in simpler or idle.args[0].name in ("~s", "~t")):
                simpler[outcome] = kept
    return [rewrite(term, simpler.get) for term in terms]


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
