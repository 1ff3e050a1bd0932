"""Try the slips in turn, within an allowance of work, until some edit makes the step hold."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Protocol

from checker.documents.macros import ExpansionError
from checker.findings import Edit
from checker.repair.draft import HOLE, Draft, Values
from checker.repair.edits import TOKEN, Candidate, applied, are_apart, spaced, tightened
from checker.repair.ranking import Repair, best, is_circular, is_tidy, spelling
from checker.repair.slips import SLIPS, WEAK_SLIPS, Slip
from checker.repair.slips.matrices import identities
from checker.steps.model import Side
from checker.syntax.lexemes import TooDeep, spelled

__all__ = ["Repair", "Verifier", "search"]

# Work is counted in operations of the evaluator. Most steps that fail lack a fact and have no repair, so
# the allowance grows with the evidence of a slip: names come or go; none does; the step is known to be wrong.
_ALLOWANCES = (30_000, 150_000, 600_000)
# Signs are the commonest slip and are few, so they have an allowance that no written line reaches.
_ALLOWANCE_FOR_SIGNS = 5_000_000
_READING_A_LEXEME = 4
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_STRUCTURE = re.compile(r"\\\\|[&%\n]|\\(?:begin|end|label|tag)\b")


class Verifier(Protocol):
    """One way to put the step: under one reading, and with some of the facts."""

    spent: int

    @property
    def strangers(self) -> int:
        """How many names must come into the line or go out of it, for it to hold."""

    @property
    def can_measure(self) -> bool: ...

    def lacks_identity(self, sides: Sequence[Side]) -> bool:
        """Whether the step, with these sides, adds a scalar to a matrix."""

    def holds(self, sides: Sequence[Side], relation: str) -> bool:
        """Whether the step holds with these sides and this relation in place of its own."""

    def hole(self, sides: Sequence[Side]) -> Values | None:
        """The value for the `HOLE` in these sides that makes the step hold."""

    def wrongly_signed(self, count: int) -> set[int] | None:
        """Which of the last side's `count` terms may have the wrong sign. None if it cannot tell."""

    def bases(self, sides: Sequence[Side]) -> dict[str, Values]:
        """The value of each scalar that is raised to a power beginning with `HOLE`, by that power."""


class _Exhausted(Exception):
    pass


def search(draft: Draft, verifiers: Sequence[Verifier], only: frozenset[str] | None = None) -> list[Repair]:
    """The best repair, or the several that fit equally well. `only`: the codes to try."""
    # Under each of the facts and readings that cannot be ruled out, the fewest strangers first.
    hopeful = sorted(verifiers, key=lambda verifier: verifier.strangers)
    if hopeful[0].strangers and only == frozenset({"sign"}):
        return []
    searcher = _Search(hopeful, only, _ALLOWANCES[2 if draft.is_wrong else not hopeful[0].strangers])
    found = searcher.run(draft)
    if found:
        return [searcher.with_identity(draft, repair) for repair in found]
    return _in_macros(draft, searcher)


def _in_macros(draft: Draft, searcher: "_Search") -> list[Repair]:
    """Search the expanded text. Such a repair is reported, but cannot be made where the macro is used."""
    calls = [
        (lexeme.start, lexeme.end)
        for side in draft.sides
        for lexeme in side.lexemes
        if lexeme.expanded and (lexeme.text in "+-" or lexeme.text.isdecimal())
        if draft.source[lexeme.start] == "\\"
    ]
    if not calls:
        return []
    sides, offset = [], draft.sides[0].start
    for side in draft.sides:
        text = spelled(side.formula.retokenize(side.text, 0))
        lexemes = side.with_text(" " * (offset - side.start) + text).lexemes
        sides.append(Side(side.formula, lexemes, (text, offset)))
        offset += len(text) + 1
    found = searcher.run(replace(draft, sides=sides))[:1]
    names = " or ".join(
        dict.fromkeys(f"`{TOKEN.findall(draft.source[start:end])[0]}`" for start, end in calls)
    )
    fault = (calls[0][0], calls[-1][1])
    return [
        replace(repair, candidate=Candidate(slip.code, (), f"{slip.message}, in the body of {names}", fault))
        for repair in found
        for slip in [repair.candidate]
    ]


