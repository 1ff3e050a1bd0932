"""Markdown in its dialects: GitHub, Jekyll, MyST, Quarto and R Markdown."""

import html
import re
from bisect import bisect_left

from checker.documents.builder import FRAME_LEVEL, PARAGRAPH, Builder
from checker.documents.cursor import Cursor
from checker.documents.definitions import DEFINER, DEFINERS
from checker.documents.delimiters import crosses_paragraph
from checker.documents.markdown_blocks import Region, find_regions
from checker.documents.model import Source
from checker.documents.rst import read_rst
from checker.documents.web_macros import learn_configured_macros
from checker.documents.web_maths import OPENER, WebMaths

_FRONT_MATTER = re.compile(
    r"(?:---|\+\+\+)[ \t]*[\r\n]+(?=[\w#\"'-]).*?[\r\n](?:---|\.\.\.|\+\+\+)[ \t]*(?![^\r\n])", re.S
)
_EVENT = re.compile(
    r"(?=[$\\<`{:\[\]!@h%])(?:"
    + "|".join(
        [
            OPENER,
            rf"(?P<definer>{DEFINER.pattern})",
            r"(?:\\(?:eq)?ref\{|\\@ref\(|(?:\{|:)(?:eq|eqref|ref|numref)[}:]`|@(?=eq-))"
            r"(?P<reference>(?<=@)[\w-]+|[^`{}()\r\n]{1,200})[`})]?",
            r":eqlabel:`(?P<label>[^`\r\n]{1,200})`",
            r"(?:\{math\}|:math:)`(?P<role>[^`]{1,2000})`",
            r"(?P<colons>:{3,}+)[ \t]*(?P<directive>[^\r\n]*)",
            r"(?P<ticks>`++)",
            r"(?P<comment><!--)",
            r"(?<![^\r\n])%(?P<myst_comment> [^\r\n]*)",
            r"<(?P<element>pre|code|script|style)\b(?P<attributes>[^<>]*)>",
            r"\{%-?\s*(?P<liquid>highlight|comment)\b[^{}]*%\}",
            r"<h(?P<level>[1-6])[^<>]*>(?P<title>[^\r\n$]{0,300}?)</h[1-6]>",
            r"\\(?P<escaped>[!-/:-@\[-`{-~])",
            # Link targets, images and addresses, in which a dollar means nothing.
            r"!?\[(?=[^\[\]]{0,300}\][(\[])|\]\("
            r"(?:\{[%{][^{}]*[%}]\}|[^()\s]|\([^()\s]*\)){0,2000}+(?: +\"[^\"\n]*\")?\)"
            r"|\]\[[\w -]*\]|https?://[^\s<>)\u3000-\uffff]+|:(?:label|cite[pt]?):`[^`\r\n]*`|\{[\w:-]+\}(?=`)",
        ]
    )
    + ")"
)
_LINE_MARKUP = re.compile(
    r"(?<=[\r\n])[ \t>]*+(?:(?:[-*+]|\d{1,3}[.)])[ \t]+|:[\w-]+:(?!`)[^\r\n]*|\([\w:-]+\)=|\[\^\w+\]:"
    r"|\[[^\]\r\n]+\]:[^\r\n]*|!!! \w+|\|?[ :-]{3}[| :-]*(?![^\r\n]))?"
)
_INLINE_MARKUP = re.compile(
    r"\*+|~~|`|(?<![^\W_])_++|(?<!_)_++(?![^\W_])|</?[A-Za-z][^<>]*>|\{[#.:][^{}]*\}|\{%[^{}]*%\}|\[\^\w+\]"
    r"|\{\{[^{}]*\}\}"
)
_OPTION = re.compile(
    r"[\s>]*(?:---|:?(?P<name>label|name|nowrap|class|enumerated):[ \t]*(?P<value>[^\r\n]*))"
)


def read_markdown(source: Source, builder: Builder) -> None:
    _Reader(source, builder).read()


def _words(text: str) -> str:
    return html.unescape(_INLINE_MARKUP.sub("", text))


def _title(text: str) -> str:
    return _words(re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text))


