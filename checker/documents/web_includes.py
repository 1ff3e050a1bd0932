"""The includes of Quarto, MyST, R Markdown and reStructuredText."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from checker.documents.builder import Builder
from checker.documents.chapters import Chapters
from checker.documents.folders import folders_above
from checker.documents.formats import SUFFIXES, format_of
from checker.documents.model import Source

PARTLY_INCLUDED = "an include of part of a file is not followed"
_SITE_ROOTS = ("_quarto.yml", "_quarto.yaml", "conf.py", "_config.yml", "myst.yml")


def include_page(
    name: str,
    format: str,
    builder: Builder,
    chapters: Chapters,
    read: Callable[[Source, Builder, Chapters], None],
) -> None:
    """A file in the format of the page is a chapter of it. Of any other, only the macros are taken."""
    name = name.strip().strip("\"'")
    suffix = Path(name).suffix.lower()
    if not chapters.open or suffix not in (*SUFFIXES, ".sty", ".inc") or suffix == ".ipynb":
        return
    folders = [*chapters.setting.folders, chapters.open[-1].parent]
    if name.startswith("/"):
        # It counts from the folder of the site.
        name, folders = name.lstrip("/"), _site_folders(folders[0], builder)

    def read_included(source: Source) -> None:
        if suffix != ".sty" and format_of(Path(name)) == format:
            read(source, builder, chapters)
        elif "=" in re.sub(r"%.*", "", builder.macros.learn(source.text)):
            chapters.stand_at(source, 0)
            chapters.warn("unread-maths", "only its macros were read; check it as a file of its own")

    if not chapters.include(name, folders, read_included):
        chapters.lose("missing-include", f"{name} was not found, so nothing in it was checked")


def _site_folders(start: Path, builder: Builder) -> list[Path]:
    for steps, folder in enumerate(folders_above(start / "page", builder.options.confined_to)):
        if any(os.path.lexists(folder / name) for name in _SITE_ROOTS):
            return [start.joinpath(*[".."] * steps)]
    return [start]
