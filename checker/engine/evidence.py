"""What counts as evidence that a failing step is a mistake, and not a gap in what is known."""

import re
from collections import Counter

from checker.context.facts import Kind, key_of
from checker.elaborate.attempts import Attempt
from checker.elaborate.conditions import Condition
from checker.engine.mending import Case
from checker.repair.edits import applied
from checker.repair.search import Repair
from checker.syntax.lexemes import spelled
from checker.terms.names import is_bold, is_capital, is_internal, letter
from checker.terms.term import ZERO, Term, find, walk

_UNKNOWNS = frozenset({"function", "probability", "expect", "member"})
# Any inequality can be made true by a sign or a factor.
_INEQUALITY_SLIPS = frozenset({"direction", "exponent"})
# All that can mend shapes. Any other edit that seems to has only changed the reading.
_SHAPE_SLIPS = frozenset({"transpose", "order", "inverse", "index", "symbol", "operator", "bracket"})
_ARITHMETIC = frozenset({"number", "neg", "add", "mul", "power"})
_SUBSCRIPTS = re.compile(r"_[{\s]*(\w+)")
_DECORATION = re.compile(r"\\(?:math\w+|bm|boldsymbol|vec)\b|_\s*(?:\{.*\}|\\?\w)|[{}\s]")


def is_evidence(repair: Repair, case: Case, nearest: Attempt) -> bool:
    """Whether the slip that a repair undoes is likelier than a fact that the checker lacks."""
    code = repair.candidate.code
    if case.only is not None and code not in case.only:
        return False
    if nearest.posed is None:
        return code in _SHAPE_SLIPS
    claim = nearest.posed.claim
    if case.task.relation[0] in "<>" and not claim.right.free and not is_explained(nearest, case):
        # As likely a condition, or a case, as a claim.
        return False
    if case.task.relation[0] in "<>" and not _UNKNOWNS.isdisjoint(claim.left.ops | claim.right.ops):
        return code in _INEQUALITY_SLIPS
    if code in ("index", "off-by-one") and "indicator" in claim.left.ops & claim.right.ops:
        # The text may say that the event happens, and another index then only hides it.
        return False
    if code in ("symbol", "index"):
        is_sound = case.derivation.facts.doubtful.isdisjoint(nearest.posed.used)
        return is_sound and _is_telling_swap(repair, case, nearest)
    return True


def outweighs(repair: Repair, condition: Condition) -> bool:
    """Whether a slip explains the step better than a hidden assumption that would also rescue it."""
    code, written = repair.candidate.code, "".join(edit.text for edit in repair.candidate.edits)
    if code == "factor" and condition.trait == "independent":
        # A symbol put outside an expectation stops being random, which hides the dependence.
        return not re.search("[A-Za-z]", re.sub(r"\\[dt]?frac", "", written))
    return code in ("sign", "factor", "exponent", "conditioning")


def _is_telling_swap(repair: Repair, case: Case, nearest: Attempt) -> bool:
    """Some other letter often fits by chance: in a side of one name, or among conditions."""
    question, (start, end) = nearest.asked.question, repair.candidate.span
    own = case.task.right.side
    edited = question.right if own is None or own.start <= start else question.left
    subscripts = {index for part in find("symbol", edited) for index in walk(*part.args) if part.args}
    is_computed = "derivative" in question.left.ops or "identity" in edited.ops
    if len(set(find("symbol", edited)) - subscripts) < 2 and not is_computed:
        return False
    conditions = {
        part.name for chance in find("probability", edited) for part in find("symbol", chance.args[1])
    }
    if (
        repair.candidate.code == "symbol"
        and own
        and letter(own.source_text(start, end)) in map(letter, conditions)
    ):
        # A Markov assumption trades one condition for another.
        return False
    return not _only_respells(repair, case)


def _only_respells(repair: Repair, case: Case) -> bool:
    """`x`, `X`, `\\mathbb{X}` and `X_1` are loosely used for one another."""
    side = case.task.right.side
    assert side is not None
    source, (start, end) = side.formula.source.text, repair.candidate.span
    spellings = (source[start:end], applied(source, start, end, repair.candidate.edits))
    old, new = (spelled(side.formula.retokenize(text, start)) for text in spellings)
    is_operator = "\\mathbb" in new
    if repair.candidate.code == "index":
        return is_operator
    is_another_member = "_" in old and "_" in new and _SUBSCRIPTS.findall(old) != _SUBSCRIPTS.findall(new)
    is_same_letter = _DECORATION.sub("", old).lower() == _DECORATION.sub("", new).lower()
    return is_operator or is_same_letter and not is_another_member


