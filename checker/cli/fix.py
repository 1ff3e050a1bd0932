"""`stepcheck fix`."""

import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click

from checker.cli.console import printable, progress_bar, tell, writing
from checker.cli.selection import FILE, STANDARD_INPUT, Selection, selection_options
from checker.findings import FileReport
from checker.fixing import FixError, FixPlan
from checker.reports import write_fix_summary
from checker.running.baseline import Baseline
from checker.running.gate import BROKEN, FAILED, PASSED
from checker.running.patterns import absolute
from checker.running.planning import plan_repairs
from checker.running.runner import Runner

_DIFF_COLOURS = {"-": "red", "+": "green", "@": "cyan"}


@dataclass(frozen=True)
class _Fix(Selection):
    diff: bool
    write: bool
    output: Path | None
    mark: bool
    baseline: Path | None

    def refuse_conflicts(self) -> None:
        if self.diff + self.write + bool(self.output) > 1:
            raise click.UsageError("--diff, --write and --output exclude each other")
        if STANDARD_INPUT in self.paths:
            raise click.UsageError("fix cannot read standard input; name a file")

    def run(self) -> int:
        outcomes = self._plan()
        plans = [plan for outcome in outcomes if (plan := self._carry_out(outcome))]
        repaired = [(plan.report, step) for plan in plans for step in plan.repaired]
        left = [(plan.report, step) for plan in plans for step in plan.left]
        if plans:
            with writing(sys.stderr) as stream:
                write_fix_summary(repaired, left, stream)
        if repaired and not (self.write or self.output):
            tell("no file was changed; --write makes these repairs")
        return BROKEN if len(plans) < len(outcomes) else FAILED if left else PASSED

    def _plan(self) -> list[FixPlan | FileReport]:
        # Proofs find no more mistakes.
        settings = self.settings(quick=True)
        documents = self.documents(settings, chapters=not self.output)
        if self.output and len(documents) != 1:
            raise click.UsageError(f"--output takes one document, but {len(documents)} were found")
        baseline = Baseline.load(self.baseline) if self.baseline else None
        tasks = {}
        for path in documents:
            options, ignored = settings.options_for(absolute(path)), settings.ignored_in(absolute(path))
            tasks[path] = partial(plan_repairs, path, options, self.mark, ignored, baseline)
        with progress_bar("Repairing") as progress:
            outcomes = Runner(settings, self.jobs, self.timeout, progress).run(tasks)
        return [outcomes[path] for path in documents]

    def _carry_out(self, plan: FixPlan | FileReport) -> FixPlan | None:
        if isinstance(plan, FileReport):
            tell(f"error: {plan.path}: {plan.error}")
            return None
        try:
            if self.output:
                plan.write_to(self.output)
            elif self.write:
                plan.write()
            else:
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
@click.option("--baseline", type=FILE, help="Leave the mistakes in this file alone.")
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
