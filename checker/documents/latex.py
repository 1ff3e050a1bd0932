"""LaTeX documents."""

import re
from contextlib import suppress

from checker.documents import limits
from checker.documents.builder import PARAGRAPH, Builder
from checker.documents.chapters import Chapters
from checker.documents.cursor import OVERLAY, Cursor, Span
from checker.documents.definitions import DEFINER, HIDDEN, Macro
from checker.documents.delimiters import DISPLAY_ENVIRONMENT, INNER_ENVIRONMENT, MATHS_ONLY, is_bare_maths
from checker.documents.groups import Groups
from checker.documents.includes import MacroLoader
from checker.documents.latex_calls import (
    ARGUMENT,
    ARGUMENT_SPAN,
    HOLDS_MATHS,
    arguments_of,
    is_one_formula,
    is_only_wrapping,
)
from checker.documents.latex_commands import (
    NOT_TEXT,
    PICTURE,
    SETTINGS,
    TEXT_IN_PICTURE,
    WORDS,
    is_never_shown,
)
from checker.documents.latex_delimiters import OPENS_DISPLAY, closer_of, closing_macro, end_of, opens_display
from checker.documents.latex_structure import Structure
from checker.documents.macros import ExpansionError
from checker.documents.model import Formula, Source

_EVENT = re.compile(
    r"(?P<comment>%[^\r\n]*)(?:(?:\r\n?+|\n)(?![ \t]*[\r\n]))?|\\(?:[A-Za-z@]+|.)|\$\$?|[{}~&^]"
    r"|(?P<chunk><<[^\r\n<]*>>=)",
    re.S,
)
_BEGIN_DOCUMENT = re.compile(r"(?<![^\r\n])(?:[ \t]*|\\documentclass[^%\r\n]*?)(\\begin\s*\{document\})")


def read_latex(source: Source, builder: Builder, chapters: Chapters) -> None:
    _Reader(source, builder, chapters).read_file()


