"""A place in a row of nodes."""

from collections.abc import Sequence

from checker.syntax.tree import Node

END = Node("end", "", 0, 0)


class Unreadable(Exception):
    """The notation parses but is not understood. The message names it, in a mathematician's words."""

    def __init__(self, message: str, kind: str = "") -> None:
        super().__init__(message)
        # "dangling" for an operator with nothing after it.
        self.kind = kind


class Cursor:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes, self.at = nodes, 0

    @property
    def more(self) -> bool:
        return self.at < len(self.nodes)

    @property
    def rest(self) -> Sequence[Node]:
        return self.nodes[self.at :]

    def peek(self, ahead: int = 0) -> Node:
        at = self.at + ahead
        return self.nodes[at] if at < len(self.nodes) else END

    def touches(self, ahead: int = 0) -> bool:
        """Whether a node is written against the one before it, with no space even in the source."""
        at = self.at + ahead
        return 0 < at < len(self.nodes) and self.nodes[at - 1].end == self.nodes[at].start

    def take(self) -> Node:
        if self.at >= len(self.nodes):
            raise Unreadable("an operator with nothing after it", "dangling")
        self.at += 1
        return self.nodes[self.at - 1]

    def at_sign(self) -> bool:
        if self.at >= len(self.nodes):
            return False
        node = self.nodes[self.at]
        return node.kind == "operator" and node.text in ("+", "-", "+-", "-+")


class PastLimit(Unreadable):
    """The message names the limit."""
