"""Whether the author is in the middle of a formula, so that nothing new should be said yet."""

import re
from dataclasses import dataclass
from math import inf
from os.path import commonprefix

from checker.documents.delimiters import BLANK_LINE
from checker.findings import Step, Verdict
from checker.server.messages import Result, Spot
from checker.server.texts import Note, offset_of

# How long a line that reads as complete, but may yet go on, is left in peace.
PAUSE_SECONDS = 3.0

# What an editor types ahead of the cursor.
_CLOSERS = r"(?:[\s{}()\]|]|\\right\\?.|\\[}|])*+"
_ROW_ENDS = re.compile(rf"{_CLOSERS}(?:\Z|\\\\|\\(?:end|label|tag|nonumber)\b|&?\s*=|(?<=\n)\s*&)")
_WANTS_MORE = re.compile(r"(?:[-+=<>^_/(\[{&]|(?<!\\)\\|\\(?:cdot|times|[lg]eq?|approx|frac|sqrt|left))\s*\Z")
_GAP = re.compile(rf"\+|[)\]}}]|{_ROW_ENDS.pattern}")
_UNCLOSED = ("unclosed-formula", "unread-maths")


@dataclass(frozen=True)
class Caret:
    """Where the last edit ended."""

    spot: Spot
    # It only added text, or only removed some, as typing does.
    is_typing: bool


def caret_after(old: Note, new: Note) -> Caret | None:
    before = {part.uri: part.text for part in old.parts.values()}
    for cell, part in new.parts.items():
        was, now = before.get(part.uri, part.text), part.text
        if was != now:
            head = len(commonprefix([was, now]))
            tail = len(commonprefix([was[head:][::-1], now[head:][::-1]]))
            return Caret(new.spot_at(cell, len(now) - tail), head + tail == min(len(was), len(now)))
    return None


def patience(result: Result, caret: Caret | None) -> float:
    """For how many seconds after the edit new findings are held back. Infinite for an unfinished formula."""
    if caret is None:
        return 0
    (cell, at), report = caret.spot, result.report
    text = report.sources.get(cell, "")
    for warning in report.warnings:
        if warning.code in _UNCLOSED and warning.place and warning.place.cell == cell:
            start = offset_of(warning.place, text)
            if start <= at and not re.search(BLANK_LINE, text[start:at]):
                return inf
    formula = next((span for span in result.formulas if span.holds(caret.spot)), None)
    if formula is None:
        return 0
    before, after = text[formula.start : at], text[at : formula.end]
    if _is_unbalanced(before + after) or _WANTS_MORE.search(before[-50:]) and _GAP.match(after.lstrip(" ")):
        return inf
    if not caret.is_typing or not _ROW_ENDS.match(after):
        return 0
    steps = [
        step for step in report.steps if formula.holds(Spot(step.cell, step.offset)) and step.offset < at
    ]
    return inf if steps and _may_lack_its_end(steps[-1]) else PAUSE_SECONDS


def _is_unbalanced(latex: str) -> bool:
    """Any closing bracket pairs with any opening one, as in `[0, 1)`. The brace of cases has no partner."""
    bare = re.sub(r"\\\\|\\(?:left|right)\s*\\[{}]|(?<!\\)%.*", "", latex)
    return sum(map(bare.count, "([{")) > sum(map(bare.count, ")]}"))


def _may_lack_its_end(step: Step) -> bool:
    """No repair says otherwise than that more is to be typed."""
    if step.verdict is not Verdict.WRONG and not step.is_suspect:
        return False
    repairs = [step.fix] if step.fix else step.alternatives
    written = "".join(step.after.split())
    return not repairs or any(
        "".join(fix.split()).startswith(written) or step.code == "term" and len(fix) > len(step.after)
        for fix in repairs
    )
