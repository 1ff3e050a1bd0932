"""The state of one proof: its budget, the moves made, and what is known of signs."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from checker.proof.moves import Move

P = ParamSpec("P")
T = TypeVar("T")


class GiveUp(Exception):
    """This way leads to no proof. The message says why."""


class OutOfBudget(Exception):
    """The proof has used all its operations."""


@dataclass
class Workspace:
    # Work is counted in operations, so that no verdict depends on the clock.
    operations: int
    moves: dict[Move, None] = field(default_factory=dict)
    atoms: dict[Hashable, Any] = field(default_factory=dict)
    memo: dict[Hashable, Any] = field(default_factory=dict)
    # The signs that some polynomials can have, by their `blind` hash.
    signs: dict[int, dict[Any, int]] = field(default_factory=dict)
    learnt: int = 0
    # Off when a formula has cases, since a branch need not be defined where it is not taken.
    trusts_domains: bool = True
    # Off, a range such as 1 to 3 is treated like 1 to N.
    lists_ranges: bool = True
    # On, a sum without subscripts is shifted to start at 1, instead of losing its first terms.
    shifts_sums: bool = False
    dummies: int = 0
    # The matrices that the step inverts.
    inverted: list[Any] = field(default_factory=list)


_CURRENT: ContextVar[Workspace] = ContextVar("workspace")
current = _CURRENT.get


@contextmanager
def workspace(space: Workspace) -> Iterator[Workspace]:
    token = _CURRENT.set(space)
    try:
        yield current()
    finally:
        _CURRENT.reset(token)


def spend(operations: int) -> None:
    space = current()
    space.operations -= operations
    if space.operations < 0:
        raise OutOfBudget


def attempt(operations: int, work: Callable[[], T]) -> T | None:
    """Try one way with a share of the budget. If it fails, its moves are forgotten."""
    space = current()
    moves, spared = dict(space.moves), max(space.operations - operations, 0)
    space.operations -= spared
    result = None
    try:
        result = work()
    except GiveUp:
        pass
    except OutOfBudget:
        if not spared:
            raise
    finally:
        space.operations += spared
    if not result:
        space.moves = moves
    return result


def note(move: Move) -> None:
    current().moves[move] = None


def remembered(function: Callable[P, T]) -> Callable[P, T]:
    """Cache by positional arguments, for the length of one proof."""

    @wraps(function)
    def recall(*args: P.args, **kwargs: P.kwargs) -> T:
        memo, key = current().memo, (function, args)
        if key not in memo:
            memo[key] = function(*args, **kwargs)
        result: T = memo[key]
        return result

    return recall
