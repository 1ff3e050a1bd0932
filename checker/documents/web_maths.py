"""Formulas as MathJax and KaTeX find them in running text."""

import re
from collections.abc import Callable

from checker.documents import limits
from checker.documents.builder import PARAGRAPH, Builder
from checker.documents.cursor import Cursor
from checker.documents.delimiters import (
    BLANK_LINE,
    DISPLAY_ENVIRONMENT,
    INNER_ENVIRONMENT,
    crosses_paragraph,
    find_closer,
    find_end,
    is_money,
    swallows_prose,
)
from checker.documents.model import Source
from checker.documents.tables import Cell, joined
from checker.documents.tokens import Spelling

OPENER = (
    r"(?P<opener>\$\$?|\\\\?[\[(]"
    rf"|\\?\\begin\s*\{{(?P<environment>{DISPLAY_ENVIRONMENT}|{INNER_ENVIRONMENT})\}})"
)

_LABEL = re.compile(
    r"[ \t]*\((?P<myst>[\w:.-]+)\)(?=[ \t]*(?:[\r\n]|\Z))|\s{0,8}\{ *#(?P<quarto>[\w:.-]+)[^}\n]*\}"
)
_BOOKDOWN_LABEL = re.compile(r"\(\\#(eq:[\w:/.-]+)\)")
_NOT_WORDS = re.compile(r"<[^<>]*>|\$\$.*?\$\$|\{[^{}]*\}|&\w+;|^[\s>]*\w{1,2}[.)]|\([\w.]{1,5}\)")
_CITATION = re.compile(r"[\d,\s–-]*|[^\\^_=+<>]*[^\W\d_]{3}[^\\^_=+<>]*")
_LONE_DOLLAR = re.compile(r"(?<![$\\])\$[^$\r\n]+\$(?!\$)")
_LINE_REACH = 300
_NESTING_OR_BLANK = re.compile(
    rf"(?P<open>\\begin\b|\\left\b|\{{)|(?P<close>\\end\b|\\right\b|\}})|\\.|(?P<blank>(?:{BLANK_LINE})+)"
)
_RELATION = r"[=<]|\\(?:[lg]eq?|approx|propto|equiv|sim)\b"
_GOES_ON = re.compile(rf"[\s>]*+(?:[-+&]|\\\\|\\(?:cdot|times|label|tag)\b|{_RELATION})")
_IN_CELL = re.compile(
    r"`[^`]*`|\\\$|\$\$(?P<dollars>[^$]+)\$\$|\$(?P<dollar>[^$]+)\$"
    r"|\\\[(?P<brackets>.{1,5000}?)\\\]|\\\((?P<parentheses>.{1,1000}?)\\\)"
)


