"""A cheap normal form, in which `x^1 / 1!` is `x`: enough to see that a written term fits a pattern."""

from fractions import Fraction
from functools import lru_cache
from math import comb, factorial

from checker.terms.term import Term

# The factors above and below the line, in order.
Monomial = tuple[tuple[object, ...], tuple[object, ...]]
Folded = frozenset[tuple[Monomial, Fraction]]

_UNIT: Monomial = ((), ())
_LARGEST_POWER = 200


def _constant(value: int | Fraction) -> Folded:
    return frozenset({(_UNIT, Fraction(value))} if value else ())


def _atom(key: object) -> Folded:
    return frozenset({(((key,), ()), Fraction(1))})


def value_of(form: Folded) -> Fraction | None:
    parts = dict(form)
    return parts.get(_UNIT, Fraction(0)) if set(parts) <= {_UNIT} else None


def ratio(one: Folded, other: Folded) -> Fraction | None:
    """The number that `other` must be multiplied by to give `one`."""
    if not one or not other or len(one) != len(other):
        return None
    ratios = {dict(one).get(monomial, 0) / factor for monomial, factor in other}
    return ratios.pop() or None if len(ratios) == 1 else None


def _sum(*forms: Folded) -> Folded:
    total: dict[Monomial, Fraction] = {}
    for form in forms:
        for monomial, factor in form:
            total[monomial] = total.get(monomial, 0) + factor
    return frozenset(item for item in total.items() if item[1])


def _single(form: Folded) -> tuple[Monomial, Fraction]:
    return next(iter(form if len(form) == 1 else _atom(form)))


def _product(one: Folded, other: Folded) -> Folded:
    for scale, scaled in ((value_of(one), other), (value_of(other), one)):
        if scale is not None:
            return frozenset((monomial, factor * scale) for monomial, factor in scaled if scale)
    (left, left_factor), (right, right_factor) = _single(one), _single(other)
    return frozenset({((left[0] + right[0], left[1] + right[1]), left_factor * right_factor)})


def _reciprocal(form: Folded) -> Folded:
    (above, below), factor = _single(form)
    return frozenset({((below, above), 1 / factor)})


def _small(form: Folded) -> int | None:
    value = value_of(form)
    is_small = value is not None and value.denominator == 1 and abs(value) <= _LARGEST_POWER
    return int(value or 0) if is_small else None


@lru_cache(maxsize=4096)
def folded(term: Term) -> Folded:
    args = [folded(arg) for arg in term.args]
    match term.op, term.name, [_small(arg) for arg in args]:
        case "number", _, _:
            return _constant(Fraction(term.name))
        case ("identity", _, _) | ("power", _, [_, 0] | [1, _]) | ("apply", "exp", [0]):
            return _constant(1)
        case "add", _, _:
            return _sum(*args)
        case "neg", _, _:
            return _product(_constant(-1), args[0])
        case "mul", _, _:
            product = _constant(1)
            for arg in args:
                product = _product(product, arg)
            return product
        case "div", _, _:
            return _product(args[0], _reciprocal(args[1]))
        case "power", _, [_, 1]:
            return args[0]
        case "power", _, [_, int(exponent)] if (base := value_of(args[0])) and len(str(base)) < 20:
            return _constant(base**exponent)
        case "apply", "factorial", [int(count)] if count >= 0:
            return _constant(factorial(count))
        case "apply", "binomial", [top, int(chosen)] if chosen >= 0 and (chosen < 2 or top and top > 0):
            return _constant(comb(top, chosen)) if top and top > 0 else args[0] if chosen else _constant(1)
        case "apply", "binomial", _ if (left := _small(_sum(args[0], _product(_constant(-1), args[1])))) in (
            0,
            1,
        ):
            return args[0] if left else _constant(1)
    return _atom((term.op, term.name, *args))
