"""Steps that a careless rule would prove. Each is false for some size or value that the text allows."""

import pytest

from checker.findings import VERIFIED, Verdict
from tests.proof.harness import last, note, without_numbers

TALL = r"Let $X \in \mathbb{R}^{n \times d}$. Then"
SQUARE = r"Let $A \in \mathbb{R}^{n \times n}$. Then"
PLAIN = "We have"

TRAPS = [
    (PLAIN, r"\sqrt{x^2} = x"),
    (PLAIN, r"(x^2)^{1/2} = x"),
    (PLAIN, r"\frac{d}{dx} |x| = 1"),
    (PLAIN, r"\arcsin(\sin x) = x"),
    (PLAIN, r"x y = x z \implies y = z"),
    (PLAIN, r"x^2 = y^2 \implies x = y"),
    (PLAIN, r"\log(x^2) = 0 \implies x = 1"),
    (PLAIN, r"\sum_{i=1}^n x_i^2 > 0"),
    (PLAIN, r"\sum_{i=1}^{n} \sum_{j=1}^{m} \delta_{ij} x_j = \sum_{i=1}^n x_i"),
    (PLAIN, r"\sum_{i=1}^n \sum_{j \neq i} \frac{i-j}{i-j} = n^2"),
    (PLAIN, r"\sum_{k=0}^\infty 2^k = -1"),
    (PLAIN, r"\sum_{k=1}^\infty (x_k - x_{k+1}) = x_1"),
    (PLAIN, r"\int_{-a}^{a} \frac{1}{x^2} \, dx = -\frac{2}{a}"),
    (PLAIN, r"\int_a^b (f(x)^2 + g(x)) \, dx \geq \int_a^b g(x) \, dx"),
    (PLAIN, r"\lim_{x \to 0} \frac{|x|}{x} = 1"),
    (PLAIN, r"|h| = h + O(h^2)"),
    (PLAIN, r"h \log h = O(h)"),
    (PLAIN, r"\max_i (x_i + y_i) = \max_i x_i + \max_i y_i"),
    (PLAIN, r"\arg\max_x a f(x) = \arg\max_x f(x)"),
    (TALL, r"X (X^T X)^{-1} X^T y = y"),
    (TALL, r"X^T X w = X^T y \implies X w = y"),
    (SQUARE, r"\det(-A) = -\det(A)"),
    (r"Let $U \in \mathbb{R}^{n \times k}$ have orthonormal columns. Then", r"U U^T x = x"),
    ("$X$ and $Y$ are independent. Then", r"p(x, y \mid z) = p(x \mid z) p(y \mid z)"),
    (
        "The $X_i$ are independent. Then",
        r"E\left[\sum_{i=1}^n \sum_{j=1}^n X_i X_j\right] = \sum_{i=1}^n \sum_{j=1}^n E[X_i] E[X_j]",
    ),
]


@pytest.mark.parametrize(("prose", "formula"), TRAPS)
def test_the_prover_alone_rejects_it(prose, formula):
    assert without_numbers(note(prose, formula))[-1].verdict not in VERIFIED


def test_what_holds_only_for_small_sizes_is_not_proved():
    vanishing = "".join(f"(n - {size})" for size in range(1, 13))
    formula = rf"{vanishing} \sum_{{i=1}}^n x_i + \sum_{{i=1}}^n y_i = \sum_{{j=1}}^n y_j"
    assert last(note(PLAIN, formula)).step.verdict is not Verdict.PROVED