def has_new_members(tried: Attempt) -> bool:
    """Whether the new line has an `n_k` where the old one has only `n`, or the like."""
    question = tried.asked.question
    old, new = ({key_of(part) for part in find("symbol", side)} for side in (question.left, question.right))
    claim = tried.posed.claim if tried.posed else None
    known = {(part.name, len(part.indices)) for part in find("variable", claim.left)} if claim else set()
    return any(key[1] for key in new - old - known)


def is_blind(tried: Attempt) -> bool:
    """Whether it fails on notation that has no one meaning, such as a division by a matrix.

    So does a derivative of something that is not known to depend on the variable.
    """
    divisors = [part.args[1] for part in find("div", *tried.asked.question.sides)]
    if any(part.op == "symbol" and is_bold(part.name) and is_capital(part.name) for part in divisors):
        return True
    if tried.posed is None:
        return False
    left, question = tried.posed.claim.left, tried.asked.question
    old, new = ({part.args[0] for part in find("integral", side)} for side in (question.left, question.right))
    if old and new and old != new and "#measure" in left.free:
        # A change of variable, in integrals that were not computed.
        return True
    if _implies_sums(left, tried.posed.claim.right):
        return True
    return any(map(_is_partial_or_total, find("derivative", left, tried.posed.claim.right))) or (
        left.op == "derivative"
        and bool(left.args[1].free)
        and left.args[0].free.isdisjoint(left.args[1].free)
    )


def _implies_sums(left: Term, right: Term) -> bool:
    """Einstein's notation: an index repeated in a Kronecker delta, or contracted on one side only."""
    if any(test.args[0] is test.args[1] for test in find("compare", left)):
        return True
    one_sided = set(find("pick", left)) ^ set(find("pick", right))
    return any(
        sum(index in factor.indices for factor in product.args if factor.op == "variable") == 2
        for index in one_sided
        for product in find("mul", left, right)
    )


def _is_partial_or_total(derivative: Term) -> bool:
    """In `f(h, w)`, where `h` depends on `w`, the notation does not say whether `h` is held fixed."""
    variable, body = derivative.args
    arguments = body.args[2:] if body.op == "function" else ()
    if variable.indices and any(index.op == "add" for index in variable.indices) and variable in arguments:
        # An earlier state of a recursion.
        return True
    return variable in arguments and any(
        part.op == "named" and variable.name in part.free for part in arguments
    )


def is_explained(tried: Attempt, case: Case) -> bool:
    """Whether the text gives every symbol a domain, so that no fact about one can be missing."""
    if tried.posed is None or case.task.source:
        return False
    claim, facts = tried.posed.claim, case.derivation.facts
    ops = claim.left.ops | claim.right.ops
    if (
        not _UNKNOWNS.isdisjoint(ops)
        or has_new_members(tried)
        or tried.asked.question.right is ZERO
        and claim.left.free
    ):
        return False
    names = {name for name in claim.left.free | claim.right.free if not is_internal(name)}
    left = tried.asked.question.left
    varying = {left.args[0].name} if left.op == "derivative" and not left.args[0].args else set()
    for part in find("variable", claim.left, claim.right):
        key = (part.name, len(part.indices))
        traits = facts.traits.get(key, {})
        origins = [traits.get(trait) for trait in ("arbitrary", "positive", "orthonormal")]
        origins += [facts.bounds[key][2]] if key in facts.bounds else []
        origins += [shape.origin] if (shape := facts.shapes.get(key)) and shape.kind is Kind.SCALAR else []
        stated = any(origin and facts.age - origin.age < 8 for origin in origins)
        stated = stated and not facts.defines(part.name) or "size" in part.tags and not part.indices
        if part.name in names - varying and not stated:
            return False
    return (
        not any(names >= (e.left.written.free | e.right.written.free) for e in facts.equations[-20:])
        and "pick" not in ops
    )


def are_siblings(one: Term, other: Term) -> bool:
    """Whether they differ only in signs, numbers and limits, as two cases do, and a step does not."""
    return _skeleton(one) == _skeleton(other)


def _skeleton(term: Term) -> Counter[tuple[str, str]]:
    own = Counter([(term.op, term.name)] if term.op not in _ARITHMETIC else [])
    return sum(map(_skeleton, term.args), own) if term.op != "range" else own
