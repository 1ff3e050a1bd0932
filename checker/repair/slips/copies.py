"""A stretch that was copied from a line nearby, with a few tokens lost or changed in its middle."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from os.path import commonprefix
from typing import NamedTuple

from checker.findings import Edit
from checker.repair.draft import Draft, quoted
from checker.repair.edits import Candidate, tokens_in

# In tokens: what must agree on each side of the slip and on both together, and the most that may differ.
_ANCHOR, _ANCHORS = 2, 6
_WRITTEN, _LOST = 4, 24
_TRIED = 16
_SCRIPTS = {"^": "exponent", "_": "index"}
_OPENERS, _CLOSERS = ("(", "[", "{", "\\left"), (")", "]", "}", "\\right")
# Stands beyond each end of a line, and agrees with the end of another.
_END = [""] * _ANCHOR


class _Miscopy(NamedTuple):
    # How many tokens round it agree.
    support: int
    edit: Edit
    old: str


def miscopies(draft: Draft) -> Iterator[Candidate]:
    found = [
        miscopy
        for side in draft.sides
        for model in (*draft.earlier, *draft.later, *draft.context())
        for miscopy in _compared(draft.source, side.start, side.end, model.text)
    ]
    ranked = sorted(found, key=lambda one: (-one.support, len(one.edit.text)))
    for edit, old in list({one.edit: one.old for one in ranked}.items())[:_TRIED]:
        new = edit.text.strip()
        message = f"{quoted(old)} should be {quoted(new)}" if old else f"{quoted(new)} is missing"
        code = _code(old, new)
        may_be_one = code == "factor" and not set(new) & set("+-")
        yield Candidate(code, (edit,), message, weak=may_be_one, renames=True, is_copy=True)


def _code(old: str, new: str) -> str:
    if old:
        return "number" if old.isdecimal() and new.isdecimal() else "symbol"
    return _SCRIPTS.get(new[0], "term" if {new[0], new[-1]} & set("+-") else "factor")


def _compared(source: str, start: int, end: int, model: str) -> Iterator[_Miscopy]:
    own, theirs = tokens_in(source, start, end), tokens_in(model, 0, len(model))
    ours, others = ([*_END, *(token[0] for token in tokens), *_END] for tokens in (own, theirs))
    places = defaultdict(list)
    for at in range(_ANCHOR, len(others) - _ANCHOR):
        places[tuple(others[at - _ANCHOR : at])].append(at)
    for here in range(_ANCHOR, len(ours) - _ANCHOR + 1) if own else ():
        for there in places[tuple(ours[here - _ANCHOR : here])]:
            if ours[here] != others[there] and (gap := _gap(ours, here, others, there)):
                written, lost, support = gap
                first, old = here - _ANCHOR, own[here - _ANCHOR : here - _ANCHOR + written]
                span = (
                    (old[0].start(), old[-1].end())
                    if old
                    else (own[first - 1].end() if first else start,) * 2
                )
                text = _spanned(model, theirs[there - _ANCHOR : there - _ANCHOR + lost])
                padded = text if old or text[0] in "^_'" else f" {text}" if first else f"{text} "
                yield _Miscopy(support, Edit(span[0], span[1], padded), source[span[0] : span[1]])


def _gap(ours: list[str], here: int, others: list[str], there: int) -> tuple[int, int, int] | None:
    """How many tokens of each to pass over before they agree again, and how many agree round them."""
    before = len(commonprefix([ours[:here][::-1], others[:there][::-1]]))
    gaps = [
        (written, lost, before + after)
        for written in range(min(_WRITTEN, len(ours) - _ANCHOR - here) + 1)
        for lost in range(1, min(_LOST if not written else 2 * _WRITTEN, len(others) - _ANCHOR - there) + 1)
        if ours[here + written] == others[there + lost]
        if (after := len(commonprefix([ours[here + written :], others[there + lost :]]))) >= _ANCHOR
        if before + after >= _ANCHORS
        if _is_whole(ours[here : here + written]) and _is_whole(others[there : there + lost])
    ]
    return max(gaps, key=lambda gap: gap[2] - gap[0] - gap[1] / 2, default=None)


def _is_whole(tokens: Sequence[str]) -> bool:
    """It closes the brackets that it opens, and no others, and is more than an operator."""
    depths = [0, *accumulate((token in _OPENERS) - (token in _CLOSERS) for token in tokens)]
    return min(depths) == depths[-1] == 0 and "=" not in tokens and list(tokens) not in (["+"], ["-"])


def _spanned(text: str, tokens: Sequence[re.Match[str]]) -> str:
    return " ".join(text[tokens[0].start() : tokens[-1].end()].split())
