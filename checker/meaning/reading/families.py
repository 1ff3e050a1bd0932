"""The named distributions, as data. Their formulas are LaTeX, read like any author's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum


class Domain(Enum):
    """What a parameter may be."""

    REAL = "real"
    POSITIVE = "positive"
    CHANCE = "between 0 and 1"
    COUNT = "a positive whole number"
    WHOLE = "a whole number"
    # A positive number, or a positive definite matrix.
    SPREAD = "a variance"
    CHANCES = "a vector of probabilities"
    WEIGHTS = "a positive vector"


@dataclass(frozen=True)
class Form:
    """One way to state a distribution."""

    # What to put for the last parameter.
    parameter: str = ""
    # How far it moves the variable.
    shift: int = 0
    # The letters for the last parameter that suggest this form.
    letters: tuple[str, ...] = ()


@dataclass(frozen=True)
class Distribution:
    name: str
    spellings: tuple[str, ...]
    parameters: Mapping[str, Domain]
    # In `x`, on the support. Empty for the normal, whose formula depends on the shape of `x`.
    density: str
    # `interval`, `range` for whole numbers, or `values`, then the ends or the values. A vector has none.
    support: tuple[str, ...]
    # The mean, the variance, and the third and fourth cumulants where they are short.
    cumulants: tuple[str, ...]
    # The distribution function on the support, where it is short.
    cumulative: str = ""
    # By the word for each, the usual one first. The text states one as the convention "NAME parameter".
    forms: Mapping[str, Form] = field(default_factory=dict)
    # The letters for the last parameter that authors use for more than one form.
    undecided: tuple[str, ...] = ()
    # Names that mean it only after `\sim`.
    loosely: tuple[str, ...] = ()
    # Only the moments of an order below its first parameter exist.
    has_heavy_tail: bool = False


_LINE, _HALF_LINE = ("interval", r"-\infty", r"\infty"), ("interval", "0", r"\infty")
_PLACED = {"a": Domain.REAL, "b": Domain.POSITIVE}
_TWO_POSITIVE = {"a": Domain.POSITIVE, "b": Domain.POSITIVE}
_SCALES = ("\\theta", "\\beta")

DISTRIBUTIONS = (
    Distribution(
        "normal",
        ("\\mathcal{N}", "N", "Normal", "Norm", "Gauss", "Gaussian", "MVN"),
        {"m": Domain.REAL, "v": Domain.SPREAD},
        "",
        _LINE,
        ("m", "v", "0", "0"),
        r"\Phi(\frac{x-m}{\sqrt{v}})",
        {
            "variance": Form(),
            "deviation": Form("v^2", letters=("\\sigma",)),
            "precision": Form("v^{-1}"),
        },
        undecided=("\\sigma",),
    ),
    Distribution(
        "log-normal",
        ("LogNormal", "Lognormal", "LN", "LogN", "logN", "\\mathcal{LN}"),
        {"m": Domain.REAL, "v": Domain.POSITIVE},
        r"\frac{1}{x \sqrt{2 \pi v}} \exp(-\frac{(\log(x) - m)^2}{2v})",
        _HALF_LINE,
        (r"\exp(m + v/2)", r"\exp(2m + 2v) - \exp(2m + v)"),
        r"\Phi(\frac{\log(x) - m}{\sqrt{v}})",
        {"variance": Form(), "deviation": Form("v^2", letters=("\\sigma",))},
        undecided=("\\sigma",),
    ),
    Distribution(
        "Bernoulli",
        ("Ber", "Bern", "Bernoulli", "Be"),
        {"a": Domain.CHANCE},
        "a^x (1-a)^{1-x}",
        ("range", "0", "1"),
        ("a", "a - a^2", "(a - a^2) (1 - 2a)", "(a - a^2) (1 - 6a + 6a^2)"),
    ),
    Distribution(
        "Rademacher", ("Rademacher", "Rad"), {}, "1/2", ("values", "-1", "1"), ("0", "1", "0", "-2")
    ),
    Distribution(
        "binomial",
        ("Bin", "Binom", "Binomial"),
        {"r": Domain.COUNT, "a": Domain.CHANCE},
        r"\binom{r}{x} a^x (1-a)^{r-x}",
        ("range", "0", "r"),
        ("r a", "(a - a^2) r", "(a - a^2) (1 - 2a) r", "(a - a^2) (1 - 6a + 6a^2) r"),
    ),
    Distribution(
        "geometric",
        ("Geo", "Geom", "Geometric"),
        {"a": Domain.CHANCE},
        "(1-a)^{x-1} a",
        ("range", "1", r"\infty"),
        ("1/a", r"\frac{1-a}{a^2}", r"\frac{(1-a) (2-a)}{a^3}", r"\frac{(1-a) (a^2 - 6a + 6)}{a^4}"),
        "1 - (1-a)^x",
        {"trials": Form(), "failures": Form(shift=-1)},
        undecided=("any",),
    ),
    Distribution(
        "Poisson",
        ("Poi", "Po", "Pois", "Poiss", "Poisson"),
        {"a": Domain.POSITIVE},
        r"\frac{a^x e^{-a}}{x!}",
        ("range", "0", r"\infty"),
        ("a", "a", "a", "a"),
    ),
    Distribution(
        "discrete uniform",
        ("DU", "DUnif", "DiscreteUniform"),
        {"a": Domain.WHOLE, "b": Domain.WHOLE},
        r"\frac{1}{b-a+1}",
        ("range", "a", "b"),
        (r"\frac{a+b}{2}", r"\frac{(b-a+1)^2 - 1}{12}", "0", r"\frac{1 - (b-a+1)^4}{120}"),
        r"\frac{x-a+1}{b-a+1}",
    ),
    Distribution(
        "categorical",
        ("Cat", "Categorical", "Multinoulli"),
        {"a": Domain.CHANCES},
        r"\prod_k a_k^{x_k}",
        (),
        ("a", r"\operatorname{diag}(a) - a a^T"),
    ),
    Distribution(
        "multinomial",
        ("Mult", "Multi", "Multinomial", "Mu"),
        {"r": Domain.COUNT, "a": Domain.CHANCES},
        r"r! \prod_k \frac{a_k^{x_k}}{x_k!}",
        (),
        ("r a", r"(\operatorname{diag}(a) - a a^T) r"),
    ),
    Distribution(
        "Dirichlet",
        ("Dir", "Dirichlet"),
        {"a": Domain.WEIGHTS},
        r"\Gamma(\sum_k a_k) \prod_k \frac{x_k^{a_k-1}}{\Gamma(a_k)}",
        (),
        (
            r"\frac{a}{\sum_k a_k}",
            r"\frac{(\sum_k a_k) \operatorname{diag}(a) - a a^T}{(\sum_k a_k)^2 (1 + \sum_k a_k)}",
        ),
    ),
    Distribution(
        "uniform",
        ("U", "\\mathcal{U}", "Unif", "Uniform", "Uniforme"),
        {"a": Domain.REAL, "b": Domain.REAL},
        r"\frac{1}{b-a}",
        ("interval", "a", "b"),
        (r"\frac{a+b}{2}", r"\frac{(b-a)^2}{12}", "0", r"-\frac{(b-a)^4}{120}"),
        r"\frac{x-a}{b-a}",
    ),
    Distribution(
        "exponential",
        ("Exp", "Expo", "Exponential", "Exponencial"),
        {"a": Domain.POSITIVE},
        "a e^{-a x}",
        _HALF_LINE,
        ("1/a", "1/a^2", "2/a^3", "6/a^4"),
        "1 - e^{-a x}",
        {"rate": Form(), "scale": Form("1/a")},
        undecided=(*_SCALES, "\\mu"),
        loosely=("\\mathcal{E}",),
    ),
    Distribution(
        "gamma",
        ("Ga", "Gam", "Gamma", "Gama"),
        _TWO_POSITIVE,
        r"\frac{b^a}{\Gamma(a)} x^{a-1} e^{-b x}",
        _HALF_LINE,
        ("a/b", "a/b^2", "2a/b^3", "6a/b^4"),
        forms={"rate": Form(), "scale": Form("1/b", letters=("\\theta",))},
        undecided=_SCALES,
        loosely=("\\Gamma",),
    ),
    Distribution(
        "inverse gamma",
        ("InvGamma", "InverseGamma", "InvGam"),
        _TWO_POSITIVE,
        r"\frac{b^a}{\Gamma(a)} x^{-a-1} e^{-b/x}",
        _HALF_LINE,
        (r"\frac{b}{a-1}", r"\frac{b^2}{(a-1)^2 (a-2)}"),
        has_heavy_tail=True,
    ),
    Distribution(
        "chi-squared",
        ("\\chi^2", "ChiSquared", "Chisq"),
        {"a": Domain.POSITIVE},
        r"\frac{x^{a/2-1} e^{-x/2}}{2^{a/2} \Gamma(a/2)}",
        _HALF_LINE,
        ("a", "2a", "8a", "48a"),
    ),
    Distribution(
        "Student",
        ("Student", "StudentT"),
        {"a": Domain.POSITIVE},
        r"\frac{\Gamma(\frac{a+1}{2})}{\sqrt{\pi a} \Gamma(a/2)} (1 + x^2/a)^{-\frac{a+1}{2}}",
        _LINE,
        ("0", r"\frac{a}{a-2}"),
        loosely=("t",),
        has_heavy_tail=True,
    ),
    Distribution(
        "beta",
        ("Beta", "Bet", "Be", "\\mathcal{B}"),
        _TWO_POSITIVE,
        r"\frac{x^{a-1} (1-x)^{b-1}}{B(a, b)}",
        ("interval", "0", "1"),
        (r"\frac{a}{a+b}", r"\frac{a b}{(a+b)^2 (a+b+1)}"),
    ),
    Distribution(
        "Laplace",
        ("Lap", "Laplace"),
        _PLACED,
        r"\frac{1}{2b} e^{-\frac{|x-a|}{b}}",
        _LINE,
        ("a", "2 b^2", "0", "12 b^4"),
    ),
    Distribution(
        "logistic",
        ("Logistic",),
        _PLACED,
        r"\frac{e^{-(x-a)/b}}{(1 + e^{-(x-a)/b})^2 b}",
        _LINE,
        ("a", r"\frac{\pi^2 b^2}{3}"),
        r"\frac{1}{1 + e^{-(x-a)/b}}",
    ),
    Distribution(
        "Rayleigh",
        ("Rayleigh",),
        {"a": Domain.POSITIVE},
        r"\frac{x}{a^2} e^{-\frac{x^2}{2a^2}}",
        _HALF_LINE,
        (r"a \sqrt{\pi/2}", r"\frac{4 - \pi}{2} a^2"),
        r"1 - e^{-\frac{x^2}{2a^2}}",
    ),
)
BY_NAME = {known.name: known for known in DISTRIBUTIONS}
