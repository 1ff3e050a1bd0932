"""A differential equation's solution, checked by putting it into the equation."""

import re
from collections.abc import Iterator, Sequence

from checker.elaborate.asked import Asked
from checker.meaning.posing import Question
from checker.terms.substitution import substitute
from checker.terms.term import ONE, ZERO, Term, add, find, make, mul, rewrite, sub, summands, symbol

_PARTICULAR = "it solves the differential equation, but so do other functions"
_DOTS = re.compile(r"\\(d+)ot\{(.*)\}")


def _order(name: str, unknown: str) -> int | None:
    """How many primes or dots turn the unknown into this name."""
    if (dotted := _DOTS.fullmatch(name)) and dotted[2] == unknown:
        return len(dotted[1])
    return len(name) - len(unknown) if name.rstrip("'") == unknown else None


def _depth(term: Term, unknown: str) -> int:
    """The order of the equation."""
    own = _order(term.name, unknown) if term.op in ("symbol", "call") else None
    inside = max((_depth(arg, unknown) for arg in term.args), default=-1)
    return max(inside + (inside >= 0 and term.op in ("derivative", "slope")), -1 if own is None else own)


def _variable(source: tuple[Term, Term], left: Term, right: Term) -> Term | None:
    named = {part.args[0] for part in find("derivative", *source) if left.name in part.args[1].free}
    usual = [symbol(name) for name in "tx" if name in right.free and name != left.name]
    found = list(left.args) if left.op == "call" else list(named) or usual[:1]
    return found[0] if len(found) == 1 and found[0].op == "symbol" and not found[0].args else None


def is_differential_equation(slope: Term, value: Term) -> bool:
    """`dy/dt = -k y` is an equation for `y`, and not a derivative that is about to be set to zero."""
    subject = slope
    while subject.op in ("derivative", "slope"):
        subject = subject.args[-1]
    return subject.op in ("symbol", "call") and subject.name in value.free and "derivative" not in value.ops


def with_starts(side: Term, starts: Sequence[tuple[Term, Term]]) -> Term:
    """The side, if each pair agrees. With arbitrary weights, no gap can make up for another."""
    return add(side, *(mul(symbol(f"#weight{at}"), sub(*pair)) for at, pair in enumerate(starts)))


def ask_solution(source: tuple[Term, Term], left: Term, right: Term) -> Iterator[Asked]:
    """Nothing, unless `left = right` names the unknown function of an ordinary differential equation."""
    if left.op not in ("symbol", "call") or left.op == "symbol" and left.args:
        return
    order, variable = max(_depth(side, left.name) for side in source), _variable(source, left, right)
    starts = [part for part in (*find("symbol", right), *find("call", right)) if part.args[-1:] == (ZERO,)]
    rest = rewrite(right, dict.fromkeys(starts, ONE).get)
    if order < 1 or variable is None or variable.name not in right.free or left.name in rest.free:
        return

    def derived(times: int, point: Term) -> Term:
        value = right
        for _ in range(times):
            value = make("derivative", variable, value, name="partial")
        return substitute(value, {variable: point})

    def put(term: Term) -> Term | None:
        times = _order(term.name, left.name) if term.op in ("symbol", "call") else None
        if times is None or len(term.args) != (term.op == "call"):
            return None
        return derived(times, term.args[0] if term.args else variable)

    one, other = (rewrite(side, put) for side in source)
    origin = next((start for start in starts if start.name == variable.name), ZERO)
    orders = {
        start: 1 if start.name == "v" != left.name else _order(start.name, left.name) for start in starts
    }
    one = with_starts(one, [(derived(n, origin), start) for start, n in orders.items() if n is not None])
    fixed = {start: symbol(f"#start{at}") for at, start in enumerate(starts)}
    one, other, solution = (rewrite(term, fixed.get) for term in (one, other, right))
    given = source[0].free | source[1].free | {variable.name}
    constants = [part for part in find("symbol", solution) if part.name not in given]
    modes = {substitute(term, dict.fromkeys(constants, ONE)) for term in summands(solution)}
    is_general = len(constants) >= order and len(modes) == len(summands(solution))
    # It takes the place of the equation, so what it follows from is trivial.
    everything = add(one, other)
    question = Question(one, "=", other, source=(everything, everything))
    excuse = "" if is_general else _PARTICULAR
    yield Asked(question, excuse=excuse, unsolved=Question(source[0], "=", source[1]))
