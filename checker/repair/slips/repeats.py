"""A mistake that was mended once, and is made again."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice

from checker.findings import Edit
from checker.repair.draft import Draft
from checker.repair.edits import Candidate, are_apart, extent, insert, tokens_in
from checker.repair.rows import summands_of
from checker.repair.slips.matrices import transposes
from checker.repair.slips.scripts import exponents
from checker.repair.slips.signs import signs

_MESSAGE = "it repeats the mistake"
# Up to this many places are tried in every combination.
_FEW = 5
_PAIRS = 60


def replays(draft: Draft) -> Iterator[Candidate]:
    """The edits that mended the mistake where it was made, at every place or at some."""
    tokens = tokens_in(draft.source, draft.sides[0].start, draft.sides[-1].end)
    texts = [token[0] for token in tokens]
    starts = [*(token.start() for token in tokens), draft.sides[-1].end]
    for old, new in dict.fromkeys(draft.replays):
        wanted = [token[0] for token in tokens_in(old, 0, len(old))]
        # A deleted factor takes the space after it along.
        ends = starts[1:] if not new and old[-1:].isspace() else [token.end() for token in tokens]
        hits = [
            Edit(starts[at], ends[at + len(wanted) - 1], new)
            for at in range(len(texts))
            if wanted and texts[at : at + len(wanted)] == wanted
        ]
        counts = range(len(hits), 0, -1) if len(hits) <= _FEW else (len(hits), 1)
        for edits in (edits for count in counts for edits in combinations(hits, count)):
            yield Candidate("term", edits, _MESSAGE, renames=True)
        if not wanted and new.strip()[:1] not in "+-^)":
            yield from _before_sums(draft, new.strip())


def _before_sums(draft: Draft, factor: str) -> Iterator[Candidate]:
    """A lost factor of a sum whose brackets the author no longer needed."""
    for row in {id(term.row): term.row for term in draft.values}.values():
        if len(list(summands_of(row))) > 1 and row is not draft.sides[-1].nodes:
            start, end = extent(*row)
            yield Candidate("term", (insert(start, f"{factor} ("), insert(end, ")")), _MESSAGE, renames=True)


def twice(draft: Draft) -> Iterator[Candidate]:
    """Expanding a wrong line makes its slip appear in two terms, and so does a misconception."""
    for slip in (signs, transposes, exponents):
        yield from (pair for pair in _pairs(draft, slip(draft)) if pair.is_double)


def moved_transposes(draft: Draft) -> Iterator[Candidate]:
    """A transpose on the wrong one of two factors is a single slip."""
    return _pairs(draft, (one for one in transposes(draft) if one.code == "transpose"))


def _pairs(draft: Draft, slips: Iterator[Candidate]) -> Iterator[Candidate]:
    pairs = (
        replace(
            one,
            edits=one.edits + other.edits,
            message=_MESSAGE if draft.replays else f"{one.message}, and {other.message}",
            fault=None,
            is_double=one.code != "transpose",
        )
        for one, other in combinations(islice(slips, _PAIRS), 2)
        if one.code == other.code and are_apart(one.edits + other.edits)
        # The same change to one symbol throughout is a substitution.
        if draft.replays or one.message != other.message
    )
    return islice(pairs, _PAIRS if draft.replays else _PAIRS // 3)
