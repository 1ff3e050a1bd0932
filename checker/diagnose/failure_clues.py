"""The clues in how a step fails: its names, its values, and the facts that it was checked with."""

from itertools import islice

from checker.context.facts import Definition, Facts, Kind, key_of
from checker.diagnose.ambiguities import has_odd_notation, is_ambiguous, is_read_two_ways
from checker.diagnose.clues import Clues, present
from checker.diagnose.figures import is_rounded
from checker.diagnose.prospects import MANY, lost_names
from checker.diagnose.setting_clues import COMPUTED
from checker.elaborate.attempts import Attempt
from checker.meaning.learning import head_of
from checker.meaning.matching import definitions_for
from checker.repair.case import Case
from checker.terms.names import is_internal, letter
from checker.terms.term import ZERO, Term, find, walk

_UNKNOWNS = frozenset({"function", "probability", "expect", "member"})
_DOMAINS = ("arbitrary", "real", "whole", "positive", "nonnegative", "negative", "orthonormal")
_DISTANT = 4
_PLAIN = frozenset(
    {
        "symbol",
        "number",
        "pi",
        "add",
        "neg",
        "mul",
        "div",
        "power",
        "apply",
        "derivative",
        "sum",
        "product",
        "range",
    }
    | {"transpose", "trace", "det", "norm", "identity", "nothing", "integral", "interval"}
)


def failure_clues(case: Case, tried: Attempt) -> Clues:
    facts, question = case.derivation.facts, tried.asked.question
    comes = names_brought_in(tried, facts)
    lost = _lost_in_a_bound(tried) if case.task.relation[0] in "<>" else lost_names(tried)
    claim = tried.posed.claim if tried.posed else None
    used = tried.posed.used if tried.posed else ()
    definitions = facts.definitions_from(used)
    confirmed = [one.origin for one in definitions if facts.is_confirmed(one)]
    untried = [one.origin for one in definitions if one.origin not in confirmed]
    outside = sorted(filter(facts.distance, untried), key=facts.distance)[:1]
    computes = bool(definitions) and question.left.op in COMPUTED and not question.source
    names = {name for side in (*question.sides, *(claim.terms if claim else ())) for name in side.free}
    is_numeric = claim is not None and not any(term.free for term in claim.terms)
    is_numeric = is_numeric and claim is not None and "probability" not in claim.left.ops | claim.right.ops
    # It gives a name another meaning, or solves for a name.
    is_posed = "opening" in case.cues and bool(
        head_of(question.left) or question.left.free - question.right.free and tried.plan.depth
    )
    is_written_in_numbers = not any(side.free for side in question.sides)
    cited = {one.origin.place for label in case.link.cites for one in facts.labelled.get(label, ())}
    is_distant = any(facts.distance(origin) >= _DISTANT for origin in outside)
    return present(
        {
            "brings-a-name": len(comes) == 1,
            "brings-names": len(comes) > 1,
            "new-member": not comes
            and not (definitions and head_of(question.left) or computes)
            and has_new_members(tried),
            "loses-a-name": 0 < lost < MANY,
            "loses-names": lost >= MANY,
            "unknown-objects": claim and any(map(_is_unknown, walk(claim.left, claim.right))),
            "all-numbers": is_written_in_numbers and is_numeric,
            "worked-out": is_numeric and not is_written_in_numbers and _is_worked_out(case, tried),
            "nearly-equal": is_numeric and is_rounded(case, tried),
            "announced": is_numeric and "converts" in case.cues,
            "domains-stated": not (is_numeric or comes or is_posed) and _has_stated_domains(tried, case),
            "holds-sometimes": tried.trial and tried.trial.passed and case.task.relation[0] not in "<>",
            "mixed-reading": is_read_two_ways(case, tried),
            "piecewise": any("cases" in side.ops for side in question.sides),
            "shapes-clash": claim is None,
            "ambiguous-notation": is_ambiguous(tried) or has_odd_notation(case),
            "unread-words": not names.isdisjoint(facts.unread),
            "unsettled-symbols": any(
                0 < facts.distance(facts.unsettled[name]) < _DISTANT
                for name in names & facts.unsettled.keys()
            ),
            "lapsed-fact": not names.isdisjoint(facts.lapsed),
            "unapplied-equation": _has_unapplied_equation(tried, names, facts),
            "outside-fact": outside and "concludes" not in case.cues,
            "distant-fact": is_distant and "concludes" not in case.cues,
            "newer-twin": any(_has_newer_twin(one, facts) for one in definitions if one.origin in outside),
            "self-contained": claim
            and not definitions
            and not tried.assumed
            and all(side.ops <= _PLAIN for side in question.sides),
            "far-fact": any(
                origin.section != facts.section and not origin.declared and "=" in origin.text
                for origin in used
                if origin not in confirmed
            ),
            "cites-definition": not cited.isdisjoint(origin.place for origin in tried.used),
            "confirmed-fact": confirmed and not outside,
            "computes": computes and not comes and not is_distant,
            "doubtful-fact": "doubtful source" in case.cues or any(origin.is_doubtful for origin in used),
        }
    )


