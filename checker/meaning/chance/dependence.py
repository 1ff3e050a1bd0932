"""Who is independent of whom, and in what sense. Whatever the text leaves out may be dependent."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import combinations, product

from checker.context.facts import Facts, Origin
from checker.meaning.plan import Plan
from checker.terms.names import cell_name, letter
from checker.terms.term import TRUE, Term, find

NOISES = ("\\epsilon", "\\eta", "\\xi")


class Strength(IntEnum):
    NONE = 0
    UNCORRELATED = 1
    PAIRWISE = 2
    MUTUAL = 3


_STRENGTHS = {
    "independent": Strength.MUTUAL,
    "pairwise independent": Strength.PAIRWISE,
    "uncorrelated": Strength.UNCORRELATED,
}
Said = tuple[Strength, Origin | None]
_UNSAID: Said = (Strength.NONE, None)


def is_statistic(cell: str, facts: Facts) -> bool:
    """Whether it is computed from other variables, by a definition or by the look of its name."""
    defined = {cell_name(name) for op, name in facts.definitions if op == "symbol"}
    return cell in (*defined, "~s", "~t") or cell.startswith(("~\\bar", "~\\hat", "~condition"))


class Dependence:
    """Variables go by the names of their cells. A name paired with itself is about a family's members."""

    def __init__(self, facts: Facts, plan: Plan) -> None:
        self.facts, self.supposed = facts, plan.supposes("independent")
        self.pairs: dict[frozenset[str], Said] = {}
        # Each that is said to be independent, whether or not the text says of what.
        self.singles: dict[str, Said] = {}
        self.indices: dict[str, int] = {}
        self.identical: dict[str, Origin] = {}
        for (name, indices), traits in facts.traits.items():
            if "identical" in traits:
                self.identical[cell_name(name)] = traits["identical"]
            if word := next((word for word in _STRENGTHS if word in traits), None):
                said = _STRENGTHS[word], traits[word]
                if indices:
                    self.pairs[frozenset({cell_name(name)})] = said
                self.singles[cell_name(name)], self.indices[cell_name(name)] = said, indices
        placed: set[str] = set()
        for statement, origin in facts.independences:
            for one, other, strength in _pairs(statement):
                placed |= {one, other}
                if one != other:
                    self.pairs[frozenset((one, other))] = strength, origin
        for one, other in combinations(sorted(self.singles.keys() - placed), 2):
            if self.go_together(one, other):
                self.pairs[frozenset((one, other))] = min(
                    self.singles[one], self.singles[other], key=lambda said: said[0]
                )

    def go_together(self, one: str, other: str) -> bool:
        """Two samples are independent of each other if each is drawn from a law of its own."""
        families = [frozenset({name}) in self.pairs for name in (one, other)]
        drawn = {cell_name(law.variable.name) for law in self.facts.laws.values()}
        can_pair = self.indices[one] == self.indices[other]
        return not any(families) or {one, other} <= drawn or all(families) and not can_pair

    def said(self, one: str, other: str) -> Said:
        if self.supposed:
            return Strength.MUTUAL, None
        if known := self.pairs.get(frozenset((one, other))):
            return known
        for noise, fitted in ((one, other), (other, one)):
            # Fresh noise is independent of a function that was fitted to the data.
            is_noise = letter(noise[1:]) in NOISES and frozenset({noise}) not in self.pairs
            if is_noise and fitted.startswith("~\\hat") and fitted.endswith(")"):
                return self.singles.get(noise, _UNSAID)
        return _UNSAID

    def holds(self, one: str, other: str, needed: Strength, used: list[Origin]) -> bool:
        strength, origin = self.said(one, other)
        if strength >= needed and origin:
            used.append(origin)
        return strength >= needed


def _pairs(statement: Term) -> Iterator[tuple[str, str, Strength]]:
    if statement.op == "group":
        names = [cell_name(part.name) for part in statement.args]
        yield from ((*pair, _STRENGTHS[statement.name]) for pair in combinations(names, 2))
    elif statement.op == "apart":
        sides = [[cell_name(part.name) for part in side.args] for side in statement.args]
        yield from ((one, other, _STRENGTHS[statement.name]) for one, other in product(*sides))
    elif statement.args[2] is TRUE:
        sides = [[part.name for part in find("cell", side)] for side in statement.args[:2]]
        strength = Strength.PAIRWISE if len(sides[0]) == len(sides[1]) == 1 else Strength.MUTUAL
        yield from ((one, other, strength) for one, other in product(*sides))
