"""reStructuredText, as Sphinx reads it."""

import re

from checker.documents.builder import FRAME_LEVEL, PARAGRAPH, Builder
from checker.documents.chapters import Chapters
from checker.documents.delimiters import DISPLAY_ENVIRONMENT, MATHS_ONLY, is_money
from checker.documents.directives import holds_code, opening_of
from checker.documents.model import Opening, Part, Source
from checker.documents.tables import (
    GRID_RULE,
    SIMPLE_RULE,
    Cell,
    Line,
    cells_of,
    joined,
    lines_of,
    simple_cells_of,
)
from checker.documents.tokens import TEX
from checker.documents.web_includes import PARTLY_INCLUDED, include_page

_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|]+\| +)?([\w:-]+?) ?::(?: +|\Z)")
_TARGET = re.compile(r"\.\. +_`?([^`]+?)`?:")
# Those whose argument is a name, and not the start of their text.
_NAMING = frozenset({"figure", "include", "only", "contents", "container", "rst-class", "role", "solution"})
_OPTION = re.compile(r":([\w-]+):(?: +(.*)|\Z)")
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1{2,}")
_BULLET = re.compile(
    r"(?:[-*+•]|\(?(?:\d{1,3}|#|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})[.)]|\.\. \[[^\]]+\])(?: +|\Z)"
)
_INLINE = re.compile(
    r"``(?P<code>[^`]+)``|(?::(?P<role>[\w:-]{1,30}):)?`(?P<text>[^`]+)`(?::(?P<late>\w+):|(?P<link>__?))?"
    # As in LaTeX, which extensions of Sphinx allow, and MathJax finds in any case.
    r"|(?<![\\$])(?:\$\$(?P<dollars>[^$]{1,5000})\$\$|\$(?P<dollar>[^$`]{1,1000})\$)"
    r"|(?<!\\)\\(?:\[(?P<brackets>.{1,5000}?)\\\]|\((?P<parentheses>.{1,1000}?)\\\))"
    rf"|(?P<environment>\\begin\{{(?P<name>{DISPLAY_ENVIRONMENT})\}}.{{0,5000}}?\\end\{{(?P=name)\}})"
)
_STRAY = re.compile(rf"\.\. +math ?::|(?=\\)(?:{MATHS_ONLY.pattern})")
_LONGEST_TABLE = 500
_FIELD = re.compile(r":[^:`]+: +")
_MARKUP = re.compile(r"\*+|\\ |\[[#\w]+\]_")


def read_rst(
    source: Source, builder: Builder, chapters: Chapters, start: int = 0, end: int | None = None
) -> None:
    lines = lines_of(source, start, len(source.layout) if end is None else end)
    _Reader(source, builder, chapters).read(list(lines))


def _shown(markup: re.Match[str]) -> str:
    return markup["code"] or markup["text"] or markup[0]