def _is_worked_out(case: Case, tried: Attempt) -> bool:
    """A figure for something that values nearby leave no freedom. A new value, or a zero, is posed."""
    question, facts = tried.asked.question, case.derivation.facts
    if question.right.free or question.right is ZERO or question.source or case.task.relation[0] in "<>":
        return False
    names = question.left.args if question.left.op == "tuple" else (question.left,)
    known = [one for name in names for one, _ in islice(definitions_for(name, facts), 1)]
    # `a_0 = 1` beside a formula for `a_n` may be its exception.
    is_exception = "derives" not in case.cues and any(one.parameters for one in known)
    is_reset = is_exception or any(not one.versions[0].written.free for one in known)
    is_near = all(one.section == facts.section and facts.distance(one) < _DISTANT for one in tried.used)
    is_known = tried.posed is not None and _UNKNOWNS.isdisjoint(tried.posed.claim.left.ops)
    return is_near and is_known and not (is_reset and "opening" in case.cues or tried.assumed)


def _has_newer_twin(definition: Definition, facts: Facts) -> bool:
    """An author who has just defined `\\hat R(w)` may write `R(w)` for it."""
    head, age = definition.head, facts.distance(definition.origin)
    return any(
        (letter(one.head.name), one.head.op) == (letter(head.name), head.op) and one.head.name != head.name
        for known in facts.definitions.values()
        for one in known
        if head.op == "call" and facts.distance(one.origin) < age
    )


def _lost_in_a_bound(tried: Attempt) -> int:
    """Only the text can say how large an unknown function or a chance is."""
    left, right = (
        not side.ops.isdisjoint({"probability", "expect", "call"}) for side in tried.asked.question.sides[-2:]
    )
    return MANY * (left and not right)


def _is_unknown(term: Term) -> bool:
    return term.op in _UNKNOWNS and not is_internal(term.name)


def names_brought_in(tried: Attempt, facts: Facts) -> frozenset[str]:
    comes = tried.strangers()[0]
    if tried.posed:
        return comes
    # Where the text states the shapes, that they do not fit needs no other fact.
    return frozenset(name for name in comes if (name, 0) not in facts.shapes and not facts.defines(name))


def _has_unapplied_equation(tried: Attempt, names: set[str], facts: Facts) -> bool:
    own = {*tried.asked.question.sides, *(equation.left.written for equation in tried.assumed)}
    unused = [one for one in facts.equations if one.left.written not in own and one.origin not in tried.used]
    sides = [(one.left.written, one.right.written) for one in unused]
    return any(len(about := left.free | right.free) < 2 * len(about & names) for left, right in sides)


def has_new_members(tried: Attempt) -> bool:
    """Whether the new line has an `n_k` where the old one has only `n`, or the like."""
    question = tried.asked.question
    halves = (
        (question.source, (question.left, question.right))
        if question.source
        else ([question.left], [question.right])
    )
    old, new = ({key_of(part) for part in find("symbol", *sides)} for sides in halves)
    claim = tried.posed.claim if tried.posed else None
    known = {(part.name, len(part.indices)) for part in find("variable", claim.left)} if claim else set()
    return any(key[1] for key in new - old - known)


def _has_stated_domains(tried: Attempt, case: Case) -> bool:
    """Whether the text gives every symbol a domain, so that no fact about one can be missing."""
    if tried.posed is None or case.task.source or has_new_members(tried):
        return False
    claim, facts, left = tried.posed.claim, case.derivation.facts, tried.asked.question.left
    ops = claim.left.ops | claim.right.ops
    if (
        not _UNKNOWNS.isdisjoint(ops)
        or not ops.isdisjoint({"pick", "maximum", "minimum"})
        or tried.asked.question.right is ZERO
        and claim.left.free
    ):
        return False
    names = {name for name in claim.left.free | claim.right.free if not is_internal(name)}
    if case.task.relation[0] in "<>" and not names.isdisjoint(facts.unread):
        return False
    varying = {left.args[0].name} if left.op == "derivative" and not left.args[0].args else set()
    variables = (part for part in find("variable", claim.left, claim.right) if part.name in names - varying)
    return all(_has_domain(part, facts) for part in variables) and not any(
        names >= (equation.left.written.free | equation.right.written.free) for equation in facts.equations
    )


def _has_domain(variable: Term, facts: Facts) -> bool:
    key = (variable.name, len(variable.indices))
    origins = [facts.traits.get(key, {}).get(trait) for trait in _DOMAINS]
    origins += [facts.bounds[key][2]] if key in facts.bounds else []
    origins += [
        origin for test, origin in facts.restrictions if key[0] in test.free and not test.args[1].free
    ]
    origins += [shape.origin] if (shape := facts.shapes.get(key)) and shape.kind is Kind.SCALAR else []
    is_stated = any(origin and facts.distance(origin) < 8 for origin in origins)
    return is_stated and not facts.defines(variable.name) or "size" in variable.tags and not variable.indices
