"""Decimals stand for every number that rounds to them."""

from dataclasses import replace

from checker.terms.claim import Claim
from checker.terms.term import Term, find, make, rewrite


def rounded(claim: Claim, level: int) -> Claim:
    """Level 1: the new figures are rounded. Level 2: all are, or are cut short."""
    earlier = set(find("number", claim.left))

    def blurred(side: Term, whole: bool) -> Term:
        def rule(term: Term) -> Term | None:
            if term.op != "number" or "." not in term.name and not (whole and term is side):
                return None
            digits = len(term.name.partition(".")[2])
            # A short figure that is merely repeated, such as 0.5, is exact.
            if term in earlier and len(term.name.strip("-0.").replace(".", "")) < 3:
                return term
            if level == 1 and term in earlier:
                return term
            unit = (
                10.0**-digits
                if digits
                else 10.0 ** (len(term.name) - len(term.name.rstrip("0")))
                if level > 1
                else 1
            )
            return make("number", name=term.name, tags=frozenset({str(unit * (0.5001 if level == 1 else 1))}))

        return rewrite(side, rule)

    left = blurred(claim.left, whole=False) if level > 1 else claim.left
    if level == 1 and left.op == "number" and claim.right.op != "number":
        earlier = set()
        return replace(claim, left=blurred(left, whole=False))
    return replace(claim, left=left, right=blurred(claim.right, whole=True))
