"""A defect, and the table of its kinds."""

from dataclasses import dataclass
from typing import Literal

from checker.findings import Edit, Related

Strength = Literal["certain", "likely", "possible"]
# The strongest first.
STRENGTHS: tuple[Strength, ...] = ("certain", "likely", "possible")

# Each kind, with the finding code that it has unless the faulty part suggests a closer one.
KINDS = {
    "dangling-operator": "term",
    "doubled-operator": "operator",
    "unbalanced-bracket": "bracket",
    "stray-differential": "factor",
    "wrong-differential": "symbol",
    "unused-variable": "index",
    "bound-twice": "index",
    "escaped-variable": "index",
}


@dataclass(frozen=True, slots=True)
class Defect:
    kind: str
    code: str
    # The faulty part, as offsets in the formula's source.
    span: tuple[int, int]
    message: str
    strength: Strength
    # Empty when more than one repair would do.
    edits: tuple[Edit, ...] = ()
    related: tuple[Related, ...] = ()
