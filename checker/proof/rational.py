"""Factors, quotients and rational powers of polynomials."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

from flint import fmpz, fmpz_mpoly_ctx

from checker.proof import signs
from checker.proof.binding import RAISE, builds
from checker.proof.moves import Move
from checker.proof.polynomial import (
    ONE,
    ZERO,
    Atom,
    Number,
    Poly,
    atom,
    bracketed,
    from_factors,
    is_natural,
    leading,
    multiplied,
    total,
)
from checker.proof.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, sign, within
from checker.proof.workspace import GiveUp, current, note, remembered, spend

Factors = dict[Atom, Number]
# Past these, a polynomial is left in one piece.
_MAX_TERMS, _MAX_DEGREE, _MAX_BITS = 150, 24, 64


def _divided(value: Poly, common: Factors) -> Poly:
    spend(len(value.terms))
    return total(
        from_factors({**dict(term), **{a: dict(term).get(a, 0) - power for a, power in common.items()}})
        * size
        for term, size in value.terms.items()
    )


def _least_powers(value: Poly) -> Factors:
    terms = [dict(term) for term in value.terms]
    least = {part: min(term.get(part, 0) for term in terms) for part in value.atoms}
    return {part: power for part, power in least.items() if power}


def cleared(value: Poly) -> Poly:
    """The value times its denominators."""
    for _ in range(6):
        below: Factors = {part: power for part, power in _least_powers(value).items() if power < 0}
        if not below:
            break
        note(Move.FRACTIONS)
        value = _divided(value, below)
    return value


def factorised(value: Poly) -> tuple[Number, Factors]:
    """A coefficient, and the power of each irreducible factor."""
    return _factorised(value, current().learnt)


@remembered
def _factorised(value: Poly, learnt: int) -> tuple[Number, Factors]:
    factors: Factors = {}

    def include(more: Factors) -> None:
        for part, power in more.items():
            factors[part] = factors.get(part, 0) + power

    for _ in range(8):
        if not (common := _least_powers(value)):
            break
        include(common)
        value = _divided(value, common)
    if (size := value.number) is None:
        sizes = value.terms.values()
        size = Fraction(gcd(*(each.numerator for each in sizes)), lcm(*(each.denominator for each in sizes)))
        unit, pieces = _irreducible(value * (1 / size))
        size *= unit
        for piece, power in pieces:
            known = sign(piece)
            is_signed = within(known, NONNEGATIVE) or within(known, NONPOSITIVE)
            if within(known, NONPOSITIVE) if is_signed else piece.terms[leading(piece)] < 0:
                piece, size = -piece, size * (-1) ** power
            include({bracketed(piece): power})
    return size, {part: power for part, power in factors.items() if power and size}


def _irreducible(value: Poly) -> tuple[int, list[tuple[Poly, int]]]:
    """The sign and the factors of a polynomial with whole coefficients that share no divisor."""
    parts, terms = value.atoms, [dict(term) for term in value.terms]
    scales = [lcm(*(term.get(part, 0).denominator for term in terms)) for part in parts]
    rows = [
        tuple(int(term.get(a, 0) * scale) for a, scale in zip(parts, scales, strict=True)) for term in terms
    ]
    too_large = len(rows) > _MAX_TERMS or not all(0 <= power <= _MAX_DEGREE for row in rows for power in row)
    if too_large or max(map(sum, rows)) == 1:
        return 1, [(value, 1)]
    spend(len(rows) * len(parts))
    ring = fmpz_mpoly_ctx.get(("x", len(parts)), "lex")
    unit, pieces = ring.from_dict(dict(zip(rows, map(int, value.terms.values()), strict=True))).factor()
    return int(unit), [
        (
            total(
                from_factors(
                    {a: Fraction(int(n), scale) for a, n, scale in zip(parts, row, scales, strict=True)}
                )
                * int(size)
                for row, size in piece.to_dict().items()
            ),
            int(power),
        )
        for piece, power in pieces
    ]


def tidy(value: Poly) -> Poly:
    """Equal fractions come out the same."""
    if len(value.terms) < 2 or all(part.kind != "group" for part in value.atoms):
        return value
    size, factors = factorised(value)
    return from_factors(factors) * size


def full_sign(value: Poly) -> int:
    size, factors = factorised(value)
    return signs.of_term(tuple(factors.items()), size) & sign(value) or signs.ANY


def learn(value: Poly, allowed: int) -> None:
    """Note that a value has one of these signs, and what follows for its factors."""
    size, factors = factorised(signs.without_steps(value))
    if within(allowed, NONZERO):
        for part in factors:
            signs.record(part.poly, NONZERO)
    each = {part: signs.of_term(((part, power),), 1) for part, power in factors.items()}
    unknown = [part for part, own in each.items() if own not in (POSITIVE, NEGATIVE)]
    if len(unknown) == 1 and factors[unknown[0]] % 2 == 1:
        turned = (size < 0) != (list(each.values()).count(NEGATIVE) % 2 == 1)
        signs.record(unknown[0].poly, signs.flipped(allowed) if turned else allowed)


def presume(value: Poly, allowed: int) -> Poly:
    """The step is about the values at which its own quotients, roots and logarithms exist."""
    if current().trusts_domains:
        learn(value, allowed)
    return value


def primes(value: Number) -> Factors:
    found: Factors = {}
    for whole, direction in ((abs(value.numerator), 1), (value.denominator, -1)):
        for prime, power in fmpz(whole).factor() if whole.bit_length() <= _MAX_BITS else [(whole, 1)]:
            found[atom("prime", name=str(prime))] = direction * int(power)
    return found


def modulus(value: Poly, power: Number = 1) -> Poly:
    """`|value| ** power`."""
    size, factors = factorised(value)
    if not size:
        return raised(ZERO, -1) if power < 0 else ZERO
    pieces = []
    for part, own in [*primes(size).items(), *factors.items()]:
        known = signs.of_atom(part)
        if "complex" in part.tags:
            raise GiveUp("it takes a root of a power whose base may be negative")
        if not within(known, NONNEGATIVE) and own.denominator == 1:
            part = atom("group", -part.poly) if within(known, NONPOSITIVE) else atom("abs", part.poly)
        pieces.append(part ** (own * power))
    return multiplied(pieces)


def raised(value: Poly, power: Number) -> Poly:
    """A fractional power is of a value that is not negative."""
    if power == 1 or not power:
        return value if power else ONE
    if power.denominator != 1:
        return modulus(value, power)
    if is_natural(power) and len(value.terms) != 1:
        return value ** int(power)
    size, factors = factorised(value)
    if not size:
        raise GiveUp("it divides by zero")
    times = abs(int(power))
    if times * Fraction(size).numerator.bit_length() > 20_000 or times > 5000:
        raise GiveUp("an exponent is too large")
    return from_factors({part: own * power for part, own in factors.items()}) * Fraction(size) ** int(power)


def quotient(above: Poly, below: Poly) -> Poly:
    return above * raised(below, -1)


RAISE.append(raised)


@builds("group")
def _group(part: Atom, args: Sequence[Poly], dummies: Sequence[Atom]) -> Poly:
    return args[0]


@builds("abs")
def _abs(part: Atom, args: Sequence[Poly], dummies: Sequence[Atom]) -> Poly:
    return modulus(args[0])
