"""The sums and integrals of lecture notes that SymPy is slow at, or answers only with conditions."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import factorial

from checker.proof import domains
from checker.proof.binding import fresh, mapped, opened, rebuilt, substitute
from checker.proof.derivatives import derivative
from checker.proof.elementary import HALF, applied, exp, log, pi, power
from checker.proof.moves import Move
from checker.proof.polynomial import ONE, ZERO, Atom, Monomial, Poly, atom, constant, total
from checker.proof.rational import full_sign, quotient, raised, tidy
from checker.proof.signs import NONZERO, POSITIVE, is_whole, within
from checker.proof.sums import summed
from checker.proof.workspace import GiveUp, note

_MAX_MOMENT = 8
# How many terms a standard series may lack at either end.
_MAX_MISSING = 2


def evaluated(value: Poly) -> Poly:
    def image(part: Atom) -> Poly | None:
        if "sum" not in part.kinds or part.kind == "dummy":
            return None
        dummies, args = opened(part)
        simpler = list(map(evaluated, args))
        for dummy in dummies if part.kind == "sum" and simpler == args else ():
            results = [_closed_form(dummy, term) for term in args[0].terms]
            if None not in results:
                inner = total(r * size for r, size in zip(results, args[0].terms.values(), strict=True) if r)
                return evaluated(summed([other for other in dummies if other is not dummy], inner))
        return None if simpler == args else evaluated(rebuilt(part, simpler, dummies))

    return mapped(value, image)


def _closed_form(x: Atom, term: Monomial) -> Poly | None:
    if x.domain.kind not in ("range", "interval"):
        return None
    fixed = Poly({tuple(factor for factor in term if x not in factor[0].free): 1})
    body = Poly({tuple(factor for factor in term if x in factor[0].free): 1})
    for move, form in _FORMS:
        try:
            if (result := form(x, body)) is not None:
                note(move)
                return fixed * result
        except GiveUp:
            continue
    return None


def _infinity() -> Poly:
    return atom("infinity", tags=frozenset({"positive"})).poly


def _coefficients(x: Atom, body: Poly, *basis: Poly) -> list[Poly] | None:
    """`body` as the exponential of a combination of the basis, if it is that."""
    (term,) = body.terms
    if not all(part.kind == "exp" or full_sign(part.poly) == POSITIVE for part, _ in term):
        return None
    found = dict.fromkeys(basis, ZERO)
    for piece, size in log(body).terms.items():
        varying = Poly({tuple(factor for factor in piece if x in factor[0].free): 1})
        if varying not in found:
            return None
        found[varying] += Poly({tuple(factor for factor in piece if x not in factor[0].free): size})
    return [found[each] for each in basis]


def _are_positive(*values: Poly) -> bool:
    return all(full_sign(value) == POSITIVE for value in values)


def _gaussian(x: Atom, body: Poly) -> Poly | None:
    if x.domain is not atom("interval", -_infinity(), _infinity()):
        return None
    moment = dict(next(iter(body.terms))).get(x, 0)
    found = _coefficients(x, body * x**-moment, x.poly, x**2)
    if (
        not isinstance(moment, int)
        or not 0 <= moment <= _MAX_MOMENT
        or not found
        or not _are_positive(-found[1])
    ):
        return None
    # Each derivative by the linear coefficient brings down one factor of x.
    tilt = fresh(domains.anything())
    result = raised(quotient(pi(), -found[1]), HALF) * exp(quotient(tilt**2, found[1] * -4))
    for _ in range(moment):
        result = derivative(result, tilt)
    return substitute(result, {tilt: found[0]})


def _gamma(x: Atom, body: Poly) -> Poly | None:
    if x.domain is not atom("interval", ZERO, _infinity()):
        return None
    found = _coefficients(x, body, log(x.poly), x.poly)
    if not found or not _are_positive(shape := found[0] + 1, rate := -found[1]):
        return None
    return applied("gamma", shape) * power(rate, -shape)


def _beta(x: Atom, body: Poly) -> Poly | None:
    if x.domain is not atom("interval", ZERO, ONE):
        return None
    found = _coefficients(x, body, log(x.poly), log(ONE - x.poly))
    if not found or not _are_positive(found[0] + 1, found[1] + 1):
        return None
    return applied("beta", found[0] + 1, found[1] + 1)


def _power_rule(x: Atom, body: Poly) -> Poly | None:
    if x.domain.kind != "interval" or "infinity" in x.domain.kinds:
        return None
    exponent = quotient(derivative(body, x) * x.poly, body)
    if x in exponent.free or not within(full_sign(exponent + 1), NONZERO):
        return None
    if not (isinstance(exponent.number, int) and exponent.number > 0 or _are_positive(*x.domain.args)):
        return None
    low, high = (substitute(body * x.poly, {x: end}) for end in x.domain.args)
    return quotient(high - low, exponent + 1)


def _geometric(x: Atom, body: Poly) -> Poly | None:
    if x.domain.kind != "range" or "infinity" in x.domain.args[0].kinds:
        return None
    (low, high), ratio = x.domain.args, quotient(substitute(body, {x: x.poly + 1}), body)
    if x in ratio.free or not within(full_sign(ONE - ratio), NONZERO):
        return None
    first = substitute(body, {x: low})
    if domains.is_finite(x.domain):
        return quotient(first - substitute(body, {x: high + 1}), ONE - ratio)
    shrinks = _are_positive(ONE - ratio, ONE + ratio) or _are_positive(ratio, -log(ratio))
    return quotient(first, ONE - ratio) if shrinks and high == _infinity() else None


def _counted(x: Atom, body: Poly) -> Iterator[tuple[Poly, int]]:
    """Each term times `j = x + shift` over the term before it, and the first value of `j`."""
    if x.domain.kind != "range" or not isinstance(low := x.domain.args[0].number, int):
        return
    ratio = quotient(body, substitute(body, {x: x.poly - 1}))
    for first in range(_MAX_MISSING + 1):
        yield tidy(ratio * (x.poly - low + first)), first


def _exponential_series(x: Atom, body: Poly) -> Poly | None:
    for z, first in _counted(x, body):
        if x not in z.free and x.domain.args[1] == _infinity():
            terms = [z**j * Fraction(1, factorial(j)) for j in range(first + 1)]
            return quotient(substitute(body, {x: x.domain.args[0]}), terms[-1]) * (exp(z) - total(terms[:-1]))
    return None


def _binomial_series(x: Atom, body: Poly) -> Poly | None:
    for rising, first in _counted(x, body) if domains.is_finite(x.domain) else ():
        low, high = x.domain.args
        for missing in range(_MAX_MISSING + 1):
            n = high - low + first + missing
            z = tidy(quotient(rising, high + missing + 1 - x.poly))
            if x not in z.free and is_whole(n):
                ends = [*map(constant, range(first)), *(n - j for j in range(missing))]
                start, *others = (applied("binomial", n, j) * power(z, j) for j in (constant(first), *ends))
                return quotient(substitute(body, {x: low}), start) * (power(z + 1, n) - total(others))
    return None


_FORMS: tuple[tuple[Move, Callable[[Atom, Poly], Poly | None]], ...] = (
    *((Move.STANDARD_INTEGRAL, form) for form in (_gaussian, _gamma, _beta, _power_rule)),
    (Move.GEOMETRIC, _geometric),
    (Move.SERIES, _exponential_series),
    (Move.SERIES, _binomial_series),
)
