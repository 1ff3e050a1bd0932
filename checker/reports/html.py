"""One self-contained page. It has no script: the filter is CSS, and the mathematics is MathML."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby
from typing import TextIO

from checker.findings import FINDINGS, FileReport, Place, Remark, Step, Verdict
from checker.reports.excerpt import fault_in_step
from checker.reports.mathml import typeset
from checker.reports.outline import Outline
from checker.reports.safety import visible
from checker.reports.tally import Reason, count_verdicts, coverage, plural, rank_reasons, totals
from checker.reports.view import View
from checker.reports.wording import (
    SUSPECTS_TITLE,
    declaration_comment,
    details,
    has_short_left_side,
    headline,
    label,
    relative_path,
    short_label,
    unaligned,
)

_SIGNS = {
    Verdict.PROVED: "\u2713\u2713",
    Verdict.TESTED: "\u2713",
    Verdict.CONDITIONAL: "!",
    Verdict.WRONG: "\u2717",
    Verdict.GIVEN: "\u2261",
    Verdict.UNCHECKED: "?",
}
_RELATIONS = {
    "=>": r"\Rightarrow",
    "<=": r"\le",
    ">=": r"\ge",
    "!=": r"\ne",
    "<-": r"\leftarrow",
    ":=": "\u2254",
}
_MOST_REASONS = 10
_HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>stepcheck report</title>"""


def write(reports: Sequence[FileReport], view: View, stream: TextIO) -> None:
    outline = Outline(reports, view)
    sections = [_FileSection(number, report, outline) for number, report in enumerate(reports, 1)]
    counts = count_verdicts(reports)
    wrong = counts[Verdict.WRONG]
    parts = [
        _HEAD,
        f"<style>{files(__package__).joinpath('page.css').read_text('utf-8')}{_filter_rules()}</style>",
        "</head><body><header><p class=brand>stepcheck</p>",
        f"<h1>{plural(wrong, 'mistake') if wrong else 'No mistake'} found</h1>",
        f"<p>{_text('; '.join(totals(reports, view)[1:]))}.</p></header>",
        _titled("Mistakes", "ol class=mistakes", [item for each in sections for item in each.mistakes()]),
        _titled(SUSPECTS_TITLE, "ol", [sections[reports.index(r)].suspect(s) for r, s in outline.suspects]),
        _titled("Coverage by file", "ul class=coverage", [each.coverage() for each in sections]),
        _titled("Why steps are unchecked", "ul", _reasons(sections, reports)),
        _filter(counts),
        "<main>",
        *(each.body() for each in sections),
        "</main></body></html>\n",
    ]
    stream.write("\n".join(parts))


def _text(text: str) -> str:
    return escape(visible(text)).replace("\r\n", "\n").replace("\r", "\n")


def _message(message: str, *, quotes_maths: bool = False) -> str:
    """What a message quotes in backticks is typeset, or else shown as code."""
    parts = re.split("`([^`]+)`", message)
    parts[1::2] = [
        typeset(p, inline=True) if quotes_maths else f"<code>{_text(p)}</code>" for p in parts[1::2]
    ]
    parts[::2] = map(_text, parts[::2])
    return "".join(parts)


def _was_read(step: Step) -> bool:
    """What could not be read is clearer as it was typed than typeset."""
    return step.verdict in (Verdict.WRONG, Verdict.CONDITIONAL) or step.code == "missing-fact"


def _headline(step: Step) -> str:
    return _message(headline(step), quotes_maths=_was_read(step))


def _counterexample(text: str) -> str:
    """Its only LaTeX is the names, each before an equals sign."""
    return _message(re.sub(r"(\S+)(?= = )", lambda name: f"`{_braced(name[0])}`", text), quotes_maths=True)


def _braced(name: str) -> str:
    return re.sub(r"([_^])(\(.*?\))", r"\1{\2}", name)


def _titled(title: str, opening: str, items: Sequence[str]) -> str:
    listed = "".join(f"<li>{item}</li>" for item in items)
    return f"<section><h2>{title}</h2><{opening}>{listed}</{opening.split()[0]}></section>" if items else ""


