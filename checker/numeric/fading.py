"""When an infinite sum or integral may be tested on sequences and functions that die away."""

from checker.terms.claim import Claim
from checker.terms.term import Term, find, walk


def may_fade(claim: Claim) -> bool:
    """Not where the dying away itself would make it true, as in a telescoping sum or in parts."""
    binders = [
        part
        for part in (*find("sum", claim.left, claim.right), *find("integral", claim.left, claim.right))
        if "infinity" in part.args[1].ops
    ]
    if claim.relation != "=" or "limit" in claim.left.ops | claim.right.ops:
        return False
    return any(map(_arbitrary, binders)) and not any(map(_has_boundary_term, binders))


def _arbitrary(binder: Term) -> list[Term]:
    name = binder.args[0].name
    return [
        part
        for part in walk(binder.args[2])
        if name in part.free and (part.op == "function" or part.op == "variable" and part.indices)
    ]


def _has_boundary_term(binder: Term) -> bool:
    variable, _, body = binder.args
    slopes = [part.args[1] for part in find("slope", body)] + [
        part.args[0] for part in find("derivative", body)
    ]
    names = [part.name for part in _arbitrary(binder)]
    return any(variable.name in part.free for part in slopes) or any(
        names.count(name) > 1 and _is_differenced(body, name) for name in names
    )


def _is_differenced(body: Term, name: str) -> bool:
    return any(sum(name in term.free for term in total.args) > 1 for total in find("add", body))
