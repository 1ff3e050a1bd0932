"""The entries, rows and diagonal of an array, and the arrays that are filled by a rule."""

from collections.abc import Callable, Sequence

from flint import arb

from checker.operators.entry import Array, Linearity, Operator, Prover
from checker.operators.shapes import AXES, MISFIT, Form, ShapeRule, Site, form, forms
from checker.operators.values import (
    Value,
    array,
    as_matrix,
    axis,
    entries,
    identity,
    position,
    shape_of,
    whole,
)
from checker.terms.term import ZERO, Term, make


def _first(term: Term) -> Sequence[Term]:
    return term.args[:1]


def _none(term: Term) -> Sequence[Term]:
    return ()


def _subscripted(site: Site) -> Term:
    axes = [name for name in AXES[site.kinds[0]] if name != "1"]
    indices = site.term.args[1:]
    return make(site.term.op, site.args[0], *site.subscripts(indices, axes[: len(indices)]))


def _entry(value: Value, *indices: Value) -> Value:
    return as_matrix(value)[position(shape_of(value), [whole(index) for index in indices])]


def _entry_proof(p: Prover, array: Array, *indices: Array) -> Array:
    at = [index.value for index in indices]
    return p.number(lambda: array.at(*at) if at[1:] else array.along(at[0]))


def _row_of(matrix: Value, index: Value) -> Value:
    row, _ = position(shape_of(matrix), [whole(index), 1])
    return array(1, shape_of(matrix)[1], as_matrix(matrix).tolist()[row])


def _diag(vector: Value) -> Value:
    items = entries(vector)
    return array(
        len(items),
        len(items),
        [item * (row == at) for row, item in enumerate(items) for at in range(len(items))],
    )


def _diag_proof(p: Prover, vector: Array) -> Array:
    side = vector.rows * vector.columns
    return p.array(side, side, lambda row, column: p.delta(row, column) * vector.along(row))


def _sized(site: Site) -> Term:
    for name, size in zip("mn", site.term.args, strict=False):
        site.fix(name, size)
    if site.term.op == "ones" and not site.term.args:
        site.leave_open("m")
    if site.term.op != "identity":
        return make(site.term.op, site.size("m"), site.size("n" if site.term.args[1:] else "1"))
    if not site.term.args:
        # One whose size nothing fixes is as large as the step's other square things.
        site.liken("m", "identity")
    return make("identity", site.size("m"))


def _basis(site: Site) -> Term:
    return make(
        "transpose", make("row_of", make("identity", site.size("m")), *site.subscripts(site.term.args, "m"))
    )


def _by_sizes(what: str, *by_count: Form) -> ShapeRule:
    return ShapeRule(what, lambda term, _: by_count[len(term.args)], _none)


def _filled(entry: int) -> Callable[[Value, Value], Value]:
    def value(*sizes: Value) -> Value:
        rows, columns = (axis(whole(size)) for size in sizes)
        return array(rows, columns, [arb(entry)] * (rows * columns))

    return value


_SQUARE, _COLUMN, _MATRIX = (form(f"-> {axes}", 0, _sized) for axes in ("mm", "m1", "mn"))
OPERATORS = (
    Operator(
        "entry",
        r"(A^T B)_{ij} = (B^T A)_{ji}",
        forms(
            "an entry",
            form("mn -> 11", 0, _subscripted, when=lambda term: len(term.args) == 3),
            form("m1 -> 11", 0, _subscripted, when=lambda term: len(term.args) == 2),
            form("1n -> 11", 0, _subscripted, when=lambda term: len(term.args) == 2),
            form("MN -> 11", MISFIT, misfit="the number of subscripts does not fit the shape"),
            operands=_first,
        ),
        "{0}[{rest}]",
        value=_entry,
        proof=_entry_proof,
        symbolic=lambda s, a, *indices: s.entry(a, *indices),
        linearity=Linearity.FIRST,
    ),
    Operator(
        "row_of",
        r"A_{i,:} B_{:,j} = (A B)_{ij}",
        forms("a row of a matrix", form("mn -> 1n", 0, _subscripted), operands=_first),
        "row({all})",
        value=_row_of,
        proof=lambda p, a, row: p.array(1, a.columns, lambda _, at: a.at(row.value, at)),
        symbolic=lambda s, a, row: s.tabulated(1, s.shape(a)[1], lambda _, at: s.at(a, row - 1, at)),
        linearity=Linearity.FIRST,
    ),
    Operator(
        "diag",
        r"a^T \operatorname{diag}(b) c = b^T \operatorname{diag}(a) c",
        forms(
            "`diag`",
            form("n1 -> nn"),
            form("1n -> nn"),
            form("nn -> n1", 1, lambda site: make("diagonal", *site.args)),
            form("11 -> nn", MISFIT, misfit="`diag` is applied to a number"),
        ),
        "diag({all})",
        value=_diag,
        proof=_diag_proof,
        symbolic=lambda s, a: s.native("DiagMatrix", a),
        words=("diag",),
        linearity=Linearity.FIRST,
    ),
    Operator(
        "diagonal",
        r"\mathbf{1}^T \operatorname{diag}(A^T A) = \operatorname{tr}(A^T A)",
        forms("`diag`", form("nn -> n1")),
        "diagonal({all})",
        value=lambda a: array(shape_of(a)[0], 1, entries(a)[:: shape_of(a)[0] + 1]),
        proof=lambda p, a: p.array(a.side, 1, lambda at, _: a.at(at, at)),
        symbolic=lambda s, a: s.tabulated(s.shape(a)[0], 1, lambda at, _: s.at(a, at, at)),
        linearity=Linearity.FIRST,
    ),
    Operator(
        "total",
        r"\langle x, y \rangle = x^T y",
        forms("a sum of entries", form("mn -> 11", 1), form("11 -> 11", MISFIT), form("MN -> 11")),
        "sum_of_entries({all})",
        value=lambda a: sum(entries(a), arb(0)),
        proof=lambda p, a: p.number(lambda: p.total(a)),
        symbolic=lambda s, a: s.total(a),
        linearity=Linearity.FIRST,
    ),
    Operator(
        "identity",
        r"A^{-1} A = I",
        _by_sizes("an identity matrix", _SQUARE, _SQUARE),
        "I",
        value=lambda side: identity(axis(whole(side))),
        proof=lambda p, side: p.array(side.value, side.value, p.delta),
        symbolic=lambda s, side: s.sympy.Identity(side),
    ),
    Operator(
        "basis",
        r"e_i^T A e_j = A_{ij}",
        forms("a basis vector", form("-> m1", 0, _basis), operands=_none),
        "basis({all})",
    ),
    Operator(
        "ones",
        r"\mathbf{1}^T x = \sum_i x_i",
        _by_sizes("an array of ones", _COLUMN, _COLUMN, _MATRIX),
        "ones({all})",
        value=_filled(1),
        proof=lambda p, rows, columns: p.array(rows.value, columns.value, lambda *_: p.constant(1)),
        symbolic=lambda s, *sizes: s.sympy.OneMatrix(*sizes),
    ),
    Operator(
        "zeros",
        r"\mathbf{x} + \mathbf{0}_n = \mathbf{x}",
        _by_sizes("an array of zeros", form("-> any", 0, lambda site: ZERO), _COLUMN, _MATRIX),
        "zeros({all})",
        value=_filled(0),
        proof=lambda p, rows, columns: p.array(rows.value, columns.value, lambda *_: p.constant(0)),
        symbolic=lambda s, *sizes: s.sympy.ZeroMatrix(*sizes),
    ),
)
