"""Integrals by the double-exponential rule, piece by piece between the integrand's breakpoints."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from flint import arb

from checker.numeric.breakpoints import number_at, switches
from checker.numeric.convergence import Diverges, body_of, common_sign, end_value, infinite, trusted
from checker.numeric.frame import Frame
from checker.operators.values import Unusable, Value, entries, is_finite, magnitude, plus
from checker.terms.term import BINDERS, TWO, Term, walk

if TYPE_CHECKING:
    from checker.numeric.evaluator import Evaluator

_MAX_PIECES = 8
# A peak nearer to the origin than this is found without help.
_NEAR = 6


@cache
def _nodes(level: int, infinite_ends: int) -> list[tuple[Value, Value]]:
    """The new points and weights of one level of the double-exponential rule, on a standard interval."""
    scale, nodes = 2**level, []
    reach = (4.6, 4.6, 3.0)[infinite_ends]
    for count in range(-int(reach * scale), int((reach if infinite_ends != 1 else 3.2) * scale) + 1):
        if count % 2 or level == 2:
            time = arb(count) / scale
            inner, slope = arb.pi() / 2 * time.sinh(), arb.pi() / 2 * time.cosh()
            if infinite_ends == 0:
                point, weight = (1 + inner.tanh()) / 2, slope / inner.cosh() ** 2 / 2
            else:
                point, weight = (
                    (inner.exp(), slope * inner.exp())
                    if infinite_ends == 1
                    else (inner.sinh(), slope * inner.cosh())
                )
            nodes.append((point.mid(), weight.mid()))
    return nodes


@lru_cache(maxsize=256)
def _landmarks(integral: Term) -> tuple[list[Term], list[Term]]:
    """The parts at whose zeros the integrand may break, and those at which it may have a narrow peak."""
    variable, _, body = integral.args
    parts = list(walk(body))
    inner = {part.args[0].name for part in parts if part.op in BINDERS}
    below = [part.args[1] for part in parts if part.op == "div"]
    breaks = [*switches(body), *(part.args[0] if part.op == "power" else part for part in below)]
    peaks = [
        part.args[0]
        for part in parts
        if part.op == "power" and part.args[1] is TWO and part.args[0].op == "add"
    ]

    def usable(terms: list[Term]) -> list[Term]:
        return [term for term in terms if variable.name in term.free and inner.isdisjoint(term.free)]

    return usable(breaks), usable(peaks)


def _zero_of_line(function: Callable[[Value], Value]) -> Value | None:
    at_one, at_two, at_four = (number_at(function, arb(point)) for point in (-1, 2, 8))
    if at_one is None or at_two is None or at_four is None or at_one == at_two:
        return None
    is_line = abs(at_four - 3 * at_two + 2 * at_one) <= 1e-90 * magnitude([at_one, at_two])
    return (-1 - 3 * at_one / (at_two - at_one)).mid() if is_line else None


def integral(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    low, high = (end_value(evaluator, end, frame) for end in term.args[1].args)
    if infinite(low) * infinite(high) > 0:
        return arb(0)
    is_reversed = bool(high < low)
    low, high = (high, low) if is_reversed else (low, high)
    breaks, peaks = (
        [zero for part in parts if (zero := _zero_of_line(body_of(evaluator, term, frame, part))) is not None]
        for parts in _landmarks(term)
    )
    cuts = sorted(
        cut for cut in (*breaks, *(p for p in peaks if abs(p) > _NEAR)) if low + 1e-9 < cut < high - 1e-9
    )
    cuts = [cut for at, cut in enumerate(cuts) if not at or cut - cuts[at - 1] > 1e-9]
    if len(cuts) >= _MAX_PIECES:
        raise Unusable
    body, total, mass = body_of(evaluator, term, frame), arb(0), arb(0)
    for ends in pairwise([low, *cuts, high]):
        value, size = _piece(
            body, *ends, may_vanish=bool(breaks), is_rough="derivative" in term.ops or "slope" in term.ops
        )
        total, mass = plus(total, value), mass + size
    return trusted(-total if is_reversed else total, 1e-12 * mass)


def _piece(
    body: Callable[[Value], Value], low: Value, high: Value, may_vanish: bool, is_rough: bool
) -> tuple[Value, Value]:
    """The integral, and that of the integrand's size. `may_vanish`: its breakpoints have been found."""
    from_far, to_far = infinite(low), infinite(high)
    if from_far and to_far:
        origin, stretch, factor = arb(0), arb(1), arb(1)
    elif from_far or to_far:
        origin, stretch, factor = high if from_far else low, arb(from_far or to_far), arb(1)
    else:
        origin, stretch, factor = low, high - low, high - low
    total, mass, estimate = arb(0), arb(0), None
    for level in range(2, 8):
        parts = [
            body(origin + stretch * point) * weight
            for point, weight in _nodes(level, abs(from_far) + abs(to_far))
        ]
        for part in parts:
            total, mass = plus(total, part), mass + magnitude(part)
        scale = factor / 2**level
        earlier, estimate, size = estimate, total * scale, abs(mass * scale).mid()
        if not is_finite(estimate):
            raise Unusable
        # An integrand is negligible at both ends, unless the integral diverges or does so slowly.
        if level == 2 and not (edge := magnitude([parts[0], parts[-1]])) <= 1e-12 * magnitude(parts):
            if edge > 1 and edge >= magnitude(parts):
                raise Diverges("an integral diverges", common_sign([p for p in parts if magnitude(p) > 0]))
            raise Unusable
        # The error of a level is about the square of its distance from the one before.
        if earlier is not None and (size > 0 or may_vanish or level > 4):
            if all(gap.abs_lower() <= 1e-9 * size for gap in entries(plus(estimate, -earlier))):
                return estimate, size + 1e12 * max(entry.rad() for entry in entries(estimate))
            if is_rough and size < 1e-20:
                # What is left of derivatives that cancel.
                return estimate, arb(1e-8)
    raise Unusable
