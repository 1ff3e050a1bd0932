"""The JSON report, for scripts."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TextIO

from checker.findings import FileReport, Place, Remark, Step
from checker.reports.outline import Found, Outline
from checker.reports.tally import count_verdicts
from checker.reports.view import View

_PLAIN_FIELDS = (
    *("line", "column", "end_line", "end_column", "cell", "relation", "before", "after"),
    *("verdict", "code", "message", "fix", "alternatives", "counterexample", "declaration", "subject"),
    *("suspicion", "doubt", "inline"),
)


def write(reports: Sequence[FileReport], view: View, stream: TextIO) -> None:
    outline = Outline(reports, view)
    document = {
        "version": 1,
        "files": [_file(report) for report in reports],
        "summary": count_verdicts(reports),
        "baselined": view.baselined,
        "suspects": list(map(_pointer, outline.suspects)),
        "since": view.since,
        "regressed": list(map(_pointer, outline.regressed)),
    }
    # One call without indentation takes the C encoder, which matters on a whole book.
    stream.write(json.dumps(document) + "\n")


def _file(report: FileReport) -> dict[str, object]:
    return {
        "path": report.path,
        "error": report.error,
        "steps": [_step(step) for step in report.steps],
        "warnings": [_file_warning(warning) for warning in report.warnings],
        "passed_over": report.passed_over,
    }


def _step(step: Step) -> dict[str, object]:
    return {
        **{name: getattr(step, name) for name in _PLAIN_FIELDS},
        "carries": _place(step.carries) if step.carries else None,
        "warnings": [{"code": warning.code, "message": warning.message} for warning in step.warnings],
        "related": [
            {**_place(other.place), "role": other.role, "text": other.text} for other in step.related
        ],
    }


def _pointer(found: Found) -> dict[str, object]:
    return {"path": found.report.path, **_place(found.step.place), "suspicion": found.step.suspicion}


def _place(place: Place) -> dict[str, object]:
    return {name: value for name, value in asdict(place).items() if name != "path" or value}


def _file_warning(warning: Remark) -> dict[str, object]:
    place = _place(warning.place) if warning.place else dict.fromkeys(("line", "column", "cell"))
    return {"code": warning.code, "message": warning.message, **place}
