"""A document as the later stages see it: formulas, prose, headings and declarations, in order."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING

from checker.documents.characters import with_plain_spaces
from checker.documents.tokens import TEX, Spelling, Token
from checker.findings import Place, Remark

if TYPE_CHECKING:
    from checker.documents.macros import Macros


class DocumentError(Exception):
    """The file cannot be read as a document. The message names the cause."""


@dataclass(frozen=True, eq=False)
class Source:
    """The text of a file without its byte-order mark, or of one notebook cell. Line ends are kept."""

    text: str
    cell: int | None = None
    # Set only in an `Included` document.
    path: str | None = None

    @cached_property
    def layout(self) -> str:
        """What a reader searches for the structure of the text. Offsets in the two are the same."""
        return with_plain_spaces(self.text)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer(r"\r\n?|\n", self.text))]

    def line_start(self, index: int) -> int:
        """The offset of a line counted from 0, or the end of the text if there are fewer lines."""
        return self._line_starts[index] if index < len(self._line_starts) else len(self.text)

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(line, offset - self._line_starts[line - 1] + 1, self.cell, self.path)


@dataclass(frozen=True, eq=False)
class Formula:
    """`start:end` leaves out delimiters such as `$$`, and keeps `\\begin{align}` and its `\\end`."""

    source: Source
    start: int
    end: int
    display: bool
    macros: "Macros"
    # A label given outside the formula, as in MyST and reStructuredText.
    label: str | None = None
    spelling: Spelling = TEX
    # The numbers that its rows are printed with, which a reader may cite as "(3)".
    numbers: tuple[str, ...] = ()

    def tokens(self) -> list[Token]:
        """The formula with its macros expanded. Raises `ExpansionError` past a limit."""
        return self.retokenize(self.source.text[self.start : self.end], self.start)

    def retokenize(self, text: str, offset: int) -> list[Token]:
        """Read `text`, such as an edited part of this formula, as if it stood at `offset`."""
        return self.macros.expand(text, offset, self.spelling)


@dataclass(frozen=True, eq=False)
class Prose:
    """The words between two other blocks, without markup. A blank line ends a paragraph."""

    text: str


@dataclass(frozen=True, eq=False)
class Heading:
    """Level 1 is the outermost."""

    level: int
    text: str


@dataclass(frozen=True, eq=False)
class Declaration:
    """A `stepcheck:` comment. The formula spans what follows the colon."""

    formula: Formula


class Part(StrEnum):
    THEOREM = "theorem"
    DEFINITION = "definition"
    PROOF = "proof"
    EXAMPLE = "example"
    EXERCISE = "exercise"
    SOLUTION = "solution"
    REMARK = "remark"
    FRAME = "frame"
    # One item of a list, or one "Case 2." of an argument.
    CASE = "case"


@dataclass(frozen=True, eq=False)
class Opening:
    """The start of a theorem, an example or the like. Each has its `Closing`, and they nest."""

    part: Part
    label: str | None = None
    # An item of a list, which may as well explain a symbol as state a case.
    is_item: bool = False


@dataclass(frozen=True, eq=False)
class Closing:
    pass


@dataclass(frozen=True, eq=False)
class Reference:
    """A citation in a sentence: the label of `\\eqref{label}`, or the number of "(3)"."""

    target: str


@dataclass(frozen=True, eq=False)
class Included:
    """Text of another file that comes here in the project. It is known, but reported on its own."""

    document: "Document"


Block = Formula | Prose | Heading | Declaration | Opening | Closing | Reference | Included


@dataclass(frozen=True, eq=False)
class Document:
    sources: tuple[Source, ...]
    blocks: tuple[Block, ...]
    warnings: tuple[Remark, ...] = ()
    dependencies: tuple[str, ...] = ()
