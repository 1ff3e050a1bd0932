"""reStructuredText, as Sphinx reads it."""

import re
from typing import NamedTuple

from checker.documents.builder import FRAME_LEVEL, PARAGRAPH, Builder
from checker.documents.chapters import Chapters
from checker.documents.directives import holds_code, opening_of
from checker.documents.model import Opening, Part, Source
from checker.documents.web_includes import include_page

_LINE = re.compile(r"(?!\Z)([^\S\r\n]*)([^\r\n]*)(?:\r\n?|\n|\Z)")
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
)
_MARKUP = re.compile(r"\*+|\\ |\[[#\w]+\]_")


class _Line(NamedTuple):
    indent: int
    text: str
    # Where `text` starts in the source.
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def after(self, count: int) -> "_Line":
        return _Line(self.indent + count, self.text[count:], self.start + count)


def read_rst(
    source: Source, builder: Builder, chapters: Chapters, start: int = 0, end: int | None = None
) -> None:
    found = _LINE.finditer(source.layout, start, len(source.layout) if end is None else end)
    lines = [_Line(len(line[1].expandtabs()), line[2].rstrip(), line.start(2)) for line in found]
    _Reader(source, builder, chapters).read(lines)


class _Reader:
    """Each method reads from a line, and gives the index of the first line that it did not read."""

    def __init__(self, source: Source, builder: Builder, chapters: Chapters) -> None:
        self._source = source
        self._builder = builder
        self._chapters = chapters
        self._lines: list[_Line] = []
        # The indentation of each open item and directive, and the key of its scope.
        self._open: list[tuple[int, object]] = []
        # A heading's level is the order in which its style first appeared.
        self._styles: dict[tuple[str, bool], int] = {}
        self._default_role = ""

    def read(self, lines: list[_Line]) -> None:
        self._lines, index = lines, 0
        while index < len(lines):
            index = self._block(index) if lines[index].text else index + 1
        self._close_from(0)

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
            self._lines[index] = line.after(bullet.end())
            return index
        if directive := _DIRECTIVE.match(line.text):
            return self._directive(directive[1].lower(), line.start + directive.end(), index)
        if target := _TARGET.fullmatch(line.text):
            self._builder.label_next(target[1])
            return index + 1
        if line.text.split()[0] == "..":
            end = self._indented_end(index, line.indent)
            self._builder.comment(self._source, line.start + 2, self._lines[end - 1].end)
            return end
        if _ADORNMENT.fullmatch(line.text) or _OPTION.fullmatch(line.text):
            return index + 1
        underline = self._text(index + 1)
        if _ADORNMENT.fullmatch(underline):
            style = (underline[0], self._text(index - 1) == underline)
            level = self._styles.setdefault(style, len(self._styles) + 1)
            self._builder.heading(level, _MARKUP.sub("", _INLINE.sub(r"\g<code>\g<text>", line.text)))
            return index + 2
        return self._paragraph(index)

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
        first = line.after(argument - line.start)
        if name == "math" or holds_code(name):
            end = self._indented_end(index, line.indent)
            if name == "math":
                self._math([first, *self._lines[index + 1 : end]])
            return end
        if name == "default-role":
            self._default_role = first.text
            return index + 1
        if name == "include" and not _OPTION.fullmatch(self._text(index + 1)) and first.text[:1] != "<":
            self._chapters.stand_at(self._source, line.start)
            include_page(first.text, "rst", self._builder, self._chapters, read_rst)
            return index + 1
        opening = opening_of(f"{{{name}}} {first.text}", self._source.layout, line.end)
        if opening and opening.part is Part.EXERCISE:
            self._builder.heading(FRAME_LEVEL, first.text or "Exercise")
        self._begin(opening, line.indent)
        if first.text and name not in _NAMING:
            self._lines[index] = first._replace(indent=line.indent + 1)
            return self._paragraph(index)
        return index + 1

    def _math(self, lines: list[_Line]) -> None:
        label = None
        equations: list[list[_Line]] = [[]]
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
            self._builder.formula(self._source, equation[0].start, equation[-1].end, True, label=label)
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
            self._inline(first.start, last.end - literal)
        self._builder.prose(PARAGRAPH)
        return self._indented_end(end - 1, last.indent) if literal else end

    def _inline(self, start: int, end: int) -> None:
        text, builder = self._source.layout, self._builder
        for found in _INLINE.finditer(text, start, end):
            builder.prose(_MARKUP.sub("", text[start : found.start()]))
            start = found.end()
            role = (
                found["role"]
                or found["late"]
                or ("" if found["link"] or found["code"] else self._default_role)
            )
            if role == "math":
                builder.formula(self._source, *found.span("text"), display=False)
            elif role in ("eq", "eqref", "math:numref", "ref", "numref", "prf:ref"):
                words, _, label = found["text"].rpartition("<")
                builder.prose(words)
                builder.reference(label.rstrip(">"))
            else:
                builder.prose(found["code"] or found["text"].partition("<")[0].rstrip())
        builder.prose(_MARKUP.sub("", text[start:end]))
