"""The named distributions, as data. Their formulas are LaTeX, read like any author's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from checker.context.facts import Facts
from checker.context.usage import survey
from checker.documents.tokens import tokenize
from checker.meaning.reading import brackets
from checker.syntax.lexemes import scan
from checker.syntax.parser import parse
from checker.syntax.tree import Node, split
from checker.terms.substitution import substitute
from checker.terms.term import Term, make, symbol

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader


@dataclass(frozen=True)
class Distribution:
    name: str
    spellings: tuple[str, ...]
    parameters: tuple[str, ...]
    # In `x`. Empty for the normal, whose formula depends on the shape of `x`.
    density: str
    # `interval`, or `range` for whole numbers, with the two ends.
    support: tuple[str, str, str] | None
    mean: str | None = None
    variance: str | None = None
    # The other usual parametrisation, as the last parameter's replacement.
    variant: str | None = None


_LINE, _HALF_LINE = ("interval", r"-\infty", r"\infty"), ("interval", "0", r"\infty")
DISTRIBUTIONS = (
    Distribution("normal", ("\\mathcal{N}", "N", "Normal", "Gauss", "MVN"), ("m", "v"), "", _LINE, "m", "v"),
    Distribution(
        "Bernoulli",
        ("Ber", "Bern", "Bernoulli"),
        ("a",),
        "a^x (1-a)^{1-x}",
        ("range", "0", "1"),
        "a",
        "a - a^2",
    ),
    Distribution(
        "binomial",
        ("Bin", "Binom", "Binomial"),
        ("r", "a"),
        r"\binom{r}{x} a^x (1-a)^{r-x}",
        ("range", "0", "r"),
        "r a",
        r"r a \cdot (1-a)",
    ),
    Distribution(
        "categorical", ("Cat", "Categorical", "Multinoulli"), ("a",), r"\prod_k a_k^{x_k}", None, "a"
    ),
    Distribution(
        "Poisson",
        ("Poi", "Pois", "Poiss", "Poisson"),
        ("a",),
        r"\frac{a^x e^{-a}}{x!}",
        ("range", "0", r"\infty"),
        "a",
        "a",
    ),
    Distribution(
        "exponential", ("Exp", "Expo", "Exponential"), ("a",), "a e^{-a x}", _HALF_LINE, "1/a", "1/a^2", "1/a"
    ),
    Distribution(
        "gamma",
        ("Ga", "Gam", "Gamma"),
        ("a", "b"),
        r"\frac{b^a}{\Gamma(a)} x^{a-1} e^{-b x}",
        _HALF_LINE,
        "a/b",
        "a/b^2",
        "1/b",
    ),
    Distribution(
        "beta",
        ("Beta", "Bet", "Be", "\\mathcal{B}"),
        ("a", "b"),
        r"\frac{x^{a-1} (1-x)^{b-1}}{B(a, b)}",
        ("interval", "0", "1"),
        r"\frac{a}{a+b}",
        r"\frac{a b}{(a+b)^2 (a+b+1)}",
    ),
    Distribution(
        "Dirichlet",
        ("Dir", "Dirichlet"),
        ("a",),
        r"\Gamma(\sum_k a_k) \prod_k \frac{x_k^{a_k-1}}{\Gamma(a_k)}",
        None,
        r"\frac{a}{\sum_k a_k}",
    ),
    Distribution(
        "Laplace", ("Lap", "Laplace"), ("a", "b"), r"\frac{1}{2b} e^{-\frac{|x-a|}{b}}", _LINE, "a", "2 b^2"
    ),
    Distribution(
        "uniform",
        ("U", "\\mathcal{U}", "Unif", "Uniform"),
        ("a", "b"),
        r"\frac{[a \le x \le b]}{b-a}",
        ("interval", "a", "b"),
        r"\frac{a+b}{2}",
        r"\frac{(b-a)^2}{12}",
    ),
)
_BY_SPELLING = {spelling: known for known in DISTRIBUTIONS for spelling in known.spellings}


@cache
def formula(latex: str) -> Term:
    from checker.meaning.reading.reader import Reader

    nodes = parse(scan(tokenize(latex)).lexemes).nodes
    usage = survey([nodes])
    return Reader(usage, usage, Facts()).expression(nodes)


@dataclass(frozen=True)
class Instance:
    """A distribution with its parameters filled in."""

    distribution: Distribution
    values: tuple[Term, ...]

    def fill(self, latex: str | None, x: Term | None = None) -> Term | None:
        if not latex:
            return None
        values = dict(zip(self.distribution.parameters, self.values, strict=True)) | ({"x": x} if x else {})
        return substitute(formula(latex), {symbol(name): value for name, value in values.items()}, values)

    def density_at(self, x: Term) -> Term:
        return self.fill(self.distribution.density, x) or make("normal", x, *self.values)

    @property
    def support(self) -> Term | None:
        op, *ends = self.distribution.support or ("",)
        return make(op, *(term for end in ends if (term := self.fill(end)))) if op else None


def lookup(node: Node) -> Distribution | None:
    return _BY_SPELLING.get(node.text) if node.sup is None else None


def _instance(reader: "Reader", known: Distribution, values: list[Term]) -> Instance | None:
    if len(known.parameters) == 1 and known.support is None and (len(values) > 1 or values[0].op == "each"):
        values = [make("tuple", *values)]
    if len(values) != len(known.parameters):
        return None
    if known.variant and reader.decide(f"scale {known.name}", False):
        values[-1] = substitute(formula(known.variant), {symbol(known.parameters[-1]): values[-1]})
    return Instance(known, tuple(values))


def density(reader: "Reader", node: Node, group: Node) -> Term | None:
    """`N(x; m, v)` or `N(x \\mid m, v)`."""
    known = lookup(node)
    parts = split(group.children, "separator", "|", ";")
    if known is None or len(parts) != 2 or not all(parts):
        return None
    instance = _instance(reader, known, brackets.listed(reader, parts[1]))
    if instance is None:
        return None
    value, support = reader.expression(parts[0]), instance.support
    if value.op == "symbol" and support and support.op == "interval" and not support.free and known.density:
        # An integral with no limits runs over the support.
        return make("density", value, instance.density_at(value), support)
    return instance.density_at(value)


def law(reader: "Reader", nodes: Sequence[Node]) -> Instance | None:
    """`N(m, v)`, as it stands after `\\sim`."""
    known = lookup(nodes[0]) if len(nodes) == 2 and nodes[1].kind == "group" and nodes[1].children else None
    if known is None:
        return None
    return _instance(
        reader, known, brackets.listed(reader, split(nodes[1].children, "separator", "|", ";")[-1])
    )
