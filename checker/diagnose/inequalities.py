"""An inequality that is solved from the one before has the same boundary, and lies on the same side of it."""

from dataclasses import dataclass, replace

from checker.context.facts import key_of
from checker.diagnose.blame import verify
from checker.diagnose.decision import decide
from checker.diagnose.judgement import Judgement
from checker.diagnose.slips import Slip, best_slip
from checker.elaborate.attempts import Task
from checker.elaborate.lines import Line
from checker.elaborate.widening import Outcome, settle
from checker.findings import Verdict
from checker.numeric.trials import Status
from checker.repair.case import Case
from checker.terms.term import ZERO, Term, make, mul, sub

_COUNTS = frozenset("kmnKMNT")


@dataclass(frozen=True)
class Inequality:
    left: Line
    relation: str
    right: Line

    @property
    def text(self) -> str:
        left, right = (line.side.text if line.side else "" for line in (self.left, self.right))
        return f"{left} {self.relation} {right}"

    @property
    def is_strict(self) -> bool:
        return "=" not in self.relation


def judge_solved(case: Case, source: Inequality, premise: Judgement) -> Judgement | None:
    """`premise` takes it as given. None if it is neither verified nor doubted, as a weaker bound is not."""
    task, is_equivalence = case.task, "equivalence" in case.cues
    own = Inequality(task.left, task.relation, task.right)
    old, new = _margin(case, source), _margin(case, own)
    if old is None or new is None:
        return None
    boundary = replace(
        case, task=replace(task, relation="=", source=(source.left, source.right)), bypass=None
    )
    same_boundary, outcome = verify(boundary)
    if same_boundary is None:
        if _may_be_rounded(case, source, own):
            return None
        is_refuted = is_equivalence or _fails(_put(case, _truth(old, source), "<=", _truth(new, own)))
        slip = best_slip(boundary, outcome) if is_refuted else None
        judgement = decide(boundary, outcome, slip, premise) if slip and slip.repairs else None
        return judgement if judgement and judgement.is_suspect else None
    if same_boundary.verdict is not Verdict.TESTED or same_boundary.attempt is None:
        return None
    if _put(case, mul(old, new), ">=", ZERO).success:
        keeps_ends = own.is_strict == source.is_strict or source.is_strict and not is_equivalence
        message = "it follows from the inequality before"
        # With no attempt it is never `proved`, as a proof would cover only the boundary.
        return replace(same_boundary, message=message, attempt=None) if keeps_ends else None
    if not _put(case, mul(old, new), "<=", ZERO).success:
        return None
    clues = dict.fromkeys(("fails", "derived", "arrow", "solves", "form-slip"), 1.0)
    judgement = decide(boundary, Outcome(), Slip(boundary, same_boundary.attempt, clues), premise)
    message = "the inequality points the wrong way"
    return replace(judgement, code="direction", message=message, counterexample=None)


def _may_be_rounded(case: Case, source: Inequality, own: Inequality) -> bool:
    """For a count, `3n > 10` is `n \\ge 4`."""
    left, right = map(case.derivation.reading().attempt, (own.left, own.right))
    is_count = left is not None and (left.name in _COUNTS or case.derivation.facts.has(key_of(left), "whole"))
    return own.is_strict != source.is_strict or is_count and right is not None and not right.free


def _margin(case: Case, inequality: Inequality) -> Term | None:
    """What is positive where it holds."""
    left, right = map(case.derivation.reading().attempt, (inequality.left, inequality.right))
    if left is None or right is None:
        return None
    return sub(left, right) if inequality.relation[0] == ">" else sub(right, left)


def _truth(margin: Term, inequality: Inequality) -> Term:
    return make("indicator", make("compare", margin, ZERO, name=">" if inequality.is_strict else ">="))


def _put(case: Case, left: Term, relation: str, right: Term) -> Outcome:
    return settle(Task(Line.of(left), relation, Line.of(right)), case.derivation, thorough=False)


def _fails(outcome: Outcome) -> bool:
    is_open = outcome.success or outcome.partial
    return not is_open and any(tried.status is Status.FAILS for tried in outcome.failures)
