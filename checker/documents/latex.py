"""LaTeX documents."""

import re
from contextlib import suppress

from checker.documents import limits
from checker.documents.builder import FRAME_LEVEL, PARAGRAPH, Builder
from checker.documents.chapters import Chapters
from checker.documents.cursor import Cursor, Span
from checker.documents.definitions import Macro
from checker.documents.delimiters import (
    DISPLAY_ENVIRONMENT,
    MATHS_ONLY,
    crosses_paragraph,
    find_closer,
    find_end,
    swallows_prose,
)
from checker.documents.groups import Groups
from checker.documents.includes import VERBATIM, MacroLoader
from checker.documents.macros import ExpansionError
from checker.documents.model import Formula, Opening, Part, Source
from checker.documents.parts import part_led_in, part_named

_EVENT = re.compile(
    r"(?P<comment>%[^\r\n]*)(?:(?:\r\n?+|\n)(?![ \t]*[\r\n]))?|\\(?:[A-Za-z@]+|.)|\$\$?|[{}~&]"
    r"|(?P<chunk><<[^\r\n<]*>>=)",
    re.S,
)
_HEADINGS = {
    r"\part": 1,
    r"\chapter": 1,
    r"\section": 2,
    r"\subsection": 3,
    r"\subsubsection": 4,
    r"\paragraph": 5,
    r"\subparagraph": 6,
    **dict.fromkeys((r"\frametitle", r"\exercise", r"\problem"), FRAME_LEVEL),
}
_TITLED = re.compile(r"(?:vb)?frame[a-z2]?(?<!framed)")
_EXERCISE = re.compile(r"(?:exercise|problem|question|homeworkProblem)\*?", re.I)
_STATEMENT = re.compile(
    r"(?:theorem|lemma|proposition|corollary|definition|example|proof|solution|remark)\*?"
)
_NOT_TEXT = re.compile(rf"{VERBATIM}|tikzpicture|picture|pspicture|thebibliography")
_LISTS = re.compile(r"(?:itemize|enumerate|description|compact(?:item|enum)|(?:sub)*parts|caselist|list)\*?")
_BOX = re.compile(r".*(?:box|block|framed|shaded|quote|quotation|leftbar)\*?")
_ITEMS = frozenset({r"\item", r"\subpart", r"\subsubpart"})
_REFERENCES = re.compile(r"\\(?:eq|[cCvV]|[aA]uto|labelc|name|z|th|sub)?ref|\\refeq|\\[cC]refrange")
_COUNTERS = frozenset({r"\setcounter", r"\addtocounter", r"\stepcounter", r"\refstepcounter"})
_MATTER = {r"\frontmatter": True, r"\mainmatter": False, r"\backmatter": True}
_LABEL = re.compile(r"\s*(?:\[[^\]]{0,300}\]|\{[^{}]{0,300}\}|%.*|\s){0,9}\\label\s*\{([^{}]*)\}")
_BEGIN_DOCUMENT = re.compile(r"(?<![^\r\n])(?:[ \t]*|\\documentclass[^%\r\n]*?)(\\begin\s*\{document\})")
# Commands and environments, with the number of their arguments that are not prose.
_SETTINGS = {
    name: count
    for count, names in (
        (1, r"\label \cite \citep \citet \pageref \includegraphics \lstinputlisting \index"),
        (1, r"\vspace \hspace \color \textcolor \colorbox \scalebox \raisebox \parbox \cline \graphicspath"),
        (1, r"\bibliography \bibliographystyle \pagestyle \thispagestyle \tikzset \lstset \hypersetup"),
        (1, r"\newcounter minipage tabular longtable column multicols"),
        (2, r"\setlength \addtolength \resizebox \rule \fontsize"),
        (2, r"\multicolumn \multirow wrapfigure tabularx"),
        (3, r"\definecolor \addcontentsline"),
    )
    for name in names.split()
}
_WORDS = {
    **dict.fromkeys(
        (r"\par", r"\medskip", r"\bigskip", r"\smallskip", r"\question", r"\framebreak", r"\newpage"),
        PARAGRAPH,
    ),
    **dict.fromkeys(("~", "&", "\\\\", "\\ ", "\\\n", "\\\r", r"\,", r"\;", r"\quad", r"\qquad"), " "),
    **dict.fromkeys((r"\newline", r"\xspace", r"\hfill"), " "),
    **dict.fromkeys((r"\dots", r"\ldots"), "..."),
    **{"\\" + character: character for character in "%$&#_{}"},
}
_OPENS_MATHS = re.compile(rf"\\begin\s*\{{{DISPLAY_ENVIRONMENT}\}}|(?<!\\)\\\[|\$\$|\\(?:equation|align)\b")
_CLOSES_MATHS = re.compile(rf"\\end\s*\{{{DISPLAY_ENVIRONMENT}\}}|\\\]|\$\$")
_INLINE_MATHS = re.compile(r"\{?\s*(?:\\ensuremath.*|\$[^$]+\$\s*\}?(?:\\xspace|\\ )?)", re.S)
_HOLDS_MATHS = re.compile(r"\$|\\[\[(]|\\begin|\\ensuremath|stepcheck")
_COMMENT = re.compile(r"(?<!\\)%")
_OVERLAY = r"<[-+.,|\d ()]+>"


