"""The paths on a command line to the documents that they stand for."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from os.path import exists, isdir, isfile, realpath
from pathlib import Path

from checker.documents import SUFFIXES, chapters_of
from checker.documents.files import is_outside
from checker.running.config import Settings
from checker.running.patterns import Patterns, absolute

# Most .txt files in a repository are licences, requirements or data: a walk needs `include` to take them.
_ONLY_ON_REQUEST = frozenset({".txt"})
# Other people's files, and generated copies of the notes.
_SKIPPED_FOLDERS = frozenset(
    {"node_modules", "site-packages", "venv", "__pycache__", "_build", "_site", "_book", "_freeze"}
)


def find_documents(
    paths: Iterable[str], settings: Settings, *, force_exclude: bool = False, chapters: bool = True
) -> list[str]:
    """Each document once, spelt from the path that led to it. The chapters of a root file follow it.

    A path that is missing or refused is kept, so that it is reported in its turn.
    """
    found: dict[str, str] = {}
    for given in paths:
        where = absolute(given)
        if _is_refused(where, settings):
            found.setdefault(str(where), given)
            continue
        is_folder = isdir(given)
        if force_exclude and _is_left_out(where, settings, is_folder):
            continue
        walked = (
            _walk(Path(given), where, _ignores_above(where, settings), settings) if is_folder else [given]
        )
        for path in walked:
            found.setdefault(
                str(absolute(path)) if _is_refused(path, settings) else realpath(path), str(path)
            )
    return _with_chapters(found, settings) if chapters else list(found.values())


def _with_chapters(found: dict[str, str], settings: Settings) -> list[str]:
    """Notes in `settings` the root of each chapter, since it may lie where the chapter would not look."""
    listed: dict[str, str] = {}
    roots: dict[str, str] = {}
    for real, name in found.items():
        listed.setdefault(real, name)
        if real in roots or _is_refused(name, settings):
            continue
        options = settings.options_for(absolute(name))
        try:
            root, chapters = chapters_of(Path(name), options)
        except Exception:
            continue  # The same fault is met and reported when the file is checked, at the cost of it alone.
        inside = {realpath(chapter): chapter for chapter in chapters}
        for key, chapter in inside.items():
            # The first root has it, unless that is itself a chapter of this one.
            if key not in roots or realpath(roots[key]) in inside:
                roots[key] = str(root)
            if not settings.excludes(absolute(chapter)):
                listed.setdefault(key, found.get(key, str(chapter)))
    settings.roots |= {absolute(listed[key]): root for key, root in roots.items() if key in listed}
    return list(listed.values())


def _is_refused(path: str | Path, settings: Settings) -> bool:
    return is_outside(path, str(settings.confined_to) if settings.confined_to else None)


def repository_root(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if exists(folder / ".git")), None)


def _is_left_out(path: Path, settings: Settings, is_folder: bool) -> bool:
    return settings.excludes(path, is_folder=is_folder) or not (is_folder or _is_wanted(path, settings))


def _is_wanted(path: Path, settings: Settings) -> bool:
    suffix, include = path.suffix.lower(), settings.config_in(path.parent).include
    return suffix in SUFFIXES and bool(include.match(path) if include else suffix not in _ONLY_ON_REQUEST)


def _walk(shown: Path, folder: Path, ignores: list[Patterns], settings: Settings) -> Iterator[Path]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield shown  # Reading it as a document reports the cause.
        return
    ignores = [*_read_ignores(folder / ".gitignore", folder, settings), *ignores]
    for entry in entries:
        path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
        if entry.name.startswith(".") or (is_folder and entry.name in _SKIPPED_FOLDERS):
            continue
        # The nearest .gitignore that has an opinion decides.
        opinions = (patterns.match(path, is_folder=is_folder) for patterns in ignores)
        if next((ignored for ignored in opinions if ignored is not None), False):
            continue
        if _is_left_out(path, settings, is_folder):
            continue
        if is_folder:
            yield from _walk(shown / entry.name, path, ignores, settings)
        elif (entry.is_symlink() and _is_refused(path, settings)) or isfile(path):
            yield shown / entry.name


def _ignores_above(folder: Path, settings: Settings) -> list[Patterns]:
    """Nearest first. None apply inside an ignored folder that was asked for by name."""
    root = repository_root(folder)
    if root is None:
        return []
    files = [(above / ".gitignore", above) for above in folder.parents if above.is_relative_to(root)]
    files.append((root / ".git" / "info" / "exclude", root))
    ignores = [patterns for file, base in files for patterns in _read_ignores(file, base, settings)]
    return [patterns for patterns in ignores if not patterns.match(folder, is_folder=True)]


def _read_ignores(file: Path, folder: Path, settings: Settings) -> list[Patterns]:
    if _is_refused(file, settings):
        return []
    try:
        lines = file.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines()
    except OSError:
        return []
    valid = []
    for line in lines:
        with suppress(ValueError):  # git skips a malformed line too.
            Patterns(folder, [line])
            valid.append(line)
    return [Patterns(folder, valid)]
