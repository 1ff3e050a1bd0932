"""Why a `stepcheck:` comment is refused."""

from collections.abc import Sequence
from difflib import get_close_matches

from checker.binder.excerpts import Excerpt
from checker.context.facts import Facts
from checker.context.usage import Usage
from checker.elaborate.attempts import Task
from checker.elaborate.lines import Derivation
from checker.elaborate.widening import settle
from checker.numeric.trials import NO_INSTANCE, Bench
from checker.numeric.values import high_precision

_ALGEBRA = frozenset({"symbol", "number", "add", "neg", "mul", "div", "power", "apply", "bars"})
# Every form of declaration, with what it states. The manual lists them.
FORMS = {
    r"X \in \mathbb{R}^{n \times d}": "a shape",
    r"x \in \mathbb{R}": "a real number, or with `Z`, `N` or `C` a whole or a complex one",
    r"y_i \in \{-1, 1\}": "a set of values",
    r"p \in (0, 1)": "an interval",
    r"x > 0": "a bound",
    r"a < b": "an order between two symbols",
    r"f(x) = x^2 + 1": "a definition",
    r"\sum_i w_i = 1": "an equation",
    r"A = A^T": "symmetry",
    r"Q^T Q = I": "orthonormal columns",
    r"X \sim N(\mu, \sigma^2)": "a distribution",
    r"E[X] = 0": "a mean, or with `Var` a variance",
    r"X \perp Y \mid Z": "independence, with or without a condition",
    r"$A$ is positive definite": "any property in words, with the symbols between dollar signs",
    r"$X$ and $Y$ are independent": "a property of several symbols",
    r"$y$ depends on $x$": "dependence, for derivatives",
}


def rejection(text: str) -> str:
    nearest = get_close_matches(text, FORMS, n=1, cutoff=0)[0]
    return f"`{text}` states no fact that is understood; the nearest form is `{nearest}`"


def is_impossible(parts: Sequence[Excerpt], usage: Usage, facts: Facts) -> bool:
    with high_precision():
        return any(
            _has_no_solution(Derivation([one], usage, facts, Bench()))
            for part in parts
            for one in part.statements
        )


def _has_no_solution(derivation: Derivation) -> bool:
    """Whether a lone equation of plain algebra has no solution that the other facts allow."""
    (statement,) = derivation.statements
    if [link.relation for link in statement.links] != ["="]:
        return False
    left, right = derivation.lines[statement]
    terms = [derivation.reading().attempt(line) for line in (left, right)]
    if not all(term and term.ops <= _ALGEBRA for term in terms) or terms[0] and terms[0].op == "symbol":
        return False
    outcome = settle(Task(left, "=", right, source=(left, right)), derivation, thorough=False)
    unsolved = [cause for _, cause, _ in outcome.obstacles if cause == NO_INSTANCE]
    return bool(unsolved) and not (
        outcome.success or outcome.partial or outcome.failures or derivation.reading().setting.kinds
    )
