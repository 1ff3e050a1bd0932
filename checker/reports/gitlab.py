"""GitLab's Code Quality report."""

import json
from collections.abc import Sequence
from typing import TextIO

from checker.findings import FileReport
from checker.reports.diagnostics import Diagnostic, diagnose, fingerprints
from checker.reports.view import View

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def write(reports: Sequence[FileReport], view: View, stream: TextIO) -> None:
    diagnostics = diagnose(reports, view)
    stream.write(json.dumps(list(map(_issue, diagnostics, fingerprints(diagnostics))), indent=2) + "\n")


def _issue(diagnostic: Diagnostic, fingerprint: str) -> dict[str, object]:
    region = diagnostic.region
    return {
        "description": diagnostic.full_text.replace("\n", "; "),
        "check_name": diagnostic.code,
        "fingerprint": fingerprint,
        "severity": "blocker" if diagnostic.kind == "error" else _SEVERITIES[diagnostic.level],
        "location": {
            "path": diagnostic.path,
            "lines": {"begin": region.line, "end": region.end_line} if region else {"begin": 1},
        },
    }
