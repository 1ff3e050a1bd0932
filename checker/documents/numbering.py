"""The numbers that LaTeX prints beside equations, for as long as they can be known without running it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from string import ascii_lowercase, ascii_uppercase

from checker.documents.definitions import Lookup
from checker.documents.tokens import Token

_SECTIONS = ("chapter", "section", "subsection")
_ONE_NUMBER = frozenset({"equation", "multline", "dmath"})
_NUMBER_A_ROW = frozenset({"align", "alignat", "flalign", "gather", "eqnarray", "IEEEeqnarray"})
_UNNUMBERED = frozenset({r"\nonumber", r"\notag", r"\tag", r"\IEEEnonumber"})
_COUNTER = re.compile(r"\\arabic\s*\{(\w+)\}|\\the([a-z]+)\s*")


@dataclass
class Numbering:
    known: bool = True
    counters: dict[str, int] = field(default_factory=dict)
    # The section that restarts the equations, and heads their numbers.
    within: str | None = None
    # The outermost section.
    top: str = "section"
    in_appendix: bool = False
    in_front_matter: bool = False
    # The letters used so far, inside `subequations`.
    letters: int | None = None

    def copy(self) -> "Numbering":
        return replace(self, counters=dict(self.counters))

    def use_chapters(self) -> None:
        if self.top != "chapter":
            self.top, self.within = "chapter", self.within or "chapter"

    def step(self, counter: str) -> None:
        if counter == "chapter" and self.in_front_matter:
            return
        self.counters[counter] = self.counters.get(counter, 0) + 1
        if counter in _SECTIONS:
            below = _SECTIONS[_SECTIONS.index(counter) + 1 :]
            self.counters |= dict.fromkeys(below, 0)
            if self.within in (counter, *below):
                self.counters["equation"] = 0

    def set(self, counter: str, value: str, *, add: bool = False) -> None:
        if counter not in ("equation", *_SECTIONS):
            return
        if re.fullmatch(r"\s*-?[0-9]{1,6}\s*", value):
            self.counters[counter] = int(value) + (self.counters.get(counter, 0) if add else 0)
        else:
            self.known = False

    def begin_appendix(self) -> None:
        self.in_appendix, self.counters[self.top] = True, 0

    def begin_subequations(self) -> None:
        self.step("equation")
        self.letters = 0

    def number(self, tokens: list[Token], lookup: Lookup) -> tuple[str, ...]:
        """Count the numbered rows of a display, and give their numbers."""
        numbers = []
        for _ in range(_numbered_rows(tokens)):
            if self.letters is None:
                self.step("equation")
                numbers.append(self._printed("equation", lookup))
            else:
                numbers.append(self._printed("equation", lookup) + ascii_lowercase[self.letters % 26])
                self.letters += 1
        if numbers and self.letters is not None:
            numbers.append(self._printed("equation", lookup))
        return tuple(number for number in numbers if self.known and "\\" not in number)

    def _printed(self, counter: str, lookup: Lookup, depth: int = 0) -> str:
        """A backslash is left in a number that cannot be worked out."""
        if counter not in ("equation", *_SECTIONS) or depth > len(_SECTIONS):
            return "\\"
        value = self.counters.get(counter, 0)
        if own := lookup(rf"\the{counter}"):
            return _COUNTER.sub(
                lambda found: (
                    str(self.counters.get(found[1], "\\"))
                    if found[1]
                    else self._printed(found[2], lookup, depth + 1)
                ),
                own.body,
            ).strip()
        if counter == self.top:
            return ascii_uppercase[(value - 1) % 26] if self.in_appendix else str(value)
        above = {"equation": self.within, "subsection": "section", "section": "chapter"}.get(counter)
        if above is None or (above == "chapter" and not self.counters.get(above)):
            return str(value)
        return f"{self._printed(above, lookup, depth + 1)}.{value}"


def _numbered_rows(tokens: list[Token]) -> int:
    texts = [token.text for token in tokens if token.text != " "]
    if texts[:1] != [r"\begin"]:
        return 0
    name = "".join(texts[2:40]).partition("}")[0]
    if name in _ONE_NUMBER:
        return int(_UNNUMBERED.isdisjoint(texts))
    return sum(map(_UNNUMBERED.isdisjoint, _rows(texts[1:]))) if name in _NUMBER_A_ROW else 0


def _rows(texts: list[str]) -> Iterator[list[str]]:
    row: list[str] = []
    depth = 0
    for text in texts:
        depth += (text in ("{", r"\begin")) - (text in ("}", r"\end"))
        if text == "\\\\" and depth == 0:
            yield row
            row = []
        else:
            row.append(text)
    yield row
