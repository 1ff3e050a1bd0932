"""Two independent readers must give a scalar formula the same value."""

import random

import pytest
import sympy
from latex2sympy2 import LatexCalculator

from checker.explaining import second_reading
from checker.explaining.second_reading import KNOWN_DIFFERENCES, differences_in
from checker.explaining.sympy_form import as_sympy
from tests.differential.formulas import formula
from tests.proof.harness import last, note

SEEDS = range(50)


def ours(latex, prose="We have"):
    result = last(note(prose, f"1 + ({latex}) = ({latex}) + 1"), quick=True)
    return as_sympy(result.finding.judgement.attempt.posed.claim.left) - 1


def value(expression):
    def drawn(symbol):
        return sympy.Float(random.Random(symbol.name.lstrip("\\")).uniform(0.3, 1.7), 40)

    return complex(expression.xreplace({s: drawn(s) for s in expression.free_symbols}).doit().evalf(30))


@pytest.mark.parametrize("seed", SEEDS)
def test_both_readers_give_the_same_value(seed):
    latex = formula(seed)
    assert differences_in(latex) == ()
    theirs = value(LatexCalculator(real=True).parse(latex))
    assert value(ours(latex)) == pytest.approx(theirs, rel=1e-12), latex


DIFFERING = [
    ("We have", r"\log x"),
    (r"Let $u, v \in \mathbb{R}^2$. Then", "u^T v"),
    ("Let $c(x) = x^2$. Then", "c(a + b)"),
    ("We have", r"\sum_{i=1}^{2} x_i"),
]


@pytest.mark.parametrize(
    ("example", "difference"), list(zip(DIFFERING, KNOWN_DIFFERENCES.values(), strict=True))
)
def test_each_known_difference_is_real(example, difference):
    prose, latex = example
    assert differences_in(latex) == (difference,)
    assert str(ours(latex, prose).doit()) != str(second_reading.read(latex).doit())


def test_a_formula_that_latex2sympy2_cannot_read_is_reported():
    for latex in (r"\frac{a}", "1E999999999"):
        with pytest.raises(second_reading.NotRead):
            second_reading.read(latex)
