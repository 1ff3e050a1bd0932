"""Every step of every file, with its verdict and what is known about it."""

from collections.abc import Iterator
from itertools import groupby

from checker.findings import FINDINGS, VERIFIED, FileReport, Related, Remark
from checker.reports.html import formulas
from checker.reports.html.links import Links
from checker.reports.html.markup import badge, counterexample, message, step_message, text
from checker.reports.outline import Found, Outline, is_suspect
from checker.reports.typesetting import typeset
from checker.reports.wording import SUSPECTS_TITLE, declaration_comment, likelihood, regression, short_label


def kinds(found: Found, outline: Outline) -> list[str]:
    """The filters that show a step: that of its verdict first."""
    step = found.step
    marks = {
        "carried": step.carries is not None,
        "suspect": is_suspect(step),
        "regressed": outline.is_regressed(found),
        "warned": bool(step.warnings),
    }
    return [step.verdict, *(kind for kind, holds in marks.items() if holds)]


class Steps:
    def __init__(self, outline: Outline, links: Links) -> None:
        self._outline, self._links = outline, links

    def of_file(self, report: FileReport) -> str:
        parts = [
            f"<section class=file id={self._links.file_id(report)}><h3>{text(self._links.path(report))}</h3>"
        ]
        if report.error:
            title = "Not finished" if report.steps else "Not checked"
            parts.append(f"<p class=error><b>{title}:</b> {text(report.error)}</p>")
        elif not report.steps:
            parts.append("<p class=quiet>No steps were found.</p>")
        parts += map(_warning, report.warnings)
        for _, group in groupby(report.steps, lambda step: step.derivation):
            steps = list(group)
            rows = (
                self._step(Found(report, step), formulas.statement(report, step, previous))
                for step, previous in zip(steps, [None, *steps], strict=False)
            )
            parts.append(f"<article class=derivation>{''.join(rows)}</article>")
        return "\n".join([*parts, "</section>"])

    def _step(self, found: Found, statement: str) -> str:
        step = found.step
        code = f" <code class=quiet>{text(step.code)}</code>" if step.verdict in FINDINGS else ""
        return (
            f'<div class="step {" ".join(kinds(found, self._outline))}" id={self._links.step_id(found)}>'
            f"<p class=verdict>{' '.join(self._badges(found))} {self._links.to_step(found, found.report)} "
            f"<span class=message>{step_message(step)}</span>{code}</p>"
            f"{statement}{''.join(self._notes(found))}{formulas.source(step)}</div>\n"
        )

    def _badges(self, found: Found) -> Iterator[str]:
        step = found.step
        if step.carries:
            yield badge("carried", "spoiled by a mistake")
        if is_suspect(step):
            yield badge("suspect", SUSPECTS_TITLE.lower())
        if self._outline.is_regressed(found):
            yield badge("regressed", text(regression(self._outline.view)))
        # A tick would say that the result can be trusted.
        if step.verdict in VERIFIED and (step.carries or is_suspect(step)):
            yield f"<span class=quiet>({step.verdict} from the line before)</span>"
        else:
            yield badge(step.verdict, "hidden finding" if step.silenced else step.verdict)

    def _notes(self, found: Found) -> Iterator[str]:
        report, step = found
        if is_suspect(step):
            doubt = f": {message(step.doubt, quotes_maths=True)}" if step.doubt else ""
            yield f"<p class=doubt><b>{likelihood(step)}</b>{doubt}</p>"
        yield from (self._related(report, other) for other in step.related)
        if step.counterexample:
            yield f"<p><b>Counterexample:</b> {counterexample(step.counterexample)}</p>"
        if step.declaration:
            comment = text(declaration_comment(report.path, step.declaration))
            yield f"<p><b>To state it:</b> <code class=paste>{comment}</code></p>"
        if step.carries:
            yield f"<p><b>Carries the mistake</b> at {self._links.to_place(report, step.carries)}</p>"
        if spoiled := self._outline.spoiled_by(step):
            path = " \u2192 ".join(self._links.to_step(each, report) for each in (found, *spoiled))
            # The next line of the same derivation is in sight already.
            is_far = (
                len(spoiled) > 1
                or spoiled[0].report is not report
                or spoiled[0].step.derivation != step.derivation
            )
            yield f"<p class=path><b>Path of the mistake:</b> {path}{', which ends in' * is_far}</p>"
            yield formulas.result(*spoiled[-1]) if is_far else ""
        yield from map(_warning, step.warnings)

    def _related(self, report: FileReport, other: Related) -> str:
        there = self._outline.step_at(report, other.place)
        # A step knows its text with the macros expanded.
        latex = (there.step.typeset[1] if there and there.step.after == other.text else "") or other.text
        role = message(other.role[:1].upper() + other.role[1:], quotes_maths=True)
        caption = f"{role} ({self._links.to_place(report, other.place)})"
        return formulas.formula(typeset(latex), caption, "related")


def _warning(warning: Remark) -> str:
    place = f" at {text(short_label(warning.place))}" if warning.place else ""
    code = f"<code class=quiet>{text(warning.code)}</code>"
    return f"<p class=warning><b>Warning{place}:</b> {message(warning.message)} {code}</p>"
