"""Quick tests on a counterexample that tell whether a search for a repair could succeed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from checker.elaborate.attempts import Attempt
from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.relations import TESTS, Probe, Seen
from checker.operators.values import OverLimit, Uncomputable, Unusable
from checker.terms.claim import Claim
from checker.terms.term import Term, neg, rewrite, walk

# More names than one slip loses.
MANY = 2
_OPERATIONS = 25_000
# Their arguments are sizes and subscripts, or sets of values.
_LEAVES = frozenset({"variable", "pick", "cell", "range", "points", "identity", "ones", "zeros"})


def lost_names(tried: Attempt) -> int:
    """How many names the line before depends on, and the new line lacks."""
    goes, example = tried.strangers()[1], tried.trial.counterexample if tried.trial else None
    if example is None or tried.posed is None or tried.posed.claim.premises:
        return 0
    claim, budget = tried.posed.claim, Budget(_OPERATIONS)
    if claim.relation != "=":
        return 0
    if claim.left.op == "probability" and claim.right.ops.isdisjoint({"probability", "expect"}):
        # A whole table of them.
        return MANY
    probe, lost = Probe(claim, example, budget), 0
    try:
        for name in sorted(goes):
            other = Evaluator(example.but(redrawn={name: 1}), budget).sharing(
                example.cache, frozenset({name})
            )
            lost += probe.same(Evaluator(example, budget)(claim.left), other(claim.left)) is Seen.FAILS
    except (Unusable, OverLimit, Uncomputable):
        pass
    return lost


def a_sign_would_mend(tried: Attempt) -> bool:
    example = tried.trial.counterexample if tried.trial else None
    if example is None or tried.posed is None or lost_names(tried):
        return False
    budget, scratch = Budget(_OPERATIONS), example.but()
    for claim in _with_a_sign_changed(tried.posed.claim, both_sides=tried.asked.question.source is not None):
        try:
            if TESTS[claim.relation](Probe(claim, scratch, budget)) is Seen.HOLDS:
                return True
        except Unusable:
            continue
        except (OverLimit, Uncomputable):
            break
    return False


def _with_a_sign_changed(claim: Claim, both_sides: bool) -> Iterator[Claim]:
    yield replace(claim, right=neg(claim.right))
    yield from (replace(claim, right=right) for right in _versions(claim.right, set(walk(claim.left))))
    if both_sides:
        yield from (replace(claim, left=left) for left in _versions(claim.left, set()))


def _versions(root: Term, shared: set[Term]) -> Iterator[Term]:
    """One written sign may stand in several places of a term, as it does inside a variance."""
    uses = Counter(arg for part in walk(root) for arg in part.args)
    for part in walk(root):
        if uses[part] > 1 and part not in shared:
            for changed in _flips(part):
                yield rewrite(root, {part: changed}.get)
    yield from _in_one_place(root, shared, 0)


def _in_one_place(term: Term, shared: set[Term], shared_above: int) -> Iterator[Term]:
    """Deep inside what the line before has too, nothing was miscopied."""
    if term.op in _LEAVES or shared_above > 2:
        return
    yield from _flips(term)
    for at, arg in enumerate(term.args):
        if "add" in arg.ops or "neg" in arg.ops:
            for changed in _in_one_place(arg, shared, shared_above + (term in shared)):
                yield term.with_args([*term.args[:at], changed, *term.args[at + 1 :]])


def _flips(term: Term) -> Iterator[Term]:
    if term.op == "neg":
        yield term.args[0]
    for at, arg in enumerate(term.args) if term.op == "add" else ():
        if arg.op != "neg":
            yield term.with_args([*term.args[:at], neg(arg), *term.args[at + 1 :]])
