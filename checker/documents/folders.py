"""Where to look for the files that a document belongs to."""

import os
from collections.abc import Iterator
from pathlib import Path

from checker.documents import limits


def folders_above(path: Path) -> Iterator[Path]:
    """Its own folder and a few above, nearest first, without leaving its repository."""
    for folder in Path(os.path.realpath(path)).parents[: limits.FOLDERS_ABOVE + 1]:
        yield folder
        if os.access(folder / ".git", os.F_OK):
            return
