"""An index or an argument that a formula has once, in a place where it has another letter all through."""

from collections import Counter
from collections.abc import Iterator, Sequence

from checker.defects.census import Census
from checker.defects.entries import Entry, Found
from checker.defects.scopes import COUNTERS, VARIABLES, Use
from checker.steps.model import Statement
from checker.syntax.tree import Node, descend, outline


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    for entry in section:
        for statement in entry.statements:
            if statement.links and all(side.nodes for side in statement.sides):
                yield from _strays(entry, statement, census)
                yield from _free_in_a_sum(entry, statement)


def _free_in_a_sum(entry: Entry, statement: Statement) -> Iterator[Found]:
    """An index in a sum that is not its variable, and that nothing else in the equation has."""
    uses = entry.uses(statement)
    free = Counter(use.name for use in uses if use.is_free)
    for use in uses:
        if use.role != "index" or use.name not in "ijk" or free[use.name] != 1 or not use.is_free:
            continue
        sums = [binder for binder in use.binders if binder.kind in ("sum", "product")]
        names = [outline(binder.variables) for binder in sums]
        if not sums or not set(names) <= COUNTERS or use.node not in descend(sums[-1].term):
            continue
        written = sum(other.name == use.name for scopes in entry.scopes.values() for other in scopes.uses)
        is_stated = any(
            use.name == o.name and o.is_free and o is not use for s in entry.scopes.values() for o in s.uses
        )
        if entry.count(use.name) == written and not is_stated and use.host and use.host.kind == "symbol":
            message = f"`{use.name}` is free in this {sums[-1].kind} over `{names[-1]}`, and nowhere else"
            yield entry.defect("stray-letter", use.node, "likely", message)


def _carriers(uses: Sequence[Use]) -> dict[Node, Node]:
    """The symbol that each index or argument belongs to."""
    carriers = {use.node: use.host for use in uses if use.role == "index" and use.host}
    for use in uses:
        inner = use.bracket.children if use.bracket else ()
        if not any(node.kind in ("relation", "group") for node in inner):
            carriers |= dict.fromkeys(inner, use.node)
    return carriers


def _strays(entry: Entry, statement: Statement, census: Census) -> Iterator[Found]:
    # Dots and colons make ranges, whose ends are written once.
    counts = Counter(glyph.text for side in statement.sides for glyph in entry.glyphs[side])
    if counts["\\dots"] or counts[":"]:
        return
    uses = entry.uses(statement)
    carriers = _carriers(uses)
    left = statement.sides[0]
    # A function need not depend on all its arguments.
    declared = entry.scopes[left].uses if len(left.nodes) < 3 else []
    for use in uses:
        carrier = carriers.get(use.node)
        if counts[use.name] != 1 or not carrier or carrier.kind != "symbol" or not use.is_free:
            continue
        is_index = use.role == "index"
        if not use.node.bare or use.node.upright or use.bracket or not is_index and use in declared:
            continue
        letters = COUNTERS if is_index or use.name not in VARIABLES else VARIABLES
        beside = {other.name for other in uses if carriers.get(other.node) is carrier}
        rivals = [
            other.name
            for other in uses
            if other.name in letters and counts[other.name] > 1 and other.name not in beside
            if other.is_free or any(binder.binds(other.node) for binder in use.binders)
        ]
        if use.name not in letters or not rivals:
            continue
        seen = census.indices if is_index else census.arguments
        usual, rival = max((seen[carrier.text, name], name) for name in rivals)
        if usual and (is_index or seen[carrier.text, use.name] == 1) and entry.count(use.name) == 1:
            message = (
                f"`{use.name}` is nowhere else in this equation, and `{carrier.text}` usually has `{rival}`"
            )
            code = "index" if letters is COUNTERS else "symbol"
            yield entry.defect(
                "stray-letter", use.node, "likely", message, entry.replacing(use.node, rival), code=code
            )
