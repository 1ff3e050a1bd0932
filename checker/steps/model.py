"""A formula as statements: each a chain of sides with a relation between every two."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from checker.documents.model import Formula
from checker.syntax.lexemes import Lexeme, scan
from checker.syntax.parser import Parsed, ParseError, parse
from checker.syntax.tree import Node

_START: Callable[[Lexeme], int] = attrgetter("start")
_END: Callable[[Lexeme], int] = attrgetter("end")


@dataclass(eq=False)
class Side:
    formula: Formula
    lexemes: list[Lexeme] = field(default_factory=list)
    # For a side that was edited: its new text, and the offset that its spans count from.
    rewritten: tuple[str, int] | None = None
    # Notation elsewhere in its statement that changes its meaning, and is not understood.
    unread: str = ""

    def source_text(self, start: int, end: int) -> str:
        text, offset = self.rewritten or (self.formula.source.text, 0)
        return text[start - offset : end - offset]

    def with_text(self, text: str) -> "Side":
        """Raises `ExpansionError` or `TooDeep`."""
        words = {lexeme.text for lexeme in self.lexemes if lexeme.kind == "text"}
        lexemes = scan(self.formula.retokenize(text, self.start)).lexemes
        # Remarks between the rows of a side are no part of it.
        kept = [lexeme for lexeme in lexemes if lexeme.kind != "text" or lexeme.text in words]
        return Side(self.formula, kept, (text, self.start), self.unread)

    @property
    def start(self) -> int:
        return min(map(_START, self.lexemes))

    @property
    def end(self) -> int:
        return max(map(_END, self.lexemes))

    @property
    def text(self) -> str:
        return self.source_text(self.start, self.end) if self.lexemes else ""

    @cached_property
    def parsed(self) -> Parsed | ParseError:
        if not self.lexemes:
            return ParseError("one side of the relation is missing", self.formula.start)
        if self.unread:
            return ParseError(self.unread, self.start, "notation", self.unread)
        try:
            return parse(self.lexemes)
        except ParseError as error:
            return error

    @property
    def nodes(self) -> Sequence[Node]:
        """Empty when the side does not parse."""
        return self.parsed.nodes if isinstance(self.parsed, Parsed) else ()


@dataclass(eq=False)
class Link:
    """A relation sign, with the reason that is written above it or at the end of its row."""

    sign: Lexeme
    reason: str = ""
    # The labels and numbers of the equations that the reason cites, exactly.
    cites: tuple[str, ...] = ()

    @property
    def relation(self) -> str:
        return self.sign.text


@dataclass(eq=False)
class Statement:
    sides: list[Side]
    links: list[Link] = field(default_factory=list)
    # `=>` or `<=>` when one leads to this statement.
    connective: str = ""
    # A remark beside the derivation, such as "where x = 1": it informs the steps but is none of them.
    aside: bool = False
    # Each `\label` and `\tag`, exactly, and the 3 of a typed "(3)".
    labels: list[str] = field(default_factory=list)
    row: int = 0
    # It ends in an equals sign, which the next display repeats. That sign is none of its links.
    runs_on: bool = False
    # The words of the display that lead to it, such as "where", "if" or "and".
    words: str = ""
    # The right sides of its other cases, in `x = 1 or x = 2`.
    alternatives: list[Side] = field(default_factory=list)