@dataclass
class _Search:
    verifiers: Sequence[Verifier]
    only: frozenset[str] | None
    left: int
    left_for_signs: int = _ALLOWANCE_FOR_SIGNS
    seen: set[tuple[str, str]] = field(default_factory=set)

    def run(self, draft: Draft) -> list[Repair]:
        # A repair never just copies the line above.
        self.seen |= {(spelling(sides), draft.sign.text) for sides in (draft.sides, draft.earlier)}
        gauges = [_Gauge(self, draft, way) for way in self.verifiers if way.can_measure]
        parts = [replace(draft, gauges=gauges, unchanged=unchanged) for unchanged in (False, True)]
        untidy: list[Repair] = []
        for slips, part in product([SLIPS, WEAK_SLIPS] if draft.is_wrong else [SLIPS], parts):
            for slip, codes in slips.items():
                is_wanted = self.only is None or not self.only.isdisjoint(codes)
                if is_wanted and (self.left >= 0 or codes == {"sign"}) and (found := self.tried(part, slip)):
                    chosen = best(draft, found)
                    if is_tidy(draft, chosen[0]):
                        return chosen
                    untidy = untidy or chosen
        return untidy

    def tried(self, draft: Draft, slip: Slip) -> list[Repair]:
        found = []
        with suppress(_Exhausted):
            for candidate in slip(draft):
                is_wanted = self.only is None or candidate.code in self.only
                if is_wanted and (draft.is_wrong or not candidate.weak):
                    found += self.verified(draft, candidate)
        return found

    def verified(self, draft: Draft, candidate: Candidate) -> list[Repair]:
        is_sign = candidate.code == "sign"
        ways = [
            way for way in self.verifiers if way.strangers <= candidate.renames * (2 + 9 * draft.is_wrong)
        ]
        if not ways:
            return []
        edits = candidate.edits
        edits = (
            tuple(map(tightened, edits)) if candidate.code in ("factor", "term") and draft.is_tight else edits
        )
        candidate = replace(candidate, edits=tuple(spaced(draft.source, edit) for edit in edits))
        relation = _REVERSED[draft.sign.text] if candidate.code == "direction" else draft.sign.text
        with self.metered(draft, is_sign):
            sides = edited(draft, candidate.edits)
            if (
                sides is None
                or is_circular(draft, sides)
                or (key := (spelling(sides), relation)) in self.seen
            ):
                return []
            self.seen.add(key)
            return [Repair(candidate, sides, relation)] * any(way.holds(sides, relation) for way in ways)

    @contextmanager
    def metered(self, draft: Draft, is_sign: bool = False) -> Iterator[None]:
        if (self.left_for_signs if is_sign else self.left) < 0:
            raise _Exhausted
        before = sum(verifier.spent for verifier in self.verifiers)
        yield
        cost = sum(verifier.spent for verifier in self.verifiers) - before
        cost += _READING_A_LEXEME * sum(len(side.lexemes) for side in draft.sides)
        self.left_for_signs -= cost * is_sign
        self.left -= cost * (not is_sign)

    def with_identity(self, draft: Draft, repair: Repair) -> Repair:
        """On a line that is being repaired anyway, a scalar that is added to a matrix gets its `I`."""
        for added in identities(draft):
            ways = [way for way in self.verifiers if way.lacks_identity(repair.sides)]
            edits = (*repair.candidate.edits, added)
            sides = edited(draft, edits) if ways else None
            if sides and any(way.holds(sides, repair.relation) for way in ways):
                candidate = replace(repair.candidate, edits=edits, fault=repair.candidate.span)
                repair = replace(repair, candidate=candidate, sides=sides)
        return repair


@dataclass
class _Gauge:
    search: _Search
    draft: Draft
    verifier: Verifier
    holes: dict[tuple[Edit, ...], Values | None] = field(default_factory=dict)
    measured: dict[str, Values | None] = field(default_factory=dict)

    def hole(self, *edits: Edit) -> Values | None:
        # While a stranger is in the line, no coefficient is a plain number.
        if self.verifier.strangers and not self.draft.is_wrong:
            return None
        if edits not in self.holes:
            with self.search.metered(self.draft):
                sides = edited(self.draft, edits)
                self.holes[edits] = self.verifier.hole(sides) if sides else None
        return self.holes[edits]

    def wrongly_signed(self, count: int) -> set[int] | None:
        return self.verifier.wrongly_signed(count)

    def values(self, texts: Sequence[str]) -> dict[str, Values]:
        new = [text for text in texts if text not in self.measured]
        # One that cannot be read spoils them all.
        if new and not self.measure(new) and new[1:]:
            for text in new:
                self.measure([text])
        return {text: values for text in texts if (values := self.measured[text])}

    def measure(self, texts: Sequence[str]) -> bool:
        """They are written into the line itself, so that they are read and drawn as they would be there."""
        last = self.draft.sides[-1]
        powers = "".join(f" \\cdot ({text})^{{{HOLE}{at}}}" for at, text in enumerate(texts))
        with self.search.metered(self.draft):
            sides = edited(
                self.draft, [Edit(last.start, last.start, "("), Edit(last.end, last.end, f"){powers}")]
            )
            found = self.verifier.bases(sides) if sides else {}
        self.measured |= {text: found.get(f"{HOLE}{at}") for at, text in enumerate(texts)}
        return bool(found)


def edited(draft: Draft, edits: Sequence[Edit]) -> list[Side] | None:
    """None if the result does not parse, or would not typeset as the rest of the display does."""
    sides = []
    for side in draft.sides:
        text = applied(draft.source, side.start, side.end, edits)
        if _structure(text) != _structure(side.text):
            return None
        try:
            sides.append(side if text == side.text else side.with_text(text))
        except (ExpansionError, TooDeep):
            return None
    return sides if are_apart(edits) and all(side.nodes for side in sides) else None


def _structure(text: str) -> tuple[object, ...]:
    pairs = text.count("{") - text.count("}"), text.count("\\left") - text.count("\\right")
    return *pairs, *_STRUCTURE.findall(text)