class WebMaths:
    def __init__(self, source: Source, builder: Builder, cursor: Cursor, markdown: bool) -> None:
        self._source = source
        self._builder = builder
        self._cursor = cursor
        self._markdown = markdown
        # Kramdown has no single dollars, and writes inline formulas between double ones.
        text = source.layout
        self._kramdown = source.cell is None and len(_LONE_DOLLAR.findall(text)) * 8 < text.count("$$")

    def read(self, found: re.Match[str], limit: int) -> bool:
        """Read the formula that `found` opens, if it does and it ends by `limit`, and move past it."""
        cursor, text, opener = self._cursor, self._source.layout, found["opener"]
        start = found.end()
        if found["environment"]:
            closer = find_end(cursor, found["environment"], start)
        else:
            closer = find_closer(cursor, opener, start)
        inline = opener == "$" or opener.endswith("(")
        runs_on = crosses_paragraph if inline else swallows_prose
        if opener == "$" and text.startswith("\\begin", start):
            runs_on = swallows_prose
        if closer is None or closer[1] > limit or runs_on(cursor, start, closer[0]):
            if opener == "$$" or found["environment"]:
                self._builder.unclosed(self._source, *found.span())
            return False
        end = closer[0]
        if found["environment"]:
            start, end = found.start(), closer[1]
        elif opener == "$" and end - start > 2 and text[start] == text[end - 1] == "`":
            start, end = start + 1, end - 1
        elif self._is_prose(found, end, closer[1]):
            return False
        cursor.position = closer[1]
        label = None if inline else _LABEL.match(text, closer[1])
        if label:
            cursor.position = label.end()
        elif opener == "$$" and (self._kramdown or "=" not in text[start:end]):
            inline = self._shares_line(found.start(), closer[1]) and not re.match(
                r"[ \t]*[\r\n]", text[start:end]
            )
        self.add(start, end, not inline, label and (label["myst"] or label["quarto"]), opener[:2] == "\\\\")
        return True

    def add_marked(self, start: int, end: int, display: bool, label: str | None = None) -> None:
        """Add what a tag or a directive marks as mathematics. A blank line in it separates equations."""
        text, depth, first = self._source.layout, 0, start
        for found in _NESTING_OR_BLANK.finditer(text, start, end):
            depth += bool(found["open"]) - bool(found["close"])
            if (
                found["blank"]
                and depth <= 0
                and _stand_apart(text[first : found.start()], text, found.end(), end)
            ):
                self.add(first, found.start(), display, label)
                self._builder.prose(PARAGRAPH)
                first = found.end()
        self.add(first, end, display, label)

    def read_cell(self, cell: Cell, words: Callable[[str], str]) -> None:
        """Read one cell of a grid table, of which `words` takes away the markup."""
        offset, text, start = cell.lines[0].start, joined(cell.lines), 0
        for found in _IN_CELL.finditer(text):
            kind = found.lastgroup
            if kind is None or (kind == "dollar" and is_money(text, *found.span(kind))):
                continue
            self._builder.prose(words(text[start : found.start()]))
            start, (first, last) = found.end(), (offset + at for at in found.span(kind))
            if spelling := cell.spelling(self._source, first, last):
                display = kind in ("dollars", "brackets")
                self._builder.formula(self._source, first, last, display, spelling._replace(markdown=True))
            else:
                self._builder.unread(
                    self._source, first, "a formula shares its lines with another cell's text"
                )
        self._builder.prose(words(text[start:]) + PARAGRAPH)

    def add(
        self, start: int, end: int, display: bool, label: str | None = None, doubled: bool = False
    ) -> None:
        if bookdown := _BOOKDOWN_LABEL.search(self._source.layout, start, end):
            label = bookdown[1]
        self._builder.formula(self._source, start, end, display, self.spelling(start, end, doubled), label)

    def spelling(self, start: int, end: int, doubled: bool = False) -> Spelling:
        if not self._markdown:
            return Spelling()
        written = self._source.layout[start:end]
        quotes = 0
        if ">" in written or end - start < _LINE_REACH:
            markers = re.match(r"(?:[ \t>]|[-*+] |\d+[.)] )*", self._line_before(start, 2000))
            quotes = min(markers[0].count(">") if markers else 0, limits.NESTING)
        if "\\\\" not in written:
            return Spelling(True, quotes)
        commands = not re.search(r"(?<!\\)\\[A-Za-z]", written) and bool(
            re.search(r"\\\\[A-Za-z]{2}", written)
        )
        symbols = doubled or bool(re.search(r"(?<!\\)\\\\\{", written) and "\\\\}" in written)
        return Spelling(True, quotes, commands, symbols)

    def _line_before(self, position: int, reach: int = _LINE_REACH) -> str:
        before = self._source.layout[max(position - reach, 0) : position]
        return before[max(before.rfind("\n"), before.rfind("\r")) + 1 :]

    def _shares_line(self, start: int, end: int) -> bool:
        after = re.split(r"[\r\n]", self._source.layout[end : end + _LINE_REACH], maxsplit=1)[0]
        return any(
            re.search(r"[^\W\d_]", _NOT_WORDS.sub("", side)) for side in (self._line_before(start), after)
        )

    def _is_prose(self, found: re.Match[str], end: int, after: int) -> bool:
        """Dollars may be prices, and in Markdown `\\[1\\]` and `\\(see below\\)` are escaped brackets."""
        if found[0].startswith("$"):
            return found[0] == "$" and is_money(self._source.layout, found.end(), end)
        if not self._markdown or end - found.end() > _LINE_REACH:
            return False
        inside = self._source.layout[found.end() : end]
        if found[0].endswith("["):
            return bool(_CITATION.fullmatch(inside)) and self._shares_line(found.start(), after)
        return bool(re.fullmatch(r"[^\W\d_]{3}[\w\s.,'-]*", inside))


def _stand_apart(before: str, text: str, start: int, end: int) -> bool:
    """False for a blank line that only spaces out one formula."""
    is_whole = re.search(_RELATION, before) and not re.search(r"(?:[-+=&]|\\\\)\s*\Z", before[-20:])
    return bool(is_whole and not _GOES_ON.match(text, start, end) and text[start:end].strip())
