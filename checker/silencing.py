"""Findings that the author has accepted, by a comment or a setting, made into steps that fail nothing."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from math import inf

from checker.documents.model import Declaration, Document, Formula
from checker.findings import FINDINGS, FileReport, Place, Remark, Step, Verdict

# Stands for the suspicion of any step, wherever a code may be named.
SUSPECT = "suspect"

# Plain `ignore` is not among them: the engine skips that display, and learns nothing from it.
_DIRECTIVE = re.compile(
    r"\s*(?!ignore\s*$)(?P<order>ignore-row|ignore|off|on)\s*(?:\[(?P<codes>[\w\s,-]*)\]\s*)?"
)

# A cell, a line and a column, in the order of the document.
_Position = tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that can fail a run. A step may have several."""

    # A verdict, `SUSPECT`, or the code of a warning.
    kind: str
    code: str
    step: Step | None
    warning: Remark | None = None

    @property
    def place(self) -> Place | None:
        return self.step.place if self.step else self.warning.place if self.warning else None

    def is_among(self, codes: frozenset[str]) -> bool:
        return self.code in codes or (self.kind == SUSPECT and SUSPECT in codes)


def findings_of(report: FileReport) -> Iterator[Finding]:
    for step in report.steps:
        yield from (Finding(warning.code, warning.code, step, warning) for warning in step.warnings)
        if step.verdict in FINDINGS:
            yield Finding(step.verdict.value, step.code, step)
        if step.is_suspect and not step.silenced:
            yield Finding(SUSPECT, step.code, step)
    yield from (Finding(warning.code, warning.code, None, warning) for warning in report.warnings)


def silence(report: FileReport, code: str, reason: str, hides: Callable[[Finding], bool]) -> FileReport:
    """`hides` is asked once a finding, in the order of the document. A hidden step gets the `code`."""
    chosen = [finding for finding in findings_of(report) if hides(finding)]
    if not chosen:
        return report
    warnings = {(finding.step, finding.warning) for finding in chosen if finding.warning}
    cleared = {finding.step for finding in chosen if finding.kind == SUSPECT}
    hidden = {finding.step for finding in chosen if not finding.warning and finding.kind != SUSPECT}
    places = {step.place for step in cleared | hidden if step}

    def silenced(found: Step) -> Step:
        step = replace(found, warnings=tuple(w for w in found.warnings if (found, w) not in warnings))
        if found in hidden:
            message = f"{step.verdict} [{step.code}], but {reason}: {step.message}"
            step = replace(step, verdict=Verdict.GIVEN, code=code, message=message, silenced=True)
        if found in hidden or found in cleared:
            step = replace(_unrepaired(step), suspicion=None, doubt=None)
        return replace(_unrepaired(step), carries=None) if step.carries in places else step

    kept = tuple(warning for warning in report.warnings if (None, warning) not in warnings)
    return replace(report, steps=tuple(map(silenced, report.steps)), warnings=kept)


def ignore_codes(report: FileReport, codes: frozenset[str]) -> FileReport:
    return silence(report, "ignored", "its code is ignored", lambda finding: finding.is_among(codes))


def _unrepaired(step: Step) -> Step:
    return replace(step, fix=None, edits=(), fault=None, alternatives=(), typeset=(*step.typeset[:2], None))


def is_directive(text: str) -> bool:
    """Whether a `stepcheck:` comment with this text is for `obey_comments`, and so states no fact."""
    return _DIRECTIVE.fullmatch(text) is not None


def obey_comments(
    document: Document, steps: Sequence[Step], warnings: Sequence[Remark]
) -> tuple[tuple[Step, ...], tuple[Remark, ...]]:
    """Apply `ignore[code]`, `ignore-row`, `off` and `on`. The steps keep their number and order."""
    comments = _Comments(document, steps)
    if not comments.stretches:
        return tuple(steps), (*warnings, *comments.warnings)

    def hides(finding: Finding) -> bool:
        return any(not codes or finding.is_among(codes) for codes in comments.over(finding.place))

    def let_be(step: Step) -> Step:
        """No repair may be carried into it, and no later comparison may make it a suspect."""
        covering = list(comments.over(step.place))
        if not all(covering):
            step = replace(_unrepaired(step), carries=None)
        is_open = step.verdict in FINDINGS or step.counterexample or step.suspicion
        may_become_suspect = is_open and step.verdict is not Verdict.WRONG and not step.silenced
        if may_become_suspect and hides(Finding(SUSPECT, step.code, step)):
            step = replace(step, suspicion=0.0, doubt=None)
        return step

    found = FileReport("", None, tuple(steps), tuple(warnings))
    report = silence(found, "ignored", "a comment silences it", hides)
    return tuple(map(let_be, report.steps)), (*report.warnings, *comments.warnings)