class _Reader:
    """Reads a file, and at a `depth` above 0 the expansion of a text macro, which has only prose."""

    def __init__(self, source: Source, builder: Builder, chapters: Chapters) -> None:
        self._source = source
        self._builder = builder
        self._chapters = chapters
        self._cursor = Cursor(source.layout)
        begin = _BEGIN_DOCUMENT.search(source.layout)
        self._body = begin.start(1) if begin else None
        self._loader = MacroLoader(builder, chapters, lambda text: read_latex(text, builder, chapters))
        self._groups = Groups(builder)
        self._structure = Structure(builder, chapters, self._groups, self._read_title, begin is not None)
        self._depth = 0
        # Like the depth, but an argument that is read in its place does not put it back to 0.
        self._calls = 0
        self._expanded = 0
        self._arguments_unread: set[Span] = set()
        self._title: list[str] | None = None
        # Where the last command of the file itself starts.
        self._at = 0

    @property
    def _in_preamble(self) -> bool:
        return self._chapters.setting.in_preamble

    @property
    def _is_shown(self) -> bool:
        """Whether the reader is in the running text, and not in a preamble or a title."""
        return self._title is None and not self._in_preamble

    def read_file(self) -> None:
        self._chapters.setting.in_preamble |= self._body is not None
        self._read(self._cursor, len(self._cursor.text))
        self._groups.end_all()
        self._chapters.setting.in_preamble &= self._body is None

    def _read(self, cursor: Cursor, end: int) -> None:
        while cursor.position < end:
            start = cursor.position
            found = cursor.search(_EVENT, end)
            self._prose(cursor.text[start : found.start() if found else end])
            if found is None:
                return
            if not self._depth and self._body is not None and found.start() >= self._body:
                self._chapters.setting.in_preamble = False
            if found["comment"]:
                if not self._depth:
                    self._builder.comment(self._source, *found.span("comment"))
            elif found["chunk"]:
                self._skip_to(cursor, r"[\r\n]@")
            elif found[0] == "{":
                self._groups.begin_brace(cursor, found.start())
            elif found[0] == "}":
                self._groups.end_brace(cursor)
            else:
                if not self._depth:
                    self._at = found.start()
                    self._chapters.stand_at(self._source, self._at)
                self._command(found[0], found.start(), cursor)

    def _prose(self, text: str) -> None:
        if self._title is not None:
            self._title.append(text)
        elif not self._in_preamble:
            self._builder.prose(text)

    def _command(self, name: str, start: int, cursor: Cursor) -> None:
        if name in ("$", "$$", r"\[", r"\("):
            self._delimited(name, start, cursor)
        elif name == r"\begin":
            self._begin(cursor.group() or "", start, cursor)
        elif name == r"\end":
            self._end(cursor.group() or "", cursor)
        elif name == ARGUMENT:
            self._read_argument(start, cursor)
        elif self._groups.obey(name):
            pass
        elif self._loader.obey(name, cursor):
            self._groups.await_argument(cursor, name.lower().startswith((r"\if", r"\@if")))
        elif self._is_shown and self._structure.obey(name, cursor):
            pass
        elif name in (r"\verb", r"\lstinline", r"\mintinline"):
            cursor.take(r"\*?(?:\[[^\]\n]*\])?(?:(?:\{[^}\n]*\}){1,2}|(\S)[^\r\n]{0,500}?\1)")
        elif name in (r"\url", r"\href", r"\Sexpr"):
            # In an address or in R code, `%` starts no comment and `$` no formula.
            cursor.take(r"\{[^{}\r\n]*\}")
        elif name == r"\ensuremath":
            if span := cursor.group_span():
                self._formula(cursor, *span, display=False)
        elif name in SETTINGS:
            self._skip_settings(name, cursor)
        elif macro := self._builder.macros.lookup(name):
            self._macro(macro, start, cursor)
        else:
            self._unknown(name, start, cursor)

    def _unknown(self, name: str, start: int, cursor: Cursor) -> None:
        if name[1:].isalpha() and is_never_shown(cursor.take(OVERLAY)) and name in (r"\only", r"\uncover"):
            cursor.group()
        elif name == "\\\\":
            cursor.take(r"\*?\[[-\d. ]+[a-z]{2}\]")
        elif not self._depth and MATHS_ONLY.match(cursor.text, start):
            self._unread(f"{name} stands outside any formula")
        self._prose(WORDS.get(name, ""))
        self._groups.await_argument(cursor, name not in WORDS)

    def _unread(self, cause: str) -> None:
        if self._is_shown:
            self._builder.unread(self._source, self._at, cause)

    def _formula(self, cursor: Cursor, start: int, end: int, display: bool) -> None:
        if self._depth:
            self._formula_of_macro(cursor.text[start:end], display)
        else:
            self._add_formula(start, end, display)

    def _add_formula(self, start: int, end: int, display: bool, label: str | None = None) -> None:
        if not self._in_preamble:
            self._builder.macros.begin_group()
            formula = self._builder.formula(self._source, start, end, display, label=label)
            self._builder.macros.end_group()
            if formula and display:
                self._number(formula)

    def _formula_of_macro(self, text: str, display: bool) -> None:
        """It has a place in the file only if it is all one argument."""
        argument = ARGUMENT_SPAN.search(text)
        if display and re.match(r"\\begin\s*\{[A-Za-z]+\}", text):
            self._chapters.setting.numbering.known = False
        lookup = self._builder.macros.lookup
        if argument and self._title is None and is_only_wrapping(text.replace(argument[0], "", 1), lookup):
            label = re.search(r"\\label\s*\{([^{}]*)\}", text)
            if span := self._take_argument(argument):
                self._add_formula(*span, display, label[1] if label else None)
            return
        written = ARGUMENT_SPAN.sub(lambda found: self._source.layout[int(found[1]) : int(found[2])], text)
        if "=" in written and (display or argument):
            self._unread("a macro puts a formula together")
        self._prose(written)

    def _number(self, formula: Formula) -> None:
        numbering = self._chapters.setting.numbering
        # Only an environment, or a macro for one, can be numbered.
        if numbering.known and not self._source.layout.endswith(("$", r"\["), 0, formula.start):
            with suppress(ExpansionError):
                self._builder.number(formula, numbering.number(formula.tokens(), formula.macros.lookup))
                return
            numbering.known = False

    def _delimited(self, opener: str, start: int, cursor: Cursor) -> None:
        if closer := closer_of(opener, cursor):
            self._formula(cursor, cursor.position, closer[0], opener in ("$$", r"\["))
            cursor.position = closer[1]
        else:
            self._display(start, None, cursor)

    def _display(self, start: int, end: Span | None, cursor: Cursor) -> None:
        if end:
            self._formula(cursor, start, end[1], display=True)
            cursor.position = end[1]
        elif not self._depth and not self._in_preamble:
            self._builder.unclosed(self._source, start, cursor.position)

    def _begin(self, name: str, start: int, cursor: Cursor) -> None:
        lookup = self._builder.macros.lookup
        defined = lookup(rf"\begin{{{name}}}")
        closer = re.escape(rf"\end{{{name}}}")
        if re.fullmatch(DISPLAY_ENVIRONMENT, name) or (defined and opens_display(defined, lookup)):
            self._display(start, end_of(name, cursor, lookup), cursor)
            return
        is_hidden = defined == HIDDEN or name in self._chapters.setting.hidden
        if is_hidden or NOT_TEXT.fullmatch(name) or is_never_shown(cursor.take(OVERLAY)):
            self._skip_to(cursor, closer)
            return
        end = cursor.find(closer, cursor.position)
        if PICTURE.fullmatch(name) and not (
            end and TEXT_IN_PICTURE.search(cursor.text, cursor.position, end[0])
        ):
            self._skip_to(cursor, closer)
        elif end and (name == "math" or (defined and defined.body.strip() in ("$", r"\("))):
            self._formula(cursor, cursor.position, end[0], display=False)
            cursor.position = end[1]
        elif (
            end
            and re.fullmatch(INNER_ENVIRONMENT, name)
            and is_bare_maths(cursor.text, cursor.position, end[0])
        ):
            self._display(start, end, cursor)
        else:
            self._begin_text(name, defined, cursor)

    def _begin_text(self, name: str, defined: Macro | None, cursor: Cursor) -> None:
        if not (self._is_shown and self._structure.begin(name, defined, cursor)):
            self._skip_settings(name, cursor)
        if name != "document":
            self._groups.begin(name, name)
        if defined and "#" not in defined.body and r"\if" not in defined.body:
            self._builder.macros.learn(defined.body)

    def _end(self, name: str, cursor: Cursor) -> None:
        if name == "document":
            cursor.position = len(cursor.text)
        elif name == "subequations":
            self._chapters.setting.numbering.letters = None
        self._groups.end(name)
        self._prose(PARAGRAPH)

    def _read_title(self, cursor: Cursor) -> str | None:
        cursor.take(OVERLAY)
        cursor.option()
        span = cursor.group_span()
        if span is None:
            return None
        title = cursor.text[span[0] : span[1]]
        self._title = []
        self._read_expansion(title)
        words, self._title = "".join(self._title), None
        if HOLDS_MATHS.search(title):
            cursor.position = span[0] - 1
        return words

    def _macro(self, macro: Macro, start: int, cursor: Cursor) -> None:
        cursor.take(OVERLAY)
        after_name, lookup = cursor.position, self._builder.macros.lookup
        arguments, spans = arguments_of(macro, cursor)
        body = macro.body.strip()
        if opens_display(macro, lookup):
            self._display(start, closing_macro(cursor, lookup), cursor)
        elif not self._depth and is_one_formula(body):
            self._formula(cursor, start, cursor.position, display=bool(OPENS_DISPLAY.match(body)))
        elif macro.primitive:
            self._prose(WORDS.get(body, ""))
        elif not self._depth and not self._can_expand(body, arguments):
            self._read_in_place(after_name, body, cursor)
        elif sum(map(len, arguments)) * body.count("#") < limits.EXPANDED_PROSE:
            for index, span in () if self._depth or DEFINER.search(body) else spans.items():
                if HOLDS_MATHS.search(arguments[index]) or "=" in arguments[index]:
                    self._arguments_unread.add(span)
                    arguments[index] = f"{ARGUMENT}{{{span[0]}:{span[1]}}}"
            padded = [*arguments, *[""] * 9]
            self._read_expansion(
                re.sub(r"##|#([1-9])", lambda at: padded[int(at[1]) - 1] if at[1] else "#", body)
            )

    def _can_expand(self, body: str, arguments: list[str]) -> bool:
        size = self._expanded + sum(map(len, arguments)) * body.count("#")
        stores_maths = DEFINER.search(body) and any(map(HOLDS_MATHS.search, arguments))
        return self._calls < limits.NESTING and size < limits.EXPANDED_PROSE and not stores_maths

    def _read_in_place(self, arguments: int, body: str, cursor: Cursor) -> None:
        """Pass over a macro that cannot be expanded, but not over the formulas that it is given."""
        if "#" in body:
            cursor.position = arguments
            self._groups.await_argument(cursor, True)

    def _take_argument(self, found: re.Match[str]) -> Span | None:
        """None if the macro has shown it already."""
        span = int(found[1]), int(found[2])
        if span not in self._arguments_unread:
            return None
        self._arguments_unread.remove(span)
        return span

    def _read_argument(self, start: int, cursor: Cursor) -> None:
        found = ARGUMENT_SPAN.match(cursor.text, start)
        if found is None:
            return
        cursor.position = found.end()
        if self._title is not None:
            self._read_expansion(self._source.layout[int(found[1]) : int(found[2])])
        elif span := self._take_argument(found):
            outer = self._depth, self._at, self._cursor.position
            self._depth, self._cursor.position = 0, span[0]
            self._read(self._cursor, span[1])
            self._depth, self._at, self._cursor.position = outer

    def _read_expansion(self, text: str) -> None:
        # The constant bounds the number of calls, however short their bodies.
        self._expanded += len(text) + 20
        self._chapters.characters_read += len(text) + 20
        if self._calls <= limits.NESTING and (self._expanded < limits.EXPANDED_PROSE or not self._depth):
            self._depth, self._calls = self._depth + 1, self._calls + 1
            self._read(Cursor(text), len(text))
            self._depth, self._calls = self._depth - 1, self._calls - 1

    def _skip_settings(self, name: str, cursor: Cursor) -> None:
        cursor.take(r"\*")
        cursor.option()
        for _ in range(SETTINGS.get(name, 0)):
            cursor.option()
            cursor.argument()

    def _skip_to(self, cursor: Cursor, pattern: str) -> None:
        if end := cursor.find(pattern, cursor.position):
            cursor.position = end[1]
        self._prose(PARAGRAPH)
