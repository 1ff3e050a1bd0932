"""Where a `stepcheck:` comment goes, so that it speaks of one formula and breaks nothing round it."""

import re

from checker.findings import Edit
from checker.server.messages import Span

# What opens a formula, with the options of a directive.
_OPENER = re.compile(
    r"(?:\$+`?|\\+[\[(]|\{math\}`"
    r"|(?:```+|~~~+|:::+) *\{?\.?math\b.*(?:\s*(?::[\w-]+:.*|---|\w+: .*))*)[\s>]*\Z"
)
_LOOK_BACK = 400
_MARGIN = re.compile(r"[ \t>]*")


def comment_before(formula: Span, text: str, format: str, words: str) -> Edit:
    if format == "rst":
        return _own_line(text, _rst_block(formula, text), f".. stepcheck: {words}", gap=True)
    opener = _OPENER.search(text, max(formula.start - _LOOK_BACK, 0), formula.start)
    start = opener.start() if opener and not _closes_another(opener, text, formula) else formula.start
    if format == "latex":
        return _own_line(text, start, f"% stepcheck: {words}")
    comment = f"<!-- stepcheck: {words} -->"
    # At the start of a line, a comment would make all of that line HTML.
    if re.search(r"[^\W\d]|\|", text[_line_start(text, start) : start]):
        return Edit(start, start, comment)
    return _own_line(text, start, comment)


def silencing(formula: Span, text: str, format: str, code: str, is_inline: bool) -> list[Edit]:
    if format == "rst" and is_inline:
        # No comment can stand within a paragraph.
        opening = comment_before(formula, text, format, f"off[{code}]")
        blank = re.compile(r"\r?\n[ \t]*\r?\n|\s*\Z").search(text, formula.end)
        end, margin = blank.start() if blank else len(text), opening.text.partition(".")[0]
        return [opening, Edit(end, end, f"{_line_end(text) * 2}{margin}.. stepcheck: on[{code}]")]
    return [comment_before(formula, text, format, f"{'ignore-row' if is_inline else 'ignore'}[{code}]")]


def _closes_another(opener: re.Match[str], text: str, formula: Span) -> bool:
    """An environment needs no opener, so the dollars before it may end the formula before."""
    is_environment = text[formula.start : formula.end].startswith("\\begin")
    return is_environment and opener[0][0] == "$" and not text[formula.end :].lstrip().startswith("$")


def _rst_block(formula: Span, text: str) -> int:
    """The start of the paragraph, or of the directive, that holds the formula."""
    if text.endswith("`", 0, formula.start):
        return max((gap.end() for gap in re.finditer(r"\n[ \t]*\r?\n", text[: formula.start])), default=0)
    return max(text.rfind(".. math::", 0, formula.start), 0)


def _own_line(text: str, offset: int, comment: str, gap: bool = False) -> Edit:
    start = _line_start(text, offset)
    margin = _MARGIN.match(text, start)
    return Edit(start, start, (margin[0] if margin else "") + comment + _line_end(text) * (1 + gap))


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
