"""Findings to output, one module a format. A renderer is imported only when it is asked for."""

from collections.abc import Sequence
from importlib import import_module
from typing import TextIO

from checker.findings import FileReport, Step
from checker.reports.view import View

__all__ = ["FORMATS", "View", "write_fix_summary", "write_report"]

FORMATS = ("text", "json", "github", "sarif", "junit", "gitlab", "html")


def write_report(format: str, reports: Sequence[FileReport], view: View, stream: TextIO) -> None:
    if format not in FORMATS:
        raise ValueError(f"unknown format {format!r}: choose from {', '.join(FORMATS)}")
    import_module(f"{__name__}.{format}").write(reports, view, stream)


def write_fix_summary(
    repaired: Sequence[tuple[FileReport, Step]], left: Sequence[tuple[FileReport, Step]], stream: TextIO
) -> None:
    """Say what `stepcheck fix` repaired, and what it left alone and why."""
    from checker.reports.fix_summary import write

    write(repaired, left, stream)
