"""Notes with a formula that is true, but too large or too broken to be taken at its word."""

_VARIABLES = [f"x_{{{n}}}" for n in range(1, 61)]
_ALL, _REST = ", ".join(_VARIABLES), ", ".join(_VARIABLES[1:])

NOTES = {
    "brackets.md": "$$(x + 0) = " + "(" * 20_000 + "x" + ")" * 20_000 + "$$",
    "braces.md": "$$(x + 0) = " + "{" * 20_000 + "x" + "}" * 20_000 + "$$",
    "fractions.md": "$$(x + 0) = " + r"\frac{1}{" * 5000 + "x" + "}" * 5000 + "$$",
    "signs.md": "$$(x + 0) = " + "-" * 20_000 + "x$$",
    "functions.md": "$$(x + 0) = " + r"\sin " * 5000 + "x$$",
    "terms.md": "$$" + " + ".join(["x"] * 20_000) + " = 20000 x$$",
    "factors.md": "$$" + " ".join(["x"] * 20_000) + " = x^{20000}$$",
    "macro.tex": r"\newcommand{\loopy}{\loopy\loopy} $$(x + 0) = \loopy$$",
    "itself.tex": r"\input{itself}",
    "tower.md": "$$9^{9^{9^9}} + 1 = 1 + 9^{9^{9^9}}$$",
    "towers.md": r"$$9^{9^{9^9}} \cdot 9 = 9^{9^{9^9} + 1}$$",
    "factorial.md": r"$$(10^{12})! = 10^{12} \cdot (10^{12} - 1)!$$",
    "digits.md": "$$" + "9" * 20_000 + " + 1 = 10^{20000}$$",
    "power.md": r"$$(x + y)^{1000000} = (y + x)^{1000000}$$",
    "sum.md": r"$$\sum_{i=1}^{10^{12}} i = \frac{10^{12} (10^{12} + 1)}{2}$$",
    "sums.md": "$$" + "".join(rf"\sum_{{{i}=1}}^{{100}}" for i in "ijklmn") + " 1 = 10^{12}$$",
    "matrix.md": r"Let $A, B \in \mathbb{R}^{100000 \times 100000}$. $$(A B)^T = B^T A^T$$",
    "derivative.md": r"$$\frac{d^{500}}{dx^{500}} e^{2x} = 2^{500} e^{2x}$$",
    "integrals.md": "$$" + r"\int_0^1 " * 8 + "abcuvwyz" + r" \, da\,db\,dc\,du\,dv\,dw\,dy\,dz = 2^{-8}$$",
    "joint.md": rf"$$p({_ALL}) = p(x_{{1}} \mid {_REST}) p({_REST})$$",
    "definitions.md": "\n\n".join(f"$$u_{{{n + 1}}} := u_{{{n}}} + u_{{{n}}}^2$$" for n in range(60))
    + "\n\n$$u_{60} + u_{60} = 2 u_{60}$$",
    "unclosed.md": "\\begin{align} a &= b\n\n" * 5000,
    "unclosed.tex": "\\[ a = b\n\nSome words go here.\n\n" * 5000,
    "dollars.md": "$$ a = b\n\nSome words go here.\n\n" * 5000,
}
