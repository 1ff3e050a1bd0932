"""Dummy indices: making them, naming them canonically, and substituting under them."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from checker.proof.polynomial import (
    NO_TAGS,
    Atom,
    Number,
    Poly,
    atom,
    colour_of,
    multiplied,
    total,
)
from checker.proof.workspace import current, spend

# Makes an atom again from new arguments and dummies, in normal form.
Builder = Callable[[Atom, Sequence[Poly], Sequence[Atom]], Poly]
B = TypeVar("B", bound=Builder)
_BUILDERS: dict[str, Builder] = {}
# `rational` raises to a power, and needs this module to tell signs.
RAISE: list[Callable[[Poly, Number], Poly]] = []


def builds(*kinds: str) -> Callable[[B], B]:
    def register(builder: B) -> B:
        _BUILDERS.update(dict.fromkeys(kinds, builder))
        return builder

    return register


def fresh(domain: Atom) -> Atom:
    space = current()
    space.dummies += 1
    return atom("dummy", domain.poly, name=f"_{space.dummies}")


def binder(
    kind: str, dummies: Sequence[Atom], *bodies: Poly, name: str = "", tags: frozenset[str] = NO_TAGS
) -> Atom:
    """Dummies are named by their position and by the height of the binder, so none is ever captured."""
    inside = [*(part for body in bodies for part in body.atoms), *dummies]
    height = 1 + max(part.height for part in inside)
    bound = tuple(atom("dummy", *dummy.args, name=f"{height}.{at}") for at, dummy in enumerate(dummies))
    names = {dummy: new.poly for dummy, new in zip(dummies, bound, strict=True)}
    return atom(kind, *(substitute(body, names) for body in bodies), name=name, tags=tags, bound=bound)


def canonical_order(dummies: Sequence[Atom], factors: Mapping[Atom, Number]) -> list[Atom]:
    """Order dummies by how they are used, whatever they are called: colour refinement, as for graphs."""
    if len(dummies) == 1:
        return list(dummies)
    colours = {other: other.rank for part in factors for other in part.free}
    colours |= {dummy: dummy.domain.rank for dummy in dummies}

    def refined(dummy: Atom) -> int:
        marked = colours | {dummy: 1}
        uses = [hash((colour_of(part, marked), factors[part])) for part in factors if dummy in part.free]
        return hash((colours[dummy], sum(uses)))

    classes = len({colours[dummy] for dummy in dummies})
    while classes < len(dummies):
        spend(len(dummies) * len(factors))
        colours |= {dummy: refined(dummy) for dummy in dummies}
        shades = [colours[dummy] for dummy in dummies]
        if len(set(shades)) == classes:
            # What refinement cannot tell apart is nearly always interchangeable.
            tied = min(
                (dummy for dummy in dummies if shades.count(colours[dummy]) > 1), key=colours.__getitem__
            )
            colours[tied] += 1
        classes = len({colours[dummy] for dummy in dummies})
    return sorted(dummies, key=colours.__getitem__)


def opened(part: Atom, values: Mapping[Atom, Poly] | None = None) -> tuple[list[Atom], list[Poly]]:
    """An atom's dummies, made afresh, and its arguments in terms of them."""
    values = values or {}
    dummies = [fresh(substitute(dummy.args[0], values).only) for dummy in part.bound]
    names = {**values, **{old: new.poly for old, new in zip(part.bound, dummies, strict=True)}}
    return dummies, [substitute(arg, names) for arg in part.args]


def instantiated(part: Atom, *values: Poly) -> Poly:
    """The body of a binder at some values of its dummies."""
    return substitute(part.args[0], dict(zip(part.bound, values, strict=True)))


def rebuilt(part: Atom, args: Sequence[Poly], dummies: Sequence[Atom]) -> Poly:
    if part.kind in _BUILDERS:
        return _BUILDERS[part.kind](part, args, dummies)
    if dummies:
        return binder(part.kind, dummies, *args, name=part.name, tags=part.tags).poly
    return atom(part.kind, *args, name=part.name, tags=part.tags).poly


def mapped(value: Poly, image: Callable[[Atom], Poly | None]) -> Poly:
    """Replace each outermost atom by its image. None leaves it as it is."""
    images = {part: new for part in value.atoms if (new := image(part)) is not None}
    if not images:
        return value
    spend(len(value.terms))
    return total(
        multiplied(
            [
                Poly({tuple(factor for factor in term if factor[0] not in images): size}),
                *(RAISE[0](images[part], power) for part, power in term if part in images),
            ]
        )
        for term, size in value.terms.items()
    )


def substitute(value: Poly, values: Mapping[Atom, Poly]) -> Poly:
    memo = current().memo

    def image(part: Atom) -> Poly | None:
        if part in values:
            return values[part]
        if part.kind == "dummy":
            return None
        relevant = {
            old: new
            for old, new in values.items()
            if old.free <= part.free and old.names <= part.names and old.kind in part.kinds
        }
        if not relevant:
            return None
        key = (part, *relevant.items())
        if key not in memo:
            dummies, args = opened(part, relevant)
            memo[key] = rebuilt(part, args, dummies)
        result: Poly = memo[key]
        return result

    return mapped(value, image) if values else value
