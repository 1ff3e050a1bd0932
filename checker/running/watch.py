"""Run again whenever a file that the last run depended on changes.

Polling sees what events miss: an include outside the watched folders, a network drive, and a save
made while a run was in progress. Writing a report never starts a run, as only inputs are polled.
"""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

from checker.running.config import CONFIG_NAMES
from checker.running.patterns import absolute

_PAUSE_SECONDS = 0.25
# Polling a huge tree must not keep a processor busy.
_PAUSE_PER_SECOND_OF_POLLING = 10

_Stamps = dict[str, tuple[int, int] | None]


def watch(documents: Callable[[], Iterable[str]], run: Callable[[], Iterable[str]]) -> NoReturn:
    """`documents` lists the files to check now. `run` checks them and names the other files it read."""
    others: list[str] = []
    while True:
        seen, earlier = _stamps(_with_configs(documents())), _stamps(others)
        others = list(run())
        seen_others = {name: earlier.get(name, stamp) for name, stamp in _stamps(others).items()}
        while True:
            started = time.monotonic()
            if _stamps(_with_configs(documents())) != seen or _stamps(others) != seen_others:
                break
            time.sleep(max(_PAUSE_SECONDS, _PAUSE_PER_SECOND_OF_POLLING * (time.monotonic() - started)))


def _with_configs(documents: Iterable[str]) -> list[str]:
    listed = list(documents)
    folders = {folder for name in (*listed, "-") for folder in absolute(name).parents}
    return [*listed, *(str(folder / name) for folder in folders for name in CONFIG_NAMES)]


def _stamps(names: Iterable[str]) -> _Stamps:
    return {name: _stamp(Path(name)) for name in names}


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
