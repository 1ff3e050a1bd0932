"""What it takes to try an edit: the edited line, a way to check it, and an allowance of work."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from checker.documents.macros import ExpansionError
from checker.findings import Edit
from checker.repair.draft import Draft, Values
from checker.repair.edits import applied, are_apart
from checker.steps.model import Side
from checker.syntax.lexemes import TooDeep

# In operations of the evaluator.
_READING_A_LEXEME = 6
_STRUCTURE = re.compile(r"\\\\|[&%\n]|\\(?:begin|end|label|tag)\b")


class Verifier(Protocol):
    """One way to put the step: under one reading, and with some of the facts."""

    spent: int

    @property
    def strangers(self) -> int:
        """How many names must come into the line or go out of it, for it to hold."""

    @property
    def needs_a_name(self) -> bool:
        """Whether the earlier equation says nothing of the line's names, so that another must come in."""

    @property
    def can_measure(self) -> bool: ...

    def lacks_identity(self, sides: Sequence[Side]) -> bool:
        """Whether the step, with these sides, adds a scalar to a matrix."""

    def holds(self, sides: Sequence[Side], relation: str) -> bool:
        """Whether the step holds with these sides and this relation in place of its own."""

    def hole(self, sides: Sequence[Side]) -> Values | None:
        """The value for the `HOLE` in these sides that makes the step hold."""

    def wrongly_signed(self, count: int) -> set[int] | None:
        """Which of the last side's `count` terms may have the wrong sign. None if it cannot tell."""

    def bases(self, sides: Sequence[Side]) -> dict[str, Values]:
        """The value of each scalar that is raised to a power beginning with `HOLE`, by that power."""


class Exhausted(Exception):
    """The allowance has run out."""


@dataclass
class Allowance:
    left: int
    verifiers: Sequence[Verifier]

    @contextmanager
    def metered(self, draft: Draft) -> Iterator[None]:
        """Charge for reading the line once, and for what the verifiers do. Raises `Exhausted`."""
        if self.left < 0:
            raise Exhausted
        before = sum(verifier.spent for verifier in self.verifiers)
        yield
        self.left -= sum(verifier.spent for verifier in self.verifiers) - before
        self.left -= _READING_A_LEXEME * sum(len(side.lexemes) for side in draft.sides)


def edited(draft: Draft, edits: Sequence[Edit]) -> list[Side] | None:
    """None if the result does not parse, or would not typeset as the rest of the display does."""
    sides = []
    for side in draft.sides:
        text = applied(draft.source, side.start, side.end, edits)
        if _structure(text) != _structure(side.text):
            return None
        try:
            sides.append(side if text == side.text else side.with_text(text))
        except (ExpansionError, TooDeep):
            return None
    return sides if are_apart(edits) and all(side.nodes for side in sides) else None


def _structure(text: str) -> tuple[object, ...]:
    pairs = text.count("{") - text.count("}"), text.count("\\left") - text.count("\\right")
    return *pairs, *_STRUCTURE.findall(text)
