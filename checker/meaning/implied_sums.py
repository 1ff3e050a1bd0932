"""Einstein's notation: an index that stands twice in a product is summed over."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from checker.context.facts import Facts
from checker.terms.term import NOTHING, Term, make

_INDICES = frozenset([*"ijklmnpq", "\\ell"])


def with_implied_sums(sides: Sequence[Term], facts: Facts) -> list[Term]:
    """Only where the text says so, or both sides contract: a sum that one side lacks may have been lost."""
    if all(_INDICES.isdisjoint(side.free) for side in sides):
        return list(sides)
    is_stated = facts.conventions.get("sums") == "implied"
    if not is_stated and any("sum" in side.ops for side in sides):
        return list(sides)
    summed = [_summed(side) for side in sides]
    if not is_stated:
        written = [side.free & _INDICES for side in sides]
        contracted = all(term is not side for (term, _), side in zip(summed, sides, strict=True))
        # As written the two sides differ in their indices, or in where a derivative leaves them.
        is_uneven = written[-2] != written[-1] or "derivative" in sides[-2].ops and len(written[-1]) > 2
        mends = is_uneven and summed[-2][1].keys() == summed[-1][1].keys()
        if not contracted or not mends:
            return list(sides)
    return [term for term, _ in summed]


@lru_cache(maxsize=1024)
def _summed(term: Term) -> tuple[Term, Counter[Term]]:
    """The term with its sums, and the indices that are left free."""
    if term.op == "symbol":
        return term, Counter(index for index in term.args if index.name in _INDICES and not index.args)
    if term.op == "indicator" and term.args[0].op == "compare":
        return term, Counter(index for index in term.args[0].args if index.name in _INDICES)
    if term.op == "sum" or _INDICES.isdisjoint(term.free):
        return term, Counter()
    parts = [_summed(arg) for arg in term.args]
    result, counts = term.with_args(part for part, _ in parts), Counter[Term]()
    if term.op == "entry":
        return result, Counter(index for index in term.args[1:] if index.name in _INDICES)
    for _, inner in parts:
        counts = counts + inner if term.op in ("mul", "derivative") else counts | inner
    for index in [index for index, count in counts.items() if count == 2]:
        result = make("sum", index, NOTHING, result)
        del counts[index]
    return result, counts