def read_latex(source: Source, builder: Builder, chapters: Chapters) -> None:
    _Reader(source, builder, chapters).read_file()


class _Reader:
    """Reads a file, and at a `depth` above 0 the expansion of a text macro, which has only prose."""

    def __init__(self, source: Source, builder: Builder, chapters: Chapters) -> None:
        self._source = source
        self._builder = builder
        self._chapters = chapters
        self._loader = MacroLoader(builder, chapters, lambda text: read_latex(text, builder, chapters))
        self._groups = Groups(builder)
        self._depth = 0
        self._expanded = 0
        self._title: list[str] | None = None
        self._lists = 0
        begin = _BEGIN_DOCUMENT.search(source.layout)
        self._body = begin.start(1) if begin else None

    @property
    def _in_preamble(self) -> bool:
        return self._chapters.setting.in_preamble

    def read_file(self) -> None:
        self._chapters.setting.in_preamble |= self._body is not None
        self._read(Cursor(self._source.layout))
        self._groups.end_all()
        self._chapters.setting.in_preamble &= self._body is None

    def _read(self, cursor: Cursor) -> None:
        while True:
            start = cursor.position
            found = cursor.search(_EVENT)
            self._prose(cursor.text[start : found.start() if found else None])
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
                    self._chapters.stand_at(self._source, found.start())
                self._command(found[0], found.start(), cursor)

    def _prose(self, text: str) -> None:
        if self._title is not None:
            self._title.append(text)
        elif not self._in_preamble:
            self._builder.prose(text)

    @property
    def _is_shown(self) -> bool:
        """Whether the reader is in the running text, and not in a preamble or a title."""
        return self._title is None and not self._in_preamble

    def _formula(self, cursor: Cursor, start: int, end: int, display: bool) -> None:
        if self._depth:
            self._prose(cursor.text[start:end])
        elif not self._in_preamble:
            self._builder.macros.begin_group()
            formula = self._builder.formula(self._source, start, end, display)
            self._builder.macros.end_group()
            if formula and display:
                self._number(formula)

    def _number(self, formula: Formula) -> None:
        numbering = self._chapters.setting.numbering
        # Only an environment, or a macro for one, can be numbered.
        if numbering.known and not self._source.layout.endswith(("$", r"\["), 0, formula.start):
            with suppress(ExpansionError):
                self._builder.number(formula, numbering.number(formula.tokens(), formula.macros.lookup))
                return
            numbering.known = False

    def _command(self, name: str, start: int, cursor: Cursor) -> None:
        if name in ("$", "$$", r"\[", r"\("):
            self._delimited(name, start, cursor)
        elif name == r"\begin":
            self._begin(cursor.group() or "", start, cursor)
        elif name == r"\end":
            self._end(cursor.group() or "", cursor)
        elif self._groups.obey(name):
            pass
        elif self._loader.obey(name, cursor):
            self._groups.await_argument(cursor, name.lower().startswith((r"\if", r"\@if")))
        elif self._is_shown and self._structure(name, cursor):
            pass
        elif _REFERENCES.fullmatch(name) or name == r"\hyperref":
            self._reference(name, cursor)
        elif name == r"\mathtoolsset":
            self._chapters.setting.numbering.known &= "showonlyrefs" not in (cursor.group() or "")
        elif name in _COUNTERS:
            counter, numbering = cursor.group() or "", self._chapters.setting.numbering
            if name.endswith("stepcounter"):
                numbering.step(counter)
            else:
                numbering.set(counter, cursor.argument() or "", add=name == r"\addtocounter")
        elif name in (r"\verb", r"\lstinline", r"\mintinline"):
            cursor.take(r"\*?(?:\[[^\]\n]*\])?(?:(?:\{[^}\n]*\}){1,2}|(\S)[^\r\n]{0,500}?\1)")
        elif name in (r"\url", r"\href"):
            # In an address, `%` starts no comment.
            cursor.take(r"\{[^{}\r\n]*\}")
        elif name == r"\ensuremath":
            if span := cursor.group_span():
                self._formula(cursor, *span, display=False)
        elif name in _SETTINGS:
            self._skip_settings(name, cursor)
        elif macro := self._builder.macros.lookup(name):
            self._macro(macro, start, cursor)
        else:
            cursor.take(_OVERLAY)
            if MATHS_ONLY.fullmatch(name) and self._is_shown and not self._depth:
                self._builder.unread(self._source, start, f"{name} stands outside any formula")
            if name == "\\\\":
                cursor.take(r"\*?\[[-\d. ]+[a-z]{2}\]")
            self._prose(_WORDS.get(name, ""))
            self._groups.await_argument(cursor, name not in _WORDS)

    def _structure(self, name: str, cursor: Cursor) -> bool:
        """Act on a command that starts or ends a section, a part or an item, and say whether it was one."""
        builder, numbering = self._builder, self._chapters.setting.numbering
        if name in _ITEMS or (name == r"\part" and self._lists):
            cursor.take(_OVERLAY)
            builder.close((r"\item", self._lists))
            self._prose(PARAGRAPH)
            builder.open(Opening(Part.CASE, is_item=True), (r"\item", self._lists))
        elif name in _HEADINGS:
            if not cursor.take(r"\*"):
                self._count_section(name[1:])
            self._heading(_HEADINGS[name], cursor)
            if name in (r"\exercise", r"\problem"):
                builder.open(Opening(Part.EXERCISE))
        elif name == r"\question" and not builder.macros.lookup(name):
            self._prose(PARAGRAPH)
            builder.open(Opening(Part.EXERCISE))
        elif name == r"\frame" and cursor.take(rf"(?:{_OVERLAY})?(?:\[[^\]\n]*\])?\s*\{{"):
            builder.open(Opening(Part.FRAME), name)
            self._groups.begin("{", name)
        elif name in (r"\qed", r"\qedsymbol", r"\QED"):
            builder.end_proof()
        elif name == r"\appendix":
            numbering.begin_appendix()
        elif name in _MATTER:
            numbering.in_front_matter = _MATTER[name]
        else:
            return False
        return True

    def _count_section(self, counter: str) -> None:
        numbering = self._chapters.setting.numbering
        # Without its book, nothing tells which chapter this is.
        if counter == "chapter" and numbering.top != counter:
            numbering.known &= self._body is not None or len(self._chapters.open) > 1
            numbering.use_chapters()
        numbering.step(counter)

    def _reference(self, name: str, cursor: Cursor) -> None:
        cursor.take(r"\*")
        labels = cursor.option() if name == r"\hyperref" else cursor.group()
        if name.endswith("range"):
            labels = f"{labels},{cursor.group()}"
        is_list = name.lower().startswith((r"\c", r"\labelc"))
        for index, label in enumerate((labels or "").split(",") if is_list else [labels or ""]):
            self._prose(" " if index else "")
            if self._is_shown and label.strip():
                self._builder.reference(label)

    def _delimited(self, opener: str, start: int, cursor: Cursor) -> None:
        inside = cursor.position
        closer = find_closer(cursor, opener, inside)
        while closer and _is_commented(cursor.text, inside, closer[0]):
            closer = find_closer(cursor, opener, closer[1])
        display = opener in ("$$", r"\[")
        if closer is None or (swallows_prose if display else crosses_paragraph)(cursor, inside, closer[0]):
            self._unclosed(start, inside)
        else:
            self._formula(cursor, inside, closer[0], display)
            cursor.position = closer[1]

    def _unclosed(self, start: int, end: int) -> None:
        if not self._depth and not self._in_preamble:
            self._builder.unclosed(self._source, start, end)

    def _begin(self, name: str, start: int, cursor: Cursor) -> None:
        defined = self._builder.macros.lookup(rf"\begin{{{name}}}")
        if re.fullmatch(DISPLAY_ENVIRONMENT, name) or (defined and _opens_maths(defined)):
            self._display(start, self._environment_end(name, cursor), cursor)
        elif name == "math":
            if end := self._environment_end(name, cursor):
                self._formula(cursor, cursor.position, end[0], display=False)
                cursor.position = end[1]
        elif _NOT_TEXT.fullmatch(name) or name in self._chapters.setting.hidden:
            self._skip_to(cursor, re.escape(rf"\end{{{name}}}"))
        else:
            self._begin_text(name, defined, cursor)

    def _begin_text(self, name: str, defined: Macro | None, cursor: Cursor) -> None:
        part, label = self._part(name, defined), _LABEL.match(cursor.text, cursor.position)
        if _TITLED.fullmatch(name) or _EXERCISE.fullmatch(name):
            self._heading(FRAME_LEVEL, cursor, name.capitalize() if _EXERCISE.fullmatch(name) else "")
        else:
            self._prose(PARAGRAPH)
        if part and self._is_shown:
            self._builder.open(Opening(part, label[1].strip() if label else None), name)
        elif _BOX.fullmatch(name):
            self._builder.open_box(name)
        if _STATEMENT.fullmatch(name):
            self._prose(name.rstrip("*").capitalize() + ". ")
        elif part is None:
            self._skip_settings(name, cursor)
        if name != "document":
            self._groups.begin(name, name)
        self._lists += bool(_LISTS.fullmatch(name))
        if name == "subequations":
            self._chapters.setting.numbering.begin_subequations()

    def _part(self, name: str, defined: Macro | None) -> Part | None:
        if _TITLED.fullmatch(name):
            return Part.FRAME
        parts = self._chapters.setting.parts
        if name in parts or defined is None:
            return parts.get(name) or part_named(name)
        inner = re.findall(r"\\begin\s*\{([^{}]*)\}", defined.body)
        wrapped = next(filter(None, (parts.get(other) or part_named(other) for other in inner)), None)
        return wrapped or part_led_in(re.sub(r"\\[A-Za-z]+|[{}\[\]]", "", defined.body)) or part_named(name)

    def _end(self, name: str, cursor: Cursor) -> None:
        if name == "document":
            cursor.position = len(cursor.text)
        elif name == "subequations":
            self._chapters.setting.numbering.letters = None
        elif _LISTS.fullmatch(name) and self._lists:
            self._builder.close((r"\item", self._lists))
            self._lists -= 1
        self._groups.end(name)
        self._prose(PARAGRAPH)

    def _environment_end(self, name: str, cursor: Cursor) -> Span | None:
        pattern = rf"\\(?:begin|end)\s*\{{{re.escape(name)}\}}"
        found = cursor.find(pattern, cursor.position)
        while found and _is_commented(cursor.text, cursor.position, found[0]):
            found = cursor.find(pattern, found[1])
        if found and cursor.text.startswith(r"\end", found[0]):
            return found
        return find_end(cursor, name, cursor.position) or (None if found else self._closing_macro(cursor))

    def _display(self, start: int, end: Span | None, cursor: Cursor) -> None:
        if end is None:
            self._unclosed(start, cursor.position)
        else:
            self._formula(cursor, start, end[1], display=True)
            cursor.position = end[1]

    def _closing_macro(self, cursor: Cursor) -> Span | None:
        """The end of a display in a document that abbreviates it, as with `\\be ... \\ee`."""
        for found in re.compile(r"\\end\s*\{[^{}]*\}|\\[A-Za-z]+|\\.").finditer(
            cursor.text, cursor.position, cursor.position + 10_000
        ):
            macro = self._builder.macros.lookup(found[0])
            if _CLOSES_MATHS.search(macro.body if macro else found[0]):
                return found.span()
            if found[0] == r"\begin" and _OPENS_MATHS.match(cursor.text, found.start()):
                break
            if macro and _opens_maths(macro):
                break
        return None

    def _heading(self, level: int, cursor: Cursor, default: str = "") -> None:
        cursor.take(_OVERLAY)
        cursor.option()
        span = cursor.group_span()
        if self._title is not None:
            return
        title = cursor.text[span[0] : span[1]] if span else default
        self._title = []
        self._read_expansion(title)
        words, self._title = "".join(self._title), None
        self._builder.heading(level, words)
        if span and _HOLDS_MATHS.search(title):
            cursor.position = span[0] - 1

    def _macro(self, macro: Macro, start: int, cursor: Cursor) -> None:
        after_name = cursor.position
        arguments = []
        for kind, default in macro.parameters:
            if kind == "required":
                arguments.append(cursor.argument() or "")
            else:
                given = cursor.option() if kind == "optional" else cursor.take(r"\*")
                arguments.append(default if given is None else given)
        body = macro.body.strip()
        if _opens_maths(macro):
            self._display(start, self._closing_macro(cursor), cursor)
        elif _OPENS_MATHS.match(body) or (_INLINE_MATHS.fullmatch(body) and "ref{" not in body):
            self._formula(cursor, start, cursor.position, display=bool(_OPENS_MATHS.match(body)))
        elif macro.primitive:
            self._prose(_WORDS.get(body, ""))
        elif not self._depth and any(map(_HOLDS_MATHS.search, arguments)) and _shows_arguments(macro):
            # Formulas need their own spans, so the arguments are read where they stand.
            cursor.position = after_name
            self._groups.await_argument(cursor, True)
        elif sum(map(len, arguments)) * body.count("#") < limits.EXPANDED_PROSE:
            padded = [*arguments, *[""] * 9]
            self._read_expansion(
                re.sub(r"##|#([1-9])", lambda at: padded[int(at[1]) - 1] if at[1] else "#", body)
            )

    def _read_expansion(self, text: str) -> None:
        # The constant bounds the number of calls, however short their bodies.
        self._expanded += len(text) + 20
        if self._depth < limits.NESTING and self._expanded < limits.EXPANDED_PROSE:
            self._depth += 1
            self._read(Cursor(text))
            self._depth -= 1

    def _skip_settings(self, name: str, cursor: Cursor) -> None:
        cursor.take(r"\*")
        cursor.option()
        for _ in range(_SETTINGS.get(name, 0)):
            cursor.option()
            cursor.argument()

    def _skip_to(self, cursor: Cursor, pattern: str) -> None:
        if end := cursor.find(pattern, cursor.position):
            cursor.position = end[1]
        self._prose(PARAGRAPH)


def _opens_maths(macro: Macro) -> bool:
    opened = _OPENS_MATHS.search(macro.body)
    return opened is not None and not _CLOSES_MATHS.search(macro.body, opened.end())


def _shows_arguments(macro: Macro) -> bool:
    """False for a macro such as `\\newcommand{\\hide}[1]{}`, which comments its argument out."""
    return "#" in macro.body


def _is_commented(text: str, start: int, position: int) -> bool:
    line = re.split(r"[\r\n]", text[max(start, position - 500) : position])[-1]
    return "%" in line and _COMMENT.search(line) is not None
