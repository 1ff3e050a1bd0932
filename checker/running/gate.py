"""What fails a run."""

from collections.abc import Sequence

from checker.findings import VERIFIED, FileReport, Step, Verdict
from checker.running.silencing import FINDINGS

PASSED, FAILED, BROKEN = 0, 1, 2


def fails(step: Step, strict: bool) -> bool:
    """By its verdict alone: its warnings are findings of their own."""
    return step.verdict in FINDINGS if strict else step.verdict is Verdict.WRONG


def exit_status(reports: Sequence[FileReport], strict: bool) -> int:
    if any(report.error for report in reports):
        return BROKEN
    steps = [step for report in reports for step in report.steps]
    warned = any(report.warnings for report in reports) or any(step.warnings for step in steps)
    return FAILED if (strict and warned) or any(fails(step, strict) for step in steps) else PASSED


def percent_verified(reports: Sequence[FileReport]) -> float:
    """Of the steps that claim something. Checking nothing counts as verifying nothing."""
    claims = [step for report in reports for step in report.steps if step.verdict is not Verdict.GIVEN]
    return 100 * sum(step.verdict in VERIFIED for step in claims) / max(len(claims), 1)
