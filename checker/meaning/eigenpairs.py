"""What it means for the text to call some symbols the eigenvalues and eigenvectors of a matrix."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from checker.context.facts import Facts, Key, Origin, key_of
from checker.terms.term import MINUS_ONE, NOTHING, Term, find, make, mul, rewrite, symbol

_COUNTER = symbol("#eigen")
_SYMMETRIC = ("symmetric", "definite", "semidefinite")


class _Stated(NamedTuple):
    matrix: Term
    values: list[Key]
    vectors: list[Key]


def _stated(facts: Facts) -> _Stated | None:
    """Only where they all belong to one matrix, since "with eigenvalue" does not repeat its name."""
    owners = {
        trait.partition(" of ")[2]
        for traits in facts.traits.values()
        for trait in traits
        if trait.startswith(("eigenvalue of ", "eigenvector of "))
    }
    if len(owners) != 1:
        return None
    values, vectors = (
        [key for key in facts.traits if facts.has(key, trait)] for trait in ("eigenvalue", "eigenvector")
    )
    matrix = symbol(owners.pop())
    values, vectors = ([key for key in keys if key[0] != matrix.name] for keys in (values, vectors))
    return _Stated(matrix, values, vectors) if len(values) <= 1 and len(vectors) <= 1 else None


def with_eigenpairs(
    terms: Sequence[Term], facts: Facts, decide: Callable[[str, bool], bool], used: list[Origin]
) -> list[Term]:
    """The sides of some equations, with the matrix diagonalised or with one more equation after them."""
    keys = {key_of(part): None for part in find("symbol", *terms)}
    present = [
        (key, trait) for key in keys for trait in ("eigenvalue", "eigenvector") if facts.has(key, trait)
    ]
    stated = _stated(facts) if present else None
    if stated is None or key_of(stated.matrix) not in keys or any("derivative" in term.ops for term in terms):
        return list(terms)
    counts = {key[1] for key in (*stated.values, *stated.vectors)}
    if counts not in ({0}, {1}) or not decide("eigenpairs", True):
        return list(terms)
    used += [facts.traits[key][trait] for key, trait in present]
    value = stated.values[0][0] if stated.values else "#eigenvalue"
    vector = stated.vectors[0][0] if stated.vectors else "\\mathbf{#eigenvector}"
    if counts == {0}:
        return [*terms, mul(stated.matrix, symbol(vector)), mul(symbol(value), symbol(vector))]
    if facts.defines(stated.matrix.name) and not find("symbol", *_bodies(stated.matrix, facts)):
        # A matrix of numbers has eigenvalues of its own.
        return list(terms)
    diagonalised = make("named", _diagonalised(stated.matrix, value, vector, facts), name=stated.matrix.name)
    return [rewrite(term, {stated.matrix: diagonalised}.get) for term in terms]


def _bodies(matrix: Term, facts: Facts) -> list[Term]:
    return [known.versions[-1].written for known in facts.definitions["symbol", matrix.name][-1:]]


def _diagonalised(matrix: Term, value: str, vector: str, facts: Facts) -> Term:
    """An identity that holds for every matrix with a real eigenbasis holds for all that have one."""
    basis = make("row", make("each", _COUNTER, NOTHING, symbol(vector, _COUNTER)))
    spectrum = make("diag", make("tuple", make("each", _COUNTER, NOTHING, symbol(value, _COUNTER))))
    is_symmetric = any(facts.has(key_of(matrix), trait) for trait in _SYMMETRIC)
    if is_symmetric and facts.has((vector, 1), "orthonormal"):
        return mul(basis, spectrum, make("transpose", basis))
    return mul(basis, spectrum, make("power", basis, MINUS_ONE))
