"""A type error is far likelier to be a slip if one edit of its kind makes the step hold."""

from dataclasses import replace

from checker.diagnose.decision import decide, with_type_errors
from checker.diagnose.edit_clues import CLASS_OF
from checker.diagnose.judgement import Judgement
from checker.diagnose.slips import Slip
from checker.elaborate.attempts import unput
from checker.elaborate.widening import Outcome
from checker.findings import VERIFIED, Verdict
from checker.meaning.plan import EVERYTHING, Plan
from checker.repair.case import Case, mend

_PLANS = (Plan(), Plan(depth=EVERYTHING, models=True))
_CODES = frozenset({"index", "symbol", "sign", "exponent", "off-by-one", "limit"})


def with_defects(judgement: Judgement, case: Case) -> Judgement:
    """It needs no counterexample, so it is weighed by itself, and shows in a definition too."""
    if judgement.verdict in VERIFIED:
        return judgement
    weighed = with_type_errors(judgement, case.defects)
    is_claim = judgement.verdict is not Verdict.GIVEN and not judgement.is_derived
    defect = next((one for one in case.defects if one.code in _CODES and one.strength != "possible"), None)
    if defect is None or defect.edits or weighed.defect is None or not is_claim:
        return weighed
    tries = [unput(case.derivation, plan) for plan in _PLANS]
    repairs = [
        repair
        for repair in mend(case, tries, _CODES, effort=1)
        if CLASS_OF[repair.candidate.code] == CLASS_OF[defect.code]
        or defect.span[0] <= repair.candidate.span[0]
        and repair.candidate.span[1] <= defect.span[1]
    ]
    if not repairs or not repairs[0].is_tidy:
        return weighed
    slip = Slip(case, tries[0], {f"{defect.strength}-defect": 1, "defect-mended": 1}, repairs)
    return replace(decide(case, Outcome(), slip), attempt=None, counterexample=None)
