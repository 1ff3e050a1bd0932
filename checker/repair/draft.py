"""The text of a faulty step, and what stands round it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Protocol

from checker.findings import Edit
from checker.repair.edits import Candidate, applied, extent, narrowed, replace
from checker.repair.pieces import Piece, operands_in
from checker.repair.rows import (
    PROBABILITIES,
    Summand,
    all_summands,
    counter_of,
    is_call,
    is_derivative,
    letters_of,
    owners_of_indices,
    summands_of,
)
from checker.steps.model import Side
from checker.syntax.lexemes import Lexeme
from checker.syntax.tree import Node, descend, outline
from checker.terms.names import is_capital

WHOLE = "the whole expression"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
# A number that no author writes, which stands in a line for one that is to be found.
HOLE = "790079007901"
# A quantity's value in each of two instances.
Values = tuple[float, float]


class Gauge(Protocol):
    """Measures a failing step in two instances."""

    def hole(self, *edits: Edit, renames: bool = False) -> Values | None:
        """The value for the `HOLE` in these edits that makes the step hold. `renames`: it may hold names."""

    def wrongly_signed(self, count: int) -> set[int] | None:
        """Which of the last side's `count` terms may have the wrong sign. None if it cannot tell."""

    def values(self, texts: Sequence[str]) -> dict[str, Values]:
        """The values of those of the texts that are numbers."""


