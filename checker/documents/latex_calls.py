"""The call of a macro in running text, and the formulas that it is given."""

import re

from checker.documents.cursor import Cursor, Span
from checker.documents.definitions import Lookup, Macro
from checker.documents.latex_delimiters import CLOSES_DISPLAY, OPENS_DISPLAY, opens_display

_INLINE_MATHS = re.compile(r"\{?\s*(?:\\ensuremath.*|\$[^$]+\$\s*\}?(?:\\xspace|\\ )?)", re.S)
# In an expansion it stands for an argument with formulas, which is read where the author wrote it.
ARGUMENT = r"\@argument"
HOLDS_MATHS = re.compile(r"\$|\\[\[(]|\\begin|\\ensuremath|stepcheck|\\@argument")
ARGUMENT_SPAN = re.compile(r"\\@argument\{([0-9]{1,9}):([0-9]{1,9})\}")
_WRAPPING = re.compile(
    r"\\(?:begin|end|label|tag\*?|color)\s*\{[^{}]*\}|\\(?:boxed|displaystyle|q?quad|[,;! ])|[\s{}.,;]|%.*"
)


def arguments_of(macro: Macro, cursor: Cursor) -> tuple[list[str], dict[int, Span]]:
    """The text of each, and the place of those that the call gives in braces or brackets."""
    arguments, spans = [], {}
    for index, (kind, default) in enumerate(macro.parameters):
        if kind == "required":
            given = cursor.argument()
        else:
            given = cursor.option() if kind == "optional" else cursor.take(r"\*")
        end = cursor.position - 1
        if given and cursor.text[end] in "}]" and cursor.text.endswith(given, 0, end):
            spans[index] = end - len(given), end
        arguments.append(given if given is not None else "" if kind == "required" else default)
    return arguments, spans


def is_one_formula(body: str) -> bool:
    if OPENS_DISPLAY.match(body):
        return body.rstrip("% \t\r\n").endswith(("}", "$$", r"\]"))
    return bool(_INLINE_MATHS.fullmatch(body)) and "ref{" not in body


def is_only_wrapping(text: str, lookup: Lookup) -> bool:
    """Whether what a macro puts round an argument leaves the formula as it was written."""

    def without_abbreviation(found: re.Match[str]) -> str:
        macro = lookup(found[0])
        return (
            ""
            if macro and (opens_display(macro, lookup) or CLOSES_DISPLAY.fullmatch(macro.body))
            else found[0]
        )

    return not _WRAPPING.sub("", re.sub(r"\\[A-Za-z]+", without_abbreviation, text))
