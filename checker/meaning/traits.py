"""The properties that a symbol's values must have, as the tags of its typed variable."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from checker.context.facts import Facts, Key, Kind, Origin, key_of, member_key
from checker.meaning.plan import Plan
from checker.meaning.related_symbols import ORTHONORMAL_BASIS
from checker.meaning.states import BASIS_KET
from checker.properties.tags import CURVATURES, RANGES, STRICT_ENDS, STRUCTURES, limiting, range_of
from checker.terms.names import letter, unbolded
from checker.terms.term import EITHER_SIGN, MINUS_ONE, TWO, Term, find, has_any, integer

# What holds of a vector or a family also holds of its members.
_INHERITED = frozenset({*RANGES, "normalised", "arbitrary"})
# Each says which signs a number may have.
_SIGNED = frozenset({*RANGES} - {"whole", "nonzero"})
_RESTRICTING = [name for name in RANGES if name != "real"]
_OF_MATRICES = [name for name, structure in STRUCTURES.items() if structure.of_matrices]
_OF_VECTORS = [name for name, structure in STRUCTURES.items() if structure.of_vectors]
_BASES = (ORTHONORMAL_BASIS, BASIS_KET)
_POSITIVE_LETTERS = ("\\sigma", "\\tau")
_COVARIANCE_LETTERS = ("\\Sigma",)
_DEMANDING = ("power", "apply", "integral", "normal", "cholesky")


class Traits:
    def __init__(self, terms: Sequence[Term], facts: Facts, plan: Plan) -> None:
        self.facts, self.plan = facts, plan
        self.used: list[Origin] = []
        self.terms = tuple(terms)
        self.known: dict[tuple[Key, Key, Kind], frozenset[str]] = {}
        # What the notation itself demands: `\log x` needs a positive x, and a covariance is definite.
        self.positive: set[Key] = set()
        self.definite: set[Key] = set()
        self.counts: set[Key] = set()
        # Functions of one argument: nothing says in which of several a function is convex.
        self.curves = {key_of(call) for call in find("call", *terms) if len(call.args) == 1}
        self.has_cases = has_any(terms, "bars", "cases", "indicator")
        for term in [part for op in _DEMANDING for part in find(op, *terms)]:
            self.counts |= _counts(term)
            takes_root = term.op == "power" and integer(term.args[1]) is None and bool(term.args[1].args)
            if takes_root or term.op == "apply" and term.name in ("log", "sqrt", "gamma", "factorial"):
                self.positive |= _factors(term.args[0], squared=False)
            if term.op in ("normal", "cholesky"):
                self.positive |= _factors(term.args[-1], squared=True)
            if term.op in ("normal", "cholesky") or takes_root:
                self.definite |= _factors(term.args[0 if takes_root else -1], squared=True, matrix=True)

    def has(self, key: Key, trait: str) -> bool:
        if (key, trait) in self.plan.supposed or key[0] in _BASES and trait == "orthonormal":
            return True
        for owner in filter(self.facts.traits.__contains__, _spellings(key)):
            origin = self.facts.traits[owner].get(trait)
            if origin and (owner == key or trait in _INHERITED or owner[1] == key[1]):
                self.used.append(origin)
                return True
        return False

    def among(self, key: Key, traits: Iterable[str]) -> set[str]:
        """Those that it has. Of most symbols nothing is said."""
        said = {trait for _, trait in self.plan.supposed}
        if key[0] in _BASES:
            said.add("orthonormal")
        for owner in _spellings(key):
            said.update(self.facts.traits.get(owner, ()))
        return {trait for trait in traits if trait in said and self.has(key, trait)} if said else said

    def tags(self, term: Term, kind: Kind) -> frozenset[str]:
        key, member = key_of(term), self.member(term)
        if (key, member, kind) not in self.known:
            self.known[key, member, kind] = self.gather(key, member, kind)
        return self.known[key, member, kind]

    def member(self, term: Term) -> Key:
        """What is said of `x_1` alone counts, unless an `x_i` of the step would be drawn without it."""
        key, own = key_of(term), member_key(term)
        if own == key or own not in self.facts.traits and own not in self.facts.bounds:
            return key
        return key if key in map(member_key, find("symbol", *self.terms)) else own

    def gather(self, key: Key, member: Key, kind: Kind) -> frozenset[str]:
        if key == key_of(EITHER_SIGN):
            return frozenset({"signs"})
        tags = self.values(member) if member != key else set()
        tags = tags or self.values(key)
        if kind is Kind.SCALAR:
            # What the text states beats what a letter or a place suggests.
            is_open = not tags or tags.isdisjoint(_SIGNED) and not limiting(frozenset(tags))
            is_count = key[0] in ("n", "N") and not self.has_cases
            by_letter = (letter(key[0]) in _POSITIVE_LETTERS or is_count) and not tags
            if not tags and key in self.counts:
                return frozenset({"whole", "positive"})
            if not tags and key not in self.positive and key in self.curves:
                owners = (key, (key[0].removesuffix("()"), 0))
                tags = {name for name in CURVATURES if any(self.has(owner, name) for owner in owners)}
            return frozenset(tags | {"positive"} if by_letter or is_open and key in self.positive else tags)
        is_matrix = kind is Kind.MATRIX
        structures = _OF_MATRICES if is_matrix else _OF_VECTORS
        stated = {name for owner in {key, member} for name in self.among(owner, structures)}
        if "semidefinite" in stated and self.has(key, "invertible"):
            stated = stated - {"semidefinite"} | {"definite"}
        if is_matrix and self.is_covariance(key, tags, stated):
            stated.add("definite")
        return frozenset(tags - {"real"} | stated)

    def values(self, key: Key) -> set[str]:
        """The tags for what the text says of its values."""
        spellings = _spellings(key)
        is_mentioned = not self.facts.traits.keys().isdisjoint(spellings)
        if not is_mentioned and not self.plan.supposed and self.facts.bounds.keys().isdisjoint(spellings):
            return set()
        tags = self.among(key, _RESTRICTING)
        owner = next(filter(self.facts.bounds.__contains__, spellings), None)
        if owner is not None:
            low, high, origin = self.facts.bounds[owner]
            self.used.append(origin)
            tags |= {f"{end}:{value}" for end, value in (("low", low), ("high", high)) if value is not None}
            tags |= {end for end in STRICT_ENDS if self.facts.has(owner, end)}
            values = range_of(frozenset(tags))
            tags |= {"positive"} if not values.has_negatives and Fraction(0) not in values else set()
        is_free = any(self.facts.has(owner, "real") for owner in spellings)
        if (is_free or self.facts.has(key, "arbitrary")) and not limiting(frozenset(tags)):
            tags |= {"real"} if tags.isdisjoint(_SIGNED) else set()
        return tags

    def is_covariance(self, key: Key, tags: set[str], stated: set[str]) -> bool:
        """Whether its place or its letter makes it definite."""
        if self.facts.has(key, "not symmetric") or stated - {"symmetric", "diagonal"}:
            return False
        return key in self.definite or letter(key[0]) in _COVARIANCE_LETTERS and not tags | stated


@lru_cache(maxsize=4096)
def _spellings(key: Key) -> tuple[Key, ...]:
    """The symbol, the vectors that it may be an entry of, and the family of a member such as `y_s`."""
    name = key[0].rstrip("^")
    member = re.fullmatch(r"(.+)_\{[a-z]\}", name) if not key[1] else None
    family = [(member[1], 1)] if member else []
    return key, (name, 0), (unbolded(key[0]), key[1]), (f"\\mathbf{{{name}}}", 0), *family


def _factors(term: Term, squared: bool, matrix: bool = False) -> set[Key]:
    if term.op in ("symbol", "call"):
        return {key_of(term)}
    if term.op == "power" and (squared or term.args[1] is not TWO):
        return _factors(term.args[0], squared, matrix)
    if term.op in ("mul", "div") and not (matrix and "transpose" in term.ops):
        return {key for part in term.args for key in _factors(part, squared, matrix)}
    return set()


def _counts(term: Term) -> set[Key]:
    """The whole numbers of `(-1)^k`, of `\\sin(n \\pi x)`, and of `\\sin nx` in an integral over a period."""
    if term.op == "power" and term.args[0] is MINUS_ONE:
        return {key_of(part) for part in find("symbol", term.args[1])}
    if "pi" not in term.ops:
        return set()
    over_period = term.op == "integral" and "pi" in term.args[1].ops
    waves = [
        part.args[0]
        for part in (find("apply", term) if over_period else [term])
        if part.op == "apply" and part.name in ("sin", "cos") and (over_period or "pi" in part.ops)
    ]
    return {key_of(part) for part in find("symbol", *waves) if part.name in ("n", "m") and not part.args}