def _badge(verdict: Verdict, text: str) -> str:
    return f'<span class="badge {verdict}"><span aria-hidden=true>{_SIGNS[verdict]}</span> {text}</span>'


def _reasons(sections: Sequence["_FileSection"], reports: Sequence[FileReport]) -> list[str]:
    by_path = {report.path: section for report, section in zip(reports, sections, strict=True)}
    return [
        f"{plural(reason.count, 'step')}: {_reason(reason)} "
        f"<span class=quiet>({by_path[reason.path].link(reason.first.place, 'first')})</span>"
        for reason in rank_reasons(reports)[:_MOST_REASONS]
    ]


def _reason(reason: Reason) -> str:
    subject = reason.first.subject
    if subject and _was_read(reason.first):
        return _text(reason.text.removesuffix(subject)) + typeset(subject, inline=True)
    return _message(reason.text)


def _filter(counts: Mapping[Verdict, int]) -> str:
    boxes = "".join(
        f"<label><input type=checkbox id=show-{verdict} checked>"
        f"{_badge(verdict, f'{count} {verdict}')}</label>"
        for verdict, count in counts.items()
    )
    return f'<form class=filter aria-label="Verdicts to show">{boxes}</form>'


def _filter_rules() -> str:
    """Hide every derivation, then show those with a step that is wanted or linked to."""
    return "".join(
        f".filter:has(#show-{verdict}:checked) ~ main .derivation:has(.step.{verdict}),"
        f".filter:has(#show-{verdict}:checked) ~ main .step.{verdict} {{ display: block }}\n"
        for verdict in Verdict
    )


def _warning(warning: Remark) -> str:
    place = f" at {short_label(warning.place)}" if warning.place else ""
    return f"<p class=warning><b>Warning ({_text(warning.code)}){place}:</b> {_message(warning.message)}</p>"


def _written(step: Step) -> str:
    return step.typeset[1] or step.after


def _corrected(step: Step) -> str | None:
    return step.typeset[2] or step.fix


def _formula(markup: str, caption: str = "", style: str = "") -> str:
    caption = f"<span class=caption>{caption}</span>" if caption else ""
    return f'<div class="formula {style}">{caption}<div class=maths>{markup}</div></div>'


def _formulas(step: Step, *, with_left_side: bool) -> str:
    written, corrected = _written(step), _corrected(step)
    left = typeset(step.typeset[0] or step.before) if with_left_side else ""
    relation = (
        f"{left}<wbr><span class=relation>{typeset(_RELATIONS.get(step.relation, step.relation))}</span>"
    )
    others = [corrected] if corrected is not None else list(step.alternatives)
    if not others:
        return _formula(relation + typeset(written))
    captions = ["Should be"] if corrected is not None else ["Either", *["Or"] * (len(others) - 1)]
    pair = [_formula(relation + typeset(written, unlike=others[0]), "Written", "faulty")] + [
        _formula(relation + typeset(other, unlike=written), caption, "mended")
        for caption, other in zip(captions, others, strict=True)
    ]
    return f"<div class=pair>{''.join(pair)}</div>"


def _source(step: Step) -> str:
    start, end = fault_in_step(step) if step.fault else (0, 0)
    fault = f"<mark>{_text(step.after[start:end])}</mark>" if end > start else ""
    blocks = [_text(step.after[:start]) + fault + _text(step.after[end:])]
    blocks += [_text(text) for text in (step.fix, *step.alternatives) if text is not None]
    return (
        "<details><summary>LaTeX</summary>" + "".join(f"<pre>{each}</pre>" for each in blocks) + "</details>"
    )


def _is_shown(step: Step, previous: Step | None) -> bool:
    """Whether the page has the step's left side, or the equation that it follows from, already."""
    texts = (step.before, step.after, previous.after if previous else "")
    before, after, above = ("".join(unaligned(text).split()) for text in texts)
    if step.relation == "=>":
        return before == after or bool(above) and before.endswith(above)
    return above.endswith(before) if previous and previous.relation == "=>" else above == before


