"""Equations that stand side by side, where one was copied from the other and not wholly adapted."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from checker.defects.census import Census
from checker.defects.entries import Entry, Found, Stretch, stretch
from checker.defects.glyphs import Glyph
from checker.defects.series import item_of
from checker.steps.model import Statement
from checker.syntax.tree import outline

_REACH = 2


class _Row(NamedTuple):
    entry: Entry
    statement: Statement
    # The left side, and the first right side.
    left: list[Glyph]
    right: list[Glyph]


def _whole(row: _Row) -> Stretch:
    return stretch([lexeme for side in row.statement.sides[:2] for lexeme in side.lexemes])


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
            if len(kept) == 1 and all(fresh not in (a.text, b.text) for a, b in like):
                if (
                    len(moved) == 2
                    and kept[0].kind == "letter"
                    and not kept[0].script
                    and kept[0] in row.left
                    and moved[0][index] in row.left
                ):
                    continue
                other = first if index else second
                message = f"the equation beside this one has `{stale}` where this has `{fresh}`, except here"
                related = (other.entry.related(_whole(other), "its sibling"),)
                edits = row.entry.replacing(kept[0], row.entry.text(moved[0][index]))
                code = "index" if kept[0].script else "symbol"
                yield row.entry.defect("half-substituted", kept[0], "likely", message, edits, related, code)


def _unadapted(first: _Row, second: _Row, old: Glyph, new: Glyph) -> Iterator[Found]:
    """The left side moved on from `u_1` to `u_2`, but the right side is still that of `u_1`."""
    indices = [glyph.text for glyph in second.right if glyph.script == "_"]
    if old.script != "_" or old.kind != new.kind or len(indices) < 2 or new.text in indices:
        return
    before = str(int(old.text) - 1) if old.text.isdecimal() else old.text
    if set(indices) in ({old.text}, {before}):
        related = (first.entry.related(_whole(first), "its sibling"),)
        message = (
            f"the left side has `{new.text}` for the `{old.text}` before it, but the right side is unchanged"
        )
        yield second.entry.defect(
            "half-substituted", stretch(second.right), "likely", message, related=related
        )


def _repeated_name(rows: Sequence[_Row], census: Census) -> Iterator[Found]:
    """Rows that define `B_1`, `B_2` and `B_2`, when `B_3` is used or `B_4` comes next."""
    items = [item_of(row.statement.sides[0].nodes) for row in rows]
    a, b, c = items[:3]
    if not a.skeleton == b.skeleton == c.skeleton or not a.values != b.values == c.values:
        return
    moved = [(x, y) for x, y in zip(a.slots, b.slots, strict=True) if x.value != y.value]
    one, two = moved[0][0].number, moved[0][1].number
    if (
        one is None
        or two != one + 1
        or rows[2].statement.connective
        or rows[2].entry.number > rows[0].entry.number + 2
    ):
        return
    slot = c.slots[b.slots.index(moved[0][1])]
    expected = outline([slot.host]).replace(str(two), str(two + 1))
    following = [item.slots[c.slots.index(slot)].number for item in items[3:] if item.skeleton == c.skeleton]
    if following != [two + 1] and (following == [two + 2] or census.spellings[expected]):
        entry, part = rows[2].entry, stretch(c.nodes)
        message = f"{entry.quote(part)} is also the left side of the row above, and {two + 1} comes next"
        yield entry.defect("repeated-name", part, "likely", message)
