"""Which limit an `O(...)` or an approximation is about.

What the text states of the variable decides it, then its letter, then the order of the terms, then any limit
that the text is about. Where none does, a step is verified only if it holds in both limits.
"""

from collections.abc import Iterator
from fractions import Fraction

from checker.context.facts import Facts
from checker.elaborate.asked import Asked
from checker.meaning.posing import Question
from checker.terms.limits import SHOWN, Approach, Toward, degrees, directed, offset_in
from checker.terms.names import is_internal, letter
from checker.terms.term import ONE, Term, add, find, make, walk

_BY_LETTER = {
    **dict.fromkeys(("\\epsilon", "h", "\\delta", "\\Delta"), Toward.ZERO),
    **dict.fromkeys("nN", Toward.INFINITY),
}
_OTHER_COUNTS = frozenset("mMkKdDT")
_ENDS = (Toward.ZERO, Toward.INFINITY)
_MAX_VARIABLES = 4


def _stated(name: str, facts: Facts) -> Toward | None:
    return next((to for to in _ENDS if facts.has((name, 0), f"tends to {to}")), None)


def _usual(name: str, facts: Facts) -> Toward | None:
    return Toward.INFINITY if facts.has((name, 0), "whole") else _BY_LETTER.get(letter(name))


def _in_force(facts: Facts) -> Toward | None:
    limit = facts.conventions.get("limit")
    return Toward(limit) if limit else None


def _variables(*terms: Term) -> list[str]:
    free = set().union(*(term.free for term in terms))
    indices = {index for part in find("symbol", *terms) for index in part.args}
    counts = {
        part for total in walk(*terms) if total.op in ("sum", "product") for part in walk(total.args[1])
    }
    # The length of a list of arguments is not what an expansion is in.
    indices |= {part for listed in find("each", *terms) for part in walk(listed.args[1])}
    found = (part for part in find("symbol", *terms) if part not in indices - counts and part.name in free)
    return list(dict.fromkeys(part.name for part in found if not is_internal(part.name)))


def _by_shape(side: Term, remainder: Term, name: str) -> Toward | None:
    """The limit in which the remainder is smaller than the terms that it is added to."""
    beside = [term for total in find("add", side) if remainder in walk(total) for term in total.args]
    shown = [degrees(term, name) or {Fraction(0)} for term in beside if "remainder" not in term.ops]
    own, others = degrees(remainder, name), [power for powers in shown for power in powers]
    if not own or not others or {*own} == {*others}:
        return None
    return Toward.ZERO if min(own) >= max(others) else Toward.INFINITY if max(own) <= min(others) else None


def _asked(before: Term, relation: str, after: Term, approaches: list[Approach], excuse: str = "") -> Asked:
    left, right = (directed(side, approaches, relation) for side in (before, after))
    return Asked(Question(left, "order", right, focus=tuple(approaches[0])), excuse=excuse)


def _unsaid(approach: Approach) -> str:
    limits = " and ".join(f"`{name}` tends to {to}" for name, to in approach.items())
    return f"it holds as {limits}, but nothing says that this is the limit meant"


def is_expansion(left: Term, relation: str, right: Term) -> bool:
    """`f(x + h) \\approx f(x) + h f'(x)` is about an arbitrary `f`, and so is a bound: neither defines it."""
    if left.op != "call" or left.name not in right.free:
        return False
    has_slope = not right.ops.isdisjoint({"slope", "derivative"})
    return relation[0] in "<>" or has_slope and (relation == "approx" or "remainder" in right.ops)


def ask_order(before: Term, relation: str, after: Term, facts: Facts) -> Iterator[Asked]:
    """One side holds a remainder."""
    side = after if "remainder" in after.ops else before
    remainders = find("remainder", side)
    inside = _variables(*remainders)
    names = (inside or _variables(before, after))[:_MAX_VARIABLES]
    stated = {name: to for name in names if (to := _stated(name, facts))}
    usual = {name: to for name in names if (to := _usual(name, facts))}
    centred = {name: Toward.CENTRE for name in inside[:1] if offset_in(remainders[0], name)}
    if centred and not usual and not stated:
        yield _asked(before, relation, after, [centred])
        return
    if Toward.INFINITY in usual.values() and inside:
        usual |= {name: Toward.INFINITY for name in names if letter(name) in _OTHER_COUNTS}
    if stated or usual or not names:
        yield _asked(before, relation, after, [stated or usual])
    elif shaped := {name: to for name in names if (to := _by_shape(side, remainders[-1], name))}:
        yield _asked(before, relation, after, [shaped])
    elif limit := _in_force(facts):
        yield _asked(before, relation, after, [dict.fromkeys(names, limit)])
    elif all(letter(name) in _OTHER_COUNTS for name in names):
        yield _asked(before, relation, after, [dict.fromkeys(names, Toward.INFINITY)])
    else:
        both: list[Approach] = [dict.fromkeys(names, to) for to in _ENDS]
        yield _asked(before, relation, after, both)
        yield from (_asked(before, relation, after, [one], _unsaid(one)) for one in both)


def ask_approximation(before: Term, after: Term, facts: Facts) -> Iterator[Asked]:
    """It holds to the order of the last term shown."""
    names, bounded = _variables(before, after), add(after, make("remainder", ONE, name=SHOWN))
    stated = {name: to for name in names if (to := _stated(name, facts))}
    usual = {name: to for name in names if (to := _BY_LETTER.get(letter(name)))}
    shared = [name for name in names if name in before.free & after.free]
    centred = [name for name in shared if len(degrees(after, name, Toward.CENTRE) or ()) > 1]
    likely: list[Approach] = [{name: Toward.CENTRE} for name in centred]
    likely += [{name: to} for name, to in (stated or usual).items()]
    if len(stated or usual) > 1:
        likely.append(stated or usual)
    # Several powers of a variable do not match by chance.
    several = [name for name in shared if name not in usual and len(degrees(after, name) or ()) > 1]
    ends = [limit] if (limit := _in_force(facts)) else _ENDS
    if not stated:
        likely += [{name: to} for name in several or shared * bool(limit and not usual) for to in ends]
    for approach in likely[: 2 * _MAX_VARIABLES]:
        yield _asked(before, "=", bounded, [approach])
    for name in shared[:1] if not likely else ():
        yield _asked(before, "=", bounded, [{name: Toward.ZERO}], _unsaid({name: Toward.ZERO}))
