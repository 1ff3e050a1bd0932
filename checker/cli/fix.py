"""`stepcheck fix`."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from checker.cli.console import printable, tell, writing
from checker.cli.progress import progress_bar
from checker.cli.selection import FILE, STANDARD_INPUT, Selection, selection_options
from checker.findings import FileReport
from checker.fixing import FixError, FixPlan
from checker.reports import write_fix_summary
from checker.running.baseline import Baseline
from checker.running.confinement import refuse_outside
from checker.running.gate import BROKEN, FAILED, PASSED
from checker.running.planning import Planner
from checker.running.runner import Runner

_DIFF_COLOURS = {"-": "red", "+": "green", "@": "cyan"}


@dataclass(frozen=True)
class _Fix(Selection):
    diff: bool
    write: bool
    output: Path | None
    mark: bool

    def refuse_conflicts(self) -> None:
        if self.diff + self.write + bool(self.output) > 1:
            raise click.UsageError("--diff, --write and --output exclude each other")
        if STANDARD_INPUT in self.paths:
            raise click.UsageError("fix cannot read standard input; name a file")

    def run(self) -> int:
        # Proofs find no more mistakes.
        settings = self.settings(quick=True)
        refuse_outside(self.output, settings.confined_to, written=True)
        run, documents = self.run_config(settings), self.documents(settings, chapters=not self.output)
        self.tell_unused_settings(settings, documents)
        if self.output and len(documents) != 1:
            raise click.UsageError(f"--output takes one document, but {len(documents)} were found")
        baseline = Baseline.load(run.baseline) if run.baseline else None
        with progress_bar("Repairing") as progress:
            planner = Planner(Runner(settings, run.jobs, self.timeout, progress), self.mark, baseline)
            if self.write:
                outcomes = list(planner.write(documents))
            else:
                outcomes = list(planner.plan(documents).values())
        plans = [plan for outcome in outcomes if (plan := self._carry_out(outcome))]
        # A file is planned again after one that it depends on is written.
        last = {plan.report.path: plan for plan in plans}.values()
        repaired = [(plan.report, step) for plan in plans for step in plan.repaired]
        left = [(plan.report, step) for plan in last for step in plan.left]
        if plans:
            with writing(sys.stderr) as stream:
                write_fix_summary(repaired, left, stream)
        if repaired and not (self.write or self.output):
            tell("no file was changed; --write makes these repairs")
        return BROKEN if len(plans) < len(outcomes) else FAILED if left else PASSED

    def _carry_out(self, plan: FixPlan | FileReport) -> FixPlan | None:
        if isinstance(plan, FileReport):
            tell(f"error: {plan.path}: {plan.error}")
            return None
        try:
            if self.output:
                plan.write_to(self.output)
            elif not self.write:
                _show_diff(plan.diff())
        except FixError as error:
            tell(f"error: {plan.report.path}: {error}")
            return None
        return plan


def _show_diff(diff: str) -> None:
    """Exact for `patch`; coloured, and with control characters made harmless, for a terminal."""
    if not sys.stdout.isatty():
        with writing(sys.stdout, verbatim=True) as stream:
            stream.write(diff)
        return
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    for line in diff.replace("\r\n", "\n").split("\n")[:-1]:
        console.print(printable(line.expandtabs()), style=_DIFF_COLOURS.get(line[:1]))


@click.command()
@click.option("--diff", is_flag=True, help="Show the repairs as a unified diff.  [default]")
@click.option("--write", is_flag=True, help="Edit the files in place.")
@click.option("-o", "--output", metavar="OUT", type=FILE, help="Write a corrected copy of one document.")
@click.option("--mark", is_flag=True, help="Colour each change, for an errata hand-out.")
@selection_options
def fix(**values: Any) -> None:
    """Repair the wrong steps, and the lines that repeat them.

    PATH is a file or a folder (by default the current one).

    Exit status: 0 no mistake lacks a repair; 1 at least one is left; 2 bad usage, or a file that cannot be
    read or written.
    """
    request = _Fix(**values)
    request.refuse_conflicts()
    sys.exit(request.run())
