"""A wrong sign."""

from collections.abc import Iterator

from checker.findings import Edit
from checker.repair.draft import Draft
from checker.repair.edits import Candidate, extent
from checker.repair.rows import Summand, summands_of

_MANY_TERMS = 12
# Every power and every argument could lack a minus; the outermost so many are tried.
_UNWRITTEN = 24


def flip(draft: Draft, term: Summand) -> Edit:
    sign = term.sign
    if sign is None:
        return draft.rewrite(term.nodes, f"-{draft.text(*term.nodes)}")
    if term.is_negative and not term.position and draft.source[sign.start : term.start].strip() == "-":
        return Edit(sign.start, term.start, "")
    at, other = draft.source.find(sign.text, sign.start, sign.end), "+" if term.is_negative else "-"
    return Edit(at, at + 1, other) if at >= 0 else Edit(sign.start, sign.end, other)


def signs(draft: Draft) -> Iterator[Candidate]:
    cleared, top = _cleared(draft), draft.sides[-1].nodes
    written = [term for term in draft.terms if term.sign and not term.sign.expanded]
    unwritten = [term for term in draft.multiplicands if not term.sign and not _is_argument(term)]
    # The terms that the step changed are the likeliest.
    for term in sorted(written, key=lambda term: term.spelling in draft.known) + unwritten[:_UNWRITTEN]:
        if term.row is top and term.position in cleared:
            continue
        span = (term.sign.start if term.sign else term.start, term.end)
        yield Candidate("sign", (flip(draft, term),), f"{draft.called(term)} has the wrong sign", span)
    for row in {id(term.row): term.row for term in draft.values if term.position}.values():
        terms = list(summands_of(row))
        edits = tuple(flip(draft, term) for term in terms)
        yield Candidate("sign", edits, f"{draft.shown(*row)} has the wrong sign", extent(*row))
        if len(terms) > 2:
            yield Candidate("sign", edits[-2:], "the last two terms have the wrong sign")


def _cleared(draft: Draft) -> set[int]:
    """The terms of a long line that cannot have the wrong sign. To try each would take quadratic time."""
    count = len(list(summands_of(draft.sides[-1].nodes)))
    found = [gauge.wrongly_signed(count) for gauge in draft.gauges] if count > _MANY_TERMS else []
    if not found or None in found:
        return set()
    return set(range(count)).difference(*filter(None, found))


def _is_argument(term: Summand) -> bool:
    """One of a list, as in `p(x | y)`."""
    return not term.is_alone and any(node.kind in ("separator", "relation") for node in term.row)
