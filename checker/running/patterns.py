"""Patterns in the syntax of `.gitignore`, tied to the folder that they are relative to."""

from collections.abc import Sequence
from os.path import isdir, realpath
from pathlib import Path


class Patterns:
    def __init__(self, folder: Path, lines: Sequence[str]) -> None:
        """Raises `ValueError` for a line that is no pattern."""
        from pathspec import GitIgnoreSpec, PathSpec

        self._folder = folder
        # pathspec lets `a/**` select the folder `a` itself, which git does not.
        self._spec = GitIgnoreSpec.from_lines(f"{line}/*" if line.endswith("/**") else line for line in lines)
        self._last_match = PathSpec(self._spec.patterns)

    def match(self, path: Path, *, is_folder: bool = False) -> bool | None:
        """True if the absolute `path` is selected, False if a `!` line spares it, None if no line fits."""
        if path == self._folder or not path.is_relative_to(self._folder):
            return None
        name = path.relative_to(self._folder).as_posix()
        if not is_folder:
            return self._spec.check_file(name).include
        # GitIgnoreSpec is made for files: alone, it would not let `!*/` spare a folder.
        return self._spec.check_file(f"{name}/").include and self._last_match.check_file(f"{name}/").include


def absolute(path: str | Path) -> Path:
    """Links among the folders are resolved; a linked file keeps the name that patterns know it by."""
    given = Path(path)
    return Path(realpath(given)) if isdir(given) else Path(realpath(given.parent), given.name)