class _Reader:
    """Goes from left to right, so that nothing inside a formula is taken for a list or a heading."""

    def __init__(self, source: Source, builder: Builder) -> None:
        self._source = source
        self._builder = builder
        self._text = source.layout
        self._cursor = Cursor(source.layout)
        self._maths = WebMaths(source, builder, self._cursor, markdown=True)
        self._fences: list[int] = []

    def read(self) -> None:
        cursor, offset = self._cursor, self._source.line_start
        front = _FRONT_MATTER.match(self._text)
        # Two rules with text between them are not front matter.
        if front and re.search(r"[\w\"'] ?[:=]", front[0]) and not re.search(r"[\r\n]\$\$", front[0]):
            learn_configured_macros(front[0], self._builder.macros)
            cursor.position = front.end()
        line = self._source.place(cursor.position).line - 1
        regions = list(find_regions(self._text[cursor.position :], line))
        self._fences = [offset(region.first) for region in regions if region.kind in ("fence", "math")]
        for region in regions:
            start, end = offset(region.first), offset(region.last)
            self._read_inline(start)
            if cursor.position <= start:
                self._region(region, start, end)
        self._read_inline(len(self._text))

    def _region(self, region: Region, start: int, end: int) -> None:
        body = min(self._source.line_start(region.first + 1), end)
        if region.kind == "heading":
            self._builder.heading(region.level, _title(region.text))
            if "$" in region.text and region.text in self._text[start:end]:
                self._cursor.position = self._text.index(region.text, start)
                self._read_inline(self._cursor.position + len(region.text))
                self._builder.prose(PARAGRAPH)
        elif region.kind == "math":
            on_fence = self._text.find(region.text, self._text.find("}", start, body), body)
            self._math_directive(on_fence if region.text and on_fence >= 0 else body, end)
        elif region.kind == "rst":
            read_rst(self._source, self._builder, body, end)
        elif region.kind == "latex":
            self._cursor.position = body
            return
        else:
            self._builder.prose(PARAGRAPH)
        self._cursor.position = max(end, self._cursor.position)

    def _math_directive(self, start: int, end: int) -> None:
        label = None
        while option := _OPTION.match(self._text, start, end):
            label = option["value"].strip() if option["name"] in ("label", "name") else label
            start = option.end()
        if margin := re.compile(r"[\s>]*(?:\$\$)?").match(self._text, start, end):
            start = margin.end()
        self._maths.add(start, start + len(self._text[start:end].rstrip().removesuffix("$$")), True, label)

    def _read_inline(self, end: int) -> None:
        cursor = self._cursor
        while cursor.position < end:
            start = cursor.position
            found = _EVENT.search(self._text, start, end)
            cursor.position = found.end() if found else end
            self._prose(start, found.start() if found else end)
            if found:
                self._event(found)

    def _prose(self, start: int, end: int) -> None:
        if start < end:
            # One character of context tells whether the text starts a line.
            before = "\n" if start == 0 or self._text[start - 1] in "\r\n" else " "
            self._builder.prose(_words(_LINE_MARKUP.sub("", before + self._text[start:end])[1:]))

    def _event(self, found: re.Match[str]) -> None:
        builder, cursor = self._builder, self._cursor
        if found["opener"]:
            index = bisect_left(self._fences, found.end())
            if not self._maths.read(
                found, self._fences[index] if index < len(self._fences) else len(self._text)
            ):
                builder.prose(found[0] if found["environment"] else found[0].lstrip("\\"))
        elif found["definer"]:
            for name, macro in DEFINERS[found[0]](cursor, builder.macros.lookup):
                builder.macros.define(name, macro)
        elif found["reference"]:
            builder.prose(rf"\eqref{{{found['reference']}}}")
        elif found["label"]:
            builder.label_last_display(found["label"])
        elif found["role"]:
            self._maths.add(*found.span("role"), display=False)
        elif found["colons"]:
            self._colon_fence(found)
        elif found["ticks"]:
            self._code_span(found["ticks"])
        elif found["comment"]:
            if end := self._skip_to("-->"):
                builder.comment(self._source, found.end(), end, self._maths.spelling(found.end(), end))
        elif found["myst_comment"]:
            builder.comment(self._source, *found.span("myst_comment"))
        elif found["element"]:
            self._element(found)
        elif found["liquid"]:
            self._skip_to(rf"\{{%-?\s*end{found['liquid']}\s*-?%\}}")
        elif found["level"]:
            builder.heading(int(found["level"]), _title(found["title"]))
        elif found["escaped"]:
            builder.prose(found["escaped"])

    def _skip_to(self, pattern: str) -> int | None:
        """Move past the next match, and give its start."""
        found = self._cursor.find(pattern, self._cursor.position)
        if found is None:
            return None
        self._cursor.position = found[1]
        return found[0]

    def _code_span(self, ticks: str) -> None:
        start = self._cursor.position
        closer = self._cursor.find(f"(?<!`){ticks}(?!`)", start) if len(ticks) < 5 else None
        if closer and not crosses_paragraph(self._cursor, start, closer[0]):
            self._builder.prose(self._text[start : closer[0]])
            self._cursor.position = closer[1]

    def _colon_fence(self, found: re.Match[str]) -> None:
        directive = found["directive"]
        self._builder.prose(PARAGRAPH)
        if directive.startswith("{math}"):
            if end := self._skip_to(":::+"):
                self._math_directive(found.start("directive") + len("{math}"), end)
        elif directive.startswith("{code"):
            self._skip_to(":::+")
        elif re.match(r"\{?\s*(?:#exr-|\.?exercise)", directive):
            self._builder.heading(FRAME_LEVEL, "Exercise")

    def _element(self, found: re.Match[str]) -> None:
        end = self._skip_to(f"</{found['element']}>")
        if end and "math/tex" in found["attributes"]:
            self._maths.add(found.end(), end, "display" in found["attributes"])
        elif end and found["element"] == "script":
            learn_configured_macros(self._text[found.end() : end], self._builder.macros)
