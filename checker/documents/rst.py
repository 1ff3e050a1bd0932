"""reStructuredText, as Sphinx reads it."""

import re
from typing import NamedTuple

from checker.documents.builder import FRAME_LEVEL, PARAGRAPH, Builder
from checker.documents.model import Source

_LINE = re.compile(r"(?!\Z)([^\S\r\n]*)([^\r\n]*)(?:\r\n?|\n|\Z)")
_DIRECTIVE = re.compile(r"(?:[-*+] +)?\.\. +(?:\|[^|]+\| +)?([\w:-]+?) ?::(?: +|\Z)")
_NOT_PROSE = re.compile(
    r"code.*|sourcecode|.*literal.*|raw|i?python.*|jupyter.*|plot|test.*|doctest|toctree|image"
)
_OPTION = re.compile(r":([\w-]+):(?: +(.*)|\Z)")
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1{2,}")
_BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)]|#\.|\.\. \[[^\]]+\]) +")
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


def read_rst(source: Source, builder: Builder, start: int = 0, end: int | None = None) -> None:
    found = _LINE.finditer(source.layout, start, len(source.layout) if end is None else end)
    lines = [_Line(len(line[1].expandtabs()), line[2].rstrip(), line.start(2)) for line in found]
    reader, index = _Reader(source, builder, lines), 0
    while index < len(lines):
        index = reader.block(index) if lines[index].text else index + 1


class _Reader:
    """Each method reads from a line, and gives the index of the first line that it did not read."""

    def __init__(self, source: Source, builder: Builder, lines: list[_Line]) -> None:
        self._source = source
        self._builder = builder
        self._lines = lines
        # A heading's level is the order in which its style first appeared.
        self._styles: dict[tuple[str, bool], int] = {}
        self._default_role = ""

    def block(self, index: int) -> int:
        line = self._lines[index]
        if directive := _DIRECTIVE.match(line.text):
            return self._directive(directive[1].lower(), line.start + directive.end(), index)
        if line.text.split()[0] == ".." and not _BULLET.match(line.text):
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
        first = _Line(line.indent, self._source.layout[argument : line.end], argument)
        if name == "math" or _NOT_PROSE.fullmatch(name):
            end = self._indented_end(index, line.indent + line.text.index(".."))
            if name == "math":
                self._math([first, *self._lines[index + 1 : end]])
            return end
        if name == "default-role":
            self._default_role = first.text
        elif name == "exercise":
            self._builder.heading(FRAME_LEVEL, first.text or "Exercise")
        elif first.text and name not in ("figure", "include", "index", "highlight", "only", "contents"):
            self._lines[index] = first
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
            if (
                _BULLET.match(following)
                and _BULLET.match(first.text)
                and self._lines[end].indent <= first.indent
            ):
                break
            end += 1
        last, bullet = self._lines[end - 1], _BULLET.match(first.text)
        literal = last.text.endswith("::")
        if not first.text.startswith(">>>"):
            self._inline(first.start + (bullet.end() if bullet else 0), last.end - literal)
        self._builder.prose(PARAGRAPH)
        return (
            self._indented_end(end - 1, last.indent + (bullet.end() if bullet and last is first else 0))
            if literal
            else end
        )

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
            elif role in ("eq", "eqref", "math:numref"):
                builder.prose(rf"\eqref{{{found['text']}}}")
            else:
                builder.prose(found["code"] or found["text"].partition("<")[0].rstrip())
        builder.prose(_MARKUP.sub("", text[start:end]))
