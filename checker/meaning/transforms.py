"""The one-sided Laplace and z transforms, and their inverses."""

from collections.abc import Sequence

from checker.meaning.reading.cursor import Unreadable
from checker.terms.term import INFINITY, ZERO, Term, apply, find, make, mul, neg, symbol

# The tag of a transform's integral or sum. It converges once the new variable is large enough.
TRANSFORM = frozenset({"transform"})
LARGE_ENOUGH = frozenset({"positive", "low:9"})
# By its letter: the names that the old variable may have, and the new variable.
VARIABLES = {"L": ("t", "s"), "Z": ("kn", "z")}


def transformed(letter: str, variable: Term, body: Term) -> Term:
    new = symbol(VARIABLES[letter][1])
    if letter == "L":
        kernel = apply("exp", neg(mul(new, variable)))
        return make(
            "integral",
            variable,
            make("interval", ZERO, INFINITY),
            mul(kernel, body),
            name="s",
            tags=TRANSFORM,
        )
    kernel = make("power", new, neg(variable))
    return make("sum", variable, make("range", ZERO, INFINITY), mul(kernel, body), name="z", tags=TRANSFORM)


def old_variable(letter: str, *terms: Term) -> Term:
    names = VARIABLES[letter][0]
    return symbol(next((name for name in names if any(name in term.free for term in terms)), names[0]))


def large_names(terms: Sequence[Term]) -> set[str]:
    return {part.name for op in ("integral", "sum") for part in find(op, *terms) if part.tags == TRANSFORM}


def without_inverses(terms: Sequence[Term], is_equality: bool) -> list[Term]:
    """Two functions are equal if their transforms are. The terms are the sides of equations."""
    if not any("inverse_transform" in term.ops for term in terms):
        return list(terms)
    if not is_equality:
        raise Unreadable("an inverse transform in an inequality")
    sides: list[Term] = []
    for pair in zip(terms[::2], terms[1::2], strict=True):
        inverses = find("inverse_transform", *pair)
        letter = inverses[0].name if inverses else ""
        sides += [_forward(letter, old_variable(letter, *pair), side) for side in pair] if letter else pair
    return sides


def _forward(letter: str, variable: Term, term: Term) -> Term:
    if "inverse_transform" not in term.ops:
        if VARIABLES[letter][1] in term.free:
            raise Unreadable("an inverse transform that still has the transform's variable")
        return transformed(letter, variable, term)
    if term.op == "inverse_transform" and term.name == letter and "inverse_transform" not in term.args[0].ops:
        return term.args[0]
    if term.op in ("add", "neg"):
        return term.with_args(_forward(letter, variable, arg) for arg in term.args)
    varying = [arg for arg in term.args if variable.name in arg.free or "inverse_transform" in arg.ops]
    is_scaled = term.op == "mul" or term.op == "div" and varying[0] is term.args[0]
    if is_scaled and len(varying) == 1:
        return term.with_args(_forward(letter, variable, arg) if arg in varying else arg for arg in term.args)
    if term.op == "named":
        return _forward(letter, variable, term.args[0])
    raise Unreadable("an inverse transform inside a product or a function")
