"""What an entry of the registry of properties holds."""

import re
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property

from checker.properties.ranges import Range
from checker.properties.structures import Structure


class Subject(StrEnum):
    """What can have a property, which guides the search for its owner in a sentence."""

    MATRIX = "matrix"
    # A matrix, or a family of vectors.
    FAMILY = "family"
    ANY = "any"
    # Several symbols together.
    GROUP = "group"


class Curvature(IntEnum):
    """The sign of a function's second derivative. The prover makes no use of it."""

    CONVEX = 1
    CONCAVE = -1


class Handled(StrEnum):
    """Where a property takes effect, if it restricts no drawn value. The prover learns nothing from it."""

    JOINT_LAW = "in the joint law of the random variables"
    TYPING = "in the shape or the term that the symbol is given"
    DECISION = "in the decision on a step"


@dataclass(frozen=True)
class Property:
    name: str
    subject: Subject
    # Regular expressions, one for each language that has a word for it.
    words: tuple[str, ...]
    # How its values are drawn, and what the prover may use.
    model: Range | Structure | Curvature | Handled
    # How `explain` puts it, if not by its name.
    described: str = ""
    implies: tuple[str, ...] = ()
    # Stating it withdraws these.
    excludes: tuple[str, ...] = ()
    # It says what the symbol is, so it lasts as long as the symbol. Any other ends with its section.
    is_domain: bool = False

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(self.words), re.I)
