"""An index that one side of an equation has and the other lacks."""

from collections import Counter
from collections.abc import Iterator, Sequence

from checker.defects.census import Census
from checker.defects.entries import Entry, Found
from checker.defects.model import Strength
from checker.defects.scopes import COUNTERS, Scopes, Use
from checker.steps.model import Side, Statement
from checker.terms.names import is_bold, unbolded


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    for entry in section:
        for statement, side in entry.equalities():
            left, right = entry.scopes[statement.sides[0]], entry.scopes[side]
            if not left.has_dots and not right.has_dots:
                yield from _one_sided(entry, statement, side, census)
                yield from _vector_for_entry(entry, statement, side)


def _free_indices(scopes: Scopes) -> dict[str, Use]:
    return {
        use.name: use
        for use in reversed(scopes.uses)
        if use.role == "index" and use.name in COUNTERS and use.is_free
    }


def _one_sided(entry: Entry, statement: Statement, side: Side, census: Census) -> Iterator[Found]:
    left, right = entry.scopes[statement.sides[0]], entry.scopes[side]
    on_left = {glyph.text for glyph in entry.glyphs[statement.sides[0]]}
    written = Counter(glyph.text for glyph in entry.glyphs[side])
    unbound = {use.name for use in right.uses if use.is_free}
    absent = [use for name, use in _free_indices(left).items() if name not in unbound]
    lost = [use for use in absent if not written[use.name]]
    new = [
        use
        for name, use in _free_indices(right).items()
        if name not in on_left and entry.count(name) == written[name]
        if name in "ijk" or lost and lost[0].name not in "ijk"
    ]
    for binder in right.binders:
        is_plain = binder.kind in ("sum", "product") and len(binder.variables) == 1
        if is_plain and (use := next((use for use in absent if binder.binds(use.node)), None)):
            message = f"this {binder.kind} binds `{use.name}`, which is an index of the left side"
            yield entry.defect("captured-index", binder.node, "likely", message)
            return
    if len(lost) == 1 and len(new) == 1:
        message = f"the left side has the index `{lost[0].name}`, but the right side has `{new[0].name}`"
        # `y_i = y_j` compares two members, and a sentence may say what each index is.
        are_members = len(side.nodes) == len(statement.sides[0].nodes) == 1 and side.nodes[0].kind == "symbol"
        strength: Strength = "possible" if are_members else "strong" if entry.formula.display else "likely"
        yield entry.defect("free-index", new[0].node, strength, message)
    elif side is not statement.sides[1]:
        return
    elif new and left.uses:
        message = f"`{new[0].name}` is free on the right side, but the left side has no such index"
        yield entry.defect("free-index", new[0].node, "possible", message)
    elif len(lost) == 1 and lost[0].name in "ijk" and len(right.uses) > 1 and not lost[0].in_bracket:
        yield from _lost(entry, statement.sides[0], right, lost[0], census)


def _lost(entry: Entry, left: Side, right: Scopes, index: Use, census: Census) -> Iterator[Found]:
    """All entries may well be equal, unless the right side has a letter that usually bears the index."""
    bare = [use for use in right.uses if use.node.sub is None and use.role == "value"]
    if use := next((use for use in bare if census.is_indexed_by(use.node.text, index.name)), None):
        message = f"the left side has the index `{index.name}`, but {entry.quote(use.node)} has none"
        yield entry.defect("free-index", use.node, "likely", message)
    else:
        is_derivative = len(left.nodes) == 1 and left.nodes[0].kind == "frac" and bool(right.binders)
        message = f"the left side has the index `{index.name}`, but the right side does not"
        yield entry.defect("free-index", index.node, "strong" if is_derivative else "possible", message)


def _vector_for_entry(entry: Entry, statement: Statement, side: Side) -> Iterator[Found]:
    """One bold letter in an equation between entries, where another side has an entry of it."""
    bold = [use for use in entry.scopes[side].uses if is_bold(use.node.text)]
    if len(bold) != 1 or not bold[0].node.bare or bold[0].in_bracket:
        return
    indices = _free_indices(entry.scopes[statement.sides[0]])
    for use in entry.uses(statement):
        if use.name in indices and use.host and use.host.text == unbolded(bold[0].node.text):
            message = f"{entry.quote(bold[0].node)} is a whole vector in an equation for entry `{use.name}`"
            yield entry.defect("free-index", bold[0].node, "strong", message)
            return
