"""The sets that dummies run over: `range`, `values`, `points`, `interval`, and `anything`."""

from checker.proof.polynomial import ONE, Atom, Poly, atom, constant
from checker.proof.workspace import current

_MAX_LISTED = 12


def axis(length: Poly) -> Atom:
    return atom("range", ONE, length)


def anything(name: str = "") -> Atom:
    return atom("anything", name=name)


def members(domain: Atom) -> list[Poly] | None:
    """Its values, if they are few and known."""
    if domain.kind == "values" and len(domain.args) <= 2:
        # A longer list may only stand for "these and others".
        return list(domain.args)
    steps = (domain.args[1] - domain.args[0]).number if domain.kind == "range" else None
    if isinstance(steps, int) and -1 <= steps < (_MAX_LISTED if current().lists_ranges else 1):
        return [domain.args[0] + step for step in range(steps + 1)]
    return None


def is_finite(domain: Atom) -> bool:
    return domain.kind in ("range", "values", "points") and "infinity" not in domain.kinds


def count(domain: Atom) -> Poly:
    """The sum, or the integral, of 1."""
    if domain.kind in ("range", "interval") and "infinity" not in domain.kinds:
        return domain.args[1] - domain.args[0] + constant(int(domain.kind == "range"))
    tags = frozenset({"positive", "whole"} if is_finite(domain) else ())
    return atom("count", domain.poly, tags=tags).poly


def contains(domain: Atom, value: Poly) -> bool:
    """True only if it is certain."""
    named = value.atom
    if named is not None and named.kind in ("dummy", "pick", "outcome") and named.domain is domain:
        return True
    if domain.kind == "values":
        return value in domain.args
    if domain.kind != "range" or domain.args[0] != ONE:
        return False
    last = domain.args[1]
    if isinstance(value.number, int) and last.number is not None:
        return 1 <= value.number <= last.number
    return value in domain.args and last.atom is not None and "size" in last.atom.tags
