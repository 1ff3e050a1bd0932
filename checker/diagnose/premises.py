"""The reasons for which an equation claims nothing. Without one, it is not `given`."""

from dataclasses import replace

from checker.context.facts import Facts
from checker.diagnose.decision import given
from checker.diagnose.judgement import Judgement
from checker.diagnose.setting_clues import COMPUTED, is_another_case, is_evaluation
from checker.elaborate.attempts import Attempt
from checker.meaning.learning import NAMES, head_of, is_defined, is_slope, undefined_subject
from checker.meaning.matching import definitions_for
from checker.operators.arithmetic import is_zero
from checker.repair.case import Case
from checker.terms.term import Term


def is_new_name(term: Term, facts: Facts) -> bool:
    found = head_of(term)
    if found is None or found[0].op == "probability" or is_defined(found[0], facts):
        return False
    # After `x = 3`, `x^2 = 9` is worked out. After `s^2 = 1`, `s^2 = 4` is another value.
    values = [known.versions[-1].written for known, _ in definitions_for(found[0], facts)]
    return found[0] is term or not values or values[0].op == found[1](term).op


def opening_premise(case: Case, left: Term, right: Term, tried: Attempt | None) -> Judgement | None:
    """`tried`: the attempt in which it came closest to being an identity."""
    facts, cues, found = case.derivation.facts, case.cues, head_of(left)
    if is_new_name(left, facts):
        is_bound = case.link.relation[0] in "<>"
        return (
            given("assumption", "it restricts its symbols")
            if is_bound
            else given("definition", "the name is new")
        )
    if "solve" in cues and "arrow" not in cues:
        return given("equation", "the text asks for its solution")
    if "assumes" in cues:
        return given("definition" if found else "assumption", "the text introduces it")
    if case.link.relation[0] in "<>" and "concludes" not in cues and (left.free or right.free):
        return given("assumption", "it restricts its symbols")
    if is_evaluation(left, right, facts):
        return None
    if is_zero(left) or is_zero(right):
        return given("equation", "one side is zero")
    is_model = found and found[0].op == "probability" and right.ops.isdisjoint({"probability", "expect"})
    if found and is_model and not is_defined(found[0], facts):
        return given("definition", "it says what a probability is")
    premise = _by_its_names(case, left, right, tried) if tried and tried.posed else None
    if premise and premise.code == "definition" and (name := undefined_subject(left, facts)):
        return replace(premise, message=f"taken as given, since nothing defines `{name}`")
    return premise


def _by_its_names(case: Case, left: Term, right: Term, tried: Attempt) -> Judgement | None:
    assert tried.posed is not None
    facts, found, (comes, goes) = case.derivation.facts, head_of(left), tried.strangers()
    if found and is_defined(found[0], facts):
        # A second `L = ...` is a claim when it uses the same symbols.
        is_new = comes and goes or is_another_case(left, right, facts)
        return given("definition", "it gives the name another meaning") if is_new else None
    if "arrow" in case.cues and not comes:
        return None
    if "leads on" in case.cues:
        return given("equation", "an arrow leads on from it")
    if found or is_slope(left) and "function" in tried.posed.claim.left.ops:
        return given("definition", "nothing else says what its left side is") if comes else None
    is_new = comes and not tried.posed.used or left.free and not right.free
    if is_new and COMPUTED.isdisjoint(left.ops | right.ops):
        return given("equation", "it ties symbols that were free")
    return None


def link_premise(case: Case, head: Term | None, before: Term, after: Term) -> Judgement | None:
    """For a later link of a chain."""
    sides, relation = (before, after), case.task.relation
    if relation[0] in "<>":
        is_range = any(side.op in NAMES for side in sides) and any(side.op == "number" for side in sides)
        return given("assumption", "it states a range") if is_range else None
    if relation != "=":
        return None
    if after.op == "constant":
        return given("assumption", "it says that a quantity is constant")
    if is_zero(after) and before.free and ("optimises" in case.cues or head and is_slope(head)):
        return given("equation", "a derivative is set to zero")
    is_name = before.op in ("symbol", "call") and all(arg.op == "symbol" for arg in before.args)
    if "all given" in case.cues and is_name and is_new_name(before, case.derivation.facts):
        return given("definition", "the line before is a new name") if after.free else None
    return given("definition") if case.link.relation != "=" else None
