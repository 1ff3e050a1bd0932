"""Equalities up to a remainder such as `O(h^2)`, by Taylor's theorem."""

from collections.abc import Iterator

from checker.proof import domains
from checker.proof.binding import fresh, substitute
from checker.proof.derivatives import derivative
from checker.proof.moves import Move
from checker.proof.polynomial import ONE, ZERO, Atom, Poly, inner_atoms
from checker.proof.rational import raised
from checker.proof.translation import Translator
from checker.proof.vanishing import vanishes
from checker.proof.workspace import GiveUp, note
from checker.terms.claim import Claim
from checker.terms.limits import SHOWN, Toward, approaches_of, offset_in
from checker.terms.term import Term, find

_MAX_ORDER = 8


def same_order(claim: Claim) -> Iterator[Poly]:
    """The Taylor coefficients of the gap that should be zero, and are not shown to be."""
    approaches = approaches_of(claim.left, claim.right)
    if not approaches or any(len(approach) != 1 for approach in approaches):
        raise GiveUp("the remainder is not in one plain variable")
    if any(part.name in ("Theta", "Omega") for part in find("remainder", claim.left, claim.right)):
        raise GiveUp("a lower bound on growth has no method of proof")
    for approach in approaches:
        yield from _coefficients(claim, *next(iter(approach.items())))


def _coefficients(claim: Claim, name: str, toward: Toward) -> Iterator[Poly]:
    small = fresh(domains.anything("step"))
    (left, left_rest), (right, right_rest) = (_split(side) for side in (claim.left, claim.right))
    varying = [part for part in inner_atoms(right_rest + left_rest + left + right * 2) if part.name == name]
    if len(varying) != 1 or varying[0].kind != "variable" or varying[0].free:
        raise GiveUp("the remainder is not in one plain variable")
    near = raised(small.poly, -1) if toward is Toward.INFINITY else small.poly
    if toward is Toward.CENTRE:
        offset = offset_in(claim.right, name)
        if offset is None:
            raise GiveUp("the centre of the expansion is not plain")
        near -= Translator()(offset.args[1]).value
    left, left_rest, right, right_rest = (
        substitute(value, {varying[0]: near}) for value in (left, left_rest, right, right_rest)
    )
    kinds = {part.name for part in find("remainder", claim.right if right_rest else claim.left)}
    if SHOWN in kinds:
        order = max(_powers(right or ONE, small)) + 1
    else:
        order = min(_powers(right_rest or left_rest, small)) + ("o" in kinds)
    if abs(order) > _MAX_ORDER or left_rest and min(_powers(left_rest, small)) < order:
        raise GiveUp("the remainders are not of the same order")
    gap = left - right
    pole = max(0, -order, -_order(gap, small) if gap else 0)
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


def _powers(value: Poly, variable: Atom) -> list[int]:
    """The powers of a variable that stands nowhere else."""
    if any(part is not variable and variable in part.free for part in value.atoms):
        raise GiveUp("the remainder is not a whole power")
    return [_order(Poly({term: 1}), variable) for term in value.terms] or [_order(value, variable)]
