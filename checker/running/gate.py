"""What fails a run."""

from collections.abc import Sequence

from checker.findings import FileReport

PASSED, FAILED, BROKEN = 0, 1, 2


def exit_status(reports: Sequence[FileReport], strict: bool) -> int:
    steps = [step for report in reports for step in report.steps]
    if any(report.error for report in reports) or any(step.code == "internal" for step in steps):
        return BROKEN
    warned = any(report.warnings for report in reports) or any(step.warnings for step in steps)
    return FAILED if (strict and warned) or any(step.verdict.fails(strict) for step in steps) else PASSED
