"""Reports to the outcome of a run: ignored codes, the baseline, the floor on coverage, the exit status."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor
from pathlib import Path
from typing import TYPE_CHECKING

from checker.findings import Coverage, FileReport, Place
from checker.running.baseline import Baseline
from checker.running.config import Settings
from checker.running.gate import FAILED, Gate
from checker.running.patterns import absolute
from checker.silencing import ignore_codes

if TYPE_CHECKING:
    from checker.running.comparing import Comparison


@dataclass(frozen=True)
class Outcome:
    reports: Sequence[FileReport]
    status: int
    baselined: int
    # About the run as a whole, for standard error.
    notes: Sequence[str]
    # The steps that were verified at an earlier revision, are refuted now, and are not silenced.
    regressed: frozenset[tuple[str, Place]] = frozenset()


class Judge:
    def __init__(
        self,
        strict: bool = False,
        fail_under: float = 0,
        baseline: Path | None = None,
        *,
        write_baseline: bool = False,
        fail_on_suspects: bool = False,
    ) -> None:
        """Reads the baseline now, so that a bad one is refused before a long run."""
        self._gate = Gate(strict, fail_on_suspects)
        self._fail_under, self._write_baseline = fail_under, write_baseline
        self._baseline = None
        if baseline:
            is_new = write_baseline and not baseline.exists()
            self._baseline = Baseline(baseline) if is_new else Baseline.load(baseline)

    def judge(
        self, found: Sequence[FileReport], settings: Settings, since: "Comparison | None" = None
    ) -> Outcome:
        reports = [ignore_codes(report, settings.ignored_in(absolute(report.path))) for report in found]
        notes, hidden = [], 0
        if baseline := self._baseline:
            if self._write_baseline:
                baseline = Baseline.accept(baseline.file, reports, self._gate)
                notes.append(f"wrote {baseline.file} (findings accepted: {baseline.entries.total()})")
            filtered = baseline.filter(reports)
            reports, hidden = filtered.reports, filtered.hidden
            if filtered.expired:
                advice = "--write-baseline drops them"
                notes.append(
                    f"entries of {baseline.file} that match nothing now: {filtered.expired}; {advice}"
                )
        regressed: frozenset[tuple[str, Place]] = frozenset()
        if since:
            reports, old = since.hide_old(reports, self._gate)
            hidden += old
            regressed = since.regressed_in(reports)
        status = self._gate.status(reports)
        if (percent := Coverage.of(reports).percent) < self._fail_under:
            shown = floor(percent * 10) / 10
            notes.append(f"{shown:g}% of the claims are verified, below --fail-under {self._fail_under:g}")
            status = max(status, FAILED)
        return Outcome(reports, status, hidden, notes, regressed)
