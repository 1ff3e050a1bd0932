"""Standard output and error, whatever they are connected to."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO

_QUIET_SECONDS = 0.5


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


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Drawn only on a terminal, and only once the run has turned out to be long."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # No thread of its own to redraw it, since workers are forked while it is shown.
    bar = Progress(
        *(label, BarColumn(), MofNCompleteColumn(), "files"),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task, started = bar.add_task(label), time.monotonic()
    with ExitStack() as shown:

        def advance(done: int, total: int) -> None:
            if not bar.live.is_started and done < total and time.monotonic() - started > _QUIET_SECONDS:
                shown.enter_context(bar)
            bar.update(task, completed=done, total=total, refresh=True)

        yield advance
