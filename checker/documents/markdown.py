"""Markdown in its dialects: GitHub, Jekyll, MyST, Quarto and R Markdown."""

import html
import re
from bisect import bisect_left
from urllib.parse import unquote

from checker.documents.builder import FRAME_LEVEL, PARAGRAPH, Builder
from checker.documents.chapters import Chapters
from checker.documents.cursor import Cursor
from checker.documents.definitions import DEFINER, DEFINERS
from checker.documents.delimiters import crosses_paragraph
from checker.documents.directives import holds_code, opening_of
from checker.documents.markdown_blocks import Region, find_regions
from checker.documents.model import Opening, Part, Source
from checker.documents.parts import TITLE
from checker.documents.rst import read_rst
from checker.documents.web_includes import include_page
from checker.documents.web_macros import learn_configured_macros
from checker.documents.web_maths import OPENER, WebMaths

_FRONT_MATTER = re.compile(
    r"(?:---|\+\+\+)[ \t]*[\r\n]+(?=[\w#\"'-]).*?[\r\n](?:---|\.\.\.|\+\+\+)[ \t]*(?![^\r\n])", re.S
)
_EVENT = re.compile(
    r"(?=[$\\<`{:\[\]!@h%(*_])(?:"
    + "|".join(
        [
            OPENER,
            rf"(?P<definer>{DEFINER.pattern})",
            r"(?:\\(?:eq|[cC]|auto)?ref\{|\\@ref\(|[{:](?:eq|eqref|(?:prf:|math:)?(?:num)?ref)[}:]`)"
            r"(?P<reference>[^`{}()\r\n]{1,200})[`})]?",
            r"(?:\[-?)?(?<!\w)@(?P<cited>(?i:eq|thm|lem|cor|prp|cnj|def|exm|exr)[-:][\w:-]*\w)\]?",
            r"\[(?P<link_text>[^\[\]$]{0,200})\]\(#(?P<link>[^()\s]{1,200})\)",
            r"<a [^<>]{0,200}?href=[\"']#(?P<href>[^\"'<>]{1,200})[\"'][^<>]*>"
            r"(?P<href_text>[^<>$]{0,200})</a>",
            r"<(?:a|span|div) [^<>]{0,200}?\b(?:id|name)=[\"'](?P<anchor>[^\"'<>]{1,200})[\"'][^<>]*>",
            r"(?<![^\r\n])\((?P<target>[\w:.-]+)\)=",
            rf"(?<![^\r\n])(?P<lead_in>\*\*|__)(?=(?i:{TITLE}))",
            r"\{\{<\s*include\s+(?P<include>[^<>\r\n]{1,500}?)\s*>\}\}",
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
    r"(?<=[\r\n])[ \t>]*+(?:(?:[-*+]|\d{1,3}[.)])[ \t]+|:[\w-]+:(?!`)[^\r\n]*|\[\^\w+\]:"
    r"|\[[^\]\r\n]+\]:[^\r\n]*|!!! \w+|\|?[ :-]{3}[| :-]*(?![^\r\n]))?"
)
_INLINE_MARKUP = re.compile(
    r"\*+|~~|`|(?<![^\W_])_++|(?<!_)_++(?![^\W_])|</?[A-Za-z][^<>]*>|\{[#.:][^{}]*\}|\{%[^{}]*%\}|\[\^\w+\]"
    r"|\{\{[^{}]*\}\}"
)
_OPTION = re.compile(
    r"[\s>]*(?:---|:?(?P<name>label|name|nowrap|class|enumerated):[ \t]*(?P<value>[^\r\n]*))"
)


_INCLUDED_MACROS = re.compile(r"\$\$?\s*\{\{<\s*include\s+([^<>\r\n]{1,500}?)\s*>\}\}\s*\$\$?")
_FENCES = ("fence", "math", "directive")
# MathJax and Sphinx put these before a label to make its anchor.
_ANCHOR_PREFIX = re.compile(r"\A(?:mjx-eqn(?:-|:|%3A)|equation-)")
_NAMES_EQUATION = re.compile(r"\s*(?:(?i:eq(?:n|uation)?|formula)\.?\s*)?\(?[\d.]*[a-z]?\)?\s*")


def read_markdown(source: Source, builder: Builder, chapters: Chapters) -> None:
    _Reader(source, builder, chapters).read()


def _words(text: str) -> str:
    return html.unescape(_INLINE_MARKUP.sub("", text))


def _title(text: str) -> str:
    return _words(re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text))


class _Reader:
    """Goes from left to right, so that nothing inside a formula is taken for a list or a heading."""

    def __init__(self, source: Source, builder: Builder, chapters: Chapters) -> None:
        self._source = source
        self._chapters = chapters
        self._builder = builder
        self._text = source.layout
        self._cursor = Cursor(source.layout)
        self._maths = WebMaths(source, builder, self._cursor, markdown=True)
        self._fences: list[int] = []
        # The keys of the open colon fences.
        self._divs: list[object] = []

    def read(self) -> None:
        cursor, offset = self._cursor, self._source.line_start
        front = _FRONT_MATTER.match(self._text)
        # Two rules with text between them are not front matter.
        if front and re.search(r"[\w\"'] ?[:=]", front[0]) and not re.search(r"[\r\n]\$\$", front[0]):
            learn_configured_macros(front[0], self._builder.macros)
            cursor.position = front.end()
        line = self._source.place(cursor.position).line - 1
        regions = list(find_regions(self._text[cursor.position :], line))
        self._fences = [offset(region.first) for region in regions if region.kind in _FENCES]
        for region in regions:
            start, end = offset(region.first), offset(region.last)
            self._read_inline(start)
            if region.kind == "end":
                self._builder.close(region.key)
            elif cursor.position <= start:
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
            read_rst(self._source, self._builder, self._chapters, body, end)
        elif region.kind == "raw":
            self._cursor.position = body
            return
        elif region.kind == "include":
            for name in re.findall(r"[^\"',()]+\.\w+", region.text):
                self._include(name, start)
        elif region.kind == "directive":
            self._directive(region.text, start, body, region.key)
            return
        elif region.kind == "item":
            self._builder.prose(PARAGRAPH)
            self._builder.open(Opening(Part.CASE, is_item=True), region.key)
        elif region.kind == "quote":
            self._builder.open_box(region.key)
        else:
            self._builder.prose(PARAGRAPH)
        self._cursor.position = max(end, self._cursor.position)

    def _directive(self, heading: str, start: int, body: int, key: object) -> None:
        """Open what starts on the line from `start` to `body`. Its title is read next, if it has formulas."""
        builder, opening = self._builder, opening_of(heading, self._text, body)
        builder.prose(PARAGRAPH)
        if re.match(r"\{(?:exercise|solution)-(?:start|end)\}", heading):
            # These stand on either side of their text, so that it may hold code cells.
            key = "gated"
            builder.close(key)
        if opening is None:
            builder.open_box(key)
        else:
            if opening.part is Part.EXERCISE:
                builder.heading(FRAME_LEVEL, "Exercise")
            builder.open(opening, key)
        title = self._text.find("}", start, body) + 1
        self._cursor.position = title if title and "$" in self._text[title:body] else body

    def _include(self, name: str, position: int) -> None:
        self._chapters.stand_at(self._source, position)
        include_page(name, "markdown", self._builder, self._chapters, read_markdown)

    def _link(self, anchor: str, text: str) -> None:
        label = _ANCHOR_PREFIX.sub("", anchor)
        if not _NAMES_EQUATION.fullmatch(text):
            self._builder.prose(_words(text) + " ")
        self._builder.reference(unquote(label))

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
            if macros := _INCLUDED_MACROS.match(self._text, found.start()):
                self._include(macros[1], found.start())
                cursor.position = macros.end()
                return
            index = bisect_left(self._fences, found.end())
            if not self._maths.read(
                found, self._fences[index] if index < len(self._fences) else len(self._text)
            ):
                builder.prose(found[0] if found["environment"] else found[0].lstrip("\\"))
        elif found["definer"]:
            for name, macro in DEFINERS[found[0]](cursor, builder.macros.lookup):
                builder.macros.define(name, macro)
        elif found["reference"]:
            for label in found["reference"].rpartition("<")[2].rstrip(">").split(","):
                builder.reference(label)
        elif found["cited"]:
            builder.reference(found["cited"][0].lower() + found["cited"][1:])
        elif found["link"] or found["href"]:
            self._link(found["link"] or found["href"], found["link_text"] or found["href_text"] or "")
        elif found["anchor"] or found["target"]:
            builder.label_next(found["anchor"] or found["target"])
        elif found["lead_in"]:
            builder.prose(PARAGRAPH)
        elif found["include"]:
            self._include(found["include"], found.start())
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
        elif (name := re.match(r"\{([a-z][\w:-]*)\}", directive)) and holds_code(name[1]):
            self._skip_to(":::+")
        elif directive.strip(": "):
            self._divs.append(key := object())
            self._directive(directive, found.start("directive"), found.end(), key)
        elif self._divs:
            self._builder.close(self._divs.pop())

    def _element(self, found: re.Match[str]) -> None:
        end = self._skip_to(f"</{found['element']}>")
        if end and "math/tex" in found["attributes"]:
            self._maths.add(found.end(), end, "display" in found["attributes"])
        elif end and found["element"] == "script":
            learn_configured_macros(self._text[found.end() : end], self._builder.macros)
