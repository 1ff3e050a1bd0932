"""TeX's groups, at whose end the macros defined in them lose their meaning."""

from collections.abc import Hashable
from typing import NamedTuple

from checker.documents.builder import Builder
from checker.documents.cursor import Cursor

# The braces round a command's argument, which make no group unless the command does.
_ARGUMENT = "{argument"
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
                del self._open[depth]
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

    def _depths(self) -> range:
        return range(len(self._open))[: -_SEARCHED - 1 : -1]

    def _end_down_to(self, depth: int) -> None:
        while len(self._open) > depth:
            group = self._open.pop()
            if group.opener != _ARGUMENT:
                self._builder.macros.end_group()
            if group.scope:
                self._builder.close(group.scope)