def _position(place: Place) -> _Position:
    return place.cell or 0, place.line, place.column


@dataclass
class _Stretch:
    start: _Position
    end: _Position
    # Empty for every code.
    codes: frozenset[str]


@dataclass
class _Comments:
    """The stretches of a document that its comments silence, and what is amiss with those comments."""

    document: Document
    steps: Sequence[Step]
    stretches: list[_Stretch] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)
    # Those that an `off` began and no `on` has ended.
    _open: list[_Stretch] = field(default_factory=list)

    def __post_init__(self) -> None:
        for at, block in enumerate(self.document.blocks):
            if isinstance(block, Declaration) and (comment := block.formula).source in self.document.sources:
                found = _DIRECTIVE.fullmatch(comment.source.text[comment.start : comment.end])
                place = comment.source.place(comment.start)
                if found and (codes := self._codes(found["codes"], place)) is not None:
                    self._obey(found["order"], codes, place, at)

    def over(self, place: Place | None) -> Iterator[frozenset[str]]:
        """The codes of each stretch that holds the place."""
        if place and not place.path:
            yield from (part.codes for part in self.stretches if part.start <= _position(place) <= part.end)

    def _codes(self, listed: str | None, place: Place) -> frozenset[str] | None:
        from checker.rules import RULES

        codes, known = (listed or "").replace(",", " ").split(), [*RULES, SUSPECT]
        if listed is not None and not codes:
            self.warnings.append(Remark("bad-declaration", "the brackets name no code", place))
            return None
        for code in codes:
            if code not in known:
                nearest = get_close_matches(code, known, n=1, cutoff=0)[0]
                message = f"unknown code `{code}`; the nearest known one is `{nearest}`"
                self.warnings.append(Remark("bad-declaration", message, place))
        return frozenset(codes)

    def _obey(self, order: str, codes: frozenset[str], place: Place, at: int) -> None:
        here = _position(place)
        if order == "off":
            self.stretches.append(stretch := _Stretch(here, (inf, inf, inf), codes))
            self._open.append(stretch)
        elif order == "on":
            ended = [part for part in self._open if not codes or part.codes & codes]
            self._open = [part for part in self._open if part not in ended]
            for part in ended:
                part.end = here
                if codes and part.codes - codes:
                    self._obey("off", part.codes - codes, place, at)
            if not ended:
                self._unused("no `off` comment before it matches this `on`", place)
        elif span := self._display(at) if order == "ignore" else self._row(place, at):
            self.stretches.append(_Stretch(*span, codes))
        else:
            self._unused(f"no {'display' if order == 'ignore' else 'step'} follows this comment", place)

    def _unused(self, message: str, place: Place) -> None:
        self.warnings.append(Remark("unused-declaration", message, place))

    def _display(self, at: int) -> tuple[_Position, _Position] | None:
        """The one after a comment. A comment within a display is listed before it."""
        blocks = self.document.blocks
        for block in (blocks[later] for later in range(at, len(blocks))):
            if isinstance(block, Formula) and block.display:
                return _position(block.source.place(block.start)), _position(block.source.place(block.end))
        return None

    def _row(self, place: Place, at: int) -> tuple[_Position, _Position] | None:
        """The steps on the comment's line, or else those on the line of the next step."""
        cell, line = place.cell, place.line
        row = [step for step in self.steps if step.cell == cell and step.line <= line <= step.end_line]
        if not row:
            display = self._display(at)
            limit = display[1] if display else (inf, inf, inf)
            later = [step for step in self.steps if _position(place) < _position(step.place) <= limit]
            row = [step for step in later if (step.cell, step.line) == (later[0].cell, later[0].line)]
        return (_position(row[0].place), _position(row[-1].place)) if row else None
