"""Stopping SymPy after a number of calls. It needs no signal or clock, so it works in any thread."""

import sys
from collections.abc import Callable
from inspect import CO_GENERATOR
from threading import RLock
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")
# SymPy has one cache for all threads, and what it holds changes the count of calls.
SYMPY_LOCK = RLock()


class Stopped(BaseException):
    """Not an `Exception`, because SymPy catches those and carries on."""


def within_calls(calls: int, work: Callable[[], T]) -> T:
    """Raises `Stopped` once `work` has made that many calls."""
    left = calls

    def count(frame: FrameType, event: str, arg: Any) -> None:
        nonlocal left
        left -= 1
        if left < 0 and _can_stop(frame):
            raise Stopped

    with SYMPY_LOCK:
        earlier = sys.gettrace()
        sys.settrace(count)
        try:
            return work()
        finally:
            sys.settrace(earlier)


def _can_stop(frame: FrameType) -> bool:
    """Python ignores an exception in a finaliser, and one in an import leaves the module half made."""
    if frame.f_code.co_flags & CO_GENERATOR:
        return False
    if not str(frame.f_globals.get("__name__")).startswith(("sympy", "mpmath")):
        return False
    caller: FrameType | None = frame
    while caller is not None and caller.f_code is not within_calls.__code__:
        if caller.f_code.co_name in ("<module>", "__del__"):
            return False
        caller = caller.f_back
    return True
