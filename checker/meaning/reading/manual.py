"""The manual's page of notation, from the tables that the checker itself uses.

`python -m checker.meaning.reading.manual > docs/notation.md` writes it.
"""

from collections.abc import Iterable, Mapping

from checker.context.languages import LANGUAGES
from checker.meaning.reading import calls, expectations, operators, probability
from checker.meaning.reading.families import DISTRIBUTIONS
from checker.operators import OPERATORS
from checker.syntax import commands
from checker.terms.functions import FUNCTIONS

# Each is a true step, and a test checks that it is verified.
FORMS = {
    "Sums, products and dots": r"x_1 + \dots + x_n = \sum_{i=1}^n x_i",
    "Dots with any regular pattern": r"1 + 3 + 5 + \dots + (2n - 1) = n^2",
    "Series that end in dots": r"\frac{1}{2} + \frac{1}{4} + \frac{1}{8} + \dots = 1",
    "Dots for terms of higher order": r"\tan x = x + \frac{x^3}{3} + \dots",
    "Ranges": r"\sum_{1 \le i < j \le n} 1 = \sum_{k = 0, \dots, n-1} k",
    "Implied sums, where both sides have them": r"a_i b_i c_j d_j = a_k b_k d_l c_l",
    "Decimal commas and thousands": r"2{,}5 \times 4\,000 = 10^4",
    "Mixed numbers and repeating decimals": r"2\frac{1}{3} = 2.\overline{3}",
    "Exponent form, per cent and bases": r"2.5e-1 = 25\% \cdot (11_2 - 10_2)",
    "A final SI unit, if it is the only one": r"2 \cdot 4.9 = 9.8 \, \mathrm{m/s}",
    "Double factorials and multinomials": r"\binom{6}{1, 2, 3} = 4 \cdot 5!!",
    "Increments": r"(x + \Delta x)^2 - x^2 = 2x \Delta x + \Delta x^2",
    "Positive parts": r"[x]_+ - [-x]_+ = x",
    "Evaluation bars": r"\left. x^3 \right|_0^2 + 1 = 9",
    "Stop-gradients": r"\frac{\partial}{\partial w} (w \, \mathrm{sg}(w)) = w",
    "The physics and derivative packages": r"\dv[2]{x} \qty(x^3) = \pdv{(3x^2 y)}{x}{y}",
    "Sample means": r"n \bar{x} = \sum_i x_i",
    "Factorials and binomials": r"\binom{n}{k} = \frac{n!}{k! (n-k)!}",
    "Transposes and inverses": r"(AB)^{-T} = A^{-T} B^{-T}",
    "Norms and inner products": r"\lVert x \rVert^2 = \langle x, x \rangle",
    "Entries": r"x^T y = \sum_i x_i y_i",
    "Entrywise products": r"a^T (b \odot c) = a^T \operatorname{diag}(b) c",
    "Explicit and block matrices": r"\det \begin{pmatrix} a & b \\ c & d \end{pmatrix} = ad - bc",
    "Cases": r"\max(x, 0) = \begin{cases} x & x > 0 \\ 0 & \text{otherwise} \end{cases}",
    "Derivatives, in either layout": r"\frac{\partial}{\partial A} \log \det A = A^{-T}",
    "Gradients and Hessians": r"\nabla_x^2 (x^T A x) = A + A^T",
    "Differentials": r"d(X^{-1}) = -X^{-1} (dX) X^{-1}",
    "Integrals": r"\int_0^1 2x \, dx = \left[ x^2 \right]_0^1",
    "Antiderivatives": r"\int \cos x \, dx = \sin x + C",
    "Limits and series": r"\lim_{n \to \infty} (1 + x/n)^n = \sum_{k=0}^\infty x^k / k!",
    "Laplace and z transforms": r"\mathcal{L}\{e^{a t}\} = \frac{1}{s - a}",
    "Fourier transforms": r"\mathcal{F}\{e^{-|t|}\} = \frac{2}{1 + \omega^2}",
    "Bras and kets": r"\langle \phi | A | \psi \rangle^* = \langle \psi | A^\dagger | \phi \rangle",
    "Remainders": r"\log(1 + h) = h + O(h^2)",
    "Rounded figures": r"\sqrt{2} \approx 1.41",
    "Proportion": r"p(\theta \mid x) \propto p(x \mid \theta) p(\theta)",
    "Optima": r"\arg\max_w \log p(x; w) = \arg\max_w p(x; w)",
    "Moments": r"\operatorname{Cov}(X, X) = E[X^2] - \langle X \rangle^2",
    "Entropy and information": r"I(X; Y) = H(X) - H(X \mid Y)",
    "Divergence": r"\mathrm{KL}(q \Vert p) = E_q[\log q(x) - \log p(x)]",
    "Marginals over a run": r"\int p(x_1, \dots, x_n) \, dx_2 \dots dx_n = p(x_1)",
    "Means against a law": r"\int x \, dF(x) = E[X]",
    "Indicators": r"E[\mathbb{1}(X = 1)] = P(X = 1)",
}
# How each display is read, and its number of steps, which a test checks.
LAYOUTS = {
    r"2 + 2 = 4 \quad \text{and} \quad 3 \cdot 3 = 9": ('Two claims, as after "so" or "or"', 2),
    r"2u = 2x + 2 \quad \text{where } u = x + 1": ('One claim and a fact, as after "if" or "since"', 1),
    r"\sqrt{x^2} = x, \quad x > 0": ("One claim and its range", 1),
    r"x_i + x_i = 2 x_i, \quad i = 1, \dots, n": ("One claim: a list of indices is none", 1),
    r"(a+b)^2 - (a-b)^2 = \dots = 4ab": ("One claim, with its working left out", 1),
    r"(1) \quad 2 + 2 = 4 \qquad (3.1)": ("One claim, which either number may cite", 1),
    r"2(x + 1) = 2x + 2 \quad | \cdot 3": ("One claim, and a note of the next move", 1),
    r"2 + 2 = \only<1>{?} \only<2->{4}": ("What the last slide shows", 1),
}
_NETWORKS = """## Networks

A derivative follows the definitions that link it to its variable.

| Written | Read as |
| --- | --- |
| `z^{(l)}`, `z^{[l]}` or `z^l` | A layer, with its own size. Its definition serves for `l + 1` too |
| `\\delta^l = \\partial C / \\partial z^l` | That derivative, whole or by entries |
| `z_i`, where `\\mathbf{z}` is defined | Its entry |
| A loss that nothing defines | Any function of the last quantity that it is differentiated by |
| `h_t`, defined by `h_{t-1}` | The recurrence, unrolled as far as the step needs, or down to `h_0` |
| `y'` or `\\dot{y}` | A derivative, once `y` is defined or said to depend on one variable |
| A posterior that weights a logarithm | Held fixed, as in the M-step of EM |

Units of two layers that share a name, and an undefined loss over a recurrence, are left `unchecked`.
"""
_RELATIONS = {
    "=": "Equal",
    ":=": "Equal by definition",
    "approx": "Equal to the digits shown",
    "propto": "Proportional",
    "<=": "At most",
    ">=": "At least",
    "<": "Less",
    ">": "Greater",
    "sim": "Distributed as (a fact)",
    "in": "Member of (a fact)",
    "perp": "Independent (a fact)",
    "|->": "A definition, in `f: x \\mapsto y`",
    "<-": "Update rule",
    "=>": "Follows from the equation before",
    "<=>": "Equivalent to the equation before",
}


