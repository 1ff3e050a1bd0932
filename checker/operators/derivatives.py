"""The shape of a derivative: a gradient has its variable's, and a Jacobian a row for each output."""

from checker.operators.shapes import MISFIT, Form, Kinds, S, ShapeRule, Site, form, forms
from checker.terms.term import Term, make


def _plain(site: Site) -> Term:
    return make("derivative", *site.args)


def _turned(site: Site) -> Term:
    return make("transpose", _plain(site))


def _gradient(axes: str) -> Form:
    turned = form(f"{axes} 11 -> {axes[::-1]}", 0, _turned)
    return form(
        f"{axes} 11 -> {axes}",
        0,
        _plain,
        when=lambda term: term.name == "partial",
        rival=("numerator", turned),
    )


def _jacobian(operands: str) -> Form:
    return form(f"{operands} -> mn", 0, _plain, rival=("denominator", form(f"{operands} -> nm", 0, _turned)))


# The operands are the variable and the body.
_FORMS = forms(
    "a derivative",
    form("11 PQ -> PQ", 0, _plain),
    *map(_gradient, ("m1", "1n", "mn")),
    form("MN 11 -> MN", 0, _plain),
    *map(_jacobian, ("n1 m1", "n1 1m", "1n m1", "1n 1m")),
    form("MN PQ -> rc", MISFIT, misfit="the derivative of a matrix by an array has more than two axes"),
)
_ANYTHING = form("-> any")


def _fit(term: Term, kinds: Kinds) -> Form:
    along, body = kinds[0] or S, kinds[1]
    return _ANYTHING if along is S and body is None else _FORMS.fit(term, (along, body or S))


DERIVATIVE = ShapeRule("a derivative", _fit)
