"""Definitions, conditionals and includes: all that decides which macros a LaTeX file sees."""

import os
import re
from pathlib import Path

from checker.documents import limits
from checker.documents.builder import Builder
from checker.documents.conditions import CHOICES, conditional_test
from checker.documents.cursor import Cursor
from checker.documents.decoding import read_bytes
from checker.documents.definitions import DEFINER, DEFINERS, Macro, flag
from checker.documents.folders import folders_above
from checker.documents.model import DocumentError
from checker.documents.stream import Stream
from checker.documents.tokens import tokenize
from checker.findings import Place

VERBATIM = r"(?:[Vv]erbatim\*?|lstlisting|minted|comment|alltt|Sinput|Soutput|pycode|filecontents\*?)"

# Each command, and the extension that it implies.
_INCLUDES = {
    r"\input": ".tex",
    r"\include": ".tex",
    r"\subfile": ".tex",
    r"\import": ".tex",
    r"\subimport": ".tex",
    r"\usepackage": ".sty",
    r"\RequirePackage": ".sty",
    r"\documentclass": ".cls",
    r"\LoadClass": ".cls",
}
_TEX_SUFFIXES = frozenset({".tex", ".sty", ".cls", ".def", ".ltx", ".latex", ".tikz"})
_SYSTEM_INPUTS = frozenset({"glyphtounicode", "epsf", "xy", "xypic", "pictex", "amssym", "insbox", "psfig"})
_DIRECTIVE = re.compile(
    rf"\\begin\{{(?P<verbatim>{VERBATIM}|document)\}}|\\[\\%]|%[^\r\n]*|\{{|{DEFINER.pattern}"
    rf"|\\(?:if[A-Za-z@]*|[A-Za-z@]+(?:true|false)|else|fi|endinput|IfFileExists|@ifundefined"
    rf"|{'|'.join(name[1:] for name in _INCLUDES)})(?![A-Za-z])"
)
_BRANCH_MARK = re.compile(r"(?:\\newif\s*)?\\(?:[A-Za-z@]+|.)|%[^\r\n]*")
_ROOT_COMMENT = re.compile(r"^%+ *!\s*TEX +root *= *(.*\S)|^\\documentclass\[(.*)\]\{subfiles\}", re.I | re.M)
_DOCUMENT_CLASS = re.compile(r"^[ \t]*\\documentclass", re.M)
# A class or package redefines these for their looks; following it would hide what they mean.
_STANDARD = re.compile(
    r"\\(?:(?:begin|end)\{.*|(?:sub)*section|chapter|part|(?:sub)?paragraph|item|label|(?:eq)?ref|tag"
    r"|frac|sqrt|left|right|vec|text[a-z]*|emph|[a-z]?dots|bf|rm|it|cal|sf|tt|.*size|small|[^A-Za-z])"
)


class _ChapterReached(Exception):
    """The root file has come to the include of the file being checked."""


