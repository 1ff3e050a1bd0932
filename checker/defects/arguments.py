"""An argument of the left side that the right side lacks, or has under another name."""

from collections.abc import Iterator, Sequence

from checker.defects.census import Census, arguments_of
from checker.defects.entries import Entry, Found
from checker.defects.scopes import COUNTERS, core_of
from checker.steps.model import Side
from checker.syntax.tree import Node, outline, split
from checker.terms.names import is_capital, letter

_AVERAGES = ("E", "\\mathbb{E}", "\\mathbf{E}", "V", "\\mathbb{V}")
_PROBABILITIES = ("p", "P", "Pr", "\\mathbb{P}")
# A transform trades one variable for another.
_TRANSFORMS = ("\\mathcal{L}", "\\mathcal{Z}", "\\mathcal{F}")


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    for entry in section:
        for statement, side in entry.equalities():
            left = statement.sides[0]
            is_call = (
                len(left.nodes) == 2 and left.nodes[0].kind == "symbol" and left.nodes[1].kind == "group"
            )
            if is_call and side is statement.sides[1] and not entry.scopes[left].has_dots:
                yield from _unused(entry, left, side, census)
            yield from _lost_condition(entry, left, side)


def _unused(entry: Entry, left: Side, right: Side, census: Census) -> Iterator[Found]:
    """`f(z) = x^2`, when `x` is an argument of `f` elsewhere and `z` is nowhere on the right."""
    function, uses = left.nodes[0], entry.scopes[right].uses
    if function.text in _AVERAGES or any(use.node.text in (function.text, *_TRANSFORMS) for use in uses):
        return
    on_left = {outline([use.node]) for use in entry.scopes[left].uses}
    strangers = [use for use in uses if use.is_free and use.role != "limit" and not use.bracket]
    strangers = [use for use in strangers if outline([_unraised(use.node)]) not in on_left]
    for at, argument in enumerate(arguments_of(left.nodes[1])):
        if (
            len(argument) != 1
            or argument[0].kind != "symbol"
            or argument[0].sup
            or is_capital(argument[0].text)
        ):
            continue
        variable = argument[0]
        kin = [use for use in uses if core_of(use.node) == core_of(variable)]
        if variable.sub:
            bare = [
                use for use in kin if use.node.text == variable.text and use.node.sub is None and use.is_free
            ]
            is_there = any(
                use.node.sub and outline(use.node.sub.children) == outline(variable.sub.children)
                for use in kin
            )
            if (
                bare
                and not is_there
                and outline(variable.sub.children) in COUNTERS
                and variable.text not in on_left
            ):
                message = f"the left side has {entry.quote(variable)}, the right side `{variable.text}`"
                yield entry.defect("unused-argument", bare[0].node, "likely", message, code="index")
            continue
        if (
            kin
            or entry.mentions(right, variable.text)
            or any(core_of(g) == core_of(variable) for g in entry.glyphs[right])
        ):
            continue
        usual = [use for use in strangers if not use.node.sub and census.arguments[function.text, use.name]]
        if usual and len(entry.glyphs[right]) > 1 and len(variable.text) == len(usual[0].name) == 1:
            message = (
                f"the left side is a function of {entry.quote(variable)}, the right side of `{usual[0].name}`"
            )
            yield entry.defect("unused-argument", usual[0].node, "likely", message)
        elif not at and any(node.kind == "cases" for node in right.nodes):
            message = f"none of the cases depends on {entry.quote(variable)}"
            yield entry.defect("unused-argument", variable, "likely", message)


def _unraised(node: Node) -> Node:
    return Node(node.kind, node.text, node.start, node.end, sub=node.sub, primes=node.primes)


def _conditions(entry: Entry, side: Side) -> tuple[set[Node], set[Node]]:
    """The symbols before and after the bars of a side's probabilities."""
    events: set[Node] = set()
    given: set[Node] = set()
    for use in entry.scopes[side].uses:
        if use.bracket and use.node.text in _PROBABILITIES and use.node.bare:
            event, *rest = split(use.bracket.children, "separator", "|")
            events.update(event)
            listed = (one for part in rest for one in split(part, "separator"))
            given.update(one[0] for one in listed if len(one) == 1 and len(letter(one[0].text)) == 1)
    return events, given


def _lost_condition(entry: Entry, left: Side, right: Side) -> Iterator[Found]:
    """A variable that is only ever conditioned on, and only on the right."""
    events, _ = _conditions(entry, left)
    if not events:
        return
    _, given = _conditions(entry, right)
    on_left = {core_of(use.node) for use in entry.scopes[left].uses}
    uses = entry.scopes[right].uses
    elsewhere = {core_of(use.node) for use in uses if use.node not in given or not use.is_free}
    for use in uses:
        if use.node in given and core_of(use.node) not in on_left | elsewhere:
            message = f"the right side is conditioned on {entry.quote(use.node)}, but the left side is not"
            yield entry.defect("lost-condition", use.node, "likely", message)
            return
