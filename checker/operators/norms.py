"""Norms."""

from flint import arb

from checker.operators.entry import Array, Expression, Operator, Prover, Symbolic
from checker.operators.shapes import Site, form, forms
from checker.operators.spectra import top_singular_value
from checker.operators.values import Value, entries, magnitude
from checker.terms.functions import FUNCTIONS
from checker.terms.term import HALF, ONE, Term, apply, make, mul

# What a matrix norm is by default, and what else it may be.
_IN_DOUBT = {
    "F?": ("F", "spectral"),
    "spectral?": ("spectral", "F"),
    "1": ("1", "sum"),
    "\\infty": ("\\infty", "max"),
}


def _of_vector(site: Site) -> Term:
    name = {"1": "sum", "\\infty": "max", "max": "max"}.get(site.term.name, "F")
    return _entrywise(name, *site.args)


def _entrywise(name: str, array: Term) -> Term:
    if name == "sum":
        return make("total", apply("abs", array))
    return make("largest", array) if name == "max" else make("norm", array, name="2")


def _of_matrix(site: Site) -> Term:
    name, matrix = min(site.term.tags, default=site.term.name), site.args[0]
    if name in _IN_DOUBT:
        name = _IN_DOUBT[name][site.decide("other matrix norm", False)]
    if name == "spectral":
        return top_singular_value(matrix)
    if name == "nuclear":
        return make("trace", make("matrix_power", mul(make("transpose", matrix), matrix), HALF))
    if name == "1":
        return make("largest", mul(make("ones", ONE, site.size("m")), apply("abs", matrix)))
    if name == "\\infty":
        return make("largest", mul(apply("abs", matrix), make("ones", site.size("n"), ONE)))
    return _entrywise(name, matrix)


def _dual(site: Site) -> Term:
    site.unmodelled("a dual norm")


def _p_norm(site: Site) -> Term:
    vector, order = site.args
    return make("power", make("total", make("power", apply("abs", vector), order)), make("div", ONE, order))


def _operator_norm(site: Site) -> Term:
    site.unmodelled("the operator norm of a matrix for an order other than 1, 2 or infinity")


def _length(value: Value) -> Value:
    return FUNCTIONS["sqrt"].value(sum((entry * entry for entry in entries(value)), arb(0)))


def _length_proof(p: Prover, a: Array) -> Array:
    return p.number(lambda: p.apply("sqrt", p.total(p.entrywise(lambda entry: entry * entry, a))))


def _length_symbolic(s: Symbolic, a: Expression) -> Expression:
    return s.sympy.sqrt(s.sympy.Trace(s.sympy.MatMul(s.sympy.Transpose(s.matrix(a)), s.matrix(a))))


OPERATORS = (
    # Once typed, it is the root of the sum of the squared entries.
    Operator(
        "norm",
        r"\|A\|_F^2 = \operatorname{tr}(A^T A)",
        forms(
            "a norm",
            form("11 -> 11", 3, _dual, when=lambda term: term.name == "nuclear"),
            form("11 -> 11", 1, lambda site: apply("abs", *site.args)),
            form("mn -> 11", 0.2, _of_matrix),
            form("MN -> 11", 2, _dual, when=lambda term: term.name == "nuclear"),
            form("MN -> 11", 0, _of_vector),
        ),
        "norm_{name}({all})",
        value=_length,
        proof=_length_proof,
        symbolic=_length_symbolic,
    ),
    Operator(
        "p_norm",
        r"\|x\|_4^4 = \sum_i x_i^4",
        forms(
            "a norm",
            form("11 11 -> 11", 1, lambda site: apply("abs", site.args[0])),
            form("mn 11 -> 11", 1, _operator_norm),
            form("MN 11 -> 11", 0, _p_norm),
        ),
        "norm({all})",
    ),
    Operator(
        "largest",
        r"\|x - y\|_\infty = \|y - x\|_\infty",
        forms("a norm", form("MN -> 11")),
        "largest_abs({all})",
        value=lambda a: magnitude(a) + arb(0, 1e-90),
        proof=lambda p, a: p.opaque("largest", 1, 1, p.entrywise(lambda entry: entry * entry, a)),
        symbolic=lambda s, a: s.unknown("largest_abs", 1, 1, a),
    ),
)
