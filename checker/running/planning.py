"""Plan the repair of many files, sparing what their author has silenced, and write them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from checker.findings import FileReport
from checker.fixing import FixError, FixPlan, plan_fix
from checker.options import Options
from checker.running.baseline import Baseline
from checker.running.patterns import absolute
from checker.running.runner import Runner
from checker.silencing import ignore_codes

# Each round goes one file further along a chain of chapters whose repairs depend on each other.
_ROUNDS = 20


@dataclass(frozen=True)
class Planner:
    runner: Runner
    mark: bool = False
    baseline: Baseline | None = None

    def plan(self, documents: Sequence[str]) -> dict[str, FixPlan | FileReport]:
        """For each path, its plan, or else its error."""
        settings, tasks = self.runner.settings, {}
        for path in documents:
            options, ignored = settings.options_for(absolute(path)), settings.ignored_in(absolute(path))
            tasks[path] = partial(_plan, path, options, self.mark, ignored, self.baseline)
        outcomes = self.runner.run(tasks)
        return {path: outcomes[path] for path in documents}

    def write(self, documents: Sequence[str]) -> Iterator[FixPlan | FileReport]:
        """Each plan once it is written. A file comes again if one that it depends on was changed."""
        written: dict[str, FixPlan] = {}
        for _ in range(_ROUNDS):
            changed: set[str] = set()
            for path, plan in self.plan(documents).items():
                written.pop(path, None)
                if isinstance(plan, FileReport):
                    yield plan
                    continue
                try:
                    plan.write()
                except FixError as error:
                    yield FileReport(path, error=str(error))
                    continue
                yield written.setdefault(path, plan)
                changed |= {os.path.realpath(path)} if plan.changed else set()
            documents = [path for path, plan in written.items() if _depends_on(plan, changed)]
            if not documents:
                return
        for path in documents:
            yield FileReport(path, error="its repairs are not finished; run the command again")


def _depends_on(plan: FixPlan, files: set[str]) -> bool:
    others = files - {os.path.realpath(plan.report.path)}
    return bool(others) and not others.isdisjoint(map(os.path.realpath, plan.report.dependencies))


def _plan(
    path: str,
    options: Options,
    mark: bool,
    ignored: frozenset[str],
    baseline: Baseline | None,
) -> FixPlan | FileReport:
    def silence(found: FileReport) -> FileReport:
        report = ignore_codes(found, ignored)
        return baseline.filter([report]).reports[0] if baseline else report

    try:
        return plan_fix(path, options, mark, silence=silence)
    except FixError as error:
        return FileReport(path, error=str(error))
