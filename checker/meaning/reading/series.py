"""Ellipses: the pattern that the terms on either side of the dots have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from checker.meaning.reading.cursor import Unreadable
from checker.meaning.reading.progressions import (
    Affine,
    Progression,
    affine,
    combined,
    constant,
    progressions,
    skeleton,
    term_of,
)
from checker.meaning.states import with_shapes_marked
from checker.terms.substitution import substitute
from checker.terms.term import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    add,
    integer,
    make,
    mul,
    number,
    offset_form,
    symbol,
    walk,
)

DOTS = make("dots")
UNCLEAR = "dots whose pattern is not clear; write the general term"


def sum_of(terms: Sequence[Term], decide: Callable[[str, bool], bool]) -> Term:
    if DOTS not in terms:
        return add(*terms)
    # Dots at the end stand for the rest of a series, or for the terms of higher order.
    rest = _higher_order(terms[:-1]) if terms.index(DOTS) == len(terms) - 1 else None
    try:
        filled = _filled(terms, "sum")
    except Unreadable:
        if rest is None:
            raise
        return add(*terms[:-1], rest)
    return add(*terms[:-1], rest) if rest and decide("higher-order", False) else add(*filled)


def product_of(factors: Sequence[Term]) -> Term:
    return mul(*_filled(with_shapes_marked(factors), "product"))


def list_of(items: Sequence[Term]) -> list[Term]:
    """The run with the dots becomes one `each` term."""
    return _filled(items, "each") if DOTS in items else list(items)


def over_range(term: Term) -> Term:
    """`x_{1:t}`."""
    span = next(index for index in term.args if index.op == "range")
    counter = _counter(term)
    return make(
        "each", counter, span, term.with_args([counter if index is span else index for index in term.args])
    )


def _counter(*terms: Term) -> Term:
    taken = {part.name for part in walk(*terms)}
    return next(symbol(name) for n in range(len(taken) + 1) if (name := f"#k{n}") not in taken)


@dataclass(frozen=True)
class _Run:
    """The terms of a rule from `first` to `last`, and how many written ones they take in on each side."""

    rule: Progression
    first: Affine
    last: Affine | None
    before: int
    after: int

    def term(self, op: str, counter: Term) -> Term:
        moving = sorted(self.rule.slopes, key=lambda pair: (pair[1] != 1, pair[0].role != "index"))
        slot, slope = moving[0] if moving else (None, 0)
        # The counter is an index of the author's wherever one runs the right way, or the order is free.
        way = slope if slope == 1 or slope == -1 and op == "sum" and self.last is not None else 0
        origin = affine(slot.value) if slot and way else combined((-1, self.first))
        way = way or 1
        ends = [
            INFINITY if end is None else term_of(combined((1, origin), (way, end)))
            for end in (self.first, self.last)
        ]
        body = self.rule.at(combined((way, {counter: 1}), (-way, origin)))
        return make(op, counter, make("range", *ends[::way]), body)


def _filled(terms: Sequence[Term], op: str) -> list[Term]:
    if DOTS not in terms:
        return list(terms)
    at = terms.index(DOTS)
    before, after = list(terms[:at]), list(terms[at + 1 :])
    stop = after.index(DOTS) if DOTS in after else len(after)
    if before and stop and before[-1] is after[0] is ZERO:
        return [*before, *_filled(after, op)]
    join = mul if op == "product" else add
    for width in (1,) if op == "each" else (1, 2, 3):
        # In `a_1 b_1 \\cdots a_n b_n` each member is several factors, and in a sum it may be several terms.
        lead, count = len(before) % width, stop // width
        earlier = [join(*before[start : start + width]) for start in range(lead, len(before), width)]
        later = [join(*after[start * width : (start + 1) * width]) for start in range(count)]
        if not earlier or after and not later or width > 1 and op == "sum" and not later:
            break
        if run := _best_run(tuple(earlier), tuple(later), op):
            run, rest = (
                _extended(run, after[run.after * width :])
                if width == 1
                else (run, after[run.after * width :])
            )
            head = [*before[: len(before) - run.before * width], run.term(op, _counter(*terms))]
            return [*head, *_filled(rest, op)]
    if op == "product" and before and stop == 1 and (growing := _growing(before, after[0])):
        return growing
    raise Unreadable(UNCLEAR)


@lru_cache(maxsize=512)
def _best_run(before: tuple[Term, ...], after: tuple[Term, ...], op: str) -> _Run | None:
    """The rule that gives the most written terms, if they are enough to show it."""
    runs = []
    for rule in progressions(before[-1], before[-2::-1], after[0] if after else None, -1):
        last = rule.position_of(after[0], 1) if after else None
        if last or not after:
            runs.append(_grown(rule, {}, last, before, after))
    if after and max((run.before + run.after for run in runs), default=0) < len(before) + len(after):
        for rule in progressions(after[0], after[1:], before[-1], 1):
            if first := rule.position_of(before[-1], -1):
                runs.append(_grown(rule, first, {}, before, after))
    shown = [run for run in runs if _is_shown(run, before, op)]
    return max(shown, key=lambda run: run.before + run.after, default=None)


def _grown(
    rule: Progression, first: Affine, last: Affine | None, before: Sequence[Term], after: Sequence[Term]
) -> _Run:
    earlier = rule.run(before[-2::-1], first, -1)
    first = combined((1, first), (-earlier, {ONE: 1}))
    if last is None:
        return _Run(rule, first, None, earlier + 1, 0)
    later = rule.run(after[1:], last, 1)
    return _Run(rule, first, combined((1, last), (later, {ONE: 1})), earlier + 1, later + 1)


def _is_shown(run: _Run, before: Sequence[Term], op: str) -> bool:
    rule, count, skipped = run.rule, run.before + run.after, len(before) - run.before
    if rule.factor not in (1, -1) and count < 3 or rule.factor != 1 and op == "product" and rule.slopes:
        return False
    if run.last is None:
        only_indices = rule.factor == 1 and all(slot.role == "index" for slot, _ in rule.slopes)
        return op != "each" and skipped < 2 and count >= (2 if only_indices else 3)
    if count < 3 and any(abs(slope) > 1 for _, slope in rule.slopes) and constant(run.first or run.last):
        return False
    # `2 + 4 + \\dots + 100` does not count in ones from 4.
    return not (skipped and run.before == 1 and skeleton(before[-2]) is skeleton(before[-1]) and op == "sum")


def _extended(run: _Run, rest: list[Term]) -> tuple[_Run, list[Term]]:
    """Through a general term in the middle, as in `x_1 + \\dots + x_i + \\dots + x_n`."""
    while rest and rest[0] is DOTS and run.last is not None:
        last = run.rule.position_of(rest[1], 1) if rest[1:] else None
        if rest[1:] and not last:
            break
        run, rest = _Run(run.rule, run.first, last, run.before, run.after), rest[2:]
    return run, rest


def _degree(term: Term, base: Term) -> int | None:
    """The power of `base` that a term is a multiple of."""
    if term is base or not any(part is base for part in walk(term)):
        return int(term is base)
    degrees = [_degree(arg, base) for arg in term.args]
    known = [degree for degree in degrees if degree is not None]
    if term.op == "power" and degrees[0] is not None and (exponent := integer(term.args[1])) is not None:
        return degrees[0] * exponent
    if term.op not in ("mul", "neg", "div") or None in degrees:
        return None
    return known[0] - known[1] if term.op == "div" else sum(known)


def _higher_order(terms: Sequence[Term]) -> Term | None:
    """The remainder after terms in rising, or falling, powers of one quantity."""
    if len(terms) < 2:
        return None
    found = []
    for base in walk(terms[-1]):
        if base.op in ("symbol", "add") and base.free:
            degrees = [degree for term in terms if (degree := _degree(term, base)) is not None]
            way = 1 if degrees and degrees[-1] > 0 else -1
            steps = [way * (later - earlier) for earlier, later in pairwise(degrees)]
            is_new = base.op == "symbol" and bool(base.args)
            if len(degrees) == len(terms) and degrees[-1] and min(steps) > 0 and not is_new:
                found.append((abs(degrees[-1]), make("power", base, number(degrees[-1] + way))))
    highest = [power for degree, power in found if degree == max(degree for degree, _ in found)]
    return make("remainder", highest[0]) if len(highest) == 1 else None


def _growing(before: list[Term], last: Term) -> list[Term] | None:
    """The chain rule, whose factors condition on more and more."""
    runs = [part.args[1] for part in walk(last) if part.op == "each"]
    if (
        not runs
        or runs[0].args[0] is not ONE
        or any(factor.op != "probability" for factor in (*before, last))
    ):
        return None
    size, shift = offset_form(runs[0].args[1])
    if shift != -1 or integer(size) is not None:
        return None
    counter = _counter(last)
    span = make("range", number(len(before) + 1), size)
    return [*before, make("product", counter, span, substitute(last, {size: counter}))]
