"""Where a formula of a LaTeX file ends, given that macros may open and close it."""

import re

from checker.documents import limits
from checker.documents.cursor import Cursor, Span
from checker.documents.definitions import Lookup, Macro
from checker.documents.delimiters import (
    DISPLAY_ENVIRONMENT,
    crosses_paragraph,
    find_closer,
    find_end,
    swallows_prose,
)

OPENS_DISPLAY = re.compile(rf"\\begin\s*\{{{DISPLAY_ENVIRONMENT}\}}|(?<!\\)\\\[|\$\$|\\(?:equation|align)\b")
CLOSES_DISPLAY = re.compile(
    rf"\\end\s*\{{{DISPLAY_ENVIRONMENT}\}}|\\\]|\$\$|\\end(?:equation|align|gather|eqnarray)\b"
)
_BEGIN = re.compile(r"\\begin\s*\{([^{}]*)\}")
_COMMAND = re.compile(r"\\end\s*\{[^{}]*\}|\\[A-Za-z]+|\\.")
_COMMENT = re.compile(r"(?<!\\)%")
_LONGEST_ABBREVIATED = 10_000


def opens_display(macro: Macro, lookup: Lookup, depth: int = 0) -> bool:
    """Whether it leaves a display open, as `\\be` does, if need be through an environment of the author's."""
    if opened := OPENS_DISPLAY.search(macro.body):
        return not CLOSES_DISPLAY.search(macro.body, opened.end())
    inner = _BEGIN.search(macro.body)
    if inner is None or depth > limits.NESTING or rf"\end{{{inner[1]}}}" in macro.body:
        return False
    defined = lookup(rf"\begin{{{inner[1]}}}")
    return defined is not None and opens_display(defined, lookup, depth + 1)


def closer_of(opener: str, cursor: Cursor) -> Span | None:
    """The match of a delimiter that `cursor` has just passed."""
    inside = cursor.position
    closer = find_closer(cursor, opener, inside)
    while closer and _is_commented(cursor.text, inside, closer[0]):
        closer = find_closer(cursor, opener, closer[1])
    runs_on = swallows_prose if opener in ("$$", r"\[") else crosses_paragraph
    return None if closer is None or runs_on(cursor, inside, closer[0]) else closer


def end_of(environment: str, cursor: Cursor, lookup: Lookup) -> Span | None:
    pattern = rf"\\(?:begin|end)\s*\{{{re.escape(environment)}\}}"
    found = cursor.find(pattern, cursor.position)
    while found and _is_commented(cursor.text, cursor.position, found[0]):
        found = cursor.find(pattern, found[1])
    if found and cursor.text.startswith(r"\end", found[0]):
        return found
    return find_end(cursor, environment, cursor.position) or (
        None if found else closing_macro(cursor, lookup)
    )


def closing_macro(cursor: Cursor, lookup: Lookup) -> Span | None:
    """The end of a display in a document that abbreviates it, as with `\\be ... \\ee`."""
    for found in _COMMAND.finditer(cursor.text, cursor.position, cursor.position + _LONGEST_ABBREVIATED):
        macro = lookup(found[0])
        if CLOSES_DISPLAY.search(macro.body if macro else found[0]):
            return found.span()
        if found[0] == r"\begin" and OPENS_DISPLAY.match(cursor.text, found.start()):
            break
        if macro and opens_display(macro, lookup):
            break
    return None


def _is_commented(text: str, start: int, position: int) -> bool:
    line = re.split(r"[\r\n]", text[max(start, position - 500) : position])[-1]
    return "%" in line and _COMMENT.search(line) is not None
