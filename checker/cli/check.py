"""`stepcheck check`."""

import io
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from checker.cli.console import progress_bar, tell, writing
from checker.cli.selection import FILE, STANDARD_INPUT, Selection, selection_options
from checker.findings import FileReport
from checker.reports import FORMATS, View, write_report
from checker.running.config import Settings
from checker.running.discovery import find_documents, repository_root
from checker.running.errors import SetupError
from checker.running.judging import Judge, Outcome
from checker.running.output import save
from checker.running.runner import Runner


@dataclass(frozen=True)
class _Check(Selection):
    format: str
    output: Path | None
    verbose: bool
    strict: bool
    quick: bool
    baseline: Path | None
    write_baseline: Path | None
    fail_under: float
    stdin_filename: str | None
    no_cache: bool
    cache_dir: Path | None
    watch: bool

    @property
    def reads_input(self) -> bool:
        return STANDARD_INPUT in self.paths or self.stdin_filename is not None

    def refuse_conflicts(self) -> None:
        conflicts = {
            "standard input cannot be checked with other paths": (
                self.reads_input and set(self.paths) - {STANDARD_INPUT}
            ),
            "--watch cannot watch standard input": self.watch and self.reads_input,
            "--watch would accept every new mistake into the baseline": self.watch and self.write_baseline,
            "--baseline and --write-baseline exclude each other": self.baseline and self.write_baseline,
        }
        for message, applies in conflicts.items():
            if applies:
                raise click.UsageError(message)

    def run(self) -> Outcome:
        settings = self.settings(quick=self.quick)
        baseline = self.write_baseline or self.baseline
        judge = Judge(self.strict, self.fail_under, baseline, write_baseline=bool(self.write_baseline))
        reports = self._check_input(settings) if self.reads_input else self._check_files(settings)
        outcome = judge.judge(reports, settings)
        self._show(outcome)
        return outcome

    def _check_input(self, settings: Settings) -> list[FileReport]:
        name, content = self.stdin_filename or STANDARD_INPUT, sys.stdin.buffer.read()
        if self.stdin_filename and not find_documents([name], settings, force_exclude=self.force_exclude):
            return []
        return [Runner(settings, self.jobs, self.timeout).check_input(content, name)]

    def _check_files(self, settings: Settings) -> list[FileReport]:
        documents, cache = self.documents(settings), None
        if self.output and self.output.resolve() in (Path(path).resolve() for path in documents):
            raise click.UsageError(f"--output would overwrite the document {self.output}")
        if not self.no_cache:
            from checker.running.cache import Cache

            cache = Cache(self.cache_dir)
        with progress_bar("Checking") as progress:
            return Runner(settings, self.jobs, self.timeout, progress).check(documents, cache)

    def _show(self, outcome: Outcome) -> None:
        view = View(self.verbose, self.strict, repository_root(Path.cwd()) or Path.cwd(), outcome.baselined)
        if self.output:
            write_report(self.format, outcome.reports, view, text := io.StringIO())
            save(self.output, text.getvalue().encode(errors="backslashreplace"))
        else:
            with writing(sys.stdout, verbatim=self.format != "text") as stream:
                write_report(self.format, outcome.reports, view, stream)
        if self.output or self.format not in ("text", "github"):  # Or status 2 would have no visible cause.
            for report in outcome.reports:
                if report.error:
                    tell(f"error: {report.path}: {report.error}")
        for note in outcome.notes:
            tell(note)

    def keep_running(self) -> None:
        from checker.running.watch import watch

        def documents() -> list[str]:
            with suppress(SetupError):  # The next run shows it.
                return self.documents(self.settings())
            return []

        def run() -> list[str]:
            click.clear()
            read = [str(path) for path in (self.config, self.baseline) if path]
            try:
                read += [name for report in self.run().reports for name in report.dependencies]
            except SetupError as error:
                tell(f"error: {error}")
            tell("watching for changes; Ctrl-C stops")
            return read

        watch(documents, run)


@click.command()
@click.option("--format", type=click.Choice(FORMATS), default="text", show_default=True, help="The report.")
@click.option("-o", "--output", type=FILE, help="Write the report to this file.")
@click.option("-v", "--verbose", is_flag=True, help="List every step.")
@click.option("--strict", is_flag=True, help="Also fail on conditional and unchecked steps, and warnings.")
@click.option("--quick", is_flag=True, help="Skip the proofs. Finds the same mistakes.")
@click.option("--baseline", type=FILE, help="Do not fail on the findings in this file.")
@click.option("--write-baseline", type=FILE, help="Accept what fails now, by recording it in this file.")
@click.option(
    "--fail-under",
    metavar="PERCENT",
    type=click.FloatRange(0, 100),
    default=0,
    help="Fail if a smaller share of the claims is verified.",
)
@click.option("-w", "--watch", is_flag=True, help="Check again whenever a file changes.")
@click.option("--stdin-filename", metavar="NAME", help="Read standard input as if it were this file.")
@click.option("-n", "--no-cache", is_flag=True, envvar="STEPCHECK_NO_CACHE", help="Use no cache.")
@click.option(
    "--cache-dir",
    type=click.Path(readable=False, path_type=Path),
    envvar="STEPCHECK_CACHE_DIR",
    help="Keep the cache here.  [default: the user's cache folder]",
)
@selection_options
def check(**values: Any) -> None:
    """Check every step of the notes in PATH.

    PATH is a file, a folder (by default the current one), or - for standard input.

    Exit status: 0 no wrong step; 1 at least one; 2 bad usage, an unreadable file, no document found,
    or an internal error.
    """
    request = _Check(**values)
    request.refuse_conflicts()
    if request.watch:
        request.keep_running()
    sys.exit(request.run().status)
