"""Which names stand for complex numbers. All others are real."""

import re
from collections.abc import Sequence

from checker.context.facts import Facts, Key, key_of
from checker.meaning.states import BASIS_KET, complex_beside_states, is_free_ket
from checker.operators.complex_numbers import ON_COMPLEX, REAL_VALUED
from checker.terms.term import Term, find, walk

_NAMES = ("symbol", "named", "call")
# Nobody says these of a matrix that must be real, unless they say that too.
_USUALLY_COMPLEX = ("Hermitian", "unitary")
_MEMBERSHIP = re.compile(r"\\in(?![a-z])|∈")


class ComplexNames:
    """By what the text states, and by what it defines."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.known: dict[str, bool] = {}

    @property
    def are_stated(self) -> bool:
        return any(_is_complex(key, self.facts) for key in self.facts.traits)

    def has_name(self, name: str) -> bool:
        if name not in self.known:
            # A definition may lead back to its own name.
            self.known[name] = False
            facts, keys = self.facts, _keys(name)
            defined = [known[-1] for op in ("symbol", "call") if (known := facts.definitions.get((op, name)))]
            self.known[name] = (
                is_free_ket(name)
                or any(_is_complex(key, facts) for key in keys)
                or any(self.holds(definition.versions[-1].written) for definition in defined)
            )
        return self.known[name]

    def holds(self, term: Term) -> bool:
        """Whether the value of a raw term may be complex."""
        if term.op in REAL_VALUED or term.op == "apply" and term.name == "abs":
            return False
        if term.op == "imaginary" or term.op in _NAMES and self.has_name(term.name):
            return True
        return any(map(self.holds, term.args))


def _is_complex(key: Key, facts: Facts) -> bool:
    traits = facts.traits.get(key, {})
    if "complex" in traits or traits.keys().isdisjoint(_USUALLY_COMPLEX):
        return "complex" in traits
    # A set that gives a shape and is not complex is real.
    shape = facts.shapes.get(key)
    return "real" not in traits and not (shape and shape.rows and _MEMBERSHIP.search(shape.origin.text))


def _keys(name: str) -> tuple[Key, ...]:
    return (name, 0), (name, 1), (name, 2), (f"{name}()", 0)


def complex_names(terms: Sequence[Term], facts: Facts) -> frozenset[str]:
    """For the sides of some equations, in pairs. Their notation shows more than the text states."""
    names = ComplexNames(facts)
    free = frozenset().union(*(term.free for term in terms))
    found = {name for name in free if names.has_name(name)}
    found |= {part.name for part in complex_beside_states(terms) if _may_be_complex(part, facts)}
    if not found and all(ON_COMPLEX.isdisjoint(term.ops) for term in terms):
        return frozenset()
    parts = list(walk(*terms))
    suggested = [part.args[0] for part in parts if part.op in ON_COMPLEX and part.args]
    angles = [part.args[0] for part in parts if part.op == "apply" and part.name in ("exp", "sin", "cos")]
    if not any("z" in angle.free for angle in angles) and not any(
        bound.args[0].name == "z" for op in ("integral", "sum") for bound in find(op, *terms)
    ):
        suggested += [part for part in parts if part.op == "symbol" and part.name == "z"]
    # A function of a complex number is one too.
    suggested += [part for part in parts if part.op == "call" and any(map(names.holds, part.args))]
    for pair in zip(terms[::2], terms[1::2], strict=False):
        suggested += [one for one, other in (pair, pair[::-1]) if names.holds(other)]
    return frozenset(found | {part.name for part in suggested if _may_be_complex(part, facts)}) - {BASIS_KET}


def _may_be_complex(term: Term, facts: Facts) -> bool:
    if term.op not in ("symbol", "call"):
        return False
    key = key_of(term)
    is_real = any(facts.has(key, trait) for trait in ("real", "positive", "nonnegative", "whole"))
    return not is_real and key not in facts.bounds and not (key in facts.shapes and facts.shapes[key].rows)
