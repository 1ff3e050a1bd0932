"""The type errors of written mathematics: mistakes that show without a counterexample."""

from collections.abc import Sequence

from checker.defects import binding, differentials, punctuation
from checker.defects.entries import Entry
from checker.defects.model import KINDS, STRENGTHS, Defect, Strength
from checker.documents.model import Formula
from checker.steps.model import Statement

__all__ = ["KINDS", "STRENGTHS", "Defect", "Strength", "find_defects"]

_SEARCHES = (punctuation.search, differentials.search, binding.search)


def find_defects(formulas: Sequence[tuple[Formula, Sequence[Statement], int]]) -> dict[Formula, list[Defect]]:
    """Takes a document's formulas in order, inline ones too, each with its statements and its section.

    A formula's defects come strongest first and do not overlap. A formula that has none is left out.
    """
    entries = [Entry(*formula, number) for number, formula in enumerate(formulas)]
    found: dict[Formula, list[Defect]] = {}
    for search in _SEARCHES:
        for entry, defect in search(entries):
            found.setdefault(entry.formula, []).append(defect)
    return {formula: _strongest(defects) for formula, defects in found.items()}


def _strongest(defects: list[Defect]) -> list[Defect]:
    kept: list[Defect] = []
    for defect in sorted(defects, key=lambda one: STRENGTHS.index(one.strength)):
        if not any(defect.span[0] < other.span[1] and other.span[0] < defect.span[1] for other in kept):
            kept.append(defect)
    return kept
