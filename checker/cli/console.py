"""Standard output and error, whatever they are connected to."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO


def prepare_streams() -> None:
    """A console that lacks a character shows its escape, and the run goes on."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def writing(stream: TextIO, *, verbatim: bool = False) -> Iterator[TextIO]:
    """A reader that leaves early, as `head` does, changes no exit status.

    What is `verbatim` is for a program: UTF-8 whatever the console, with its line ends untouched.
    """
    if verbatim and isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        yield stream
        stream.flush()
    except (BrokenPipeError, SystemExit):  # rich answers a broken pipe by exiting.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def printable(text: str) -> str:
    """Control characters are shown, not obeyed."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def tell(message: str) -> None:
    """One line on standard error."""
    from checker.reports.safety import log_safe

    with writing(sys.stderr) as stream:
        print(f"stepcheck: {log_safe(printable(message))}", file=stream)
