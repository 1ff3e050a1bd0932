"""Bytes on disk to text."""

import codecs
import stat
from pathlib import Path

from checker.documents import limits
from checker.documents.model import DocumentError

BYTE_ORDER_MARK = "\ufeff"


def read_bytes(path: Path) -> bytes:
    limit = limits.NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else limits.FILE_BYTES
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise DocumentError("this is a folder" if path.is_dir() else "this is not a regular file")
        if status.st_size > limit:
            raise DocumentError(f"the file is larger than the limit of {limit // 1_000_000} MB")
        return path.read_bytes()
    except FileNotFoundError:
        raise DocumentError("no such file") from None
    except (OSError, ValueError) as error:
        raise DocumentError(f"cannot read the file: {getattr(error, 'strerror', None) or error}") from None


def decode(data: bytes, encoding: str) -> str:
    """The text without its byte-order mark, and with its line ends as they are."""
    try:
        text = data.decode(encoding)
    except LookupError:
        raise DocumentError(f"unknown encoding {encoding!r}; check --encoding") from None
    except UnicodeError as error:
        raise DocumentError(_why_undecodable(data, encoding, getattr(error, "start", 0))) from None
    if "\0" in text:
        raise DocumentError("this is a binary file, not text (if it is UTF-16, say so with --encoding)")
    return text.removeprefix(BYTE_ORDER_MARK)


def _why_undecodable(data: bytes, encoding: str, position: int) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return f"the file is not {encoding.upper()}; it looks like UTF-16, so try --encoding utf-16"
    if b"\0" in data:
        return "this is a binary file, not text"
    line = data.count(b"\n", 0, position) + 1
    return (
        f"the file is not {encoding.upper()} (line {line}); "
        "name its encoding with --encoding, such as --encoding latin-1 or --encoding gb18030"
    )
