"""Events that bound one quantity, and sums and integrals over the part of a support that they leave."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from checker.meaning.reading.distributions import Instance
from checker.meaning.reading.probability import cell
from checker.terms.term import INFINITY, ONE, ZERO, Term, add, apply, make, mul, neg, shifted, sub

_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "="}
_OPPOSITE = {">": "<=", ">=": "<", "!=": "="}
_PLAIN = frozenset({"symbol", "number", "add", "mul", "div", "power", "named", "apply", "pi"})


@dataclass(frozen=True)
class Bounds:
    subject: Term
    # Each relation, with the subject on its left.
    limits: tuple[tuple[str, Term], ...]
    # The event is that they do not all hold.
    negated: bool = False


def bounds_of(test: Term, random: Collection[str], uses: Collection[Term]) -> Bounds | None:
    if test.op == "and":
        parts = [bounds_of(part, random, uses) for part in test.args]
        known = [part for part in parts if part and (not part.negated or len(parts) == 1)]
        if len(known) < len(parts) or len({part.subject for part in known}) != 1:
            return None
        return Bounds(known[0].subject, tuple(one for part in known for one in part.limits), known[0].negated)
    if test.op == "takes":
        use = next((use for use in uses if cell(use) is test.args[0]), None)
        return Bounds(use, (("=", test.args[1]),)) if use else None
    if test.op != "compare":
        return None
    (left, right), relation = test.args, test.name
    if left.free.isdisjoint(random):
        left, right, relation = right, left, _TURNED.get(relation, relation)
    elif not right.free.isdisjoint(random):
        left, right = sub(left, right), ZERO
    if relation == "!=":
        return Bounds(left, (("=", right),), negated=True)
    if left.op != "bars" or relation == "=":
        return Bounds(left, ((relation, right),))
    inner, within = left.args[0], _OPPOSITE.get(relation, relation)
    ends = neg(right), right
    if inner.op == "add" and len(inner.args) == 2 and inner.args[1].free.isdisjoint(random):
        inner, ends = inner.args[0], (sub(ends[0], inner.args[1]), sub(ends[1], inner.args[1]))
    return Bounds(inner, ((_TURNED[within], ends[0]), (within, ends[1])), relation in _OPPOSITE)


def _value(term: Term) -> Fraction | None:
    return Fraction(term.name) if term.op == "number" else None


def _extreme(which: str, one: Term, other: Term) -> Term:
    if "infinity" in one.ops | other.ops:
        return other if "infinity" in one.ops else one
    first, second = _value(one), _value(other)
    if first is not None and second is not None:
        return one if (first > second) == (which == "max") else other
    return one if one is other else apply(which, one, other)


def clamped(point: Term, support: Term, strictly: bool) -> Term:
    """Notes take a point that they name to lie in the support, unless they tell cases apart."""
    low, high = support.args
    is_named = point.op == "symbol" or point.free and point.ops <= _PLAIN and "infinity" in high.ops
    if point in support.args:
        return point
    if "infinity" in point.ops:
        return high if point is INFINITY else low
    if point.free and not strictly and (is_named or support.op == "range"):
        return point
    return _extreme("min", _extreme("max", point, low), high)


def _whole_end(relation: str, limit: Term) -> Term:
    """The last or first whole number that satisfies it."""
    is_whole = limit.ops <= {"symbol", "number", "add", "neg", "named"} and "." not in repr(limit)
    if is_whole:
        return shifted(limit, {"<": -1, ">": 1}.get(relation, 0))
    rounded = apply("floor" if relation in ("<=", ">") else "ceil", limit)
    return shifted(rounded, {"<": -1, ">": 1}.get(relation, 0))


def average_within(
    law: Instance, variable: Term, body: Term, limits: tuple[tuple[str, Term], ...], strictly: bool
) -> Term | None:
    """The mean of the body, taken as zero outside the limits."""
    support = law.support
    if support is None or support.op == "values" and limits:
        return None
    weighted = law.density_on_support(variable)
    weighted = weighted if body is ONE else mul(weighted, body)
    if not limits:
        return make("integral" if support.op == "interval" else "sum", variable, support, weighted)
    if support.op == "interval" and any(relation == "=" for relation, _ in limits):
        return None
    low, high = support.args
    lows, highs = ([one for one in limits if one[0][0] in signs] for signs in (">=", "<="))
    for ends, which in ((lows, "max"), (highs, "min")):
        points = [
            _whole_end(*end) if support.op == "range" else clamped(end[1], support, strictly) for end in ends
        ]
        if support.op == "range":
            own = low if which == "max" else high
            points = [
                _extreme(which, point, own) if strictly or not point.free | own.free else point
                for point in points
            ]
        for point in points[1:]:
            points[0] = _extreme(which, points[0], point)
        if points:
            low, high = (points[0], high) if which == "max" else (low, points[0])
    if support.op == "range" and (len(lows) > 1 or len(highs) > 1):
        high = _extreme("max", high, shifted(low, -1)) if highs else high
    if body is ONE and law.distribution.cumulative:
        below = ZERO if not lows else law.cumulative_at(shifted(low, -1) if support.op == "range" else low)
        above = ONE if not highs else law.cumulative_at(high)
        return above if below is ZERO else sub(above, below)
    if support.op == "interval":
        return make("integral", variable, make("interval", low, high), weighted)
    if body is ONE and high is INFINITY:
        head = make("range", support.args[0], shifted(low, -1))
        return add(ONE, neg(make("sum", variable, head, weighted)))
    return make("sum", variable, make("range", low, high), weighted)
