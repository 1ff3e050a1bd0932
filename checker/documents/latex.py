"""LaTeX documents."""

import re
from pathlib import Path

from checker.documents import limits
from checker.documents.builder import FRAME_LEVEL, PARAGRAPH, Builder
from checker.documents.cursor import Cursor, Span
from checker.documents.definitions import Macro
from checker.documents.delimiters import (
    DISPLAY_ENVIRONMENT,
    crosses_paragraph,
    find_closer,
    find_end,
    swallows_prose,
)
from checker.documents.includes import VERBATIM, MacroLoader
from checker.documents.model import Source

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
_REFERENCES = frozenset({r"\eqref", r"\ref", r"\cref", r"\Cref", r"\autoref", r"\vref"})
# Commands and environments, with the number of their arguments that are not prose.
_SETTINGS = {
    name: count
    for count, names in (
        (1, r"\label \cite \citep \citet \pageref \includegraphics \lstinputlisting \index"),
        (1, r"\vspace \hspace \color \textcolor \colorbox \scalebox \raisebox \parbox \cline \graphicspath"),
        (1, r"\bibliography \bibliographystyle \pagestyle \thispagestyle \tikzset \lstset \hypersetup"),
        (1, r"\refstepcounter \stepcounter \newcounter minipage tabular longtable column multicols"),
        (2, r"\setlength \addtolength \setcounter \addtocounter \newtheorem \resizebox \rule \fontsize"),
        (2, r"\multicolumn \multirow wrapfigure tabularx"),
        (3, r"\definecolor \addcontentsline"),
    )
    for name in names.split()
}
_WORDS = {
    **dict.fromkeys((r"\item", r"\par", r"\question", r"\framebreak", r"\newpage"), PARAGRAPH),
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


def read_latex(source: Source, builder: Builder, path: Path | None, encoding: str) -> None:
    loader = MacroLoader(builder, path, encoding)
    loader.load_root(source.layout)
    loader.report(source.place(0))
    reader = _Reader(source, builder, loader)
    if preamble := re.search(r"(?<![^\r\n])[ \t]*\\begin\s*\{document\}", source.layout):
        reader.prose_starts = preamble.start()
    reader.read(Cursor(source.layout))


class _Reader:
    """Reads the file, and at a `depth` above 0 the expansion of a text macro, which has only prose."""

    def __init__(self, source: Source, builder: Builder, loader: MacroLoader) -> None:
        self.prose_starts = 0
        self._source = source
        self._builder = builder
        self._loader = loader
        self._depth = 0
        self._expanded = 0
        self._in_preamble = False
        self._title: list[str] | None = None

    def read(self, cursor: Cursor) -> None:
        while True:
            start = cursor.position
            found = cursor.search(_EVENT)
            self._prose(cursor.text[start : found.start() if found else None])
            if found is None:
                return
            if not self._depth:
                self._in_preamble = found.start() < self.prose_starts
            if found["comment"]:
                if not self._depth:
                    self._builder.comment(self._source, *found.span("comment"))
            elif found["chunk"]:
                self._skip_to(cursor, r"[\r\n]@")
            elif found[0] not in "{}":
                self._command(found[0], found.start(), cursor)
            if self._loader.has_warnings and not self._depth:
                self._loader.report(self._source.place(found.start()))

    def _prose(self, text: str) -> None:
        if self._title is not None:
            self._title.append(text)
        elif not self._in_preamble:
            self._builder.prose(text)

    def _formula(self, cursor: Cursor, start: int, end: int, display: bool) -> None:
        if self._depth:
            self._prose(cursor.text[start:end])
        elif not self._in_preamble:
            self._builder.formula(self._source, start, end, display)

    def _command(self, name: str, start: int, cursor: Cursor) -> None:
        if name in ("$", "$$", r"\[", r"\("):
            self._delimited(name, start, cursor)
        elif name == r"\begin":
            self._begin(cursor.group() or "", start, cursor)
        elif name == r"\end":
            if cursor.group() == "document":
                cursor.position = len(cursor.text)
            self._prose(PARAGRAPH)
        elif self._loader.obey(name, cursor):
            pass
        elif name in _HEADINGS and not self._in_preamble:
            cursor.take(r"\*")
            self._heading(_HEADINGS[name], cursor)
        elif name in _REFERENCES:
            self._prose(
                " ".join(rf"\eqref{{{label.strip()}}}" for label in (cursor.group() or "").split(","))
            )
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
            if name == "\\\\":
                cursor.take(r"\*?\[[-\d. ]+[a-z]{2}\]")
            self._prose(_WORDS.get(name, ""))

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
        elif _NOT_TEXT.fullmatch(name):
            self._skip_to(cursor, re.escape(rf"\end{{{name}}}"))
        elif _TITLED.fullmatch(name) or _EXERCISE.fullmatch(name):
            self._heading(FRAME_LEVEL, cursor, name.capitalize() if _EXERCISE.fullmatch(name) else "")
        else:
            self._prose(PARAGRAPH)
            if _STATEMENT.fullmatch(name):
                self._prose(name.rstrip("*").capitalize() + ". ")
            else:
                self._skip_settings(name, cursor)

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
            cursor.position = span[0]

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
            self.read(Cursor(text))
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
