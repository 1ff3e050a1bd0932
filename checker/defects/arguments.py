"""An argument of the left side that the right side lacks, or has under another name."""

from collections.abc import Iterator, Sequence

from checker.defects.census import Census, arguments_of
from checker.defects.entries import Entry, Found
from checker.defects.scopes import COUNTERS, VARIABLES, core_of
from checker.steps.model import Side
from checker.syntax.tree import Node, outline, split
from checker.terms.names import is_bold, is_capital, letter

_AVERAGES = ("E", "\\mathbb{E}", "\\mathbf{E}", "V", "\\mathbb{V}")
_PROBABILITIES = ("p", "P", "Pr", "\\mathbb{P}")
# A transform trades one variable for another.
_TRANSFORMS = ("\\mathcal{L}", "\\mathcal{Z}", "\\mathcal{F}")


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    for entry in section:
        for statement, side in entry.equalities():
            left = statement.sides[0]
            if side is statement.sides[1]:
                for variable in _variables(entry, left, side):
                    yield from _unused(entry, left, side, variable, census)
            yield from _lost_condition(entry, left, side)


def _variables(entry: Entry, left: Side, right: Side) -> list[Node]:
    """The small letters in `f(x, y)`, if that is the left side and the right side defines it."""
    if len(left.nodes) != 2 or left.nodes[0].kind != "symbol" or not left.nodes[1].is_("group", "(", "["):
        return []
    function = left.nodes[0].text
    for use in entry.scopes[right].uses:
        if use.node.text in _TRANSFORMS or use.node.text == function and use.bracket:
            return []
    if function in _AVERAGES or entry.scopes[left].has_dots:
        return []
    alone = [argument[0] for argument in arguments_of(left.nodes[1]) if len(argument) == 1]
    return [node for node in alone if node.kind == "symbol" and not node.sup and not is_capital(node.text)]


def _unused(entry: Entry, left: Side, right: Side, variable: Node, census: Census) -> Iterator[Found]:
    """`f(z) = x^2`, when `x` is an argument of `f` elsewhere and `z` is nowhere on the right."""
    on_left = {use.name for use in entry.scopes[left].uses if use.node.sub is None}
    uses = entry.scopes[right].uses
    strangers = [use for use in uses if use.is_free and use.node.sub is None and use.name not in on_left]
    start = f"the left side is a function of {entry.quote(variable)}"
    if variable.sub:
        index = outline(variable.sub.children)
        is_there = any(
            use.name == index and use.host and core_of(use.host) == core_of(variable) for use in uses
        )
        bare = next((use for use in strangers if use.name == variable.text), None)
        if bare and index in COUNTERS and not is_there:
            message = f"{start}, the right side of {entry.quote(bare.node)}"
            yield entry.defect("unused-argument", bare.node, "strong", message, code="index")
        return
    if any(core_of(glyph) == core_of(variable) for glyph in entry.glyphs[right]):
        return
    if entry.mentions(right, variable.text):
        return
    values = [use for use in strangers if use.role in ("value", "power") and not use.bracket]
    usual = [use for use in values if len(use.name) == 1 and census.arguments[left.nodes[0].text, use.name]]
    if variable.text in VARIABLES:
        usual += [use for use in values if use.name in VARIABLES]
    cases = [node for node in right.nodes if node.kind == "cases"]
    if usual and len(entry.glyphs[right]) > 3 and len(variable.text) == 1:
        # Anything may vary with time.
        strength = "likely" if variable.text == "t" else census.unless_tied(usual[0].node)
        message = f"{start}, the right side of `{usual[0].name}`"
        yield entry.defect("unused-argument", usual[0].node, strength, message)
    elif cases and variable is left.nodes[1].children[0]:
        # Those of a likelihood speak of the sample through a statistic, and those of a vector of an index.
        is_alone = len(left.nodes[1].children) == 1 and not is_bold(variable.text)
        strength = "strong" if is_alone and COUNTERS.isdisjoint(use.name for use in strangers) else "likely"
        yield entry.defect("unused-argument", cases[0], strength, f"{start}, but none of these cases is")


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
