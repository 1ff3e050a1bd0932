"""Plan the repair of many files, sparing what their author has silenced, and write them in a safe order."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from checker.findings import FileReport, Place, Step
from checker.fixing import FixError, FixPlan, plan_fix
from checker.options import Options
from checker.running.baseline import Baseline
from checker.running.patterns import absolute
from checker.running.runner import Runner
from checker.silencing import ignore_codes

# Two rounds go one file further along a chain of chapters whose repairs depend on each other.
_ROUNDS = 40


@dataclass(frozen=True)
class Planner:
    runner: Runner
    mark: bool = False
    baseline: Baseline | None = None

    def plan(self, documents: Mapping[str, Sequence[Step]]) -> dict[str, FixPlan | FileReport]:
        """For each path, with the steps that follow a repair made elsewhere: its plan, or else its error."""
        settings, tasks = self.runner.settings, {}
        for path, following in documents.items():
            options, ignored = settings.options_for(absolute(path)), settings.ignored_in(absolute(path))
            tasks[path] = partial(_plan, path, options, self.mark, ignored, self.baseline, following)
        outcomes = self.runner.run(tasks)
        return {path: outcomes[path] for path in documents}

    def write(self, documents: Sequence[str]) -> Iterator[FixPlan | FileReport]:
        """Each plan once it is written. A file comes again if one that it depends on was changed."""
        to_plan: dict[str, Sequence[Step]] = dict.fromkeys(documents, ())
        unwritten: dict[str, FixPlan] = {}
        written: dict[str, FixPlan] = {}
        mended: set[Place] = set()
        for _ in range(_ROUNDS):
            for path, outcome in self.plan(to_plan).items():
                written.pop(path, None)
                if isinstance(outcome, FixPlan):
                    unwritten[path] = outcome
                else:
                    yield outcome
            to_plan, changed = {}, set()
            for path in _ready(unwritten):
                plan = unwritten.pop(path)
                if following := _released(plan, mended):
                    to_plan[path] = following
                    continue
                try:
                    plan.write()
                except FixError as error:
                    yield FileReport(path, error=str(error))
                    continue
                yield written.setdefault(path, plan)
                mended |= _repaired_in(plan)
                changed |= {os.path.realpath(path)} if plan.changed else set()
            to_plan |= {path: () for path, plan in written.items() if _depends_on(plan, changed)}
            if not to_plan and not unwritten:
                return
        for path in (*to_plan, *unwritten):
            yield FileReport(path, error="its repairs are not finished; run the command again")


def _ready(plans: Mapping[str, FixPlan]) -> list[str]:
    """A file waits for the mistakes that it repeats, since writing it would move those steps."""
    promised = {place for plan in plans.values() for place in _repaired_in(plan)}
    return [path for path, plan in plans.items() if not _released(plan, promised)] or list(plans)


def _repaired_in(plan: FixPlan) -> set[Place]:
    return {replace(step.place, path=os.path.realpath(plan.report.path)) for step in plan.repaired}


def _released(plan: FixPlan, mended: set[Place]) -> list[Step]:
    """The steps that wait for one of these mistakes."""
    origins = ((step, step.carries) for step in plan.waiting if step.carries)
    return [step for step, at in origins if replace(at, path=os.path.realpath(at.path or "")) in mended]


def _depends_on(plan: FixPlan, files: set[str]) -> bool:
    others = files - {os.path.realpath(plan.report.path)}
    return bool(others) and not others.isdisjoint(map(os.path.realpath, plan.report.dependencies))


def _plan(
    path: str,
    options: Options,
    mark: bool,
    ignored: frozenset[str],
    baseline: Baseline | None,
    following: Sequence[Step],
) -> FixPlan | FileReport:
    def silence(found: FileReport) -> FileReport:
        report = ignore_codes(found, ignored)
        return baseline.filter([report]).reports[0] if baseline else report

    try:
        return plan_fix(path, options, mark, silence=silence, following=following)
    except FixError as error:
        return FileReport(path, error=str(error))
