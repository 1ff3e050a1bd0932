"""A law that is stated of a quantity that is already defined is a claim, and is checked by its moments."""

from contextlib import suppress
from dataclasses import replace

from checker.diagnose.decision import decide, given
from checker.diagnose.judgement import Judgement
from checker.diagnose.slips import best_slip
from checker.elaborate.attempts import Task
from checker.elaborate.lines import Line
from checker.elaborate.widening import settle
from checker.findings import Verdict
from checker.meaning.laws import law_claims
from checker.meaning.learning import is_defined
from checker.meaning.reading.cursor import Unreadable
from checker.repair.case import Case
from checker.terms.names import letter

_NORMAL = ("N", "Normal")
_NOT_MODELLED = (
    "brings-a-name",
    "brings-names",
    "loses-names",
    "ambiguous-notation",
    "shapes-clash",
    "distant-fact",
    "unapplied-equation",
)
_MOMENTS = ("mean", "variance")


def judge_law(case: Case) -> Judgement:
    task, reading, facts = case.task, case.derivation.reading(), case.derivation.facts
    quantity, claims = reading.attempt(task.left), []
    is_claim = quantity and (quantity.op in ("add", "mul", "div") or is_defined(quantity, facts))
    # Only a normal law's moments follow from those of its parts, which is all that is modelled.
    is_normal = task.right.side and any(letter(node.text) in _NORMAL for node in task.right.side.nodes[:1])
    if (
        is_claim
        and is_normal
        and task.left.side
        and task.right.side
        and facts.laws
        and "assumes" not in case.cues
    ):
        with suppress(Unreadable):
            claims = law_claims(reading.reader(), task.left.side.nodes, task.right.side.nodes)
    checks = [Task(Line.of(actual), "=", Line.of(stated)) for actual, stated in claims]
    outcomes = [settle(check, case.derivation) for check in checks]
    failing = [at for at, outcome in enumerate(outcomes) if not outcome.success]
    if not checks or len(failing) != 1:
        # Two moments do not show a law. If neither agrees, the laws of its parts were not understood.
        return given("assumption", "its mean and variance agree with this law" * bool(checks and not failing))
    (at,) = failing
    slip = best_slip(replace(case, task=checks[at], cues=frozenset()), outcomes[at])
    is_modelled = slip and slip.attempt.used and slip.clues.keys().isdisjoint(_NOT_MODELLED)
    if slip is None or slip.condition or not is_modelled:
        return given("assumption")
    slip, message = (
        replace(slip, clues=slip.clues | {"moment-differs": 1}),
        f"its {_MOMENTS[at]} is not that of this law",
    )
    judgement = decide(slip.case, outcomes[at], slip, given("assumption"))
    if judgement.verdict is Verdict.WRONG:
        return replace(judgement, task=None, message=message)
    return replace(judgement, doubt=judgement.doubt and f"{message}: {judgement.doubt}")
