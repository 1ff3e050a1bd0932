"""Write a report, a baseline or a cache entry, whole or not at all."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from checker.running.errors import SetupError

# A lock is held only while one file is read and written.
_LOCK_SECONDS = 20


def save(path: Path, content: bytes) -> None:
    from checker.fixing.files import FixError, write_atomically

    with suppress(OSError):  # The write then fails, and says why.
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        write_atomically(path, content, like=path)
    except FixError as error:
        raise SetupError(str(error)) from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other runs from the file, by a lock file beside it, which works on any file system."""
    target = Path(os.path.realpath(path))
    lock, deadline = target.with_name(f".{target.name}.lock"), time.monotonic() + _LOCK_SECONDS
    with suppress(OSError):
        target.parent.mkdir(parents=True, exist_ok=True)
    while True:
        try:
            lock.open("x").close()
            break
        except FileExistsError:
            if time.monotonic() > deadline:
                raise SetupError(f"another run is writing {path}; if none is, delete {lock}") from None
            time.sleep(0.05)
        except OSError as error:
            raise SetupError(f"cannot write {path}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.unlink(missing_ok=True)
