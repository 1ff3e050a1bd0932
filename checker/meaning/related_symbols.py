"""What words say of several symbols together: eigenvalues and eigenvectors, and matrices that commute."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from checker.context.facts import Facts, Key, Origin, key_of
from checker.terms.names import is_internal, letter
from checker.terms.term import MINUS_ONE, NOTHING, Term, find, make, mul, rewrite, symbol

# The eigenvectors of a symmetric matrix, where the step does not name them.
ORTHONORMAL_BASIS = "#basis"
_COUNTER = symbol("#eigen")
_SPECTRA = ("\\Lambda", "\\mathbf{\\Lambda}")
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
    terms = _with_spectrum(terms, facts, used)
    if not any("eigenvalue" in traits or "eigenvector" in traits for traits in facts.traits.values()):
        return list(terms)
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
    vector = next((key[0] for key in stated.vectors if key in keys), "#eigenvector")
    if counts == {0}:
        return [*terms, mul(stated.matrix, symbol(vector)), mul(symbol(value), symbol(vector))]
    if facts.defines(stated.matrix.name) and not find("symbol", *_bodies(stated.matrix, facts)):
        # A matrix of numbers has eigenvalues of its own.
        return list(terms)
    diagonalised = make("named", _diagonalised(stated.matrix, value, vector, facts), name=stated.matrix.name)
    return [rewrite(term, {stated.matrix: diagonalised}.get) for term in terms]


def _with_spectrum(terms: Sequence[Term], facts: Facts, used: list[Origin]) -> Sequence[Term]:
    """Beside the `\\lambda_i`, a diagonal `\\Lambda` that nothing defines is made of them."""
    names = [
        name for name in _SPECTRA if any(name in term.free for term in terms) and not facts.defines(name)
    ]
    if len(names) != 1 or ("\\lambda", 1) not in map(key_of, find("symbol", *terms)):
        return terms
    matrix = symbol(names[0])
    said = facts.traits.get(key_of(matrix), {}).get("diagonal") or facts.traits.get(("\\lambda", 1), {}).get(
        "eigenvalue"
    )
    if said is None or facts.has(key_of(matrix), "not diagonal"):
        return terms
    used.append(said)
    return [
        rewrite(term, {matrix: make("named", _spectrum("\\lambda"), name=matrix.name)}.get) for term in terms
    ]


def _spectrum(value: str) -> Term:
    return make("diag", make("tuple", make("each", _COUNTER, NOTHING, symbol(value, _COUNTER))))


def with_commutation(terms: Sequence[Term], facts: Facts, used: list[Origin]) -> list[Term]:
    """One more equation. With more than two such names it is not known which commutes with which."""
    keys = [key for key, traits in facts.traits.items() if "commuting" in traits]
    if len(keys) != 2 or any(key[1] or all(key[0] not in term.free for term in terms) for key in keys):
        return list(terms)
    used += [facts.traits[key]["commuting"] for key in keys]
    one, other = (symbol(key[0]) for key in keys)
    return [*terms, mul(one, other), mul(other, one)]


def learn_singular_vectors(product: Term, facts: Facts, origin: Origin) -> None:
    """`U` and `V` in `U S V^T`. Whether they are square depends on which decomposition it is."""
    if facts.conventions.get("factors") != "singular" or product.op != "mul" or len(product.args) != 3:
        return
    left, _, right = product.args
    factors = [left, *right.args] if right.op in ("transpose", "adjoint", "star") else []
    if [letter(factor.name) for factor in factors if factor.op == "symbol"] == ["U", "V"]:
        for factor in factors:
            facts.give(key_of(factor), "orthonormal", origin)


def _bodies(matrix: Term, facts: Facts) -> list[Term]:
    return [known.versions[-1].written for known in facts.definitions["symbol", matrix.name][-1:]]


def _diagonalised(matrix: Term, value: str, vector: str, facts: Facts) -> Term:
    """An identity that holds for every matrix with a real eigenbasis holds for all that have one."""
    is_symmetric = any(facts.has(key_of(matrix), trait) for trait in _SYMMETRIC)
    vector = ORTHONORMAL_BASIS if is_symmetric and is_internal(vector) else vector
    basis = make("row", make("each", _COUNTER, NOTHING, symbol(vector, _COUNTER)))
    spectrum = _spectrum(value)
    if vector == ORTHONORMAL_BASIS or is_symmetric and facts.has((vector, 1), "orthonormal"):
        return mul(basis, spectrum, make("transpose", basis))
    return mul(basis, spectrum, make("power", basis, MINUS_ONE))
