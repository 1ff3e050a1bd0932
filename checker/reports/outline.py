"""The steps of a run that a report singles out, and the links between steps, across files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import realpath
from typing import NamedTuple

from checker.findings import FileReport, Place, Step
from checker.reports.view import View


class Found(NamedTuple):
    report: FileReport
    step: Step

    def place_from(self, report: FileReport) -> Place:
        """As a finding in `report` would name it: with a path only if the file is another."""
        return self.step.place if self.report is report else replace(self.step.place, path=self.report.path)


def is_suspect(step: Step) -> bool:
    """A finding that the author has accepted does not come back as a suspect."""
    return step.is_suspect and not step.silenced


class Outline:
    def __init__(self, reports: Sequence[FileReport], view: View) -> None:
        self.reports, self.view = reports, view
        self.regressed = [found for found in self if self.is_regressed(found)]
        self.suspects = sorted(
            (found for found in self if is_suspect(found.step)),
            key=lambda found: -(found.step.suspicion or 0),
        )
        # A step that was verified before is told once, at the top.
        self.other_suspects = [found for found in self.suspects if not self.is_regressed(found)]
        self._reports = {realpath(report.path): report for report in reports}
        self._steps = {(id(report), step.place): Found(report, step) for report, step in self}
        self._spoiled: dict[int, list[Found]] = {}
        for found in self:
            if found.step.carries and (mistake := self.step_at(found.report, found.step.carries)):
                self._spoiled.setdefault(id(mistake.step), []).append(found)

    def __iter__(self) -> Iterator[Found]:
        return (Found(report, step) for report in self.reports for step in report.steps)

    def is_regressed(self, found: Found) -> bool:
        return bool(self.view.regressed) and (found.report.path, found.step.place) in self.view.regressed

    def report_at(self, origin: FileReport, place: Place) -> FileReport | None:
        """None for a chapter that was read but is not reported on."""
        return origin if place.path is None else self._reports.get(realpath(place.path))

    def step_at(self, origin: FileReport, place: Place) -> Found | None:
        return self._steps.get((id(self.report_at(origin, place)), replace(place, path=None)))

    def spoiled_by(self, step: Step) -> list[Found]:
        """The later steps that repeat its mistake."""
        return self._spoiled.get(id(step), [])
