"""A term that is lost, or one too many."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, islice

from checker.findings import Edit
from checker.repair.draft import HOLE, Draft, Values, quoted
from checker.repair.edits import Candidate, extent, insert
from checker.repair.fitting import quantities, recognise, shared
from checker.repair.pieces import piece_of, terms_in
from checker.repair.products import Monomial, merged
from checker.repair.rows import Summand, all_summands, operands_of, summands_of
from checker.repair.slips.factors import probe, rescaled
from checker.syntax.tree import Node

_LOST_TERMS = 16
_ARRAYS = 4
_INNER_ROWS = 10
_GUESSES = 2


def extra_terms(draft: Draft) -> Iterator[Candidate]:
    for term in draft.values:
        if edit := _removal(term):
            yield Candidate("term", (edit,), f"{draft.called(term)} does not belong", term.span, renames=True)


def _removal(term: Summand) -> Edit | None:
    if term.sign and term.position:
        return Edit(extent(term.row[term.row.index(term.sign) - 1])[1], term.end, "")
    second = next((other for other in summands_of(term.row) if other.position), None)
    if second is None or second.sign is None:
        return None
    return Edit(extent(*term.row)[0], second.sign.start if second.is_negative else second.start, "")


def two_terms(draft: Draft) -> Iterator[Candidate]:
    """Collecting the terms of a wrong line spreads its slip over two coefficients, one of which may be 0."""
    terms = [term for term in draft.terms if id(term.nodes[0]) not in draft.owners and not term.is_mark]
    for gauge in draft.gauges if draft.replays and not draft.unchanged else ():
        # Each way to change the line, with how far it would have to go by itself.
        ways: list[tuple[Callable[[Fraction], Sequence[Edit]], Values]] = [
            (partial(_changed, draft, term), (wanted[0] - 1, wanted[1] - 1))
            for term in terms[:_LOST_TERMS]
            if not term.is_alone and (wanted := gauge.hole(probe(draft, term)))
        ]
        for end in (extent(*row)[1] for row in _rows(draft)):
            wanted = gauge.hole(insert(end, f" + {HOLE} ")) or (0, 0)
            known = [("", (1.0, 1.0)), *((piece.text, values) for piece, values in quantities(draft, gauge))]
            ways += [
                (partial(_new, end, text), (wanted[0] / one, wanted[1] / other))
                for text, (one, other) in known
            ]
        for (first, alone), (second, other_alone) in combinations(ways, 2):
            if changes := shared(alone, other_alone):
                edits = (*first(changes[0]), *second(changes[1]))
                yield Candidate("term", edits, "two coefficients are wrong", renames=True)


def _changed(draft: Draft, term: Summand, change: Fraction) -> Sequence[Edit]:
    if change == -1:
        return [_removal(term) or draft.rewrite(term.nodes, "0")]
    return rescaled(draft, term, merged(draft, term, Monomial(abs(1 + change))), change < -1)


def _new(end: int, text: str, ratio: Fraction) -> Sequence[Edit]:
    return _added(end, ratio < 0, Monomial(abs(ratio)), text).edits


def lost_terms(draft: Draft) -> Iterator[Candidate]:
    """A term from nearby, or a monomial, with whatever coefficient it needs."""
    arrays = [piece.text for piece in draft.pieces if piece.is_symbol and draft.has_array(piece.nodes)]
    texts = list(dict.fromkeys(_likely_terms(draft)))[:_LOST_TERMS] + arrays[:_ARRAYS]
    outer, inner = _rows(draft), _inner_rows(draft)
    places = [(row, "") for row in outer + inner]
    gone = [piece.text for piece in draft.pieces if piece.is_symbol and piece.spelling not in draft.here]
    places += [(row, text) for row in inner for text in gone if text in arrays[:_ARRAYS]]
    for row, text in places + [(row, text) for row in outer for text in dict.fromkeys(texts)]:
        end = extent(*row)[1]
        if not draft.is_wanted(_added(end, False, Monomial(), text)):
            continue
        holes = [
            (gauge, gauge.hole(insert(end, f" + {HOLE} {text}"), renames=True)) for gauge in draft.gauges
        ]
        for gauge, wanted in holes:
            known = quantities(draft, gauge) if wanted else ()
            for negative, monomial in islice(recognise(wanted or (0, 0), known, 1 if text else 3), _GUESSES):
                yield _added(end, negative, monomial, text)
        for negative in (False, True) if text and not any(wanted for _, wanted in holes) else ():
            yield _added(end, negative, Monomial(), text)


def _added(end: int, negative: bool, factor: Monomial, text: str) -> Candidate:
    text = text if text and factor.text == "1" else f"{factor.text} {text}".strip()
    message = f"the term {quoted('-' * negative + text)} is missing"
    return Candidate("term", (insert(end, f" {'-' if negative else '+'} {text}"),), message, renames=True)


def _rows(draft: Draft) -> list[Sequence[Node]]:
    """The last side, and the sums inside the line."""
    sums = [term.row for term in draft.values if term.position]
    last = draft.sides[-1].nodes
    # A term after `(x+6)(x-1)` would make the line true, but it was meant as a factorisation.
    is_factorised = sum(node.is_("group", "(") for node in last) == len(last) > 1
    return list({id(row): row for row in [*[last] * (not is_factorised), *sums]}.values())[:3]


def _inner_rows(draft: Draft) -> list[Sequence[Node]]:
    """Brackets, powers and halves of fractions, which may have held one term more."""
    outer = {id(row) for row in (*_rows(draft), *(side.nodes for side in draft.sides))}
    rows = {id(term.row): term.row for term in draft.values if id(term.nodes[0]) not in draft.unbraced}
    return [row for identity, row in rows.items() if identity not in outer][:_INNER_ROWS]


def _likely_terms(draft: Draft) -> Iterator[str]:
    for old, new in draft.replays:
        if not old and (added := new.strip().lstrip("+-").strip()):
            yield added
            yield from (
                f"{log} {added}" for log in re.findall(r"\\log\b|\\ln\b", draft.text(*draft.nodes[:1]))
            )
    yield from _cross_terms(draft)
    for side in [*draft.earlier, *draft.context()]:
        yield from (term.text for term in terms_in(side) if term.nodes[0].kind != "number")


def _cross_terms(draft: Draft) -> Iterator[str]:
    """What is left out when a sum is expanded as if that were linear."""
    for side in draft.earlier:
        for *name, group in (nodes for term in all_summands(side.nodes) for nodes in operands_of(term.nodes)):
            parts = [
                found.text for term in summands_of(group.children) if (found := piece_of(side, term.nodes))
            ]
            for one, other in combinations(parts[:3] if group.is_("group", "(", "[") else (), 2):
                word = side.source_text(name[0].start, name[0].core_end) if name else ""
                if re.search("[Vv]ar", word):
                    yield f"{word.replace('Var', 'Cov').replace('var', 'cov')}({one}, {other})"
                elif group.sup and not other[0].isdecimal():
                    yield f"{one} {other}"
