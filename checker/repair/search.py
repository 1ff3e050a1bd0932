"""Find the edits that make a step hold, and choose among them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from checker.documents.macros import ExpansionError
from checker.repair.draft import Candidate, Draft, applied
from checker.repair.slips import SLIPS
from checker.steps.model import Side
from checker.syntax.lexemes import TooDeep
from checker.syntax.tree import outline

# Work is counted in operations of the evaluator. Most steps that fail lack a fact and have no repair, so
# the search goes further only for a step that is already known to be wrong.
_ALLOWANCE, _ALLOWANCE_IF_WRONG = 60_000, 200_000
_READING_A_LEXEME = 6
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Verifier(Protocol):
    """One way to put the step."""

    spent: int

    def holds(self, sides: Sequence[Side], relation: str) -> bool:
        """Whether the step holds with these sides and this relation in place of its own."""


@dataclass(frozen=True)
class Repair:
    candidate: Candidate
    sides: Sequence[Side]
    relation: str


def search(
    draft: Draft, verifiers: Sequence[Verifier], weak: bool, only: frozenset[str] | None = None
) -> list[Repair]:
    """The best repair, or the several that fit equally well.

    `weak`: the step is known to be wrong, so try the weak slips too. `only`: the codes to try.
    """
    seen = {_spelling(draft.sides), _spelling(draft.earlier)}
    length = sum(len(side.lexemes) for side in draft.sides)
    left = _ALLOWANCE_IF_WRONG if weak else _ALLOWANCE
    for slips in SLIPS:
        found: list[Repair] = []
        for candidate in slips(draft):
            if candidate.weak and not weak or only is not None and candidate.code not in only:
                continue
            # The commonest slip is looked for everywhere, and in every way, whatever it costs.
            is_free = candidate.code == "sign"
            if left < 0 and not is_free:
                break
            before = sum(verifier.spent for verifier in verifiers)
            sides = _edited(draft, candidate)
            relation = _REVERSED[draft.sign.text] if candidate.code == "direction" else draft.sign.text
            if sides and (_spelling(sides) not in seen or candidate.code == "direction"):
                seen.add(_spelling(sides))
                ways = verifiers if is_free else verifiers[: 2 + weak]
                if any(verifier.holds(sides, relation) for verifier in ways):
                    found.append(Repair(candidate, sides, relation))
            if not is_free:
                left -= _READING_A_LEXEME * length + sum(verifier.spent for verifier in verifiers) - before
        if found:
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


def _runs(text: str) -> Counter[str]:
    return Counter(text[at : at + 3] for at in range(len(text) - 2))


def _best(draft: Draft, found: list[Repair]) -> list[Repair]:
    """The author most likely meant the one that looks like the lines round it, and then the shortest."""
    neighbours = [_runs(_spelling(near)) for near in (draft.earlier, draft.later)]

    def merit(repair: Repair) -> tuple[int, ...]:
        text = _spelling(repair.sides)
        shared = sum((_runs(text) & near).total() for near in neighbours)
        return shared - len(text), -len(repair.candidate.edits), -text.count("-")

    merits = [merit(repair) for repair in found]
    return [repair for repair, own in zip(found, merits, strict=True) if own == max(merits)]
