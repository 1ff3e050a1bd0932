"""A printed figure stands for every number that rounds to it."""

from dataclasses import replace
from enum import IntEnum

from checker.terms.claim import Claim
from checker.terms.term import ONE, Term, find, integer, make, mul, rewrite


class Rounding(IntEnum):
    EXACT = 0
    # The new figures are rounded, as after `=`: to digits enough that a slip could not hide.
    CLOSE = 1
    # They are rounded however coarsely, as after `\approx`.
    COARSE = 2
    # All the figures are rounded or cut short, the earlier ones too.
    ALL = 3
    # A round figure or a simple fraction that is merely near.
    ROUGH = 4
    # An exact quotient or root, given as the nearest whole number.
    WHOLE = 5


# The largest relative error of a figure that has two significant digits.
_CLOSE = 0.05
_ROUGH = 0.1


def _significant(figure: Term) -> str:
    return figure.name.replace(".", "").lstrip("-0")


def _power_of_ten(term: Term) -> bool:
    return term.op == "power" and integer(term.args[0]) == 10 and not term.free


def leading_figure(side: Term) -> Term | None:
    """The number that a side is, apart from a sign and a power of ten."""
    if side.op == "neg" or side.op == "mul" and len(side.args) == 2 and _power_of_ten(side.args[1]):
        return leading_figure(side.args[0])
    return side if side.op == "number" and "/" not in side.name else None


def is_round(side: Term) -> bool:
    """Whether it shows no digits that claim to be right, as `1/2`, `250` and `10^9` do not."""
    figure = leading_figure(side)
    if figure is None:
        return not any("." in part.name for part in find("number", side))
    digits = _significant(figure) if "." in figure.name else _significant(figure).rstrip("0")
    return len(digits) < 2 or len(digits) == 2 and digits[-1] == "5"


def _blurred(figure: Term, radius: float) -> Term:
    return make("number", name=figure.name, tags=frozenset({str(radius)}))


def _radius(figure: Term, level: Rounding, has_decimals: bool) -> float:
    """`has_decimals`: the other side is worked out from figures that were themselves measured."""
    size, places = abs(float(figure.name)), len(figure.name.partition(".")[2])
    if places:
        unit = 10.0**-places
        return (
            unit
            if level is Rounding.ALL
            else min(0.5001 * unit, size * _CLOSE if level is Rounding.CLOSE else unit)
        )
    if level in (Rounding.CLOSE, Rounding.WHOLE):
        return 0.4999 * (level is Rounding.WHOLE or has_decimals and size >= 100)
    if not size:
        return _CLOSE
    zeros = len(figure.name) - len(figure.name.rstrip("0"))
    if level is Rounding.COARSE:
        return max(0.5001, min(0.5001 * 10.0**zeros, size * _ROUGH))
    return 10.0**zeros if size >= 10 else size * _CLOSE


def rounded(claim: Claim, level: Rounding) -> Claim:
    if level is Rounding.ROUGH:
        return replace(claim, right=mul(_rough_factor(claim.right), claim.right))
    earlier = set(find("number", claim.left))
    has_decimals = any("." in figure.name for figure in earlier)

    def blurred(side: Term, leading: Term | None) -> Term:
        if leading is not None and "." not in leading.name:
            radius = _radius(leading, level, has_decimals)
            if side is not leading:
                return side.with_args([blurred(side.args[0], leading), *side.args[1:]])
            return _blurred(leading, radius) if radius else side

        def rule(term: Term) -> Term | None:
            if term.op != "number" or "." not in term.name:
                return None
            # A figure that is merely repeated is exact, and so is a short one, such as 0.5.
            if term in earlier and (
                level is not Rounding.ALL or len(term.name.strip("-0.").replace(".", "")) < 3
            ):
                return term
            if (
                level is not Rounding.ALL
                and side.op == "add"
                and not side.free
                and len(_significant(term)) < 2
            ):
                return term
            return _blurred(term, _radius(term, level, has_decimals))

        return rewrite(side, rule)

    if level is not Rounding.ALL and claim.left.op == "number" and not leading_figure(claim.right):
        earlier = set()
        return replace(claim, left=blurred(claim.left, None))
    left = blurred(claim.left, None) if level is Rounding.ALL else claim.left
    return replace(claim, left=left, right=blurred(claim.right, leading_figure(claim.right)))


def _rough_factor(side: Term) -> Term:
    """A bare power of ten gives only an order of magnitude."""
    return _blurred(make("number", name="2.6"), 2.4) if _power_of_ten(side) else _blurred(ONE, _ROUGH)
