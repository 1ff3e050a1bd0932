"""Plan the repair of a file, sparing the mistakes that its author has silenced."""

from dataclasses import replace
from pathlib import Path

from checker.documents.decoding import decode
from checker.findings import FileReport, Verdict
from checker.fixing import FixError, FixPlan, plan_fix
from checker.fixing.files import encode_like
from checker.fixing.plan import _Draft
from checker.fixing.splicing import edits_of, splice
from checker.options import Options
from checker.running.baseline import Baseline
from checker.running.silencing import ignore_codes


def plan_repairs(
    path: str, options: Options, mark: bool, ignored: frozenset[str], baseline: Baseline | None
) -> FixPlan | FileReport:
    """The plan, or a report of the error that prevents one."""
    try:
        plan = plan_fix(path, options, mark)
        report = ignore_codes(plan.report, ignored)
        if baseline:
            [report] = baseline.filter([report]).reports
        return _narrowed(plan, report, options, mark)
    except FixError as error:
        return FileReport(path, error=str(error))


def _narrowed(plan: FixPlan, report: FileReport, options: Options, mark: bool) -> FixPlan:
    wanted = {step.place for step in report.steps if step.verdict is Verdict.WRONG or step.carries}
    faulty = [step for step in plan.report.steps if step in plan.repaired or step in plan.left]
    if len(wanted) == len(faulty):
        return plan
    # The remaining repairs are checked again, without the others.
    text = decode(plan.original, options.encoding)
    offered = [step if step.place in wanted else replace(step, edits=()) for step in faulty]
    draft = _Draft(Path(report.path), text, options, offered)
    repaired = draft.sound_repairs()
    new_text = draft.marked(repaired) if mark and repaired else splice(text, edits_of(repaired))
    left = tuple(step for step in faulty if step.place in wanted and step not in repaired)
    return replace(
        plan,
        report=report,
        corrected=encode_like(plan.original, text, new_text, options.encoding),
        repaired=repaired,
        left=left,
        refused=tuple(step for step in left if step.edits),
    )
