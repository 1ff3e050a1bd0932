"""Ellipses: the pattern that the terms on either side of the dots have in common."""

from collections.abc import Callable, Sequence

from checker.meaning.reading.cursor import Unreadable
from checker.terms.substitution import substitute
from checker.terms.term import (
    ONE,
    ZERO,
    Term,
    add,
    integer,
    make,
    mul,
    number,
    offset_form,
    shifted,
    symbol,
    walk,
)

DOTS = make("dots")


def sum_of(terms: Sequence[Term]) -> Term:
    return add(*_filled(terms, "sum", add)) if DOTS in terms else add(*terms)


def product_of(factors: Sequence[Term]) -> Term:
    return mul(*_filled(factors, "product", mul)) if DOTS in factors else mul(*factors)


def list_of(items: Sequence[Term]) -> list[Term]:
    """The run with the dots becomes one `each` term."""
    return _filled(items, "each", None) if DOTS in items else list(items)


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


def _filled(terms: Sequence[Term], op: str, join: Callable[..., Term] | None) -> list[Term]:
    at = terms.index(DOTS)
    before, after = list(terms[:at]), list(terms[at + 1 :])
    stop = after.index(DOTS) if DOTS in after else len(after)
    if before and stop and before[-1] is after[0] is ZERO:
        return [*before, *(_filled(after, op, join) if DOTS in after else after)]
    for width in (1, 2, 3) if join is mul else (1,):
        if width > min(len(before), stop):
            break
        lead = len(before) % width
        units = [mul(*before[start : start + width]) for start in range(lead, len(before), width)]
        if found := _series(units, mul(*after[:width]), op):
            head = [*before[:lead], *found, *after[width:]]
            return _filled(head, op, join) if DOTS in head else head
    if op == "product" and before and stop == 1 and (growing := _growing(before, after[0])):
        return growing
    raise Unreadable("dots whose pattern is not clear")


def _series(before: list[Term], last: Term, op: str) -> list[Term] | None:
    counter = _counter(last, *before)
    for distance in range(1, min(len(before), 3) + 1):
        ends: list[tuple[Term, Term]] = []
        template = _generalise(before[-distance], last, counter, ends)
        if template is None or not ends:
            continue
        low, high = ends[0]
        # The written terms stay as they are wherever they break the pattern.
        start, kept = shifted(low, distance), len(before)
        while kept and _same(substitute(template, {counter: shifted(start, -1)}), before[kept - 1]):
            start, kept = shifted(start, -1), kept - 1
        return [*before[:kept], make(op, counter, make("range", start, high), template)]
    return None


def _same(left: Term, right: Term) -> bool:
    if left is right or offset_form(left) == offset_form(right):
        return True
    alike = (left.op, left.name, len(left.args)) == (right.op, right.name, len(right.args))
    return alike and all(map(_same, left.args, right.args))


def _generalise(first: Term, last: Term, counter: Term, ends: list[tuple[Term, Term]]) -> Term | None:
    if first is last:
        return first
    (low, low_shift), (high, high_shift) = offset_form(first), offset_form(last)
    if all(
        base is ZERO or base.op == "symbol" and not (base.args and low.name == high.name)
        for base in (low, high)
    ):
        if low is not ZERO and high is ZERO:
            return None
        if not ends:
            ends.append((first, last))
        (start, start_shift), (stop, stop_shift) = map(offset_form, ends[0])
        fits = (low, high) == (start, stop) and low_shift - start_shift == high_shift - stop_shift
        return shifted(counter, low_shift - start_shift) if fits else None
    if (first.op, first.name, len(first.args)) != (last.op, last.name, len(last.args)):
        return None
    args = [_generalise(one, other, counter, ends) for one, other in zip(first.args, last.args, strict=True)]
    return None if None in args else last.with_args([arg for arg in args if arg])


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
