"""Eigenvalues, singular values, ranks, pseudoinverses, and the exponential and logarithm of a matrix."""

from collections.abc import Callable

from flint import acb_mat, arb, arb_mat

from checker.operators.entry import Array, Operator, Prover
from checker.operators.shapes import Builder, Site, form, forms, unchanged
from checker.operators.values import (
    Unusable,
    Value,
    as_matrix,
    collapsed,
    identity,
    inverted,
    is_finite,
    magnitude,
    shape_of,
)
from checker.terms.term import MINUS_ONE, Term, apply, make, mul, neg, walk

# Relative to the largest entry: what is smaller is zero, and what an eigenvalue may be off by.
_NEGLIGIBLE, _ROUNDING = 1e-35, 1e-90
# The tag of a matrix that some instances draw short of full rank.
ANY_RANK = "any rank"
# The tag of one whose columns are orthonormal, and so no more in number than its rows.
TALL = "tall"


def short_of_rank(matrix: Value, direction: Callable[[int], Value]) -> Value:
    """The matrix with one direction projected out on each side, which keeps it symmetric if it is."""

    def across(length: int) -> Value:
        vector = direction(length)
        return identity(length) - vector * vector.transpose() / (vector.transpose() * vector)[0, 0]

    rows, columns = shape_of(matrix)
    return across(rows) * matrix * across(columns) if min(rows, columns) > 1 else matrix


def _top_eigenvalue(value: Value) -> Value:
    matrix, scale = as_matrix(value), magnitude(value)
    if not is_finite(matrix) or magnitude(matrix - matrix.transpose()) > _NEGLIGIBLE * scale:
        # Only a symmetric matrix is sure to have eigenvalues that can be put in order.
        raise Unusable
    blur = sum((entry.rad() for entry in matrix.entries()), scale * _ROUNDING)
    found = acb_mat(matrix.mid()).eig(algorithm="approx")
    return max(each.real.mid() for each in found) + arb(0, blur.upper())


def top_singular_value(matrix: Term) -> Term:
    return apply("sqrt", make("top_eigenvalue", mul(make("transpose", matrix), matrix)))


def _bottom_eigenvalue(matrix: Term) -> Term:
    return neg(make("top_eigenvalue", neg(matrix)))


def _bottom_singular_value(site: Site) -> Term:
    if not site.same("m", "n") and not site.has(site.term.args[0], "full column rank"):
        site.unmodelled("the smallest singular value of a matrix that may have more columns than rows")
    return apply("sqrt", _bottom_eigenvalue(mul(make("transpose", *site.args), *site.args)))


def _row_basis(matrix: Value) -> list[Value]:
    """Orthonormal rows that span those of the matrix."""
    if not is_finite(matrix):
        raise Unusable
    basis: list[Value] = []
    for items in matrix.tolist():
        row = arb_mat([items])
        for earlier in basis:
            row -= earlier * (row * earlier.transpose())[0, 0]
        if magnitude(row) > _NEGLIGIBLE * magnitude(matrix):
            basis.append(row / (row * row.transpose())[0, 0].sqrt())
    return basis


def _pseudoinverse(value: Value) -> Value:
    matrix = as_matrix(value)
    if not (basis := _row_basis(matrix)):
        return collapsed(matrix.transpose())
    span = arb_mat([row.entries() for row in basis]).transpose()
    thin = matrix * span
    return collapsed(span * inverted(thin.transpose() * thin) * thin.transpose())


def _typed_pseudoinverse(site: Site) -> Term:
    """Where the rank is known to be full, it has a formula."""
    raw, matrix = site.term.args[0], site.args[0]
    turned, raw_turned = make("transpose", matrix), make("transpose", raw)
    inverses = {part.args[0] for part in walk(*site.step) if part.op == "power" and part.args[1] is MINUS_ONE}
    if raw in inverses or site.has(raw, "invertible"):
        return make("inverse", matrix) if site.unite("m", "n") else make("pseudoinverse", matrix)
    if site.has(raw, "full column rank") or mul(raw_turned, raw) in inverses:
        return mul(make("inverse", mul(turned, matrix)), turned)
    if site.has(raw, "full row rank") or mul(raw, raw_turned) in inverses:
        return mul(turned, make("inverse", mul(matrix, turned)))
    return make("pseudoinverse", matrix)


def _typed_rank(site: Site) -> Term:
    if any(part.op in ("variable", "function") for part in walk(*site.args)):
        # Random matrices all have full rank, so many a false rule would pass.
        site.unmodelled("the rank of a matrix that is not written out in numbers")
    return make("rank", *site.args)


