"""What is left of a joint probability once a run of its variables is summed out."""

from collections.abc import Sequence
from itertools import pairwise

from checker.context.facts import Facts
from checker.meaning.factors import factors_of
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.reading.probability import cell
from checker.terms.names import stem
from checker.terms.substitution import substitute
from checker.terms.term import ONE, ZERO, Term, make, mul, offset_form, shifted, symbol

_MANY = "a sum or an integral over many variables that is no plain marginal"
_COUNTER = symbol("#run")
# The first and the last index.
Span = tuple[Term, Term]


def marginal(run: Term, body: Term, facts: Facts) -> Term:
    """`run` is an `each` term. Only one factor may depend on it: a probability with it all as outcomes."""
    counter, span, member = run.args
    if span.op != "range" or member.op != "symbol" or member.args != (counter,):
        raise Unreadable(_MANY)
    ends = span.args[0], span.args[1]
    factors = factors_of(body)
    inner = [factor for factor in factors if _may_use(factor, member.name, ends)]
    is_hidden = any(
        facts.defines(name) or name != member.name and stem(name) == stem(member.name) for name in body.free
    )
    if len(inner) != 1 or inner[0].op != "probability" or is_hidden:
        raise Unreadable(_MANY)
    outcome, *rest = inner[0].args
    own = [item for item in outcome.args if _span_of(item, member.name)]
    others = [item for item in outcome.args if item not in own]
    whole = _joined([found for item in own if (found := _span_of(item, member.name))])
    if whole is None or any(_may_use(part, member.name, ends) for part in (*rest, *others)):
        raise Unreadable(_MANY)
    kept = [*_outcomes(member.name, _without(whole, ends)), *others]
    left = inner[0].with_args([make("and", *kept), *rest]) if kept else ONE
    return mul(*(left if factor is inner[0] else factor for factor in factors))


def _gap(earlier: Term, later: Term) -> int | None:
    (base, shift), (other, offset) = offset_form(earlier), offset_form(later)
    return offset - shift if base is other else None


def _may_use(term: Term, name: str, ends: Span) -> bool:
    def is_outside(first: Term, last: Term) -> bool:
        return (_gap(last, ends[0]) or 0) > 0 or (_gap(ends[1], first) or 0) > 0

    if name not in term.free:
        return False
    if term.op == "symbol" and term.name == name:
        return len(term.args) != 1 or not is_outside(term.args[0], term.args[0])
    if span := _span_of(term, name):
        return not is_outside(*span)
    return any(_may_use(arg, name, ends) for arg in term.args)


def _span_of(item: Term, name: str) -> Span | None:
    """Of the members that an outcome gives their own values."""
    taken = item.args[2] if item.op == "each" else item
    value = taken.args[1] if taken.op == "takes" else ZERO
    if value.op != "symbol" or value.name != name or len(value.args) != 1 or taken.args[0] is not cell(value):
        return None
    if taken is item:
        return value.args[0], value.args[0]
    span = item.args[1]
    return (span.args[0], span.args[1]) if span.op == "range" and value.args == item.args[:1] else None


def _joined(spans: Sequence[Span]) -> Span | None:
    are_adjacent = all(_gap(one[1], other[0]) == 1 for one, other in pairwise(spans))
    return (spans[0][0], spans[-1][1]) if spans and are_adjacent else None


def _without(whole: Span, part: Span) -> Span | None:
    """What is left at one end. The text would not sum over members that its law lacks."""
    before, after = _gap(whole[0], part[0]), _gap(part[1], whole[1])
    if 0 not in (before, after) or min(before or 0, after or 0) < 0:
        raise Unreadable(_MANY)
    if before == after:
        return None
    return (shifted(part[1], 1), whole[1]) if before == 0 else (whole[0], shifted(part[0], -1))


def _outcomes(name: str, span: Span | None) -> list[Term]:
    member = symbol(name, _COUNTER)
    taken = make("takes", cell(member), member)
    if span is None:
        return []
    count = _gap(*span)
    if count is None or count > 3:
        return [make("each", _COUNTER, make("range", *span), taken)]
    return [substitute(taken, {_COUNTER: shifted(span[0], step)}) for step in range(count + 1)]
