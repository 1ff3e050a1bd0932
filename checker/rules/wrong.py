"""The codes of wrong steps, each named after the edit that repairs it."""

from checker.rules.rule import Rule, of_kind

_SQUARE = "Let $A, B \\in \\mathbb{R}^{n \\times n}$ be any invertible matrices.\n\n"

WRONG = of_kind(
    "wrong",
    "The step has a counterexample that respects the text, and it holds after this one edit. Later lines "
    "that repeat the mistake are marked as carrying it.",
    "`stepcheck fix` applies the repair, if there is just one. If the step rests on a fact that the text "
    "leaves out, declare it: `<!-- stepcheck: A = A^T -->`. If the mistake is shown on purpose, put "
    "`<!-- stepcheck: expect wrong -->` before the display.",
    Rule("sign", "wrong sign", "A term has the wrong sign.", "$$(a-b)^2 = a^2 + 2ab + b^2$$"),
    Rule(
        "factor",
        "wrong factor",
        "A factor, such as 2, $N$ or $\\sigma^2$, is lost, added or wrong.",
        "$$(a+b)^2 = a^2 + ab + b^2$$",
    ),
    Rule("exponent", "wrong exponent", "A power has the wrong exponent.", r"$$\frac{d}{dx} x^5 = 5x^3$$"),
    Rule(
        "off-by-one",
        "off by one",
        "A count is one too large or too small, as in $n$ for $n+1$.",
        r"$$\sum_{i=0}^{n} x = n x$$",
    ),
    Rule(
        "symbol",
        "wrong symbol",
        "One symbol stands where another belongs.",
        "$$(a+b)(c+d) = ac + ad + bc + ad$$",
    ),
    Rule(
        "index",
        "wrong index",
        "A subscript or superscript names the wrong index.",
        r"$$\sum_{i=1}^n \sum_{j=1}^n a_i (b_j + c_j) = \sum_{i=1}^n \sum_{j=1}^n (a_i b_i + a_i c_j)$$",
    ),
    Rule(
        "limit",
        "wrong limit",
        "A sum, product or integral starts or ends at the wrong place.",
        r"$$\sum_{i=1}^{n} x_i = x_1 + \sum_{i=3}^{n} x_i$$",
    ),
    Rule("transpose", "wrong transpose", "A transpose is lost or added.", _SQUARE + "$$(AB)^T = B^T A$$"),
    Rule("inverse", "wrong inverse", "An inverse is lost or added.", _SQUARE + "$$(AB)^{-1} = B^{-1} A$$"),
    Rule(
        "order",
        "wrong order",
        "The factors of a matrix product are in the wrong order.",
        _SQUARE + "$$(AB)^T = A^T B^T$$",
    ),
    Rule(
        "operator",
        "wrong operator",
        "One operator stands for another: a sum for a product, or argmax for argmin.",
        r"$$\log \prod_{i=1}^n x_i = \prod_{i=1}^n \log x_i$$",
    ),
    Rule(
        "conditioning",
        "wrong conditioning",
        "A probability is conditioned the wrong way round, or on the wrong variable.",
        r"$$p(x, y) = p(y \mid x) \, p(y)$$",
    ),
    Rule(
        "function",
        "wrong function",
        "A function, most often a logarithm, is lost or added.",
        r"$$\log(ab) = \log a + b$$",
    ),
    Rule(
        "bracket",
        "misplaced bracket",
        "A bracket is missing, or closes in the wrong place.",
        "$$ab + ac + d = a(b + c + d)$$",
    ),
    Rule(
        "term",
        "missing or extra term",
        "A whole term is lost or added.",
        "$$(a+b)^2 = a^2 + 2ab + b^2 = a^2 + 2ab$$",
    ),
    Rule(
        "direction",
        "wrong direction",
        "An inequality points the wrong way.",
        "Let $a, b \\in \\mathbb{R}$.\n\n$$(a-b)^2 + 2ab \\le 2ab$$",
    ),
    Rule(
        "number",
        "wrong number",
        "The arithmetic is wrong. A decimal is compared to the digits that are printed.",
        r"$$17 \times 23 = 381$$",
    ),
    Rule(
        "shape",
        "shapes do not fit",
        "The two sides, or two operands, cannot have the same shape under the sizes that the text states.",
        "Let $A \\in \\mathbb{R}^{2 \\times 3}$ and $x \\in \\mathbb{R}^{3}$.\n\n$$2Ax = Ax + x$$",
        why="An expression whose shapes do not fit has no value, whatever the numbers are.",
    ),
    Rule(
        "mismatch",
        "the two sides differ",
        "The two sides differ, and no single edit explains it.",
        r"$$\frac{d}{dx} \sin(x^2) = e^x + \tan x$$",
        why="The step has a counterexample, and every symbol in the part that changed is bound, defined "
        "or given a domain, so no missing fact can rescue it.",
    ),
)
