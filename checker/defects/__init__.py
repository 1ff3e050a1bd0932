"""The type errors of written mathematics: mistakes that show without a counterexample."""

from collections.abc import Sequence
from itertools import groupby

from checker.defects import (
    arguments,
    binding,
    derivatives,
    differentials,
    families,
    indices,
    limits,
    patterns,
    punctuation,
    repeats,
    shapes,
    shares,
    siblings,
    strangers,
    strays,
)
from checker.defects.census import Census
from checker.defects.copies import Copies
from checker.defects.entries import Entry
from checker.defects.model import KINDS, STRENGTHS, Defect, Strength
from checker.documents.model import Formula
from checker.steps.model import Statement

__all__ = ["KINDS", "STRENGTHS", "Defect", "Strength", "find_defects"]

# A statement of more lexemes is passed over, since its parts are compared in pairs.
_LARGEST = 2000
# Where two defects of one strength overlap, that of the earlier search is kept.
_SEARCHES = (
    punctuation.search,
    differentials.search,
    derivatives.search,
    binding.search,
    arguments.search,
    indices.search,
    patterns.search,
    repeats.search,
    shapes.search,
    shares.search,
    limits.search,
    families.search,
    siblings.search,
    strangers.search,
    strays.search,
)


def find_defects(formulas: Sequence[tuple[Formula, Sequence[Statement], int]]) -> dict[Formula, list[Defect]]:
    """Takes a document's formulas in order, inline ones too, each with its statements and its section.

    A formula's defects come strongest first and do not overlap. A formula that has none is left out.
    They depend on nothing after the end of its section.
    """
    entries = [
        Entry(formula, [one for one in statements if _size(one) <= _LARGEST], section, number)
        for number, (formula, statements, section) in enumerate(formulas)
    ]
    found: dict[Formula, list[Defect]] = {}
    census, copies = Census(), Copies()
    for _, members in groupby(entries, lambda entry: entry.section):
        section = list(members)
        census.add(section)
        for search in (*_SEARCHES, copies.search):
            for entry, defect in search(section, census):
                found.setdefault(entry.formula, []).append(defect)
    return {formula: _strongest(defects) for formula, defects in found.items()}


def _size(statement: Statement) -> int:
    return sum(len(side.lexemes) for side in statement.sides)


def _strongest(defects: list[Defect]) -> list[Defect]:
    kept: list[Defect] = []
    for defect in sorted(defects, key=lambda one: STRENGTHS.index(one.strength)):
        if not any(defect.span[0] < other.span[1] and other.span[0] < defect.span[1] for other in kept):
            kept.append(defect)
    return kept
