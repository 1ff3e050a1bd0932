"""Recognise a measured coefficient as a fraction times powers of the quantities at hand."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import isclose, prod

from checker.repair.draft import Draft, Gauge, Values
from checker.repair.pieces import Piece
from checker.repair.products import Monomial
from checker.repair.rows import summands_of
from checker.syntax.tree import Node, outline

_QUANTITIES = 14
_LARGEST = 720
# The powers tried for one quantity, for two, and for three.
_POWERS = ((), (1, -1, 2, -2, 3, -3, 4, -4), (1, -1, 2, -2), (1, -1))

Quantities = Sequence[tuple[Piece, Values]]


def quantities(draft: Draft, gauge: Gauge, within: Sequence[Node] = ()) -> Quantities:
    """The scalars that a coefficient may be made of: symbols, and the sums `within` that could cancel."""

    def is_sum(piece: Piece) -> bool:
        node = piece.nodes[0]
        return node.is_("group", "(") and node.bare and len(list(summands_of(node.children))) > 1

    pieces = [
        piece
        for piece in draft.pieces
        if not draft.has_array(piece.nodes)
        and draft.counters.isdisjoint(piece.letters)
        and (piece.is_symbol or is_sum(piece) and piece.spelling in draft.here)
    ]
    pieces = sorted(pieces[:_QUANTITIES], key=lambda piece: not piece.is_symbol)
    values = gauge.values([piece.text for piece in pieces])
    pieces = [piece for piece in pieces if piece.is_symbol or piece.spelling in outline(within)]
    # One that an equation pins down is just another number.
    return [(piece, pair) for piece in pieces if (pair := values.get(piece.text)) and not isclose(*pair)]


def recognise(wanted: Values, known: Quantities, most: int) -> Iterator[tuple[bool, Monomial]]:
    """Monomials in at most `most` quantities, simplest first, each with whether it is negative."""
    for count in range(most + 1) if all(wanted) else ():
        found = []
        for chosen in combinations(known, count):
            # From one instance to the other, the monomial must change as the wanted value does.
            changes = [values[0] / values[1] for _, values in chosen]
            for powers in product(_POWERS[count], repeat=count):
                if isclose(wanted[0], wanted[1] * prod(map(pow, changes, powers)), rel_tol=1e-8):
                    pairs = list(zip(chosen, powers, strict=True))
                    if ratio := _fraction(wanted[0] / prod(values[0] ** k for (_, values), k in pairs)):
                        found.append((ratio < 0, Monomial(abs(ratio), [(one, k) for (one, _), k in pairs])))
        yield from sorted(found, key=lambda entry: len(entry[1].text))


def shared(one: Values, other: Values) -> tuple[Fraction, Fraction] | None:
    """The changes that two coefficients need together, from the change that each would need alone."""
    if not all((*one, *other)):
        return None
    (a, c), (b, d) = ((1 / value for value in values) for values in (one, other))
    determinant = a * d - b * c
    if abs(determinant) < 1e-9 * abs(a * d):
        return None
    first, second = _fraction((d - b) / determinant), _fraction((a - c) / determinant)
    return (first, second) if first and second else None


def _fraction(value: float) -> Fraction | None:
    if not 1 / _LARGEST <= abs(value) <= _LARGEST:
        return None
    ratio = Fraction(value).limit_denominator(_LARGEST)
    return ratio if abs(ratio.numerator) <= _LARGEST and isclose(ratio, value, rel_tol=1e-8) else None
