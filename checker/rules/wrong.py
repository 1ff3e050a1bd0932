"""The codes of wrong steps, each named after the edit that repairs it."""

from checker.rules.rule import Rule, of_kind

_SQUARE = "For any invertible $A, B \\in \\mathbb{R}^{n \\times n}$,\n\n"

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
        "A count is one too large or too small, as in $n$ for $n-1$.",
        r"$$\frac{d}{dx} x^n = n x^{n}$$",
    ),
    Rule(
        "symbol",
        "wrong symbol",
        "One symbol stands where another belongs. That may show with no counterexample, as when an "
        "integral is taken over a letter that its integrand lacks.",
        "$$a(b+c) = ab + ac = ba + cb$$",
    ),
    Rule(
        "index",
        "wrong index",
        "A subscript or superscript names the wrong index. That may show with no counterexample: a sum "
        "runs over `i` and its terms have `j`, two sums have one variable, or one item breaks a pattern.",
        _SQUARE + r"$$(AB)_{ij} = \sum_{k=1}^n A_{ik} B_{kj} = \sum_{k=1}^n B_{jk} A_{ik}$$",
    ),
    Rule(
        "limit",
        "wrong limit",
        "A sum, product or integral starts or ends at the wrong place, or at another place than "
        "everywhere else in the notes.",
        r"$$\sum_{i=1}^{n} x_i = x_1 + \sum_{i=3}^{n} x_i$$",
    ),
    Rule("transpose", "wrong transpose", "A transpose is lost or added.", _SQUARE + "$$(AB)^T = B^T A$$"),
    Rule("inverse", "wrong inverse", "An inverse is lost or added.", _SQUARE + "$$(AB)^{-1} = B^{-1} A$$"),
    Rule(
        "order",
        "wrong order",
        "The factors of a matrix product are in the wrong order.",
        _SQUARE + "$$(AB + AB)^T = 2(AB)^T = 2A^T B^T$$",
    ),
    Rule(
        "operator",
        "wrong operator",
        "One operator stands for another: a sum for a product, or argmax for argmin. Or it is doubled "
        "or left out.",
        r"$$\log \prod_{i=1}^n x_i = \prod_{i=1}^n \log x_i$$",
    ),
    Rule(
        "conditioning",
        "wrong conditioning",
        "A probability is conditioned the wrong way round, or on the wrong variable.",
        r"$$p(y \mid x) = \frac{p(x, y)}{p(x)} = \frac{p(y \mid x) \, p(y)}{p(x)}$$",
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
        "A bracket is missing, closes in the wrong place, or has no partner.",
        "$$ab + ac + d = a(b + c + d)$$",
    ),
    Rule(
        "term",
        "missing or extra term",
        "A whole term is lost or added, or a sign has no term after it.",
        "For all $a, b \\in \\mathbb{R}$,\n\n$$(a+b)^2 = (a+b)(a+b) = a^2 + 2ab$$",
    ),
    Rule(
        "direction",
        "wrong direction",
        "An inequality points the wrong way.",
        "For all $a, b \\in \\mathbb{R}$,\n\n$$a^2 + b^2 = (a-b)^2 + 2ab \\le 2ab$$",
    ),
    Rule(
        "number",
        "wrong number",
        "The arithmetic is wrong. A decimal is compared to the digits that are printed.",
        "$$(2x)(3x) + x^2 = 6x^2 + x^2 = 8x^2$$",
    ),
    Rule(
        "mismatch",
        "the two sides differ",
        "The two sides differ, and no single edit explains it.",
        "For $x > 0$,\n\n" r"$$\frac{d}{dx} \sin(x^2) = 2x \cos(x^2) = e^x + \tan x$$",
        why="The step has a counterexample, and every symbol in the part that changed is bound, defined "
        "or given a domain, so no missing fact can rescue it.",
    ),
)
