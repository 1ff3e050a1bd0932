"""One expectation, with every stated law put to use. What the text leaves open stays a general one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from checker.meaning.chance import events
from checker.meaning.chance.lookup import Known
from checker.meaning.chance.moments import Moments, covariance, over_noise, replaced, standardised, uses_of
from checker.meaning.chance.spreads import spread
from checker.meaning.plan import Plan
from checker.meaning.reading.distributions import Instance
from checker.meaning.reading.families import BY_NAME
from checker.meaning.reading.probability import cell
from checker.terms.term import HALF, ONE, TRUE, Term, add, apply, find, make, mul, sub, symbol

Unfold = Callable[[Sequence[Term]], list[Term]]
# Each round averages out one generation of a hierarchical model.
_MAX_ROUNDS = 5


@dataclass
class Averaging:
    moments: Moments
    plan: Plan
    unfold: Unfold
    # The step tells cases apart, so a point may lie outside a support.
    strictly: bool

    def mean(self, body: Term, given: Term, variables: Sequence[Term], named: bool) -> Term:
        """`named`: the text lists the variables, so no others are averaged over."""
        names = {variable.name for variable in variables if variable.op == "symbol"}
        random = names if named else {*self.moments.random, *names}
        own = replace(self, moments=replace(self.moments, random=random))
        return own.averaged(body, given, variables)

    def averaged(self, start: Term, given: Term, variables: Sequence[Term]) -> Term:
        random = self.moments.random
        cells = [variable for variable in variables if variable.op == "cell"]
        body = self.with_entries(start)
        if (cells or any("takes" not in item.ops for item in given.args)) and (
            whole := self.of_event(body, given)
        ):
            return whole
        for _ in range(0 if cells else _MAX_ROUNDS):
            if (simpler := self.reduced(body, given)) is None:
                break
            body = simpler
        fixed = {item.args[0]: item.args[1] for item in given.args if item.op == "takes"}
        uses = uses_of(random, body)
        if body is not start and not cells and all(cell(use) in fixed for use in uses):
            names = body.free - start.free | random
            return replaced(body, names, lambda use: fixed.get(cell(use)))
        if not cells and (whole := self.of_normals(body) if given is TRUE else self.conditioned(body, given)):
            return whole
        tests = [item for item in given.args if "takes" not in item.ops]
        left = [symbol(use.name) for use in uses_of(random, body, *tests)]
        kept = list(dict.fromkeys([*(variables if body is start else cells), *left]))
        pinned = {one.name for one in (*cells, *find("cell", given))}
        loose = {v.name for v in kept if v.op == "symbol" and cell(v).name not in pinned and not tests}
        return make("expect", replaced(body, loose, self.scaled), given, *kept)

    def scaled(self, use: Term) -> Term | None:
        law = self.moments.laws.of(use)
        if law is None or not any(law.cumulants) or self.moments.parents(law):
            return None
        self.moments.used.append(law.origin)
        return standardised(use, *law.cumulants[:2])

    def with_entries(self, body: Term) -> Term:
        """`x_i`, where it is `x` that has a law."""

        def entry(use: Term) -> Term | None:
            whole = self.moments.laws.whole(use)
            wholes.update([whole.name] if whole else [])
            return whole and make("entry", whole, use.args[-1])

        wholes: set[str] = set()
        body = replaced(body, self.moments.random, entry)
        self.moments.random.update(wholes)
        return body

    def reduced(self, body: Term, given: Term) -> Term | None:
        """The body with some of its variables averaged out, if their laws allow it."""
        moments, random = self.moments, self.moments.random
        fixed = {item.args[0] for item in given.args if item.op == "takes"}
        uses = [use for use in uses_of(random, body) if cell(use) not in fixed]
        if not uses:
            return None
        inside = spread(body, random)
        leaves = moments.leaves(inside, uses, given)
        chosen = moments.polynomial(body, leaves)
        is_lone = len(uses) == 1 and self.plan.explicit
        for laws in leaves.values() if is_lone or not chosen else ():
            if (
                len(laws) == 1
                and not moments.is_tied(laws[0], leaves)
                and (exact := self.exactly(body, laws[0]))
            ):
                return exact
        return moments.average(body, chosen) if chosen else None

    def conditioned(self, body: Term, given: Term) -> Term | None:
        observed = [pair for pair in map(self.observed, given.args) if pair]
        if len(observed) < len(given.args):
            return None
        drawn = {
            use.name for use in find("symbol", *(one for one, _ in observed)) if self.moments.law_of(use, ())
        }
        return replace(self.moments, random=self.moments.random | drawn).conditioned(body, observed)

    def observed(self, item: Term) -> tuple[Term, Term] | None:
        """What a condition is about, and the value that it gives it."""
        if item.op == "compare" and item.name == "=" and item.args[1].free.isdisjoint(self.moments.random):
            return item.args[0], item.args[1]
        if item.op != "takes":
            return None
        target, value = item.args
        if item.tags:
            return value, value
        names = (value.name, value.name.upper(), target.name[1:].upper(), target.name[1:])
        for name in (name for name in names if name and cell(symbol(name)).name == target.name):
            if (known := self.unfold([symbol(name, *target.args)])[0]).op == "named":
                return known, self.unfold([value])[0]
        variable = self.moments.laws.with_cell(target.name, target.args)
        return (variable, value) if variable else None

    def exactly(self, body: Term, law: Known) -> Term | None:
        """A sum or an integral against the density."""
        use, instance = law.variable, law.instance
        if (
            instance is None
            or not use.free - {use.name} <= body.free
            or (use.name, use) not in spread(body, {use.name}).members
        ):
            return None
        if use.args and law.cumulants[1] and "identity" in law.cumulants[1].ops:
            return None
        factors = body.args if body.op == "mul" else (body,)
        tests = [factor.args[0] for factor in factors if factor.op == "indicator"]
        bounds = events.bounds_of(make("and", *tests), {use.name}, [use]) if tests else None
        if bounds and (bounds.subject is not use or bounds.negated and len(factors) > 1):
            bounds = None
        if bounds:
            body = mul(*(factor for factor in factors if factor.op != "indicator"))
        variable = symbol(f"#{use.name}") if use.args or bounds else use
        body = replaced(body, {use.name}, lambda _: variable)
        total = events.average_within(
            instance, variable, body, bounds.limits if bounds else (), self.strictly
        )
        is_cheap = total and (
            "integral" not in total.ops or total.op != "integral" and "integral" in body.ops
        )
        if total is None or not (self.plan.explicit or is_cheap and (bounds or "infinity" not in total.ops)):
            return None
        self.moments.used.append(law.origin)
        return sub(ONE, total) if bounds and bounds.negated else total

    def of_event(self, body: Term, given: Term) -> Term | None:
        """A mean under conditions that are all about one variable with a law, as a quotient."""
        moments, conditions = self.moments, given.args
        if "each" in given.ops | body.ops:
            return None
        named = [moments.laws.with_cell(one.name, one.args) for one in find("cell", body, *conditions)]
        tests = [item for item in conditions if item.op != "takes"]
        uses = {*named, *uses_of(moments.random, body, *tests)}
        use = uses.pop() if len(uses) == 1 else None
        law = use and moments.laws.of(use)
        if not use or not law or moments.parents(law) or not law.is_discrete and named:
            return None

        def as_test(term: Term) -> Term:
            if term.op == "takes":
                return make("compare", use, term.args[1], name="=")
            return term.with_args(map(as_test, term.args)) if "takes" in term.ops else term

        happens = [make("indicator", as_test(item)) for item in conditions]
        factors = map(as_test, body.args if body.op == "mul" else (body,))
        above = self.exactly(mul(*factors, *happens), law)
        below = self.exactly(mul(*happens), law) if happens else ONE
        return above and below and (make("div", above, below) if happens else above)

    def of_normals(self, body: Term) -> Term | None:
        """The chance that a linear function of normals lies within bounds, or the mean of its exponential."""
        moments = self.moments
        bounds = events.bounds_of(body.args[0], moments.random, ()) if body.op == "indicator" else None
        subject = (
            bounds.subject if bounds else body.args[0] if body.op == "apply" and body.name == "exp" else None
        )
        if subject is None or spread(subject, moments.random).degree != 1:
            return None
        before = set(find("noise", subject))
        normals = moments.as_normals([subject], 2)
        if normals is None:
            return None
        (linear,) = normals
        noises = [noise for noise in find("noise", linear) if noise not in before]
        mean = over_noise(linear, noises)
        variance = covariance(linear, linear, lambda term: over_noise(term, noises))
        if bounds is None:
            return apply("exp", add(mean, mul(HALF, variance)))
        law = Instance(BY_NAME["normal"], (mean, variance))
        chance = events.average_within(law, symbol("#normal"), ONE, bounds.limits, False)
        return sub(ONE, chance) if chance and bounds.negated else chance
