"""Equations that stand side by side, where one was copied from the other and not wholly adapted."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from checker.defects.census import Census
from checker.defects.entries import Entry, Found, stretch
from checker.defects.glyphs import Glyph
from checker.defects.series import item_of
from checker.findings import Related
from checker.steps.model import Statement
from checker.syntax.tree import outline

_REACH = 2


class _Row(NamedTuple):
    entry: Entry
    statement: Statement
    # The left side, and the first right side.
    left: list[Glyph]
    right: list[Glyph]


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    rows = [
        _Row(entry, statement, *(entry.glyphs[side] for side in statement.sides[:2]))
        for entry in section
        for statement in entry.statements
        if statement.links and not statement.aside
    ]
    for at, row in enumerate(rows):
        for earlier in rows[max(0, at - _REACH) : at]:
            if (len(earlier.left), len(earlier.right)) == (len(row.left), len(row.right)):
                yield from _half_substituted(earlier, row)
        if at > 1:
            yield from _repeated_name(rows[at - 2 : at + 2], census)


def _half_substituted(first: _Row, second: _Row) -> Iterator[Found]:
    if second.statement.connective or second.entry.number > first.entry.number + _REACH:
        return
    pairs = list(zip(first.left + first.right, second.left + second.right, strict=True))
    # The lower limit of a sum is no index.
    pairs = pairs[:1] + [
        pair for before, pair in pairwise(pairs) if before[0].text != "=" or not before[0].script
    ]
    changed = [(a, b) for a, b in pairs if a.text != b.text]
    if not changed or any({a.kind, b.kind} - {"letter", "number"} for a, b in changed):
        return
    if len(changed) == 1 and changed[0][1] in second.left:
        yield from _unadapted(first, second, *changed[0])
    changes = dict.fromkeys((a.text, b.text) for a, b in changed)
    for source, target in changes:
        moved = [(a, b) for a, b in changed if (a.text, b.text) == (source, target)]
        if len(moved) < 2 or any(a.kind != b.kind or a.kind == "number" and not a.script for a, b in moved):
            continue
        scripts = {a.script for a, _ in moved}
        like = [pair for pair in pairs if pair[0].script in scripts and pair not in moved]
        for row, stale, fresh, index in ((second, source, target, 1), (first, target, source, 0)):
            kept = [pair[index] for pair in like if pair[0].text == pair[1].text == stale]
            if len(kept) != 1 or any(fresh in (a.text, b.text) for a, b in like):
                continue
            # `[L, L] = L` and `[L, M] = M` are two cases of one table.
            is_table = not kept[0].script and kept[0] in row.left and moved[0][index] in row.left
            if not is_table or len(moved) > 2:
                yield _stale(row, first if index else second, kept[0], moved[0][index])


def _stale(row: _Row, sibling: _Row, stale: Glyph, fresh: Glyph) -> Found:
    message = f"this equation has `{fresh.text}` for the `{stale.text}` of the one beside it, except here"
    edits = row.entry.replacing(stale, row.entry.text(fresh))
    code = "index" if stale.script else "symbol"
    return row.entry.defect("half-substituted", stale, "likely", message, edits, _related(sibling), code)


def _related(row: _Row) -> tuple[Related, ...]:
    whole = stretch([lexeme for side in row.statement.sides[:2] for lexeme in side.lexemes])
    return (row.entry.related(whole, "the equation beside it"),)


def _unadapted(first: _Row, second: _Row, old: Glyph, new: Glyph) -> Iterator[Found]:
    """The left side moved on from `u_1` to `u_2`, but the right side is still that of `u_1`."""
    indices = [glyph.text for glyph in second.right if glyph.script == "_"]
    if old.script != "_" or old.kind != new.kind or len(indices) < 2 or new.text in indices:
        return
    before = str(int(old.text) - 1) if old.text.isdecimal() else old.text
    if set(indices) in ({old.text}, {before}):
        message = f"the left side went from `{old.text}` to `{new.text}`, but the right side is unchanged"
        yield second.entry.defect(
            "half-substituted", stretch(second.right), "likely", message, (), _related(first)
        )


def _repeated_name(rows: Sequence[_Row], census: Census) -> Iterator[Found]:
    """Rows that define `B_1`, `B_2` and `B_2`, when `B_3` is used or `B_4` comes next."""
    items = [item_of(row.statement.sides[0].nodes) for row in rows]
    a, b, c = items[:3]
    if not a.skeleton == b.skeleton == c.skeleton or not a.values != b.values == c.values:
        return
    moved = [(x, y) for x, y in zip(a.slots, b.slots, strict=True) if x.value != y.value]
    one, two = moved[0][0].number, moved[0][1].number
    is_together = rows[2].entry.number - rows[0].entry.number <= _REACH and not rows[2].statement.connective
    if one is None or two != one + 1 or not is_together or rows[2].statement.links[0].relation != "=":
        return
    slot = c.slots[b.slots.index(moved[0][1])]
    expected = outline([slot.host]).replace(str(two), str(two + 1))
    following = [item.slots[c.slots.index(slot)].number for item in items[3:] if item.skeleton == c.skeleton]
    if following != [two + 1] and (following == [two + 2] or census.spellings[expected]):
        entry, part = rows[2].entry, stretch(c.nodes)
        message = f"{entry.quote(part)} is also the left side of the row above, and {two + 1} comes next"
        yield entry.defect("repeated-name", part, "strong", message)
