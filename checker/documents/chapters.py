"""Following an include, in any format, and keeping what the included file inherits."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from checker.documents import limits
from checker.documents.builder import Builder
from checker.documents.decoding import BYTE_ORDER_MARK, decode
from checker.documents.files import OutsideError, same_file
from checker.documents.macros import Macros
from checker.documents.model import DocumentError, Part, Source
from checker.documents.numbering import Numbering
from checker.findings import Place, Remark

_MACRO_FILES = frozenset({".sty", ".cls", ".def", ".tikz"})


@dataclass
class Setting:
    """What a file takes over from the text before it, apart from macros."""

    # Where an include is looked for, before the folder of the file that names it.
    folders: tuple[Path, ...] = ()
    packages: set[str] = field(default_factory=set)
    # The environments that `\newtheorem` has declared.
    parts: dict[str, Part] = field(default_factory=dict)
    # Those that print nothing.
    hidden: set[str] = field(default_factory=set)
    numbering: Numbering = field(default_factory=Numbering)
    in_preamble: bool = False
    # What went wrong with the includes of the preamble, which costs every chapter its macros.
    troubles: tuple[Remark, ...] = ()

    def copy(self) -> "Setting":
        return replace(
            self,
            packages=set(self.packages),
            parts=dict(self.parts),
            hidden=set(self.hidden),
            numbering=self.numbering.copy(),
        )


@dataclass
class Entry:
    """The place in a project at which a file is first included."""

    path: Path
    # The files through which it is included, the root first.
    above: tuple[Path, ...]
    macros: Macros
    setting: Setting
    # How many blocks come before it, and how many files had been consulted.
    blocks: int
    consulted: int
    # It has formulas, and so a report of its own.
    is_chapter: bool = False


class Chapters:
    """Without a path, includes are not followed."""

    def __init__(self, builder: Builder, path: Path | None) -> None:
        self._builder = builder
        self.setting = Setting((path.parent,) if path else ())
        self.open: list[Path] = [path] if path else []
        # By real path.
        self.entries: dict[str, Entry] = {}
        # Where the reader stands in the innermost open file.
        self._position = Source(""), 0
        self._followed = 0
        self.characters_read = 0

    def stand_at(self, source: Source, offset: int) -> None:
        self._position = source, offset

    @property
    def _place(self) -> Place:
        return self._position[0].place(self._position[1])

    def locate(self, name: str, folders: Iterable[Path]) -> Path | None:
        """Raises `OutsideError` if the file may be where it must not be looked for."""
        if Path(name).is_absolute() or "\0" in name:
            return None
        refusal = None
        for folder in dict.fromkeys(folders):
            try:
                if self._builder.files.exists(path := tidy_path(folder / name)):
                    return path
            except OutsideError as error:
                refusal = error
        if refusal:
            raise refusal
        return None

    def include(self, name: str, folders: Iterable[Path], read: Callable[[Source], None]) -> bool:
        """Read the file that a reader has found named. False if it is missing, which the reader reports."""
        try:
            path = self.locate(name, folders)
        except OutsideError as error:
            self.lose("outside-include", f"{name} was not read: {error}")
            return True
        if path:
            self.follow(path, read)
        elif Path(name).is_absolute():
            self.lose("missing-include", f"{name} was not read: only relative paths are followed")
        return bool(path) or Path(name).is_absolute()

    def follow(self, path: Path, read: Callable[[Source], None]) -> None:
        self._followed += 1
        if any(same_file(path, opened) for opened in self.open):
            self.warn("include-limit", f"{path.name} includes itself; it was read once")
        elif len(self.open) > limits.NESTING or self._followed > limits.INCLUDES:
            limit = f"{limits.NESTING} deep and {limits.INCLUDES:,} in all"
            self.lose("include-limit", f"{path.name} was not read: includes are limited to {limit}")
        elif self.characters_read > limits.PROJECT_CHARACTERS:
            limit = f"{limits.PROJECT_CHARACTERS // 1_000_000} million characters"
            self.lose("include-limit", f"{path.name} was not read: a project is limited to {limit}")
        elif (text := self._text(path)) is not None:
            self.characters_read += len(text)
            self._read(path, Source(text, path=str(path)), read)

    def warn(self, code: str, message: str) -> None:
        self._builder.warn(code, message, self._place)
        if self.setting.in_preamble and len(self.setting.troubles) < limits.WARNINGS_OF_A_KIND:
            self.setting.troubles += (Remark(code, f"in {self.open[-1].name}: {message}"),)

    def lose(self, code: str, message: str) -> None:
        """Report a file that was not read. It may have held numbered equations."""
        self.setting.numbering.known &= self.setting.in_preamble
        self.warn(code, message)

    def _text(self, path: Path) -> str | None:
        encoding = self._builder.options.encoding
        try:
            data = self._builder.files.read(path)
        except DocumentError as error:
            self.lose("missing-include", f"{path.name} was not read: {error}")
            return None
        try:
            return decode(data, encoding)
        except DocumentError as error:
            self.lose("unreadable-include", f"{path.name} cannot be decoded: {error}")
            # An accent in a comment, in another encoding, should not cost the macros.
            return data.decode(encoding, "replace").removeprefix(BYTE_ORDER_MARK)

    def _read(self, path: Path, source: Source, read: Callable[[Source], None]) -> None:
        builder, position = self._builder, self._position
        with builder.including(source) as file:
            counts = len(builder.blocks), len(builder.files.consulted)
            entry = Entry(path, tuple(self.open), builder.macros.current, self.setting.copy(), *counts)
            entry = self.entries.setdefault(os.path.realpath(path), entry)
            self.open.append(path)
            read(source)
            self.open.pop()
        self._position = position
        entry.is_chapter |= file.has_maths and path.suffix.lower() not in _MACRO_FILES
        for remark in () if entry.is_chapter else file.warnings:
            where = "" if remark.message.startswith("in ") else f"in {path.name}: "
            builder.warn(remark.code, where + remark.message, self._place)


def tidy_path(path: Path) -> Path:
    """Without `..`, unless a link makes that another file."""
    if ".." not in path.parts:
        return path
    plain = Path(os.path.normpath(path))
    return plain if same_file(plain, path) else path
