"""Try the slips in turn, within an allowance of work, until some edit makes the step hold."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf

from checker.repair import macros
from checker.repair.draft import Draft
from checker.repair.edits import Candidate, spaced, tightened
from checker.repair.gauging import LineGauge, Probes
from checker.repair.ranking import Repair, Vacuity, best, is_tidy, spelling
from checker.repair.slips import COPY_SLIPS, SLIPS, WEAK_SLIPS, Slip
from checker.repair.slips.matrices import identities
from checker.repair.verifying import Allowance, Exhausted, Verifier, edited

__all__ = ["Repair", "Worth", "always", "search", "search_copies"]

# Work is counted in operations of the evaluator. Most steps that fail lack a fact and have no repair, so
# the allowance grows with the evidence of a slip: it could be a suspect, could be wrong, may well be, or is.
_ALLOWANCES = (12_000, 60_000, 300_000, 600_000)
# Signs are the commonest slip and are few, so they have an allowance that no written line reaches.
_ALLOWANCE_FOR_SIGNS = 5_000_000
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
# Whether an edit is worth trying, after so many others.
Worth = Callable[[Candidate, int], bool]


def always(candidate: Candidate, tried: int) -> bool:
    return True


def search(
    draft: Draft, verifiers: Sequence[Verifier], only: frozenset[str] | None, effort: int, is_worth: Worth
) -> list[Repair]:
    """The best repair, or the several that fit equally well. `only`: the codes to try."""
    # Under each of the facts and readings that cannot be ruled out, the fewest strangers first.
    hopeful = sorted(verifiers, key=lambda verifier: verifier.strangers)
    if hopeful[0].strangers and only == frozenset({"sign"}):
        return []
    allowance = Allowance(
        _ALLOWANCES[effort if draft.is_wrong or not hopeful[0].strangers else effort // 2], hopeful
    )
    searcher = _Search(hopeful, only, is_worth, allowance, Allowance(_ALLOWANCE_FOR_SIGNS, hopeful))
    found, expansion = searcher.run(draft, SLIPS), macros.expanded(draft)
    if not found and expansion and (inside := searcher.run(expansion, SLIPS)):
        return [macros.blamed(draft, inside[0])]
    if not found or not found[0].is_tidy:
        found = [repair for repair in searcher.run(draft, WEAK_SLIPS) if repair.is_tidy or not found] or found
    return [searcher.with_identity(draft, repair) for repair in found]


def search_copies(draft: Draft, verifiers: Sequence[Verifier], is_worth: Worth) -> list[Repair]:
    allowance = Allowance(_ALLOWANCES[1], verifiers)
    # Nobody writes the same line twice.
    seen = {(spelling([side]), draft.sign.text) for side in (*draft.later, *draft.context())}
    return _Search(verifiers, None, is_worth, allowance, allowance, seen).run(
        draft, COPY_SLIPS, in_parts=False
    )


def _renames_subject(draft: Draft, candidate: Candidate) -> bool:
    """`b = f(x)` after `a = f(x)` says something new, and does not misspell `a`."""
    first = draft.sides[0]
    is_named = len(draft.sides) == 2 and len(first.nodes) == 1 and first.nodes[0].kind == "symbol"
    return is_named and candidate.code in ("symbol", "index") and candidate.edits[0].start < first.end


@dataclass
class _Search:
    verifiers: Sequence[Verifier]
    only: frozenset[str] | None
    is_worth: Worth
    allowance: Allowance
    for_signs: Allowance
    seen: set[tuple[str, str]] = field(default_factory=set)
    # Edits that failed, or could not win, without being written out.
    ruled_out: int = 0
    # By the text that they measure. The weak slips ask again what the others asked.
    gauges: dict[str, list[LineGauge]] = field(default_factory=dict)
    line_above: tuple[str, str] = ("", "")
    # Some edit gave the line above, so an untidy repair would only be that line in disguise.
    met_copy: bool = False

    def run(self, draft: Draft, slips: dict[Slip, set[str]], in_parts: bool = True) -> list[Repair]:
        # A repair never just copies the line above.
        self.line_above = (spelling(draft.earlier), draft.sign.text)
        self.seen |= {(spelling(draft.sides), draft.sign.text), self.line_above}
        if draft.source not in self.gauges:
            ways, probes = [way for way in self.verifiers if way.can_measure], Probes()
            self.gauges[draft.source] = [LineGauge(draft, way, self.allowance, probes) for way in ways]
        gauges = self.gauges[draft.source]
        parts = [
            replace(draft, gauges=gauges, unchanged=unchanged, is_wanted=self.is_wanted)
            for unchanged in (False, True)[: 1 + in_parts]
        ]
        vacuity, untidy = Vacuity(draft), list[Repair]()
        for part in parts:
            for slip, codes in slips.items():
                if (
                    any(self.is_wanted(Candidate(code, (), "")) for code in codes)
                    and (self.allowance.left >= 0 or codes == {"sign"})
                    and (found := self.tried(part, slip, vacuity))
                ):
                    chosen = [
                        replace(repair, is_tidy=is_tidy(draft, repair), tried=len(self.seen) + self.ruled_out)
                        for repair in best(draft, found)
                    ]
                    if chosen[0].is_tidy and not chosen[0].candidate.weak:
                        return chosen
                    untidy = untidy or chosen
        return [] if self.met_copy and not any(repair.is_tidy for repair in untidy) else untidy

    def is_listed(self, candidate: Candidate) -> bool:
        return self.only is None or candidate.code in self.only

    def is_wanted(self, candidate: Candidate) -> bool:
        return self.is_listed(candidate) and self.is_worth(candidate, len(self.seen) + self.ruled_out)

    def tried(self, draft: Draft, slip: Slip, vacuity: Vacuity) -> list[Repair]:
        found = []
        with suppress(Exhausted):
            for candidate in slip(draft):
                if not self.is_listed(candidate) or not draft.is_wrong and _renames_subject(draft, candidate):
                    continue
                if self.is_wanted(candidate):
                    found += self.verified(draft, candidate, vacuity)
                else:
                    self.ruled_out += 1
        return found

    def verified(self, draft: Draft, candidate: Candidate, vacuity: Vacuity) -> list[Repair]:
        is_sign = candidate.code == "sign"
        # One edit moves two names at most, unless it restores or deletes a whole term.
        most = 0 if not candidate.renames else inf if draft.is_wrong else 2
        ways = [way for way in self.verifiers if way.strangers <= most]
        if not ways:
            return []
        if not candidate.renames and not (ways := [way for way in ways if not way.needs_a_name]):
            self.ruled_out += 1
            return []
        edits = candidate.edits
        edits = (
            tuple(map(tightened, edits)) if candidate.code in ("factor", "term") and draft.is_tight else edits
        )
        candidate = replace(candidate, edits=tuple(spaced(draft.source, edit) for edit in edits))
        relation = _REVERSED[draft.sign.text] if candidate.code == "direction" else draft.sign.text
        with (self.for_signs if is_sign else self.allowance).metered(draft):
            sides = edited(draft, candidate.edits)
            if sides is None:
                return []
            key = (spelling(sides), relation)
            self.met_copy |= key == self.line_above
            if key in self.seen or vacuity.is_in(sides):
                return []
            self.seen.add(key)
            return [Repair(candidate, sides, relation)] * any(way.holds(sides, relation) for way in ways)

    def with_identity(self, draft: Draft, repair: Repair) -> Repair:
        """On a line that is being repaired anyway, a scalar that is added to a matrix gets its `I`."""
        for added in identities(draft):
            ways = [way for way in self.verifiers if way.lacks_identity(repair.sides)]
            edits = (*repair.candidate.edits, added)
            sides = edited(draft, edits) if ways else None
            if sides and any(way.holds(sides, repair.relation) for way in ways):
                candidate = replace(repair.candidate, edits=edits, fault=repair.candidate.span)
                repair = replace(repair, candidate=candidate, sides=sides)
        return repair
