"""Transposes, inverses, powers, traces and determinants."""

from flint import arb, arb_mat

from checker.operators.entry import Linearity, Operator
from checker.operators.shapes import form, forms, unchanged
from checker.operators.values import (
    Unusable,
    Value,
    as_matrix,
    collapsed,
    entrywise,
    identity,
    inverted,
    transposed,
    whole,
)
from checker.terms.term import apply, make


def _cholesky(value: Value) -> Value:
    matrix = as_matrix(value)
    size = matrix.nrows()
    lower = arb_mat(size, size)
    for row in range(size):
        for column in range(row + 1):
            rest = matrix[row, column] - sum(
                (lower[row, k] * lower[column, k] for k in range(column)), arb(0)
            )
            lower[row, column] = rest.sqrt() if row == column else rest / lower[column, column]
    return collapsed(lower)


def _square_root(matrix: Value) -> Value:
    """By the Denman-Beavers iteration."""
    root, inverse = matrix, as_matrix(identity(matrix.nrows()))
    for _ in range(16):
        root, inverse = ((root + inverted(inverse)) / 2).mid(), ((inverse + inverted(root)) / 2).mid()
    if not all(abs(entry) < 1e-80 for entry in (root * root - matrix).entries()):
        raise Unusable
    return as_matrix(entrywise(lambda entry: entry + arb(0, 1e-70), collapsed(root)))


def _power(value: Value, exponent: Value) -> Value:
    halves = whole(2 * exponent)
    if abs(halves) > 200:
        raise Unusable
    base, count = (_square_root(as_matrix(value)), halves) if halves % 2 else (as_matrix(value), halves // 2)
    return collapsed((base if count >= 0 else inverted(base)) ** abs(count))


OPERATORS = (
    Operator(
        "transpose",
        r"(AB)^T = B^T A^T",
        forms(
            "a transpose",
            form("11 -> 11", 1.6, unchanged),
            # `(x, y)` and `(x, y)^T` both mean a column.
            form("m1 -> m1", 0, unchanged, when=lambda term: term.args[0].op == "tuple"),
            form("MN -> NM"),
        ),
        "{0}^T",
        value=transposed,
        proof=lambda p, a: a.transposed,
        symbolic=lambda s, a: s.native("Transpose", a),
        linearity=Linearity.FIRST,
    ),
    Operator(
        "inverse",
        r"(AB)^{-1} = B^{-1} A^{-1}",
        forms("an inverse", form("NN -> NN")),
        "{0}^(-1)",
        value=inverted,
        proof=lambda p, a: p.inverse(a),
        symbolic=lambda s, a: s.native("Inverse", a, lambda number: 1 / number),
    ),
    Operator(
        "matrix_power",
        r"(A^T)^2 = (A A)^T",
        forms("a power of a matrix", form("NN 11 -> NN")),
        "{0}^{1}",
        value=_power,
        proof=lambda p, a, exponent: p.power(a, exponent),
        symbolic=lambda s, a, exponent: s.sympy.MatPow(a, exponent),
    ),
    Operator(
        "trace",
        r"\operatorname{tr}(AB) = \operatorname{tr}(BA)",
        forms("a trace or a determinant", form("nn -> 11"), form("11 -> 11", 0.2, unchanged)),
        "trace({all})",
        value=lambda a: as_matrix(a).trace(),
        proof=lambda p, a: p.number(lambda: p.sum(a.side, lambda at: a.at(at, at))),
        symbolic=lambda s, a: s.native("Trace", a),
        words=("tr", "trace"),
        linearity=Linearity.FIRST,
    ),
    Operator(
        "det",
        r"\det(AB) = \det(A) \det(B)",
        forms("a trace or a determinant", form("nn -> 11"), form("11 -> 11", 1, unchanged)),
        "det({all})",
        value=lambda a: as_matrix(a).det(),
        proof=lambda p, a: p.determinant(a),
        symbolic=lambda s, a: s.native("Determinant", a),
        words=("det",),
    ),
    Operator(
        "bars",
        r"|A^T| = \det A",
        forms(
            "a trace or a determinant",
            form("11 -> 11", 0, lambda site: apply("abs", *site.args)),
            form("nn -> 11", 0, lambda site: make("det", *site.args)),
            form("MN -> 11", 1, lambda site: make("norm", *site.args, name="2")),
        ),
        "abs_or_det({all})",
        for_arrays=False,
    ),
    Operator(
        "cholesky",
        "",
        forms("a covariance", form("nn -> nn"), form("11 -> 11", 0, lambda site: apply("sqrt", *site.args))),
        "cholesky({all})",
        value=_cholesky,
        proof=lambda p, a: p.opaque("cholesky", a.rows, a.columns, a),
        symbolic=lambda s, a: s.unknown("cholesky", *s.shape(a), a),
        for_arrays=False,
    ),
)
