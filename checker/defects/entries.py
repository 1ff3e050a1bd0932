"""One formula as the searches see it, with what they share computed once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from checker.defects.model import KINDS, Defect, Strength
from checker.defects.scopes import Scopes, scopes_of
from checker.documents.model import Formula
from checker.findings import Edit, Related
from checker.steps.model import Side, Statement
from checker.syntax.lexemes import Lexeme, scan

_LONGEST_QUOTE = 60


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


Found = tuple[Entry, Defect]
