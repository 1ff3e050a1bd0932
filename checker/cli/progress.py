"""How far a run has come: in files, and in the displays of each long file."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from checker.cli.console import printable
from checker.running.runner import Progress

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[Progress], None]]:
    """Drawn only on a terminal, and only once the run has turned out to be long."""
    if not sys.stderr.isatty():
        yield lambda progress: None
        return
    from rich.console import Console
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    # No thread of its own to redraw it, since workers are forked while it is shown.
    live = Live(
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    due = time.monotonic() + _QUIET_SECONDS
    with ExitStack() as shown:

        def draw(progress: Progress) -> None:
            nonlocal due
            if time.monotonic() < due or progress.ended == progress.tasks:
                return
            due = time.monotonic() + _REDRAW_SECONDS
            rows = [(label, progress.ended, progress.tasks, "files")] * (progress.tasks > 1)
            rows += [
                (Path(path).name, at.done, at.displays, "displays") for path, at in progress.within.items()
            ]
            table = Table.grid(padding=(0, 1))
            for name, done, total, unit in rows:
                table.add_row(
                    Text(printable(name)), ProgressBar(total, done, width=30), f"{done}/{total} {unit}"
                )
            if not live.is_started:
                shown.enter_context(live)
            live.update(table, refresh=True)

        yield draw
