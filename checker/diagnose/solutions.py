"""A stated solution, or an exercise's answer, is checked by putting it into its equation."""

from dataclasses import replace

from checker.context.facts import Facts, Origin, Role
from checker.diagnose.ambiguities import is_ambiguous
from checker.diagnose.decision import decide, given, verified
from checker.diagnose.judgement import Judgement
from checker.diagnose.slips import Slip, closest
from checker.elaborate.attempts import Task
from checker.elaborate.lines import Derivation
from checker.elaborate.widening import settle
from checker.findings import Verdict
from checker.meaning.learning import head_of
from checker.repair.case import Case
from checker.steps.model import Side, Statement
from checker.terms.names import stem
from checker.terms.term import Term, find, walk


def by_substitution(case: Case, name: Term, value: Term, sides: tuple[Side, Side]) -> Judgement | None:
    """None if the equation has other unknowns, or cannot be decided."""
    if name.op not in ("symbol", "call") or name.name in value.free or "call" in value.ops:
        return None
    outer = case.derivation
    statement = Statement(list(sides))
    derivation = Derivation([statement], outer.usage, _knowing(name, value, outer.facts), outer.bench)
    left, right = derivation.lines[statement]
    terms = [term for line in (left, right) if (term := derivation.reading().attempt(line))]
    varying = {part.args[0].name for part in find("derivative", *terms)}
    names = {stem(one) for term in terms for one in term.free}
    if len(terms) < 2 or stem(name.name) not in names or head_of(terms[0]) and not varying:
        return None
    if name.op == "symbol" and name.args and name not in walk(*terms):
        return None
    if not names <= set(map(stem, {name.name, *value.free, *varying})):
        return None
    task = Task(left, "=", right)
    outcome, check = settle(task, derivation), Case(task, case.link, derivation)
    if outcome.success:
        judgement = verified(task, outcome.success)
        message = "it solves the equation before"
        return replace(judgement, code="consequence", message=message, task=None)
    failures = [tried for tried in closest(check, outcome) if tried.posed and not is_ambiguous(tried)]
    if not failures or outcome.partial:
        return None
    clues = {"fails": 1.0, "does-not-solve": 1.0} | ({"solved-in-numbers": 1.0} if not value.free else {})
    judgement = decide(
        check, outcome, Slip(check, failures[0], clues), given("definition", "the name is new")
    )
    message = "it does not solve the equation before"
    if judgement.verdict is Verdict.WRONG:
        return replace(judgement, message=message, task=None, counterexample=None)
    doubt = f"{message}. Correct it, or say which equation it solves"
    return replace(
        judgement, verdict=Verdict.UNCHECKED, code="missing-fact", message=message, task=None, doubt=doubt
    )


def _knowing(name: Term, value: Term, facts: Facts) -> Facts:
    """The facts with the solution in them, and without the equation, which would verify itself."""
    definitions = {
        index: [known for known in group if known.role is Role.DEFINITION and known.head.name != name.name]
        for index, group in facts.definitions.items()
    }
    scratch = replace(facts, definitions=definitions, equations=[], earlier=[], matches={}, unfoldable={})
    scratch.name(name, value, Origin("", None, facts.section, declared=True))
    return scratch
