"""Reading a named distribution, and filling in its formulas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from checker.context.facts import Facts
from checker.context.usage import survey
from checker.documents.tokens import tokenize
from checker.meaning.reading import brackets
from checker.meaning.reading.families import BY_NAME, DISTRIBUTIONS, Distribution, Form
from checker.syntax.lexemes import scan
from checker.syntax.parser import parse
from checker.syntax.tree import Node, outline, split
from checker.terms.names import letter
from checker.terms.substitution import substitute
from checker.terms.term import PI, Term, add, integer, make, number, symbol

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

Decide = Callable[[str, bool], bool]
_SPELLINGS = frozenset(spelling for known in DISTRIBUTIONS for spelling in known.spellings)
_TRIALS = ("n", "N", "m")


@cache
def formula(latex: str) -> Term:
    from checker.meaning.reading.reader import Reader

    nodes = parse(scan(tokenize(latex)).lexemes).nodes
    usage = survey([nodes])
    return Reader(usage, usage, Facts(), frozenset({"standard \\Phi"})).expression(nodes)


@dataclass(frozen=True)
class Instance:
    """A distribution with its parameters as they are written."""

    distribution: Distribution
    written: tuple[Term, ...]
    form: Form = Form()  # noqa: RUF009 - it is frozen

    @classmethod
    def of(cls, family: Term) -> "Instance":
        return cls(BY_NAME[family.name], family.args)

    @property
    def term(self) -> Term:
        return make("law", *self.written, name=self.distribution.name)

    @property
    def last_letter(self) -> str:
        return letter(self.written[-1].name) if self.written and self.written[-1].op == "symbol" else ""

    def is_open(self, facts: Facts) -> bool:
        """Whether neither the text nor the letters tell its form."""
        undecided = self.distribution.undecided
        return not self.stated_form(facts) and ("any" in undecided or self.last_letter in undecided)

    def stated_form(self, facts: Facts) -> Form | None:
        return self.distribution.forms.get(facts.conventions.get(f"{self.distribution.name} parameter", ""))

    def settled(self, facts: Facts, decide: Decide) -> "Instance":
        forms = list(self.distribution.forms.values())
        if not forms:
            return self
        if stated := self.stated_form(facts):
            # Whatever the text says in general, `\sigma^2` is a variance.
            is_square = self.distribution.name == "normal" and self.written[-1].op == "power"
            return (
                self if is_square and integer(self.written[-1].args[1]) == 2 else replace(self, form=stated)
            )
        likely = self.last_letter in forms[1].letters
        other = decide(f"scale {self.distribution.name}", likely) if self.is_open(facts) else likely
        return replace(self, form=forms[other])

    @property
    def values(self) -> tuple[Term, ...]:
        if not self.form.parameter:
            return self.written
        last = symbol(list(self.distribution.parameters)[-1])
        return (*self.written[:-1], substitute(formula(self.form.parameter), {last: self.written[-1]}))

    def fill(self, latex: str, x: Term | None = None) -> Term:
        # A transposed list is still a column, so a list is made one first.
        columns = [make("column", *one.args) if one.op == "tuple" else one for one in self.values]
        values = dict(zip(self.distribution.parameters, columns, strict=True))
        values |= {"x": _moved(x, -self.form.shift)} if x else {}
        return substitute(formula(latex), {symbol(name): value for name, value in values.items()}, values)

    @property
    def cumulants(self) -> tuple[Term, ...]:
        mean, *others = map(self.fill, self.distribution.cumulants)
        return _moved(mean, self.form.shift), *others

    @property
    def support(self) -> Term | None:
        if not self.distribution.support:
            return None
        op, *ends = self.distribution.support
        return make(op, *(_moved(self.fill(end), self.form.shift) for end in ends))

    def density_on_support(self, x: Term) -> Term:
        density = self.distribution.density
        return self.fill(density, x) if density else make("normal", x, *self.values)

    def density_at(self, x: Term) -> Term:
        if self.distribution.name == "categorical" and (integer(x) or x.name in ("c", "j", "k", "l")):
            return substitute(self.fill("a_k"), {symbol("k"): x})
        support, density = self.support, self.density_on_support(x)
        return make("density", x, density, support) if support and self.distribution.density else density

    def cumulative_at(self, x: Term) -> Term:
        return self.fill(self.distribution.cumulative, x)


def _moved(term: Term, shift: int) -> Term:
    if not shift or "infinity" in term.ops:
        return term
    return add(term, number(shift)) if (value := integer(term)) is None else number(value + shift)


def _spelling(node: Node) -> str:
    return f"{node.text}^{outline(node.sup.children)}" if node.sup else node.text


def is_named(node: Node) -> bool:
    return _spelling(node) in _SPELLINGS


def _instance(spelling: str, values: list[Term]) -> Instance | None:
    if spelling in ("B", "\\mathcal{B}") and values and values[0].name in _TRIALS:
        spelling = "Bin"
    for known in DISTRIBUTIONS:
        count, fitted = len(known.parameters), values
        if spelling not in (*known.spellings, *known.loosely):
            continue
        if not known.support and values[-1:] == [PI]:
            fitted = [*values[:-1], symbol("\\pi")]
        elif not known.support and (len(values) > count or len(values) == count and values[-1].op == "each"):
            fitted = [*values[: count - 1], make("tuple", *values[count - 1 :])]
        if len(fitted) == count and all(value.op != "each" for value in fitted):
            return Instance(known, tuple(fitted))
    return None


def density(reader: "Reader", node: Node, group: Node) -> Term | None:
    """`N(x; m, v)` or `N(x \\mid m, v)`."""
    parts = split(group.children, "separator", "|", ";")
    if not is_named(node) or len(parts) != 2 or not all(parts):
        return None
    instance = _instance(_spelling(node), brackets.listed(reader, parts[1]))
    if instance is None:
        return None
    return instance.settled(reader.facts, reader.decide).density_at(reader.expression(parts[0]))


def law(reader: "Reader", nodes: Sequence[Node]) -> Instance | None:
    """`N(m, v)`, as it stands after `\\sim`. Its form is not settled yet."""
    if not nodes or nodes[0].kind not in ("symbol", "word"):
        return None
    name, *rest = nodes
    if name.is_("word", "ln", "log") and rest and rest[0].text in BY_NAME["normal"].spellings:
        return law(reader, [replace(rest[0], text="LN"), *rest[1:]])
    if not rest:
        below = brackets.listed(reader, name.sub.children) if name.sub and name.sub.children else []
        return _instance(_spelling(name), below) if len(below) < 2 else None
    if len(rest) > 1 or rest[0].kind != "group" or not rest[0].children or not rest[0].bare:
        return None
    group = rest[0]
    if name.text in BY_NAME["uniform"].spellings:
        return _uniform(reader, group)
    if name.sub and name.text in ("t", "\\chi", "B"):
        return None
    return _instance(
        _spelling(name), brackets.listed(reader, split(group.children, "separator", "|", ";")[-1])
    )


def _uniform(reader: "Reader", group: Node) -> Instance | None:
    """On an interval, or on the whole numbers of `\\{1, 6\\}` or `\\{1, \\dots, n\\}`."""
    while len(group.children) == 1 and group.children[0].kind == "group" and group.children[0].bare:
        group = group.children[0]
    parts = brackets.comma_parts(split(group.children, "separator", "|", ";")[-1])
    is_dots = [len(part) == 1 and part[0].kind == "dots" for part in parts]
    values = [reader.expression(part) for part, dots in zip(parts, is_dots, strict=True) if not dots]
    if group.text != "\\{" and not any(is_dots):
        return _instance("Unif", values)
    numbers = [integer(value) for value in values]
    if numbers == [-1, 1] and not any(is_dots):
        return _instance("Rademacher", [])
    run = numbers[: is_dots.index(True)] if any(is_dots) else numbers if len(numbers) > 2 else []
    steady = len(run) < 2 or run[0] is not None and run == list(range(run[0], run[0] + len(run)))
    is_closed = len(values) > 1 and not is_dots[0] and not is_dots[-1]
    return _instance("DU", [values[0], values[-1]]) if steady and is_closed else None