def _code(spellings: Iterable[str]) -> str:
    return ", ".join(f"`{spelling}`" for spelling in spellings if spelling)


def _spellings(table: Mapping[str, str], meaning: str) -> str:
    return _code(spelling for spelling, known in table.items() if known == meaning)


def _table(title: str, header: str, rows: Iterable[Iterable[str]]) -> str:
    rule = " | ".join("---" for _ in header.split(" | "))
    lines = [header, rule, *(" | ".join(cell.replace("|", "\\|") for cell in row) for row in rows)]
    return f"## {title}\n\n" + "".join(f"| {line} |\n" for line in lines)


def page() -> str:
    signs = commands.RELATIONS | commands.CONNECTIVES
    named = [
        ("Of matrices and vectors", _code(calls.MATRIX_FUNCTIONS)),
        ("Optima", _code(operators.OPTIMA)),
        ("Probabilities", _code(sorted(probability.PROBABILITIES))),
        ("Expectations", _code(sorted(expectations.EXPECTATIONS))),
        ("Moments, in either letter case", _code(expectations.MOMENTS)),
        ("Indicators", _code(sorted(probability.INDICATORS))),
        ("Of numbers, and entry by entry", _code(s for known in FUNCTIONS.values() for s in known.spellings)),
    ]
    laws = [
        (
            law.name,
            _code((*law.spellings, *law.loosely)),
            _code(law.parameters),
            ", ".join(law.forms),
            _code([law.density]) or "scalar or multivariate",
        )
        for law in DISTRIBUTIONS
    ]
    return "\n".join(
        [
            "# Notation\n\n<!-- Generated: python -m checker.meaning.reading.manual > docs/notation.md -->\n",
            "Notation that is not listed here leaves its step `unchecked`, and the message names it.\n",
            _table("Forms", "Kind | Example", ((kind, f"`{step}`") for kind, step in FORMS.items())),
            _table(
                "Operators on vectors, matrices and complex numbers",
                "Operator | Example",
                ((name.replace("_", " "), _code([e.example])) for name, e in OPERATORS.items() if e.example),
            ),
            _table("Layout", "Display | Read as", ((f"`{text}`", say) for text, (say, _) in LAYOUTS.items())),
            "Spacing, colours, boxes and cancellation marks are passed over. Braces do not group,"
            " since the page does not show them: `{a+b}^2` squares only `b`.\n",
            _NETWORKS,
            _table(
                "Relations",
                "Meaning | Signs",
                ((say, _spellings(signs, sign)) for sign, say in _RELATIONS.items()),
            ),
            _table("Named operations", "Kind | Names", named),
            "A name may be a command, be in `\\operatorname`, `\\mathrm` or `\\text`, or come from a macro."
            " Any other name applied to arguments is an unknown smooth function, until it is defined.\n",
            _table("Distributions", "Distribution | Names | Parameters | Forms | Density", laws),
            "[Probability](probability.md) says how a form is chosen.\n",
            _table(
                "Facts in words",
                "Language | Meanings recognised",
                ((name, ", ".join(table)) for name, table in LANGUAGES.items()),
            ),
        ]
    )


if __name__ == "__main__":
    print(page(), end="")
