"""Notation that the text has given a meaning which is not modelled, so that the usual one must not verify."""

from collections.abc import Callable, Sequence

from checker.context.facts import Facts
from checker.meaning.reading.cursor import Unreadable
from checker.terms.term import Term, find, has_any


def _opens_a_norm(terms: Sequence[Term]) -> bool:
    """What holds of every norm holds of the Euclidean one, and only its inside tells them apart."""
    is_bare = any("F?" in part.tags for part in find("norm", *terms))
    return is_bare and has_any(terms, "transpose", "inner", "derivative")


# By a convention and its value: the steps that it bears on, and what they hold.
_UNMODELLED: dict[tuple[str, str], tuple[Callable[[Sequence[Term]], bool], str]] = {
    ("vector norm", "other"): (_opens_a_norm, "a norm that need not be the Euclidean one"),
    ("inner product", "other"): (
        lambda terms: has_any(terms, "inner") and has_any(terms, "transpose"),
        "an inner product that need not be the standard one, beside a transpose",
    ),
    ("inner product", "complex"): (
        lambda terms: has_any(terms, "inner") and not has_any(terms, "conjugate", "bars"),
        "an inner product of a complex space",
    ),
    ("calculus", "stochastic"): (
        lambda terms: has_any(terms, "differential"),
        "a differential of a stochastic process",
    ),
    ("operations", "inexact"): (lambda terms: True, "arithmetic that rounds"),
}


def require_modelled(terms: Sequence[Term], facts: Facts) -> None:
    """Raises `Unreadable`."""
    for convention in facts.conventions.items():
        if convention in _UNMODELLED and _UNMODELLED[convention][0](terms):
            raise Unreadable(_UNMODELLED[convention][1])
