"""Turn findings that the author has accepted into steps that fail nothing."""

from collections.abc import Callable
from dataclasses import replace

from checker.findings import FINDINGS, FileReport, Remark, Step, Verdict

_REASONS = {"ignored": "its code is ignored", "baseline": "it is in the baseline"}


def silence(
    report: FileReport,
    code: str,
    hides_step: Callable[[Step], bool],
    hides_warning: Callable[[Remark, Step | None], bool],
) -> FileReport:
    """Each test is asked once a finding, in the order of the document."""
    steps, hidden = [], set()
    for step in report.steps:
        if step.warnings:
            step = replace(step, warnings=tuple(w for w in step.warnings if not hides_warning(w, step)))
        if step.verdict in FINDINGS and hides_step(step):
            hidden.add(step.place)
            message = f"{step.verdict} [{step.code}], but {_REASONS[code]}: {step.message}"
            step = replace(
                _unrepaired(step), verdict=Verdict.GIVEN, code=code, message=message, silenced=True
            )
        steps.append(step)
    return replace(
        report,
        steps=tuple(replace(_unrepaired(s), carries=None) if s.carries in hidden else s for s in steps),
        warnings=tuple(warning for warning in report.warnings if not hides_warning(warning, None)),
    )


def ignore_codes(report: FileReport, codes: frozenset[str]) -> FileReport:
    if not codes:
        return report
    return silence(report, "ignored", lambda step: step.code in codes, lambda remark, _: remark.code in codes)


def _unrepaired(step: Step) -> Step:
    return replace(step, fix=None, edits=(), fault=None, alternatives=(), typeset=(*step.typeset[:2], None))
