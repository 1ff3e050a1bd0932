"""Write a report, a baseline or a cache entry, whole or not at all."""

from contextlib import suppress
from pathlib import Path

from checker.running.errors import SetupError


def save(path: Path, content: bytes) -> None:
    from checker.fixing.files import FixError, write_atomically

    with suppress(OSError):  # The write then fails, and says why.
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        write_atomically(path, content, like=path)
    except FixError as error:
        raise SetupError(str(error)) from None
