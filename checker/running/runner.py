"""Documents to reports, through the cache and the workers."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from checker.api import check_file, check_text
from checker.documents import format_of
from checker.documents.decoding import decode
from checker.documents.model import DocumentError
from checker.findings import FileReport
from checker.options import Options
from checker.running.config import Settings
from checker.running.patterns import absolute

if TYPE_CHECKING:
    from checker.running.cache import Cache

Result = TypeVar("Result")

DEFAULT_TIMEOUT_SECONDS = 300


@dataclass(frozen=True)
class Runner:
    settings: Settings
    jobs: int | None = None
    timeout: float = DEFAULT_TIMEOUT_SECONDS
    # Told how many tasks have ended, and how many there are.
    progress: Callable[[int, int], None] = lambda done, total: None

    def check(self, paths: Sequence[str], cache: "Cache | None" = None) -> list[FileReport]:
        """One report a path, in the same order."""
        options = {path: self.settings.options_for(absolute(path)) for path in paths}
        reports = {path: hit for path in paths if cache and (hit := cache.get(path, options[path]))}

        def keep(report: FileReport) -> None:
            if cache:
                cache.put(report, options[report.path])

        tasks = {path: partial(check_file, path, options[path]) for path in paths if path not in reports}
        reports |= self.run(tasks, keep)
        return [reports[path] for path in paths]

    def check_input(self, content: bytes, name: str) -> FileReport:
        """Check bytes as if they were the file `name`."""
        task = partial(_check_bytes, content, name, self.settings.options_for(absolute(name)))
        return self.run({name: task})[name]

    def run(
        self, tasks: Mapping[str, Callable[[], Result]], on_result: Callable[[Result], None] = lambda _: None
    ) -> dict[str, Result | FileReport]:
        """Each path's result, or a report of the error that cost it."""
        if not tasks:
            return {}
        from checker.running.workers import Failure, run_tasks

        # Largest first, so that no worker is left alone with a long file at the end.
        ordered = {path: tasks[path] for path in sorted(tasks, key=_size, reverse=True)}
        results: dict[str, Result | FileReport] = {}
        self.progress(0, len(tasks))
        with closing(run_tasks(ordered, self.jobs, self.timeout)) as outcomes:
            for path, outcome in outcomes:
                if isinstance(outcome, Failure):
                    results[path] = FileReport(path, error=outcome.message)
                else:
                    results[path] = outcome
                    on_result(outcome)
                self.progress(len(results), len(tasks))
        return results


def _size(path: str) -> int:
    try:
        return Path(path).stat().st_size
    except OSError:
        return 0


def _check_bytes(content: bytes, name: str, options: Options) -> FileReport:
    try:
        text = decode(content, options.encoding)
    except DocumentError as error:
        return FileReport(name, error=str(error))
    return check_text(text, format_of(Path(name)), options, path=name)
