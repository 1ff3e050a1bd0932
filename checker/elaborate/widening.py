"""Try a step under ever more of its context, and under the other readings of its notation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from checker.context.facts import Equation, Facts
from checker.elaborate.attempts import Attempt, Task, names_in, put
from checker.elaborate.lines import Derivation, Reading
from checker.elaborate.vacuity import is_vacuous
from checker.meaning.learning import can_be_assumed
from checker.meaning.matching import may_unfold
from checker.meaning.plan import EVERYTHING, Plan
from checker.meaning.randomness import is_about_chance
from checker.meaning.reading.cursor import PastLimit, Unreadable
from checker.meaning.unfolding import TooLarge
from checker.numeric.trials import OPERATIONS, Status
from checker.syntax.parser import ParseError
from checker.terms.term import Term, find

_PLANS = (
    Plan(),
    Plan(depth=1),
    Plan(depth=EVERYTHING),
    Plan(depth=2),
    Plan(depth=EVERYTHING, first=True),
    Plan(depth=EVERYTHING, models=True),
    Plan(models=True),
    Plan(depth=1, models=True),
)
_EXPLICIT_PLANS = (Plan(explicit=True), Plan(depth=EVERYTHING, models=True, explicit=True))
_PLANS_FOR_OTHER_READINGS = (Plan(), Plan(depth=EVERYTHING), Plan(depth=1))
_MAX_FLIPS = 6
# Only these doubts can explain a name that a line brings in.
_RENAMING = (
    *("fonts", "index-above", "information", "identity", "pi", "euler", "standard", "kronecker"),
    *("expectation", "call", "parameters", "named-measure", "subsets", "transpose-T"),
    *("imaginary", "pseudoinverse", "conjugate", "adjoint", "basis vector"),
)
_OPERATIONS_A_STEP = 70_000


@dataclass
class Outcome:
    success: Attempt | None = None
    # It held, but only for positive values, or only under an excuse.
    partial: Attempt | None = None
    failures: list[Attempt] = field(default_factory=list)
    # Why some attempt came to nothing: a code, the cause, and what it is about.
    obstacles: list[tuple[str, str, str | None]] = field(default_factory=list)

    @property
    def is_unfinished(self) -> bool:
        return any(code == "too-large" for code, _, _ in self.obstacles)


class _Search:
    def __init__(self, task: Task, derivation: Derivation, mended: bool, patience: int) -> None:
        self.task, self.derivation, self.mended = task, derivation, mended
        self.outcome, self.patience = Outcome(), patience
        self.seen: set[object] = set()
        self.allowance = derivation.bench.spent + patience * _OPERATIONS_A_STEP

    @property
    def exhausted(self) -> bool:
        return self.derivation.bench.spent > self.allowance

    def tries(self, reading: Reading, plans: Sequence[Plan], assumed: tuple[Equation, ...] = ()) -> bool:
        outcome, is_default = self.outcome, reading is self.derivation.reading()
        try:
            questions = list(self.task.questions(reading, self.mended))
        except (ParseError, Unreadable) as error:
            outcome.obstacles += [_obstacle(error)] if is_default else []
            return False
        terms = [side for asked in questions[:1] for side in asked.question.sides]
        if not assumed and not any(_has_context(term, self.derivation.facts) for term in terms):
            plans = [plan for plan in plans if not plan.depth and not plan.models]
        for plan in plans:
            for variant, asked in enumerate(questions):
                if self.exhausted:
                    outcome.obstacles.append(("too-large", "computing it takes too many operations", None))
                    return False
                try:
                    blank = Attempt(reading, replace(plan, mended=self.mended), variant, asked, assumed)
                    tried = put(blank, operations=self.patience * OPERATIONS)
                except (Unreadable, TooLarge) as error:
                    outcome.obstacles.append(_obstacle(error))
                    continue
                if self.record(tried, is_default):
                    return True
        return False

    def record(self, tried: Attempt, is_default: bool) -> bool:
        outcome = self.outcome
        key = tried.posed.claim if tried.posed else tried.shape_error
        if key in self.seen:
            return False
        self.seen.add(key)
        if tried.status is Status.HOLDS and is_vacuous(tried):
            return False
        if tried.status is Status.HOLDS and not tried.asked.excuse:
            outcome.success = tried
        elif tried.status in (Status.HOLDS, Status.FAILS_IF_NEGATIVE):
            outcome.partial = outcome.partial or tried
        elif tried.status is Status.FAILS or tried.shape_error:
            outcome.failures.append(tried)
        elif tried.trial and tried.trial.passed and tried.trial.reason[0] == "undecided":
            # It holds but for a single point, or but for values at which a side has none.
            excused = replace(tried.asked, excuse=tried.asked.excuse or tried.trial.reason[1])
            outcome.partial = outcome.partial or replace(tried, asked=excused)
        elif tried.trial and is_default:
            outcome.obstacles.append((*tried.trial.reason, None))

        return outcome.success is not None


def _has_context(term: Term, facts: Facts) -> bool:
    """Whether anything that the text says could change how the term is put."""
    return is_about_chance(term) or may_unfold(term, facts)


def _obstacle(error: Exception) -> tuple[str, str, str | None]:
    if isinstance(error, ParseError):
        return error.code, str(error), error.subject
    if isinstance(error, TooLarge | PastLimit):
        return "too-large", str(error), None
    return "notation", str(error), str(error)


def settle(
    task: Task, derivation: Derivation, mended: bool = True, thorough: bool = True, patience: int = 1
) -> Outcome:
    search, reading = _Search(task, derivation, mended, patience), derivation.reading()
    outcome = search.outcome
    if search.tries(reading, _PLANS if thorough else _PLANS[:3]):
        return outcome
    terms = [term for line in task.lines if (term := reading.attempt(line, mended))]
    integrates = any("integral" in term.ops or is_about_chance(term) for term in terms)
    integrates |= any("#measure" in tried.posed.claim.left.free for tried in outcome.failures if tried.posed)
    if integrates and search.tries(reading, _EXPLICIT_PLANS) or not thorough:
        return outcome
    comes = min(
        (tried.strangers()[0] for tried in outcome.failures if tried.posed), key=len, default=frozenset()
    )
    doubts = _worth_flipping(reading.doubts(task.lines), terms)
    doubts = [doubt for doubt in doubts if not comes or doubt.startswith(_RENAMING)]
    for doubt in doubts[: _MAX_FLIPS // (2 if task.source else 1)] if len(comes) < 4 else ():
        plans = _PLANS_FOR_OTHER_READINGS + _EXPLICIT_PLANS[:1] * (
            integrates and doubt.startswith(("standard", "wide", "scale"))
        )
        if search.tries(derivation.reading(doubt), plans):
            return outcome
    for assumed in _assumptions(task, derivation, outcome):
        about = names_in([side.written for equation in assumed for side in (equation.left, equation.right)])
        if comes and about.isdisjoint(comes):
            continue
        if search.tries(reading, (Plan(), Plan(depth=EVERYTHING)), assumed):
            break
    return outcome


def _worth_flipping(doubts: list[str], terms: list[Term]) -> list[str]:
    """Where no logarithm meets a bare number or an exponential, its base cannot matter."""
    numeric = any(
        "div" in term.ops and "apply" in term.ops and "sum" in term.ops or not term.free for term in terms
    )
    return [
        doubt
        for doubt in doubts
        if doubt != "pi" or len(doubts) < 4
        if doubt != "log10" or not any(t.free for t in terms)
        if doubt != "log2" or numeric
        if doubt not in ("parameters", "named-measure") or _are_idle_parameters(terms)
    ]


def _are_idle_parameters(terms: list[Term]) -> bool:
    """They may be left out only if they are all of one model, and nothing varies them."""
    lists = [frozenset(part.args[2:]) for part in find("probability", *terms)]
    parameters = frozenset[Term]().union(*lists)
    varied = {name for part in find("derivative", *terms) for name in part.args[0].free}
    return (not lists or parameters in lists) and all(varied.isdisjoint(one.free) for one in parameters)


def _assumptions(task: Task, derivation: Derivation, outcome: Outcome) -> list[tuple[Equation, ...]]:
    """The earlier equations that are about this step's symbols: each alone, then all together."""
    facts, reading = derivation.facts, derivation.reading()
    posed = [tried.posed.claim for tried in outcome.failures if tried.posed and tried.reading is reading]
    if not posed:
        return []
    names = names_in(
        [term for line in task.lines if (term := reading.attempt(line))]
        + [t for claim in posed for t in claim.terms]
    )
    own = {line.version.written for line in task.source or () if line.version}
    chosen = [(False, 0, equation) for equation in _cited(task, facts) if equation.left.written not in own]
    for equation in reversed(facts.equations):
        about = names_in([equation.left.written, equation.right.written])
        is_spent = equation.stationary and (reading.setting.held or facts.distance(equation.origin) > 2)
        if (
            about
            and not is_spent
            and equation.left.written not in own
            and len(about - names) <= (len(about) > 3)
        ):
            chosen.append((True, len(about - names), equation))
    best = [equation for *_, equation in sorted(chosen, key=lambda entry: entry[:2])[:3]]
    return [(equation,) for equation in best] + [tuple(best)] * (len(best) > 1)


def _cited(task: Task, facts: Facts) -> Iterator[Equation]:
    for known in (known for label in task.cites for known in facts.labelled.get(label, ())):
        left, right = known.left.version, known.right.version
        if left and right and not known.stationary and can_be_assumed(left.written, right.written):
            yield Equation(left, right, known.origin)


def holds(task: Task, derivation: Derivation) -> bool:
    return settle(task, derivation, thorough=False).success is not None
