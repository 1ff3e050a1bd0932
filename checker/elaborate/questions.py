"""What a relation sign claims: the precise questions that it may stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checker.context.facts import Facts
from checker.findings import Remark
from checker.meaning.posing import Question
from checker.terms.names import estimated, is_internal, letter
from checker.terms.substitution import rename, substitute
from checker.terms.term import (
    EITHER_SIGN,
    HALF,
    MINUS_ONE,
    NOTHING,
    ONE,
    TWO,
    ZERO,
    Term,
    add,
    find,
    make,
    mul,
    neg,
    rewrite,
    sub,
    summands,
    symbol,
    walk,
)

ADDED_CONSTANT = Remark("loose-proportion", "the two sides differ by an added constant, not by a factor")
NEGATIVE_FACTOR = Remark("loose-proportion", "the factor is negative, so a maximum turns into a minimum")
_SMALL = ("\\epsilon", "h", "\\delta")
_OPTIMISERS = ("argmax", "argmin")


@dataclass(frozen=True, slots=True)
class Asked:
    question: Question
    warning: Remark | None = None
    # If it holds the step is not wrong, but neither is it verified; this is the reason.
    excuse: str = ""
    # How to treat decimals: as exact, as rounded on the right, or as rounded on both sides.
    rounding: int = 0


def ask_link(
    before: Term, relation: str, after: Term, head: Term | None, loose: bool, facts: Facts
) -> Iterator[Asked]:
    """`head` opens the chain. `loose`: an earlier link of it dropped a constant."""
    if before.op == "objective" and "objective" not in after.ops:
        # `\max f = g` only spells the objective out.
        before = before.args[0]
    if relation[0] in "<>":
        yield Asked(Question(before, relation, after))
    elif before.op in _OPTIMISERS and after.op in _OPTIMISERS and before.args[0] is after.args[0]:
        objectives = [side.args[2] if side.op == "argmax" else neg(side.args[2]) for side in (before, after)]
        focus = tuple(
            part.name for part in find("symbol", before.args[0]) if part.name in before.args[0].free
        )[:3]
        yield Asked(Question(objectives[0], "same-optimum", objectives[1], focus=focus))
    elif remainders := find("remainder", after, before):
        names = sorted(remainders[0].free, key=lambda name: (letter(name) not in _SMALL, name))
        yield Asked(Question(before, "order", after, focus=tuple(names[:1])))
    else:
        yield from _ask_equal(before, relation, after, head, loose)


def _ask_equal(before: Term, relation: str, after: Term, head: Term | None, loose: bool) -> Iterator[Asked]:
    yield Asked(Question(before, "=", after))
    numbers = find("number", after, before)
    if any("." in part.name for part in numbers) or relation == "approx" and not after.free:
        yield Asked(Question(before, "=", after), rounding=1)
        yield Asked(
            Question(before, "=", after),
            rounding=2,
            excuse="it holds only if the earlier figures were rounded",
        )
    if relation == "approx":
        for small in [name for name in sorted(before.free & after.free) if letter(name) in _SMALL][:1]:
            bound = add(after, make("remainder", make("power", symbol(small), TWO)))
            yield Asked(Question(before, "order", bound, focus=(small,)))
        return
    integrals = [part for part in find("integral", before, after) if part.args[1] is NOTHING]
    integrals = [part for part in integrals if "probability" not in part.ops]
    constants = _free_constants(before, after)
    if integrals and (constants or integrals[0].args[0].name in before.free | after.free):
        sides = [
            rewrite(substitute(side, dict.fromkeys(constants, ZERO)), _antiderivative)
            for side in (before, after)
        ]
        yield Asked(Question(sides[0], "const", sides[1], focus=(integrals[0].args[0].name,)))
    adds = "constant" in before.ops | after.ops or bool(constants)
    if not (adds or loose or relation == "propto"):
        return
    foci = _foci(head, before, after)
    fallback = tuple(sorted(name for name in after.free if symbol(name) not in constants))
    for focus, excuse in [(focus, "") for focus in foci or [fallback]] + [
        ((name,), "?") for name in fallback[:6] if not foci
    ]:
        excuse = excuse and "it holds as a function of one symbol, but nothing says which symbol varies"
        if adds:
            yield Asked(Question(before, "const", after, focus=focus), excuse=excuse)
        elif relation == "propto":
            yield Asked(Question(before, "propto", after, focus=focus), excuse=excuse)
            yield Asked(Question(before, "const", after, focus=focus), ADDED_CONSTANT, excuse)
        elif not excuse:
            for weaker in ("propto", "const"):
                yield Asked(
                    Question(before, weaker, after, focus=focus), excuse="it holds only up to a constant"
                )


def _free_constants(before: Term, after: Term) -> list[Term]:
    """A `C` that stands as a term of its own, and nowhere else."""
    found = []
    for term in dict.fromkeys([*summands(after), *summands(before)]):
        if term.op == "symbol" and (
            letter(term.name) == "C" or letter(term.name) in "cK" and term.name not in before.free
        ):
            others = [part for side in (before, after) for part in summands(side) if part is not term]
            if all(term not in walk(part) for part in others) and after is not term:
                found.append(term)
    return found


def _antiderivative(term: Term) -> Term | None:
    if term.op != "integral" or term.args[1] is not NOTHING:
        return None
    variable, dummy = term.args[0], symbol("#dummy")
    return make(
        "integral", dummy, make("interval", HALF, variable), substitute(term.args[2], {variable: dummy})
    )


def _foci(head: Term | None, before: Term, after: Term) -> list[tuple[str, ...]]:
    """The variables that the chain is about, likeliest first."""

    def names(*terms: Term) -> tuple[str, ...]:
        values = [
            item.args[1] if item.op == "takes" else item.args[-1] if item.op == "each" else item
            for item in terms
        ]
        return tuple(dict.fromkeys(part.name for value in values for part in find("symbol", value)[:1]))

    for part in walk(*filter(None, (head, before))):
        if part.op == "probability":
            outcome, rest = names(*part.args[0].args), names(*part.args[1].args, *part.args[2:])
            is_data = all(not letter(name).startswith("\\") and letter(name) in "xyXYDt" for name in outcome)
            parameters = tuple(name for name in rest if letter(name) not in "xX")
            return [outcome, parameters] if is_data and parameters else [outcome]
        if part.op in ("normal", "derivative", "integral"):
            return [names(part.args[0])]
        if part.op == "call" and part is not after and head is not None and part in walk(head):
            arguments = names(*part.args[len(part.name) - len(part.name.rstrip("_")) :])
            return list(dict.fromkeys([arguments, arguments[:1]]))
    return []


def ask_derived(source: tuple[Term, Term], left: Term, roots: Sequence[Term]) -> Iterator[Asked]:
    """`left` is one of the `roots`. An estimate such as `\\hat w` stands for the unknown itself."""
    right = roots[0]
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
        yield Asked(Question(left, "=", right, source=(one, other)), rounding=1)
