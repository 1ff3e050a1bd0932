"""Unknown functions, probabilities and expectations in normal form.

A `function` or `joint` atom holds a set of `argument(key, value)` atoms, and a `wrt(key, row, column)` atom
for each time that it is differentiated. In a joint probability, the key of a variable's value is its `cell`.
"""

from collections.abc import Sequence
from itertools import combinations

from checker.proof import domains
from checker.proof.binding import binder, builds, fresh, opened, substitute
from checker.proof.elementary import product_over
from checker.proof.matrices import Array, as_argument, as_array, named_array
from checker.proof.moves import Move
from checker.proof.polynomial import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    atom,
    constant,
    inner_atoms,
    is_natural,
    multiplied,
    total,
)
from checker.proof.rational import quotient, tidy
from checker.proof.sums import delta, flattened, sum_of, summed
from checker.proof.workspace import GiveUp, note, spend

_UNORDERED = frozenset({"unordered"})


def argument(key: Poly, value: Poly) -> Atom:
    matrix = value.atom
    whole = as_argument(as_array(matrix)) if matrix and matrix.kind == "matrix" else tidy(value)
    return atom("argument", key, whole)


def numbered(values: Sequence[Poly]) -> list[Atom]:
    return [argument(constant(at), value) for at, value in enumerate(values)]


def function(name: str, items: Sequence[Atom], positive: bool = False) -> Poly:
    tags = _UNORDERED | ({"positive"} if positive else set())
    return atom("function", *(item.poly for item in items), name=name, tags=tags).poly


def _cell(item: Atom) -> Atom | None:
    """The variable, or the family, that an item gives a value to."""
    if item.kind == "each":
        return _cell(item.args[0].only)
    key = item.args[0].atom
    return key if item.kind == "argument" and key is not None and key.kind == "cell" else None


def _same_variable(one: Atom, other: Atom) -> Poly:
    if one.name != other.name or len(one.args) != len(other.args):
        return ZERO
    return multiplied(map(delta, one.args[1:], other.args[1:]))


def joint(model: str, items: Sequence[Atom]) -> Poly:
    cells = {item: cell for item in items if (cell := _cell(item))}
    rest = [item for item in items if item not in cells]
    is_varied = any(item.kind == "wrt" for item in rest)
    if not cells:
        return ZERO if is_varied else ONE
    plain = {item: cell for item, cell in cells.items() if item.kind == "argument" and not is_varied}
    for item, cell in plain.items():
        others = [other for other in (*cells, *rest) if other is not item]
        if twin := next((other for other in others if plain.get(other) is cell), None):
            return delta(item.args[1], twin.args[1]) * joint(model, others)
        listed = domains.members(cell.domain)
        if listed and item.args[1] == listed[-1] and all(value.number is not None for value in listed):
            note(Move.MARGINAL)
            earlier = (joint(model, [*others, argument(cell.poly, value)]) for value in listed[:-1])
            return joint(model, others) - total(earlier)
        if len(cells) == 1 and "identical" in cell.tags and cell.args[1:]:
            anyone = atom("cell", cell.args[0], name=f"{cell.name}_", tags=cell.tags)
            return joint(model, [*rest, argument(anyone.poly, item.args[1])])
    are_roots = all("root" in cell.tags for cell in cells.values())
    parts: dict[str, list[Atom]] = {}
    for item, cell in cells.items():
        part = cell.name if are_roots else next((tag for tag in cell.tags if tag.startswith("part:")), "")
        parts.setdefault(part, []).append(item)
    if len(parts) > 1 and not is_varied:
        note(Move.INDEPENDENCE)
        return multiplied(joint(model, [*rest, *items]) for items in parts.values())
    tags = _UNORDERED if is_varied else _UNORDERED | {"positive"}
    return atom("joint", *(item.poly for item in (*cells, *rest)), name=model, tags=tags).poly


def probability(model: str, outcome: list[Atom], given: list[Atom], parameters: list[Atom]) -> Poly:
    """A variable tagged `alone` depends on nothing but the other kinds of variable that are given."""
    cells = {item: cell for item in (*given, *outcome) if (cell := _cell(item))}
    alone = [item for item, cell in cells.items() if "alone" in cell.tags]
    linked = [item for item in cells if item not in alone]
    known = [item for item in given if item in linked]
    if known:
        note(Move.CONDITIONAL)
    pieces = [quotient(joint(model, linked + parameters), joint(model, known + parameters))]
    causes = [item for item in linked if "apart" not in cells[item].tags]
    if len({cells[item].name for item in alone if "paired" in cells[item].tags}) > 1:
        raise GiveUp("the members of two families go in pairs")
    if any(item in given for item in alone) and any(item not in given for item in causes):
        raise GiveUp("a sample is evidence about what it depends on")
    for at, item in enumerate(alone):
        if item not in given:
            note(Move.INDEPENDENCE)
            earlier = [other for other in alone[:at] if cells[other].name == cells[item].name]
            pieces.append(_independent(model, item, earlier, parameters + list(map(_cause, causes))))
    return multiplied(pieces)


