"""Where a formula that has been opened ends, and whether it is one."""

import re

from checker.documents import limits
from checker.documents.cursor import Cursor, Span

DISPLAY_ENVIRONMENT = (
    r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray|empheq)\*?"
)
# LaTeX allows these only inside a formula, but MathJax finds them in prose too.
INNER_ENVIRONMENT = r"(?:aligned|alignedat|gathered|split|cases|array|[pbBvV]?matrix)"
BLANK_LINE = r"(?:\r\n?+|\n)[ \t>]*+(?=[\r\n])"

_CLOSERS = {
    "$": r"(?<!\\)(?:\\\\)*+\$",
    "$$": r"(?<!\\)(?:\\\\)*+\$(?=\$)",
    r"\(": r"\\\)",
    r"\[": r"\\\]",
    r"\\(": r"\\\\\)",
    r"\\[": r"\\\\\]",
}
_OPEN_TEXT = re.compile(r"\\(?:text[a-z]*|[mhf]box|tag|intertext)\*?\s*\{(?:[^{}]++|\{[^{}]*+\})*+\Z")
_DOLLARS_IN_TEXT = 24
_BRACED = re.compile(r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}|%[^\r\n]*")
_SENTENCE = re.compile(
    r"(?<![\\\w])(?:[^\W\d_]{2,}+[,:]?\s+(?:a\s+)?){3}[^\W\d_]{2}|[\u3040-\u9fff]{6}|^#+ ", re.M
)
_WORD = re.compile(r"(?<![^\s/])[A-Za-z]{2,}+(?![^\s.,;:])|[\u3040-\u9fff]")
_MATHS_SIGN = re.compile(r"[\\^_={]")


def find_closer(cursor: Cursor, opener: str, start: int) -> Span | None:
    """The delimiter that matches `opener`. A `$` inside `\\text{...}` belongs to the formula."""
    first = found = cursor.find(_CLOSERS[opener], start)
    if first is None or opener[0] != "$":
        return first
    for _ in range(_DOLLARS_IN_TEXT):
        if found is None or not _OPEN_TEXT.search(cursor.text, max(start, found[0] - 300), found[0]):
            break
        found = cursor.find(_CLOSERS[opener], found[1])
    else:
        found = first
    dollar = (found or first)[1] - 1
    return dollar, dollar + len(opener)


def find_end(cursor: Cursor, environment: str, start: int) -> Span | None:
    """The `\\end` of an environment, allowing for others of its name inside it."""
    pattern = rf"\\(?:begin|end)\s*\{{{re.escape(environment)}\}}"
    depth = 1
    while depth <= limits.NESTING and (found := cursor.find(pattern, start)):
        depth += 1 if cursor.text.startswith(r"\begin", found[0]) else -1
        if depth == 0:
            return found
        start = found[1]
    return None


def crosses_paragraph(cursor: Cursor, start: int, end: int) -> bool:
    blank = cursor.find(BLANK_LINE, start)
    return blank is not None and blank[0] < end


def swallows_prose(cursor: Cursor, start: int, end: int) -> bool:
    """Whether the closer that was found belongs to a later formula, as happens after a stray `$$`."""
    if not crosses_paragraph(cursor, start, end):
        return False
    if end - start > limits.FORMULA_CHARACTERS:
        return True
    # The start is enough to tell, and keeps many openers before one closer linear.
    outside_braces = _BRACED.sub("{}", cursor.text[start : min(end, start + 2000)]).partition("\\text")[0]
    return bool(_SENTENCE.search(outside_braces) or re.search(r"(?<!\\)\$", outside_braces))


def is_money(text: str, start: int, end: int) -> bool:
    """Whether the dollars around `start:end` are those of prices or shell variables."""
    inside = text[start:end]
    if not inside.strip():
        return True
    if _MATHS_SIGN.search(inside):
        amount = inside[0].isdigit() and inside[-1] in " \n(" and "\\" not in inside
        return (amount and bool(_WORD.search(inside))) or (inside[-1] == " " and _is_sentence(inside))
    if inside[0].isdigit() and text[end + 1 : end + 2].isdigit():
        return True
    if text[max(start - 2, 0) : start - 1].isdigit() and inside[-1].isdigit() and not inside[0].isalnum():
        return True
    # A closing dollar that looks like an opening one.
    if inside[-1].isspace() and text.startswith("\\", end + 1) and _WORD.search(inside):
        return True
    reopens = inside[-1] in " \t\r\n(/" and not inside[0].isspace()
    if reopens and (_WORD.search(inside) or (inside[0].isdigit() and text[end + 1 : end + 2].strip())):
        return True
    return _is_sentence(inside)


def _is_sentence(text: str) -> bool:
    return bool(_SENTENCE.search(_BRACED.sub("{}", text)))
