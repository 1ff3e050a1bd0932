"""The codes of steps that hold only under a condition which the text leaves open."""

from checker.rules.rule import Rule, of_kind

_SQUARE = "Let $A, B \\in \\mathbb{R}^{n \\times n}$ and $x \\in \\mathbb{R}^n$.\n\n"


def _declare(fact: str) -> str:
    return f"Say so in the text, or declare it before the display: `<!-- stepcheck: {fact} -->`."


CONDITIONAL = of_kind(
    "conditional",
    "The step is false in general, and the text neither states the condition nor excludes it. A reader "
    "may apply the result where it does not hold. It fails only under `--strict`.",
    "State the condition in the text, or in a declaration before the display.",
    Rule(
        "needs-symmetric",
        "needs a symmetric matrix",
        "The step holds only if a matrix is symmetric.",
        _SQUARE + r"$$\frac{\partial}{\partial x} x^T A x = 2Ax$$",
        remedy=_declare("A = A^T"),
    ),
    Rule(
        "needs-square",
        "needs a square matrix",
        "The step holds only if a matrix is square, most often because it is inverted.",
        "$$(X^T X)^{-1} X^T y = X^{-1} y$$",
        remedy=_declare(r"X \in \mathbb{R}^{n \times n}"),
    ),
    Rule(
        "needs-commuting",
        "needs commuting matrices",
        "The step holds only if two matrices commute.",
        _SQUARE + "$$(A+B)(A-B) = A^2 - B^2$$",
        remedy=_declare("AB = BA"),
    ),
    Rule(
        "needs-independent",
        "needs independence",
        "The step holds only if random variables are independent.",
        "Let $X$ and $Y$ be random variables.\n\n$$\\mathbb{E}[XY] = \\mathbb{E}[X] \\, \\mathbb{E}[Y]$$",
        remedy=_declare(r"X \perp Y"),
    ),
    Rule(
        "needs-positive",
        "needs a positive value",
        "The step holds only if a value is positive.",
        "$$|x| y = x y$$",
        remedy=_declare("x > 0"),
    ),
    Rule(
        "needs-binary",
        "needs a value of 0 or 1",
        "The step holds only if a value is 0 or 1.",
        r"$$\log(p^y (1-p)^{1-y}) = \log(yp + (1-y)(1-p))$$",
        remedy=_declare(r"y \in \{0, 1\}"),
    ),
    Rule(
        "needs-normalised",
        "needs weights that sum to one",
        "The step holds only if a family of values sums to one.",
        r"$$\sum_{i=1}^n w_i (x_i + c) = \sum_{i=1}^n w_i x_i + c$$",
        remedy=_declare(r"\sum_{i=1}^n w_i = 1"),
    ),
    Rule(
        "needs-orthonormal",
        "needs orthonormal columns",
        "The step holds only if the columns of a matrix are orthonormal.",
        "For $Q \\in \\mathbb{R}^{n \\times n}$,\n\n$$(Q^{-1} x)^T = x^T Q^{-T} = x^T Q$$",
        remedy=_declare("Q^T Q = I"),
    ),
    Rule(
        "dropped-root",
        "a solution is dropped",
        "The new equation keeps only some of the solutions of the one before it.",
        r"$$x^2 = 4 \implies x = 2$$",
        remedy="List every solution, or exclude the others: `<!-- stepcheck: x > 0 -->`.",
    ),
    Rule(
        "added-root",
        "a solution is added",
        "An equation is called equivalent to the one before but has more solutions, as after squaring.",
        r"$$x - 1 = 2 \iff (x - 1)^2 = 4$$",
        remedy="Write `\\implies`, and check each solution against the first equation.",
    ),
)
