"""The theorems, examples and list items that are open at a place. Each `Opening` gets its `Closing`."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from checker.documents import limits
from checker.documents.model import Block, Closing, Opening, Part


class _Scope(NamedTuple):
    # None for a box or a quotation, which only bounds what a lead-in opens inside it.
    part: Part | None
    # What the reader will close it by. None for one that a lead-in opened, whose end is not marked.
    key: Hashable


class Scopes:
    """Those of one file."""

    def __init__(self, add: Callable[[Block], None]) -> None:
        self._add = add
        self._open: list[_Scope] = []

    def open(self, opening: Opening, key: Hashable) -> None:
        if key is None or not opening.is_item:
            self.close_unmarked(opening.part)
        if len(self._open) < limits.SCOPES:
            self._open.append(_Scope(opening.part, key))
            self._add(opening)

    def open_box(self, key: Hashable) -> None:
        if len(self._open) < limits.SCOPES:
            self._open.append(_Scope(None, key))

    def close(self, key: Hashable) -> None:
        """Close the innermost scope with this key, if there is one, and all that are inside it."""
        depths = [depth for depth, scope in enumerate(self._open) if scope.key == key]
        if depths:
            self.close_down_to(depths[-1])

    def close_unmarked(self, following: Part | None = None) -> None:
        """A case ends only the case before it; anything else ends all that lead-ins have opened."""
        for depth, scope in reversed(list(enumerate(self._open))):
            if scope.part is None:
                continue
            if scope.key is not None or (following is Part.CASE and scope.part is not Part.CASE):
                return
            del self._open[depth]
            self._add(Closing())

    def close_down_to(self, depth: int) -> None:
        while len(self._open) > depth:
            if self._open.pop().part:
                self._add(Closing())
