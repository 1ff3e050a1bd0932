"""Notation that has no one meaning, so that a failure may lie in our reading of it."""

from checker.diagnose.figures import differ_by_turns
from checker.elaborate.attempts import Attempt
from checker.elaborate.distinctions import TENSOR_INDICES
from checker.repair.case import Case
from checker.repair.rows import summands_of
from checker.syntax.tree import descend
from checker.terms.names import is_bold, is_capital
from checker.terms.term import ONE, PI, Term, find, sub, summands, walk


def is_ambiguous(tried: Attempt) -> bool:
    """Whether it fails on notation that has no one meaning, such as a division by a matrix.

    So does a derivative of something that is not known to depend on the variable.
    """
    bounds = (part.args[0] for part in find("remainder", *tried.asked.question.sides))
    if (
        _misreads_a_constant(tried)
        or differ_by_turns(tried)
        or any(len(bound.free) > 1 and {"add", "div"} & bound.ops for bound in bounds)
    ):
        return True
    divisors = [part.args[1] for part in find("div", *tried.asked.question.sides)]
    if any(part.op == "symbol" and is_bold(part.name) and is_capital(part.name) for part in divisors):
        return True
    if tried.posed is None:
        return False
    left, question = tried.posed.claim.left, tried.asked.question
    old, new = ({part.args[0] for part in find("integral", side)} for side in (question.left, question.right))
    if old and new and old != new and ("#measure" in left.free or "call" in question.right.ops):
        # A change of variable, in integrals that were not computed.
        return True
    if "cholesky" in left.ops | tried.posed.claim.right.ops:
        # A stated law that was not modelled.
        return True
    if _sums_paths(question.right) or _implies_sums(left, tried.posed.claim.right):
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


def _misreads_a_constant(tried: Attempt) -> bool:
    """Nobody slips from 0 to 1, and a `\\pi` that is given a value or taken from 1 is a probability."""
    question = tried.asked.question
    left, right = question.left, question.right
    if left.op == right.op == "number" and not question.source and "." not in left.name + right.name:
        return True
    is_chance = (
        left is PI and not right.name.startswith("3") and not right.free or sub(ONE, PI) in walk(left, right)
    )
    return is_chance and (
        not left.free | right.free or "bars" in left.ops | right.ops or question.relation != "="
    )


def is_read_two_ways(case: Case, tried: Attempt) -> bool:
    """One letter is a function here and a factor there, or the `d` of a differential is a factor."""
    sides = tried.asked.question.sides
    factors = {
        one.name
        for part in find("mul", *sides)
        for one in part.args[:-1]
        if one.op == "symbol" and not one.args
    }
    is_differential = (
        "d" in factors and case.derivation.local.differentiated and "d" not in case.derivation.usage.sizes
    )
    return bool(is_differential) or any(call.name in factors for call in find("call", *sides))


def has_odd_notation(case: Case) -> bool:
    return _has_tensor_indices(case) or _has_odd_numerals(case)


def _has_tensor_indices(case: Case) -> bool:
    """Two Greek letters above a symbol are seldom a power."""
    nodes = case.task.nodes
    above = (node.sup.children for node in nodes if node.kind == "symbol" and node.sup and node.text != "e")
    return any(
        len(row) > 1 and all(part.text in TENSOR_INDICES and part.bare for part in row) for row in above
    )


def _has_odd_numerals(case: Case) -> bool:
    """Nobody who means plain numbers writes `0111`, the cycle `(1\\,2)`, or a whole term `[2.7]`."""
    for side in filter(None, (line.side for line in case.task.lines)):
        for term in summands_of(side.nodes):
            first = term.nodes[0]
            inside = [part for part in descend(first.children) if part.kind not in ("frac", "group")]
            is_bracket = first.is_("group", "(", "[", "\\{") and first.bare
            is_numbers = is_bracket and all(part.kind == "number" and part.bare for part in inside)
            if is_numbers and inside and (len(term.nodes) == 1 or len(first.children) > 1):
                return True
            if first.kind == "number" and first.text.isdecimal() and first.text[0] == "0" != first.text:
                return True
    return False


def _sums_paths(term: Term) -> bool:
    """In a chain rule over several paths, the notation does not say which derivatives are partial."""
    paths = [
        part for part in summands(term) if part.op == "mul" and all(a.op == "derivative" for a in part.args)
    ]
    return len(paths) > 1 and any(len(path.args) > 2 for path in paths)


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
