"""Typing random variables: the tags that say how their joint law factors, and the values that they take.

`part:N`: independent of every other part. `root`: of the other roots. `on:NAME`: may depend on that root.
`alone`: a member of an independent family, given whatever else is conditioned on. `paired`: but for the
members of other families at its own index. `apart`: no such family depends on it.
`identical`: all members have one law.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations
from typing import TYPE_CHECKING
from weakref import proxy

from checker.context.facts import Origin, key_of
from checker.meaning.chance.dependence import Dependence, Strength, is_statistic
from checker.meaning.chance.lookup import Laws
from checker.meaning.chance.spreads import spread
from checker.meaning.dimensions import SCALAR, UNIT, ShapeError
from checker.terms.names import NOISE_MARK, cell_name
from checker.terms.term import TRUE, Term, find, integer, make, mul, symbol, walk

if TYPE_CHECKING:
    from checker.meaning.typer import Typer
    from checker.meaning.variables import Typed

# Enough values that no two tails of a count are equal by accident.
_COUNTS = {0, 1, 2, 3, 4}
_THRESHOLDS = ("k", "m", "n", "j")


class Cells:
    def __init__(self, typer: "Typer") -> None:
        self.typer: Typer = proxy(typer)
        self.averages = [
            part
            for part in (*find("expect", *typer.terms), *find("probability", *typer.terms))
            if not any(NOISE_MARK in bound.name for bound in part.args[2:])
        ]
        # By cell, the tags that ask for values on both sides of a threshold.
        self.landmarks: dict[str, frozenset[str]] = {}
        if self.averages:
            self.tie_counts()

    def tie_counts(self) -> None:
        """A count takes more than two values, and can equal the threshold that it is compared with."""
        typer, laws = self.typer, Laws(self.typer.facts, lambda doubt, default: default)
        bound = {v.name for part in self.averages if part.op == "expect" for v in part.args[2:]}
        uses = [part for part in find("symbol", *self.averages) if part.name in bound and not part.args]
        uses += [
            use for part in find("cell", *self.averages) if (use := laws.with_cell(part.name, part.args))
        ]
        tests = find("compare", *self.averages)
        for use in dict.fromkeys(uses):
            law = laws.of(use)
            ends = [end for test in tests if use in test.args for end in test.args if end.name not in bound]
            # Among real numbers a formula never has a given value, so all such events would have one chance.
            formulas = {side for test in tests for side in test.args if side.args and use in walk(side)}
            equations = [test for test in tests if test.name == "=" and not formulas.isdisjoint(test.args)]
            ends += [side for test in equations for side in test.args if side.op == "number"]
            limits = [
                part for part in find("symbol", *ends, *equations) if not part.args and part.name not in bound
            ]
            if law and law.instance:
                is_count = law.is_discrete
            else:
                is_said = any(typer.facts.has(key_of(use), trait) for trait in ("whole", "discrete"))
                is_count = (
                    is_said and bool(ends) or bool(equations) or any(end.name in _THRESHOLDS for end in ends)
                )
            is_free = not law and key_of(use) not in typer.facts.bounds
            if is_free and not is_count and not use.args:
                is_positive = any(typer.facts.has(key_of(use), sign) for sign in ("positive", "nonnegative"))
                ends = [end for end in ends if not (is_positive and end.name.startswith("-"))]
                self.landmarks[cell_name(use.name)] = frozenset(
                    f"near:{end.name}" for end in ends if _is_far(end)
                )
            if not is_count or use.args:
                continue
            support = law.instance.distribution.support if law and law.instance else ()
            is_pair = support[1:] in (("0", "1"), ("-1", "1"))
            values = typer.dimensions.named(cell_name(use.name))
            near = {at + step for end in ends if (at := integer(end)) is not None for step in (-1, 0, 1)}
            counts = _COUNTS | {value for value in near if value >= 0 or not law}
            counts |= {-2, -1} if equations and is_free else set()
            typer.dimensions[values].literals |= set(map(int, support[1:])) if is_pair else counts
            for limit in limits:
                typer.same_values(limit, use)

    def tags(self, target: Term) -> frozenset[str]:
        if self.typer.plan.supposes("independent"):
            return frozenset({"alone"})
        return self.structure.get(target.name, frozenset()) if self.typer.plan.models else frozenset()

    @cached_property
    def needed(self) -> Strength:
        """The weakest kind of independence that this step cannot tell from the full kind."""
        for part in self.averages:
            if part.op == "probability" or part.args[1] is not TRUE:
                break
            inside = spread(part.args[0], [variable.name for variable in part.args[2:]])
            if inside.meetings and inside.degree > 2 or "cell" in part.args[0].ops and inside.degree != 0:
                break
        else:
            return Strength.UNCORRELATED
        widest = max(map(_width, self.averages))
        return Strength.PAIRWISE if widest <= 2 else Strength.MUTUAL

    @cached_property
    def structure(self) -> dict[str, frozenset[str]]:
        dependence, used = Dependence(self.typer.facts, self.typer.plan), self.typer.used
        names = sorted({name for part in self.averages for name in _cells(part, given=True)})

        def apart(one: str, other: str) -> bool:
            return dependence.holds(one, other, self.needed, used)

        parts: list[list[str]] = []
        for name in names:
            linked = [part for part in parts if not all(apart(name, other) for other in part)]
            parts = [part for part in parts if part not in linked]
            parts.append([*(other for part in linked for other in part), name])
        tags: dict[str, set[str]] = {name: set() for name in names}
        members = [name for name in names if apart(name, name)]
        for name in tags.keys() & dependence.identical.keys():
            tags[name].add("identical")
            used.append(dependence.identical[name])
        for at, part in enumerate(parts):
            samples = [name for name in part if apart(name, name)]
            others = [name for name in part if name not in samples]
            if self.mixes(samples, others):
                samples, others = [], part
            for name in samples:
                tags[name] |= {"alone", "paired"} if samples[1:] else {"alone"}
            roots = self.roots(others, dependence)
            for name in others:
                tags[name] |= {f"part:{at}"} if parts[1:] else set()
                tags[name] |= {"apart"} if members and not set(members) & set(part) else set()
                if roots[1:]:
                    tags[name] |= {"root"} if name in roots else {f"on:{root}" for root in roots}
        return {name: frozenset(own) for name, own in tags.items()}

    def roots(self, names: list[str], dependence: Dependence) -> list[str]:
        """Only one independent group can be drawn as such: the one that the step takes apart the most."""
        groups = [
            _clique(name, names, partial(dependence.holds, needed=self.needed, used=[])) for name in names
        ]
        # For two, pairwise independence is all that there is.
        groups += [
            list(pair) for pair in combinations(names, 2) if dependence.said(*pair)[0] >= Strength.PAIRWISE
        ]
        averaged = [_cells(part, given=True) for part in self.averages]

        def origins(group: list[str]) -> list[Origin]:
            return [origin for pair in combinations(group, 2) if (origin := dependence.said(*pair)[1])]

        def merit(group: list[str]) -> tuple[int, int, int]:
            alone = sum({name} in averaged for name in group)
            return alone, len(group), max(map(self.typer.facts.seniority, origins(group)), default=0)

        chosen = max((group for group in groups if group[1:]), key=merit, default=[])
        self.typer.used.extend(origins(chosen))
        return chosen

    def mixes(self, samples: list[str], others: list[str]) -> bool:
        """Whether a mean averages over what may depend on its members, or anything is given a statistic."""
        statistics = {name for name in others if is_statistic(name, self.typer.facts)}
        for part in self.averages:
            if statistics & {one.name for one in find("cell", part.args[1])} and set(samples) & _cells(
                part, False
            ):
                return True
        return any(
            not _cells(part, given=False).isdisjoint(others)
            and not _cells(part, given=True).isdisjoint(samples)
            for part in self.averages
            if part.op == "expect"
        )


def _is_far(threshold: Term) -> bool:
    return threshold.op == "number" and abs(Fraction(threshold.name)) > 2


def _clique(first: str, names: list[str], apart: Callable[[str, str], bool]) -> list[str]:
    clique = [first]
    for name in names:
        if name != first and all(apart(name, other) for other in clique):
            clique.append(name)
    return clique


def _cells(average: Term, given: bool) -> set[str]:
    found = {part.name for part in find("cell", average.args[1])} if given else set()
    if average.op == "probability":
        return found | {part.name for part in find("cell", average.args[0])}
    return found | {v.name if v.op == "cell" else cell_name(v.name) for v in average.args[2:]}


def _width(average: Term) -> int:
    """How many variables it is about. A family counts as many."""
    names = _cells(average, given=True)
    members = {
        (part.name if part.op == "cell" else cell_name(part.name), part.args)
        for part in walk(*average.args[:2])
        if part.op in ("cell", "symbol")
    }
    members = {member for member in members if member[0] in names}
    is_open = not average.ops.isdisjoint({"sum", "product", "each", "mean"})
    return len(members) + 3 * (is_open and any(indices for _, indices in members))


def noise(typer: "Typer", term: Term) -> "Typed":
    """A variable less its mean. Its arguments are its name, a normal of its variance, and more cumulants."""
    marker, normal, *higher = term.args
    shape = typer.variables.shape(marker)
    variance, own = typer.visit(normal.args[2])
    if shape[1] != UNIT or own != SCALAR == shape:
        raise ShapeError(f"the shapes of `{marker.name}` and its variance do not fit")
    if own == SCALAR != shape:
        variance = mul(variance, make("identity", typer.dimensions.term(shape[0])))
    for axis in own if own != SCALAR else ():
        typer.dimensions.require(shape[0], axis, f"the variance of `{marker.name}`")
    values = make("points", *map(typer.dimensions.term, shape))
    cell = make("cell", values, *typer.variables.slots(symbol(marker.name, *marker.indices)), name=term.name)
    cumulants = [typer.scalar(part, "a moment") for part in higher]
    return make("outcome", cell, variance, *cumulants, name=term.name, tags=term.tags), shape
