"""What `stepcheck fix` repaired, and what it left alone."""

from collections.abc import Sequence
from typing import TextIO

from rich.text import Text

from checker.findings import FileReport, Place, Step, Verdict
from checker.reports.safety import one_line
from checker.reports.tally import plural
from checker.reports.terminal import STYLES, Terminal
from checker.reports.wording import headline, label, short_label

Steps = Sequence[tuple[FileReport, Step]]


def write(repaired: Steps, left: Steps, stream: TextIO) -> None:
    terminal = Terminal(stream)
    for report, step in repaired:
        terminal.heading(label(report.path, step.place), "repaired", *_cause(step))
    for report, step in left:
        places = {other.place for owner, other in left if owner is report}
        terminal.heading(label(report.path, step.place), "left alone", *_cause(step))
        terminal.source(report, step, STYLES["wrong"])
        terminal.detail("why", Text(one_line(_why_left(step, places))))
        terminal.details(report, step)
    terminal.paragraph(Text(_total(repaired, left), "bold"))


def _cause(step: Step) -> tuple[str, str]:
    if step.carries and step.verdict is not Verdict.WRONG:
        return "", f"carries the mistake at {short_label(step.carries)}"
    return step.code, headline(step)


def _why_left(step: Step, left: set[Place]) -> str:
    if step.carries in left:
        return "it stays as it is until that mistake is repaired"
    if step.alternatives:
        return f"{len(step.alternatives)} repairs fit equally well, and no later line decides between them"
    if step.fix is None:
        return "no repair was found that verifies"
    if not step.edits and "in the body of" not in step.message:
        return "the fault may be in another line, or the repair is not one to make unseen; check it by hand"
    if not step.edits:
        return "the mistake is in the body of a macro, which other lines may use; correct its definition"
    return "the repair could not be applied safely; make it by hand"


def _total(repaired: Steps, left: Steps) -> str:
    if not repaired and not left:
        return "nothing to repair"
    mistakes = sum(step.verdict is Verdict.WRONG for _, step in repaired)
    carried = len(repaired) - mistakes
    later = f" and {plural(carried, 'later step')}" if carried else ""
    return f"{plural(mistakes, 'mistake')}{later} repaired, {len(left)} left alone"
