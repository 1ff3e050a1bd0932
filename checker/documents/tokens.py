"""LaTeX text as tokens that remember where they stood."""

import re
from typing import NamedTuple


class Token(NamedTuple):
    """A command (`\\alpha`, `\\\\`), one character, or one space for any run of white space.

    A token from a macro's body is `expanded` and spans the whole call, arguments included.
    """

    text: str
    start: int
    end: int
    expanded: bool = False


_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\s+|.", re.S)


def tokenize(text: str, offset: int = 0) -> list[Token]:
    return [
        Token(" " if found[0].isspace() else found[0], found.start() + offset, found.end() + offset)
        for found in _TOKEN.finditer(text)
    ]
