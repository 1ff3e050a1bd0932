"""What a comparison or a membership says of the values that a symbol takes."""

from collections.abc import Sequence
from fractions import Fraction

from checker.context.facts import (
    Facts,
    Key,
    Kind,
    Origin,
    Shape,
    key_of,
    member_key,
    shape_of,
)
from checker.meaning.matching import definitions_for
from checker.meaning.reading import brackets
from checker.meaning.reading.numerals import constant
from checker.meaning.reading.reader import Reader
from checker.properties.tags import SIGNS
from checker.syntax.tree import Node, outline, split
from checker.terms.names import letter
from checker.terms.term import (
    Term,
    make,
)

_REALS = ("\\mathbb{R}", "\\mathbf{R}", "R", "\\Re", "\\mathcal{R}")
_DEVIATIONS = ("\\sigma", "\\tau", "s", "S")
_COMPLEX = "\\mathbb{C}"
_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}


def learn_comparison(left: Term, relation: str, right: Term, facts: Facts, origin: Origin) -> None:
    if not left.free:
        left, relation, right = right, _FLIPPED[relation], left
    limit = constant(right)
    if relation == "!=":
        facts.retract(left, right)
        if left.op == "symbol" and right is make("transpose", left):
            facts.give(key_of(left), "not symmetric", origin)
        if left.op == "symbol" and limit == 0:
            facts.give(key_of(left), "nonzero", origin)
    is_plain = [side.op == "symbol" and not side.args for side in (left, right)]
    # `a b > 0` gives the sign of neither.
    is_product = (
        left.op == "mul" and limit == 0 and all(one.op == "symbol" and not one.args for one in left.args)
    )
    if limit is not None and relation != "!=" and left.op != "bars" and not is_product:
        is_scaled = left.op == "mul" and not limit and left.args[0].op == "number" and not left.args[2:]
        # Only by custom does `\sigma^2 > 0` make a deviation positive.
        is_variance = left.op == "power" and letter(left.args[0].name) in _DEVIATIONS
        positives = left.args[1:] if is_scaled else left.args[:1] if is_variance else (left,)
        for term in positives:
            if term.op in ("symbol", "call") and (term is left or relation[0] == ">" and not limit):
                low, high = (limit, None) if relation[0] == ">" else (None, limit)
                _bound(term, low, high, facts, origin, is_open=(len(relation) == 1,) * 2)
    elif all(is_plain) and left is not right or relation != "!=" and (is_product or _is_range(left, right)):
        # Each case of a proof replaces the one before.
        names = left.free | right.free
        facts.restrictions = [
            (test, stated)
            for test, stated in facts.restrictions
            if stated is origin
            or test.free != names
            and (not facts.distance(stated) or stated.declared or test.free.isdisjoint(names))
        ]
        facts.restrictions.append((make("compare", left, right, name=relation), origin))


def _is_range(left: Term, right: Term) -> bool:
    """`\\theta < \\pi`, or `|r| < 1`."""
    inner = left.args[0] if left.op == "bars" else left
    return inner.op == "symbol" and not inner.args and not right.free and "infinity" not in right.ops


def _bound(
    term: Term,
    low: Fraction | None,
    high: Fraction | None,
    facts: Facts,
    origin: Origin,
    is_open: Sequence[bool] = (False, False),
) -> None:
    key, known = member_key(term), facts.bounds.get(member_key(term))
    traits = facts.traits.setdefault(key, {})
    for end, trait, excluded in zip((low, high), ("above low", "below high"), is_open, strict=True):
        if end is not None and excluded:
            traits[trait] = origin
        elif end is not None or traits.get(trait) is not origin:
            traits.pop(trait, None)
    if known and known[2] is origin:
        low, high = known[0] if low is None else low, known[1] if high is None else high
    if low is None or high is None or low < high:
        facts.bounds[key] = (low, high, origin)
    # `x_1 < 0` ends `x_i > 0`, and the reverse.
    for owner in (key, *(other for other in facts.overlapping(key) if _is_apart(low, high, other, facts))):
        for sign in SIGNS:
            facts.traits[owner].pop(sign, None)
        if owner != key:
            facts.bounds.pop(owner, None)
    if low is not None and low >= 0:
        facts.give(key, "positive" if low or "above low" in traits else "nonnegative", origin)
    for value in [known.versions[-1].written for known, _ in definitions_for(term, facts) if known.is_value]:
        # A range that is stated after a value ends the case of that value.
        facts.retract(term, value)


def _is_apart(low: Fraction | None, high: Fraction | None, other: Key, facts: Facts) -> bool:
    """Whether a range lies wholly to one side of what is known of another symbol."""
    least, most, *_ = facts.bounds.get(other) or (
        Fraction(0) if facts.has(other, "positive") or facts.has(other, "nonnegative") else None,
        Fraction(0) if facts.has(other, "negative") else None,
    )
    return any(a is not None and b is not None and a <= b for a, b in ((high, least), (most, low)))


def learn_membership(reader: Reader, subjects: Sequence[Term], nodes: Sequence[Node], origin: Origin) -> bool:
    """False if the set is not one that says anything. Raises `Unreadable`."""
    facts, node = reader.facts, nodes[0]
    for subject in subjects if len(nodes) == 1 else ():
        key = key_of(subject)
        if (
            node.sup
            and outline(node.sup.children) != "+"
            and (node.kind == "group" or node.text in (*_REALS, _COMPLEX))
        ):
            sizes = [reader.expression(size) for size in split(node.sup.children, "operator", "times", "*")]
            if len(sizes) <= 2:
                facts.state_shape(subject, shape_of(sizes[0], sizes[1] if sizes[1:] else None, origin))
            if node.text == _COMPLEX:
                facts.give(key, "complex", origin)
        elif node.is_("symbol", *_REALS):
            facts.shapes[key] = Shape(Kind.SCALAR, None, None, origin)
            for trait in ("positive",) if node.sub or node.sup else ("arbitrary", "real"):
                facts.give(key, trait, origin)
        elif node.is_("symbol", _COMPLEX):
            facts.give(key, "complex", origin)
        elif node.is_("symbol", "\\mathbb{N}", "\\mathbb{Z}"):
            facts.give(key, "whole", origin)
            mark = outline((node.sup or node.sub or node).children)
            if mark in ("+", ">0") or "N" in node.text:
                facts.give(key, "positive" if mark in ("+", ">0", "*") else "natural", origin)
        elif node.kind != "group":
            return False
        if node.is_("group", "\\{"):
            values = {constant(item) for item in brackets.listed(reader, node.children)}
            facts.give(
                key, "binary" if values == {0, 1} else "signs" if values == {-1, 1} else "listed", origin
            )
        elif node.kind == "group" and len(ends := brackets.listed(reader, node.children)) == 2:
            is_open = (node.text == "(", node.closer == ")")
            _bound(subject, constant(ends[0]), constant(ends[1]), facts, origin, is_open)
    return bool(subjects) and len(nodes) == 1
