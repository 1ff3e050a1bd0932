"""Equations as rules: one product of an equation is replaced by the rest, wherever it occurs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from checker.proof import domains
from checker.proof.binding import fresh, opened, rebuilt, substitute
from checker.proof.matrices import as_array, inverse_entry, named_array, times
from checker.proof.moves import Move
from checker.proof.polynomial import (
    ONE,
    Atom,
    Monomial,
    Number,
    Poly,
    from_factors,
    is_natural,
    multiplied,
    total,
)
from checker.proof.rational import Factors, quotient, raised
from checker.proof.signs import NONZERO, of_atom, within
from checker.proof.sums import delta, flattened, sum_over, summed
from checker.proof.workspace import GiveUp, note, remembered, spend
from checker.properties.structures import Law
from checker.properties.tags import laws_of

_ROUNDS = 8
# These hold no value that a rule could replace.
_LABELS = frozenset({"dummy", "cell", "pick", "variable", "entry", "range", "points", "values", "wrt"})


@dataclass(frozen=True, eq=False)
class Rule:
    """The sum of `pattern` over `dummies` is `result`, for all values of `variables`."""

    move: Move
    variables: tuple[Atom, ...]
    dummies: tuple[Atom, ...]
    pattern: Monomial
    result: Poly


def rules_from(equation: Poly, variables: Sequence[Atom], move: Move) -> Iterator[Rule]:
    """One rule for each product in `equation = 0`, the longest first."""
    options = []
    for term, size in equation.terms.items():
        dummies, body = flattened(
            term, lambda part: all(d.domain.free.isdisjoint(variables) for d in part.bound)
        )
        if len(body.terms) != 1:
            continue
        ((factors, scale),) = body.terms.items()
        # Dividing by a scalar in an inverted matrix is covered by continuity.
        divisors = {
            part: power
            for part, power in factors
            if part.free.isdisjoint([*dummies, *variables])
            and (move is Move.INVERSE or power < 0 or within(of_atom(part), NONZERO))
        }
        if len(divisors) == len(factors) and factors:
            divisors.pop(
                max(divisors, key=lambda part: (bool(part.names), part.kind == "variable", part.blind))
            )
        pattern = tuple(factor for factor in factors if factor[0] not in divisors)
        needed = equation.free.intersection(variables)
        if pattern and needed <= Poly({pattern: 1}).free:
            result = quotient(Poly({term: size}) - equation, from_factors(divisors) * (size * scale))
            rule = Rule(move, tuple(v for v in variables if v in needed), tuple(dummies), pattern, result)
            options.append((-sum(max(power, -power) for _, power in pattern), Poly({pattern: 1}).blind, rule))
    return (rule for *_, rule in sorted(options, key=lambda option: option[:2]))


@remembered
def _inverse_laws(matrix: Atom) -> list[Rule]:
    array = as_array(matrix)
    side = domains.axis(array.side)
    i, j = fresh(domains.anything()), fresh(domains.anything())
    products = (
        sum_over(side, lambda k: inverse_entry(matrix, i.poly, k) * array.at(k, j.poly)),
        sum_over(side, lambda k: array.at(i.poly, k) * inverse_entry(matrix, k, j.poly)),
    )
    rules = (next(rules_from(each - delta(i.poly, j.poly), (i, j), Move.INVERSE), None) for each in products)
    return [rule for rule in rules if rule and len(rule.pattern) > 1]


@remembered
def _orthonormal_laws(one: Atom, other: Atom) -> list[Rule]:
    rows, columns = one.args[:2]
    first, second = (named_array(owner.poly, rows, columns) for owner in (one, other))
    i, j = fresh(domains.anything()), fresh(domains.anything())
    equations = []
    if ONE in (rows, columns):
        is_family = Law.ORTHONORMAL in laws_of(one.tags) and one.args[2:] and one.args[:-1] == other.args[:-1]
        if one is other or is_family:
            inner = sum_over(domains.axis(rows * columns), lambda k: first.along(k) * second.along(k))
            equations.append(inner - delta(one.args[-1], other.args[-1]))
    elif one is other and Law.ORTHONORMAL in laws_of(one.tags):
        is_wide = ((columns - rows).number or 0) > 0
        for array in (
            [first, first.transposed] if rows == columns else [first.transposed if is_wide else first]
        ):
            gram = times(array.transposed, array).at(i.poly, j.poly)
            equations.append(gram - delta(i.poly, j.poly))
    rules = (next(rules_from(equation, (i, j), Move.ORTHONORMAL), None) for equation in equations)
    return [rule for rule in rules if rule]


@remembered
def _idempotent_laws(owner: Atom) -> list[Rule]:
    matrix = named_array(owner.poly, *owner.args[:2])
    i, j = fresh(domains.anything()), fresh(domains.anything())
    equation = times(matrix, matrix).at(i.poly, j.poly) - matrix.at(i.poly, j.poly)
    return list(rules_from(equation, (i, j), Move.IDEMPOTENT))[:1]


def _laws(factors: Factors) -> list[Rule]:
    """The rules that come with the atoms of a product."""
    matrices = dict.fromkeys(part.args[0].only for part in factors if part.kind == "inverse")
    owners = dict.fromkeys(part.args[0].only for part in factors if part.kind == "entry")
    special = [owner for owner in owners if Law.UNIT_LENGTH in laws_of(owner.tags)]
    return [
        *(rule for matrix in matrices for rule in _inverse_laws(matrix)),
        *(
            rule
            for owner in owners
            if Law.IDEMPOTENT in laws_of(owner.tags)
            for rule in _idempotent_laws(owner)
        ),
        *(rule for a in special for b in special if a.name == b.name for rule in _orthonormal_laws(a, b)),
    ]


def _candidates(part: Atom) -> list[Poly]:
    """The values that an index of a pattern could have in this atom."""
    found = [dummy.poly for dummy in sorted(part.free, key=lambda dummy: dummy.rank)]
    stack = [part]
    while stack:
        inner = stack.pop()
        if not inner.bound and inner.kind not in ("dummy", "pick"):
            found += [arg for arg in inner.args if not arg.atom or arg.atom.kind in ("pick", "variable")]
            stack += [nested for arg in inner.args for nested in arg.atoms]
    return list(dict.fromkeys(found))


def _matches(
    rule: Rule, pattern: Monomial, left: Factors, dummies: Sequence[Atom], values: dict[Atom, Poly]
) -> Iterator[tuple[dict[Atom, Poly], Factors]]:
    """Each way to take the pattern out of a product: the values of its indices, and the factors left."""
    if not pattern:
        yield values, left
        return
    wanted, power = max(pattern, key=lambda factor: len(factor[0].free & values.keys()))
    rest = tuple(factor for factor in pattern if factor[0] is not wanted)
    unknown = [index for index in (*rule.dummies, *rule.variables) if index in wanted.free - values.keys()]

    def fits(index: Atom, value: Poly) -> bool:
        if index in rule.dummies:
            return value.atom in dummies and value.only.domain is index.domain
        return index.domain.kind == "anything" or domains.contains(index.domain, value)

    for part, own in left.items():
        if part.head != wanted.head or part.names < wanted.names or own / power < 1:
            continue
        if part.kind in ("entry", "inverse") and part.args[0].only.head != wanted.args[0].only.head:
            continue
        offered = _candidates(part) if unknown else []
        for choice in product(*([value for value in offered if fits(index, value)] for index in unknown)):
            spend(1)
            chosen = values | dict(zip(unknown, choice, strict=True))
            try:
                found = substitute(wanted.poly, chosen) == part.poly
            except GiveUp:
                continue
            if found:
                yield from _matches(rule, rest, {**left, part: own - power}, dummies, chosen)


def _applied(rule: Rule, factors: Factors, dummies: list[Atom]) -> Poly | None:
    for values, left in _matches(rule, rule.pattern, factors, dummies, {}):
        used = [values[dummy].only for dummy in rule.dummies]
        outside = [
            *(part.poly for part, power in left.items() if power),
            *map(values.__getitem__, rule.variables),
        ]
        if len(set(used)) == len(used) and all(
            value.free.isdisjoint(used) for value in [*outside, rule.result]
        ):
            note(rule.move)
            result = substitute(rule.result, {index: values[index] for index in rule.variables})
            return summed([dummy for dummy in dummies if dummy not in used], from_factors(left) * result)
    return None


def rewritten(value: Poly, rules: Sequence[Rule] = (), rounds: int = _ROUNDS) -> Poly:
    """Apply the rules, and the laws of inverse and orthonormal matrices, at every depth."""
    names = frozenset().union(*(part.names for rule in rules for part, _ in rule.pattern))
    nameless = any(not Poly({rule.pattern: 1}).atoms[0].names for rule in rules)

    def may_change(part: Atom) -> bool:
        return nameless or "inverse" in part.kinds or not names.isdisjoint(part.names) or _has_basis(part)

    for _ in range(rounds):
        earlier, value = value, _once(value, rules, may_change)
        if value == earlier or not value:
            break
    return value


@remembered
def _has_basis(part: Atom) -> bool:
    inside = (inner for arg in part.args for inner in arg.atoms)
    return not laws_of(part.tags).isdisjoint((Law.UNIT_LENGTH, Law.IDEMPOTENT)) or any(
        map(_has_basis, inside)
    )


def _once(value: Poly, rules: Sequence[Rule], may_change: Callable[[Atom], bool]) -> Poly:
    def inside(part: Atom, power: Number) -> Poly:
        if not may_change(part) or part.kind in _LABELS and is_natural(power):
            return part**power
        if not is_natural(power):
            return raised(_once(part.poly, rules, may_change), power)
        dummies, args = opened(part)
        changed = [_once(arg, rules, may_change) for arg in args]
        return part**power if changed == args else raised(rebuilt(part, changed, dummies), power)

    def at(term: Monomial) -> Poly:
        if not any(may_change(part) for part, _ in term):
            return Poly({term: 1})
        dummies, body = flattened(term, may_change)
        if len(body.terms) != 1:
            return Poly({term: 1})
        ((flat, size),) = body.terms.items()
        factors = dict(flat)
        for rule in (*_laws(factors), *rules):
            if (result := _applied(rule, factors, dummies)) is not None:
                return result * size
        changed = multiplied(inside(part, power) for part, power in flat) * size
        return Poly({term: 1}) if changed == body else summed(dummies, changed)

    return total(at(term) * size for term, size in value.terms.items())
