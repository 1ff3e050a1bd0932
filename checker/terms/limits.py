"""Where the variables of a `remainder` tend, and the powers of them that a term shows.

A remainder is named "" for `O`, or `o`, `Theta` or `Omega`. One named `shown` stands for `\\approx`: what is
left out is small beside each term that is written. All of this works on raw terms and on typed ones.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from fractions import Fraction
from itertools import product

from checker.terms.term import Term, find, make, rewrite, symbol, walk

SHOWN = "shown"
_KEEPS_DEGREE = frozenset({"neg", "bars", "norm", "transpose", "trace", "remainder", "total"})
_PRODUCTS = frozenset({"mul", "hadamard", "inner", "outer"})


class Toward(StrEnum):
    ZERO = "0"
    INFINITY = "infinity"
    # The `a` of `x - a`.
    CENTRE = "centre"


# Variables that tend to their limits together.
Approach = Mapping[str, Toward]


def directed(side: Term, approaches: Iterable[Approach], relation: str = "=") -> Term:
    """Mark each remainder with the limits in which the claim must hold, and with `<` or `>` for a bound."""
    tags = {" ".join(f"{to}:{name.replace(' ', '~')}" for name, to in way.items()) for way in approaches}
    tags |= {relation[0]} & {"<", ">"}

    def rule(term: Term) -> Term | None:
        is_remainder = term.op == "remainder"
        return make("remainder", *term.args, name=term.name, tags=frozenset(tags)) if is_remainder else None

    return rewrite(side, rule)


def approaches_of(*sides: Term) -> list[Approach]:
    tags = sorted({tag for part in find("remainder", *sides) for tag in part.tags if ":" in tag})
    pairs = [[item.split(":", 1) for item in tag.split()] for tag in tags]
    return [{name.replace("~", " "): Toward(to) for to, name in way} for way in pairs]


def _is_plain(term: Term, name: str) -> bool:
    return term.op in ("symbol", "variable", "named") and term.name == name


def offset_in(side: Term, name: str) -> Term | None:
    """The `x - a` in which all of a side's dependence on `x` lies, if it is a factor somewhere."""
    for holder in walk(side):
        for part in holder.args if holder.op != "add" and holder.op not in ("call", "function") else ():
            if part.op == "add" and len(part.args) == 2 and _is_plain(part.args[0], name):
                centre = part.args[1]
                is_point = centre.op in ("neg", "number") and name not in centre.free
                if is_point and name not in rewrite(side, {part: centre}.get).free:
                    return part
    return None


def degrees(term: Term, name: str, toward: Toward = Toward.ZERO) -> frozenset[Fraction] | None:
    """The powers of a variable, or of its offset, that multiplying out would show, if only those."""
    if toward is Toward.CENTRE:
        offset = offset_in(term, name)
        return degrees(rewrite(term, {offset: symbol(name)}.get), name) if offset else None
    if name not in term.free or term.op == "apply" and term.name == "log" and _is_plain(term.args[0], name):
        return frozenset({Fraction(0)})
    if _is_plain(term, name):
        return frozenset({Fraction(1)})
    parts = [own for arg in term.args if (own := degrees(arg, name)) is not None]
    if len(parts) < len(term.args) or not parts:
        return None
    if term.op == "add" or term.op in _KEEPS_DEGREE or term.op == "apply" and term.name == "abs":
        return frozenset().union(*parts)
    if term.op == "sum" and name not in term.args[1].free:
        return parts[2]
    if term.op == "div" and len(parts[1]) == 1:
        return frozenset(power - min(parts[1]) for power in parts[0])
    exponent = (
        Fraction(1, 2) if term.name == "sqrt" else _rational(term.args[1]) if term.op == "power" else None
    )
    if exponent is not None and len(parts[0]) == 1:
        return frozenset({min(parts[0]) * exponent})
    if term.op in _PRODUCTS and sum(map(len, parts)) < 24:
        return frozenset(sum(powers, Fraction(0)) for powers in product(*parts))
    return None


def _rational(term: Term) -> Fraction | None:
    if term.op == "number":
        return Fraction(term.name)
    parts = [value for arg in term.args if (value := _rational(arg)) is not None]
    if term.op == "div" and len(parts) == 2 and parts[1]:
        return parts[0] / parts[1]
    return -parts[0] if term.op == "neg" and parts else None
