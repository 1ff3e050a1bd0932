"""LaTeX text as tokens that remember where they stood."""

import html
import re
from functools import lru_cache
from typing import NamedTuple

from checker.documents.characters import INVISIBLE, SUBSCRIPTS, SUPERSCRIPTS, latex_for


class Token(NamedTuple):
    """A command (`\\alpha`, `\\\\`), one character, or one space for any run of white space.

    A token from a macro's body is `expanded` and spans the whole call, arguments included. So is each of
    the tokens that one character such as `²` stands for.
    """

    text: str
    start: int
    end: int
    expanded: bool = False


class Spelling(NamedTuple):
    """What the format around a formula has done to its LaTeX."""

    # Markdown escapes (`\_`), HTML entities and HTML comments.
    markdown: bool = False
    # The number of `>` markers that may start a line.
    quotes: int = 0
    # `\\alpha` for `\alpha`.
    doubled_commands: bool = False
    # `\\{` for `\{`.
    doubled_symbols: bool = False
    # In a cell of a grid table, how many characters of each line lie on its left and on its right.
    margins: tuple[int, int] | None = None

    @property
    def border(self) -> str:
        """A pattern for what lies between two lines of the cell."""
        left, right = self.margins or (0, 0)
        return rf"\|[^\r\n]{{{right}}}[ \t]*(?:\r\n?|\n)[ \t]*(?=\|)[^\r\n]{{{left}}}"


TEX = Spelling()

_PLAIN_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\s+|.", re.S)
_IN_NAME = re.compile(r"\\(?:text[a-z]*|mathrm|mathtt|mathit|operatorname|mbox)\s*\{[^{}$]*\Z")


def tokenize(text: str, offset: int = 0, spelling: Spelling = TEX) -> list[Token]:
    """Comments count as white space, and other spellings of a token become the usual one."""
    tokens: list[Token] = []
    # This loop is the hottest of a repair search, and `Token(...)` takes twice as long.
    new, add = tuple.__new__, tokens.append
    for found in _pattern(spelling).finditer(text):
        start, end = found.span()
        kind = found.lastgroup
        if kind is None:
            add(new(Token, (found[0], start + offset, end + offset, False)))
        elif kind in ("gap", "border"):
            add(new(Token, (" ", start + offset, end + offset, False)))
        else:
            parts = _PLAIN_TOKEN.findall(_usual_spelling(kind, found))
            tokens += [Token(part, start + offset, end + offset, len(parts) > 1) for part in parts]
    return tokens


def _usual_spelling(kind: str, found: re.Match[str]) -> str:
    written = found[0]
    match kind:
        case "foreign":
            return latex_for(written)
        case "entity":
            meant = html.unescape(written)
            return " " if meant.isspace() else meant if meant.isascii() else latex_for(meant[0])
        case "escape":
            in_name = _IN_NAME.search(found.string, max(found.start() - 80, 0), found.start())
            return written if in_name else written[1:]
        case "doubled":
            return written[1:]
    return {"row": "\\\\", "space": "\\ ", "invisible": ""}[kind]


@lru_cache(maxsize=64)
def _pattern(spelling: Spelling) -> re.Pattern[str]:
    gaps = [r"\s", r"%[^\r\n]*"]
    kinds = []
    if spelling.quotes:
        gaps.insert(0, rf"[\r\n](?:[ \t]*>){{1,{spelling.quotes}}}")
    if spelling.margins:
        gaps.insert(0, spelling.border)
    if spelling.markdown:
        # A comment, and a label of bookdown.
        gaps += [r"<!--(?:(?!<!--).)*?-->", r"\(\\#eq:[\w:/.-]+\)"]
        kinds += [
            r"(?P<row>\\\\\\\\|\\\\\\(?=[\r\n]))",
            r"(?P<escape>\\[_*])",
            r"(?P<entity>&(?:lt|gt|amp|nbsp|[lg]e|minus|times|#\d{2,6}|#x[0-9A-Fa-f]{2,5});)",
        ]
    if spelling.doubled_commands:
        kinds.append(r"(?P<doubled>\\\\(?:[A-Za-z]+|[{}|,;:!%]))")
    elif spelling.doubled_symbols:
        kinds.append(r"(?P<doubled>\\\\[{}|,;!%])")
    gap = "|".join(gaps)
    return re.compile(
        "|".join(
            [
                *([rf"(?P<border>{spelling.border}(?:{gap})*+)"] if spelling.margins else []),
                r"[!-$')-;=-\[\]-~]|\((?!\\#)|\\[A-Za-z]+",
                rf"(?P<gap>(?:{gap})(?:{gap}|[{INVISIBLE}])*+)",
                *kinds,
                # A line end is left for the gap, which knows about quote markers.
                r"(?P<space>\\(?:[^\S\r\n]|(?=[\r\n])))",
                rf"(?P<invisible>[{INVISIBLE}]+)",
                rf"(?P<foreign>[{SUPERSCRIPTS}]+|[{SUBSCRIPTS}]+|[^\x00-\x7f])",
                r"\\.|.",
            ]
        ),
        re.S,
    )