def _rank_proof(p: Prover, a: Array) -> Array:
    return p.number(lambda: p.rank(a))


def _exponential(value: Value) -> Value:
    if magnitude(value) > 1e15:
        raise Unusable
    return collapsed(as_matrix(value).exp())


def _logarithm(value: Value) -> Value:
    """The principal one, where it is real."""
    matrix = as_matrix(value)
    if not is_finite(matrix):
        raise Unusable
    values, vectors = acb_mat(matrix.mid()).eig(right=True, algorithm="approx")
    size, vectors = len(values), vectors.mid()
    logs = acb_mat(
        [[each.mid().log() * (row == at) for at in range(size)] for row, each in enumerate(values)]
    )
    found = (vectors * logs * vectors.inv(nonstop=True)).real
    if not is_finite(found) or not magnitude(found.exp() - matrix) < 1e-70 * magnitude(matrix):
        raise Unusable
    return collapsed(arb_mat(size, size, [entry + arb(0, 1e-65) for entry in found.entries()]))


def _exponential_proof(p: Prover, a: Array) -> Array:
    return p.array(a.side, a.side, p.delta) if p.is_zero(a) else p.opaque("exp", a.rows, a.columns, a)


def _of(builder: Callable[[Term], Term]) -> Builder:
    return lambda site: builder(*site.args)


OPERATORS = (
    Operator(
        "top_eigenvalue",
        r"\lambda_{\max}(A^T A) = \sigma_{\max}(A)^2",
        forms("an eigenvalue", form("nn -> 11"), form("11 -> 11", 3, unchanged)),
        "largest_eigenvalue({all})",
        value=_top_eigenvalue,
        proof=lambda p, a: p.opaque("top eigenvalue", 1, 1, a),
        symbolic=lambda s, a: s.unknown("largest_eigenvalue", 1, 1, a),
    ),
    Operator(
        "bottom_eigenvalue",
        r"\lambda_{\min}(A + A^T) = -\lambda_{\max}(-A - A^T)",
        forms("an eigenvalue", form("nn -> 11", 0, _of(_bottom_eigenvalue)), form("11 -> 11", 3, unchanged)),
        "smallest_eigenvalue({all})",
    ),
    Operator(
        "top_singular_value",
        r"\sigma_{\max}(A) = \|A\|_2",
        forms("a singular value", form("mn -> 11", 0, _of(top_singular_value))),
        "largest_singular_value({all})",
    ),
    Operator(
        "bottom_singular_value",
        r"\sigma_{\min}(A)^2 = \lambda_{\min}(A^T A)",
        forms("a singular value", form("mn -> 11", 0, _bottom_singular_value)),
        "smallest_singular_value({all})",
    ),
    Operator(
        "pseudoinverse",
        r"(A + B)^\dagger A^T = (B + A)^\dagger A^T",
        forms(
            "a pseudoinverse",
            form("mn -> nm", 0, _typed_pseudoinverse),
            form("11 -> 11", 3),
            form("MN -> NM", 1),
        ),
        "{0}^+",
        value=_pseudoinverse,
        proof=lambda p, a: p.opaque("pseudoinverse", a.columns, a.rows, a),
        symbolic=lambda s, a: s.unknown("pseudoinverse", *s.shape(a)[::-1], a),
    ),
    Operator(
        "rank",
        r"\operatorname{rank} \begin{pmatrix} 1 & 2 \\ 2 & 4 \end{pmatrix} = 1",
        forms("a rank", form("11 -> 11", 3, _typed_rank), form("MN -> 11", 0, _typed_rank)),
        "rank({all})",
        value=lambda a: arb(len(_row_basis(as_matrix(a)))),
        proof=_rank_proof,
        symbolic=lambda s, a: s.sympy.Integer(s.sympy.Matrix(s.matrix(a)).rank()),
        words=("rank", "rk"),
    ),
    Operator(
        "matrix_exp",
        r"e^{A - A} = I",
        forms("the exponential of a matrix", form("NN -> NN")),
        "matrix_exp({all})",
        value=_exponential,
        proof=_exponential_proof,
        symbolic=lambda s, a: s.unknown("matrix_exp", *s.shape(a), a),
        words=("expm",),
    ),
    Operator(
        "matrix_log",
        r"\operatorname{tr} \log(A + B) = \operatorname{tr} \log(B + A)",
        forms("the logarithm of a matrix", form("NN -> NN")),
        "matrix_log({all})",
        value=_logarithm,
        proof=lambda p, a: p.opaque("log", a.rows, a.columns, a),
        symbolic=lambda s, a: s.unknown("matrix_log", *s.shape(a), a),
        words=("logm",),
    ),
)
