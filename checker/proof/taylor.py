"""Equalities up to a remainder such as `O(h^2)`, by Taylor's theorem."""

from collections.abc import Iterator

from checker.proof import domains
from checker.proof.binding import fresh, substitute
from checker.proof.derivatives import derivative
from checker.proof.moves import Move
from checker.proof.polynomial import ZERO, Atom, Poly, inner_atoms
from checker.proof.rational import raised
from checker.proof.translation import Translator
from checker.proof.vanishing import vanishes
from checker.proof.workspace import GiveUp, note
from checker.terms.claim import Claim
from checker.terms.term import Term

_MAX_ORDER = 8


def same_order(claim: Claim) -> Iterator[Poly]:
    """The Taylor coefficients of the gap that should be zero, and are not shown to be."""
    if len(claim.focus) != 1:
        raise GiveUp("nothing says which symbol is small")
    small = fresh(domains.anything("step"))
    (left, left_rest), (right, right_rest) = (_split(side) for side in (claim.left, claim.right))
    allowed = right_rest or left_rest
    varying = [part for part in inner_atoms(allowed + left + right * 2) if part.name == claim.focus[0]]
    if len(varying) != 1 or varying[0].kind != "variable" or varying[0].free:
        raise GiveUp("the remainder is not in one plain variable")
    rests = [*left_rest.atoms, *right_rest.atoms]
    if any(part is not varying[0] and varying[0] in inner_atoms(part.poly) for part in rests):
        raise GiveUp("the remainder is not a whole power")
    grows = _order(allowed, varying[0]) < 0
    moved = {varying[0]: raised(small.poly, -1) if grows else small.poly}
    order = _order(substitute(allowed, moved), small)
    if not 0 < order <= _MAX_ORDER or left_rest and _order(substitute(left_rest, moved), small) < order:
        raise GiveUp("the remainders are not of the same order")
    gap = substitute(left, moved) - substitute(right, moved)
    pole = max(0, -_order(gap, small)) if gap else 0
    gap *= small**pole
    note(Move.TAYLOR)
    for _ in range(order + pole):
        if not vanishes(coefficient := substitute(gap, {small: ZERO})):
            yield coefficient
        gap = derivative(gap, small)
    # Fails unless the first term that is left out exists.
    substitute(gap, {small: ZERO})


def _split(side: Term) -> tuple[Poly, Poly]:
    """A side without its remainders, and what they add. Each has a constant of its own, so none cancels."""
    constants: list[Atom] = []

    def unknown() -> Poly:
        constants.append(fresh(domains.anything()))
        return constants[-1].poly

    whole = Translator(remainders=unknown)(side).value
    if any(part.kind != "dummy" and not part.free.isdisjoint(constants) for part in whole.atoms):
        raise GiveUp("a remainder stands inside a function")
    main = substitute(whole, dict.fromkeys(constants, ZERO))
    return main, whole - main


def _order(value: Poly, variable: Atom) -> int:
    """The least power of the variable that stands bare in any term."""
    powers = [dict(term).get(variable, 0) for term in value.terms]
    if not powers or not all(isinstance(power, int) for power in powers):
        raise GiveUp("the remainder is not a whole power")
    return int(min(powers))
