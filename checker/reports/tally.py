"""The figures that end a report."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from checker.findings import Coverage, FileReport, Verdict
from checker.reports.outline import Found, is_suspect
from checker.reports.safety import one_line
from checker.reports.view import View


@dataclass(frozen=True, slots=True)
class Reason:
    """Why `count` steps are unchecked, and the first of them."""

    count: int
    text: str
    first: Found


def count_verdicts(reports: Iterable[FileReport]) -> dict[Verdict, int]:
    counts = Counter(step.verdict for report in reports for step in report.steps)
    return {verdict: counts[verdict] for verdict in Verdict}


def count_warnings(reports: Iterable[FileReport]) -> int:
    return sum(len(report.warnings) + sum(len(step.warnings) for step in report.steps) for report in reports)


def count_suspects(reports: Iterable[FileReport]) -> int:
    return sum(is_suspect(step) for report in reports for step in report.steps)


def _count_code(reports: Sequence[FileReport], code: str) -> int:
    return sum(step.code == code for report in reports for step in report.steps)


def coverage(reports: Sequence[FileReport]) -> str:
    found = Coverage.of(reports)
    if not found.claims:
        return "nothing was verified"
    return f"{found.verified} of {plural(found.claims, 'claim')} verified ({int(found.percent)}%)"


def rank_reasons(reports: Sequence[FileReport]) -> list[Reason]:
    """The reasons for `unchecked`, commonest first."""
    groups: dict[tuple[str, str | None], list[Found]] = {}
    for report in reports:
        for step in report.steps:
            if step.verdict is Verdict.UNCHECKED:
                groups.setdefault((step.code, step.subject), []).append(Found(report, step))
    reasons = [Reason(len(steps), _reason_text(*key), steps[0]) for key, steps in groups.items()]
    return sorted(reasons, key=lambda reason: (-reason.count, reason.text))


def _reason_text(code: str, subject: str | None) -> str:
    from checker.rules import RULES

    title, joint = (RULES[code].title, RULES[code].before_subject) if code in RULES else (code, " ")
    return f"{title}{joint}{subject}" if subject else title


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" + ("" if count == 1 else "s")


def totals(reports: Sequence[FileReport], view: View) -> list[str]:
    """The count of every verdict, then what was checked, then whatever else there is to count."""
    counts = count_verdicts(reports)
    since = one_line(view.since or "")
    extras = (
        (len(view.regressed), "step", f" verified at {since} and now refuted"),
        (count_suspects(reports), "suspect", " worth a look"),
        (count_warnings(reports), "warning", ""),
        (sum(report.error is not None for report in reports), "file", " could not be checked"),
        (_count_code(reports, "ignored"), "step", " ignored"),
        (view.baselined, "old finding", f" from {since} hidden" if since else " hidden by the baseline"),
        (sum(report.passed_over for report in reports), "inline equation", " passed over"),
    )
    return [
        ", ".join(f"{count} {verdict}" for verdict, count in counts.items()),
        f"{plural(sum(counts.values()), 'step')} in {plural(len(reports), 'file')}: {coverage(reports)}",
        *(plural(count, noun) + rest for count, noun, rest in extras if count),
    ]
