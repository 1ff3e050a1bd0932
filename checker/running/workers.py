"""Run one task a file in worker processes, so that a crash or a hang costs only that file.

The parent has no threads, and each worker has a pipe of its own. So the parent always knows which task a
dead worker held, and nothing can start a worker once the run is stopping.
"""

import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from threading import Thread, current_thread, main_thread
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")

# Forking skips a second start of Python, but is safe only on Linux.
_CONTEXT = get_context("fork") if sys.platform == "linux" else get_context("spawn")
# Python handles a signal between two instructions, so one that comes just as a wait begins is not
# handled until the wait ends. No wait is longer than this.
_WAKE_SECONDS = 0.05
# With Python's own thresholds, a tenth of a check goes on scanning terms that are still in use.
COLLECTOR_THRESHOLDS = (1_000_000, 1, 1)


@dataclass(frozen=True)
class Failure:
    message: str


@dataclass(frozen=True)
class _News:
    content: object


# Set only in a worker.
_to_parent: Connection | None = None


def tell_parent(news: object) -> None:
    """For a task, while it runs. What it has told is not lost if it then fails."""
    if _to_parent:
        _to_parent.send(_News(news))


class Pool:
    """Workers that outlast a run. A task goes to the worker that had its name before, and so to its memos."""

    def __init__(self) -> None:
        self.workers: list[_Worker[Any]] = []
        self._owners: dict[str, _Worker[Any]] = {}

    def grow(self, size: int) -> None:
        self.workers += (_Worker() for _ in range(size - len(self.workers)))

    def hand_out(self, waiting: dict[str, Callable[[], Result]]) -> None:
        for worker in self.workers:
            free = (name for name in waiting if self._owners.get(name, worker) is worker)
            if not worker.is_busy and (name := next(free, None)) is not None:
                self._owners[name] = worker
                worker.begin(name, waiting.pop(name))

    def close(self) -> None:
        for worker in self.workers:
            worker.stop()


def run_tasks(
    tasks: Mapping[str, Callable[[], Result]],
    jobs: int | None,
    timeout: float,
    on_news: Callable[[str, Any], None] = lambda name, news: None,
    kept: Pool | None = None,
) -> Generator[tuple[str, Result | Failure], None, None]:
    """Start the tasks in order and yield each as it ends.

    Closing the generator kills the workers, but for the idle ones of a pool that is `kept`.
    """
    waiting, pool = dict(tasks), kept or Pool()
    pool.grow(min(jobs or _processors(), len(tasks)))
    with _interrupts_noted() as interrupts:
        try:
            while not interrupts:
                ended = [
                    (one.name, outcome) for one in pool.workers for outcome in one.collect(timeout, on_news)
                ]
                pool.hand_out(waiting)
                yield from ended
                if not (pipes := [worker.pipe for worker in pool.workers if worker.is_busy]):
                    break
                wait(pipes, _WAKE_SECONDS)
        finally:
            for worker in pool.workers:
                if worker.is_busy or not kept:
                    worker.stop()
    if interrupts:
        raise KeyboardInterrupt


@contextmanager
def _interrupts_noted() -> Iterator[list[int]]:
    """Ctrl-C is listed, not raised: raised within a fork or a finalizer, it could be lost."""
    noted: list[int] = []
    if current_thread() is not main_thread() or signal.getsignal(signal.SIGINT) != signal.default_int_handler:
        yield noted
        return
    signal.signal(signal.SIGINT, lambda number, _frame: noted.append(number))
    try:
        yield noted
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker(Generic[Result]):
    """Does one task at a time, in a process that is started whenever it has none."""

    _process: BaseProcess

    def __init__(self) -> None:
        self.is_busy = self._has_process = False

    def begin(self, name: str, task: Callable[[], Result]) -> None:
        if not self._has_process or not self._process.is_alive():
            self.stop()
            self.pipe, theirs = _CONTEXT.Pipe()
            self._process = _CONTEXT.Process(target=_serve, args=(theirs,))
            with theirs:
                self._process.start()
            self._has_process = True
        self.name, self.is_busy, self._begun = name, True, time.monotonic()
        with suppress(OSError):  # It has died, which `collect` reports.
            self.pipe.send(task)

    def collect(self, timeout: float, on_news: Callable[[str, Any], None]) -> list[Result | Failure]:
        """The outcome of its task, if that has ended."""
        if not self.is_busy:
            return []
        is_alive = self._process.is_alive()
        try:
            while self.pipe.poll():
                if not isinstance(message := self.pipe.recv(), _News):
                    self.is_busy = False
                    return [message]
                on_news(self.name, message.content)
        except (EOFError, OSError):
            self._process.join(1)  # Its pipe closes just before it has an exit status.
            is_alive = False
        if is_alive and time.monotonic() - self._begun < timeout:
            return []
        self.stop()
        if is_alive:
            return [Failure(f"stopped after {timeout:g} seconds; --timeout sets this limit")]
        status = self._process.exitcode or 0
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return [Failure(f"the process that was checking it died ({cause})")]

    def stop(self) -> None:
        if self._has_process:
            self._process.kill()
            _kill_group(self._process.pid)
            self._process.join()
            self.pipe.close()
        self.is_busy = self._has_process = False


def _serve(pipe: Connection) -> None:
    """Leads a process group, so that a prover which it started ends with it."""
    global _to_parent
    _to_parent = pipe
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setsid()
    sys.stdout = sys.stderr  # A stray print must not corrupt a report.
    gc.set_threshold(*COLLECTOR_THRESHOLDS)
    Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            task = pipe.recv()
            try:
                pipe.send(task())
            except Exception as error:
                pipe.send(failure_of(error))


def failure_of(error: Exception) -> Failure:
    if isinstance(error, MemoryError):
        return Failure("ran out of memory")
    from traceback import extract_tb

    frame = extract_tb(error.__traceback__)[-1]
    where = f"{Path(frame.filename).name}:{frame.lineno}"
    return Failure(f"internal error, please report it: {type(error).__name__}: {error} ({where})")


def _kill_group(leader: int | None) -> None:
    if leader and sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def _die_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        _kill_group(os.getpid())
        os._exit(1)
