"""Vectors and matrices that are written out, entry by entry or block by block."""

from flint import arb

from checker.operators.arithmetic import is_zero
from checker.operators.entry import Linearity, Operator
from checker.operators.shapes import MISFIT, C, Form, Kinds, M, R, S, ShapeRule, Site, form, unchanged
from checker.operators.values import Unusable, Value, array, entries, shape_of, transposed
from checker.terms.term import ONE, ZERO, Term, add, integer, make, mul, neg, number


def _is_across(term: Term, kinds: Kinds) -> bool:
    """Columns in a list stand side by side, unless numbers are listed with them, as in `(t, \\mathbf{x})`."""
    return term.op == "row" or term.op == "tuple" and kinds[0] not in (S, None) and set(kinds) != {S, C}


def _oriented(across: bool, along: str, other: str) -> tuple[str, str]:
    return (other, along) if across else (along, other)


def _fit(term: Term, kinds: Kinds) -> Form:
    across = _is_across(term, kinds)
    if len(kinds) == 1 and term.args[0].op != "each":
        axes = ("m" if kinds[0] in (C, M) else "1", "n" if kinds[0] in (R, M) else "1")
        return Form([axes], axes if kinds[0] else None, 0, unchanged)
    thick, long = ((C, M), (R, M)) if across else ((R, M), (C, M))
    present = {kind for kind, block in zip(kinds, term.args, strict=True) if kind and not is_zero(block)}
    is_thick = not present.isdisjoint(thick)
    operands = [
        _oriented(across, f"along {at}" if kind in long else "1", "other" if kind in thick else "1")
        for at, kind in enumerate(kinds)
    ]
    misfit = "the shapes in a matrix of blocks do not fit" if is_thick and present.difference(thick) else ""
    strain = 0.35 * (len(present) > 1) + 0.45 * (M in present) + MISFIT * bool(misfit)
    return Form(operands, _oriented(across, "along", "other" if is_thick else "1"), strain, _typed, misfit)


def _typed(site: Site) -> Term:
    across = _is_across(site.term, site.kinds)
    thick, long = ((C, M), (R, M)) if across else ((R, M), (C, M))
    blocks, lengths = [], []
    for at, (raw, block, kind) in enumerate(zip(site.term.args, site.args, site.kinds, strict=True)):
        length = site.size(f"along {at}" if kind in long else "1")
        if kind is S and any(other in thick for other in site.kinds):
            # A zero is as large as its neighbours need.
            length = site.size(f"along {at}" if M in site.kinds else "1")
            sizes = (site.size("other"), length)
            block = make("zeros", *(sizes if across else sizes[::-1]))
        elif block.op == "each":
            length = _count(raw, block) if length is ONE else mul(_count(raw, block), length)
        blocks.append(block)
        lengths.append(length)
    site.fix("along", _total(lengths, has_runs=any(block.op == "each" for block in blocks)))
    return make("row" if across else "column", *blocks)


def _count(raw: Term, run: Term) -> Term:
    if run.args[1].op == "domain":
        return make("dimension", name=run.args[1].name)
    low, high = raw.args[1].args
    return high if low is ONE else add(high, ONE) if low is ZERO else add(high, ONE, neg(low))


def _total(lengths: list[Term], has_runs: bool) -> Term:
    unknown = [length for length in lengths if integer(length) is None]
    if unknown and not has_runs:
        return make("blocks", *lengths)
    fixed = sum(integer(length) or 0 for length in lengths)
    return add(*unknown, *[number(fixed)] * bool(fixed))


def _blocks(parts: tuple[Value, ...]) -> list[Value]:
    return [block for part in parts for block in (part if type(part) is list else [part])]


def column(*parts: Value) -> Value:
    blocks = _blocks(parts)
    if len({shape_of(block)[1] for block in blocks}) != 1:
        raise Unusable
    return array(sum(shape_of(block)[0] for block in blocks), shape_of(blocks[0])[1], entries(blocks))


_STACK = ShapeRule("a matrix of blocks", _fit)
OPERATORS = (
    Operator(
        "column",
        r"\det \begin{pmatrix} a & b \\ c & d \end{pmatrix} = ad - bc",
        _STACK,
        "column({all})",
        value=column,
        proof=lambda p, *blocks: p.stacked(blocks, across=False),
        symbolic=lambda s, *blocks: s.stacked(blocks, across=False),
        linearity=Linearity.JOINT,
    ),
    Operator(
        "row",
        r"\begin{pmatrix} A & B \end{pmatrix} \begin{pmatrix} A & B \end{pmatrix}^T = A A^T + B B^T",
        _STACK,
        "row({all})",
        value=lambda *parts: transposed(column(*map(transposed, _blocks(parts)))),
        proof=lambda p, *blocks: p.stacked(blocks, across=True),
        symbolic=lambda s, *blocks: s.stacked(blocks, across=True),
        linearity=Linearity.JOINT,
    ),
    Operator("tuple", r"(a, b) + (c, d) = (a + c, b + d)", _STACK, "tuple({all})"),
    # The length of an axis that runs through several blocks.
    Operator(
        "blocks",
        "",
        ShapeRule("a size", lambda term, kinds: form("-> 11")),
        "({sum})",
        value=lambda *lengths: sum(lengths, arb(0)),
        proof=lambda p, *lengths: p.number(lambda: p.blocks(*(length.value for length in lengths))),
        symbolic=lambda s, *lengths: s.sympy.Add(*lengths),
    ),
)
