"""The properties that a symbol's values must have, as the tags of its typed variable."""

from collections.abc import Sequence
from functools import lru_cache

from checker.context.facts import Facts, Key, Kind, Origin, key_of
from checker.meaning.plan import Plan
from checker.terms.names import letter, unbolded
from checker.terms.term import EITHER_SIGN, TWO, Term, integer, walk

MATRIX_TRAITS = ("symmetric", "definite", "orthonormal", "diagonal")
VALUE_TRAITS = ("positive", "binary", "signs", "whole")
_POSITIVE_LETTERS = ("\\sigma", "\\tau")
_COVARIANCE_LETTERS = ("\\Sigma",)


class Traits:
    def __init__(self, terms: Sequence[Term], facts: Facts, plan: Plan) -> None:
        self.facts, self.plan = facts, plan
        self.used: list[Origin] = []
        self.known: dict[tuple[Key, Kind], frozenset[str]] = {}
        # What the notation itself demands: `\log x` needs a positive x, and a covariance is definite.
        self.positive: set[Key] = set()
        self.definite: set[Key] = set()
        for term in walk(*terms):
            takes_root = term.op == "power" and integer(term.args[1]) is None and bool(term.args[1].args)
            if takes_root or term.op == "apply" and term.name in ("log", "sqrt", "gamma", "factorial"):
                self.positive |= _factors(term.args[0], squared=False)
            if term.op in ("normal", "cholesky"):
                self.positive |= _factors(term.args[-1], squared=True)
            if term.op in ("normal", "cholesky") or takes_root:
                self.definite |= _factors(term.args[0 if takes_root else -1], squared=True, matrix=True)

    def has(self, key: Key, trait: str) -> bool:
        if (key, trait) in self.plan.supposed:
            return True
        for owner in filter(self.facts.traits.__contains__, _spellings(key)):
            origin = self.facts.traits[owner].get(trait)
            if origin and (owner == key or trait in (*VALUE_TRAITS, "normalised") or owner[1] == key[1]):
                self.used.append(origin)
                return True
        return False

    def tags(self, key: Key, kind: Kind) -> frozenset[str]:
        if (key, kind) not in self.known:
            self.known[key, kind] = self.gather(key, kind)
        return self.known[key, kind]

    def gather(self, key: Key, kind: Kind) -> frozenset[str]:
        if key == key_of(EITHER_SIGN):
            return frozenset({"signs"})
        tags = {trait for trait in VALUE_TRAITS if self.has(key, trait)}
        if kind is Kind.MATRIX:
            tags |= {trait for trait in MATRIX_TRAITS if self.has(key, trait)}
            usual = key in self.definite or letter(key[0]) in _COVARIANCE_LETTERS
            if usual and not self.facts.has(key, "not symmetric") and "orthonormal" not in tags:
                tags.add("definite")
        elif kind is not Kind.SCALAR:
            tags |= {trait for trait in ("orthonormal", "orthogonal", "unit") if self.has(key, trait)}
        elif key in self.positive or letter(key[0]) in _POSITIVE_LETTERS:
            tags.add("positive")
        if bounds := self.facts.bounds.get(key):
            self.used.append(bounds[2])
            tags |= {
                f"{end}:{value}"
                for end, value in zip(("low", "high"), bounds, strict=False)
                if value is not None
            }
        return frozenset(tags)


def limiting(tags: frozenset[str]) -> frozenset[str]:
    """The tags that still apply to a symbol that is used as a size."""
    return frozenset(tag for tag in tags if tag.startswith(("low:", "high:", "above low", "below high")))


@lru_cache(maxsize=4096)
def _spellings(key: Key) -> tuple[Key, ...]:
    """The symbol, and the vectors that it may be an entry of."""
    name = key[0].rstrip("^")
    return key, (name, 0), (unbolded(key[0]), key[1]), (f"\\mathbf{{{name}}}", 0)


def _factors(term: Term, squared: bool, matrix: bool = False) -> set[Key]:
    if term.op in ("symbol", "call"):
        return {key_of(term)}
    if term.op == "power" and (squared or term.args[1] is not TWO):
        return _factors(term.args[0], squared, matrix)
    if term.op in ("mul", "div") and not (matrix and "transpose" in term.ops):
        return {key for part in term.args for key in _factors(part, squared, matrix)}
    return set()
