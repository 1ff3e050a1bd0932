"""The top of the page: what the run found, as a heading and as lists that lead to the steps."""

from collections import Counter
from collections.abc import Iterator

from checker.findings import VERIFIED, Coverage, FileReport, Remark, Step, Verdict
from checker.reports.html.links import Links
from checker.reports.html.markup import inline, message, step_message, text, titled_list
from checker.reports.outline import Found, Outline, is_suspect
from checker.reports.tally import Reason, count_verdicts, count_warnings, coverage, plural, rank_reasons
from checker.reports.wording import SUSPECTS_TITLE, likelihood, regression

_MOST_REASONS = 10


def heading(outline: Outline) -> str:
    """The worst news. The absence of a mistake is never a heading: it says what was verified instead."""
    reports, view = outline.reports, outline.view
    news = (
        (count_verdicts(reports)[Verdict.WRONG], "new mistake" if view.baselined else "mistake", "found"),
        (sum(report.error is not None for report in reports), "file", "could not be checked"),
        (sum(found.step.verdict is not Verdict.WRONG for found in outline.regressed), "step", "now refuted"),
        (len(outline.other_suspects), "step", SUSPECTS_TITLE.lower()),
    )
    if bad := [f"{plural(count, noun)} {rest}" for count, noun, rest in news if count]:
        return ", ".join(bad)
    found = Coverage.of(reports)
    caveats = (
        (max(sum(step.silenced for _, step in outline), view.baselined), "finding", " hidden"),
        (count_warnings(reports), "warning", ""),
    )
    verified = f"{found.verified} of {plural(found.claims, 'claim')} verified"
    return ", ".join(
        [verified if found.verified else "Nothing was verified"]
        + [plural(count, noun) + rest for count, noun, rest in caveats if count]
    )


class Overview:
    def __init__(self, outline: Outline, links: Links) -> None:
        self._outline, self._links = outline, links

    def sections(self) -> Iterator[str]:
        outline, view = self._outline, self._outline.view
        refuted = "V" + text(regression(view))[1:]
        yield titled_list("regressions", refuted, map(self._mistake, outline.regressed), tag="ol")
        unread = (
            f"{self._links.to_file(each)}: {text(each.error)}" for each in outline.reports if each.error
        )
        yield titled_list("errors", "Files that could not be checked", unread)
        mistakes = (self._mistake(found) for found in outline if found.step.verdict is Verdict.WRONG)
        yield titled_list("mistakes", "Mistakes", mistakes, tag="ol")
        note = "Likeliest first. Each of these may be right as it stands."
        yield titled_list(
            "suspects", SUSPECTS_TITLE, map(self._suspect, outline.other_suspects), tag="ol", note=note
        )
        conditional = (self._mistake(found) for found in outline if found.step.verdict is Verdict.CONDITIONAL)
        yield titled_list("conditions", "Conditions that the text leaves open", conditional)
        warnings = (item for report in outline.reports for item in self._warnings(report))
        yield titled_list("warnings", "Warnings", warnings)
        yield titled_list("coverage", "Coverage by file", map(self._coverage, outline.reports))
        yield titled_list("reasons", "Why steps are unchecked", self._reasons())

    def _mistake(self, found: Found) -> str:
        spoiled = self._outline.spoiled_by(found.step)
        reach = f" <span class=quiet>(spoils {plural(len(spoiled), 'step')})</span>" if spoiled else ""
        return f"{self._links.to_step(found)} {step_message(found.step)}{reach}"

    def _suspect(self, found: Found) -> str:
        step = found.step
        doubt = message(step.doubt, quotes_maths=True) if step.doubt else step_message(step)
        return f"{self._links.to_step(found)} {doubt} <span class=quiet>({likelihood(step)})</span>"

    def _warnings(self, report: FileReport) -> Iterator[str]:
        """One that recurs is told once."""
        for warning in report.warnings:
            yield f"{self._links.to_file(report, warning.place)} {message(warning.message)}"
        warned: dict[Remark, list[Found]] = {}
        for step in report.steps:
            for warning in step.warnings:
                warned.setdefault(warning, []).append(Found(report, step))
        for warning, (first, *others) in warned.items():
            places = ", ".join(self._links.to_step(other, report) for other in others)
            also = f" <span class=quiet>(also at {places})</span>" if others else ""
            yield f"{self._links.to_step(first)} {message(warning.message)}{also}"

    def _coverage(self, report: FileReport) -> str:
        shares = Counter(map(_tone, report.steps))
        tones = (tone for tone in (*Verdict, "carried", "suspect") if shares[tone])
        bar = "".join(f'<i class={tone} style="flex:{shares[tone]}"></i>' for tone in tones)
        words = (
            ", ".join(f"{n} {verdict}" for verdict, n in count_verdicts([report]).items() if n) or "no steps"
        )
        carried = f"; {plural(shares['carried'], 'verified step')} spoiled" if shares["carried"] else ""
        return (
            f"{self._links.to_file(report)}<span class=bar aria-hidden=true>{bar}</span>"
            f"<span>{'could not be checked' if report.error else coverage([report])}</span>"
            f"<span class=quiet>{words}{carried}</span>"
        )

    def _reasons(self) -> Iterator[str]:
        reasons = rank_reasons(self._outline.reports)
        for reason in reasons[:_MOST_REASONS]:
            first = self._links.to_step(reason.first, words="first")
            yield f"{plural(reason.count, 'step')}: {_reason(reason)} <span class=quiet>({first})</span>"
        if rest := sum(reason.count for reason in reasons[_MOST_REASONS:]):
            yield f'{plural(rest, "step")}: <a href="#only-unchecked">other reasons</a>'


def _tone(step: Step) -> str:
    if step.verdict in VERIFIED and step.carries:
        return "carried"
    return "suspect" if is_suspect(step) else step.verdict


def _reason(reason: Reason) -> str:
    step = reason.first.step
    # The subject of any other reason is words, or LaTeX that was not read.
    if step.subject and step.code == "missing-fact":
        return text(reason.text.removesuffix(step.subject)) + inline(step.subject)
    return message(reason.text)
