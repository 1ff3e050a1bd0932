"""A density that is written out with its normalising constant claims to have a total of 1."""

import re
from dataclasses import replace

from checker.diagnose.decision import decide
from checker.diagnose.judgement import Judgement
from checker.diagnose.slips import Slip, with_repair
from checker.elaborate.attempts import Task, attempt, unput
from checker.elaborate.lines import Line
from checker.elaborate.widening import Outcome
from checker.findings import Verdict
from checker.meaning.chance.densities import LINE
from checker.meaning.plan import Plan
from checker.numeric.trials import Status
from checker.repair.case import Case
from checker.repair.draft import WHOLE
from checker.terms.names import is_bold, is_capital, letter
from checker.terms.term import INFINITY, NOTHING, ONE, PI, ZERO, Term, find, make, neg, sub, walk

_SPELLED_OUT = frozenset({"symbol", "number", "pi", "add", "neg", "mul", "div", "power", "apply", "bars"})
_COUNTING = ("factorial", "binomial")
_CONSTANTS = ("gamma", "beta", *_COUNTING)
_HALF_LINE = make("interval", ZERO, INFINITY)
_MESSAGE = "as a density, it does not have a total of 1"


def judge_density(case: Case, left: Term, right: Term, premise: Judgement) -> Judgement:
    """`premise` takes it as given. A total of 1 does not show that it is the right density."""
    point = _point(left, right, "density" in case.cues)
    totals = _totals(point, right) if point and _is_normalised(right) else []
    tasks = [Task(Line.of(ONE), "=", case.task.right, total=total) for total in totals]
    computed = unput(case.derivation, Plan(explicit=True))
    tried = [found for task in tasks if (found := attempt(task, computed)) and found.posed]
    if not tried or len(tried) < len(tasks) or any(one.trial and one.trial.passed for one in tried):
        return premise
    check, clues = replace(case, task=tasks[0], bypass=None), {"fails": 1.0, "density-unnormalised": 1.0}
    slip = with_repair(Slip(check, tried[0], clues), tried[:1])
    if not slip.repairs and tried[0].status is not Status.FAILS:
        return premise
    if slip.repairs and slip.repairs[0].candidate.message.startswith(WHOLE):
        # It may be one weighted part of a mixture.
        slip = replace(slip, clues=slip.clues | {"could-be-a-fact": 1})
    judgement = decide(check, Outcome(), slip, premise)
    if judgement.verdict is Verdict.WRONG:
        message = f"{_MESSAGE}: {judgement.message}" if slip.repairs else _MESSAGE
        task = judgement.task if slip.repairs else None
        return replace(judgement, message=message, task=task, counterexample=None)
    if judgement.doubt and not slip.repairs:
        return replace(judgement, doubt=f"{_MESSAGE}. Correct it, or write `\\propto` if that is meant")
    return judgement


def _point(left: Term, right: Term, is_said: bool) -> Term | None:
    """The one number at which `p(x \\mid a)` or `f_X(x)` is taken."""
    if left.op == "probability":
        items = [item.args[1] if item.op == "takes" else item for item in left.args[0].args]
    else:
        # A plain `f(x)` may be any function.
        is_marked = left.name == "p" or re.search(r"_\{?[A-Z]", left.name) or left.args[1:]
        is_density = left.op == "call" and (
            is_said or is_marked and letter(left.name) in ("f", "p", "q", "\\pi")
        )
        items = list(left.args[left.name.count("_") * left.name.endswith("_") :][:1]) if is_density else []
    point = items[0] if len(items) == 1 else None
    return point if point and point.op == "symbol" and not point.args and point.name in right.free else None


def _is_normalised(formula: Term) -> bool:
    """Nobody writes such a constant unless to make the total 1."""
    if not formula.ops <= _SPELLED_OUT or formula.op not in ("mul", "div"):
        return False
    if any(is_bold(name) or is_capital(name) and name.startswith("\\") for name in formula.free):
        return False
    is_gaussian = PI in walk(formula) and any(part.name == "exp" for part in find("apply", formula))
    has_root = any(part.name == "sqrt" for part in find("apply", formula))
    return is_gaussian and has_root or any(part.name in _CONSTANTS for part in find("apply", formula))


def _totals(point: Term, formula: Term) -> list[Term]:
    """Sums or integrals with no body, over each range that the form suggests, the likeliest first."""
    counts = [part for part in find("apply", formula) if part.name in _COUNTING and point.name in part.free]
    if counts:
        tops = [part.args[0] for part in counts if part.name == "binomial" and part.args[1] is point]
        tops += [part.args[0].args[0] for part in counts if part.args[0].args[1:] == (neg(point),)]
        ends = [top for top in tops if point.name not in top.free][:1]
        # A count may start at any number, as the trials up to the r-th success do.
        if not ends and any(part.args[0] is not point for part in counts):
            return []
        return [make("sum", point, make("range", ZERO, *ends or [INFINITY]), NOTHING)]
    bases = [part.args[0] for part in find("power", formula) if part.args[1].free]
    bases += [part.args[0] for part in find("apply", formula) if part.name == "log"]
    if sub(ONE, point) in bases:
        spans = [make("interval", ZERO, ONE)]
    else:
        spans = [_HALF_LINE] if point in bases else [LINE, _HALF_LINE]
    return [make("integral", point, span, NOTHING) for span in spans]
