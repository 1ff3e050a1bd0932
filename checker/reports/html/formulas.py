"""The mathematics of a step: the line before, the line itself beside its corrections, and their LaTeX."""

import re

from checker.findings import FileReport, Step, Verdict
from checker.reports.excerpt import fault_in_step
from checker.reports.html.markup import text
from checker.reports.outline import is_suspect
from checker.reports.typesetting import as_source, typeset
from checker.reports.typesetting.mathml import convert
from checker.reports.wording import fix_label, has_short_left_side, unaligned
from checker.syntax.commands import RELATIONS

_DERIVED = "=>"
# The relation of a step whose sign, such as `\subset`, the checker has no question for.
_UNNAMED = "other"
_SPELLINGS = {
    _DERIVED: r"\Rightarrow",
    "<=": r"\le",
    ">=": r"\ge",
    "!=": r"\ne",
    "<-": r"\leftarrow",
    _UNNAMED: r"\text{ is related to }",
}
_GAP = r"(?:[\s&~]|\\[,;:! ]|\\q?quad\b|\{\})*"
_FIRST_SIGN = re.compile(rf"{_GAP}(\\[A-Za-z]+|[<>]=?|=)")
_LAST_COMMAND = re.compile(rf"(\\not\s*)?(\\[A-Za-z]+){_GAP}\Z")
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_LAST_ANNOTATED = re.compile(rf"(\\(?:overset|underset|stackrel)\s*{_BRACED}\s*{_BRACED}){_GAP}\Z")
_LOOK_BACK = 160


def formula(markup: str, caption: str = "", style: str = "") -> str:
    caption = f"<span class=caption>{caption}</span>" if caption else ""
    return f'<div class="formula {style}">{caption}<div class=maths>{markup}</div></div>' if markup else ""


def statement(report: FileReport, step: Step, previous: Step | None) -> str:
    """The line before is always there. Where the step above shows it, it appears only under a filter."""
    before = step.typeset[0] or step.before
    if step.relation == _DERIVED and _squeezed(step.before) == _squeezed(step.after):
        # It restates the line above as an equation, as when a gradient is set to zero.
        above = typeset(previous.typeset[1] or previous.after) if previous else ""
        return formula(above, "Line before", "before repeated") + _sides(report, step, "")
    if _is_shown_above(step, previous):
        return formula(typeset(before), "Line before", "before repeated") + _sides(report, step, "")
    # Beside a correction, a long left side would be shown twice.
    if has_short_left_side(step) or not (step.relation == _DERIVED or _corrections(step)):
        return _sides(report, step, before)
    return formula(typeset(before), "Line before", "before") + _sides(report, step, "")


def result(report: FileReport, step: Step) -> str:
    """A step quoted away from its derivation."""
    left = (step.typeset[0] or step.before) if has_short_left_side(step) else ""
    return _sides(report, step, left)


def source(step: Step) -> str:
    start, end = fault_in_step(step) if step.fault else (0, 0)
    fault = f"<mark>{text(step.after[start:end])}</mark>" if end > start else ""
    blocks = [("Line before", text(step.before))] * bool(step.before)
    blocks += [("Written", text(step.after[:start]) + fault + text(step.after[end:]))]
    blocks += [(caption, text(latex)) for caption, latex in _corrections(step)]
    listed = "".join(f"<dt>{caption}</dt><dd><pre>{block}</pre></dd>" for caption, block in blocks)
    return f"<details class=source><summary>LaTeX</summary><dl>{listed}</dl></details>"


def _corrections(step: Step) -> list[tuple[str, str]]:
    if step.fix is not None:
        return [(fix_label(step).capitalize(), step.fix)]
    return [("Or" if number else "Either", latex) for number, latex in enumerate(step.alternatives)]


def _sides(report: FileReport, step: Step, left: str) -> str:
    written, corrections = step.typeset[1] or step.after, _corrections(step)
    opening, sign = typeset(left), _relation(report, step, written)
    if not corrections:
        return formula(opening + typeset(written, unlike=_without_fault(step, written), lead=sign))
    if step.fix is None and _squeezed(written) != _squeezed(step.after):
        # Alternatives still hold the author's macros, which may have redefined anything.
        faulty = sign + as_source(step.after, step.alternatives[0])
        mended = [sign + as_source(latex, step.after) for latex in step.alternatives]
    else:
        others = step.alternatives if step.fix is None else (step.typeset[2] or step.fix,)
        faulty = typeset(written, unlike=others[0], lead=sign)
        mended = [typeset(other, unlike=written, lead=sign) for other in others]
    boxes = [formula(opening + faulty, "Written", "faulty")]
    boxes += [
        formula(opening + m, caption, "mended") for (caption, _), m in zip(corrections, mended, strict=True)
    ]
    return f"<div class=pair>{''.join(boxes)}</div>"


def _without_fault(step: Step, written: str) -> str | None:
    """The formula with a blank for its faulty part, so that a comparison marks that part."""
    if not (step.verdict is Verdict.WRONG or is_suspect(step)) or _squeezed(written) != _squeezed(step.after):
        return None
    start, end = fault_in_step(step)
    head, tail = step.after[:start], step.after[end:]
    blanked = rf"{head}{{\blacksquare}}{tail}"
    # A mark is not worth losing the typesetting for, as when the fault is the bracket of a `\left`.
    return blanked if start < end and (head + tail).strip() and convert(blanked) is not None else None


def _relation(report: FileReport, step: Step, written: str) -> str:
    """The sign as the author spelled it. A step whose sign is at fault starts with it already."""
    if (
        (first := _FIRST_SIGN.match(written))
        and step.relation != _UNNAMED
        and _means(first[1], step.relation)
    ):
        return ""
    sign = _SPELLINGS.get(step.relation, step.relation)
    if step.relation == _DERIVED:
        return f"<span class=derived>{typeset(f'{{}}{sign}{{}}')}</span>"
    above = report.sources.get(step.cell, "")[max(step.offset - _LOOK_BACK, 0) : step.offset]
    last = _LAST_COMMAND.search(above)
    if last and (step.relation == _UNNAMED or (not last[1] and _means(last[2], step.relation))):
        sign = (last[1] or "") + last[2]
    elif annotated := _LAST_ANNOTATED.search(above):
        sign = annotated[1]
    return typeset(f"{{}}{sign}{{}}")


def _means(sign: str, relation: str) -> bool:
    return RELATIONS.get(sign, sign) == relation.removeprefix("\\") or sign == relation


def _squeezed(latex: str) -> str:
    return "".join(unaligned(latex).split())


def _is_shown_above(step: Step, previous: Step | None) -> bool:
    """Whether the step above ends in this one's left side, or in the equation that it follows from."""
    before, above = _squeezed(step.before), _squeezed(previous.after if previous else "")
    if not (previous and above):
        return False
    if step.relation == _DERIVED:
        return before.endswith(above)
    return above.endswith(f"={before}") if previous.relation == _DERIVED else above == before
