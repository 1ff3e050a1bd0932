"""The terminal report."""

from collections.abc import Sequence
from itertools import groupby
from shlex import quote
from typing import TextIO

from rich.text import Text

from checker.findings import STANDARD_INPUT, FileReport, Remark, Step, Verdict
from checker.reports.excerpt import Marked, changed_part, fit
from checker.reports.outline import Found, Outline, is_suspect
from checker.reports.safety import one_line
from checker.reports.tally import count_verdicts, plural, rank_reasons, totals
from checker.reports.terminal import STYLES, Terminal
from checker.reports.view import View
from checker.reports.wording import (
    SUSPECTS_TITLE,
    as_statement,
    has_short_left_side,
    headline,
    is_finding,
    label,
    listed_places,
    regression,
    unaligned,
)

_MOST_REASONS = 5


def write(reports: Sequence[FileReport], view: View, stream: TextIO) -> None:
    terminal = Terminal(stream, whole_formulas=view.verbose)
    outline = Outline(reports, view)
    _section(terminal, outline, outline.regressed, "V" + regression(view)[1:], "")
    for report in reports:
        _file(terminal, report, outline)
    effect = "these fail the run" if view.fail_on_suspects else "a suspicion alone fails no run"
    _section(terminal, outline, outline.other_suspects, SUSPECTS_TITLE, f" (likeliest first; {effect})")
    _reasons(terminal, reports, view)
    _totals(terminal, reports, view)


def _section(terminal: Terminal, outline: Outline, steps: Sequence[Found], title: str, hint: str) -> None:
    if steps:
        terminal.paragraph(Text.assemble((one_line(title), "bold"), (hint, "dim"), ":"))
        terminal.line()
    for report, step in steps:
        _finding(terminal, report, step, outline.spoiled_by(step))
        terminal.line()


def _is_told_in_place(found: Found, outline: Outline) -> bool:
    """The others have a section of their own."""
    return is_finding(found.step, outline.view) and not (
        is_suspect(found.step) or outline.is_regressed(found)
    )


def _file(terminal: Terminal, report: FileReport, outline: Outline) -> None:
    if report.error:
        terminal.heading(report.path, "error", "", report.error)
    for warning in report.warnings:
        terminal.heading(label(report.path, warning.place), "warning", warning.code, warning.message)
    if report.error or report.warnings:
        terminal.line()
    if outline.view.verbose:
        _every_step(terminal, report, outline)
    else:
        _findings(terminal, report, outline)


def _findings(terminal: Terminal, report: FileReport, outline: Outline) -> None:
    """A warning that recurs is told once, so that it does not bury the mistakes."""
    warned: dict[Remark, list[Step]] = {}
    for step in report.steps:
        for warning in step.warnings:
            warned.setdefault(warning, []).append(step)
    for step in report.steps:
        if _is_told_in_place(Found(report, step), outline):
            _finding(terminal, report, step, outline.spoiled_by(step))
            terminal.line()
        for warning in step.warnings:
            if steps := warned.pop(warning, None):
                _warning(terminal, report, step, warning)
                terminal.whole_source(report, step, STYLES["warning"])
                if steps[1:]:
                    terminal.detail("also at", Text(listed_places([later.place for later in steps[1:]])))
                terminal.line()


def _every_step(terminal: Terminal, report: FileReport, outline: Outline) -> None:
    for _, derivation in groupby(report.steps, lambda step: step.derivation):
        for step in derivation:
            if _is_told_in_place(Found(report, step), outline):
                _finding(terminal, report, step, outline.spoiled_by(step))
            else:
                _listed(terminal, report, step)
            for warning in step.warnings:
                _warning(terminal, report, step, warning)
        terminal.line()


def _finding(terminal: Terminal, report: FileReport, step: Step, spoiled: list[Found]) -> None:
    terminal.heading(label(report.path, step.place), step.verdict, step.code, headline(step))
    shown = terminal.source(report, step, STYLES["suspect" if is_suspect(step) else step.verdict])
    if step.before and not any(one_line(step.before) in line for line in shown):
        terminal.quote("line before", one_line(unaligned(step.before)))
    terminal.details(report, step, spoiled)
    if spoiled:
        result = spoiled[-1].step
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
        where = one_line(f" (first at {label(reason.first.report.path, reason.first.step.place)})")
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
    terminal.items([Text(total) for total in totals(reports, view)[1:]], ";")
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
