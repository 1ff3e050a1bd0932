"""A claim to its proof, or to the reason that there is none."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product

from checker.proof import signs
from checker.proof.axes import structure
from checker.proof.binding import fresh
from checker.proof.closed_forms import evaluated
from checker.proof.elementary import log
from checker.proof.equations import Premise, follows
from checker.proof.matrices import Array, entrywise, named_array, positions, times
from checker.proof.moves import Move
from checker.proof.multipliers import Multiplier, multiplier
from checker.proof.polynomial import ONE, Atom, Poly
from checker.proof.rational import factorised, full_sign, learn
from checker.proof.remainders import settles
from checker.proof.rewriting import rewritten
from checker.proof.scope import Scope
from checker.proof.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, within
from checker.proof.sums import delta
from checker.proof.taylor import same_order
from checker.proof.translation import Translator
from checker.proof.vanishing import vanishes
from checker.proof.workspace import GiveUp, OutOfBudget, Workspace, current, note, workspace
from checker.terms.claim import Claim
from checker.terms.term import Term, integer, walk

OPERATIONS = 60_000
_SIGNS = {"<": NEGATIVE, "<=": NONPOSITIVE, ">": POSITIVE, ">=": NONNEGATIVE, "!=": NONZERO}


@dataclass(frozen=True, slots=True)
class Proof:
    """The moves that prove a claim or, with none, why the prover stopped."""

    moves: tuple[Move, ...] = ()
    obstacle: str = ""
    multiplier: Multiplier | None = None

    def __bool__(self) -> bool:
        return bool(self.moves)

    def __and__(self, other: "Proof") -> "Proof":
        return Proof(tuple(move for move in Move if move in (*self.moves, *other.moves)), "", self.multiplier)


def prove(claim: Claim, operations: int = OPERATIONS) -> Proof:
    """Never refutes, and takes a bounded number of operations."""
    if claim.left is claim.right and claim.relation not in ("<", ">") and "remainder" not in claim.left.ops:
        return Proof((Move.SAME,))
    if claim.relation not in _RELATIONS:
        return Proof(obstacle=f"the relation `{claim.relation}` has no method of proof")
    tries = []
    for space in _workspaces(claim, operations):
        left_over: list[Poly] = []
        if proof := _outcome(space, partial(_by_normal_form, claim, left_over)):
            return proof
        tries.append((space, left_over, proof))
    # SymPy is the slowest, so it comes last, and sees only one normal form.
    space, left_over, proof = tries[0]
    return _outcome(space, partial(_by_sympy, left_over)) if left_over else proof


def _workspaces(claim: Claim, operations: int) -> Iterator[Workspace]:
    """One for each normal form that may suit the claim."""
    parts = list(walk(*claim.terms))
    trusts_domains = not any(part.op == "cases" for part in parts)
    inverted = walk(*(part for part in parts if part.op in ("inverse", "det")))
    if any(part.op == "variable" and (integer(part.args[0]) or 0) > 2 for part in inverted):
        yield Workspace(operations, trusts_domains=trusts_domains, lists_ranges=False)
    yield Workspace(operations, trusts_domains=trusts_domains)
    if len({part.args[0] for part in parts if part.op == "range"}) > 1:
        yield Workspace(operations // 2, trusts_domains=trusts_domains, shifts_sums=True)


def _outcome(space: Workspace, method: Callable[[], Multiplier | bool]) -> Proof:
    with workspace(space):
        try:
            found = method()
        except GiveUp as error:
            return Proof(obstacle=str(error))
        except (OutOfBudget, RecursionError):
            return Proof(obstacle="the budget for a proof ran out")
    if not found:
        return Proof(obstacle="the two sides have different normal forms")
    moves = tuple(move for move in Move if move in space.moves or move is Move.EXPAND)
    return Proof(moves, multiplier=found if isinstance(found, Multiplier) else None)


def _by_normal_form(claim: Claim, left_over: list[Poly]) -> Multiplier | bool:
    """Adds to `left_over` all that is not shown to be zero, unless it gives up."""
    _learn_restrictions(claim)
    if found := _moved(claim):
        return found
    remainders = [(value, evaluated(value)) for value in _remainders(claim)]
    left_over += [simpler for value, simpler in remainders if simpler == value or not vanishes(simpler)]
    return not left_over


def _by_sympy(left_over: list[Poly]) -> bool:
    return all(map(settles, left_over))


def _moved(claim: Claim) -> Multiplier | None:
    if claim.relation != "=" or not claim.premises:
        return None
    found = multiplier(claim)
    if found:
        note(Move.MULTIPLY if found.matrix else Move.SCALE)
    else:
        # Work that is remembered would not note its moves again.
        current().memo = {}
    return found


def _learn_restrictions(claim: Claim) -> None:
    for test in claim.restrictions:
        if test.op == "compare" and test.name in _SIGNS and "cases" not in test.ops:
            with suppress(GiveUp):
                left, right = Translator().values(test.args, Scope())
                learn(left - right, _SIGNS[test.name])


def _remainders(claim: Claim) -> list[Poly]:
    space = current()
    learnt = space.learnt
    try:
        left_over = list(_RELATIONS[claim.relation](claim))
        is_final = not left_over or space.learnt == learnt
    except GiveUp:
        if space.learnt == learnt:
            raise
        is_final = False
    if not is_final:
        # A sign that was learnt from the right side may simplify the left.
        space.memo, space.moves = {}, {}
        left_over = list(_RELATIONS[claim.relation](claim))
    return left_over


def _entries(array: Array) -> Iterator[tuple[Poly, tuple[Atom, ...]]]:
    for at in positions(array):
        yield (
            array.at(*at),
            tuple(dummy for index in at for dummy in sorted(index.free, key=lambda d: d.name)),
        )


def _premises(
    translate: Translator, sides: tuple[Term, Term], scope: Scope, variables: tuple[Atom, ...] = ()
) -> Iterator[Premise]:
    left, right = sides
    if left.op == right.op == "each" and left.args[0] is right.args[0]:
        domain = translate.domain(left.args[1], scope)
        if domain is translate.domain(right.args[1], scope):
            index = fresh(domain)
            inner = scope.binding(translate.place(left.args[0], scope), named_array(index.poly, ONE, ONE))
            yield from _premises(translate, (left.args[2], right.args[2]), inner, (*variables, index))
        return
    for gap, indices in _entries(entrywise(Poly.__sub__, translate(left, scope), translate(right, scope))):
        yield Premise(gap, (*variables, *indices))


def _gaps(claim: Claim, translate: Translator) -> Array:
    if claim.relation == "=":
        for side, other in ((claim.left, claim.right), (claim.right, claim.left)):
            if side.op == "inverse" and structure((matrix := translate(side.args[0])).rows):
                # The inverse of blocks has no entries of its own, but only it gives the identity.
                note(Move.MULTIPLY)
                unit = Array(matrix.side, matrix.side, delta)
                return entrywise(Poly.__sub__, times(matrix, translate(other)), unit)
    return entrywise(Poly.__sub__, translate(claim.left), translate(claim.right))


def _equal(claim: Claim) -> Iterator[Poly]:
    translate = Translator()
    gaps = [gap for gap, _ in _entries(_gaps(claim, translate))]
    premises: list[Premise] = []
    for sides in claim.premises if any(gaps) else ():
        with suppress(GiveUp):
            premises += _premises(translate, sides, translate.root)
    return (gap for gap in gaps if not follows(gap, premises))


def _varied(claim: Claim) -> list[Array]:
    """The left side, the right side, and both again at another value of the focus."""
    if not claim.focus:
        raise GiveUp("nothing says which symbol varies")
    note(Move.VARY)
    return [at(side) for at in (Translator(), Translator(claim.focus)) for side in (claim.left, claim.right)]


def _plus_constant(claim: Claim) -> Iterator[Poly]:
    changes = entrywise(lambda a, b, c, d: a - b - c + d, *_varied(claim))
    return (change for change, _ in _entries(changes) if not vanishes(change))


def _proportional(claim: Claim) -> Iterator[Poly]:
    left, right, other_left, other_right = _varied(claim)

    def pairs(one: Array, other: Array) -> list[tuple[Poly, Poly]]:
        return [(one.at(*at), other.at(*at)) for at in positions(entrywise(Poly.__sub__, one, other))]

    ours, theirs = pairs(left, right), pairs(other_left, other_right)
    if not any(a and b for a, b in ours):
        raise GiveUp("one side is zero")
    crossed = (a * d - b * c for a, b in ours for c, d in theirs)
    return (gap for gap in crossed if not vanishes(gap))


def _rising(value: Poly, other: Poly) -> Iterator[Poly]:
    """How much some increasing functions of an objective differ between two points."""
    yield value - other
    known = full_sign(value) | full_sign(other)
    direction = -1 if known & NEGATIVE else 1
    if known in (POSITIVE, NEGATIVE):
        yield (log(value) - log(other)) * direction
    if within(known, NONNEGATIVE) or within(known, NONPOSITIVE):
        yield (value * value - other * other) * direction


def _same_optimum(claim: Claim) -> Iterator[Poly]:
    left, right, other_left, other_right = (rewritten(side.value) for side in _varied(claim))
    for ours, theirs in product(_rising(left, other_left), _rising(right, other_right)):
        if ours and theirs and _is_positive_multiple(ours, theirs):
            note(Move.MONOTONE)
            return iter(())
    raise GiveUp("neither objective is a plain increasing function of the other")


def _is_positive_multiple(one: Poly, other: Poly) -> bool:
    (size, above), (other_size, below) = factorised(one), factorised(other)
    ratio = {part: above.get(part, 0) - below.get(part, 0) for part in (*above, *below)}
    changed = tuple((part, power) for part, power in ratio.items() if power)
    never_zero = all(within(signs.of_atom(part), NONZERO) for part, _ in changed)
    return never_zero and signs.of_term(changed, size * other_size) == POSITIVE


def _ordered(claim: Claim) -> Iterator[Poly]:
    gap = rewritten(_gaps(claim, Translator()).value)
    if not within(full_sign(gap), _SIGNS[claim.relation]):
        raise GiveUp("the sign of the difference is not plain from its factors")
    note(Move.SIGN)
    return iter(())


# Each gives the values that it could not show to be zero.
_RELATIONS: dict[str, Callable[[Claim], Iterator[Poly]]] = {
    "=": _equal,
    **dict.fromkeys(("<", "<=", ">", ">="), _ordered),
    "const": _plus_constant,
    "propto": _proportional,
    "same-optimum": _same_optimum,
    "order": same_order,
}
