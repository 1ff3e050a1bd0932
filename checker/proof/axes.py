"""Axes with a structure: made of blocks, or of pairs as in a Kronecker product.

Such a length is an atom, and so is each `place` along it. Both stand for the whole numbers that they are.
"""

from itertools import product

from checker.proof.binding import fresh
from checker.proof.domains import axis, members
from checker.proof.polynomial import ONE, Atom, Poly, atom, constant, total
from checker.proof.workspace import GiveUp

_LENGTH = frozenset({"positive", "whole"})


def blocks(*lengths: Poly) -> Poly:
    if all(length.number is not None for length in lengths) and members(axis(total(lengths))):
        return total(lengths)
    return atom("blocks", *lengths, tags=_LENGTH).poly


def pairs(slow: Poly, fast: Poly) -> Poly:
    if ONE in (slow, fast) or None not in (slow.number, fast.number) and members(axis(slow * fast)):
        return slow * fast
    return atom("pairs", slow, fast, tags=_LENGTH).poly


def structure(length: Poly) -> Atom | None:
    found = length.atom
    return found if found and found.kind in ("blocks", "pairs") else None


def place(length: Poly, first: Poly, second: Poly) -> Poly:
    """The two indices of a pair, or the number of a block and the index within it."""
    return atom("place", length, first, second).poly


def split(index: Poly, length: Poly) -> tuple[Poly, Poly]:
    found = index.atom
    if found is None or found.kind != "place" or found.args[0] != length:
        raise GiveUp("a subscript runs across blocks")
    return found.args[1], found.args[2]


def unpaired(index: Poly, slow: Poly, fast: Poly) -> tuple[Poly, Poly]:
    if ONE in (slow, fast):
        return (ONE, index) if slow == ONE else (index, ONE)
    if isinstance(index.number, int) and isinstance(fast.number, int):
        first, second = divmod(index.number - 1, fast.number)
        return constant(first + 1), constant(second + 1)
    return split(index, pairs(slow, fast))


def places(length: Poly) -> list[Poly]:
    """Enough indices to stand for every one along an axis."""
    found = structure(length)
    if found is None:
        return members(axis(length)) or [fresh(axis(length)).poly]
    if found.kind == "pairs":
        return [place(length, *pair) for pair in product(*map(places, found.args))]
    return [place(length, constant(at), own) for at, part in enumerate(found.args) for own in places(part)]
