"""A term over the sum of all such terms, where the two are not the same."""

from collections.abc import Iterator, Sequence

from checker.defects.census import Census
from checker.defects.changes import code_of, difference
from checker.defects.entries import Entry, Found, stretch
from checker.defects.glyphs import Glyph
from checker.defects.scopes import Binder
from checker.steps.model import Side
from checker.syntax.tree import Node, descend


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    for entry in section:
        for side, scopes in entry.scopes.items():
            totals = {binder.node: binder for binder in scopes.binders if binder.kind == "sum"}
            for node in descend(side.nodes) if totals else ():
                below = node.children[1].children if node.kind == "frac" else ()
                if below and below[0] in totals and node.children[0].children:
                    yield from _unlike(entry, side, node.children[0].children, totals[below[0]])


def _glyphs(entry: Entry, side: Side, nodes: Sequence[Node]) -> list[Glyph]:
    part = stretch(nodes)
    return [glyph for glyph in entry.glyphs[side] if part.start <= glyph.start and glyph.end <= part.end]


def _unlike(entry: Entry, side: Side, numerator: Sequence[Node], total: Binder) -> Iterator[Found]:
    if len(total.variables) != 1 or not total.body or any(node.kind == "big" for node in numerator):
        return
    variable = total.variables[0]
    above, below = _glyphs(entry, side, numerator), _glyphs(entry, side, total.body)
    below = [glyph for glyph in below if glyph.text != "'"] if variable.primes else below
    if len(above) < 8:
        return
    for name in dict.fromkeys([variable.text, *(glyph.text for glyph in above if glyph.kind == "letter")]):
        renamed = [name if glyph.text == variable.text else glyph.text for glyph in below]
        if renamed == [glyph.text for glyph in above]:
            yield from _left_over(entry, total, name)
            return
        start, mine, theirs = difference(renamed, [glyph.text for glyph in above])
        own, other = below[start:mine], above[start:theirs]
        code = code_of(own, other)
        if code and name not in [glyph.text for glyph in other] and all(g.text != variable.text for g in own):
            part = stretch(own or [below[max(start - 1, 0)]])
            message = "the terms of this sum differ here from the numerator, which should be one of them"
            yield entry.defect("unlike-share", part, "strong", message, code=code)
            return


def _left_over(entry: Entry, total: Binder, name: str) -> Iterator[Found]:
    """A factor that keeps the numerator's index would cancel against it."""
    variable = total.variables[0]
    for node in total.body if name != variable.text and len(total.body) > 1 else ():
        below = node.sub.children if node.kind == "symbol" and node.sub else ()
        if [part.text for part in below] == [name]:
            message = f"{entry.quote(node)} has the numerator's index, and not that of the sum"
            yield entry.defect("unlike-share", node, "strong", message, code="index")
