"""What an entry of the registry of properties holds."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property


class Subject(StrEnum):
    """What can have a property, which guides the search for its owner in a sentence."""

    MATRIX = "matrix"
    # A matrix, or a family of vectors.
    FAMILY = "family"
    ANY = "any"
    # Several symbols together.
    GROUP = "group"


@dataclass(frozen=True)
class Property:
    name: str
    subject: Subject
    # Regular expressions, one for each language that has a word for it.
    words: tuple[str, ...]
    implies: tuple[str, ...] = ()
    # Stating it withdraws these.
    excludes: tuple[str, ...] = ()
    # It says what the symbol is, so it lasts as long as the symbol. Any other ends with its section.
    is_domain: bool = False

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(self.words), re.I)
