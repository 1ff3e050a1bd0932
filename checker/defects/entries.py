"""One formula as the searches see it, with what they share computed once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from checker.defects.glyphs import Glyph, glyphs_of
from checker.defects.model import KINDS, Defect, Strength
from checker.defects.scopes import Scopes, Use, scopes_of
from checker.documents.model import Formula
from checker.documents.tokens import Token
from checker.findings import Edit, Related
from checker.steps.model import Side, Statement
from checker.syntax.lexemes import Lexeme, scan

_LONGEST_QUOTE = 60
_EQUALITIES = ("=", ":=", "approx", "<-")


class Part(Protocol):
    """A node, a lexeme or a stretch of them."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def expanded(self) -> bool: ...


@dataclass(frozen=True, slots=True)
class Stretch:
    start: int
    end: int
    expanded: bool = False


def stretch(parts: Sequence[Part]) -> Stretch:
    start, end = min(part.start for part in parts), max(part.end for part in parts)
    return Stretch(start, end, any(part.expanded for part in parts))


@dataclass(eq=False)
class Entry:
    formula: Formula
    statements: Sequence[Statement]
    section: int
    # Its place among the document's formulas.
    number: int

    @cached_property
    def lexemes(self) -> list[Lexeme]:
        """The whole formula, with the marks of layout and the remarks that no statement holds."""
        return scan(self.formula.tokens()).lexemes if self.statements else []

    @cached_property
    def scopes(self) -> dict[Side, Scopes]:
        return {side: scopes_of(side.nodes) for statement in self.statements for side in statement.sides}

    @cached_property
    def glyphs(self) -> dict[Side, list[Glyph]]:
        return {side: glyphs_of(side.lexemes) for statement in self.statements for side in statement.sides}

    def uses(self, statement: Statement) -> list[Use]:
        return [use for side in statement.sides for use in self.scopes[side].uses]

    def equalities(self) -> Iterator[tuple[Statement, Side]]:
        """Each side that was read and is said to equal the left side of its statement."""
        for statement in self.statements:
            for link, side in zip(statement.links, statement.sides[1:], strict=True):
                if link.relation not in _EQUALITIES or not statement.sides[0].nodes:
                    break
                if side.nodes:
                    yield statement, side

    def mentions(self, side: Side, letter: str) -> bool:
        """Whether a text in a side, such as the condition of a case, holds a letter."""
        return any(token.text == letter for lexeme in side.lexemes for token in _maths(lexeme))

    @cached_property
    def _written(self) -> Counter[str]:
        return Counter(token.text for lexeme in self.lexemes for token in _maths(lexeme)) + Counter(
            lexeme.text for lexeme in self.lexemes
        )

    def count(self, letter: str) -> int:
        """How often a letter is written, in a condition such as "for all i" too."""
        return self._written[letter]

    def text(self, part: Part) -> str:
        return self.formula.source.text[part.start : part.end]

    def quote(self, part: Part) -> str:
        text = " ".join(self.text(part).split())
        return f"`{text}`" if len(text) <= _LONGEST_QUOTE else f"`{text[:_LONGEST_QUOTE]}...`"

    def related(self, part: Part, role: str) -> Related:
        return Related(self.formula.source.place(part.start), role, self.text(part))

    def replacing(self, part: Part, text: str) -> tuple[Edit, ...]:
        """No edit where a macro or a brace stands between the author's text and the part."""
        old = self.text(part)
        if part.expanded or any(one.count("{") != one.count("}") for one in (old, text)):
            return ()
        source = self.formula.source.text
        if text.startswith("\\") and text[-1].isalpha() and source[part.end : part.end + 1].isalpha():
            text += " "
        if text[:1].isalpha() and source[part.start - 1 : part.start].isalpha():
            text = f" {text}"
        return (Edit(part.start, part.end, text),)

    def defect(
        self,
        kind: str,
        part: Part,
        strength: Strength,
        message: str,
        edits: tuple[Edit, ...] = (),
        related: tuple[Related, ...] = (),
        code: str = "",
    ) -> "Found":
        span = (part.start, part.end)
        return self, Defect(kind, code or KINDS[kind], span, message, strength, edits, related)


def _maths(lexeme: Lexeme) -> list[Token]:
    """The tokens of a text that are no part of a word."""
    inner = lexeme.inner
    is_letter = [False, *(len(token.text) == 1 and token.text.isalpha() for token in inner), False]
    return [token for at, token in enumerate(inner) if not is_letter[at] and not is_letter[at + 2]]


Found = tuple[Entry, Defect]
