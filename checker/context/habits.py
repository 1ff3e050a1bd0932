"""How a stretch of notes writes numbers, units and a few signs that have two meanings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from checker.syntax.tree import Node, descend, outline, split
from checker.terms.names import letter

_DELTAS = ("\\Delta", "\\delta")
_BASE_UNIT = "kg|[msNJVAWKC]|Hz|Pa|mol|rad|(?:meter|metre|second|newton|joule|volt|watt|dollar|euro|unit)s?"
_UNIT = re.compile(f"(?:{_BASE_UNIT})(?:/(?:{_BASE_UNIT}))?")


@dataclass
class Habits:
    decimal_commas: bool = False
    has_factorials: bool = False
    has_limits: bool = False
    # A numeral of several digits has its base below it, so `1_2` is no vector of ones.
    has_bases: bool = False
    # A 100 with no per cent sign, as in `0.3 \times 100 = 30\%`.
    has_hundred: bool = False
    # A number stands beside a `*`.
    multiplies_by_star: bool = False
    # The unit that ends each side that has one; None for a unit anywhere else.
    units: set[str | None] = field(default_factory=set)
    # `e` has an index, a transpose or a value of its own, or stands among `d` and `f`.
    varies_e: bool = False
    # A pair in round brackets stands between bars, or is equated with a norm or an integral.
    pairs_are_inner: bool = False
    # Each of `\Delta` and `\delta` that stands anywhere but before a letter.
    lone_deltas: set[str] = field(default_factory=set)
    # Each integral of one letter against another, as (u, v) for `\int u \, dv`.
    integrated: set[tuple[str, str]] = field(default_factory=set)

    def note(self, rows: Sequence[Sequence[Node]], previous: Sequence[Node]) -> None:
        """`rows` are a side and the rows inside it, and `previous` is the side before."""
        side = rows[0]
        self.pairs_are_inner |= _defines_inner(previous, side) or _defines_inner(side, previous)
        self.varies_e |= len(side) == 1 and outline(side) == "e" and "\\infty" not in outline(previous)
        if unit := unit_of(side):
            self.units.add(unit)
        for row in rows:
            if any(map(_is_unit, row[:-1] if row is side and unit else row)):
                self.units.add(None)
            for at, node in enumerate(row):
                if node.kind == "symbol":
                    self._note_letter(node, row, row[at + 1] if at + 1 < len(row) else None)
                else:
                    self._note_sign(node, row, at, row is side)

    def _note_letter(self, node: Node, row: Sequence[Node], after: Node | None) -> None:
        if node.text in _DELTAS and node.sub is None and not is_increment(node, after):
            self.lone_deltas.add(node.text)
        argument = after.children if after and after.is_("group", "(", "[") else ()
        self.varies_e |= len(argument) == 1 and outline(argument) == "e"
        if node.text != "e" or node.upright:
            return
        above = outline(node.sup.children) if node.sup else ""
        is_listed = any(other.is_("symbol", *"bcdf") or other.kind == "separator" for other in row)
        self.varies_e |= (
            bool(node.sub) or above in ("T", "\\top") or not above and (is_listed or len(argument) == 1)
        )

    def _note_sign(self, node: Node, row: Sequence[Node], at: int, is_side: bool) -> None:
        if node.kind == "number":
            self.has_bases |= node.sub is not None and len(node.text) > 1
            self.has_hundred |= node.text == "100" and outline(row[at + 1 : at + 2]) != "%"
            self.decimal_commas |= _shows_decimal_comma(row[at : at + 4], is_side)
        elif node.is_("operator", "!"):
            self.has_factorials = True
        elif node.is_("word", "lim"):
            self.has_limits = True
        elif node.is_star:
            self.multiplies_by_star |= any(near.kind == "number" for near in row[max(at - 1, 0) : at + 2])
        elif node.is_("group", "|"):
            self.pairs_are_inner |= _is_pair(node.children) and _has_no_number(node)
        elif node.is_("big", "integral") and [part.text == "d" for part in row[at + 1 : at + 4]] == [0, 1, 0]:
            self.integrated.add((outline(row[at + 1 : at + 2]), outline(row[at + 3 : at + 4])))


def _is_unit(node: Node) -> bool:
    return (node.kind == "word" or node.upright and node.spaced > 0) and _UNIT.fullmatch(
        node.text
    ) is not None


def unit_of(side: Sequence[Node]) -> str | None:
    """The unit of `6 \\, \\mathrm{m/s}`. One with a prefix is not counted, since it hides a factor."""
    is_measure = len(side) > 1 and side[-2].kind in ("number", "frac") and side[-1].sub is None
    return outline(side[-1:]) if is_measure and _is_unit(side[-1]) else None


def is_increment(node: Node, after: Node | None) -> bool:
    """Whether this could be the first half of `\\Delta x`."""
    follows = (
        after is not None
        and after.kind == "symbol"
        and after.text not in (*_DELTAS, "\\partial", "\\nabla", "d", "\\infty")
    )
    return follows and node.is_("symbol", *_DELTAS) and node.bare


def _is_pair(nodes: Sequence[Node]) -> bool:
    return (
        len(nodes) == 1
        and nodes[0].is_("group", "(")
        and len(split(nodes[0].children, "separator", ",")) == 2
    )


def _has_no_number(node: Node) -> bool:
    return all(part.kind != "number" for part in descend(node.children))


def _defines_inner(pair: Sequence[Node], other: Sequence[Node]) -> bool:
    if not _is_pair(pair) or not other:
        return False
    left, right = split(pair[0].children, "separator", ",")
    is_norm = other[0].is_("group", "\\|") and outline(other[0].children) == outline(left) == outline(right)
    letters = {node.text for node in descend(other[1:]) if node.kind == "symbol"} - {"d"}
    has_both = all(len(part) == 1 and letter(part[0].text) in map(letter, letters) for part in (left, right))
    return is_norm or other[0].is_("big", "integral") and has_both and len(letters) < 5


def _shows_decimal_comma(nodes: Sequence[Node], is_side: bool) -> bool:
    if "," in nodes[0].text:
        return "." not in nodes[0].text and (
            nodes[0].text[0] == "0" or len(nodes[0].text.split(",")[-1]) != 3
        )
    if (
        len(nodes) < 3
        or nodes[1].text != ","
        or not nodes[2].text.isdecimal()
        or nodes[1].end != nodes[2].start
    ):
        return False
    goes_on = len(nodes) > 3 and nodes[3].kind == "separator"
    return is_side and nodes[0].text == "0" and len(nodes[2].text) > 1 and not goes_on
