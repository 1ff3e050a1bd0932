"""Writing a file so that nothing else about it changes."""

import contextlib
import os
import secrets
import shutil
import stat
from pathlib import Path

from checker.documents.decoding import BYTE_ORDER_MARK

# Decoding with these hides the byte-order mark, and encoding would write another one.
_EXPLICIT_CODECS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


class FixError(Exception):
    """The file was left alone. The message says why."""


def encode_like(original: bytes, text: str, corrected: str, encoding: str) -> bytes:
    """Encode `corrected` in just the way that gives `original` for `text`."""
    for codec in (encoding, *_EXPLICIT_CODECS):
        for mark in ("", BYTE_ORDER_MARK):
            if (mark + text).encode(codec, "replace") == original:
                try:
                    return (mark + corrected).encode(codec)
                except UnicodeError:
                    raise FixError(f"the repair holds a character that {encoding} cannot encode") from None
    raise FixError(f"saving the file as {encoding} would change bytes outside the repair")


def write_atomically(path: Path, data: bytes, *, like: Path, expected: bytes | None = None) -> None:
    """A new file has the permissions of `like`, made writable.

    With `expected` it is an edit: the file must still hold that, and its hard links are kept.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".stepcheck-{secrets.token_hex(6)}.tmp")
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, must not be replaced by a file.
            path.write_bytes(data)
            return
        if target.exists() and not os.access(target, os.W_OK):
            raise FixError(f"cannot write {path}: it is read-only")
        with draft.open("xb") as file:
            _copy_permissions(target if target.exists() else like, draft)
            if not target.exists():
                draft.chmod(draft.stat().st_mode | stat.S_IWUSR)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        # It holds `data` already if it was mended under another of its names.
        if expected is not None and (not target.exists() or target.read_bytes() not in (expected, data)):
            raise FixError("the file changed after it was read; run the command again")
        if expected is not None and target.stat().st_nlink > 1:
            _overwrite(target, data, expected)
        else:
            draft.replace(target)
    except OSError as error:
        raise FixError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _overwrite(target: Path, data: bytes, original: bytes) -> None:
    """Replacing the file would leave its other names with the old text. The draft outlives a crash here."""
    with target.open("r+b", buffering=0) as file:

        def put(content: bytes) -> None:
            file.seek(0)
            while content:
                content = content[file.write(content) :]
            file.truncate()

        try:
            put(data)
            os.fsync(file.fileno())
        except BaseException:
            put(original)
            raise


def _copy_permissions(model: Path, draft: Path) -> None:
    # Only a privileged user may keep another's ownership, and Windows has no `chown`.
    with contextlib.suppress(OSError, AttributeError):
        status = model.stat()
        os.chown(draft, status.st_uid, status.st_gid)
    with contextlib.suppress(FileNotFoundError):
        shutil.copymode(model, draft)
