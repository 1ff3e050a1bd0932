"""The terminal report."""

from collections.abc import Sequence
from typing import TextIO

from rich.text import Text

from checker.findings import FileReport, Step, Verdict
from checker.reports.excerpt import Marked, changed_part, fit
from checker.reports.safety import one_line
from checker.reports.tally import carriers, count_verdicts, plural, rank_reasons, totals
from checker.reports.terminal import STYLES, Terminal
from checker.reports.view import View
from checker.reports.wording import has_short_left_side, headline, is_finding, label

_MOST_REASONS = 5


def write(reports: Sequence[FileReport], view: View, stream: TextIO) -> None:
    terminal = Terminal(stream)
    for report in reports:
        _file(terminal, report, view)
    _reasons(terminal, reports, view)
    _totals(terminal, reports, view)


def _file(terminal: Terminal, report: FileReport, view: View) -> None:
    if report.error:
        terminal.heading(report.path, "error", "", report.error)
    for warning in report.warnings:
        terminal.heading(label(report.path, warning.place), "warning", warning.code, warning.message)
    if report.error or report.warnings:
        terminal.line()
    spoiled = carriers(report)
    for step in report.steps:
        if is_finding(step, view):
            _finding(terminal, report, step, spoiled.get(step.place, []))
        elif view.verbose:
            _listed(terminal, report, step)
        elif step.warnings:
            _warnings(terminal, report, step)
            terminal.source(report, step, STYLES["warning"])
        else:
            continue
        terminal.line()


def _finding(terminal: Terminal, report: FileReport, step: Step, spoiled: list[Step]) -> None:
    terminal.heading(label(report.path, step.place), step.verdict, step.code, headline(step))
    terminal.source(report, step, STYLES[step.verdict])
    terminal.details(report, step, spoiled)
    if spoiled:
        result = spoiled[-1]
        left = f"{result.before} {result.relation} " if has_short_left_side(result) else ""
        written = one_line(left + result.after)
        corrected = one_line(left + (result.fix or result.after))
        terminal.formula("ending in", changed_part(corrected, written), STYLES["wrong"])
        if result.fix is not None:
            terminal.correction("which should be", written, corrected)
    _warnings(terminal, report, step)


def _listed(terminal: Terminal, report: FileReport, step: Step) -> None:
    terminal.heading(label(report.path, step.place), step.verdict, step.code, step.message)
    formula = one_line(f"{step.relation} {step.after}").strip()
    terminal.line(("  | ", "dim"), *fit(Marked("", formula, ""), terminal.width - 4))
    terminal.details(report, step)
    _warnings(terminal, report, step)


def _warnings(terminal: Terminal, report: FileReport, step: Step) -> None:
    for warning in step.warnings:
        terminal.heading(label(report.path, step.place), "warning", warning.code, warning.message)


def _reasons(terminal: Terminal, reports: Sequence[FileReport], view: View) -> None:
    reasons = rank_reasons(reports)
    if not reasons:
        return
    shown = reasons if view.verbose else reasons[:_MOST_REASONS]
    terminal.paragraph(Text("Why steps are unchecked:", "bold"))
    for reason in shown:
        where = one_line(f" (first at {label(reason.path, reason.first.place)})")
        text = Text.assemble(f"{plural(reason.count, 'step')}: {one_line(reason.text)}", (where, "dim"))
        terminal.paragraph(text, "  ", "    ")
    if rest := sum(reason.count for reason in reasons[len(shown) :]):
        terminal.paragraph(Text(f"{plural(rest, 'step')}: other reasons (-v lists them)"), "  ", "    ")
    terminal.line()


def _totals(terminal: Terminal, reports: Sequence[FileReport], view: View) -> None:
    counts = count_verdicts(reports)
    verdicts, *rest = totals(reports, view.baselined)
    coloured = Text(verdicts)
    for verdict in Verdict:
        coloured.highlight_regex(rf"\d+ {verdict}", STYLES[verdict] if counts[verdict] else "dim")
    terminal.paragraph(coloured)
    terminal.paragraph(Text("; ".join(rest)))
    if fixable := sum(
        step.verdict is Verdict.WRONG and bool(step.edits) for report in reports for step in report.steps
    ):
        terminal.paragraph(Text(f"`stepcheck fix` can repair {plural(fixable, 'mistake')}"))
