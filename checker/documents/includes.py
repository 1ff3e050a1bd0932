"""Definitions, conditionals and includes: all that decides which macros a LaTeX file sees."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from checker.documents.builder import Builder
from checker.documents.chapters import Chapters
from checker.documents.conditions import CHOICES, conditional_test
from checker.documents.cursor import Cursor
from checker.documents.definitions import DEFINER, DEFINERS, Macro, flag, is_global
from checker.documents.files import OutsideError
from checker.documents.model import Source
from checker.documents.parts import part_named, part_titled
from checker.documents.stream import Stream
from checker.documents.tokens import tokenize

VERBATIM = r"(?:[Vv]erbatim\*?|lstlisting|minted|comment|alltt|Sinput|Soutput|pycode|filecontents\*?)"

# These take a folder first, in which the file's own includes are then looked for.
_IMPORTS = (r"\import", r"\inputfrom", r"\includefrom", r"\subimport", r"\subinputfrom", r"\subincludefrom")
# Each of these is a whole document, which TeX reads as a group.
_SUBFILES = (r"\subfile", r"\subfileinclude", r"\includestandalone")
# Each command, and the extension that it implies.
_INCLUDES = {
    **dict.fromkeys((r"\input", r"\include", r"\InputIfFileExists", *_IMPORTS, *_SUBFILES), ".tex"),
    r"\usepackage": ".sty",
    r"\RequirePackage": ".sty",
    r"\documentclass": ".cls",
    r"\LoadClass": ".cls",
}
# Each declares a kind of theorem, with the title in this argument if not in an option.
_THEOREMS = {
    **dict.fromkeys((r"\newtheorem", r"\spnewtheorem", r"\newmdtheoremenv", r"\newtcbtheorem"), True),
    **dict.fromkeys((r"\declaretheorem", r"\newtcolorbox", r"\newmdenv"), False),
}
# Each names an environment, and says whether it is hidden.
_VERSIONS = {
    **dict.fromkeys((r"\excludecomment", r"\excludeversion"), True),
    **dict.fromkeys((r"\includecomment", r"\includeversion", r"\specialcomment"), False),
}
_FOLDERS_SEARCHED = 12
_LONGEST_NAME = 1000
_BOOKS = re.compile(r".*(?:book|report|reprt|memoir|thesis|svmono)")
_TEX_SUFFIXES = frozenset({".tex", ".sty", ".cls", ".def", ".ltx", ".latex", ".tikz"})
_SYSTEM_INPUTS = frozenset({"glyphtounicode", "epsf", "xy", "xypic", "pictex", "amssym", "insbox", "psfig"})
_DIRECTIVE = re.compile(
    rf"\\begin\{{(?P<verbatim>{VERBATIM})\}}|\\[\\%]|%[^\r\n]*|\{{|{DEFINER.pattern}"
    rf"|\\(?:if[A-Za-z@]*|[A-Za-z@]+(?:true|false)|else|fi|endinput|IfFileExists|@ifundefined"
    r"|numberwithin|counterwithin|counterwithout"
    rf"|{'|'.join(name[1:] for name in (*_INCLUDES, *_THEOREMS, *_VERSIONS))})(?![A-Za-z])"
)
_BRANCH_MARK = re.compile(r"(?:\\newif\s*)?\\(?:[A-Za-z@]+|.)|%[^\r\n]*")
# A class or package redefines these for their looks; following it would hide what they mean.
_STANDARD = re.compile(
    r"\\(?:(?:begin|end)\{.*|(?:sub)*section|chapter|part|(?:sub)?paragraph|item|label|(?:eq)?ref|tag"
    r"|frac|sqrt|left|right|vec|text[a-z]*|emph|[a-z]?dots|bf|rm|it|cal|sf|tt|.*size|small|[^A-Za-z])"
)


class MacroLoader:
    """Obeys the commands that change what other commands mean. `read_tex` reads an included text."""

    def __init__(self, builder: Builder, chapters: Chapters, read_tex: Callable[[Source], None]) -> None:
        self._builder = builder
        self._chapters = chapters
        self._read_tex = read_tex
        # For each open conditional, whether its test could be decided.
        self._decided: list[bool] = []

    def obey(self, name: str, cursor: Cursor) -> bool:
        """Carry out the command that `cursor` has just passed, if it is one that bears on macros."""
        macros, setting = self._builder.macros, self._chapters.setting
        if name in DEFINERS:
            globally = is_global(name, cursor.text, cursor.position)
            for defined, macro in DEFINERS[name](cursor, macros.lookup):
                if not self._is_styling(defined, macro):
                    macros.define(defined, macro, globally)
        elif name in _INCLUDES:
            self._include_all(name, cursor)
        elif name in _THEOREMS:
            self._declare_theorem(_THEOREMS[name], cursor)
        elif name in _VERSIONS:
            (setting.hidden.add if _VERSIONS[name] else setting.hidden.discard)(cursor.group() or "")
        elif name in (r"\numberwithin", r"\counterwithin", r"\counterwithout"):
            counter, within = cursor.group(), cursor.group()
            if counter == "equation":
                setting.numbering.within = None if name.endswith("out") else within
        elif name == r"\mathtoolsset":
            setting.numbering.known &= "showonlyrefs" not in (cursor.group() or "")
        elif name in (r"\stepcounter", r"\refstepcounter"):
            setting.numbering.step(cursor.group() or "")
        elif name in (r"\setcounter", r"\addtocounter"):
            setting.numbering.set(cursor.group() or "", cursor.argument() or "", add=name == r"\addtocounter")
        elif name == r"\endinput":
            cursor.position = len(cursor.text)
        elif name == r"\else":
            # Where it cannot be known which branch of the text is printed, both are checked.
            if setting.in_preamble or self._in_package or self._decided[-1:] != [False]:
                self._skip_branch(cursor, (r"\fi",))
                del self._decided[-1:]
        elif name == r"\fi":
            del self._decided[-1:]
        elif test := conditional_test(name, macros.lookup):
            stream = Stream(tokenize(cursor.text[cursor.position : cursor.position + 80], cursor.position))
            holds = test(stream, macros.lookup)
            cursor.position = max(cursor.position, stream.reached)
            if holds is False:
                self._skip_branch(cursor, (r"\else", r"\fi"))
            if holds is not False or cursor.text.endswith(r"\else", 0, cursor.position):
                self._decided.append(holds is not None)
        elif name in CHOICES or name in (r"\IfFileExists", r"\@ifundefined"):
            self._choose(name, cursor)
        elif (switch := re.fullmatch(r"\\(.+)(true|false)", name)) and macros.lookup(rf"\if{switch[1]}"):
            globally = is_global(name, cursor.text, cursor.position)
            macros.define(rf"\if{switch[1]}", flag(switch[2] == "true"), globally)
        else:
            if (
                name.startswith(r"\if")
                and name != r"\iff"
                and not cursor.text.startswith("{", cursor.position)
            ):
                self._decided.append(False)
            return False
        return True

    def _load(self, source: Source) -> None:
        """Take the macros of a package, which has no text."""
        cursor = Cursor(source.layout)
        while found := cursor.search(_DIRECTIVE):
            if found["verbatim"]:
                end = cursor.find(re.escape(rf"\end{{{found['verbatim']}}}"), found.end())
                cursor.position = end[1] if end else len(cursor.text)
            elif found[0][0] == "\\":
                self.obey(found[0], cursor)

    def _declare_theorem(self, has_title: bool, cursor: Cursor) -> None:
        cursor.take(r"\*")
        options, name = cursor.option(), cursor.group() or ""
        options = f"{options},{cursor.option()}"
        named = re.search(r"\b(?:name|title|heading)\s*=([^,]*)", options)
        title = (cursor.group() if has_title else named and named[1]) or ""
        cursor.option()
        if part := part_titled(title) or part_named(name):
            self._chapters.setting.parts[name] = part

    @property
    def _in_package(self) -> bool:
        return any(path.suffix in (".sty", ".cls") for path in self._chapters.open)

    def _is_styling(self, name: str, macro: Macro) -> bool:
        in_package = any(path.suffix in (".sty", ".cls") for path in self._chapters.open[-1:])
        internal = re.search(r"\\[A-Za-z]*@", macro.body) and r"\@ifstar" not in macro.body
        return bool(internal and (in_package or _STANDARD.fullmatch(name)))

    def _skip_branch(self, cursor: Cursor, ends: tuple[str, ...]) -> None:
        depth = 0
        # Without a `\fi` the command was not understood, and nothing should be hidden.
        if cursor.find(r"\\fi(?![A-Za-z])", cursor.position) is None:
            return
        for found in _BRANCH_MARK.finditer(cursor.text, cursor.position):
            name = found[0]
            if name in ends and depth == 0:
                cursor.position = found.end()
                return
            if name == r"\fi":
                depth, cursor.position = depth - 1, found.end()
            elif name.startswith(r"\if") and name != r"\iff" and name not in CHOICES:
                known = conditional_test(name, self._builder.macros.lookup) is not None
                depth += known or not cursor.text.startswith("{", found.end())
        cursor.position = max(cursor.position, found.end())

    def _choose(self, name: str, cursor: Cursor) -> None:
        start = cursor.position
        subject = cursor.group() or ""
        if name == r"\IfFileExists":
            holds: bool | None = self._exists(subject)
        elif name == r"\@ifundefined":
            holds = self._builder.macros.lookup("\\" + subject) is None
        else:
            if name == r"\ifstrequal":
                cursor.group()
            test = Stream(tokenize(cursor.text[start : cursor.position]))
            holds = CHOICES[name](test, self._builder.macros.lookup)
        first = cursor.group_span()
        if first and holds is not False:
            is_text = not (self._chapters.setting.in_preamble or self._in_package)
            if (second := cursor.group_span()) and (holds or not is_text):
                cursor.hide(*second)
            cursor.position = first[0] - 1

    def _include_all(self, command: str, cursor: Cursor) -> None:
        cursor.take(r"\*")
        options = cursor.option() or ""
        folder = cursor.group() or "" if command in _IMPORTS else ""
        names = cursor.group() or cursor.take(r"[\w./-]+") or ""
        numbering = self._chapters.setting.numbering
        if command == r"\documentclass" and _BOOKS.fullmatch(names):
            numbering.use_chapters()
        numbering.known &= "showonlyrefs" not in options and "autonum" not in names
        for name in re.sub(r"%.*", "", names).split(",") if self._chapters.open else ():
            self._include(command, self._expanded(folder), self._expanded(name))
        if command == r"\InputIfFileExists":
            cursor.group(), cursor.group()

    def _include(self, command: str, folder: str, name: str) -> None:
        chapters, suffix = self._chapters, _INCLUDES[command]
        setting, is_text = chapters.setting, suffix == ".tex" and not self._in_package
        name = str(Path(folder, name)) if folder else name
        if re.search(r"[\\#]", name):
            if is_text and not setting.in_preamble and "#" not in name:
                chapters.lose("missing-include", f"{name} was not read: only TeX can work out its name")
            return
        if not name or (suffix != ".tex" and name in setting.packages):
            return
        if suffix != ".tex":
            setting.packages.add(name)
        folders, outer = self._folders(), setting.folders
        if command.startswith(r"\sub"):
            folders.insert(0, chapters.open[-1].parent)
        if command in _IMPORTS:
            setting.folders = (
                *[base / folder for base in dict.fromkeys(folders)][:_FOLDERS_SEARCHED],
                *outer,
            )
        read = partial(self._read_group, command in _SUBFILES) if is_text else self._load
        is_found = chapters.include(_with_suffix(name, suffix), folders, read)
        setting.folders = outer
        if not is_found and _is_local_tex(name, suffix) and command != r"\InputIfFileExists":
            lost = "any macros in it are unknown" if setting.in_preamble else "nothing in it was checked"
            chapters.lose("missing-include", f"{name} was not found, so {lost}")

    def _read_group(self, is_group: bool, source: Source) -> None:
        if is_group:
            self._builder.macros.begin_group()
        self._read_tex(source)
        if is_group:
            self._builder.macros.end_group()

    def _folders(self) -> list[Path]:
        """TeX looks for every include from the folder of the root file."""
        folders = self._chapters.setting.folders
        listed = self._builder.macros.lookup(r"\input@path")
        more = re.findall(r"\{([^{}/][^{}]*)\}", listed.body)[:_FOLDERS_SEARCHED] if listed else []
        return [*folders, self._chapters.open[-1].parent, *(folders[-1] / name for name in more)]

    def _exists(self, name: str) -> bool:
        with suppress(OutsideError):
            name = _with_suffix(self._expanded(name), ".tex")
            return bool(self._chapters.open and self._chapters.locate(name, self._folders()))
        self._chapters.warn("outside-include", f"{name} was not looked for: {OutsideError()}")
        return False

    def _expanded(self, name: str) -> str:
        def body(found: re.Match[str]) -> str:
            macro = self._builder.macros.lookup(found[1])
            return macro.body if macro else found[0]

        for _ in range(3):
            name = re.sub(r"(\\[A-Za-z]+)(?:\{\}| *)", body, name[:_LONGEST_NAME])
        return name.strip().strip('"')


def _with_suffix(name: str, suffix: str) -> str:
    return name if Path(name).suffix.lower() in _TEX_SUFFIXES else name + suffix


def _is_local_tex(name: str, suffix: str) -> bool:
    """False for what a TeX installation provides, and for a drawing or a table of data."""
    local = "/" in name or (suffix == ".tex" and Path(name).stem not in _SYSTEM_INPUTS)
    return local and Path(name).suffix.lower() in ("", *_TEX_SUFFIXES)
