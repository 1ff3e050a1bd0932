"""`stepcheck check`."""

import io
import sys
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from checker.cli.console import tell, writing
from checker.cli.progress import progress_bar
from checker.cli.selection import FILE, STANDARD_INPUT, Selection, selection_options
from checker.findings import FileReport
from checker.reports import FORMATS, View, write_report
from checker.running.config import RunConfig
from checker.running.confinement import refuse_outside
from checker.running.discovery import find_documents, repository_root
from checker.running.errors import SetupError
from checker.running.judging import Judge, Outcome
from checker.running.output import save
from checker.running.patterns import absolute
from checker.running.runner import Runner

if TYPE_CHECKING:
    from checker.running.cache import Cache
    from checker.running.since import Review
    from checker.running.workers import Pool


@dataclass(frozen=True)
class _Check(Selection):
    format: str
    output: Path | None
    verbose: bool
    strict: bool | None
    fail_on_suspects: bool | None
    since: str | None
    quick: bool
    write_baseline: Path | None
    fail_under: float | None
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
            "--no-baseline and --write-baseline exclude each other": self.no_baseline and self.write_baseline,
            "--since and --write-baseline exclude each other": self.since and self.write_baseline,
            "--since cannot judge standard input": self.since and self.reads_input,
            "--since needs a revision, such as origin/main": self.since == "",
        }
        for message, applies in conflicts.items():
            if applies:
                raise click.UsageError(message)

    @property
    def folder(self) -> Path:
        return absolute(self.stdin_filename).parent if self.stdin_filename else super().folder

    def run(self, pool: "Pool | None" = None) -> tuple[int, list[str]]:
        """The exit status, and the other files that it depends on."""
        settings = self.settings(quick=self.quick)
        for path in (self.output, self.write_baseline):
            refuse_outside(path, settings.confined_to, written=True)
        run = self.run_config(
            settings,
            baseline=self.write_baseline or self.baseline,
            strict=self.strict,
            fail_under=self.fail_under,
            fail_on_suspects=self.fail_on_suspects,
        )
        judge = Judge(
            run.strict,
            run.fail_under,
            run.baseline,
            write_baseline=bool(self.write_baseline),
            fail_on_suspects=run.fail_on_suspects,
        )
        runner = Runner(settings, run.jobs, self.timeout, pool=pool)
        reports, review = (self._check_input(runner), None) if self.reads_input else self._check(runner, run)
        outcome = judge.judge(reports, settings, review.comparison if review else None)
        self._show(replace(outcome, notes=[*review.notes, *outcome.notes]) if review else outcome, run)
        read = [name for report in reports for name in report.dependencies]
        read += [str(run.baseline)] if run.baseline else []
        return outcome.status, read + (review.dependencies if review else [])

    def _check_input(self, runner: Runner) -> list[FileReport]:
        name, content = self.stdin_filename or STANDARD_INPUT, sys.stdin.buffer.read()
        if self.stdin_filename and not find_documents(
            [name], runner.settings, force_exclude=self.force_exclude
        ):
            return []
        with progress_bar("Checking") as progress:
            return [replace(runner, progress=progress).check_input(content, name)]

    def _check(self, runner: Runner, run: RunConfig) -> "tuple[list[FileReport], Review | None]":
        documents, cache = self.documents(runner.settings), self._cache()
        self.tell_unused_settings(runner.settings, documents)
        if self.output and self.output.resolve() in (Path(path).resolve() for path in documents):
            raise click.UsageError(f"--output would overwrite the document {self.output}")
        with progress_bar("Checking") as progress:
            runner = replace(runner, progress=progress)
            if not self.since:
                return runner.check(documents, cache), None
            from checker.running.since import review

            # A floor on coverage is about all the notes.
            check, everything = partial(runner.check, cache=cache), run.fail_under > 0
            found = review(self.since, self.paths or (".",), documents, runner, check, everything=everything)
            return found.comparison.reports, found

    def _cache(self) -> "Cache | None":
        """None under --confine: outside is forbidden, and inside a change could bring its own verdicts."""
        if self.confine and self.cache_dir and not self.no_cache:
            tell(f"{self.cache_dir}: not used, since --confine keeps no cache")
        if self.no_cache or self.confine:
            return None
        from checker.running.cache import Cache

        return Cache(self.cache_dir)

    def _show(self, outcome: Outcome, run: RunConfig) -> None:
        view = View(
            self.verbose,
            run.strict,
            repository_root(Path.cwd()) or Path.cwd(),
            outcome.baselined,
            fail_on_suspects=run.fail_on_suspects,
            since=self.since,
            regressed=outcome.regressed,
        )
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
        from checker.running.workers import Pool

        def documents() -> list[str]:
            with suppress(SetupError):  # The next run shows it.
                return self.documents(self.settings())
            return []

        def run() -> list[str]:
            click.clear()
            read = [str(path) for path in (self.config, self.baseline) if path]
            try:
                read += self.run(pool)[1]
            except SetupError as error:
                tell(f"error: {error}")
            tell("watching for changes; Ctrl-C stops")
            return read

        with closing(Pool()) as pool:
            watch(documents, run)


@click.command()
@click.option("--format", type=click.Choice(FORMATS), default="text", show_default=True, help="The report.")
@click.option("-o", "--output", type=FILE, help="Write the report to this file.")
@click.option("-v", "--verbose", is_flag=True, help="List every step.")
@click.option("--since", metavar="REF", help="Judge only what changed since this git revision.")
@click.option(
    "--strict/--no-strict", default=None, help="Also fail on conditional and unchecked steps, and warnings."
)
@click.option(
    "--fail-on-suspects/--no-fail-on-suspects", default=None, help="Also fail on the steps worth a look."
)
@click.option("--quick", is_flag=True, help="Skip the proofs. Finds the same mistakes.")
@click.option("--write-baseline", type=FILE, help="Accept what fails now, by recording it in this file.")
@click.option(
    "--fail-under",
    metavar="PERCENT",
    type=click.FloatRange(0, 100),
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
    sys.exit(request.run()[0])
