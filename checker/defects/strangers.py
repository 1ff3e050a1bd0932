"""A letter that enters a derivation from nowhere, as another one leaves it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from checker.defects.census import Census
from checker.defects.entries import Entry, Found
from checker.defects.model import Strength
from checker.defects.scopes import COUNTERS, Use
from checker.steps.model import Side, Statement

_CONSTANTS = ("e", "d", "\\pi", "i", "j", "I", "T", "C", "c")


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    for entry in section:
        for statement, side in entry.equalities():
            yield from _stranger(entry, statement, side, census)


def _counts(use: Use) -> bool:
    return use.role != "value" and use.name in COUNTERS


def _stranger(entry: Entry, statement: Statement, side: Side, census: Census) -> Iterator[Found]:
    at = statement.sides.index(side)
    if not all(earlier.nodes for earlier in statement.sides[:at]):
        return
    uses = entry.scopes[side].uses
    here = Counter(use.node.text for use in entry.uses(statement))
    before = {use.node.text for earlier in statement.sides[:at] for use in entry.scopes[earlier].uses}
    new = [
        use
        for use in uses
        if use.is_free and not use.bracket and use.node.sub is None and use.node.text not in before
        if census.names[use.node.text] == here[use.node.text] and use.name not in _CONSTANTS
        if use.role != "index" or use.name in COUNTERS
    ]
    previous = [use for use in entry.scopes[statement.sides[at - 1]].uses if use.is_free]
    left = [use for use in previous if all(use.name != other.name for other in uses) and not use.bracket]
    if len({use.name for use in new}) != 1 or not left and at == 1:
        return
    stranger = new[0]
    # It counts, where the side before, or the rest of this one, counts with another letter.
    rivals = [*left, *(uses if at > 1 and stranger.role != "limit" else ())]
    is_counter = _counts(stranger) and any(use.name in COUNTERS - {stranger.name} for use in rivals)
    if at > 1 or is_counter:
        strength: Strength = "strong" if is_counter else "possible"
        message = f"{entry.quote(stranger.node)} comes from nowhere: no other formula has it"
        code = "symbol" if stranger.role == "value" else "index"
        yield entry.defect("stranger", stranger.node, strength, message, code=code)
