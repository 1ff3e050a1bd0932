"""What fails a run."""

from collections.abc import Sequence
from dataclasses import dataclass

from checker.findings import FileReport, Verdict
from checker.silencing import SUSPECT, Finding, findings_of

PASSED, FAILED, BROKEN = 0, 1, 2


@dataclass(frozen=True)
class Gate:
    strict: bool = False
    fail_on_suspects: bool = False

    def fails(self, finding: Finding) -> bool:
        if finding.kind == SUSPECT:
            return self.fail_on_suspects
        return self.strict or finding.kind == Verdict.WRONG

    def status(self, reports: Sequence[FileReport]) -> int:
        if any(report.error or any(step.code == "internal" for step in report.steps) for report in reports):
            return BROKEN
        return FAILED if any(self.fails(one) for report in reports for one in findings_of(report)) else PASSED
