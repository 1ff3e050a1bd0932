"""The terminal report."""

from collections.abc import Sequence
from itertools import groupby
from shlex import quote
from typing import TextIO

from rich.text import Text

from checker.findings import STANDARD_INPUT, FileReport, Remark, Step, Verdict
from checker.reports.excerpt import Marked, changed_part, fit
from checker.reports.safety import one_line
from checker.reports.tally import carriers, count_verdicts, plural, rank_reasons, totals
from checker.reports.terminal import STYLES, Terminal
from checker.reports.view import View
from checker.reports.wording import (
    as_statement,
    has_short_left_side,
    headline,
    is_finding,
    label,
    places_of,
    unaligned,
)

_MOST_REASONS = 5


def write(reports: Sequence[FileReport], view: View, stream: TextIO) -> None:
    terminal = Terminal(stream, whole_formulas=view.verbose)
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
    if view.verbose:
        _every_step(terminal, report, view)
    else:
        _findings(terminal, report, view)


def _findings(terminal: Terminal, report: FileReport, view: View) -> None:
    """A warning that recurs is told once, so that it does not bury the mistakes."""
    spoiled = carriers(report)
    warned: dict[Remark, list[Step]] = {}
    for step in report.steps:
        for warning in step.warnings:
            warned.setdefault(warning, []).append(step)
    for step in report.steps:
        if is_finding(step, view):
            _finding(terminal, report, step, spoiled.get(step.place, []))
            terminal.line()
        for warning in step.warnings:
            if steps := warned.pop(warning, None):
                _warning(terminal, report, step, warning)
                terminal.whole_source(report, step, STYLES["warning"])
                if steps[1:]:
                    terminal.detail("also at", Text(places_of(steps[1:])))
                terminal.line()


def _every_step(terminal: Terminal, report: FileReport, view: View) -> None:
    spoiled = carriers(report)
    for _, derivation in groupby(report.steps, lambda step: step.derivation):
        for step in derivation:
            if is_finding(step, view):
                _finding(terminal, report, step, spoiled.get(step.place, []))
            else:
                _listed(terminal, report, step)
            for warning in step.warnings:
                _warning(terminal, report, step, warning)
        terminal.line()


def _finding(terminal: Terminal, report: FileReport, step: Step, spoiled: list[Step]) -> None:
    terminal.heading(label(report.path, step.place), step.verdict, step.code, headline(step))
    shown = terminal.source(report, step, STYLES[step.verdict])
    if step.before and not any(one_line(step.before) in line for line in shown):
        terminal.quote("line before", one_line(unaligned(step.before)))
    terminal.details(report, step, spoiled)
    if spoiled:
        result = spoiled[-1]
        written, corrected = (
            one_line(as_statement(result, t)) for t in (result.after, result.fix or result.after)
        )
        if result.fix is None:
            terminal.quote("ending in", written)
        else:
            terminal.formula("ending in", changed_part(corrected, written), STYLES["wrong"])
            terminal.correction("which should be", written, corrected)


def _listed(terminal: Terminal, report: FileReport, step: Step) -> None:
    terminal.heading(label(report.path, step.place), step.verdict, step.code, step.message)
    relation = "" if has_short_left_side(step) else step.relation
    formula = one_line(f"{relation} {as_statement(step, step.after)}").strip()
    terminal.line(("  | ", "dim"), *fit(Marked("", formula, ""), terminal.width - 4))
    terminal.details(report, step)


def _warning(terminal: Terminal, report: FileReport, step: Step, warning: Remark) -> None:
    terminal.heading(label(report.path, step.place), "warning", warning.code, warning.message)


def _reasons(terminal: Terminal, reports: Sequence[FileReport], view: View) -> None:
    reasons = rank_reasons(reports)
    if not reasons:
        return
    shown = reasons if view.verbose else reasons[:_MOST_REASONS]
    hint = "" if view.verbose or view.strict else " (-v shows each, and what would help)"
    terminal.paragraph(Text.assemble(("Why steps are unchecked", "bold"), (hint, "dim"), ":"))
    for reason in shown:
        where = one_line(f" (first at {label(reason.path, reason.first.place)})")
        text = Text.assemble(f"{plural(reason.count, 'step')}: {one_line(reason.text)}", (where, "dim"))
        terminal.paragraph(text, "  ", "    ")
    if rest := sum(reason.count for reason in reasons[len(shown) :]):
        terminal.paragraph(Text(f"{plural(rest, 'step')}: other reasons (-v lists them)"), "  ", "    ")
    terminal.line()


def _totals(terminal: Terminal, reports: Sequence[FileReport], view: View) -> None:
    counts = count_verdicts(reports)
    terminal.items(
        [Text(f"{n} {verdict}", STYLES[verdict] if n else "dim") for verdict, n in counts.items()], ","
    )
    terminal.items([Text(total) for total in totals(reports, view.baselined)[1:]], ";")
    _repairs(terminal, reports)


def _repairs(terminal: Terminal, reports: Sequence[FileReport]) -> None:
    paths = [
        report.path
        for report in reports
        for step in report.steps
        if step.verdict is Verdict.WRONG and step.edits and report.path != STANDARD_INPUT
    ]
    if paths:
        # Without a path the command would rewrite the whole folder, not just what was checked.
        where = quote(one_line(paths[0])) if len(set(paths)) == 1 else "PATH..."
        terminal.paragraph(
            Text(f"`stepcheck fix --write {where}` can repair {plural(len(paths), 'mistake')}")
        )
