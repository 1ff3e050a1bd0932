"""Two near copies of one equation that disagree in one place."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from checker.defects.census import Census
from checker.defects.changes import code_of, difference
from checker.defects.entries import Entry, Found, stretch
from checker.defects.glyphs import Glyph
from checker.defects.model import Strength
from checker.steps.model import Side, Statement

# Two equations are copies when they share this many glyphs.
_SHARED = 9
# Only the latest equations with one left side are compared, so that the work is linear.
_KEPT = 24
# Copies stand more than this many formulas apart.
_APART = 3

Texts = tuple[str, ...]


@dataclass(eq=False, slots=True)
class _Line:
    """One side of a statement, and what it is said to equal."""

    entry: Entry
    statement: Statement
    side: Side
    glyphs: list[Glyph]
    texts: Texts
    head: Texts

    @property
    def is_derived(self) -> bool:
        """It ends a chain, or stands in one, and so is the likelier of two copies to be right."""
        return self.side is not self.statement.sides[1]


class _Clash(NamedTuple):
    line: _Line
    other: _Line
    mine: list[Glyph]
    theirs: list[Glyph]
    at: int
    code: str

    @property
    def change(self) -> frozenset[Texts]:
        return frozenset(tuple(glyph.text for glyph in part) for part in (self.mine, self.theirs))


class Copies:
    """Remembers the sections that it has searched."""

    def __init__(self) -> None:
        self.lines: defaultdict[Texts, deque[_Line]] = defaultdict(lambda: deque(maxlen=_KEPT))
        self.counts: Counter[tuple[Texts, Texts]] = Counter()

    def search(self, section: Sequence[Entry], census: Census) -> Iterator[Found]:
        clashes: list[_Clash] = []
        for line in _lines(section):
            for other in self.lines[line.head]:
                if other.entry is not line.entry and (clash := _clash(line, other)):
                    clashes.append(clash)
                    if other.entry.section == line.entry.section and (reverse := _clash(other, line)):
                        clashes.append(reverse)
            self.lines[line.head].append(line)
            self.counts[line.head, line.texts] += 1
        places: defaultdict[frozenset[Texts], set[frozenset[Texts]]] = defaultdict(set)
        for clash in clashes:
            places[clash.change].add(frozenset((clash.line.texts, clash.other.texts)))
        for clash in clashes:
            # The same change in another pair of equations makes two cases of an argument.
            if len(places[clash.change]) == 1 and (strength := self._strength(clash)):
                yield _defect(clash, strength)

    def _strength(self, clash: _Clash) -> Strength | None:
        line, other = clash.line, clash.other
        mine, theirs = (self.counts[one.head, one.texts] for one in (line, other))
        if mine > theirs:
            return None
        is_derived = line.is_derived and not other.is_derived
        if mine == theirs and is_derived or line.entry.section != other.entry.section:
            return "possible"
        # Two equations that stand together are there to be contrasted, and so are short or numeric ones.
        is_apart = abs(line.entry.number - other.entry.number) > _APART
        letters = sum(glyph.kind == "letter" for glyph in line.glyphs)
        is_confirmed = theirs > mine or other.is_derived and not line.is_derived
        is_long = letters >= (3 if is_confirmed or clash.code in ("exponent", "inverse") else 6)
        is_recast = any(
            glyph.kind == "accent" or glyph.kind == "mark" and glyph.text == "_"
            for glyph in clash.mine + clash.theirs
        )
        return "likely" if is_apart and is_long and not is_recast else "possible"


def _lines(section: Sequence[Entry]) -> Iterator[_Line]:
    for entry in section:
        for statement in entry.statements:
            texts = [tuple(glyph.text for glyph in entry.glyphs[side]) for side in statement.sides]
            for at, link in enumerate(statement.links, start=1):
                if texts[0] and texts[at]:
                    side, head = statement.sides[at], (*texts[0], link.relation.replace(":", ""))
                    yield _Line(entry, statement, side, entry.glyphs[side], texts[at], head)


def _clash(line: _Line, other: _Line) -> _Clash | None:
    a, b = line.texts, other.texts
    if a == b or abs(len(a) - len(b)) > 3:
        return None
    left, stop, other_stop = difference(a, b)
    mine, theirs = line.glyphs[left:stop], other.glyphs[left:other_stop]
    shared = len(a) - len(mine)
    if shared < 3 or shared + len(line.head) < _SHARED:
        return None
    code = code_of(mine, theirs)
    return _Clash(line, other, mine, theirs, left, code) if code else None


def _defect(clash: _Clash, strength: Strength) -> Found:
    entry, other = clash.line.entry, clash.other
    part = stretch(clash.mine or [clash.line.glyphs[max(clash.at - 1, 0)]])
    theirs = other.entry.quote(stretch(clash.theirs)) if clash.theirs else f"no {entry.quote(part)}"
    where = "here" if not clash.theirs else f"for this {entry.quote(part)}" if clash.mine else "beside this"
    message = f"another copy of this equation has {theirs} {where}"
    related = (other.entry.related(stretch(other.side.lexemes), "the other copy"),)
    return entry.defect("disagreeing-copy", part, strength, message, related=related, code=clash.code)
