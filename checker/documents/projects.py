"""A root file with all that it includes, read once in a process for all its chapters."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from checker.documents import limits
from checker.documents.builder import Builder
from checker.documents.chapters import Chapters, Entry, tidy_path
from checker.documents.decoding import decode
from checker.documents.files import Files, OutsideError, same_file
from checker.documents.folders import folders_above, root_suffix, roots_in
from checker.documents.formats import format_of
from checker.documents.macros import MacroTable
from checker.documents.model import Block, DocumentError, Source
from checker.documents.readers import read_source, start_afresh
from checker.findings import Place
from checker.options import Options

_ROOT_COMMENT = re.compile(
    r"^%+ *!\s*TEX +root *= *([^\r\n]*\S)|^[ \t]*\\documentclass\s*\[([^\]]*)\]\s*\{subfiles\}", re.I | re.M
)
_DOCUMENT_CLASS = re.compile(r"(?<![^\r\n])[ \t]*\\documentclass")


@dataclass(frozen=True)
class Project:
    root: Path
    blocks: tuple[Block, ...]
    # By real path, in the order of inclusion.
    entries: dict[str, Entry]
    files: Files
    # What a file gets that names this root, but is not included by it.
    end: Entry


_PROJECTS: dict[tuple[Path, str, Options], Project] = {}


def project_of(root: Path, options: Options) -> Project:
    key = (root, os.path.realpath(root), replace(options, quick=False, facts=(), root=None))
    project = _PROJECTS.get(key)
    if project is None or not project.files.are_unchanged():
        if len(_PROJECTS) > limits.PROJECTS_REMEMBERED:
            _PROJECTS.clear()
        project = _PROJECTS[key] = _read_project(root, options)
    return project


def _read_project(root: Path, options: Options) -> Project:
    builder = Builder(options)
    chapters = Chapters(builder, None)
    chapters.setting.folders = (root.parent,)
    start_afresh(root, format_of(root), builder)

    def read(source: Source) -> None:
        read_source(source, format_of(root), builder, chapters)

    chapters.follow(root, read)
    chapters.entries.pop(os.path.realpath(root), None)
    chapters.setting.numbering.known = False
    end = Entry(root, (), builder.macros.current, chapters.setting, 0, len(builder.files.consulted))
    return Project(root, tuple(builder.blocks), chapters.entries, builder.files, end)


def begin(path: Path, source: Source, format: str, builder: Builder, chapters: Chapters) -> None:
    """Put in force what comes before a file in its project, if it has one."""
    found = _place_of(path, source.layout, format, builder)
    if found is None:
        start_afresh(path, format, builder)
        return
    project, entry = found
    builder.macros = MacroTable(entry.macros)
    builder.blocks += project.blocks[: entry.blocks]
    builder.files.consulted |= islice(project.files.consulted.items(), entry.consulted)
    # A file of macros that is checked for itself is read as any other.
    chapters.setting = replace(entry.setting.copy(), in_preamble=False)
    chapters.open[:0] = entry.above
    for remark in entry.setting.troubles:
        builder.warn(remark.code, remark.message, Place(1, 1))


def chapters_under(path: Path, options: Options) -> tuple[Path, list[Path]]:
    """The root of a file's project, and the files with formulas that it includes at any depth."""
    builder = Builder(options)
    text = decode(builder.files.read(path), options.encoding)
    project, entry = _place_of(path, text, format_of(path), builder) or (None, None)
    if project is None or entry is project.end:
        project = project_of(path, options)
    return project.root, [
        entry.path
        for entry in project.entries.values()
        if entry.is_chapter and (project.root == path or any(same_file(path, up) for up in entry.above))
    ]


def _place_of(path: Path, text: str, format: str, builder: Builder) -> tuple[Project, Entry] | None:
    for root, is_named in _possible_roots(path, text, format, builder):
        if not same_file(root, path):
            project = project_of(root, builder.options)
            if entry := project.entries.get(os.path.realpath(path), project.end if is_named else None):
                return project, entry
            # A change to any of these may bring the file into the project.
            builder.files.consulted |= project.files.consulted
    return None


def _possible_roots(path: Path, text: str, format: str, builder: Builder) -> Iterator[tuple[Path, bool]]:
    """Each with whether the file itself names it."""
    options = builder.options
    if options.root:
        yield Path(options.root), False
    if format == "latex" and (named := _ROOT_COMMENT.search(text[:2000])):
        yield from _named_root(path, (named[1] or named[2]).strip(), builder)
    suffix = root_suffix(path, format)
    if suffix is None or (format == "latex" and _DOCUMENT_CLASS.search(text)):
        return
    roots = (
        folder / name
        for folder in folders_above(path, options.confined_to)
        for name in roots_in(folder, suffix, options.confined_to)
    )
    for root in islice(roots, limits.PROJECTS_REMEMBERED):
        yield (root if path.is_absolute() else Path(os.path.relpath(root))), False


def _named_root(path: Path, name: str, builder: Builder) -> Iterator[tuple[Path, bool]]:
    code, problem = "missing-include", "was not found, so its macros are unknown"
    if not Path(name).is_absolute() and "\0" not in name:
        root = tidy_path(path.parent / (name if format_of(Path(name)) == "latex" else name + ".tex"))
        try:
            if builder.files.exists(root):
                decode(builder.files.read(root), builder.options.encoding)
                yield root, True
                return
        except OutsideError as error:
            code, problem = "outside-include", f"was not read: {error}"
        except DocumentError as error:
            builder.warn("unreadable-include", f"the root file {name}: {error}", Place(1, 1))
            yield root, True
            return
    builder.warn(code, f"the root file {name} {problem}", Place(1, 1))
