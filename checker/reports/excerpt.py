"""The part of a source, or of a corrected formula, that a reader needs to see."""

import re
from collections.abc import Iterator
from os.path import commonprefix
from typing import NamedTuple

from rich.cells import cell_len

from checker.findings import FileReport, Step
from checker.reports.safety import visible

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|[0-9]+|.", re.S)
_CUT = "..."
_MOST_LINES = 4


class Marked(NamedTuple):
    """One line of text in three parts."""

    left: str
    mark: str
    right: str


def fault_in_step(step: Step) -> tuple[int, int]:
    """The faulty part as offsets in `after`: all of it, when no part is singled out."""
    start, end = step.fault or (step.offset, step.offset + len(step.after))
    return max(start - step.offset, 0), max(end - step.offset, 0)


def source_lines(report: FileReport, step: Step, width: int) -> Iterator[tuple[int | None, Marked]]:
    """The numbered lines that hold the fault, trimmed to `width` cells. None numbers lines left out."""
    source, offset = report.sources.get(step.cell, ""), step.offset
    if not source.startswith(step.after, offset):
        source, offset = step.after, 0
    start, end = (offset + index for index in fault_in_step(step))
    own = (offset, offset + len(step.after))
    line_start = max(source.rfind(line_end, 0, offset) for line_end in "\r\n") + 1
    rows: list[tuple[int | None, Marked]] = []
    for number, line in enumerate(_LINE.finditer(source, line_start), step.line):
        low, high = line.span(1)
        if high < line.end() <= start:
            continue
        if rows and low >= end:
            break
        begin, stop = max(start, low), max(min(end, high), start)
        parts = Marked(source[low:begin], source[begin:stop], source[stop:high])
        rows.append((number, fit(_shown(parts), width, max(begin - own[0], 0), max(own[1] - stop, 0))))
    if len(rows) > _MOST_LINES:
        rows[_MOST_LINES - 2 : -1] = [(None, Marked("", "", ""))]
    yield from rows


def _shown(parts: Marked) -> Marked:
    left, mark, right = (visible(part).replace("\t", " ") for part in parts)
    indented = mark.lstrip() if not left.strip() else mark
    return Marked(left.lstrip(), indented, right.rstrip())


def fit(parts: Marked, width: int, wanted_left: int = 0, wanted_right: int = 0) -> Marked:
    """Trim around the mark. The wanted characters on each side are the last to go."""
    left, mark, right = parts
    if cell_len(left + mark + right) <= width:
        return parts
    edges = min(cell_len(left), len(_CUT)) + min(cell_len(right), len(_CUT))
    if cell_len(mark) + edges > width:
        half = max(width - edges - len(_CUT), 2) // 2
        mark = _prefix(mark, half) + _CUT + _prefix(mark[::-1], half)[::-1]
    room = max(width - cell_len(mark), edges)
    wanted = _share(
        room,
        *(min(cell_len(side), n + 2 * len(_CUT)) for side, n in ((left, wanted_left), (right, wanted_right))),
    )
    spare = _share(room - sum(wanted), cell_len(left) - wanted[0], cell_len(right) - wanted[1])
    return Marked(_trim(left[::-1], wanted[0] + spare[0])[::-1], mark, _trim(right, wanted[1] + spare[1]))


def _share(room: int, left: int, right: int) -> tuple[int, int]:
    """Halves, except that what one side does not need goes to the other."""
    given = min(left, max(room // 2, room - right))
    return given, min(right, room - given)


def _trim(text: str, cells: int) -> str:
    return text if cell_len(text) <= cells else _prefix(text, cells - len(_CUT)) + _CUT


def _prefix(text: str, cells: int) -> str:
    for index, character in enumerate(text):
        cells -= cell_len(character)
        if cells < 0:
            return text[:index]
    return text


def shared_ends(old: list[str], new: list[str]) -> tuple[int, int]:
    """How many items the two share at the start, and how many more at the end."""
    head = len(commonprefix([old, new]))
    return head, len(commonprefix([old[head:][::-1], new[head:][::-1]]))


def changed_part(old: str, new: str) -> Marked:
    """`new`, marked from the first to the last LaTeX token that differs from `old`."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    start, tail = shared_ends(before, after)
    end = len(after) - tail
    return Marked("".join(after[:start]), "".join(after[start:end]), "".join(after[end:]))
