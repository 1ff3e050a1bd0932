"""A census of how a stretch of notes uses each name, which is the evidence for reading it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from checker.context.algebra_usage import AlgebraUsage
from checker.context.habits import Habits
from checker.syntax.tree import Node, descend, outline, rows_of, split
from checker.terms.names import is_capital

TRANSPOSES = ("T", "\\top", "\\intercal", "\\mathbf{T}", "\\dagger")
DIFFERENTIALS = ("\\partial", "d", "\\nabla")
_AVERAGES = ("E", "\\mathbb{E}", "\\mathbf{E}", "Var", "var", "\\mathbb{V}")


@dataclass
class Usage:
    # Stand as a factor or a term with no bracket after them.
    operands: set[str] = field(default_factory=set)
    # Are applied to a lone symbol or a list, with the first such bracket.
    called: dict[str, Node] = field(default_factory=dict)
    # Take an index in square brackets, as in `x[k]`.
    sequences: set[str] = field(default_factory=set)
    # Are applied to a list with a conditioning bar.
    conditioned: set[str] = field(default_factory=set)
    # Count from a lower limit, or are upper limits.
    counters: set[str] = field(default_factory=set)
    sizes: set[str] = field(default_factory=set)
    # Are numbered past nine, as in `x_1, \dots, x_{12}`.
    numbered: set[str] = field(default_factory=set)
    primed: set[str] = field(default_factory=set)
    raised: set[str] = field(default_factory=set)
    unraised: set[str] = field(default_factory=set)
    # Follow a `d` or a `\partial`.
    differentiated: set[str] = field(default_factory=set)
    # Stand above the variable of a derivative, as in `\partial W^l`, so they are indices and not powers.
    layers: set[str] = field(default_factory=set)
    # Are all that is inside an expectation or a variance.
    averaged: set[str] = field(default_factory=set)
    events: set[str] = field(default_factory=set)
    # Each set that a sum or an integral runs over, after its variable where that is named.
    regions: set[tuple[str, str]] = field(default_factory=set)
    has_capitals: bool = False
    transposes_capitals: bool = False
    primes_transpose: bool = False
    has_differential_side: bool = False
    algebra: AlgebraUsage = field(default_factory=AlgebraUsage)
    habits: Habits = field(default_factory=Habits)


def survey(sides: Iterable[Sequence[Node]]) -> Usage:
    usage = Usage()
    previous: Sequence[Node] = ()
    for side in sides:
        usage.has_differential_side |= len(side) == 2 and side[0].is_("symbol", "d") and side[0].bare
        usage.algebra.note(rows := list(rows_of(side)))
        usage.habits.note(rows, previous)
        previous = side
        for row in rows:
            if row is not side and len(row) == 1 and row[0].is_("symbol", "T"):
                # A transpose is no use of a symbol T.
                usage.has_capitals = True
                continue
            _note_dots(usage, row)
            for at, node in enumerate(row):
                before, after = row[at - 1] if at else None, row[at + 1] if at + 1 < len(row) else None
                _note(usage, node, before, after, alone=row is side and len(row) == 1)
    return usage


def is_transpose(script: Node | None) -> bool:
    return script is not None and len(script.children) == 1 and script.children[0].is_("symbol", *TRANSPOSES)


def is_simple_argument(group: Node) -> bool:
    """Nobody brackets a lone symbol, or a list, to multiply by it."""
    inner = group.children
    if any(node.kind in ("separator", "relation") for node in inner):
        return True
    if len(inner) == 2 and inner[0].kind == "symbol" and inner[1].is_("group", "("):
        return is_simple_argument(inner[1])
    return len(inner) == 1 and inner[0].kind in ("symbol", "number", "word") and not is_transpose(group.sup)


def _note_dots(usage: Usage, row: Sequence[Node]) -> None:
    for at, node in enumerate(row):
        if node.kind == "dots":
            _note_last_member(usage, row[:at], row[at + 1 : at + 6])
        elif node.kind == "matrix":
            _note_dots(
                usage, [part for line in node.children for cell in line.children for part in cell.children]
            )


def _note_last_member(usage: Usage, before: Sequence[Node], after: Sequence[Node]) -> None:
    """The `p` of `x_1 + \\dots + x_p` is a size."""
    families = {node.text for node in descend(before) if node.sub}
    for node in descend(after):
        below = node.sub.children if node.sub and node.text in families else ()
        if below and below[0].kind == "symbol" and (len(below) == 1 or below[1].kind == "operator"):
            usage.sizes.add(below[0].text)
        elif len(below) == 1 and below[0].text.isdecimal():
            firsts = [one.sub for one in descend(before) if one.text == node.text and one.sub]
            usage.numbered |= {node.text for first in firsts if len(outline(first.children)) == 1}


def _note(usage: Usage, node: Node, before: Node | None, after: Node | None, alone: bool) -> None:
    if node.kind == "big":
        _note_limits(usage, node)
    elif node.kind == "group" and node.primes and after and after.kind in ("symbol", "group"):
        usage.primes_transpose = True
    elif node.kind == "matrix" or node.is_("word", "tr", "Tr", "trace", "det", "diag"):
        usage.has_capitals = True
    elif node.is_("operator", "cap", "cup"):
        usage.events |= {near.text for near in (before, after) if near and near.kind == "symbol"}
    if node.kind not in ("symbol", "word"):
        return
    name = node.text
    below = node.sub.children if node.sub else ()
    if len(below) == 3 and below[0].kind == "symbol" and below[0].bare and below[1].is_("operator", "+", "-"):
        # Only an index is shifted by one.
        usage.counters |= {below[0].text} if below[2].kind == "number" else set()
    usage.has_capitals |= is_capital(name) and name != "I"
    usage.transposes_capitals |= is_capital(name) and is_transpose(node.sup)
    if node.primes and (node.primes > 1 or after and after.is_("group", "(")):
        usage.primed.add(name)
    if node.sup is None:
        usage.unraised.add(name)
    else:
        usage.raised.add(name)
    if (
        node.primes
        and is_capital(name)
        and after
        and after.kind == "symbol"
        and after.text in (name, "y", "Y")
    ):
        usage.primes_transpose = True
    if before and before.is_("symbol", *DIFFERENTIALS):
        usage.differentiated.add(name)
        above = node.sup.children if node.sup and before.text == "\\partial" else ()
        if above and above[0].is_("symbol", "l", "L", "\\ell", "k", "t", "i"):
            usage.layers |= {above[0].text, "L"} if above[0].text in ("l", "\\ell") else {above[0].text}
    if after and after.is_("group", "(", "[") and not is_transpose(node.sup):
        if after.text == "[" and len(after.children) == 1 and after.children[0].is_("symbol", *"ijkmnt"):
            usage.sequences.add(name)
        if after.text == "(" and is_simple_argument(after):
            usage.called.setdefault(name, after)
            if any(inner.is_("separator", "|") for inner in after.children):
                usage.conditioned.add(name)
        if name in _AVERAGES and len(after.children) == 1 and after.children[0].kind == "symbol":
            usage.averaged.add(after.children[0].text)
    elif not alone and not (before and before.is_("symbol", *DIFFERENTIALS)):
        usage.operands.add(name)


def _note_limits(usage: Usage, node: Node) -> None:
    if node.sub and not node.sup:
        *named, region = split(node.sub.children, "relation", "in")
        if named or node.text == "integral":
            usage.regions.add((outline(named[0]) if named else "", outline(region)))
    if node.text == "integral":
        return
    if node.sup:
        usage.sizes |= {part.text for part in node.sup.children if part.kind == "symbol"} - {"\\infty"}
    for part in split(node.sub.children, "separator") if node.sub else ():
        if part and part[0].kind == "symbol" and part[0].sub is None:
            counts = any(item.is_("relation", "=") for item in part) or node.sup is not None
            if counts or len(part[0].text) == 1 and part[0].text in "cdpqrs":
                usage.counters.add(part[0].text)
            usage.sizes |= {item.text for item in descend(part[2:]) if counts and item.kind == "symbol"}
