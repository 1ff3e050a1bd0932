"""Exponentials, logarithms, powers, tests and the standard functions, in normal form.

A `log` atom is the logarithm of an absolute value, so that splitting it needs no condition.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import floor

from checker.proof.binding import binder, builds, opened
from checker.proof.moves import Move
from checker.proof.polynomial import (
    ONE,
    ZERO,
    Atom,
    Poly,
    atom,
    constant,
    from_factors,
    leading,
    multiplied,
    total,
)
from checker.proof.rational import factorised, full_sign, modulus, presume, primes, quotient, raised, tidy
from checker.proof.signs import NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, is_whole, sign, within
from checker.proof.sums import delta, sum_of, summed
from checker.proof.workspace import GiveUp, note

HALF = Fraction(1, 2)
_BINARY = frozenset({"binary"})
_MAX_RECURRENCE = 30


def pi() -> Poly:
    return atom("pi").poly


def exp(value: Poly) -> Poly:
    pieces = []
    for term, size in value.terms.items():
        unit = Poly({term: 1})
        is_log = unit.atom is not None and unit.atom.kind == "log"
        if is_log or len(value.terms) > 1:
            note(Move.EXPONENTIAL)
        pieces.append(modulus(unit.only.args[0], size) if is_log else atom("exp", unit) ** size)
    return multiplied(pieces)


def log(value: Poly) -> Poly:
    size, factors = factorised(value)
    if not size:
        raise GiveUp("it takes the logarithm of zero")
    result = total(_log_of(part) * power for part, power in [*primes(size).items(), *factors.items()])
    if result.atom is None or result.atom.args != (value,):
        note(Move.LOGARITHM)
    return result


def _log_of(part: Atom) -> Poly:
    if part.kind == "exp":
        return part.args[0]
    if part.kind == "abs":
        return log(part.args[0])
    if part.kind == "power":
        return part.args[1] * log(part.args[0])
    if part.kind == "product":
        dummies, (body,) = opened(part)
        return summed(dummies, log(body))
    return atom("log", constant(int(part.name)) if part.kind == "prime" else part.poly).poly


def power(base: Poly, exponent: Poly) -> Poly:
    if (fixed := exponent.number) is not None:
        return raised(base, fixed)
    if not base:
        raise GiveUp("it raises zero to a power")
    note(Move.POWER)
    known = full_sign(base)
    # A base that only touches zero is covered by continuity; one that counts is not.
    if known == POSITIVE or known == NONNEGATIVE and not is_whole(base):
        return exp(exponent * log(base))
    if is_whole(exponent):
        size, factors = factorised(base)
        bases = [(constant(-1), 1)] * (size < 0) + [(constant(max(size, -size)), 1)]
        return multiplied(
            exp(exponent * log(piece) * own) if sign(piece) == POSITIVE else _split(piece, exponent * own)
            for piece, own in [*bases, *((part.poly, own) for part, own in factors.items())]
        )
    return _split(tidy(base), exponent)


def _split(base: Poly, exponent: Poly) -> Poly:
    pieces = []
    for term, size in exponent.terms.items():
        unit = Poly({term: 1}) * Fraction(1, size.denominator)
        tags = {"complex"} if not is_whole(unit) else {"signs"} if base == -ONE else set()
        piece = base if unit == ONE else atom("power", base, unit, tags=frozenset(tags)).poly
        pieces.append(raised(piece, size.numerator))
    return multiplied(pieces)


def product_over(dummy: Atom, body: Poly) -> Poly:
    """The product of `body` over the finite domain of a dummy."""
    note(Move.PRODUCT)
    size, factors = factorised(body)
    fixed = from_factors({part: own for part, own in factors.items() if dummy not in part.free}) * size
    pieces = [power(fixed, sum_of(dummy, ONE))]
    for part, own in factors.items():
        if dummy not in part.free:
            continue
        if sign(part.poly) == POSITIVE:
            pieces.append(exp(sum_of(dummy, _log_of(part)) * own))
        elif part.kind == "power" and dummy not in part.args[0].free:
            pieces.append(power(part.args[0], sum_of(dummy, part.args[1]) * own))
        else:
            pieces.append(raised(binder("product", [dummy], part.poly).poly, own))
    return multiplied(pieces)


def exceeds_zero(value: Poly) -> Poly:
    """1 where the value is positive, and 0 elsewhere."""
    value = tidy(value)
    known = full_sign(value)
    if known == POSITIVE or within(known, NONPOSITIVE):
        return ONE if known == POSITIVE else ZERO
    size = value.terms[leading(value)]
    value *= Fraction(1) / size
    above = atom("step", value, tags=_BINARY).poly
    return above if size > 0 else ONE - above - delta(value, ZERO)


def _opaque(name: str, *args: Poly) -> Poly:
    return atom("apply", *map(tidy, args), name=name).poly


def _gamma(value: Poly) -> Poly:
    steps = floor(value.offset) - 1
    if abs(steps) > _MAX_RECURRENCE:
        return _opaque("gamma", value)
    start = value - steps
    if steps:
        note(Move.GAMMA)
    known = {ONE: ONE, constant(Fraction(3, 2)): raised(pi(), HALF) * HALF}
    rising = multiplied(start + step for step in range(steps))
    falling = multiplied(raised(value + step, -1) for step in range(-steps))
    return (known.get(start) or _opaque("gamma", start)) * rising * falling


def _with_parity(name: str, parity: int, at_zero: Poly) -> Callable[[Poly], Poly]:
    def function(value: Poly) -> Poly:
        if not (value := tidy(value)):
            return at_zero
        return _opaque(name, -value) * parity if value.terms[leading(value)] < 0 else _opaque(name, value)

    return function


def _checked_log(value: Poly) -> Poly:
    return log(presume(value, POSITIVE))


def _root(value: Poly) -> Poly:
    note(Move.ROOT)
    return modulus(presume(value, NONNEGATIVE), HALF)


def _absolute(value: Poly) -> Poly:
    note(Move.ROOT)
    return modulus(value)


def _over(above: Poly, below: Poly) -> Poly:
    return quotient(above, presume(below, NONZERO))


sin, cos, erf = _with_parity("sin", -1, ZERO), _with_parity("cos", 1, ONE), _with_parity("erf", -1, ZERO)
_PRIMITIVE: dict[str, Callable[..., Poly]] = {
    **{name: _with_parity(name, -1, ZERO) for name in ("asin", "atan")},
    "exp": exp,
    "log": _checked_log,
    "sqrt": _root,
    "abs": _absolute,
    "sin": sin,
    "cos": cos,
    "erf": erf,
    "gamma": _gamma,
}
_DEFINED: dict[str, Callable[..., Poly]] = {
    "tan": lambda x: _over(sin(x), cos(x)),
    "cot": lambda x: _over(cos(x), sin(x)),
    "sec": lambda x: _over(ONE, cos(x)),
    "csc": lambda x: _over(ONE, sin(x)),
    "sinh": lambda x: (exp(x) - exp(-x)) * HALF,
    "cosh": lambda x: (exp(x) + exp(-x)) * HALF,
    "tanh": lambda x: quotient(exp(x * 2) - 1, exp(x * 2) + 1),
    "coth": lambda x: _over(exp(x * 2) + 1, exp(x * 2) - 1),
    "sech": lambda x: quotient(constant(2), exp(x) + exp(-x)),
    "atanh": lambda x: (_checked_log(x + 1) - _checked_log(ONE - x)) * HALF,
    "erfc": lambda x: ONE - erf(x),
    "normal_cdf": lambda x: (erf(x * raised(constant(2), -HALF)) + 1) * HALF,
    "sigmoid": lambda x: raised(exp(-x) + 1, -1),
    "logit": lambda x: _checked_log(x) - _checked_log(ONE - x),
    "softplus": lambda x: log(exp(x) + 1),
    "relu": lambda x: (x + modulus(x)) * HALF,
    "max": lambda a, b: (a + b + modulus(a - b)) * HALF,
    "min": lambda a, b: (a + b - modulus(a - b)) * HALF,
    "sign": lambda x: exceeds_zero(x) - exceeds_zero(-x),
    "factorial": lambda x: _gamma(x + 1),
    "beta": lambda a, b: quotient(_gamma(a) * _gamma(b), _gamma(a + b)),
    "binomial": lambda n, k: quotient(_gamma(n + 1), _gamma(k + 1) * _gamma(n - k + 1)),
}


def applied(name: str, *args: Poly) -> Poly:
    """A function that has no entry here is an atom of its own."""
    if name in _DEFINED:
        note(Move.DEFINITION)
    function = _PRIMITIVE.get(name) or _DEFINED.get(name)
    return function(*args) if function else _opaque(name, *args)


@builds("exp", "log", "power", "step", "apply")
def _function(part: Atom, args: Sequence[Poly], dummies: Sequence[Atom]) -> Poly:
    if part.kind == "apply":
        return applied(part.name, *args)
    functions: dict[str, Callable[..., Poly]] = {"exp": exp, "log": log, "power": power, "step": exceeds_zero}
    return functions[part.kind](*args)


@builds("product")
def _product(part: Atom, args: Sequence[Poly], dummies: Sequence[Atom]) -> Poly:
    return product_over(dummies[0], args[0])
