"""Expectations of polynomials, from the stated moments.

A variable becomes its mean plus a `noise`, which has mean zero and is independent of every other. That is
exact as long as the body has no higher degree than the known moments reach.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import floor

from checker.context.facts import Origin, key_of
from checker.meaning.chance.dependence import NOISES, Dependence, Strength
from checker.meaning.chance.lookup import Known, Laws
from checker.meaning.chance.spreads import Spread, spread
from checker.meaning.matching import definitions_for
from checker.meaning.reading.probability import cell
from checker.terms.names import NOISE_MARK, cell_name, letter
from checker.terms.substitution import substitute
from checker.terms.term import (
    BINDERS,
    MINUS_ONE,
    TRUE,
    ZERO,
    Term,
    add,
    find,
    make,
    mul,
    offset_form,
    rewrite,
    sub,
    symbol,
)

MAX_DEGREE = 6
_MAX_JOINT = 4


def replaced(root: Term, names: Collection[str], value: Callable[[Term], Term | None]) -> Term:
    """Replace each use of the names that nothing inside binds again."""

    def rule(term: Term) -> Term | None:
        if term.free.isdisjoint(names):
            return term
        if term.op == "symbol" and term.name in names:
            return value(term) or term
        bound = term.args[2:] if term.op == "expect" else term.args[:1] if term.op in BINDERS else ()
        left = set(names) - {variable.name for variable in bound}
        if len(left) == len(names):
            return None
        if term.op != "expect":
            variable, domain, body = term.args
            return term.with_args([variable, replaced(domain, names, value), replaced(body, left, value)])
        given = (replaced(item, names if item.op == "takes" else left, value) for item in term.args[1].args)
        return term.with_args([replaced(term.args[0], left, value), make("and", *given), *bound])

    return rewrite(root, rule)


def uses_of(names: Collection[str], *terms: Term) -> list[Term]:
    found: dict[Term, None] = {}
    for term in terms:
        replaced(term, names, lambda use: found.setdefault(use))
    return list(found)


def covariance(one: Term, other: Term, average: Callable[[Term], Term]) -> Term:
    return average(make("outer", sub(one, average(one)), sub(other, average(other))))


@dataclass
class Moments:
    laws: Laws
    dependence: Dependence
    # The names that are random in this step.
    random: set[str]
    used: list[Origin]

    def law_of(self, use: Term, present: Collection[str]) -> Known | None:
        """The conditional law if what it is conditional on is `present`, and else the marginal one."""
        marginal, conditional = self.laws.of(use), self.laws.of(use, conditional=True)
        if marginal and marginal.instance and marginal.covariances:
            # A joint law says all that a conditional moment could.
            return marginal
        if conditional and (not marginal or any(cell_name(one.name) in present for one in conditional.given)):
            return conditional
        whole = None if marginal or use.args else self.as_sample(use)
        return marginal or whole

    def as_sample(self, vector: Term) -> Known | None:
        """A vector of errors, each of which has the same law."""
        law = self.laws.stated(vector)
        member = law and len(law.variable.args) == 1 and self.laws.of(law.variable)
        if not law or not member or member.cumulants[0] is not ZERO or not (variance := member.cumulants[1]):
            return None
        name = cell_name(vector.name)
        needed = Strength.MUTUAL if member.is_normal else Strength.UNCORRELATED
        is_plain = not self.laws.is_vector(law) and law.variable.args[0].name not in variance.free
        if not is_plain or not self.dependence.holds(name, name, needed, self.used):
            return None
        instance = member.instance if member.is_normal else None
        return replace(member, cumulants=(ZERO, mul(variance, make("identity"))), instance=instance)

    def parents(self, law: Known) -> set[str]:
        return {name for part in law.parameters for name in part.free if name in self.random}

    def leaves(self, inside: Spread, uses: Sequence[Term], given: Term) -> dict[str, list[Known]]:
        """By name, the variables that can be averaged out first, whatever the others turn out to be."""
        conditions = find("cell", given) + [cell(use) for use in uses_of(self.random, *_tests(given))]
        present = {cell_name(name) for name in inside.names} | {one.name for one in conditions}
        found: dict[str, list[Known | None]] = {}
        for use in uses:
            found.setdefault(use.name, []).append(self.law_of(use, present))
        known = {name: list(filter(None, laws)) for name, laws in found.items() if all(laws)}
        for law in [law for laws in known.values() for law in laws]:
            for other, _ in law.covariances:
                if found.get(other.name) == [None]:
                    known[other.name] = [Known(other, law.origin, (None, None), None, (), ())]
        parents = {name: set().union(*map(self.parents, laws)) for name, laws in known.items()}
        ancestors = {parent for name in known for parent in parents[name] - {name}}
        needed = _needed(inside, given)
        leaves = {
            name: laws
            for name, laws in known.items()
            if name not in ancestors and all(self.ignores(law, conditions, len(laws)) for law in laws)
        }
        while True:
            tied = {
                name
                for pair in inside.meetings
                for name in pair & leaves.keys()
                if not self.is_clear(name, min(pair - {name}, default=name), leaves, parents, needed, uses)
            }
            if not tied:
                return leaves
            leaves = {name: laws for name, laws in leaves.items() if name not in tied}

    def ignores(self, law: Known, conditions: Sequence[Term], count: int) -> bool:
        """Whether the law still holds under these conditions."""
        own = cell(law.variable)
        stated = {cell(part) for part in find("symbol", *law.parameters)}
        if any(one.name == own.name for one in stated) and (
            count > 1 or not stated >= set(conditions) != set()
        ):
            return False
        is_noise = letter(law.variable.name) in NOISES and law.cumulants[0] is ZERO
        is_noise &= not self.laws.facts.has(key_of(law.variable), "not independent")
        return all(
            one in stated
            or one.name != own.name
            and (
                self.dependence.holds(own.name, one.name, Strength.PAIRWISE, self.used)
                # Noise is meant at each value of the inputs.
                or is_noise
                and letter(one.name[1:]) == "x"
                and not any(self.laws.facts.defines(name) for name in ("x", "X", "\\mathbf{x}"))
            )
            for one in conditions
        )

    def is_clear(
        self,
        name: str,
        other: str,
        leaves: Mapping[str, list[Known]],
        parents: Mapping[str, set[str]],
        needed: Strength,
        uses: Sequence[Term],
    ) -> bool:
        """Whether the text says enough about how the two vary together."""
        if other != name and other in parents[name] or all(use.name != other for use in uses):
            return True
        if other in leaves:
            laws = [*leaves[name], *leaves[other]] if other != name else leaves[name]
            pairs = [
                pair for pair in combinations(laws, 2) if {law.variable.name for law in pair} == {name, other}
            ]
            is_fixed = not any(index.free for law in laws for index in law.variable.args)
            if pairs and is_fixed and all(self.between(*pair) for pair in pairs):
                is_joint = all(law.is_normal and law.origin is laws[0].origin for law in laws)
                return needed is Strength.UNCORRELATED or is_joint
        if other != name and self.is_innovation(name, other, uses):
            other = name
        return self.dependence.holds(cell_name(name), cell_name(other), needed, self.used)

    def is_innovation(self, name: str, series: str, uses: Sequence[Term]) -> bool:
        """Whether the series is driven by this noise, and is seen only before it."""
        shocks, values = ([use for use in uses if use.name == one] for one in (name, series))
        if any(len(use.args) != 1 for use in (*shocks, *values)):
            return False
        known = next(definitions_for(symbol(series, *shocks[0].args), self.laws.facts), None)
        if known is None or not {name, series} <= known[0].versions[0].written.free:
            return False
        times = [[offset_form(use.args[0]) for use in group] for group in (shocks, values)]
        return all(now[0] is then[0] and then[1] < now[1] for now in times[0] for then in times[1])

    def between(self, one: Known, other: Known) -> Term | None:
        """The stated covariance of the two."""
        if direct := dict(one.covariances).get(other.variable):
            return direct
        turned = dict(other.covariances).get(one.variable)
        return make("transpose", turned) if turned and self.laws.is_vector_use(one.variable) else turned

    def polynomial(self, body: Term, leaves: Mapping[str, list[Known]]) -> dict[str, list[Known]]:
        """Those of the leaves whose known moments are all that the body needs."""
        chosen = {}
        for name, laws in leaves.items():
            degree = spread(body, {name}).degree
            reach = min(MAX_DEGREE if law.is_normal else len(law.cumulants) for law in laws)
            tells = any(
                law.cumulants[0] or degree >= 2 and law.cumulants[1] or self.is_tied(law, leaves)
                for law in laws
            )
            if degree < reach + 1 and tells:
                chosen[name] = laws
        dropped = [law for name, laws in leaves.items() if name not in chosen for law in laws]
        is_torn = any(
            self.between(law, other) for law in dropped for laws in chosen.values() for other in laws
        )
        return {} if is_torn or spread(body, chosen).degree > MAX_DEGREE else chosen

    def is_tied(self, law: Known, leaves: Mapping[str, list[Known]]) -> bool:
        return any(self.between(law, other) for laws in leaves.values() for other in laws)

    def average(self, body: Term, chosen: Mapping[str, list[Known]]) -> Term:
        """The body with these variables averaged out."""
        degree = floor(spread(body, chosen).degree)
        laws = [law for known in chosen.values() for law in known]
        orders = {name: floor(spread(body, {name}).degree) for name in chosen}
        values = self.values(laws, degree, orders, _height(body))
        return over_noise(replaced(body, chosen, values.get), values.values())

    def values(
        self, laws: Sequence[Known], degree: int, orders: Mapping[str, int], height: int
    ) -> dict[Term, Term]:
        """Each variable as its mean plus noises. Those with stated covariances share some."""
        self.used += [law.origin for law in laws]
        tied = [law for law in laws if any(self.between(law, other) for other in laws)] if degree > 1 else []
        values = {law.variable: _moment(law, 0) for law in laws}
        # Gaussian elimination on the covariances: each step takes out what one variable explains.
        rest = {
            (one.variable, other.variable): _moment(one, 1) if one is other else self.between(one, other)
            for one in tied
            for other in tied
        }
        for law in laws if degree > 1 else ():
            own, is_tied = law.variable, law in tied
            order = degree if is_tied else orders[own.name]
            if order < 2:
                continue
            variance = rest[own, own] if is_tied else _moment(law, 1)
            assert variance is not None
            noise = _noise(law, variance, order, degree, height)
            values[own] = _plus(values[own], noise)
            later = [other.variable for other in tied[tied.index(law) + 1 :]] if is_tied else []
            for one in later:
                if (shared := rest[one, own]) is None:
                    continue
                is_vector = self.laws.is_vector_use(own)
                slope = (
                    mul(shared, make("power", variance, MINUS_ONE))
                    if is_vector
                    else make("div", shared, variance)
                )
                values[one] = _plus(values[one], mul(slope, noise))
                for other in later:
                    if across := rest[own, other]:
                        rest[one, other] = sub(rest[one, other] or ZERO, mul(slope, across))
        return values

    def as_normals(self, terms: Sequence[Term], degree: int) -> list[Term] | None:
        """The terms in independent normal noises, if all their variables are jointly normal."""
        height = max(map(_height, terms))
        for _ in range(_MAX_JOINT):
            uses = uses_of(self.random, *terms)
            if not uses:
                return list(terms)
            together = spread(make("apply", add(*terms)), self.random)
            leaves = self.leaves(together, uses, TRUE)
            laws = [law for known in leaves.values() for law in known]
            for law in laws:
                mean, variance = law.cumulants[:2]
                if not law.is_normal or not mean or not variance:
                    return None
                if spread(mean, self.random).degree > 1 or not variance.free.isdisjoint(self.random):
                    return None
            if not laws:
                return None
            values = self.values(laws, degree, dict.fromkeys(leaves, degree), height)
            terms = [replaced(term, leaves, values.get) for term in terms]
        return None

    def conditioned(self, body: Term, observed: Sequence[tuple[Term, Term]]) -> Term | None:
        """The mean of a polynomial in normals, given the values of some linear functions of them.

        Moving each noise by its regression on the surprise gives a draw from the conditional law.
        """
        degree = spread(body, self.random).degree
        if degree > MAX_DEGREE or any(spread(one, self.random).degree != 1 for one, _ in observed):
            return None
        before = set(find("noise", body))
        normals = self.as_normals([body, *(one for one, _ in observed)], max(2, floor(degree)))
        if normals is None:
            return None
        noises = [noise for noise in find("noise", *normals) if noise not in before]

        def average(term: Term) -> Term:
            return over_noise(term, noises)

        for _, value in observed:
            seen = normals.pop(1)
            surprise = mul(make("power", covariance(seen, seen, average), MINUS_ONE), sub(value, seen))
            normals = [
                add(term, mul(covariance(term, seen, average), surprise))
                if at
                else _moved(term, noises, seen, surprise)
                for at, term in enumerate(normals)
            ]
        return average(normals[0])


def _moved(body: Term, noises: Sequence[Term], seen: Term, surprise: Term) -> Term:
    names = {noise.name for noise in noises}

    def rule(term: Term) -> Term | None:
        if term.op == "expect" and any(bound.name in names for bound in term.args[2:]):
            return term
        if term.op != "noise" or term.name not in names:
            return None
        return add(term, mul(over_noise(make("outer", term, seen), noises), surprise))

    return rewrite(body, rule)


def over_noise(body: Term, values: Iterable[Term]) -> Term:
    """The mean of the body over the noises that these values hold."""
    names = dict.fromkeys(noise.name for noise in find("noise", *values))
    return make("expect", body, TRUE, *(make("cell", name=name) for name in names)) if names else body


def _tests(given: Term) -> list[Term]:
    return [item for item in given.args if "takes" not in item.ops]


def _needed(inside: Spread, given: Term) -> Strength:
    if inside.degree <= 2 and given is TRUE:
        return Strength.UNCORRELATED
    is_pair = len(inside.members) <= 2 and all(member for _, member in inside.members)
    return Strength.PAIRWISE if is_pair and given is TRUE else Strength.MUTUAL


def _height(body: Term) -> int:
    """Nested expectations need noises of their own."""
    return 1 + max((int(noise.name.split(NOISE_MARK)[1]) for noise in find("noise", body)), default=0)


def _moment(law: Known, at: int) -> Term:
    """The mean or the variance. One that the text leaves open is that of any variable."""
    use = law.variable
    given = make("and", *(make("takes", cell(one), one) for one in law.given))

    def average(term: Term) -> Term:
        return make("expect", term, given, symbol(use.name))

    return law.cumulants[at] or (covariance(use, use, average) if at else average(use))


def _plus(mean: Term, noise: Term) -> Term:
    return noise if mean is ZERO else add(mean, noise)


def _noise(law: Known, variance: Term, order: int, degree: int, height: int) -> Term:
    use = law.variable
    marker = make("named", ZERO, *use.args, name=use.name)
    higher = () if law.is_normal else filter(None, law.cumulants[2:order])
    return make(
        "noise",
        marker,
        # It ties the shape of the variance to that of the variable.
        make("normal", marker, marker, variance),
        *higher,
        name=f"~{use.name}{NOISE_MARK}{height}",
        tags=frozenset({f"order:{order}", f"degree:{degree}"}),
    )


def standardised(variable: Term, mean: Term | None, variance: Term | None) -> Term:
    """Any random variable, shifted and scaled to have these moments."""
    name = symbol(variable.name)
    centre = make("expect", variable, TRUE, name)
    gap = sub(variable, centre)
    if variance:
        own = make("cholesky", make("expect", make("outer", gap, gap), TRUE, name))
        gap = mul(make("cholesky", variance), make("power", own, MINUS_ONE), gap)
    return add(mean or centre, gap)


def of_one_normal(variable: Term, mean: Term, variance: Term, body: Term) -> Term:
    """The mean of the body where a bound variable is normal."""
    degree = spread(body, {variable.name}).degree
    if degree > MAX_DEGREE or any(use is not variable for use in uses_of({variable.name}, body)):
        drawn = standardised(variable, mean, variance)
        return make("expect", substitute(body, {variable: drawn}), TRUE, variable)
    law = Known(variable, Origin("", None), (mean, variance), None, (), ())
    value = (
        _plus(mean, _noise(law, variance, floor(degree), floor(degree), _height(body)))
        if degree >= 2
        else mean
    )
    return over_noise(replaced(body, {variable.name}, lambda use: value), [value])
