"""A defect, and the table of its kinds."""

from dataclasses import dataclass
from typing import Literal

from checker.findings import Edit, Related

Strength = Literal["certain", "strong", "likely", "possible"]
# The strongest first.
STRENGTHS: tuple[Strength, ...] = ("certain", "strong", "likely", "possible")

# Each kind, with the finding code that it has unless the faulty part suggests a closer one.
KINDS = {
    # punctuation
    "dangling-operator": "term",
    "doubled-operator": "operator",
    "opposed-inequalities": "direction",
    "unbalanced-bracket": "bracket",
    # differentials, derivatives
    "stray-differential": "factor",
    "wrong-differential": "symbol",
    "malformed-derivative": "operator",
    "broken-chain-rule": "symbol",
    # binding
    "unused-variable": "index",
    "bound-twice": "index",
    "escaped-variable": "index",
    "idle-range": "index",
    # arguments, indices
    "unused-argument": "symbol",
    "lost-condition": "conditioning",
    "free-index": "index",
    "captured-index": "index",
    # patterns, repeats
    "broken-pattern": "index",
    "missing-operator": "operator",
    "repeated-operand": "symbol",
    "self-reference": "index",
    # shapes, shares, limits
    "forbidden-shape": "transpose",
    "unlike-share": "symbol",
    "odd-limit": "limit",
    "odd-mean": "limit",
    # families, strangers, strays
    "lost-index": "index",
    "raised-index": "index",
    "lone-symbol": "symbol",
    "stranger": "symbol",
    "stray-letter": "index",
    # siblings, copies
    "half-substituted": "index",
    "repeated-name": "index",
    "disagreeing-copy": "mismatch",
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
