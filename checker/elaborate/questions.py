"""What a relation sign claims: the precise questions that it may stand for."""

from collections.abc import Iterator, Sequence

from checker.context.facts import Facts
from checker.elaborate.asked import Asked
from checker.elaborate.asymptotics import ask_approximation, ask_order
from checker.elaborate.constants import ask_up_to_constant
from checker.elaborate.recurrences import ask_closed_form
from checker.elaborate.rounding import Rounding, is_round, leading_figure
from checker.elaborate.solutions import ask_solution
from checker.findings import Remark
from checker.meaning.chance.customs import as_estimate
from checker.meaning.posing import Question
from checker.terms.names import estimated, is_internal
from checker.terms.substitution import rename, substitute
from checker.terms.term import (
    EITHER_SIGN,
    MINUS_ONE,
    ONE,
    Term,
    add,
    find,
    integer,
    mul,
    neg,
    sub,
)

__all__ = ["NEGATIVE_FACTOR", "Asked", "ask_derived", "ask_link"]

NEGATIVE_FACTOR = Remark("loose-proportion", "the factor is negative, so a maximum turns into a minimum")
_OPTIMISERS = ("argmax", "argmin")
_EARLIER_ROUNDED = "it holds only if the earlier figures were rounded"


def ask_link(
    before: Term, relation: str, after: Term, head: Term | None, loose: bool, facts: Facts
) -> Iterator[Asked]:
    """`head` opens the chain. `loose`: an earlier link of it dropped a constant."""
    if before.op == "objective" and "objective" not in after.ops:
        # `\max f = g` only spells the objective out.
        before = before.args[0]
    if "remainder" in before.ops | after.ops:
        # Read as a product, `T(n/2)` would be of order `n` whatever `T` is.
        called = {part.name for part in find("call", *filter(None, (head, before, after)))}
        if called.isdisjoint(part.name for part in find("symbol", before, after)):
            yield from ask_order(before, relation, after, facts)
    elif relation[0] in "<>":
        yield Asked(Question(before, relation, after))
    elif before.op in _OPTIMISERS and after.op in _OPTIMISERS and before.args[0] is after.args[0]:
        objectives = [side.args[2] if side.op == "argmax" else neg(side.args[2]) for side in (before, after)]
        focus = tuple(
            part.name for part in find("symbol", before.args[0]) if part.name in before.args[0].free
        )[:3]
        yield Asked(Question(objectives[0], "same-optimum", objectives[1], focus=focus))
    else:
        yield Asked(Question(before, "=", after))
        yield from _ask_rounded(before, relation, after)
        if relation == "approx" and (sides := as_estimate(before, after)):
            yield Asked(Question(sides[0], "=", sides[1]))
        if relation == "approx":
            yield from ask_approximation(before, after, facts)
        else:
            yield from ask_up_to_constant(before, relation, after, head, loose, facts)


def _ask_rounded(before: Term, relation: str, after: Term) -> Iterator[Asked]:
    question, is_loose = Question(before, "=", after), relation == "approx"
    has_decimals = any("." in part.name for part in find("number", after, before))
    if has_decimals or is_loose and not after.free:
        yield Asked(question, rounding=Rounding.COARSE if is_loose else Rounding.CLOSE)
        yield Asked(question, rounding=Rounding.ALL, excuse=_EARLIER_ROUNDED)
    elif not before.free and not before.ops.isdisjoint({"div", "apply", "pi"}):
        figure = leading_figure(after)
        if figure and abs(integer(figure) or 0) > 9:
            yield Asked(
                question, rounding=Rounding.WHOLE, excuse="it holds only once it is rounded to a whole number"
            )
    if is_loose and not after.free and is_round(after):
        yield Asked(
            question, rounding=Rounding.ROUGH, excuse="it is near, but nothing says how near it should be"
        )


def ask_derived(source: tuple[Term, Term], left: Term, roots: Sequence[Term]) -> Iterator[Asked]:
    """`left` is one of the `roots`. An estimate such as `\\hat w` stands for the unknown itself."""
    right = roots[0]
    if solutions := list(ask_solution(source, left, right)) or list(ask_closed_form(source, left, right)):
        yield from solutions
        return
    if EITHER_SIGN.name in (left.free | right.free) - source[0].free - source[1].free:
        gaps = [substitute(sub(left, right), {EITHER_SIGN: sign}) for sign in (ONE, MINUS_ONE)]
    else:
        gaps = [sub(left, root) for root in roots]
    if gaps[1:]:
        left, right = add(mul(*gaps), ONE), ONE
    terms = (*source, left, right)
    names = {
        name: base for name in sorted(set().union(*(t.free for t in terms))) if (base := estimated(name))
    }
    names = {
        name: base
        for name, base in names.items()
        if not is_internal(name)
        and base not in left.free | right.free
        and base in source[0].free | source[1].free
    }
    one, other, left, right = (rename(term, names) for term in terms)
    yield Asked(Question(left, "=", right, source=(one, other)))
    if any("." in part.name for part in find("number", right)):
        yield Asked(Question(left, "=", right, source=(one, other)), rounding=Rounding.CLOSE)
