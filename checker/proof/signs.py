"""The signs that a value can have, as a set of bits."""

from fractions import Fraction
from itertools import permutations

from checker.proof.binding import substitute
from checker.proof.domains import count, is_finite
from checker.proof.polynomial import Atom, Monomial, Number, Poly, constant
from checker.proof.workspace import current, remembered
from checker.properties.tags import range_of

NEGATIVE, NULL, POSITIVE = 1, 2, 4
NONNEGATIVE, NONPOSITIVE, NONZERO, ANY = NULL | POSITIVE, NULL | NEGATIVE, NEGATIVE | POSITIVE, 7
_BY_KIND = {"exp": POSITIVE, "prime": POSITIVE, "pi": POSITIVE}


def within(signs: int, allowed: int) -> bool:
    return not signs & ~allowed


def flipped(signs: int) -> int:
    return signs & NULL | (POSITIVE if signs & NEGATIVE else 0) | (NEGATIVE if signs & POSITIVE else 0)


def times(one: int, other: int) -> int:
    return (other if one & POSITIVE else 0) | (flipped(other) if one & NEGATIVE else 0) | one & NULL


def _plus(one: int, other: int) -> int:
    either = (one | other) & NONZERO
    return ANY if either == NONZERO else either | one & other & NULL


def of_number(value: Number) -> int:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NULL


def of_term(term: Monomial, size: Number) -> int:
    signs = of_number(size)
    for part, power in term:
        own = of_atom(part) & (NONZERO if power < 0 else ANY)
        is_square = power % 2 != 1 and "complex" not in part.tags
        signs = times(signs, own & NULL | POSITIVE if is_square else own)
    return signs


def sign(value: Poly) -> int:
    return _sign(value, current().learnt)


@remembered
def _sign(value: Poly, learnt: int) -> int:
    signs = NULL
    for term, size in value.terms.items():
        signs = _plus(signs, of_term(term, size))
    if len(value.terms) < 2:
        return signs
    still = Poly({term: size for term, size in value.terms.items() if not any(_is_step(a) for a, _ in term)})
    if still != value and (strict := sign(still)) in (POSITIVE, NEGATIVE):
        return strict
    above, below = _at_least(value), flipped(_at_least(-value))
    return signs & above & below & _stated(value) & flipped(_stated(-value)) or ANY


def _is_step(part: Atom) -> bool:
    """The infinitely small step of a derivative."""
    return part.kind == "dummy" and part.domain.name == "step"


def _at_least(value: Poly) -> int:
    """What follows from putting each bounded variable at its worst end."""
    least, strict = value.offset, False
    for term, size in value.terms.items():
        if not term:
            continue
        end = ends(term[0][0])[size < 0] if len(term) == 1 and term[0][1] == 1 else None
        own = of_term(term, size)
        if end is None and not within(own, NONNEGATIVE):
            return ANY
        least += size * (end or 0)
        strict |= own == POSITIVE and not end or end is not None and _is_excluded(term[0][0], size < 0)
    return ANY if least < 0 else POSITIVE if least or strict else NONNEGATIVE


def ends(part: Atom) -> tuple[Number | None, Number | None]:
    if part.kind in ("dummy", "pick") and part.domain.kind == "range":
        return part.domain.args[0].number, part.domain.args[1].number
    if part.kind in ("dummy", "pick") and part.domain.kind == "interval":
        low, high = (end.number for end in part.domain.args)
        is_upward = part.domain.args[1].kinds == {"infinity"} and sign(part.domain.args[1]) == POSITIVE
        return (
            (low, high)
            if low is not None and (is_upward or high is not None and low < high)
            else (None, None)
        )
    values = range_of(part.tags)
    return values.low, values.high


def _is_excluded(part: Atom, upper: bool) -> bool:
    """Whether it never reaches that end."""
    values = range_of(part.tags)
    return values.below_high if upper else values.above_low


def of_atom(part: Atom) -> int:
    return _of_atom(part, current().learnt)


@remembered
def _of_atom(part: Atom, learnt: int) -> int:
    if part.kind == "group":
        return sign(part.args[0])
    signs = _BY_KIND.get(part.kind, ANY) & _from_inside(part) & _stated(part.poly)
    if part.tags:
        values = range_of(part.tags)
        signs &= (
            NEGATIVE * values.has_negatives | NULL * (Fraction(0) in values) | POSITIVE * values.has_positives
        )
    low, high = ends(part)
    if low is not None and low >= 0:
        # The ends of an interval do not count in an integral.
        signs &= POSITIVE if low or "interval" in part.kinds and part.kind == "dummy" else NONNEGATIVE
    if high is not None and high <= 0:
        signs &= NEGATIVE if high else NONPOSITIVE
    return signs or ANY


def _from_inside(part: Atom) -> int:
    if part.kind == "abs":
        return sign(part.args[0]) & NULL | POSITIVE
    if part.kind == "power":
        return ANY if sign(part.args[0]) & NULL or "complex" in part.tags else NONZERO
    if part.kind == "apply" and part.name == "gamma":
        return POSITIVE if sign(part.args[0]) == POSITIVE else NONZERO
    if part.kind == "product":
        inner = sign(part.args[0])
        return inner | POSITIVE
    if part.kind == "sum" and all(is_finite(dummy.domain) for dummy in part.bound):
        inner = sign(part.args[0])
        may_be_empty = any(sign(count(dummy.domain)) != POSITIVE for dummy in part.bound)
        return _plus(inner, inner) | (NULL if may_be_empty else 0)
    return ANY


def _stated(value: Poly) -> int:
    """What is known of one value of an index is known of another only if both range over the same set."""
    signs = ANY
    for known, stated in list(current().signs.get(value.blind, {}).items()) if current().signs else ():
        if known == value:
            signs &= stated
        elif 0 < len(known.free) == len(value.free) <= 3:
            theirs = sorted(known.free, key=lambda dummy: dummy.rank)
            for ours in permutations(sorted(value.free, key=lambda dummy: dummy.rank)):
                pairs = list(zip(theirs, ours, strict=True))
                if all(a.domain is b.domain for a, b in pairs) and _renamed(known, tuple(pairs)) == value:
                    signs &= stated
    return signs


def _renamed(value: Poly, pairs: tuple[tuple[Atom, Atom], ...]) -> Poly:
    space = current()
    # Rebuilding a value asks for its own sign, which must not start the search again.
    hidden = space.signs.pop(value.blind)
    try:
        return substitute(value, {old: new.poly for old, new in pairs})
    finally:
        space.signs[value.blind] = hidden


def record(value: Poly, signs: int) -> None:
    if not within(sign(value), signs):
        space = current()
        known = space.signs.setdefault(value.blind, {})
        known[value] = known.get(value, ANY) & signs
        space.learnt += 1


def without_steps(value: Poly) -> Poly:
    steps = sorted(filter(_is_step, value.free), key=lambda step: step.rank)
    return substitute(value, dict.fromkeys(steps, constant(0)))


def is_whole(value: Poly) -> bool:
    return all(
        size.denominator == 1
        and all(isinstance(power, int) and power > 0 and _counts(a) for a, power in term)
        for term, size in value.terms.items()
    )


def _counts(part: Atom) -> bool:
    if part.kind in ("dummy", "pick"):
        return part.domain.kind == "range"
    if part.kind == "sum":
        return all(is_finite(dummy.domain) for dummy in part.bound) and is_whole(part.args[0])
    return range_of(part.tags).whole
