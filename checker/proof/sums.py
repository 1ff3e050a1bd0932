"""Sums and integrals in normal form.

A `sum` atom holds one product whose factors are all linked by its dummies. Everything else is taken out,
so two ways of bracketing or ordering the same sums give the same atoms.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction

from checker.proof import axes, domains
from checker.proof.binding import binder, builds, canonical_order, fresh, opened, rebuilt, substitute
from checker.proof.moves import Move
from checker.proof.polynomial import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    atom,
    constant,
    inner_atoms,
    is_natural,
    leading,
    multiplied,
    total,
)
from checker.proof.rational import Factors, tidy
from checker.proof.signs import NONNEGATIVE, NONZERO, sign, within
from checker.proof.workspace import GiveUp, current, note

_MAX_END_TERMS = 6


def delta(one: Poly, other: Poly) -> Poly:
    """1 where they are equal, and 0 elsewhere."""
    ours, theirs = one.atom, other.atom
    if ours and theirs and ours.kind == theirs.kind == "place" and ours.args[0] == theirs.args[0]:
        first = delta(ours.args[1], theirs.args[1])
        return first and first * delta(ours.args[2], theirs.args[2])
    gap = tidy(one - other)
    if not gap or within(sign(gap), NONZERO):
        return ZERO if gap else ONE
    return atom("delta", gap * (Fraction(1) / gap.terms[leading(gap)]), tags=frozenset({"binary"})).poly


def solved(gap: Poly, unknown: Atom) -> Poly | None:
    """The value of an atom at which `gap` is zero, if it stands there alone and only once."""
    size = gap.terms.get(((unknown, 1),))
    if size is None:
        return None
    value = unknown.poly - gap * (Fraction(1) / size)
    return None if unknown in inner_atoms(value) else value


def sum_over(domain: Atom, body: Callable[[Poly], Poly]) -> Poly:
    if (listed := domains.members(domain)) is not None:
        return total(map(body, listed))
    if domain.kind == "range" and domain.args[0] == ONE and (length := axes.structure(domain.args[1])):
        return _over_parts(length, body)
    dummy = fresh(domain)
    value = body(dummy.poly)
    if domain.kind != "range" or not domains.is_finite(domain):
        return summed([dummy], value)
    return total(_from_one(dummy, part) for part in value.parts())


def _over_parts(length: Atom, body: Callable[[Poly], Poly]) -> Poly:
    note(Move.BLOCKS)

    def inner(first: Poly, size: Poly) -> Poly:
        return sum_over(domains.axis(size), lambda second: body(axes.place(length.poly, first, second)))

    if length.kind == "pairs":
        return sum_over(domains.axis(length.args[0]), lambda first: inner(first, length.args[1]))
    return total(inner(constant(at), size) for at, size in enumerate(length.args))


def _from_one(dummy: Atom, body: Poly) -> Poly:
    """Any range, as sums from 1 to a bare size and a few end terms."""
    low, high = dummy.domain.args
    offsets = [
        index.offset
        for part in inner_atoms(body)
        if part.kind in ("variable", "pick", "entry", "cell") and dummy in part.free
        for index in part.args
        if (index - index.offset).atom is dummy
    ]
    shift = min(offsets, default=1 - low.offset if current().shifts_sums else 0)
    if dummy not in body.free or low == ONE and not shift and (not high.offset or high.number is not None):
        return summed([dummy], body)

    def up_to(end: Poly) -> Poly:
        base, extra = end - end.offset, end.offset
        if not isinstance(extra, int) or abs(extra) > _MAX_END_TERMS or not within(sign(base), NONNEGATIVE):
            raise GiveUp("the end of a range is not a size")
        index = fresh(domains.axis(base))
        steps = range(1, extra + 1) if extra > 0 else range(extra + 1, 1)
        ends = total(substitute(body, {dummy: base + step - shift}) for step in steps)
        main = summed([index], substitute(body, {dummy: index.poly - shift})) if base else ZERO
        return main + (ends if extra > 0 else -ends)

    try:
        result = up_to(high + shift) - up_to(low - 1 + shift)
    except GiveUp:
        return summed([dummy], body)
    note(Move.RANGE)
    return result


def summed(dummies: Sequence[Atom], body: Poly) -> Poly:
    """No dummy's domain may depend on another of them."""
    if not dummies:
        return body
    note(Move.SUM)
    return total(_summed(list(dummies), term) * size for term, size in body.terms.items())


