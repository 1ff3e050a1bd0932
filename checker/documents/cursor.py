"""Reading the arguments of a command straight from LaTeX text."""

import re
from bisect import bisect_left
from functools import cached_property

Span = tuple[int, int]
# The slides on which beamer shows something.
OVERLAY = r"<(?! *>)(?:[-+.,|\d ():@]|beamer|handout|article|trans|all|presentation|alert|only|uncover)+>"

# White space that does not end a paragraph, and comments.
_GAP = re.compile(r"(?:[ \t]|%[^\r\n]*+(?:\r\n?|\n)?|(?:\r\n?+|\n)(?![ \t]*[\r\n]))*+")
_COMMAND = re.compile(r"\\(?:[A-Za-z@]+|.)", re.S)
_BRACE = re.compile(r"\\.|%[^\r\n]*|[{}]", re.S)
_OPTION_STOP = re.compile(r"\\.|[\]{}]", re.S)
_LONGEST_OPTION = 1000


class Cursor:
    """A position in a text. A method that finds nothing leaves the position where it was."""

    def __init__(self, text: str, position: int = 0) -> None:
        self.text = text
        self.position = position
        self._occurrences: dict[str, list[Span]] = {}
        self._hidden: dict[int, int] = {}

    @cached_property
    def _closing_brace(self) -> dict[int, int]:
        # Matched once for the whole text, so that unclosed braces cost linear time.
        closing, opened = {}, []
        for found in _BRACE.finditer(self.text):
            if found[0] == "{":
                opened.append(found.start())
            elif found[0] == "}" and opened:
                closing[opened.pop()] = found.start()
        return closing

    def _after_gap(self) -> int:
        gap = _GAP.match(self.text, self.position)
        return gap.end() if gap else self.position

    def find(self, pattern: str, start: int) -> Span | None:
        """The next match from `start` on. The text is searched only once for each pattern."""
        if pattern not in self._occurrences:
            self._occurrences[pattern] = [found.span() for found in re.finditer(pattern, self.text)]
        spans = self._occurrences[pattern]
        index = bisect_left(spans, (start, start))
        return spans[index] if index < len(spans) else None

    def hide(self, start: int, end: int) -> None:
        """Have `search` jump over the inside of a group further on, such as a branch that is not taken."""
        self._hidden[start] = end

    def search(self, pattern: re.Pattern[str], end: int | None = None) -> re.Match[str] | None:
        """Move past the next match, which must include every `{` if anything is hidden."""
        found = pattern.search(self.text, self.position, len(self.text) if end is None else end)
        if found:
            self.position = self._hidden.get(found.end(), found.end())
        return found

    def take(self, pattern: str | re.Pattern[str]) -> str | None:
        found = re.compile(pattern).match(self.text, self._after_gap())
        if found is None:
            return None
        self.position = found.end()
        return found[0]

    def command(self) -> str | None:
        return self.take(_COMMAND)

    def group_span(self) -> Span | None:
        start = self._after_gap()
        if not self.text.startswith("{", start) or start not in self._closing_brace:
            return None
        end = self._closing_brace[start]
        self.position = end + 1
        return start + 1, end

    def group(self) -> str | None:
        """The text inside `{...}`."""
        span = self.group_span()
        return None if span is None else self.text[span[0] : span[1]]

    def argument(self) -> str | None:
        """A group, a command or one character."""
        group = self.group()
        return group if group is not None else self.command() or self.take(r"[^\s{}$]")

    def option(self) -> str | None:
        """The text inside `[...]`."""
        start = position = self._after_gap()
        if not self.text.startswith("[", start):
            return None
        while found := _OPTION_STOP.search(self.text, position, start + _LONGEST_OPTION):
            if found[0] == "]":
                self.position = found.end()
                return self.text[start + 1 : found.start()]
            if found[0] == "}":
                break
            position = max(found.end(), self._closing_brace.get(found.start(), 0) + 1)
        return None
