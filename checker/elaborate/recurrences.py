"""The closed form of a recurrence, checked by induction."""

from collections.abc import Iterator

from checker.elaborate.asked import Asked
from checker.elaborate.solutions import with_starts
from checker.meaning.posing import Question
from checker.terms.substitution import substitute
from checker.terms.term import Term, add, find, integer, number, offset_form, rewrite, sub, walk

_UNSTARTED = "it solves the recurrence, but so do other sequences"
_COUNTING = ("power", "range")


def ask_closed_form(source: tuple[Term, Term], left: Term, right: Term) -> Iterator[Asked]:
    """Nothing, unless `left = right` gives each member of a sequence from its place."""
    first, *others = left.args if left.op == "add" else (left,)
    if first.op != "symbol" or len(first.args) != 1 or (place := first.args[0]).op != "symbol":
        return
    value = sub(right, add(*others)) if others else right
    starts = [integer(part.args[0]) for part in _members(first, value)]
    steps = {part: offset_form(part.args[0]) for part in _members(first, *source)}
    shifts, counters = [shift for _, shift in steps.values()], {base for base, _ in steps.values()}
    is_counted = any(part.op in _COUNTING and place.name in part.args[-1].free for part in walk(value))
    if (
        None in starts
        or len(shifts) < 2
        or len(counters) != 1
        or not is_counted
        or not next(iter(counters)).free
    ):
        return

    def at(index: Term) -> Term:
        return substitute(value, {place: index})

    one, other = (rewrite(side, {part: at(part.args[0]) for part in steps}.get) for side in source)
    # It takes the place of the recurrence, so what it follows from is trivial.
    trivial = add(one, other), add(one, other)
    for start in sorted(start or 0 for start in starts)[:1] or (0, 1):
        begun = [number(start + step) for step in range(max(shifts) - min(shifts))]
        started = with_starts(one, [(at(n), first.with_args([n])) for n in begun])
        yield Asked(Question(started, "=", other, source=trivial))
    if not starts:
        yield Asked(Question(one, "=", other, source=trivial), excuse=_UNSTARTED)


def _members(member: Term, *terms: Term) -> list[Term]:
    return [part for part in find("symbol", *terms) if part.name == member.name and len(part.args) == 1]
