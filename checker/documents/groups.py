"""TeX's groups, at whose end the macros defined in them lose their meaning."""

from collections.abc import Hashable
from typing import NamedTuple

from checker.documents.builder import Builder
from checker.documents.cursor import Cursor
from checker.documents.model import Opening, Part

# The braces round a command's argument, which make no group unless the command does.
_ARGUMENT = "{argument"
_CLOSED_ARGUMENT = "{argument}"
_COMMANDS = {r"\begingroup": "", r"\endgroup": r"\begingroup", r"\bgroup": "", r"\egroup": r"\bgroup"}
# An opener that is never closed must not make each later closer search all of them.
_SEARCHED = 50


class _Group(NamedTuple):
    opener: str
    # The key of a scope that ends with it.
    scope: Hashable


class Groups:
    """Those of one file."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._open: list[_Group] = []
        # Where a brace would open an argument.
        self._argument: tuple[Cursor, int] | None = None

    @property
    def environment(self) -> str | None:
        depth = self._environment_depth()
        return None if depth is None else self._open[depth].opener

    def begin_item(self) -> None:
        """It lasts until the next item of its environment, or the end of that."""
        depth = self._environment_depth()
        key = None if depth is None else (self, depth)
        if key:
            self._builder.close(key)
        self._builder.open(Opening(Part.CASE, is_item=True), key)

    def obey(self, command: str) -> bool:
        if opener := _COMMANDS.get(command):
            self.end(opener)
        elif command in _COMMANDS:
            self.begin(command)
        return command in _COMMANDS

    def await_argument(self, cursor: Cursor, takes_one: bool) -> None:
        if takes_one:
            position = cursor.position
            cursor.option()
            cursor.take("")
            self._argument, cursor.position = (cursor, cursor.position), position

    def begin_brace(self, cursor: Cursor, position: int) -> None:
        self.begin(_ARGUMENT if self._argument == (cursor, position) else "{")

    def end_brace(self, cursor: Cursor) -> None:
        # An environment may begin in one argument and end in another, so it outlasts the braces.
        for depth in self._depths():
            if self._open[depth].opener == _ARGUMENT:
                if depth == len(self._open) - 1:
                    self._open.pop()
                else:
                    self._open[depth] = _Group(_CLOSED_ARGUMENT, None)
                self.await_argument(cursor, True)
                return
            if self._open[depth].opener == "{":
                self._end_down_to(depth)
                return

    def begin(self, opener: str, scope: Hashable = None) -> None:
        self._open.append(_Group(opener, scope))
        if opener != _ARGUMENT:
            self._builder.macros.begin_group()

    def end(self, opener: str) -> None:
        for depth in self._depths():
            if self._open[depth].opener == opener:
                self._end_down_to(depth)
                return

    def end_all(self) -> None:
        self._end_down_to(0)

    def _environment_depth(self) -> int | None:
        return next((depth for depth in self._depths() if self._open[depth].scope), None)

    def _depths(self) -> range:
        return range(len(self._open))[: -_SEARCHED - 1 : -1]

    def _end_down_to(self, depth: int) -> None:
        while len(self._open) > depth:
            group = self._open.pop()
            if group.opener not in (_ARGUMENT, _CLOSED_ARGUMENT):
                self._builder.macros.end_group()
            if group.scope:
                self._builder.close((self, len(self._open)))
                self._builder.close(group.scope)
