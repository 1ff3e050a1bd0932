"""Every look that a reader takes at the file system: kept inside the confinement, and recorded."""

import os
import time
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from checker.documents.decoding import read_bytes
from checker.documents.model import DocumentError
from checker.options import Options

# Two saves within one tick of the file system's clock look alike, and some tick this slowly.
_SETTLED_SECONDS = 2


class OutsideError(DocumentError):
    """The file lies outside `Options.confined_to`."""

    def __init__(self) -> None:
        super().__init__("it lies outside the folder that --confine allows, or a link leads outside")


def is_outside(path: str | Path, confined_to: str | None) -> bool:
    if confined_to is None:
        return False
    if "\0" in str(path):
        return True
    real, folder = Path(os.path.realpath(path)), os.path.realpath(confined_to)
    # Git's own folder is no part of what was committed, and in CI it holds a token.
    return not real.is_relative_to(folder) or ".git" in map(str.lower, real.relative_to(folder).parts)


def same_file(first: str | Path, second: str | Path) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)


def summary_of(path: str, summarise: Callable[[bytes], bytes]) -> bytes | None:
    """What `summarise` makes of a file, which is read again only if it has changed. None if it cannot be."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a search of many files spends most of its time making paths
        if abs(time.time() - status.st_mtime) < _SETTLED_SECONDS:
            return summarise(read_bytes(Path(path)))
        stamp = (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return _remembered(path, stamp, summarise)
    except (OSError, ValueError, DocumentError):
        return None


@lru_cache(maxsize=50_000)
def _remembered(path: str, stamp: tuple[int, ...], summarise: Callable[[bytes], bytes]) -> bytes:
    return summarise(read_bytes(Path(path)))


def _checksum(data: bytes) -> bytes:
    return sha256(data).digest()


class Files:
    def __init__(self, options: Options) -> None:
        self._confined_to = options.confined_to
        # Each file that was read or looked for, in order, and the state in which it was found.
        self.consulted: dict[str, bytes | None] = {}

    def exists(self, path: Path) -> bool:
        """Raises `OutsideError`, whether or not there is such a file."""
        self._consult(path)
        # Unlike `Path.is_file`, this does not raise on a name that is too long.
        return os.path.isfile(path)  # noqa: PTH113

    def read(self, path: Path) -> bytes:
        self._consult(path)
        return read_bytes(path)

    def are_unchanged(self) -> bool:
        return all(self._state(name) == state for name, state in self.consulted.items())

    def _consult(self, path: Path) -> None:
        if str(path) not in self.consulted:
            self.consulted[str(path)] = self._state(str(path))
        if is_outside(path, self._confined_to):
            raise OutsideError

    def _state(self, name: str) -> bytes | None:
        return b"outside" if is_outside(name, self._confined_to) else summary_of(name, _checksum)
