"""Documents to reports, through the cache and the workers."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from checker.findings import FileReport
from checker.running.config import Settings
from checker.running.patterns import absolute
from checker.running.tasks import CheckTask, Headway

if TYPE_CHECKING:
    from checker.running.cache import Cache
    from checker.running.workers import Pool

Result = TypeVar("Result")

DEFAULT_TIMEOUT_SECONDS = 300


@dataclass(frozen=True)
class Progress:
    ended: int
    tasks: int
    # By path, for each document that is being checked.
    within: Mapping[str, Headway]


@dataclass(frozen=True)
class Runner:
    settings: Settings
    jobs: int | None = None
    timeout: float = DEFAULT_TIMEOUT_SECONDS
    progress: Callable[[Progress], None] = lambda progress: None
    # With one, a document that comes again costs only what has changed in it.
    pool: "Pool | None" = None

    def check(self, paths: Sequence[str], cache: "Cache | None" = None) -> list[FileReport]:
        """One report a path, in the same order."""
        options = {path: self.settings.options_for(absolute(path)) for path in paths}
        reports = {path: hit for path in paths if cache and (hit := cache.get(path, options[path]))}

        def keep(report: FileReport) -> None:
            if cache:
                cache.put(report, options[report.path])

        tasks = {
            path: CheckTask(path, options[path], remembers=self.pool is not None)
            for path in paths
            if path not in reports
        }
        reports |= self.run(tasks, keep)
        return [reports[path] for path in paths]

    def check_input(self, content: bytes, name: str) -> FileReport:
        """Check bytes as if they were the file `name`."""
        task = CheckTask(name, self.settings.options_for(absolute(name)), content)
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
        told: dict[str, list[Headway]] = {}

        def show() -> None:
            self.progress(Progress(len(results), len(tasks), {path: news[-1] for path, news in told.items()}))

        def note(path: str, headway: Headway) -> None:
            told.setdefault(path, []).append(headway)
            show()

        show()
        with closing(run_tasks(ordered, self.jobs, self.timeout, note, self.pool)) as outcomes:
            for path, outcome in outcomes:
                task, news = tasks[path], told.pop(path, [])
                if not isinstance(outcome, Failure):
                    results[path] = outcome
                    on_result(outcome)
                elif isinstance(task, CheckTask):
                    results[path] = task.unfinished(outcome.message, news)
                else:
                    results[path] = FileReport(path, error=outcome.message)
                show()
        return results


def _size(path: str) -> int:
    try:
        return Path(path).stat().st_size
    except OSError:
        return 0