def flattened(term: Monomial, wanted: Callable[[Atom], bool]) -> tuple[list[Atom], Poly]:
    """A product with the wanted sums in it opened: their dummies, and the summand."""
    dummies: list[Atom] = []
    kept, bodies = [], []
    for part, power in term:
        if part.kind == "sum" and is_natural(power) and wanted(part):
            for _ in range(int(power)):
                own, (body,) = opened(part)
                dummies += own
                bodies.append(body)
        else:
            kept.append((part, power))
    return dummies, multiplied([Poly({tuple(kept): 1}), *bodies])


def _summed(dummies: list[Atom], term: Monomial) -> Poly:
    def is_inner(part: Atom) -> bool:
        return not part.free.isdisjoint(dummies) and all(
            d.domain.free.isdisjoint(dummies) for d in part.bound
        )

    inner, body = flattened(term, is_inner)
    if inner:
        return summed(dummies + inner, body)
    for dummy in dummies:
        uses = {part: power for part, power in term if dummy in part.free}
        simpler = _without(dummy, uses, body) if uses else body * domains.count(dummy.domain)
        if simpler is not None:
            return summed([other for other in dummies if other is not dummy], simpler)
    pieces = [Poly({tuple(factor for factor in term if factor[0].free.isdisjoint(dummies)): 1})]
    for linked in _components(dummies, term):
        factors = {part: power for part, power in term if not part.free.isdisjoint(linked)}
        made = binder("sum", canonical_order(linked, factors), Poly({tuple(factors.items()): 1}))
        pieces.append(_with_unit_coefficient(made))
    return multiplied(pieces)


def _with_unit_coefficient(made: Atom) -> Poly:
    """Renaming can turn a bracket round, and so leave a sign inside."""
    if len(made.args[0].terms) != 1:
        return made.poly
    ((term, size),) = made.args[0].terms.items()
    return atom("sum", Poly({term: 1}), bound=made.bound).poly * size


def _components(dummies: list[Atom], term: Monomial) -> list[list[Atom]]:
    groups = [[dummy] for dummy in dummies]
    for part, _ in term:
        joined = [dummy for group in groups if not part.free.isdisjoint(group) for dummy in group]
        groups = [group for group in groups if part.free.isdisjoint(group)] + [joined] * bool(joined)
    return groups


def _without(dummy: Atom, uses: Factors, body: Poly) -> Poly | None:
    """The sum of `body` over one dummy, where a delta or a probability gives it outright."""
    for part, power in uses.items():
        if part.kind == "delta" and power > 0 and dummy.domain.kind != "interval":
            value = solved(part.args[0], dummy)
            if value is not None and domains.contains(dummy.domain, value):
                note(Move.DELTA)
                return substitute(body, {dummy: value})
        if part.kind == "joint" and power == 1 and len(uses) == 1:
            (item, *others) = (arg.only for arg in part.args if dummy in arg.free)
            if others or item.kind != "argument" or item.args[1].atom is not dummy:
                continue
            cell = item.args[0].atom
            is_varied = any(arg.only.kind == "wrt" and arg.only.args[0].atom is cell for arg in part.args)
            if cell and cell.kind == "cell" and cell.domain is dummy.domain and not is_varied:
                note(Move.MARGINAL)
                rest = [arg for arg in part.args if arg.atom is not item]
                return body * part**-1 * rebuilt(part, rest, ())
    return None


@builds("delta")
def _delta(part: Atom, args: Sequence[Poly], dummies: Sequence[Atom]) -> Poly:
    return delta(args[0], constant(0))


@builds("sum")
def _sum(part: Atom, args: Sequence[Poly], dummies: Sequence[Atom]) -> Poly:
    value = args[0]
    same = [new for old, new in zip(part.bound, dummies, strict=True) if old.domain is new.domain]
    for dummy in dummies:
        if dummy not in same:
            value = sum_of(dummy, value)
    return summed(same, value)


def sum_of(dummy: Atom, body: Poly) -> Poly:
    return sum_over(dummy.domain, lambda index: substitute(body, {dummy: index}))
