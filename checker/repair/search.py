"""Find the edits that make a step hold, and choose among them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from checker.documents.macros import ExpansionError
from checker.repair.draft import Candidate, Draft, applied
from checker.repair.slips import SLIPS
from checker.steps.model import Side
from checker.syntax.lexemes import TooDeep
from checker.syntax.tree import outline

MAX_CANDIDATES = 400
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
# Whether the step holds with these sides and this relation in place of its own.
Verifier = Callable[[Sequence[Side], str], bool]


@dataclass(frozen=True)
class Repair:
    candidate: Candidate
    sides: Sequence[Side]
    relation: str


def search(draft: Draft, verify: Verifier, weak: bool) -> list[Repair]:
    """The best repair, or the several that fit equally well. `weak`: try the weak slips too."""
    seen = {_spelling(draft.sides), _spelling(draft.earlier)}
    left = MAX_CANDIDATES
    for slips in SLIPS:
        found: list[Repair] = []
        for candidate in slips(draft):
            if candidate.weak and not weak:
                continue
            left -= 1
            if left < 0:
                break
            sides = _edited(draft, candidate)
            relation = _REVERSED[draft.sign.text] if candidate.code == "direction" else draft.sign.text
            if sides and (_spelling(sides) not in seen or candidate.code == "direction"):
                seen.add(_spelling(sides))
                found += [Repair(candidate, sides, relation)] if verify(sides, relation) else []
        if found or left < 0:
            return _best(draft, found)
    return []


def _spelling(sides: Sequence[Side]) -> str:
    return "=".join(outline(side.nodes) for side in sides)


def _edited(draft: Draft, candidate: Candidate) -> list[Side] | None:
    sides = []
    for side in draft.sides:
        text = applied(draft.source, side.start, side.end, candidate.edits)
        try:
            sides.append(side if text == side.text else side.with_text(text))
        except (ExpansionError, TooDeep):
            return None
    return sides if all(side.nodes for side in sides) else None


def _best(draft: Draft, found: list[Repair]) -> list[Repair]:
    """The author most likely meant the one that looks like the lines round it, and then the shortest."""
    if len(found) < 2:
        return found

    def merit(repair: Repair) -> tuple[int, ...]:
        text = _spelling(repair.sides)
        matchers = (
            SequenceMatcher(None, text, _spelling(near), autojunk=False)
            for near in (draft.earlier, draft.later)
        )
        shared = sum(
            block.size for matcher in matchers for block in matcher.get_matching_blocks() if block.size > 1
        )
        return shared - len(text), -len(repair.candidate.edits), -text.count("-")

    merits = [merit(repair) for repair in found]
    return [repair for repair, own in zip(found, merits, strict=True) if own == max(merits)]
