"""The normal density, whose formula depends on the shape of its variable."""

from collections.abc import Sequence

from checker.operators.entry import Operator
from checker.operators.shapes import MISFIT, S, Site, form, forms
from checker.terms.term import HALF, PI, TWO, Term, apply, make, mul, neg, sub


def _gap_and_spread(term: Term) -> Sequence[Term]:
    return sub(*term.args[:2]), term.args[2]


def _density(volume: Term, distance: Term) -> Term:
    return make("div", apply("exp", neg(mul(HALF, distance))), apply("sqrt", volume))


def _of_number(site: Site) -> Term:
    gap, spread = site.args
    return _density(mul(TWO, PI, spread), make("div", make("power", gap, TWO), spread))


def _of_vector(site: Site) -> Term:
    gap, spread = site.args
    if site.kinds[1] is S:
        spread = mul(spread, make("identity", site.size("n")))
    volume = mul(make("power", mul(TWO, PI), site.size("n")), make("det", spread))
    return _density(volume, mul(make("transpose", gap), make("inverse", spread), gap))


OPERATORS = (
    Operator(
        "normal",
        r"\mathcal{N}(x; \mu, \sigma^2) = \mathcal{N}(\mu; x, \sigma^2)",
        forms(
            "a normal density",
            form("11 11 -> 11", 0, _of_number),
            form("n1 nn -> 11", 0, _of_vector),
            form("n1 11 -> 11", MISFIT, _of_vector),
            operands=_gap_and_spread,
        ),
        "normal({all})",
        for_arrays=False,
    ),
)
