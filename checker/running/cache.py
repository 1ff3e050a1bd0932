"""Reports of earlier runs, keyed by everything that they depend on.

An entry is typed data behind a checksum. One that is damaged, stale or somebody else's is a miss.
"""

import os
import sys
import time
from contextlib import suppress
from functools import cache
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path

from msgspec import MsgspecError, msgpack
from platformdirs import user_cache_path

from checker.documents import format_of
from checker.documents.files import is_outside
from checker.documents.folders import folders_above, root_suffix, roots_in
from checker.findings import FileReport
from checker.options import Options
from checker.running.errors import SetupError
from checker.running.output import save

_LIBRARIES = ("sympy", "python-flint", "markdown-it-py")
_KEPT_SECONDS = 30 * 24 * 3600
# File times come from a coarser clock than `time.time`.
_CLOCK_SLACK_SECONDS = 0.02
_CHECKSUM_BYTES = sha256().digest_size

# The state of each dependency, and the report.
_Entry = tuple[dict[str, str], FileReport]


class Cache:
    """Serves one run: it remembers the state in which it first saw each file."""

    def __init__(self, folder: Path | None = None) -> None:
        # Outside the repository by default, so that a pull request cannot bring its own verdicts.
        self._folder = (folder or user_cache_path("stepcheck", appauthor=False)) / "reports"
        self._checker = fingerprint(Path(__file__).parents[1])
        self._started = time.time() - _CLOCK_SLACK_SECONDS
        self._states: dict[str, str] = {}
        self._roots = cache(roots_in)
        self._changed_lately = cache(self._has_just_changed)

    def get(self, path: str, options: Options) -> FileReport | None:
        if is_outside(path, options.confined_to):
            return None
        key = self._key(path, options)
        try:
            if not _is_ours(self._place(key)):
                return None
            stored = self._place(key).read_bytes()
            checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum != _checksum(key, payload):
                return None
            states, report = msgpack.decode(payload, type=_Entry)
        except (OSError, ValueError, MsgspecError):
            return None
        if any(is_outside(name, options.confined_to) for name in states):
            return None
        return report if all(self._state(name) == state for name, state in states.items()) else None

    def put(self, report: FileReport, options: Options) -> None:
        """Keep a report that `get` missed, unless what it was made from changed meanwhile."""
        path = Path(report.path)
        if report.error or not path.is_file() or self._state(report.path) != _content(path):
            return
        if any(is_outside(name, options.confined_to) for name in report.dependencies):
            return
        if any(map(self._changed_lately, report.dependencies)):
            return
        key = self._key(report.path, options)
        place = self._place(key)
        with suppress(OSError, SetupError, ValueError, TypeError, MsgspecError):
            payload = msgpack.encode(({name: self._state(name) for name in report.dependencies}, report))
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            save(place, _checksum(key, payload) + payload)
            for neighbour in place.parent.iterdir():
                if neighbour.lstat().st_mtime < self._started - _KEPT_SECONDS:
                    neighbour.unlink()

    def _key(self, path: str, options: Options) -> str:
        # The place counts too: it decides the format, and where includes and a root file are looked for.
        real = Path(os.path.realpath(path))
        suffix, within = root_suffix(Path(path), format_of(Path(path))), options.confined_to
        roots = (
            [self._roots(folder, suffix, within) for folder in folders_above(real, within)] if suffix else []
        )
        parts = (self._checker, path, str(real), options, self._state(path), roots)
        return sha256(ascii(parts).encode()).hexdigest()

    def _place(self, key: str) -> Path:
        return self._folder / key[:2] / key

    def _state(self, name: str) -> str:
        if name not in self._states:
            self._states[name] = _content(Path(name))
        return self._states[name]

    def _has_just_changed(self, name: str) -> bool:
        try:
            return self._started <= Path(name).stat().st_mtime <= time.time()
        except (OSError, ValueError):
            return False


def fingerprint(package: Path) -> str:
    """Changes with any file of the checker, and with the libraries that verdicts rest on."""
    digest = sha256(ascii((sys.version, *map(version, _LIBRARIES))).encode())
    for file in sorted(package.rglob("*")):
        if "__pycache__" not in file.relative_to(package).parts:
            digest.update(ascii((file.relative_to(package).as_posix(), _content(file))).encode())
    return digest.hexdigest()


def _content(path: Path) -> str:
    try:
        if not path.is_file():
            return "no file"
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return "unreadable"


def _checksum(key: str, payload: bytes) -> bytes:
    return sha256(key.encode() + payload).digest()


def _is_ours(entry: Path) -> bool:
    return entry.is_file() and (sys.platform == "win32" or entry.lstat().st_uid == os.geteuid())
