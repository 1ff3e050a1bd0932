"""How random variables meet in a term: its degree in each, and which of them it multiplies together."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import reduce
from math import inf

from checker.terms.term import Term, integer

# Linear in all their arguments together, and in each of them.
_LINEAR = frozenset(
    {"add", "neg", "transpose", "trace", "total", "diag", "tuple", "row", "column", "entry", "cases"}
)
_MULTILINEAR = frozenset({"mul", "hadamard", "outer", "inner"})
_SUMS = frozenset({"sum", "mean", "each", "integral", "derivative"})
# A name, and which member of its family it is. None stands for several.
Member = tuple[str, Term | None]


@dataclass(frozen=True)
class Spread:
    members: frozenset[Member] = frozenset()
    # Infinite where the term is no polynomial.
    degree: float = 0
    # Pairs of names whose joint law matters. A name meets itself if two members of its family do.
    meetings: frozenset[frozenset[str]] = frozenset()

    @property
    def names(self) -> set[str]:
        return {name for name, _ in self.members}

    def plus(self, other: "Spread") -> "Spread":
        return Spread(
            self.members | other.members, max(self.degree, other.degree), self.meetings | other.meetings
        )

    def times(self, other: "Spread") -> "Spread":
        met = {
            frozenset((one[0], two[0]))
            for one in self.members
            for two in other.members
            if one != two or one[1] is None
        }
        both = self.plus(other)
        return Spread(both.members, self.degree + other.degree, both.meetings | met)

    def raised(self, power: float) -> "Spread":
        if not self.members or power == 1:
            return self
        return Spread(self.members, self.degree * power, self.times(self).meetings)

    def over(self, index: Term) -> "Spread":
        """Summed over `index`."""
        members = frozenset(
            (name, None if member is None or index.name in member.free - {name} else member)
            for name, member in self.members
        )
        return Spread(members, self.degree, self.meetings)


@dataclass
class _Survey:
    names: frozenset[str]
    done: dict[Term, Spread] = field(default_factory=dict)

    def of(self, term: Term) -> Spread:
        if self.names.isdisjoint(term.free):
            return Spread()
        if term not in self.done:
            self.done[term] = self.rule(term)
        return self.done[term]

    def together(self, terms: Iterable[Term]) -> Spread:
        result = Spread()
        for term in terms:
            result = result.plus(self.of(term))
        return result

    def logarithm(self, term: Term) -> Spread:
        """That of the term's logarithm, which is a polynomial for a normal density."""
        op, args = term.op, term.args
        if self.names.isdisjoint(term.free):
            return Spread()
        if op == "normal" and not self.of(args[2]).members:
            return self.together(args[:2]).raised(2)
        if op == "apply" and term.name == "exp":
            return self.of(args[0])
        if op in ("mul", "div"):
            return reduce(Spread.plus, map(self.logarithm, args))
        if op == "named" or op == "density" or op == "power" and not self.of(args[1]).members:
            return self.logarithm(args[op == "density"])
        if op == "product" and args[0].name not in self.names and not self.of(args[1]).members:
            return self.logarithm(args[2]).over(args[0])
        return self.of(term).raised(inf)

    def rule(self, term: Term) -> Spread:
        op, args = term.op, term.args
        if op == "symbol" and not self.together(args).members:
            return Spread(frozenset({(term.name, term)}), 1)
        if op == "named":
            return self.of(args[0])
        if op == "apply" and term.name == "log":
            return self.logarithm(args[0])
        if op == "density":
            return self.of(args[1])
        if op == "noise":
            # Its k-th cumulant stands for k factors of it.
            cumulants = (args[1].args[2], *args[2:])
            whole = self.together(cumulants)
            degree = max(self.of(part).degree / order for order, part in enumerate(cumulants, 2))
            return Spread(whole.members, degree, whole.meetings)
        if op in _MULTILINEAR:
            result = Spread()
            for arg in args:
                result = result.times(self.of(arg))
            return result
        steering = {"cases": args[1::2], "entry": args[1:], "div": args[1:], "expect": args[1:2]}.get(op, ())
        if op in _SUMS:
            steering = args[:1] if op == "derivative" else args[1:2]
        if not self.together(steering).members:
            if op in _LINEAR or op == "div":
                return self.together(args)
            if op in _SUMS or op == "expect":
                bound = {variable.name for variable in (args[2:] if op == "expect" else args[:1])}
                body = spread(args[0 if op == "expect" else -1], self.names - bound)
                return body if op == "expect" else body.over(args[0])
        if op == "power" and (count := integer(args[1]) or 0) > 0:
            base = args[0]
            is_length = base.op == "bars" or base.op == "norm" and base.name in ("2", "F")
            return self.of(base.args[0] if is_length and not count % 2 else base).raised(count)
        inside = self.together(args)
        if op == "symbol":
            inside = inside.plus(Spread(frozenset({(term.name, None)} if term.name in self.names else ())))
        if op in ("product", "maximum", "minimum"):
            inside = inside.over(args[0])
        elif "each" in term.ops:
            inside = inside.times(inside)
        return Spread(inside.members, inf, inside.times(inside).meetings) if inside.members else inside


def spread(term: Term, names: Collection[str]) -> Spread:
    return _Survey(frozenset(names)).of(term)
