"""Plan the repair of a file, sparing the mistakes that its author has silenced."""

from checker.findings import FileReport
from checker.fixing import FixError, FixPlan, plan_fix
from checker.options import Options
from checker.running.baseline import Baseline
from checker.silencing import ignore_codes


def plan_repairs(
    path: str, options: Options, mark: bool, ignored: frozenset[str], baseline: Baseline | None
) -> FixPlan | FileReport:
    """The plan, or a report of the error that prevents one."""

    def silence(found: FileReport) -> FileReport:
        report = ignore_codes(found, ignored)
        return baseline.filter([report]).reports[0] if baseline else report

    try:
        return plan_fix(path, options, mark, silence=silence)
    except FixError as error:
        return FileReport(path, error=str(error))
