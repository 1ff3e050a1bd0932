"""Patterns in the syntax of `.gitignore`, tied to the folder that they are relative to."""

from collections.abc import Sequence
from os.path import isdir, realpath
from pathlib import Path


class Patterns:
    def __init__(self, folder: Path, lines: Sequence[str]) -> None:
        """Raises `ValueError` for a line that is no pattern."""
        from pathspec import GitIgnoreSpec

        self._folder = folder
        self._spec = GitIgnoreSpec.from_lines(lines)

    def match(self, path: Path, *, is_folder: bool = False) -> bool | None:
        """True if the absolute `path` is selected, False if a `!` line spares it, None if no line fits."""
        if path == self._folder or not path.is_relative_to(self._folder):
            return None
        name = path.relative_to(self._folder).as_posix()
        return self._spec.check_file(f"{name}/" if is_folder else name).include


def absolute(path: str | Path) -> Path:
    """Links among the folders are resolved; a linked file keeps the name that patterns know it by."""
    given = Path(path)
    return Path(realpath(given)) if isdir(given) else Path(realpath(given.parent), given.name)
