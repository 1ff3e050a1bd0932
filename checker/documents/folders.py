"""Where to look for the files that a document belongs to."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from checker.documents import limits
from checker.documents.files import is_outside, summary_of
from checker.documents.glancing import TEX_INCLUDE

_WHOLE_DOCUMENT = re.compile(rb"\\documentclass|\\begin\s*\{document\}")
_QUARTO_INCLUDE = re.compile(rb"\{\{<\s*include\s")


def folders_above(path: Path, confined_to: str | None) -> Iterator[Path]:
    """Its own folder and a few above, nearest first, without leaving its repository."""
    for folder in Path(os.path.realpath(path)).parents[: limits.FOLDERS_ABOVE + 1]:
        if is_outside(folder, confined_to):
            return
        yield folder
        if os.access(folder / ".git", os.F_OK):
            return


def root_suffix(path: Path, format: str) -> str | None:
    """The extension of the files that may include this one without its saying so."""
    if format == "latex":
        return ".tex"
    # Quarto leaves out of a site the files whose names start with `_`, so that they can be included.
    is_quarto = path.suffix.lower() == ".qmd" or (format == "markdown" and path.name.startswith("_"))
    return ".qmd" if is_quarto else None


def roots_in(folder: Path, suffix: str, confined_to: str | None) -> list[str]:
    """The names of the files that may be the root of a project, `main` first."""
    try:
        with os.scandir(folder) as entries:
            files = [entry for entry in entries if entry.name.lower().endswith(suffix)]
    except (OSError, ValueError):
        return []
    names = [
        entry.name
        for entry in files
        if not (entry.is_symlink() and is_outside(entry.path, confined_to))
        and summary_of(entry.path, _mark_of_tex_root if suffix == ".tex" else _mark_of_quarto_root)
    ]
    return sorted(names, key=lambda name: (name.lower() != "main" + suffix, name))


def _mark_of_tex_root(data: bytes) -> bytes:
    # Without the zero bytes, the commands of a file in UTF-16 are those of any other.
    found = _WHOLE_DOCUMENT.search(data := data.replace(b"\0", b""))
    return found[0] if found and TEX_INCLUDE.search(data) else b""


def _mark_of_quarto_root(data: bytes) -> bytes:
    found = _QUARTO_INCLUDE.search(data.replace(b"\0", b""))
    return found[0] if found else b""