class MacroLoader:
    """Obeys the commands that change the macros. Without a path, includes are not followed."""

    def __init__(self, builder: Builder, path: Path | None, encoding: str) -> None:
        self._builder = builder
        self._encoding = encoding
        self._path = path
        # TeX looks for every include from the folder of the root file.
        self._root_folder = path.parent if path else Path()
        self._open: list[Path] = [path] if path else []
        self._includes = 0
        self._packages: set[str] = set()
        self._in_root = self._past_preamble = False
        self._warnings: list[tuple[str, str]] = []

    def obey(self, name: str, cursor: Cursor) -> bool:
        """Carry out the command that `cursor` has just passed, if it is one that bears on macros."""
        macros = self._builder.macros
        if name in DEFINERS:
            for defined, macro in DEFINERS[name](cursor, macros.lookup):
                if not self._is_styling(defined, macro):
                    macros.define(defined, macro)
        elif name in _INCLUDES:
            self._include_all(name, cursor)
        elif name == r"\endinput":
            cursor.position = len(cursor.text)
        elif name == r"\else":
            self._skip_branch(cursor, (r"\fi",))
        elif test := conditional_test(name, macros.lookup):
            stream = Stream(tokenize(cursor.text[cursor.position : cursor.position + 80], cursor.position))
            holds = test(stream, macros.lookup)
            cursor.position = max(cursor.position, stream.reached)
            if holds is False:
                self._skip_branch(cursor, (r"\else", r"\fi"))
        elif name in CHOICES or name in (r"\IfFileExists", r"\@ifundefined"):
            self._choose(name, cursor)
        elif (switch := re.fullmatch(r"\\(.+)(true|false)", name)) and macros.lookup(rf"\if{switch[1]}"):
            macros.define(rf"\if{switch[1]}", flag(switch[2] == "true"))
        else:
            return name == r"\fi"
        return True

    def report(self, place: Place) -> None:
        """Give the warnings since the last call a place in the file being checked."""
        for code, message in self._warnings:
            self._builder.warn(code, message, place)
        self._warnings.clear()

    @property
    def has_warnings(self) -> bool:
        return bool(self._warnings)

    def load(self, text: str) -> None:
        """Take the macros of a text whose formulas are not wanted."""
        cursor = Cursor(text)
        while found := cursor.search(_DIRECTIVE):
            if found["verbatim"] == "document":
                self._past_preamble = self._in_root
            elif found["verbatim"]:
                end = cursor.find(re.escape(rf"\end{{{found['verbatim']}}}"), found.end())
                cursor.position = end[1] if end else len(text)
            elif found[0][0] == "\\":
                self.obey(found[0], cursor)

    def load_root(self, text: str) -> None:
        """For a chapter, take the macros that its root file defines before including it."""
        if self._path is None:
            return
        if named := _ROOT_COMMENT.search(text[:2000]):
            name = named[1] or named[2]
            if root := self._locate(name, ".tex"):
                self._follow_root(root)
                return
            self._warn("missing-include", f"the root file {name} was not found, so its macros are unknown")
        if _DOCUMENT_CLASS.search(text):
            return
        warnings = self._warnings[:]
        for root in _tex_files_near(self._path):
            if _DOCUMENT_CLASS.search(self._read(root) or ""):
                if self._follow_root(root):
                    return
                self._builder.reset_macros()
                self._packages.clear()
            self._root_folder, self._warnings = self._path.parent, warnings[:]

    def _follow_root(self, root: Path) -> bool:
        chapter, self._open = self._open, []
        self._root_folder, self._in_root = root.parent, True
        try:
            self._load_file(root)
        except _ChapterReached:
            return True
        finally:
            self._open, self._includes = chapter, 0
            self._in_root = self._past_preamble = False
        return False

    def _is_styling(self, name: str, macro: Macro) -> bool:
        in_package = bool(self._open) and self._open[-1].suffix in (".sty", ".cls")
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
            holds: bool | None = self._locate(subject, ".tex") is not None
        elif name == r"\@ifundefined":
            holds = self._builder.macros.lookup("\\" + subject) is None
        else:
            if name == r"\ifstrequal":
                cursor.group()
            test = Stream(tokenize(cursor.text[start : cursor.position]))
            holds = CHOICES[name](test, self._builder.macros.lookup)
        first = cursor.group_span()
        if first and holds is not False:
            if second := cursor.group_span():
                cursor.hide(*second)
            cursor.position = first[0]

    def _include_all(self, command: str, cursor: Cursor) -> None:
        cursor.option()
        folder = cursor.group() or "" if command.endswith("import") else ""
        names = cursor.group() or cursor.take(r"[\w./-]+") or ""
        suffix = _INCLUDES[command]
        for name in re.sub(r"%.*", "", names).split(",") if self._path else ():
            self._include(os.path.join(folder, name.strip().strip('"')), suffix)  # noqa: PTH118

    def _include(self, name: str, suffix: str) -> None:
        name = re.sub(r"\\[A-Za-z]+", self._path_macro, name)
        if not name or re.search(r"[\\#]", name) or (suffix != ".tex" and name in self._packages):
            return
        if suffix != ".tex":
            self._packages.add(name)
        if path := self._locate(name, suffix):
            self._load_file(path)
        elif Path(name).is_absolute():
            self._warn("missing-include", f"{name} was not read: only relative paths are followed")
        elif _is_local_tex(name, suffix):
            self._warn("missing-include", f"{name} was not found, so any macros in it are unknown")

    def _path_macro(self, found: re.Match[str]) -> str:
        macro = self._builder.macros.lookup(found[0])
        return macro.body if macro else found[0]

    def _locate(self, name: str, suffix: str) -> Path | None:
        if not self._open or Path(name).is_absolute() or "\0" in name:
            return None
        name += "" if Path(name).suffix.lower() in _TEX_SUFFIXES else suffix
        for folder in dict.fromkeys((self._root_folder, self._open[-1].parent)):
            path = folder / name
            self._builder.dependencies[str(path)] = None
            # Unlike `Path.is_file`, this does not raise on a name that is too long.
            if os.path.isfile(path):  # noqa: PTH113
                return path
        return None

    def _load_file(self, path: Path) -> None:
        if self._in_root and self._path and _same_file(path, self._path):
            raise _ChapterReached
        self._includes += 1
        if any(_same_file(path, opened) for opened in self._open):
            self._warn("include-limit", f"{path.name} includes itself; it was read once")
        elif len(self._open) > limits.NESTING or self._includes > limits.INCLUDES:
            limit = f"{limits.NESTING} deep and {limits.INCLUDES:,} in all"
            self._warn("include-limit", f"{path.name} was not read: includes are limited to {limit}")
        elif text := self._read(path):
            self._open.append(path)
            self.load(text)
            self._open.pop()

    def _read(self, path: Path) -> str | None:
        self._builder.dependencies[str(path)] = None
        try:
            # An accent in a comment, in another encoding, should not cost the macros.
            return read_bytes(path).decode(self._encoding, "replace").removeprefix("\ufeff")
        except DocumentError as error:
            self._warn("missing-include", f"{path.name} was not read: {error}")
            return None

    def _warn(self, code: str, message: str) -> None:
        # The other chapters of a book are not this one's concern.
        if not self._past_preamble:
            including = self._open[-1:] if self._in_root or len(self._open) > 1 else []
            self._warnings.append((code, "".join(f"in {path.name}: " for path in including) + message))


def _is_local_tex(name: str, suffix: str) -> bool:
    """False for what a TeX installation provides, and for a drawing or a table of data."""
    local = "/" in name or (suffix == ".tex" and Path(name).stem not in _SYSTEM_INPUTS)
    return local and Path(name).suffix.lower() in ("", *_TEX_SUFFIXES)


def _tex_files_near(chapter: Path) -> list[Path]:
    files = [path for folder in folders_above(chapter) for path in sorted(folder.glob("*.[tT][eE][xX]"))]
    return [path for path in files[: limits.INCLUDES] if not _same_file(path, chapter)]


def _same_file(first: Path, second: Path) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)
