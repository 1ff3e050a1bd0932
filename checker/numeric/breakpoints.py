"""Where a term changes from one formula to another."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from checker.operators.values import Unusable, Value, is_matrix
from checker.terms.term import MINUS_ONE, Term, integer, sub, walk

_AT_ZERO = frozenset({"abs", "sign", "relu"})
_AT_TIES = frozenset({"max", "min"})
# Their breakpoints are not the zeros of any one term.
_AT_MANY = frozenset({"floor", "ceil", "asin", "acos", "atan"})
_WAVES = frozenset({"sin", "cos", "tan", "floor", "ceil"})
_MAX_ROOTS = 4


@lru_cache(maxsize=1024)
def switches(*terms: Term) -> tuple[Term, ...]:
    """The terms whose sign, or size, chooses a branch."""
    found = []
    for part in walk(*terms):
        name = part.name if part.op == "apply" else ""
        is_root = (
            name == "sqrt" or part.op == "power" and not part.args[1].free and integer(part.args[1]) is None
        )
        if name in _AT_ZERO | _AT_MANY or is_root and "add" in part.args[0].ops:
            found.append(part.args[0])
        elif (
            name in _AT_TIES or part.op == "compare" and (part.name[0] in "<>" or part.args[1].op == "number")
        ):
            found.append(sub(*part.args))
    return tuple(dict.fromkeys(found))


def oscillates(*terms: Term) -> bool:
    return any(
        part.op == "apply" and part.name in _WAVES or part.op == "power" and part.args[0] is MINUS_ONE
        for part in walk(*terms)
    )


def number_at(function: Callable[[Value], Value], point: Value) -> Value | None:
    try:
        value = function(point)
    except Unusable:
        return None
    return None if is_matrix(value) or type(value) in (bool, list) or not value.is_finite() else value.mid()


def roots(function: Callable[[Value], Value], grid: Sequence[Value]) -> Iterator[Value]:
    """Its zeros between neighbours on an ascending grid. Those of a line are exact."""
    known = [(point, value) for point in grid if (value := number_at(function, point)) is not None]
    yield from [point for point, value in known if value.is_zero()][:2]
    for one, other in [pair for pair in pairwise(known) if pair[0][1] * pair[1][1] < 0][:_MAX_ROOTS]:
        if (root := _bracketed_root(function, one, other)) is not None:
            yield root


def _bracketed_root(
    function: Callable[[Value], Value], one: tuple[Value, Value], other: tuple[Value, Value]
) -> Value | None:
    """The secant method, kept inside the bracket by halving it."""
    (low, at_low), (high, _) = one, other
    for _ in range(40):
        guess = (other[0] - other[1] * (other[0] - one[0]) / (other[1] - one[1])).mid()
        point = guess if low < guess < high else ((low + high) / 2).mid()
        value = number_at(function, point)
        if value is None or abs(value) < 1e-100:
            return None if value is None else point
        low, high = (point, high) if value * at_low > 0 else (low, point)
        one, other = other, (point, value)
    return None