def _cause(item: Atom) -> Atom:
    if item.kind == "each":
        return atom("cause", item.poly)
    return argument(atom("cause", item.args[0]).poly, item.args[1])


def _independent(model: str, item: Atom, earlier: list[Atom], parameters: list[Atom]) -> Poly:
    if any(other.kind == "each" for other in earlier) or item.kind == "each" and earlier:
        raise GiveUp("two lists of random variables may overlap")
    if item.kind == "each":
        (dummy,), (member,) = opened(item)
        if member.only.kind == "each" or dummy.poly not in member.only.args[0].only.args[1:]:
            raise GiveUp("a list of random variables may repeat one")
        return product_over(dummy, joint(model, [member.only, *parameters]))
    result = joint(model, [item, *parameters])
    for other in earlier:
        same = _same_variable(item.args[0].only, other.args[0].only)
        result = same * delta(item.args[1], other.args[1]) + (ONE - same) * result
    return result


def expectation(world: Atom, body: Poly, given: list[Atom]) -> Poly:
    """The mean of `body`, whose `outcome(values, cell, world)` atoms are random."""
    note(Move.EXPECTATION)
    fixed = {outcome(item.args[0].only, world): item.args[1] for item in given if item.kind == "argument"}
    return total(_mean(world, term, given) * size for term, size in substitute(body, fixed).terms.items())


def outcome(cell: Atom, world: Atom) -> Atom:
    return atom("outcome", cell.args[0], cell.poly, world.poly)


def noise(cell: Atom, world: Atom, row: Poly, variance: Array, higher: Sequence[Poly]) -> Poly:
    """One entry of a variable less its mean. It carries its cumulants, and those that it lacks are zero."""
    sizes = variance.rows, as_argument(variance)
    return atom("noise", cell.poly, world.poly, row, *sizes, *higher).poly


def _cumulant(block: Sequence[Atom]) -> Poly:
    first, *others = block
    same = multiplied(_same_variable(first.args[0].only, other.args[0].only) for other in others)
    if not same or len(block) + 2 >= len(first.args):
        return ZERO
    if len(block) > 2:
        return same * first.args[len(block) + 2]
    return same * named_array(first.args[4], first.args[3], first.args[3]).at(
        first.args[2], others[0].args[2]
    )


def _moment(factors: Sequence[Atom]) -> Poly:
    """The sum, over the ways to split the factors into blocks, of the product of their cumulants."""
    if not factors:
        return ONE
    first, rest, terms = factors[0], range(1, len(factors)), []
    for chosen in (chosen for count in rest for chosen in combinations(rest, count)):
        spend(1)
        if cumulant := _cumulant([first, *(factors[at] for at in chosen)]):
            terms.append(cumulant * _moment([factors[at] for at in rest if at not in chosen]))
    return total(terms)


def _mean(world: Atom, term: Monomial, given: list[Atom]) -> Poly:
    def is_random(part: Atom) -> bool:
        return world in part.free and all(world not in dummy.domain.free for dummy in part.bound)

    dummies, body = flattened(term, is_random)
    if dummies:
        return summed(dummies, total(_mean(world, term, given) * size for term, size in body.terms.items()))
    random = Poly({tuple(factor for factor in term if world in factor[0].free): 1})
    fixed = Poly({tuple(factor for factor in term if world not in factor[0].free): 1})
    if any(part.kind == "noise" and part.args[1].atom is world for part in inner_atoms(random)):
        (factors,) = random.terms
        if not all(part.kind == "noise" and is_natural(power) for part, power in factors):
            raise GiveUp("it is no polynomial in the variables whose moments are known")
        note(Move.MOMENTS)
        return fixed * _moment([part for part, power in factors for _ in range(int(power))])
    met = [part for part in inner_atoms(random) if part.kind == "outcome" and part.args[2].atom is world]
    is_listed = all(part.free <= random.free and world not in part.args[1].free for part in met)
    if not is_listed or any(world in d.domain.free for part in inner_atoms(random) for d in part.bound):
        # It depends on a whole family at once.
        condition = function("#given", given)
        return fixed * binder("expect", [world], random, condition).poly
    values = {part: fresh(part.domain) for part in met}
    items = [argument(part.args[1], value.poly) for part, value in values.items()]
    result = substitute(random, {part: value.poly for part, value in values.items()})
    result *= probability("p", items, given, [])
    for value in values.values():
        result = sum_of(value, result)
    return fixed * result


@builds("argument")
def _argument(part: Atom, args: Sequence[Poly], dummies: Sequence[Atom]) -> Poly:
    return argument(*args).poly


@builds("joint")
def _joint(part: Atom, args: Sequence[Poly], dummies: Sequence[Atom]) -> Poly:
    return joint(part.name, [arg.only for arg in args])


@builds("expect")
def _expect(part: Atom, args: Sequence[Poly], dummies: Sequence[Atom]) -> Poly:
    return expectation(dummies[0], args[0], [arg.only for arg in args[1].only.args])