class _FileSection:
    def __init__(self, number: int, report: FileReport, outline: Outline) -> None:
        self._id, self._report, self._outline = f"f{number}", report, outline
        self._path = relative_path(report.path, outline.view.root)

    def suspect(self, step: Step) -> str:
        lines = "".join(f"<br>{_text(name)}: {_message(text)}" for name, text in details(self._report, step))
        return f"{self.link(step.place, label(self._path, step.place))} {_headline(step)}{lines}"

    def mistakes(self) -> Iterator[str]:
        for step in self._report.steps:
            if step.verdict is Verdict.WRONG:
                spoiled = [later.step for later in self._outline.spoiled_by(step)]
                reach = (
                    f" <span class=quiet>(spoils {plural(len(spoiled), 'step')})</span>" if spoiled else ""
                )
                yield f"{self.link(step.place, label(self._path, step.place))} {_headline(step)}{reach}"

    def coverage(self) -> str:
        counts = count_verdicts([self._report])
        present = {verdict: count for verdict, count in counts.items() if count}
        bar = "".join(f'<i class={verdict} style="flex:{count}"></i>' for verdict, count in present.items())
        words = ", ".join(f"{count} {verdict}" for verdict, count in present.items()) or "no steps"
        return (
            f'<a href="#{self._id}">{_text(self._path)}</a><span class=bar aria-hidden=true>{bar}</span>'
            f"<span>{'could not be checked' if self._report.error else coverage([self._report])}</span>"
            f"<span class=quiet>{words}</span>"
        )

    def body(self) -> str:
        report = self._report
        parts = [f"<section id={self._id}><h2>{_text(self._path)}</h2>"]
        if report.error:
            parts.append(f"<p class=error><b>Error:</b> {_text(report.error)}</p>")
        parts += map(_warning, report.warnings)
        for _, group in groupby(report.steps, lambda step: step.derivation):
            steps = list(group)
            rows = map(self._step, steps, [None, *steps])
            parts.append(f"<article class=derivation>{''.join(rows)}</article>")
        return "\n".join([*parts, "</section>"])

    def _anchor(self, place: Place) -> str:
        return f"{self._id}-{place.cell or 0}-{place.line}-{place.column}"

    def link(self, place: Place, text: str | None = None) -> str:
        return f'<a href="#{self._anchor(place)}">{_text(text or short_label(place))}</a>'

    def _step(self, step: Step, previous: Step | None) -> str:
        # A mistake is judged against the line above, which the filter may hide.
        repeat = _is_shown(step, previous) and step.verdict not in (Verdict.WRONG, Verdict.CONDITIONAL)
        # Beside a correction, a long left side would be shown twice.
        is_paired = step.fix is not None or step.alternatives
        inline = not repeat and (has_short_left_side(step) if is_paired else step.relation != "=>")
        code = f" <code class=quiet>{_text(step.code)}</code>" if step.verdict in FINDINGS else ""
        before = "" if repeat or inline else typeset(step.typeset[0] or step.before)
        carried = " carried" if step.carries else ""
        return (
            f'<div class="step {step.verdict}{carried}" id={self._anchor(step.place)}>'
            f"<p class=verdict>{_badge(step.verdict, step.verdict)} {self.link(step.place)} "
            f"<span class=message>{_headline(step)}</span>{code}</p>"
            f"{_formula(before, style='before') if before else ''}"
            f"{_formulas(step, with_left_side=inline)}"
            f"{''.join(self._notes(step))}{_source(step)}</div>"
        )

    def _notes(self, step: Step) -> Iterator[str]:
        if step.counterexample:
            yield f"<p><b>Counterexample:</b> {_counterexample(step.counterexample)}</p>"
        if step.declaration:
            comment = declaration_comment(self._report.path, step.declaration)
            yield f"<p><b>To state it:</b> <code>{_text(comment)}</code></p>"
        if step.carries:
            yield f"<p><b>Carries the mistake</b> at {self.link(step.carries)}</p>"
        if spoiled := [later.step for later in self._outline.spoiled_by(step)]:
            path = " \u2192 ".join(self.link(each.place) for each in (step, *spoiled))
            yield f"<p class=path><b>Path of the mistake:</b> {path}, which ends in</p>"
            yield _formulas(spoiled[-1], with_left_side=has_short_left_side(spoiled[-1]))
        yield from map(_warning, step.warnings)
