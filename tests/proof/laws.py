r"""For each move of the prover, laws that need it. In `[[right|slip]]` the second choice is false.

`@1`, `@2` and `@3` stand for random operands: positive numbers, or square matrices after `MATRICES`.
"""

import random
import re

from checker.proof.moves import Move
from tests.proof.harness import note

NUMBERS = r"Let $a > 0$, $b > 0$, $c > 0$, $u > 0$, $v > 0$ and $s > 0$. Then"
MATRICES = r"Let $A, B, C, F, G, M \in \mathbb{R}^{n \times n}$ and $x, y \in \mathbb{R}^n$. Then"
CHANCE = "For random variables $X$ and $Y$,"

LAWS = {
    Move.SAME: [("Let $f(x) = x^2 + 3$. Then", r"2 f(t) = 2 (t^2 [[+|-]] 3)")],
    Move.EXPAND: [(NUMBERS, r"(@1 + @2)(@1 - @3) = @1^2 - @1 @3 + @1 @2 [[-|+]] @2 @3")],
    Move.ENTRIES: [(MATRICES, r"(@1 @2 x)^T y = x^T [[@2^T @1^T|@1^T @2^T]] y")],
    Move.BLOCKS: [
        (MATRICES, r"(@1 \otimes @2)(A \otimes B) = (@1 A) \otimes [[(@2 B)|(B^T @2)]]"),
        (
            MATRICES,
            r"\begin{pmatrix} @1 & @2 \end{pmatrix} \begin{pmatrix} x \\ y \end{pmatrix} = @1 x + @2 [[y|x]]",
        ),
    ],
    Move.FRACTIONS: [(NUMBERS, r"\frac{@1}{@1 + @2} + \frac{@2}{@1 [[+|-]] @2} = 1")],
    Move.LOGARITHM: [(NUMBERS, r"\log \frac{@1^3}{@2} = 3 \log(@1) [[-|+]] \log(@2)")],
    Move.EXPONENTIAL: [(NUMBERS, r"\exp(@1 + [[2|3]] \log(@2)) = @2^2 \exp(@1)")],
    Move.ROOT: [(NUMBERS, r"\sqrt{@1^2 x^2} = @1 [[\lvert x \rvert|x]]")],
    Move.POWER: [(NUMBERS, r"(@1 @2)^{x + 2} = @1^x @2^x (@1 @2)^[[2|3]]")],
    Move.DEFINITION: [(NUMBERS, r"\cosh(@1)^2 [[-|+]] \sinh(@1)^2 = 1")],
    Move.GAMMA: [(NUMBERS, r"\Gamma(@1 + 2) = (@1 + [[1|2]]) \cdot @1 \cdot \Gamma(@1)")],
    Move.SUM: [
        (NUMBERS, r"\sum_{i=1}^n (@1 x_i + @2) = @1 \sum_{j=1}^n x_j + [[n|]] @2"),
        (NUMBERS, r"\left( \sum_{i=1}^n x_i \right)^2 = \sum_{i=1}^n \sum_{j=1}^n x_i x_[[j|i]]"),
    ],
    Move.RANGE: [
        (NUMBERS, r"\sum_{i=1}^n @1 (x_{i+1} - x_i) = @1 (x_{[[n+1|n]]} - x_1)"),
        (NUMBERS, r"\sum_{i=1}^n \frac{y}{i + @1} = \sum_{j=0}^{[[n-1|n]]} \frac{y}{j + 1 + @1}"),
    ],
    Move.DELTA: [(NUMBERS, r"\frac{\partial}{\partial x_k} \sum_{i=1}^n @1 x_i^2 = [[2|2 n]] @1 x_k")],
    Move.PRODUCT: [(NUMBERS, r"\prod_{i=1}^n (@1 x_i) = @1^[[n|2]] \prod_{i=1}^n x_i")],
    Move.TERMWISE: [
        (NUMBERS, r"\sum_{i=1}^n \frac{x_i}{x_i + @1} = n [[-|+]] \sum_{i=1}^n \frac{@1}{x_i + @1}")
    ],
    Move.CASES: [
        (r"Let $y \in \{0, 1\}$. " + NUMBERS, r"@1^y @2^{1-y} = y @1 + (1 [[-|+]] y) @2"),
        (
            NUMBERS,
            r"2 |x - y| = \begin{cases} 2(x - y) & x [[>|<]] y \\ 2(y - x) & \text{otherwise} \end{cases}",
        ),
    ],
    Move.DERIVATIVE: [
        (NUMBERS, r"\frac{d}{dx} \log(1 + \exp(@1 x)) = \frac{@1}{1 + \exp([[-|]] @1 x)}"),
        (MATRICES, r"\nabla_x (x^T @1 x) = (@1 + [[@1^T|@1]]) x"),
        (MATRICES, r"\nabla_A \log \det(A) = [[(A^{-1})^T|A^{-1}]]"),
    ],
    Move.INVERSE: [
        (MATRICES, r"@1^{-1} @1 @2 x = [[@2|@1]] x"),
        (MATRICES, r"A^{-1} - B^{-1} = A^{-1} ([[B - A|A - B]]) B^{-1}"),
    ],
    Move.SCALE: [(NUMBERS, r"@1 x + @2 = y \implies x = \frac{y [[-|+]] @2}{@1}")],
    Move.MULTIPLY: [
        (MATRICES, r"@1 x = y \implies x = [[@1^{-1}|@1^T]] y"),
        (MATRICES, r"M A = B \implies M = [[B A^{-1}|A^{-1} B]]"),
        (r"Let $A, B, X \in \mathbb{R}^{3 \times 3}$. Then", r"A X = B \implies X = [[A^{-1} B|B A^{-1}]]"),
    ],
    Move.INVERSE_OF_PRODUCT: [(MATRICES, r"(A B^T)^{-1} = [[(B^T)^{-1} A^{-1}|A^{-1} (B^T)^{-1}]]")],
    Move.DETERMINANT: [(MATRICES, r"\det(2 A B) = 2^[[n|2]] \det(A) \det(B)")],
    Move.IDEMPOTENT: [(r"Let $P$ be a matrix with $P P = P$. Then", r"(I - P) (I - P) = I [[-|+]] P")],
    Move.SKEW: [("The matrix $S$ has $S^T = -S$. " + MATRICES, r"x^T S y = [[-|]] y^T S x")],
    Move.SCHUR: [
        (
            MATRICES,
            r"\det \begin{pmatrix} A & B \\ C & M \end{pmatrix} = \det(M) \det(A - [[B|C]] M^{-1} C)",
        )
    ],
    Move.SYMMETRY: [("The matrix $S$ is symmetric. " + MATRICES, r"x^T S @1 y = y^T [[@1^T|@1]] S x")],
    Move.ORTHONORMAL: [
        (
            r"Let $Q \in \mathbb{R}^{n \times n}$ be an orthogonal matrix. " + MATRICES,
            r"(Q @1 x)^T (Q y) = x^T [[@1^T|@1]] y",
        )
    ],
    Move.CONDITIONAL: [(CHANCE, r"p(x \mid y) p(y) = p(y \mid x) p([[x|y]])")],
    Move.MARGINAL: [(CHANCE, r"\sum_y p(x \mid y) p(y) = [[p(x)|p(x)^2]]")],
    Move.INDEPENDENCE: [
        ("The random variables $X$ and $Y$ are independent. Then", r"2 E[X Y] = 2 E[X] [[|+]] E[Y]")
    ],
    Move.EXPECTATION: [(CHANCE, r"\operatorname{Var}(3 X + 2) = [[9|3]] (E[X^2] - E[X]^2)")],
    Move.MOMENTS: [
        (r"Let $X \sim N(m, s^2)$.", r"E[X^4] = m^4 + [[6|4]] m^2 s^2 + 3 s^4"),
        (r"Let $X \sim \mathrm{Poisson}(r)$.", r"E[X^3] = r^3 + [[3|2]] r^2 + r"),
    ],
    Move.EQUATION: [(NUMBERS, r"x + y = @1 \implies \exp(x) = \exp(@1 [[-|+]] y)")],
    Move.BOTH_SIDES: [
        (NUMBERS, r"\log(x^2 + 1) + \log(y^2 + 1) = 2 \implies (x^2 + 1)(y^2 + 1) = \exp([[2|3]])")
    ],
    Move.VARY: [
        (NUMBERS, r"f(x) = \exp(-(x - @1)^2) \propto \exp(-x^2 [[+|-]] 2 @1 x)"),
        (NUMBERS, r"f(x) = (x - @1)^2 = x^2 [[-|+]] 2 @1 x + \text{const}"),
    ],
    Move.MONOTONE: [
        (NUMBERS, r"\arg\max_x \exp(-@1 (x - y)^2) = \arg\[[min|max]]_x (x - y)^2"),
    ],
    Move.SIGN: [(NUMBERS, r"(x + @1)^2 [[\geq|\leq]] 4 x @1")],
    Move.TAYLOR: [(NUMBERS, r"\exp(@1 h) = 1 + @1 h + \frac{(@1 h)^2}{[[2|3]]} + O(h^3)")],
    Move.STANDARD_INTEGRAL: [
        (NUMBERS, r"\int_{-\infty}^{\infty} \exp(-a x^2) \, dx = \sqrt{\frac{[[|2]] \pi}{a}}"),
        (NUMBERS, r"\int_0^\infty x^2 \exp(-a x) \, dx = \frac{2}{a^[[3|2]]}"),
        (NUMBERS, r"\int_0^1 x^a (1 - x) \, dx = \frac{1}{(a + 1)(a + [[2|3]])}"),
        (NUMBERS, r"\int_0^a @1 x^2 \, dx = \frac{a^3}{[[3|2]]} @1"),
    ],
    Move.GEOMETRIC: [
        (r"Let $0 < r < 1$. " + NUMBERS, r"\sum_{k=[[0|1]]}^\infty @1 r^k = \frac{@1}{1 - r}"),
        (r"Let $0 < r < 1$. " + NUMBERS, r"\sum_{k=0}^n r^k = \frac{1 - r^{[[n+1|n]]}}{1 - r}"),
    ],
    Move.SERIES: [
        (NUMBERS, r"\sum_{k=1}^\infty k \frac{a^k}{k!} = [[a|]] \exp(a)"),
        (NUMBERS, r"\sum_{k=[[0|1]]}^n \binom{n}{k} a^k b^{n-k} = (a + b)^n"),
    ],
    Move.SYMPY: [
        (NUMBERS, r"\sin(2 x + 2 a) = [[2|]] \sin(x + a) \cos(x + a)"),
        (NUMBERS, r"\lim_{x \to 0} \frac{\sin(a x)}{x} = [[a|1]]"),
        (NUMBERS, r"\sum_{k=1}^n k = \frac{n (n [[+|-]] 1)}{2}"),
    ],
}
_NUMBER_FORMS = ("(2 #1)", "(#1 + #2)", "(#1 #2)", "(#1^2 + 1)", r"(\frac{#1}{#2})")
_MATRIX_FORMS = ("(2 #1)", "(#1 + #2)", "(#1 #2)", "(#1^T)", "(#1 - 3 #2^T)")


def draw(prose, law, seed):
    """A note with the law, and its faulty twin. No two operands share a symbol, so no slip can cancel."""
    chance, of_matrices = random.Random(f"{law}{seed}"), prose.endswith(MATRICES)
    names = chance.sample("ABCFGM" if of_matrices else "abcuvs", 6)
    for operand in ("@1", "@2", "@3"):
        form = chance.choice(_MATRIX_FORMS if of_matrices else _NUMBER_FORMS)
        law = law.replace(operand, form.replace("#1", names.pop()).replace("#2", names.pop()))
    return [note(prose, re.sub(r"\[\[(.*?)\|(.*?)\]\]", choice, law)) for choice in (r"\1", r"\2")]
