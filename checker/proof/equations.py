"""Showing that one equation follows from others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from checker.proof.binding import substitute
from checker.proof.elementary import exp, log
from checker.proof.moves import Move
from checker.proof.polynomial import Atom, Poly, from_factors, inner_atoms
from checker.proof.rational import cleared, factorised, full_sign, quotient
from checker.proof.rewriting import Rule, rewritten, rules_from
from checker.proof.signs import NONZERO, of_atom, within
from checker.proof.vanishing import vanishes
from checker.proof.workspace import attempt, current, note

Way = Callable[[Poly], Iterator[Poly]]
_MAX_WAYS = 6
_OPERATIONS = 8_000


@dataclass(frozen=True)
class Premise:
    """`gap` is zero for all values of `variables`."""

    gap: Poly
    variables: tuple[Atom, ...]


def follows(goal: Poly, premises: Sequence[Premise]) -> bool:
    """Whether `goal` is zero wherever the premises hold."""
    if vanishes(goal):
        return True
    return bool(premises) and _follows(rewritten(goal), premises, 2 if len(premises) > 1 else 1)


def _follows(goal: Poly, premises: Sequence[Premise], depth: int) -> bool:
    space = current()
    halfway: list[tuple[Poly, Premise, dict[Move, None]]] = []

    def settles(way: Way, premise: Premise) -> bool:
        for result in way(goal):
            if result != goal:
                if vanishes(result, 2):
                    return True
                halfway.append((result, premise, dict(space.moves)))
        return False

    for premise in reversed(premises):
        for way in attempt(_OPERATIONS, partial(_all_ways, premise)) or ():
            if attempt(_OPERATIONS, partial(settles, way, premise)):
                return True
    for result, used, moves in sorted(halfway, key=lambda found: len(found[0].terms))[:_MAX_WAYS]:
        others = [premise for premise in premises if premise is not used]
        space.moves = moves
        if others and depth and _follows(result, others, depth - 1):
            return True
    return False


def _all_ways(premise: Premise) -> list[Way]:
    return list(_ways(premise))


def _ways(premise: Premise) -> Iterator[Way]:
    """Each turns a goal into values that are zero only if it is."""
    for equation, move in _forms(premise):
        equation = _essential(equation)
        if equation.free.isdisjoint(premise.variables):
            for unknown, root in islice(_roots(equation), _MAX_WAYS):
                yield partial(_substituted, {unknown: root}, move)
        for rule in islice(rules_from(equation, premise.variables, Move.EQUATION), _MAX_WAYS):
            yield partial(_rewritten, rule, move)


def _substituted(values: dict[Atom, Poly], move: Move, goal: Poly) -> Iterator[Poly]:
    note(move)
    note(Move.EQUATION)
    yield substitute(goal, values)


def _rewritten(rule: Rule, move: Move, goal: Poly) -> Iterator[Poly]:
    note(move)
    for start in dict.fromkeys([goal, cleared(goal)]):
        for _ in range(3):
            earlier, start = start, rewritten(start, [rule], rounds=1)
            if start == earlier:
                break
            yield start


def _forms(premise: Premise) -> Iterator[tuple[Poly, Move]]:
    gap = rewritten(premise.gap)
    yield gap, Move.EQUATION
    if any(part.kind == "log" for part in gap.atoms):
        yield exp(gap) - 1, Move.BOTH_SIDES
    for part in (part for part in gap.atoms if part.kind in ("exp", "power")):
        ours = Poly({term: size for term, size in gap.terms.items() if part in dict(term)})
        if within(full_sign(ours), NONZERO) and ours != gap:
            yield log(ours) - log(ours - gap), Move.BOTH_SIDES
            break


def _essential(equation: Poly) -> Poly:
    """Without its denominators and the factors that cannot be zero."""
    size, factors = factorised(equation)
    kept = {part: 1 for part, power in factors.items() if power > 0 and not within(of_atom(part), NONZERO)}
    return from_factors(kept) if size else equation


def _roots(equation: Poly) -> Iterator[tuple[Atom, Poly]]:
    """Each atom in which the equation is linear, with a slope that cannot be zero, and its value."""
    for unknown in sorted(equation.atoms, key=lambda part: (part.kind != "variable", part.blind)):
        if unknown.reducible or "size" in unknown.tags or unknown.kind in ("pi", "pick", "dummy"):
            continue
        linear = Poly({term: size for term, size in equation.terms.items() if (unknown, 1) in term})
        slope, rest = linear * unknown**-1, equation - linear
        is_alone = unknown not in inner_atoms(slope) and unknown not in inner_atoms(rest)
        if linear and is_alone and within(full_sign(slope), NONZERO):
            yield unknown, quotient(-rest, slope)
