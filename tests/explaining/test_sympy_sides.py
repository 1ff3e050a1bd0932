import random
from itertools import count

import pytest
import sympy
from sympy.core.function import AppliedUndef

from checker import NoSymPyForm, explain_text
from tests.proof.harness import note

SHAPES = r"Let $X \in \mathbb{R}^{N \times D}$, $A \in \mathbb{R}^{D \times D}$, $y \in \mathbb{R}^N$, " + (
    r"$w \in \mathbb{R}^D$. Then"
)
VECTORS = r"Let $x_i \in \mathbb{R}^D$ and $w \in \mathbb{R}^D$. Then"


def sides(formula, prose="We have"):
    return explain_text(note(prose, formula), 4)[-1].as_sympy()


def at_a_point(*expressions):
    """Each size is 2 or 3, and every other symbol, entry and unknown function has a random value."""
    chance, values, sizes = random.Random(1), {}, count(2)

    def drawn(key):
        return values.setdefault(key, sympy.Rational(chance.randint(1, 40), 7))

    symbols = sorted(sympy.Tuple(*expressions).atoms(sympy.Symbol), key=str)
    fixed = {s: sympy.Integer(2 + next(sizes) % 2) for s in symbols if s.is_integer and s.is_positive}

    def explicit(name, rows, columns):
        return sympy.ImmutableMatrix(rows, columns, lambda i, j: sympy.Symbol(f"{name}{i}{j}"))

    def value(expression):
        expression = expression.xreplace(fixed)
        expression = expression.replace(
            lambda e: isinstance(e, sympy.FunctionMatrix), lambda e: e.as_explicit()
        )
        expression = expression.replace(sympy.MatrixSymbol, explicit).doit().doit()
        expression = expression.replace(lambda e: isinstance(e, sympy.Indexed | AppliedUndef), drawn)
        expression = expression.xreplace({s: drawn(s) for s in sorted(expression.free_symbols, key=str)})
        return [
            float(entry) for entry in (sympy.Matrix(expression) if expression.is_Matrix else [expression])
        ]

    return [value(expression) for expression in expressions]


def test_a_scalar_step_keeps_what_is_known_of_its_symbols():
    a, x = sympy.Symbol("a", positive=True, real=True), sympy.Symbol("x", real=True)
    assert sides(r"\frac{d}{dx} e^{a x} = a e^{a x}", "Let $a > 0$. Then") == (
        sympy.Derivative(sympy.exp(a * x), x),
        a * sympy.exp(a * x),
    )


def test_matrices_have_symbolic_shapes_and_do_not_commute():
    n, d = sympy.symbols("N D", positive=True, integer=True, real=True)
    x, w = sympy.MatrixSymbol("X", n, d), sympy.MatrixSymbol("w", d, 1)
    assert sides("(X w)^T = w^T X^T", SHAPES) == (sympy.Transpose(x * w), w.T * x.T)


@pytest.mark.parametrize(
    ("prose", "formula", "right", "slip"),
    [
        (SHAPES, r"\|y - X w\|^2 = y^T y # 2 w^T X^T y + w^T X^T X w", "-", "+"),
        (SHAPES, r"\nabla_w (w^T A w) = (A + #) w", "A^T", "A"),
        (SHAPES, r"\frac{\partial}{\partial w} (X w) = # X", "", "2"),
        (SHAPES, r"\nabla_A \log \det(A) = #", "(A^{-1})^T", "A^{-1}"),
        (SHAPES, r"\operatorname{tr}(A A^T) = \sum_{i=1}^D \sum_{j=1}^D A_{ij} A_{#}", "ij", "ji"),
        (VECTORS, r"\sum_{i=1}^N x_i x_i^T w = \sum_{i=1}^N (w^T x_i)# x_i", "", "^2"),
        ("We have", r"\prod_{i=1}^n (2 a_i) = #^n \prod_{i=1}^n a_i", "2", "3"),
        ("We have", r"\int_0^1 x^2 \, dx = \frac{1}{#}", "3", "2"),
        ("We have", r"\lim_{x \to 0} \frac{\sin(3 x)}{x} = #", "3", "1"),
        ("We have", r"\sum_x q(x) (f(x) + 2) = \sum_x q(x) f(x) + # \sum_x q(x)", "2", "3"),
        (
            "We have",
            r"\begin{pmatrix} a & b \\ c & d \end{pmatrix} \begin{pmatrix} 1 \\ 2 \end{pmatrix}"
            r" = \begin{pmatrix} a + 2 # \\ c + 2 d \end{pmatrix}",
            "b",
            "c",
        ),
    ],
)
def test_sympy_finds_the_sides_equal_only_without_the_slip(prose, formula, right, slip):
    before, after = at_a_point(*sides(formula.replace("#", right), prose))
    assert before == pytest.approx(after)
    before, after = at_a_point(*sides(formula.replace("#", slip), prose))
    assert before != pytest.approx(after)


def test_a_huge_power_is_not_worked_out():
    left, _ = sides(r"\log(2^{1000000000000}) = 1000000000000 \log 2")
    assert left.has(sympy.Pow(2, 10**12, evaluate=False))


def test_a_step_without_a_counterpart_says_why():
    with pytest.raises(NoSymPyForm, match="a definition"):
        sides("f(x) = x^2")
    with pytest.raises(NoSymPyForm, match="max"):
        sides(r"\max_i (2 x_i) = 2 \max_i x_i")


def test_no_text_of_the_author_is_parsed_by_sympy(monkeypatch):
    parsed = []
    monkeypatch.setattr("sympy.parsing.sympy_parser.eval_expr", lambda code, *_: parsed.append(code))
    name = r"\mathrm{exit}"
    [explanation] = explain_text(note("We have", rf"({name} + S)^2 = {name}^2 + 2 S \cdot {name} + S^2"), 4)
    assert {symbol.name for symbol in explanation.as_sympy()[0].free_symbols} == {"exit", "S"}
    assert explanation.second_readings
    assert parsed == []
