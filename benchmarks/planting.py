"""Slips of each class, planted in steps that are verified, as examples to fit on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from checker import Step
from checker.engine.document import Found
from checker.findings import VERIFIED, Edit
from checker.repair.rows import MARKS, PROBABILITIES, all_summands, operands_of, owners_of_indices
from checker.repair.slips.factors import without
from checker.steps.layout import statements_of
from checker.steps.model import Side
from checker.syntax.tree import Node, descend

_INDICES = frozenset("ijkmnt")
_NO_QUANTITIES = frozenset({*MARKS, *PROBABILITIES, *"Eeijk"})
_POWER = re.compile(r"\^(?:2|\{2\}|\{-1\})")
# In characters. Nobody loses a longer factor.
_SHORT = 25


def planted(text: str, found: Sequence[Found], count: int) -> list[tuple[Step, Edit]]:
    """One slip of each of `count` classes, with the step that it spoils. The text decides which."""
    chance, by_class = Random(text), defaultdict(list)
    for one in found:
        if one.step.verdict in VERIFIED and not one.step.carries and one.formula.source.text == text:
            for statement in statements_of(one.formula):
                for side in statement.sides[1:]:
                    if side.lexemes and side.start == one.step.offset:
                        for name, edit in _slips(side, statement.sides, chance):
                            by_class[name].append((one.step, edit))
    names = chance.sample(sorted(by_class), min(count, len(by_class)))
    return [chance.choice(by_class[name]) for name in names]


def _slips(side: Side, chain: Sequence[Side], chance: Random) -> Iterator[tuple[str, Edit]]:
    text, indices = side.formula.source.text, owners_of_indices(descend(side.nodes))
    for term in all_summands(side.nodes):
        if id(term.nodes[0]) in indices or term.is_mark:
            continue
        if term.sign and term.position and not term.sign.expanded:
            yield "sign", Edit(term.sign.start, term.sign.end, "+" if term.is_negative else "-")
            yield "term", Edit(term.sign.start, term.end, "")
        operands = operands_of(term.nodes)
        for nodes in operands if operands[1:] and all(one.kind != "separator" for one in term.row) else ():
            is_factor = nodes[0].kind in ("symbol", "number", "frac", "group") and nodes[0].text not in MARKS
            if is_factor and nodes[-1].end - nodes[0].start < _SHORT:
                yield "factor", without(term, term.nodes.index(nodes[0]), len(nodes))
    letters = {node.text for one in chain for node in _typed(one) if node.kind == "symbol"}
    for node in _typed(side):
        name, pool = (
            ("index", letters & _INDICES) if id(node) in indices else ("symbol", letters - _NO_QUANTITIES)
        )
        if node.kind == "symbol" and node.text in pool and len(pool) > 1:
            yield name, Edit(node.start, node.core_end, f" {chance.choice(sorted(pool - {node.text}))} ")
        elif node.kind == "number" and node.text in "2345678" and id(node) not in indices:
            yield "number", Edit(node.start, node.core_end, str(int(node.text) + 1))
    for power in _POWER.finditer(text, side.start, side.end):
        yield "power", Edit(*power.span(), " ")


def _typed(side: Side) -> list[Node]:
    """The nodes that stand in the text as they are, and come from no macro."""
    text = side.formula.source.text
    return [
        node for node in descend(side.nodes) if node.text and text[node.start : node.core_end] == node.text
    ]