@dataclass
class Draft:
    # One side for a link, and both for a derived equation.
    sides: Sequence[Side]
    sign: Lexeme
    # The lines that it follows from, as they should be, and the line after it.
    earlier: Sequence[Side]
    later: Sequence[Side] = ()
    # The definitions that it rests on, and the other lines of its derivation.
    context: Callable[[], Sequence[Side]] = tuple
    # The names that are vectors or matrices, and those that are sizes.
    arrays: frozenset[str] = frozenset()
    sizes: frozenset[str] = frozenset()
    # What earlier repairs of the same mistake replaced, and with what.
    replays: Sequence[tuple[str, str]] = ()
    # The step is known to be wrong, so a repair need not be evidence of that.
    is_wrong: bool = False
    # Look at the terms that the step left as they were, and not at those that it changed.
    unchanged: bool = False
    gauges: Sequence[Gauge] = ()
    # Whether the search would try an edit, for a slip that is costly to propose.
    is_wanted: Callable[[Candidate], bool] = bool

    @cached_property
    def source(self) -> str:
        """The text in which the nodes' spans lie."""
        text = self.sides[0].formula.source.text
        for rewritten, offset in (side.rewritten for side in self.sides if side.rewritten):
            text = text[:offset].ljust(offset) + rewritten
        return text

    def text(self, *nodes: Node) -> str:
        start, end = extent(*nodes)
        return self.source[start:end]

    def shown(self, *nodes: Node) -> str:
        return quoted(self.text(*nodes))

    def should_be(self, nodes: Sequence[Node], *edits: Edit) -> str:
        return f"{self.shown(*nodes)} should be {quoted(applied(self.source, *extent(*nodes), edits))}"

    def called(self, term: Summand) -> str:
        if len(self.sides) == 1 and term.row is self.sides[0].nodes:
            if not any(other.position for other in summands_of(term.row)):
                return WHOLE
            if term.position < len(_ORDINALS):
                return f"the {_ORDINALS[term.position]} term"
        return self.shown(*term.nodes)

    def argument(self, script: Node, text: str) -> Edit:
        """Give a script, or a command's argument, new contents."""
        braced = self.source[script.start] == "{" or len(text) > 1
        return replace(script, f"{{{text}}}" if braced else text)

    def without_power(self, script: Node) -> Edit:
        return Edit(self.source.rfind("^", 0, script.start), script.end, "")

    def rewrite(self, nodes: Sequence[Node], text: str) -> Edit:
        """Replace a run of nodes, adding the braces that a script of one token goes without."""
        text = f"{{{text}}}" if id(nodes[0]) in self.unbraced and len(text) > 1 else text
        return narrowed(self.source, Edit(*extent(*nodes), text))

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for side in self.sides for node in descend(side.nodes)]

    @cached_property
    def unbraced(self) -> set[int]:
        groups = [node for node in self.nodes if node.is_("group", "{") and len(node.children) == 1]
        return {id(group.children[0]) for group in groups if self.source[group.start] != "{"}

    @cached_property
    def owners(self) -> dict[int, Node]:
        return owners_of_indices(self.nodes)

    @cached_property
    def terms(self) -> list[Summand]:
        return [term for side in self.sides for term in all_summands(side.nodes)]

    @cached_property
    def known(self) -> set[str]:
        """The terms that the earlier lines already have, signs included."""
        return {term.spelling for side in self.earlier for term in all_summands(side.nodes)}

    @cached_property
    def focus(self) -> list[Summand]:
        """The terms that are new or stand directly in a new one; or, if `unchanged`, the others."""
        new = [term for term in self.terms if term.spelling not in self.known]
        nodes = [node for term in new for node in term.nodes]
        inside = {id(part) for node in nodes for inner in (node, *node.children) for part in inner.children}
        inside |= {id(part) for node in nodes for part in descend(filter(None, (node.sub, node.sup)))}
        changed = dict.fromkeys([*new, *(term for term in self.terms if id(term.nodes[0]) in inside)])
        # A larger remainder would excuse nearly any slip.
        changed = {term: None for term in changed if id(term.nodes[0]) not in self._remainders}
        return [term for term in self.terms if term not in changed] if self.unchanged else list(changed)

    @cached_property
    def _remainders(self) -> set[int]:
        return {
            id(inner)
            for term in self.terms
            if term.nodes[0].is_("symbol", "O", "o", "\\mathcal{O}") and term.nodes[-1].kind == "group"
            for inner in descend(term.nodes)
        }

    @cached_property
    def mentions(self) -> list[Summand]:
        """The terms in focus that are neither indices nor marks."""
        return [term for term in self.focus if id(term.nodes[0]) not in self.owners and not term.is_mark]

    @cached_property
    def values(self) -> list[Summand]:
        """Those of the mentions that are computed with, unlike the `x` of `p(x | y)` or of `d/dx`."""
        pairs = [pair for term in self.terms for pair in pairwise(term.nodes)]
        named = {
            id(group.children)
            for name, group in pairs
            if name.text in PROBABILITIES and group.kind == "group"
            if all(node.kind != "operator" for node in group.children)
        }
        named |= {
            id(part.children) for node in self.nodes if is_derivative(node) for part in node.children[1:]
        }
        return [term for term in self.mentions if id(term.row) not in named]

    @cached_property
    def multiplicands(self) -> list[Summand]:
        """The values to scale. To scale a whole numerator or denominator is to scale the term round it."""
        return [term for term in self.values if not (term.is_alone and id(term.row) in self.fraction_parts)]

    @cached_property
    def fraction_parts(self) -> dict[int, bool]:
        """By the identity of each row of a fraction, whether it is the denominator."""
        fractions = (node for node in self.nodes if node.kind == "frac")
        return {id(part.children): bool(at) for node in fractions for at, part in enumerate(node.children)}

    def factors(self) -> Iterator[tuple[Summand, int, Node]]:
        return ((term, at, node) for term in self.values for at, node in enumerate(term.nodes))

    def side_of(self, node: Node) -> Side:
        return next(side for side in self.sides[::-1] if side.start <= node.start)

    def may_be_projection(self, node: Node) -> bool:
        """Whether the line before has `H H` or a matrix `H^2`, which may well be `H`."""
        terms = (term.nodes for side in self.earlier for term in all_summands(side.nodes))
        spellings = (f"{node.text}{node.text}", *[f"{node.text}^{{2}}"] * (node.text in self.arrays))
        return (
            node.kind == "symbol"
            and is_capital(node.text)
            and any(text in outline(nodes) for nodes in terms for text in spellings)
        )

    def has_array(self, nodes: Sequence[Node]) -> bool:
        return not self.arrays.isdisjoint(letters_of(nodes))

    @cached_property
    def neighbours(self) -> list[Side]:
        return [*self.earlier, *self.sides, *self.later]

    @cached_property
    def is_tight(self) -> bool:
        """Whether the author writes `2ab`, rather than `2 a b`."""
        gaps = [
            side.source_text(one.end, other.start)
            for side in self.neighbours
            for term in all_summands(side.nodes)
            for one, other in pairwise(term.nodes)
            if one.kind in ("number", "symbol")
            and other.kind in ("symbol", "group")
            and not is_call(one, other)
            if not one.text.startswith("\\")
        ]
        return 2 * gaps.count("") > len(gaps)

    @cached_property
    def here(self) -> set[str]:
        """The spellings of the line's own operands."""
        return {piece.spelling for side in self.sides for piece in operands_in(side)}

    @cached_property
    def pieces(self) -> list[Piece]:
        """The operands of this line and of those round it, nearest first."""
        found: dict[str, Piece] = {}
        for side in [*self.neighbours, *self.context()]:
            for piece in operands_in(side):
                found.setdefault(piece.spelling, piece)
        return list(found.values())

    @cached_property
    def counters(self) -> set[str]:
        """The letters that mean nothing outside a sum or a product."""

        def bound(side: Side) -> set[str]:
            return set(filter(None, map(counter_of, descend(side.nodes))))

        free = {
            letter for side in [*self.earlier, *self.sides] for letter in letters_of(side.nodes) - bound(side)
        }
        return {letter for side in [*self.neighbours, *self.context()] for letter in bound(side)} - free

    @cached_property
    def _binders(self) -> list[tuple[int, str]]:
        return [(node.start, counter) for node in self.nodes if (counter := counter_of(node))]

    def is_in_scope(self, piece: Piece, at: int) -> bool:
        """Whether the piece could stand at this offset without an index that nothing binds."""
        bound = {counter for start, counter in self._binders if start < at}
        return piece.letters & self.counters <= bound | set(map(counter_of, descend(piece.nodes)))


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"`{text}`" if len(text) <= 40 else f"`{text[:37]}...`"
