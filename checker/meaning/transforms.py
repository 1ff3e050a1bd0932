"""The one-sided Laplace and z transforms, the Fourier transform, and their inverses."""

from collections.abc import Sequence

from checker.meaning.reading.cursor import Unreadable
from checker.terms.names import is_internal
from checker.terms.term import (
    INFINITY,
    NOTHING,
    ONE,
    ZERO,
    Term,
    apply,
    find,
    make,
    mul,
    neg,
    rewrite,
    symbol,
)

# The tag of a transform's integral or sum. If it has a name, it converges once that is large enough.
TRANSFORM = frozenset({"transform"})
LARGE_ENOUGH = frozenset({"positive", "low:9"})
# By its letter: the names that the old variable may have, and the new variable if it has just one.
VARIABLES = {"L": ("t", "s"), "Z": ("kn", "z"), "F": ("tx", "")}


def transformed(letter: str, variable: Term, body: Term, new: Term, *kernel: Term) -> Term:
    """`kernel`: the rate and the factor of a Fourier transform."""
    if letter == "Z":
        weighted = mul(make("power", new, neg(variable)), body)
        return make("sum", variable, make("range", ZERO, INFINITY), weighted, name=new.name, tags=TRANSFORM)
    rate, start, large = (kernel[0], neg(INFINITY), "") if kernel else (new, ZERO, new.name)
    weighted = mul(apply("exp", neg(mul(rate, variable))), body)
    if any(map(is_internal, rate.free)):
        # Of a kernel that is not known, only that the transform is linear.
        return mul(*kernel[1:], make("sum", variable, NOTHING, weighted))
    return mul(
        *kernel[1:],
        make("integral", variable, make("interval", start, INFINITY), weighted, name=large, tags=TRANSFORM),
    )


def with_steps(signal: Term, time: Term) -> Term:
    """`u(t - a)` is the unit step where it switches another signal on. Alone it may be any input."""

    def step(factor: Term) -> Term:
        at = (
            factor.args[0]
            if factor.op == "call" and factor.name in ("u", "H") and len(factor.args) == 1
            else ZERO
        )
        is_delayed = (
            at.op == "add" and at.args[0] is time and len(at.args) == 2 and _is_delay(at.args[1], time)
        )
        return (
            make("indicator", make("compare", ZERO, at, name="<="))
            if is_delayed
            else ONE
            if at is time
            else factor
        )

    def rule(term: Term) -> Term | None:
        if term.op != "mul" or sum(time.name in factor.free for factor in term.args) < 2:
            return None
        return term.with_args(map(step, term.args))

    return rewrite(signal, rule)


def _is_delay(term: Term, time: Term) -> bool:
    return (
        term.op == "number" and term.name.startswith("-") or term.op == "neg" and time.name not in term.free
    )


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
        variable = old_variable(inverses[0].name, *pair) if inverses else None
        sides += [_forward(inverses[0], variable, side) for side in pair] if variable else pair
    return sides


def _forward(inverse: Term, variable: Term, term: Term) -> Term:
    letter, (_, new, *kernel) = inverse.name, inverse.args
    if "inverse_transform" not in term.ops:
        if new.name in term.free:
            raise Unreadable("an inverse transform that still has the transform's variable")
        return transformed(letter, variable, term if kernel else with_steps(term, variable), new, *kernel)
    if (term.op, term.name, term.args[1:]) == (
        inverse.op,
        letter,
        inverse.args[1:],
    ) and "inverse_transform" not in term.args[0].ops:
        return term.args[0]
    if term.op in ("add", "neg"):
        return term.with_args(_forward(inverse, variable, arg) for arg in term.args)
    varying = [arg for arg in term.args if variable.name in arg.free or "inverse_transform" in arg.ops]
    is_scaled = term.op == "mul" or term.op == "div" and varying[0] is term.args[0]
    if is_scaled and len(varying) == 1:
        return term.with_args(
            _forward(inverse, variable, arg) if arg in varying else arg for arg in term.args
        )
    if term.op == "named":
        return _forward(inverse, variable, term.args[0])
    raise Unreadable("an inverse transform inside a product or a function")