class _Reader:
    """Each method reads from a line, and gives the index of the first line that it did not read."""

    def __init__(self, source: Source, builder: Builder, chapters: Chapters) -> None:
        self._source = source
        self._builder = builder
        self._chapters = chapters
        self._lines: list[Line] = []
        # The indentation of each open item and directive, and the key of its scope.
        self._open: list[tuple[int, object]] = []
        # A heading's level is the order in which its style first appeared.
        self._styles: dict[tuple[str, bool], int] = {}
        self._default_role = ""
        self._maths_roles = {"math"}
        self._cell: Cell | None = None

    def read(self, lines: list[Line]) -> None:
        outer = self._lines, self._open
        self._lines, self._open, index = lines, [], 0
        while index < len(lines):
            index = self._block(index) if lines[index].text else index + 1
        self._close_from(0)
        self._lines, self._open = outer

    def _close_from(self, indent: int) -> None:
        while self._open and self._open[-1][0] >= indent:
            self._builder.close(self._open.pop()[1])

    def _begin(self, opening: Opening | None, indent: int) -> None:
        self._open.append((indent, key := object()))
        if opening:
            self._builder.open(opening, key)
        else:
            self._builder.open_box(key)

    def _block(self, index: int) -> int:
        line = self._lines[index]
        self._close_from(line.indent)
        if (bullet := _BULLET.match(line.text)) and not _ADORNMENT.fullmatch(self._text(index + 1)):
            self._begin(Opening(Part.CASE, is_item=True), line.indent)
            self._lines[index] = line.part(bullet.end())
            return index
        if directive := _DIRECTIVE.match(line.text):
            return self._directive(directive[1].lower(), line.start + directive.end(), index)
        if target := _TARGET.fullmatch(line.text):
            self._builder.label_next(target[1])
            return index + 1
        if line.text.split()[0] == "..":
            end = self._indented_end(index, line.indent)
            if re.match(r"\.\. +math:(?!:)", line.text):
                self._builder.unread(self._source, line.start, "`.. math:` lacks its second colon")
            self._builder.comment(self._source, line.start + 2, self._lines[end - 1].end)
            return end
        if (GRID_RULE.fullmatch(line.text) or self._starts_table(index)) and self._cell is None:
            return self._table(index)
        if (field := _FIELD.match(line.text)) and re.search(r"math|\$", line.text[field.end() :]):
            self._lines[index] = line.part(field.end())._replace(indent=line.indent + 1)
            return index
        if _ADORNMENT.fullmatch(line.text) or _OPTION.fullmatch(line.text):
            return index + 1
        underline = self._text(index + 1)
        if _ADORNMENT.fullmatch(underline):
            style = (underline[0], self._text(index - 1) == underline)
            level = self._styles.setdefault(style, len(self._styles) + 1)
            self._builder.heading(level, _MARKUP.sub("", _INLINE.sub(_shown, line.text)))
            if re.search(r":math:|\$", line.text):
                self._inline([line])
                self._builder.prose(PARAGRAPH)
            return index + 2
        return self._paragraph(index)

    def _table(self, index: int) -> int:
        is_grid = self._text(index).startswith("+")
        end = index + 1
        if is_grid:
            while self._text(end).startswith(("+", "|")):
                end += 1
        else:
            # It ends with the rule that a blank line follows.
            while end < len(self._lines) and not (end > index + 1 and self._ends_table(end - 1)):
                end += 1
        for cell in (cells_of if is_grid else simple_cells_of)(self._lines[index:end]):
            self._cell = cell
            self.read(list(cell.lines))
        self._cell = None
        return end

    def _starts_table(self, index: int) -> bool:
        following = range(index + 1, min(index + _LONGEST_TABLE, len(self._lines)))
        return SIMPLE_RULE.fullmatch(self._text(index)) is not None and any(map(self._ends_table, following))

    def _ends_table(self, index: int) -> bool:
        return SIMPLE_RULE.fullmatch(self._text(index)) is not None and not self._text(index + 1)

    def _formula(self, start: int, end: int, display: bool, label: str | None = None) -> None:
        spelling = self._cell.spelling(self._source, start, end) if self._cell else TEX
        if spelling is None:
            self._builder.unread(self._source, start, "a formula shares its lines with another cell's text")
        else:
            self._builder.formula(self._source, start, end, display, spelling, label)

    def _text(self, index: int) -> str:
        return self._lines[index].text if 0 <= index < len(self._lines) else ""

    def _indented_end(self, index: int, indent: int) -> int:
        end = index + 1
        for following in range(index + 1, len(self._lines)):
            line = self._lines[following]
            if line.text:
                if line.indent <= indent:
                    break
                end = following + 1
        return end

    def _directive(self, name: str, argument: int, index: int) -> int:
        line = self._lines[index]
        first = line.part(argument - line.start)
        if name == "raw" and first.text in ("latex", "html"):
            end = self._indented_end(index, line.indent)
            self._inline(self._lines[index + 1 : end])
            return end
        if name == "role" and (role := re.fullmatch(r"([\w-]+)\(math\)", first.text)):
            self._maths_roles.add(role[1])
        if name == "math" or holds_code(name):
            end = self._indented_end(index, line.indent)
            if name == "math":
                self._math([first, *self._lines[index + 1 : end]])
            return end
        if name == "default-role":
            self._default_role = first.text
            return index + 1
        if name == "include" and not first.text.startswith("<"):
            end = self._indented_end(index, line.indent)
            options = self._source.layout[line.end : self._lines[end - 1].end]
            if re.search(r":(?:literal|code):", options):
                pass
            elif re.search(r":(?:start|end)-", options):
                self._builder.unread(self._source, line.start, PARTLY_INCLUDED)
            else:
                self._chapters.stand_at(self._source, line.start)
                include_page(first.text, "rst", self._builder, self._chapters, read_rst)
            return end
        opening = opening_of(f"{{{name}}} {first.text}", self._source.layout, line.end)
        if opening and opening.part is Part.EXERCISE:
            self._builder.heading(FRAME_LEVEL, first.text or "Exercise")
        self._begin(opening, line.indent)
        if first.text and name not in _NAMING:
            self._lines[index] = first._replace(indent=line.indent + 1)
            return self._paragraph(index)
        return index + 1

    def _math(self, lines: list[Line]) -> None:
        label = None
        equations: list[list[Line]] = [[]]
        environments = 0
        for line in lines:
            if option := _OPTION.fullmatch(line.text):
                label = option[2] if option[1] in ("label", "name") else label
                equations.append([])
            elif line.text:
                equations[-1].append(line)
                environments += line.text.count(r"\begin") - line.text.count(r"\end")
            elif environments <= 0:
                # A blank line separates equations.
                equations.append([])
        for equation in filter(None, equations):
            self._formula(equation[0].start, equation[-1].end, True, label)
            self._builder.prose(PARAGRAPH)

    def _paragraph(self, index: int) -> int:
        first, end = self._lines[index], index + 1
        while (following := self._text(end)) and not following.startswith(".. "):
            if _OPTION.fullmatch(following):
                break
            # A wrapped formula may continue with `+ `, which is no bullet.
            if _BULLET.match(following) and self._open and self._lines[end].indent < first.indent:
                break
            end += 1
        last = self._lines[end - 1]
        literal = last.text.endswith("::")
        if not first.text.startswith(">>>"):
            self._inline([*self._lines[index : end - 1], last.part(0, len(last.text) - literal)])
        self._builder.prose(PARAGRAPH)
        return self._indented_end(end - 1, last.indent) if literal else end

    def _inline(self, lines: list[Line]) -> None:
        if not lines:
            return
        offset, text = lines[0].start, joined(lines)
        start = position = 0
        while found := _INLINE.search(text, position):
            position = found.start() + 1
            if found["dollar"] and is_money(text, *found.span("dollar")):
                continue
            self._words(text, start, found.start(), offset)
            start = position = found.end()
            self._markup(found, offset)
        self._words(text, start, len(text), offset)

    def _markup(self, found: re.Match[str], offset: int) -> None:
        is_plain = found["link"] or found["text"] is None
        role = found["role"] or found["late"] or ("" if is_plain else self._default_role)
        maths = next(
            filter(found.group, ("dollar", "dollars", "brackets", "parentheses", "environment")), None
        )
        if maths or role in self._maths_roles:
            start, end = found.span(maths or "text")
            self._formula(offset + start, offset + end, maths in ("dollars", "brackets", "environment"))
        elif role in ("eq", "eqref", "math:numref", "ref", "numref", "prf:ref"):
            words, _, label = found["text"].rpartition("<")
            self._builder.prose(words)
            self._builder.reference(label.rstrip(">"))
        elif role == "raw-latex" and "=" in found["text"]:
            start, end = found.span("text")
            self._inline([Line(0, found["text"], offset + start)])
        else:
            self._builder.prose(found["code"] or found["text"].partition("<")[0].rstrip())

    def _words(self, text: str, start: int, end: int, offset: int) -> None:
        if stray := _STRAY.search(text, start, end):
            self._builder.unread(self._source, offset + stray.start(), f"{stray[0]} is part of a paragraph")
        self._builder.prose(_MARKUP.sub("", text[start:end]))
