"""Run one task a file in worker processes, so that a crash or a hang costs only that file."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import active_children, parent_process
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TypeVar

import pebble

# Forking skips a second start of Python, but is safe only on Linux.
if sys.platform == "linux":
    from multiprocessing.context import ForkContext as _Context
    from multiprocessing.context import ForkProcess as _Process
else:
    from multiprocessing.context import SpawnContext as _Context
    from multiprocessing.context import SpawnProcess as _Process

Result = TypeVar("Result")

# The pool notices a stop only this often, and its default would add 0.1 s to every run.
pebble.CONSTS.sleep_unit = 0.01
_GRACE_SECONDS = 10
# A worker that dies between two tasks can break the pool; what was waiting then gets a new one.
_POOLS_TRIED = 3
# With Python's own thresholds, a tenth of a check goes on scanning terms that are still in use.
_COLLECTOR_THRESHOLDS = (1_000_000, 1, 1)


@dataclass(frozen=True)
class Failure:
    message: str


def run_tasks(
    tasks: Mapping[str, Callable[[], Result]], jobs: int | None, timeout: float
) -> Generator[tuple[str, Result | Failure], None, None]:
    """Start the tasks in order and yield each as it ends. Closing the generator kills the workers."""
    left = dict(tasks)
    for _ in range(_POOLS_TRIED):
        if left:
            yield from _run_in_pool(left, min(jobs or _processors(), len(left)), timeout)
    for name in left:
        yield name, Failure("the process that was checking it was lost")


def _run_in_pool(
    left: dict[str, Callable[[], Result]], jobs: int, timeout: float
) -> Iterator[tuple[str, Result | Failure]]:
    """Removes from `left` each task that ends. Some stay if the pool breaks or stalls."""
    pool = pebble.ProcessPool(jobs, context=_WorkerContext())
    names: dict[Future[Result | Failure], str] = {}
    ended: SimpleQueue[Future[Result | Failure]] = SimpleQueue()
    try:
        with suppress(RuntimeError):  # Raised by a pool that has broken already.
            for name, task in left.items():
                names[scheduled := pool.schedule(_guarded, (task,), timeout=timeout)] = name
                scheduled.add_done_callback(ended.put)
        with suppress(Empty):
            while names:
                name = names.pop(future := ended.get(timeout=timeout + _GRACE_SECONDS))
                if not isinstance(future.exception(), BrokenProcessPool):
                    del left[name]
                    yield name, _outcome(future, timeout)
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        for child in active_children():
            if isinstance(child, _Worker):
                child.terminate()
    # Not after Ctrl-C, which may have left a lock held that the pool's threads wait for.
    pool.join()


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _guarded(task: Callable[[], Result]) -> Result | Failure:
    try:
        return task()
    except MemoryError:
        return Failure("ran out of memory")
    except Exception as error:
        from traceback import extract_tb

        frame = extract_tb(error.__traceback__)[-1]
        where = f"{Path(frame.filename).name}:{frame.lineno}"
        return Failure(f"internal error, please report it: {type(error).__name__}: {error} ({where})")


def _outcome(future: Future[Result | Failure], timeout: float) -> Result | Failure:
    match future.exception():
        case None:
            return future.result()
        case TimeoutError():
            return Failure(f"stopped after {timeout:g} seconds; --timeout sets this limit")
        case pebble.ProcessExpired(pid=pid, exitcode=status):
            _kill_group(pid)
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            return Failure(f"the process that was checking it died ({cause})")
        case error:
            return Failure(f"internal error, please report it: {error!r}")


def _kill_group(leader: int | None) -> None:
    if leader and sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def _die_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        _kill_group(os.getpid())
        os._exit(1)


class _Worker(_Process):
    """Leads a process group, so that a prover which it started ends with it."""

    def run(self) -> None:
        if sys.platform != "win32":
            os.setsid()
        sys.stdout = sys.stderr  # A stray print must not corrupt a report.
        gc.set_threshold(*_COLLECTOR_THRESHOLDS)
        Thread(target=_die_with_parent, daemon=True).start()
        super().run()

    def terminate(self) -> None:
        _kill_group(self.pid)
        self.kill()


class _WorkerContext(_Context):
    Process = _Worker
