"""The steps that a line, and perhaps a column, points at."""

from collections.abc import Sequence

from checker.engine import Examined
from checker.explaining.model import NoStep
from checker.findings import Step


def located(results: Sequence[Examined], line: int, column: int | None, cell: int | None) -> list[Examined]:
    """Raises `NoStep`, which names the nearest step."""
    if cell is None and any(result.step.cell for result in results):
        raise NoStep("a line of a notebook needs its cell, as in `cell 3:12`")
    here = [result for result in results if result.step.cell == cell]
    touching = [result for result in here if result.step.line <= line <= result.step.end_line]
    if not touching:
        # A left side may stand alone on its line.
        touching = [result for result in here if _first_line(result) <= line <= result.step.line][:1]
    if not touching:
        nearest = min((result.step.line for result in here), key=lambda at: abs(at - line), default=None)
        raise NoStep(f"there is no step here{f'; the nearest is on line {nearest}' if nearest else ''}")
    if column is None:
        return [result for result in touching if result.step.line == line] or touching
    return [result for result in touching if _ends_after(result.step, line, column)][:1] or touching[-1:]


def _first_line(result: Examined) -> int:
    left = result.finding.left
    return (
        result.atlas.resolve(left.formula.source.place(left.start)).line if left.lexemes else result.step.line
    )


def _ends_after(step: Step, line: int, column: int) -> bool:
    return (line, column) < (step.end_line, step.end_column)
