"""Norms."""

from flint import arb

from checker.operators.entry import Array, Expression, Operator, Prover, Symbolic
from checker.operators.shapes import Site, form, forms
from checker.operators.values import Value, entries, magnitude
from checker.terms.functions import FUNCTIONS
from checker.terms.term import Term, apply, make


def _of_vector(site: Site) -> Term:
    if site.term.name == "1":
        return make("total", apply("abs", *site.args))
    return make("largest", *site.args) if site.term.name == "\\infty" else make("norm", *site.args, name="2")


def _of_matrix(site: Site) -> Term:
    if site.term.name in ("1", "\\infty"):
        site.refuse("an operator norm of a matrix")
    return make("norm", *site.args, name="2")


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
            form("11 -> 11", 1, lambda site: apply("abs", *site.args)),
            form("mn -> 11", 0.2, _of_matrix),
            form("MN -> 11", 0, _of_vector),
        ),
        "norm_{name}({all})",
        value=_length,
        proof=_length_proof,
        symbolic=_length_symbolic,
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
