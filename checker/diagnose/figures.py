"""How two figures differ, where that may be no slip."""

from contextlib import suppress
from math import cos, isclose

from checker.elaborate.attempts import Attempt
from checker.numeric.evaluator import Budget
from checker.numeric.relations import Probe
from checker.operators.values import OverLimit, Uncomputable, Unusable, Value, is_matrix, magnitude, plus
from checker.repair.case import Case
from checker.terms.term import find, integer

# The relative gap that rounding explains: after `=`, from figures that were rounded too, and after `\approx`.
_ROUNDING, _COMPOUNDED, _ROUGHLY = 0.004, 0.06, 0.25
_LARGEST_DIGIT, _LESS_THAN_ONE = 9, 0.999
_OPERATIONS = 10_000


def _figures(tried: Attempt) -> tuple[Value, Value] | None:
    if tried.posed and tried.trial and tried.trial.counterexample:
        with suppress(Unusable, OverLimit, Uncomputable):
            return Probe(tried.posed.claim, tried.trial.counterexample, Budget(_OPERATIONS)).sides()
    return None


def is_rounded(case: Case, tried: Attempt) -> bool:
    """The gap is a small share of the larger side, or is all that a count of two digits leaves out."""
    if (figures := _figures(tried)) is None:
        return False
    has_decimals = any("." in part.name for part in find("number", tried.asked.question.left))
    is_rough = case.task.relation == "approx" or "rounds" in case.cues
    closeness = _ROUGHLY if is_rough else _COMPOUNDED if has_decimals else _ROUNDING
    with suppress(Unusable):
        gap, count = magnitude(plus(figures[0], -figures[1])), integer(tried.asked.question.right) or 0
        return bool(
            gap < closeness * magnitude(list(figures)) or count > _LARGEST_DIGIT and gap < _LESS_THAN_ONE
        )
    return False


def differ_by_turns(tried: Attempt) -> bool:
    """`3 \\pi / 2` and `-\\pi / 2` are one angle."""
    is_angle = all("pi" in side.ops and not side.free for side in tried.asked.question.sides)
    figures = _figures(tried) if is_angle else None
    if figures is None or any(isinstance(figure, list) or is_matrix(figure) for figure in figures):
        return False
    return isclose(cos(float(figures[0] - figures[1])), 1, abs_tol=1e-12)
