"""Annotations for GitHub Actions, and the job summary, which has room for all of them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from checker.findings import FileReport
from checker.reports.diagnostics import Diagnostic, diagnose
from checker.reports.safety import log_safe, one_line, visible
from checker.reports.tally import count_verdicts, count_warnings, plural, rank_reasons, totals
from checker.reports.view import View
from checker.reports.wording import SUSPECTS_TITLE

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_DATA = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_DATA_ESCAPES = str.maketrans(_DATA)
_PROPERTY_ESCAPES = str.maketrans({**_DATA, ":": "%3A", ",": "%2C"})
# GitHub drops a summary that is larger than 1 MiB.
_SUMMARY_BYTES = 900_000
_MOST_REASONS = 10
_TITLES = ("Verified before, and now refuted", "Mistakes and errors", SUSPECTS_TITLE, "Other findings")


def write(reports: Sequence[FileReport], view: View, stream: TextIO) -> None:
    diagnostics = sorted(diagnose(reports, view), key=_urgency)
    lines = [*map(_annotation, diagnostics), "stepcheck: " + "; ".join(totals(reports, view))]
    if destination := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(destination).open("a", encoding="utf-8") as summary:
                summary.write(_summary(reports, view, diagnostics))
        except OSError as error:
            lines.append(f"::warning title=stepcheck::cannot write the job summary: {error.strerror}")
    stream.write("\n".join(lines) + "\n")


def _urgency(diagnostic: Diagnostic) -> int:
    """Only the first ten of a level are shown, so what is likeliest to be a mistake goes first."""
    return 0 if diagnostic.regressed else {"error": 1, "wrong": 1, "suspect": 2}.get(diagnostic.kind, 3)


def _annotation(diagnostic: Diagnostic) -> str:
    properties: dict[str, str | int] = {
        "title": f"stepcheck {diagnostic.kind} ({diagnostic.code})",
        "file": visible(diagnostic.path),
    }
    if region := diagnostic.region:
        properties |= {"line": region.line, "endLine": region.end_line}
        if region.line == region.end_line:
            properties |= {"col": region.column, "endColumn": region.end_column}
    listed = ",".join(f"{key}={str(value).translate(_PROPERTY_ESCAPES)}" for key, value in properties.items())
    # The log shows only the message, so the message names the place too.
    text = "\n".join(map(log_safe, f"{_place(diagnostic)}: {diagnostic.full_text}".split("\n")))
    return f"::{_COMMANDS[diagnostic.level]} {listed}::{text.translate(_DATA_ESCAPES)}"


def _place(diagnostic: Diagnostic) -> str:
    region = diagnostic.region
    return one_line(diagnostic.path) + (f":{region.line}:{region.column}" if region else "")


def _summary(reports: Sequence[FileReport], view: View, diagnostics: Sequence[Diagnostic]) -> str:
    counts = {verdict.value: count for verdict, count in count_verdicts(reports).items()}
    counts["warnings"] = count_warnings(reports)
    parts = [
        "## stepcheck\n",
        "| " + " | ".join(counts) + " |",
        "|" + " ---: |" * len(counts),
        "| " + " | ".join(map(str, counts.values())) + " |\n",
        "; ".join(map(_words, totals(reports, view)[1:])) + ".\n",
    ]
    room = _SUMMARY_BYTES
    for shown, diagnostic in enumerate(diagnostics):
        entry = _entry(diagnostic)
        if not shown or _urgency(diagnostic) != _urgency(diagnostics[shown - 1]):
            entry = f"\n### {_TITLES[_urgency(diagnostic)]}\n\n{entry}"
        room -= len(entry.encode())
        if room < 0:
            parts.append(f"- and {len(diagnostics) - shown} more, which are in the log")
            break
        parts.append(entry)
    if reasons := rank_reasons(reports)[:_MOST_REASONS]:
        parts.append("\n### Why steps are unchecked\n")
        parts += [f"- {plural(reason.count, 'step')}: {_code(reason.text[:200])}" for reason in reasons]
    return "\n".join(parts) + "\n\n"


def _entry(diagnostic: Diagnostic) -> str:
    head = f"- **{diagnostic.kind}** ({diagnostic.code}) {_code(_place(diagnostic))}: "
    lines = [("written", diagnostic.formula)] * bool(diagnostic.formula) + list(diagnostic.details)
    return (
        head
        + _code(diagnostic.message)
        + "".join(f"\n  - {_words(name)}: {_code(text)}" for name, text in lines)
    )


def _words(text: str) -> str:
    """Our own wording, unless it quotes something that could be markup, such as a label or a revision."""
    return text if re.fullmatch(r"[A-Za-z0-9 ,()%]*(: [a-z0-9 ()%]*)?", text) else _code(text)


def _code(text: str) -> str:
    """A code span is the one place where GitHub reads no markup, mathematics, mention or link."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {one_line(text).strip()} {fence}"
