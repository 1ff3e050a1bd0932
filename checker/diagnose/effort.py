"""How far the search for a repair is worth taking: only while an edit could still make the step a suspect."""

import re
from dataclasses import dataclass
from functools import cached_property
from math import log

from checker.diagnose.clues import PRIORS, WEIGHTS, Clues, log_odds, odds_of, present
from checker.diagnose.edit_clues import CLASS_OF, LONG_LINE, length_of, nonzero_names
from checker.elaborate.attempts import Attempt
from checker.findings import SUSPECT_FROM
from checker.repair.case import Case
from checker.repair.edits import Candidate

NAME_CLUES = ("brings-a-name", "brings-names", "new-member", "loses-a-name", "loses-names")
# The log-odds of a slip, before any search, that each further level of effort needs.
_EFFORTS = (-4.05, -3.15, 0.35)
# About the least that the edits which are tried will count against a repair.
_SEARCHING = 0.6
# The most lexemes that an edit adds to a line.
_GROWTH = 6
_LETTERS = re.compile(r"\\(?![dt]?frac|left|right|cdot)[A-Za-z]+|(?<![\\A-Za-z])[A-Za-z]+")


def unexplained(clues: Clues, candidate: Candidate) -> Clues:
    """The mended step holds, so the names that only one side had were moved by the edit, or cancel."""
    # Whoever relies on a property drops the term that it removes, and does not give it a wrong coefficient.
    is_coefficient = candidate.code in ("sign", "number", "factor") and not candidate.renames
    explained = (*NAME_CLUES, *["property-may-rescue"] * is_coefficient)
    return {name: strength for name, strength in clues.items() if name not in explained}


def could_show(clues: Clues, *hopes: str) -> bool:
    """Whether these further clues would make it a suspect. The priors decide, so that a fit is repeatable."""
    return log_odds(clues | dict.fromkeys(hopes, 1), PRIORS) - _SEARCHING >= odds_of(SUSPECT_FROM)


def effort_for(clues: Clues) -> int:
    return sum(log_odds(clues, PRIORS) >= needed for needed in _EFFORTS)


@dataclass(frozen=True)
class Hope:
    """The best that an edit could do for a failing step, before it is tried."""

    case: Case
    attempt: Attempt
    clues: Clues

    def is_worth(self, candidate: Candidate, tried: int) -> bool:
        odds = self._best(candidate) + WEIGHTS["edits-tried"] * log(max(tried, 1))
        return odds >= odds_of(SUSPECT_FROM)

    def _best(self, candidate: Candidate) -> float:
        case, code = self.case, candidate.code
        is_letter, is_firm = CLASS_OF[code] == "letter-slip", code == "term" and self._may_be_firm(candidate)
        moves = candidate.renames and not self.clues.keys().isdisjoint(NAME_CLUES) and not is_firm
        certain = {
            CLASS_OF[code]: True,
            "edit-moves-names": moves,
            "could-be-a-fact": candidate.weak and not is_firm,
            "two-edits": candidate.is_double,
            "miscopied": candidate.is_copy,
        }
        possible = {
            "term-cannot-vanish": is_firm,
            "inner-term": code == "term",
            "edit-restores": code in ("factor", "term"),
            "mixed-up": is_letter and not moves and not candidate.is_copy,
            "rare-letter": is_letter and case.rare,
            "long-line": self._is_long,
            "defect-agrees": case.defects,
        }
        helpful = {name: 1.0 for name in present(possible) if WEIGHTS[name] > 0}
        return log_odds(unexplained(self.clues, candidate) | present(certain) | helpful)

    def _may_be_firm(self, candidate: Candidate) -> bool:
        """It adds no letter that could be zero."""
        added = (name for edit in candidate.edits for name in _LETTERS.findall(edit.text))
        return all(name in self._nonzero or set(name) <= self._nonzero for name in added)

    @cached_property
    def _nonzero(self) -> set[str]:
        return nonzero_names(self.attempt, self.case.derivation.facts)

    @cached_property
    def _is_long(self) -> bool:
        return length_of(self.case.task.own_sides) + _GROWTH >= LONG_LINE
