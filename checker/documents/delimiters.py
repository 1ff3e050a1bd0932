"""Where a formula that has been opened ends, and whether it is one."""

import re

from checker.documents import limits
from checker.documents.cursor import Cursor, Span

DISPLAY_ENVIRONMENT = (
    r"(?:equation|align|x{0,2}alignat|flalign|gather|multline|(?:sub|IEEE)?eqnarray|displaymath|dmath|empheq"
    r"|(?:sub)?numcases|darray|mathpar)\*?"
)
# LaTeX allows these only inside a formula, but MathJax finds them in prose too.
INNER_ENVIRONMENT = r"(?:aligned|alignedat|gathered|split|cases|array|[pbBvV]?matrix)"
# In running text, these show that a formula was opened in some way that is not known.
MATHS_ONLY = re.compile(
    r"\\(?:[dt]?frac|sum|prod|int|sqrt|partial|nabla|lim|binom|left)(?![A-Za-z])"
    r"|\^(?<=[\w)}]\^)(?=[\w{\\][^\r\n$]{0,60}=)"
)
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
    r"(?<![\\\w])(?:[^\W\d_]{2,}+[,:]?\s+(?:a\s+)?){3}[^\W\d_]{2}|[\u3040-\u9fff]{4}[，。：]|^#+ ", re.M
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


def is_bare_maths(text: str, start: int, end: int) -> bool:
    """Whether text that no delimiter marks is an equation all the same."""
    inside = text[start : min(end, start + 2000)]
    return "=" in inside and "$" not in inside and not _is_sentence(inside)


def is_money(text: str, start: int, end: int) -> bool:
    """Whether the dollars around `start:end` are those of prices or shell variables, or a stray one."""
    inside, following = text[start:end], text[end + 1 : end + 2]
    if not inside.strip():
        return True
    # The closing dollar looks like an opening one.
    reopens = inside[-1] in " \t\r\n(/" and (following.isalnum() or following == "\\")
    if inside[0].isdigit() and "\\" not in inside and reopens:
        return True
    if _MATHS_SIGN.search(inside):
        return reopens and _is_sentence(inside)
    before_amounts = inside[0].isdigit() and following.isdigit()
    after_amounts = text[start - 2 : start - 1].isdigit() and inside[-1].isdigit() and not inside[0].isalnum()
    return before_amounts or after_amounts or (reopens and bool(_WORD.search(inside))) or _is_sentence(inside)


def _is_sentence(text: str) -> bool:
    return bool(_SENTENCE.search(_BRACED.sub("{}", text)))
