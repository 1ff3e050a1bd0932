"""The move from one equation to the next, where it is a multiplication of both sides."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice

from checker.proof.matrices import Array, entrywise, positions, times
from checker.proof.polynomial import Atom, Monomial, Number, Poly, from_factors
from checker.proof.rational import factorised
from checker.proof.rewriting import rewritten
from checker.proof.signs import NONZERO, of_atom, within
from checker.proof.translation import Translator
from checker.proof.vanishing import vanishes
from checker.proof.workspace import GiveUp, attempt
from checker.terms.claim import Claim
from checker.terms.term import ONE, PI, Term, add, find, make, mul, number, summands, symbol

_MAX_MATRICES = 4
_OPERATIONS = 4_000


@dataclass(frozen=True, slots=True)
class Multiplier:
    """The new `left - right` is the earlier one times a number, and perhaps a matrix."""

    # None if it has no short spelling.
    factor: Term | None
    matrix: Term | None = None
    on_left: bool = True


def multiplier(claim: Claim) -> Multiplier | None:
    """From the last premise of the claim."""
    if "each" in (side.op for side in claim.premises[-1]):
        return None
    for matrix, on_left in [(None, True), *islice(_matrices(claim), _MAX_MATRICES)]:
        if found := attempt(_OPERATIONS, partial(_tried, claim, matrix, on_left)):
            return found
    return None


def _matrices(claim: Claim) -> Iterator[tuple[Term, bool]]:
    old, new = claim.premises[-1], (claim.left, claim.right)
    products = [part for side in new for part in summands(side) if part.op == "mul"]
    inverses = [*find("inverse", *new), *(part.args[0] for part in find("inverse", *old))]
    options = [(matrix, on_left) for matrix in inverses for on_left in (True, False)]
    options += [(part.args[0 if on_left else -1], on_left) for part in products for on_left in (True, False)]
    return iter(dict.fromkeys(options))


def _tried(claim: Claim, matrix: Term | None, on_left: bool) -> Multiplier | None:
    translate = Translator()

    def gap(left: Term, right: Term) -> Array:
        return entrywise(Poly.__sub__, translate(left), translate(right))

    goal, moved = gap(claim.left, claim.right), gap(*claim.premises[-1])
    if matrix is not None:
        if translate(matrix).is_scalar:
            return None
        moved = times(translate(matrix), moved) if on_left else times(moved, translate(matrix))
    if goal.shape != moved.shape:
        return None
    pairs = [(rewritten(goal.at(*at)), rewritten(moved.at(*at))) for at in positions(goal)]
    factor = _ratio(*pairs[0])
    if factor.free or not all(vanishes(new - old * factor, 0) for new, old in pairs):
        return None
    return Multiplier(_as_term(factor), matrix, on_left)


def _ratio(new: Poly, old: Poly) -> Poly:
    (size, above), (old_size, below) = factorised(new), factorised(old)
    powers = {part: above.get(part, 0) - below.get(part, 0) for part in (*above, *below)}
    if not old_size or any(
        power < 0 and not within(of_atom(part), NONZERO) for part, power in powers.items()
    ):
        raise GiveUp("it divides by what may be zero")
    return from_factors(powers) * size * (1 / Fraction(old_size))


def _as_term(value: Poly) -> Term | None:
    def spelled(part: Atom) -> Term:
        if part.kind == "variable" and not part.args[2:]:
            return symbol(part.name)
        if part.kind == "group":
            return whole(part.args[0])
        if part.kind not in ("pi", "prime"):
            raise GiveUp("it has no short spelling")
        return number(part.name) if part.name else PI

    def product(size: Number, factors: Monomial) -> Term:
        def side(scale: int, direction: int) -> Term:
            kept = [(spelled(part), power * direction) for part, power in factors if power * direction > 0]
            powers = [base if power == 1 else make("power", base, number(power)) for base, power in kept]
            return mul(*[number(scale)] * (scale != 1), *powers)

        above, below = side(size.numerator, 1), side(size.denominator, -1)
        return above if below is ONE else make("div", above, below)

    def whole(poly: Poly) -> Term:
        return add(*(product(size, factors) for factors, size in poly.terms.items()))

    try:
        return whole(value)
    except GiveUp:
        return None
