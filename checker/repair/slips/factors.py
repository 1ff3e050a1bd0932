"""A factor that is wrong, lost or one too many."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace as replace_fields
from fractions import Fraction
from itertools import islice, product

from checker.findings import Edit
from checker.repair.draft import HOLE, Draft, Gauge, Values, quoted
from checker.repair.edits import Candidate, extent, insert, replace
from checker.repair.fitting import quantities, recognise
from checker.repair.pieces import Piece, base_of, operands_in, piece_of
from checker.repair.products import Monomial, merged, prefixed
from checker.repair.rows import (
    OPERANDS,
    PROBABILITIES,
    Summand,
    all_summands,
    letters_of,
    operands_of,
    plain_operands,
    summands_of,
)
from checker.repair.slips.signs import flip
from checker.syntax.tree import Node, descend, outline, split
from checker.terms.names import is_capital

# A ratio of larger numbers than this may be a change of units.
_PLAIN_RATIO = 12
_GUESSES = 3
_LOST_FACTORS = 10
_LIGHT = 6


def constants(draft: Draft) -> Iterator[Candidate]:
    """A wrong number, or a factor that is a number or a size."""
    for term in draft.multiplicands:
        if not draft.gauges:
            ratios = [Monomial(Fraction(2)), Monomial(Fraction(1, 2))]
            ratios += [Monomial(powers=[(size, power)]) for size in _sizes(draft) for power in (1, -1)]
            yield from (candidate for ratio in ratios for candidate in _scaled(draft, term, ratio))
        for gauge, wanted in _measured(draft, term):
            sizes = _sizes(draft)
            values = gauge.values([size.text for size in sizes])
            known = [(size, values[size.text]) for size in sizes if size.text in values]
            for negative, monomial in islice(recognise(wanted, known, 1), _GUESSES):
                if not negative and _is_plain(draft, monomial):
                    yield from _scaled(draft, term, monomial)
    for term, _, node in draft.factors():
        if node.kind == "number" and node.text.isdecimal() and node.bare and not node.expanded:
            value = int(node.text[:30])
            others = {value * 2, value * 3, value // 2 * (value % 2 == 0), value**2, value + 1, value - 1}
            # Nobody writes a factor of 1.
            for other in sorted(others - {0, value} - ({1} if term.nodes[1:] else set())) if value else ():
                yield _renumbered(draft.rewrite([node], str(other)), value, other)


def _renumbered(edit: Edit, old: int, new: int) -> Candidate:
    code = "factor" if old and new and (new % old == 0 or old % new == 0) else "number"
    return Candidate(code, (edit,), f"`{old}` should be `{new}`")


def _sizes(draft: Draft) -> list[Piece]:
    return [piece for piece in draft.pieces if piece.spelling in draft.sizes][:3]


def _is_plain(draft: Draft, monomial: Monomial) -> bool:
    ratio = monomial.ratio
    if monomial.powers:
        return ratio == 1 and abs(monomial.powers[0][1]) == 1
    largest = _PLAIN_RATIO if any(node.kind == "symbol" for node in draft.nodes) else 2
    return max(ratio.numerator, ratio.denominator) <= largest


def probe(draft: Draft, term: Summand) -> Edit:
    return draft.rewrite(term.nodes, prefixed(draft, term, HOLE))


def _measured(draft: Draft, term: Summand) -> Iterator[tuple[Gauge, Values]]:
    """What the term would have to be multiplied by."""
    return ((gauge, wanted) for gauge in draft.gauges if (wanted := gauge.hole(probe(draft, term))))


def rescaled(draft: Draft, term: Summand, text: str, negative: bool) -> tuple[Edit, ...]:
    """Give a term new text and, if `negative`, the other sign."""
    if negative and term.sign:
        return flip(draft, term), draft.rewrite(term.nodes, text)
    return (draft.rewrite(term.nodes, "-" * negative + text),)


def _scaled(draft: Draft, term: Summand, monomial: Monomial, negative: bool = False) -> Iterator[Candidate]:
    above, below = monomial.part(1), monomial.part(-1)
    old = draft.text(*term.nodes)
    if len(term.nodes) == 1 and "." in term.nodes[0].text and not monomial.powers:
        return
    for text in dict.fromkeys([merged(draft, term, monomial), prefixed(draft, term, monomial.text)]):
        edits = rescaled(draft, term, text, negative)
        was = draft.source[edits[0].start : edits[0].end]
        if not negative and was.isdecimal() and edits[0].text.isdecimal():
            yield _renumbered(edits[0], int(was), int(edits[0].text))
            continue
        if negative or above and below:
            message = f"{draft.shown(*term.nodes)} should be {quoted('-' * negative + text)}"
        elif below and len(text) < len(old):
            message = f"{draft.called(term)} has an extra factor of {quoted(below)}"
        else:
            message = f"{draft.called(term)} lacks a factor of {quoted(above or f'1/{below}')}"
        yield Candidate("factor", edits, message, term.span, renames=bool(monomial.powers))


def monomials(draft: Draft) -> Iterator[Candidate]:
    """A coefficient that is wrong in any way, of one term or of a whole side."""
    for term in draft.multiplicands:
        for gauge, wanted in _measured(draft, term):
            known = quantities(draft, gauge, term.nodes)
            for negative, monomial in islice(recognise(wanted, known, 2), _GUESSES):
                yield from _scaled(draft, term, monomial, negative)
    row = draft.sides[-1].nodes
    for gauge in draft.gauges if len(list(summands_of(row))) > 1 else ():
        wanted = gauge.hole(*_bracketed(row, HOLE)) or (0, 0)
        for negative, monomial in islice(recognise(wanted, quantities(draft, gauge), 2), _GUESSES):
            factor = "-" * negative + monomial.text
            message = f"the whole expression lacks a factor of {quoted(factor)}"
            yield Candidate("factor", _bracketed(row, factor), message, renames=True)


def _bracketed(row: Iterable[Node], factor: str) -> tuple[Edit, Edit]:
    start, end = extent(*row)
    is_tall = any(node.kind in ("frac", "big") for node in row)
    opener, closer = ("\\left( ", " \\right)") if is_tall else ("(", ")")
    return insert(start, f"{factor} {opener}"), insert(end, closer)


def figures(draft: Draft) -> Iterator[Candidate]:
    """A number that was worked out wrongly. Some value always fits, so this is no evidence of a slip."""
    copied = {node.text for side in draft.earlier for node in descend(side.nodes)}
    for _, _, node in draft.factors() if draft.is_wrong else ():
        if node.kind != "number" or not node.bare or node.expanded or node.text in copied:
            continue
        places = len(node.text.partition(".")[2])
        for wanted in filter(None, (gauge.hole(draft.rewrite([node], HOLE)) for gauge in draft.gauges)):
            if "," in node.text:
                yield from _regrouped(draft, node, f"{wanted[0]:,.{places}f}")
                continue
            text = f"{wanted[0]:.{places}f}"
            edit = draft.rewrite([node], text)
            if places and wanted[0] > 0:
                yield Candidate("number", (edit,), f"`{node.text}` should be `{text}`")
            elif not places and wanted[0] > 1.5:
                yield _renumbered(edit, int(node.text), int(text))


def _regrouped(draft: Draft, node: Node, text: str) -> Iterator[Candidate]:
    """A figure with thousands separators keeps them, and whatever it is wrapped in."""
    old = draft.text(node)
    new = old.replace(node.text, text).replace(node.text.replace(",", "{,}"), text.replace(",", "{,}"))
    if new != old:
        yield Candidate("number", (replace(node, new),), f"`{node.text}` should be `{text}`")


def fractions(draft: Draft) -> Iterator[Candidate]:
    for _, _, node in draft.factors():
        if node.kind == "frac" and not node.expanded and all(part.children for part in node.children):
            above, below = (draft.text(*part.children) for part in node.children)
            edits = (draft.argument(node.children[0], below), draft.argument(node.children[1], above))
            is_reciprocal = above == "1" and node.bare and len(node.children[1].children) == 1
            edits_made = (replace(node, below),) if is_reciprocal else edits
            yield Candidate("inverse", edits_made, f"{draft.shown(node)} is upside down", extent(node))


def without(term: Summand, at: int, count: int = 1) -> Edit:
    """Take some factors out, with their multiplication sign."""
    nodes, after = term.nodes, at + count
    start, end = extent(*nodes[at:after])
    if len(nodes) == count:
        return Edit(start, end, "1")
    if after < len(nodes):
        after += nodes[after].is_("operator", "*", "times") and after + 1 < len(nodes)
        return Edit(start, extent(nodes[after])[0], "")
    back = 2 if at > 1 and nodes[at - 1].is_("operator", "*", "times", "/") else 1
    return Edit(extent(nodes[at - back])[1], end, "")


def extra_factors(draft: Draft) -> Iterator[Candidate]:
    """One that is new to the line may rightly be 1, but hardly a scalar that stands elsewhere in it too."""
    uses = Counter(node.text for node in draft.nodes)
    for term in draft.values:
        operands = operands_of(term.nodes)
        for nodes in operands if len(operands) > 1 else ():
            if nodes[-1].kind in (*OPERANDS, "number"):
                edit = without(term, term.nodes.index(nodes[0]), len(nodes))
                message = f"the factor {draft.shown(*nodes)} does not belong"
                is_stray = nodes[-1].kind == "symbol" and nodes[-1].bare and not draft.has_array(nodes)
                is_stray = is_stray and uses[nodes[-1].text] > 1
                yield Candidate("factor", (edit,), message, extent(*nodes), not is_stray, not is_stray)


def lost_factors(draft: Draft) -> Iterator[Candidate]:
    """A factor that the line has elsewhere. One that it lacks altogether may rightly be 1."""
    pieces = [
        piece
        for piece in draft.pieces
        if draft.is_wrong or piece.spelling in draft.here and _is_light(draft, piece)
    ]
    # Once the step is known to be wrong, what it has lost is the likeliest.
    pieces.sort(key=lambda piece: (piece.spelling in draft.here, piece.nodes[0].kind != "symbol"))
    absent = [piece for piece in pieces if piece.spelling not in draft.here][:_LOST_FACTORS]
    for lost in absent + [piece for piece in pieces if piece.spelling in draft.here][:_LOST_FACTORS]:
        yield from restored(draft, lost)


def dropped_factors(draft: Draft) -> Iterator[Candidate]:
    """A factor of the lines round it that this one lacks altogether. A lone symbol may rightly be 1."""
    sides = [*draft.earlier, *draft.later, *draft.context()]
    pieces = {piece.spelling: piece for side in sides for piece in operands_in(side)}
    absent = [piece for spelling, piece in pieces.items() if spelling not in draft.here]
    absent = [piece for piece in absent if len(list(descend(piece.nodes))) <= 3 * _LIGHT]
    for lost in absent[:_LOST_FACTORS] if not draft.is_wrong else ():
        first = lost.nodes[0]
        is_vector = draft.has_array(lost.nodes) and not is_capital(first.text)
        is_sum = first.is_("group", "(") and any(term.position for term in summands_of(first.children))
        is_chance = first.text in PROBABILITIES and any(
            lost.spelling in outline(one.nodes) for one in draft.earlier
        )
        may_be_one = not (is_chance or is_sum or is_vector)
        if draft.is_wanted(Candidate("factor", (), "", weak=may_be_one, renames=True)):
            yield from (replace_fields(found, weak=may_be_one) for found in restored(draft, lost))


def _is_light(draft: Draft, piece: Piece) -> bool:
    """What is easily dropped: a symbol, a matrix with its inverse or transpose, or a short bracket."""
    first, *arguments = piece.nodes
    if first.kind == "symbol" and not arguments:
        is_value = any(node.text == first.text for _, _, node in draft.factors())
        return is_value and (piece.is_symbol or draft.has_array(piece.nodes))
    return len(list(descend(piece.nodes))) <= _LIGHT


def restored(draft: Draft, lost: Piece) -> Iterator[Candidate]:
    """The piece as a factor of each term, wherever its place makes a difference."""
    is_constant = not draft.has_array(lost.nodes) and draft.counters.isdisjoint(lost.letters)
    denominators = [term for term in draft.values if term.is_alone and draft.fraction_parts.get(id(term.row))]
    for term in draft.multiplicands + denominators if is_constant else draft.values:
        if any(node.kind in ("separator", "relation") for node in term.row):
            continue
        is_there = any(
            (base := base_of(draft.side_of(nodes[0]), nodes)) and base.spelling == lost.spelling
            for nodes in plain_operands(term.nodes)
        )
        is_array = draft.has_array(lost.nodes)
        edits = [
            insert(at, text)
            for at, text in _places(draft, term, lost)
            if (is_array or not is_there)
            and draft.is_in_scope(lost, at)
            and id(term.nodes[0]) not in draft.unbraced
        ]
        if not is_array and (is_there or draft.is_in_scope(lost, term.start)):
            edits.insert(0, draft.rewrite(term.nodes, merged(draft, term, Monomial(powers=[(lost, 1)]))))
        message = f"{draft.called(term)} lacks the factor {quoted(lost.text)}"
        for edit in edits:
            yield Candidate(
                "factor",
                (edit,),
                message,
                term.span,
                is_there and draft.may_be_projection(lost.nodes[0]),
                lost.spelling not in draft.here,
            )


def _places(draft: Draft, term: Summand, lost: Piece) -> list[tuple[int, str]]:
    operands = operands_of(term.nodes)
    if not draft.has_array(lost.nodes) or lost.nodes[1:]:
        inside = [at + 1 for at, nodes in enumerate(operands[:-1]) if nodes[0].kind == "big"]
        starts = [operands[at] for at in inside[-1:] if not draft.counters.isdisjoint(lost.letters)]
        return [(extent(*nodes)[0], f"{lost.text} ") for nodes in starts] + [(term.end, f" {lost.text}")] * (
            draft.has_array(lost.nodes)
        )
    arrays = [nodes for nodes in operands if draft.has_array(nodes) and nodes[0].kind != "big"]
    return [*((extent(*nodes)[0], f"{lost.text} ") for nodes in arrays), (term.end, f" {lost.text}")]


def lost_conditionals(draft: Draft) -> Iterator[Candidate]:
    """The chain rule of probability with one of its factors left out."""
    bar = next((draft.source[a.end : b.start] for a, b in _conditioned(draft)), " \\mid ")
    for side in draft.earlier:
        for name, *rest in (nodes for term in all_summands(side.nodes) for nodes in operands_of(term.nodes)):
            joint = piece_of(side, [name, *rest])
            if not rest or name.text not in PROBABILITIES or not joint:
                continue
            outcomes, *given = split(rest[0].children, "separator", "|")
            items = [
                piece_of(side, item)
                for row in (outcomes, *given)
                for item in split(row, "separator", ",")
                if item
            ]
            count = len(split(outcomes, "separator", ","))
            if joint.spelling in draft.here or count < 2 or not all(items):
                continue
            texts = [item.text for item in items if item]
            head, tail = side.source_text(name.start, outcomes[0].start), ")"
            for at, others in product(range(count), (0, count)):
                # Given all the others, or only what the joint law was given.
                conditions = [text for k, text in enumerate(texts) if k != at and k >= others]
                text = f"{head}{texts[at]}{bar * bool(conditions)}{','.join(conditions)}{tail}"
                for term in (term for term in draft.multiplicands if name.text in letters_of(term.nodes)):
                    edit = insert(extent(*operands_of(term.nodes)[-1])[0], f"{text} ")
                    message = f"{draft.called(term)} lacks the factor {quoted(text)}"
                    yield Candidate("factor", (edit,), message, term.span, renames=True)


def _conditioned(draft: Draft) -> Iterator[tuple[Node, Node]]:
    """The nodes on either side of each conditioning bar."""
    for node in draft.nodes:
        if node.kind == "group" and len(parts := split(node.children, "separator", "|")) == 2 and all(parts):
            yield parts[0][-1], parts[1][0]
