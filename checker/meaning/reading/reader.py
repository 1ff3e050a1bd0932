"""Sums, products and factors. The other modules of this package each read one family of notation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from checker.context.facts import NOT_STANDARD, Facts
from checker.context.usage import Usage
from checker.meaning.reading import (
    algebra,
    brackets,
    calls,
    derivatives,
    intervals,
    joining,
    lookalikes,
    measures,
    numerals,
    operators,
    prescripts,
    ranges,
    series,
    symbols,
)
from checker.meaning.reading.cursor import END, Cursor, Unreadable
from checker.operators import BY_SIGN
from checker.operators.products import DOTTED, crossed
from checker.syntax.tree import Node, outline
from checker.terms.term import EITHER_SIGN, ONE, Term, add, apply, make, mul, neg, number

_SIGNS = {
    ",": "a list of several values",
    ";": "a list of several values",
    ":": "a colon, as in a ratio or a heading",
    "|": "a bar with no partner, or a condition outside a probability",
    "\\|": "a double bar with no partner",
    "cap": 'an intersection, or a logical "and"',
    "not": "a logical negation",
    "cup": "a union of sets",
    "mark": "a sign that is not one of arithmetic",
}


class KnownRows(NamedTuple):
    # The source between two offsets.
    text: Callable[[int, int], str]
    # By a row's source, its outline and the names bound round it: its term, and the doubts that it raised.
    terms: dict[tuple[str, ...], tuple[Term, dict[str, None]]]


@dataclass
class Reader:
    # How names are used in the whole document, and in the derivation at hand.
    document: Usage
    local: Usage
    facts: Facts
    # The doubts that are settled against the default.
    flipped: frozenset[str] = frozenset()
    # Every doubt met so far, in order.
    doubts: dict[str, None] = field(default_factory=dict)
    bound: list[str] = field(default_factory=list)
    # For an edited side, which shares most of its rows with the other edits.
    rows: KnownRows | None = None

    def decide(self, doubt: str, default: bool) -> bool:
        self.doubts[doubt] = None
        return default != (doubt in self.flipped)

    def is_standard(self, name: str) -> bool:
        """Whether the letter may have its customary meaning. What the text states is no doubt."""
        return not self.facts.has((name, 0), NOT_STANDARD)

    def expression(self, nodes: Sequence[Node]) -> Term:
        if not nodes:
            raise Unreadable("brackets or a fraction with nothing inside")
        if self.rows is None:
            return self.row(nodes)
        key = (self.rows.text(nodes[0].start, nodes[-1].end), outline(nodes), *self.bound)
        if (known := self.rows.terms.get(key)) is None:
            outer, self.doubts = self.doubts, {}
            try:
                known = self.rows.terms[key] = self.row(nodes), self.doubts
            finally:
                outer |= self.doubts
                self.doubts = outer
        elif known[1]:
            self.doubts |= known[1]
        return known[0]

    def row(self, nodes: Sequence[Node]) -> Term:
        cursor = Cursor(numerals.with_commas_joined(self, nodes))
        done: list[Term] = []
        while True:
            term, bar = self.sum(cursor), cursor.peek()
            if not bar.is_("separator", "|") or bar.bare:
                break
            done += brackets.up_to_bar(self, term, cursor)
            if not cursor.at_sign():
                if cursor.more:
                    raise Unreadable("a factor after the bar of an evaluation")
                return add(*done)
        if cursor.more:
            raise _out_of_place(bar)
        return add(*done, term)

    def sum(self, cursor: Cursor, goes_on: Callable[[Term], bool] | None = None) -> Term:
        """Terms, for as long as `goes_on` accepts the next one."""
        terms = [self.signed(cursor)]
        # The sign beside the dots may be left out.
        while (
            cursor.at_sign()
            or cursor.peek().kind == "dots"
            or terms[1:]
            and terms[-1] is series.DOTS
            and not ends_run(cursor)
            and cursor.more
        ):
            mark = cursor.at
            term = self.signed(cursor)
            if goes_on and not goes_on(term):
                cursor.at = mark
                break
            terms.append(term)
        return series.sum_of(terms, self.decide)

    def signed(self, cursor: Cursor, read: Callable[[Cursor], Term] | None = None) -> Term:
        negative, either = False, False
        while cursor.at_sign():
            sign = cursor.take().text
            negative ^= sign[0] == "-"
            either |= len(sign) > 1
        if cursor.peek().kind == "dots" and not read:
            cursor.take()
            return series.DOTS
        term = (read or self.product)(cursor)
        term = mul(EITHER_SIGN, term) if either else term
        return neg(term) if negative else term

    def product(self, cursor: Cursor, until: Callable[[Cursor], bool] | None = None) -> Term:
        factors = [self.factor(cursor)]
        signs: set[str] = set()
        while (node := cursor.peek()) is not END and not cursor.at_sign() and not (until and until(cursor)):
            if node.kind in ("separator", "relation") or node.is_("operator", "cap", "cup"):
                break
            if lookalikes.skip_unit(self, cursor):
                break
            if node.written:
                lookalikes.refuse_convolution(self, cursor)
                lookalikes.refuse_composition(self, cursor)
            if node.kind == "dots":
                if cursor.peek(1).is_("operator", "+", "-") or cursor.peek(1).kind == "end":
                    break
                factors.append(self.signed(cursor))
            elif node.kind != "operator":
                factors.append(self.factor(cursor))
            elif node.text in ("*", "times"):
                signs |= {DOTTED, crossed(len(factors))} if cursor.take().text == "times" else {DOTTED}
                if cursor.peek().kind != "dots":
                    factors.append(self.signed(cursor, self.factor))
            elif node.text == "/":
                cursor.take()
                factors = [make("div", _joined(factors, signs), self.signed(cursor, self.divisor))]
                signs &= {DOTTED}
            elif node.text == "mod":
                cursor.take()
                factors = [numerals.residue(_joined(factors, signs), self.factor(cursor))]
            elif node.text in BY_SIGN:
                cursor.take()
                right = self.product(cursor, lambda at: at.peek().kind == "operator")
                factors = [make(BY_SIGN[node.text], _joined(factors, signs), right)]
                signs &= {DOTTED}
            else:
                factors.append(self.factor(cursor))
        return _joined(factors, signs)

    def divisor(self, cursor: Cursor) -> Term:
        """In `p^2/2m` all that follows the slash is below it."""
        mark = cursor.at
        first = self.factor(cursor)
        if not cursor.more or ends_run(cursor):
            return first
        between_numbers = first.op == "number" and mark > 1 and cursor.nodes[mark - 2].kind == "number"
        if not self.decide("wide-slash", not between_numbers or cursor.peek().text == "\\pi"):
            return first
        return mul(first, self.product(cursor, ends_run))

    def factor(self, cursor: Cursor) -> Term:
        term = self.primary(cursor)
        while (node := cursor.peek()).kind == "operator" and node.text in ("!", "%"):
            cursor.take()
            if node.text == "%":
                is_scaled = self.local.habits.has_hundred and self.decide("per-cent-as-unit", False)
                term = term if is_scaled else make("div", term, number(100))
            elif node.bare and cursor.peek().is_("operator", "!"):
                term, node = numerals.double_factorial(term), cursor.take()
            else:
                term = apply("factorial", term)
            term = symbols.scripted(self, term, node)
        return term

    def primary(self, cursor: Cursor) -> Term:
        if (derivative := derivatives.read(self, cursor)) is not None:
            return derivative
        if (indicator := intervals.indicator(self, cursor)) is not None:
            return indicator
        node = joining.name(self, cursor)
        if node.kind == "symbol":
            return calls.read(self, node, cursor)
        if node.is_("big", "integral"):
            measures.put_last(self, cursor)
        if node.kind == "big" or node.is_("word", *operators.OPTIMA, "lim"):
            return operators.read(self, ranges.usual(node, cursor), cursor)
        if node.kind == "word":
            return calls.read(self, node, cursor)
        if node.kind == "number":
            return numerals.read(self, node, cursor)
        if node.is_("group", "{") and not node.children and not node.bare:
            return prescripts.read(self, node, cursor)
        if node.kind in ("group", "matrix", "cases"):
            return brackets.read(self, brackets.applied_termwise(self, node, cursor))
        if node.kind not in ("frac", "binom", "root", "accent"):
            raise _out_of_place(node)
        if node.kind == "binom" and any(part.text == "," for part in node.children[1].children):
            return symbols.scripted(self, brackets.multinomial(self, node), node)
        parts = [self.expression(part.children) for part in node.children]
        if node.kind == "frac":
            term = make("div", *parts)
        elif node.kind == "binom":
            term = apply("binomial", *parts)
        elif node.kind == "root":
            term = (
                make("power", parts[0], make("div", ONE, parts[1]))
                if parts[1:]
                else algebra.square_root(parts[0])
            )
        else:
            term = algebra.overlined(self, node, parts[0]) or make("call", *parts, name=f"?{node.text}")
        return symbols.scripted(self, term, node)


def _joined(factors: list[Term], signs: set[str]) -> Term:
    product = series.product_of(factors)
    if not signs or product.op != "mul" or not factors[1:]:
        return product
    return make("mul", *product.args, tags=frozenset({DOTTED} if series.DOTS in factors else signs))


def _out_of_place(node: Node) -> Unreadable:
    if node.text in _SIGNS:
        return Unreadable(_SIGNS[node.text])
    if node.kind == "operator":
        return Unreadable("a multiplication or division sign with nothing before it")
    if node.kind == "dots":
        return Unreadable(series.UNCLEAR)
    return Unreadable("an equation or a condition inside an expression")


def ends_run(cursor: Cursor) -> bool:
    """Whether a run of plain juxtaposed factors stops here."""
    node = cursor.peek()
    if node.kind == "word":
        return calls.is_function_word(node.text)
    return node.kind in ("operator", "big", "separator", "relation", "dots") or derivatives.starts(node)
