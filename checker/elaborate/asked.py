"""A question about a step, and what a yes to it would mean."""

from dataclasses import dataclass

from checker.elaborate.rounding import Rounding
from checker.findings import Remark
from checker.meaning.posing import Question


@dataclass(frozen=True, slots=True)
class Asked:
    question: Question
    warning: Remark | None = None
    # If it holds the step is not wrong, but neither is it verified; this is the reason.
    excuse: str = ""
    rounding: Rounding = Rounding.EXACT
    # For a solution that was put into its equation, the equation without it.
    unsolved: Question | None = None
