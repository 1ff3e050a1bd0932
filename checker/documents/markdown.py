"""Markdown in its dialects: GitHub, Jekyll, MyST, Quarto and R Markdown."""

import html
import re
from bisect import bisect_left
from itertools import takewhile

from checker.documents.builder import FRAME_LEVEL, PARAGRAPH, Builder
from checker.documents.chapters import Chapters
from checker.documents.cursor import Cursor
from checker.documents.definitions import DEFINER, DEFINERS
from checker.documents.delimiters import MATHS_ONLY, crosses_paragraph
from checker.documents.directives import holds_code, opening_of
from checker.documents.markdown_blocks import Region, find_regions
from checker.documents.model import Opening, Part, Source
from checker.documents.parts import TITLE
from checker.documents.rst import read_rst
from checker.documents.tables import GRID_RULE, cells_of, lines_of
from checker.documents.web_includes import PARTLY_INCLUDED, include_page
from checker.documents.web_macros import learn_configured_macros
from checker.documents.web_maths import OPENER, WebMaths
from checker.documents.web_references import REFERENCES, read_reference
from checker.documents.web_tags import MATHS_TAG, tagged_formula

_FRONT_MATTER = re.compile(
    r"(?:---|\+\+\+)[ \t]*[\r\n]+(?=[\w#\"'-]).*?[\r\n](?:---|\.\.\.|\+\+\+)[ \t]*(?![^\r\n])", re.S
)
_SHORTCODE = r"\{\{<\s*include\s+(?P<include>[^<>\r\n]{1,500}?)\s*>\}\}"
_EVENT = re.compile(
    r"(?=[$\\<`{:\[\]!@h%(*_+])(?:"
    + "|".join(
        [
            OPENER,
            rf"(?P<definer>{DEFINER.pattern})",
            *REFERENCES,
            rf"(?<![^\r\n])(?P<lead_in>\*\*|__)(?=(?i:{TITLE}))",
            _SHORTCODE,
            r"(?:\{math\}|:math:)`(?P<role>[^`]{1,2000})`",
            rf"(?P<tag>{MATHS_TAG})",
            r"(?P<hidden>\{::comment\}|\{/\*|\{\{[<%]\s*(?:highlight|comment)\b[^{}]*\}\})",
            r"(?P<picture>!\[[^\]]{0,500}\]\(|<img [^<>]{0,300}?src=.)https?://(?:latex\.codecogs|render\.git)",
            rf"(?P<stray>(?=\\)(?:{MATHS_ONLY.pattern}))",
            rf"(?<!\S)(?P<grid>{GRID_RULE.pattern})[ \t]*[\r\n]+[ \t]*\|",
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


_INCLUDED_MACROS = re.compile(rf"\$\$?\s*{_SHORTCODE}\s*\$\$?")
_HIDDEN_ENDS = {
    "{:": r"\{:/(?:comment)?\}",
    "{/": r"\*/\}",
    "{{": r"\{\{[<%]\s*/(?:highlight|comment)[^{}]*\}\}",
}
_DISPLAY_IN_CODE = re.compile(
    r"(?:\$\$|\\begin\{(?:align|equation))(?=[^$]{0,300}=[^$]{0,2000}(?:\$\$|\\end))"
)
_FENCES = ("fence", "math", "directive")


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
        elif region.kind == "indented" and (shown := _DISPLAY_IN_CODE.search(self._text, start, end)):
            self._builder.unread(self._source, shown.start(), "a display is indented as code")
        elif region.kind == "quote":
            self._builder.open_box(region.key)
        else:
            self._builder.prose(PARAGRAPH)
        self._cursor.position = max(end, self._cursor.position)

    def _directive(self, heading: str, start: int, body: int, key: object) -> None:
        """Open what starts on the line from `start` to `body`. Its title is read next, if it has formulas."""
        builder, opening = self._builder, opening_of(heading, self._text, body)
        builder.prose(PARAGRAPH)
        if heading.startswith("{include}") and not re.match(
            r"\s*:(?:literal|code):", self._text[body : body + 40]
        ):
            builder.unread(self._source, start, PARTLY_INCLUDED)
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

    def _math_directive(self, start: int, end: int) -> None:
        label = None
        while option := _OPTION.match(self._text, start, end):
            label = option["value"].strip() if option["name"] in ("label", "name") else label
            start = option.end()
        if margin := re.compile(r"[\s>]*(?:\$\$)?").match(self._text, start, end):
            start = margin.end()
        self._maths.add_marked(
            start, start + len(self._text[start:end].rstrip().removesuffix("$$")), True, label
        )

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
        elif read_reference(found, builder, _words):
            pass
        elif found["lead_in"]:
            builder.prose(PARAGRAPH)
        elif found["include"]:
            self._include(found["include"], found.start())
        elif found["role"]:
            self._maths.add(*found.span("role"), display=False)
        elif found["tag"]:
            self._tag(found)
        elif found["hidden"]:
            self._skip_to(_HIDDEN_ENDS[found["hidden"][:2]])
        elif found["picture"]:
            builder.unread(self._source, found.start(), "a formula is a picture")
            cursor.take(r"[^\s\"')>]*")
        elif found["stray"]:
            builder.unread(self._source, found.start(), f"{found[0]} stands outside any formula")
        elif found["grid"]:
            self._table(found.start())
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

    def _tag(self, found: re.Match[str]) -> None:
        tagged = tagged_formula(found[0], self._cursor)
        if tagged is None:
            return
        start, end, display = tagged
        if re.match(r"\s*<[a-z]", self._text[start : start + 20]):
            self._builder.unread(self._source, found.start(), "a formula is written in MathML")
        else:
            self._maths.add_marked(start, end, display)

    def _table(self, start: int) -> None:
        lines = lines_of(self._source, start, len(self._text))
        table = list(takewhile(lambda line: line.text.startswith(("+", "|")), lines))
        for cell in cells_of(table):
            self._maths.read_cell(cell, _words)
        self._cursor.position = table[-1].end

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
        if re.fullmatch(r"\{?\s*\.?(?:hidden|content-hidden)\s*\}?\s*", directive):
            # Quarto's usual place for macros.
            if end := self._skip_to(":::+"):
                self._builder.macros.learn(self._text[found.end() : end])
                for shortcode in re.compile(_SHORTCODE).finditer(self._text, found.end(), end):
                    self._include(shortcode["include"], found.start())
        elif directive.startswith("{math}"):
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
