"""The shape rules of arithmetic and linear algebra."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from checker.findings import Remark
from checker.meaning.dimensions import SCALAR, UNIT, Shape, ShapeError
from checker.meaning.variables import Typed
from checker.terms.term import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    TWO,
    ZERO,
    Term,
    add,
    apply,
    integer,
    make,
    mul,
    neg,
    sub,
)

if TYPE_CHECKING:
    from checker.meaning.typer import Typer

MISSING_IDENTITY = Remark(
    "missing-identity", "a scalar is added to a matrix; it is read as that multiple of I"
)


def filled(typer: "Typer", op: str, shape: Shape) -> Term:
    return ZERO if shape == SCALAR and op == "zeros" else make(op, *map(typer.dimensions.term, shape))


def is_zero(term: Term) -> bool:
    """Whether a raw term fits any shape."""
    if term.op in ("neg", "mul"):
        return any(map(is_zero, term.args))
    return term is ZERO or term.op in ("constant", "remainder") or term.op == "zeros" and not term.args


def agree(typer: "Typer", one: Shape, other: Shape, what: str) -> None:
    for ours, theirs in zip(one, other, strict=True):
        typer.dimensions.require(ours, theirs, what)


def _common(typer: "Typer", raw: Sequence[Term], what: str) -> tuple[list[Term], Shape]:
    parts = [typer.visit(arg) for arg in raw]
    arrays = [shape for _, shape in parts if shape != SCALAR]
    for shape in arrays[1:]:
        agree(typer, arrays[0], shape, what)
    if not arrays:
        return [typed for typed, _ in parts], SCALAR
    rows, columns = arrays[0]
    terms = []
    for arg, (typed, shape) in zip(raw, parts, strict=True):
        if shape == SCALAR:
            entrywise = not arg.free and any(
                other.op in ("apply", "power", "neg") and "apply" in other.ops for other in raw
            )
            square = typer.dimensions.root(rows) == typer.dimensions.root(columns)
            if square and not entrywise and not is_zero(arg) and what == "a sum":
                typer.warnings[MISSING_IDENTITY] = None
                typed = mul(typed, make("identity", typer.dimensions.term(rows)))
            elif is_zero(arg) or not arg.free or typer.decide("broadcast", False):
                typed = mul(typed, filled(typer, "ones", arrays[0]))
            else:
                raise ShapeError(f"{what} mixes numbers and arrays")
        terms.append(typed)
    return terms, arrays[0]


def _add(typer: "Typer", term: Term) -> Typed:
    terms, shape = _common(typer, term.args, "a sum" if term.op == "add" else "an entrywise product")
    return make(term.op, *terms), shape


def _cases(typer: "Typer", term: Term) -> Typed:
    values, shape = _common(typer, term.args[::2], "the cases")
    tests = [typer.visit(test)[0] for test in term.args[1::2]]
    return make("cases", *(part for pair in zip(values, tests, strict=True) for part in pair)), shape


def _mul(typer: "Typer", term: Term) -> Typed:
    scalars: list[Term] = []
    # Runs of factors that multiply; a row vector may open a run that closes to a number.
    runs: list[tuple[list[Term], Shape]] = []
    for arg in term.args:
        typed, shape = typer.visit(arg)
        if shape == SCALAR:
            scalars.append(typed)
            continue
        if not runs or shape[0] == UNIT and runs[-1][1][1] != UNIT:
            runs.append(([typed], shape))
            continue
        factors, so_far = runs.pop()
        if so_far[1] == shape[1] == UNIT and not term.tags:
            agree(typer, so_far, shape, "a product")
            if not typer.decide("entrywise", False):
                raise ShapeError("two column vectors are multiplied")
            runs.append(([make("hadamard", mul(*factors), typed)], shape))
            continue
        if so_far[1] == shape[1] == UNIT:
            factors, so_far = [make("transpose", mul(*factors))], so_far[::-1]
        typer.dimensions.require(so_far[1], shape[0], "a product")
        if (so_far[0], shape[1]) == SCALAR:
            scalars.append(mul(*factors, typed))
        else:
            runs.append(([*factors, typed], (so_far[0], shape[1])))
    if len(runs) > 1:
        raise ShapeError("the shapes in a product do not fit")
    return mul(*scalars, *(runs[0][0] if runs else ())), runs[0][1] if runs else SCALAR


def _div(typer: "Typer", term: Term) -> Typed:
    (above, shape), (below, divisor) = map(typer.visit, term.args)
    if divisor != SCALAR:
        if UNIT not in divisor or shape == SCALAR and term.args[0].free:
            raise ShapeError("something is divided by a matrix or a vector")
        (above, below), shape = _common(typer, term.args, "a quotient")
    return make("div", above, below), shape


def _power(typer: "Typer", term: Term) -> Typed:
    base, shape = typer.visit(term.args[0])
    exponent = typer.scalar(term.args[1], "an exponent")
    if UNIT in shape or term.args[0].op == "apply":
        return make("power", base, exponent), shape
    typer.dimensions.require(*shape, "a power or an inverse of a matrix")
    return (make("inverse", base) if exponent is MINUS_ONE else make("matrix_power", base, exponent)), shape


def _entrywise(typer: "Typer", term: Term) -> Typed:
    first, shape = typer.visit(term.args[0])
    return term.with_args([first, *(typer.scalar(arg, "an argument") for arg in term.args[1:])]), shape


def _transpose(typer: "Typer", term: Term) -> Typed:
    typed, shape = typer.visit(term.args[0])
    if shape == SCALAR or term.args[0].op == "tuple" and shape[1] == UNIT:
        return typed, shape
    return make("transpose", typed), shape[::-1]


def _of_square(typer: "Typer", term: Term) -> Typed:
    typed, shape = typer.visit(term.args[0])
    if shape == SCALAR:
        return (
            apply({"bars": "abs", "cholesky": "sqrt"}[term.op], typed)
            if term.op in ("bars", "cholesky")
            else typed
        ), shape
    if term.op == "bars" and UNIT in shape:
        return make("norm", typed, name="2"), SCALAR
    typer.dimensions.require(*shape, "a trace or a determinant")
    return make("det" if term.op == "bars" else term.op, typed), shape if term.op == "cholesky" else SCALAR


def _reduced(typer: "Typer", term: Term) -> Typed:
    typed, shape = typer.visit(term.args[0])
    if term.op == "total":
        return make("total", typed), SCALAR
    if UNIT not in shape and term.name in ("1", "\\infty"):
        raise ShapeError("an operator norm of a matrix")
    return (
        apply("abs", typed) if shape == SCALAR else make("norm", typed, name=term.name.replace("F", "2"))
    ), SCALAR


def _diag(typer: "Typer", term: Term) -> Typed:
    typed, shape = typer.visit(term.args[0])
    if shape == SCALAR:
        raise ShapeError("`diag` is applied to a number")
    if UNIT in shape:
        return make("diag", typed), (max(shape), max(shape))
    typer.dimensions.require(*shape, "`diag`")
    return make("diagonal", typed), (shape[0], UNIT)


def _constant_array(typer: "Typer", term: Term) -> Typed:
    dimensions = typer.dimensions
    if term.op == "zeros" and not term.args:
        return ZERO, SCALAR
    sizes = [dimensions.sized(size) for size in term.args] or [dimensions.axis()]
    if term.op == "identity":
        if not term.args:
            # One whose size nothing fixes is as large as the step's other square things.
            dimensions.wish(sizes[0], dimensions.named("identity"))
        return make("identity", dimensions.term(sizes[0])), (sizes[0], sizes[0])
    shape = (sizes[0], sizes[1] if sizes[1:] else UNIT)
    return filled(typer, term.op, shape), shape


def _entry(typer: "Typer", term: Term) -> Typed:
    typed, shape = typer.visit(term.args[0])
    axes, indices = [axis for axis in shape if axis != UNIT], term.args[1:]
    if len(axes) != len(indices):
        raise ShapeError("the number of subscripts does not fit the shape")
    return make("entry", typed, *typer.variables.indices(indices, axes)), SCALAR


def _stack(typer: "Typer", term: Term) -> Typed:
    parts = [typer.visit(arg) for arg in term.args]
    if len(parts) == 1 and term.args[0].op != "each":
        return parts[0]
    op = term.op if term.op != "tuple" else "column" if parts[0][1][1] == parts[0][1][0] == UNIT else "row"
    along = int(op == "row")
    dimensions = typer.dimensions
    lengths: list[Term] = []
    for typed, shape in parts:
        dimensions.require(parts[0][1][1 - along], shape[1 - along], "a matrix of blocks")
        length = dimensions.term(shape[along])
        if typed.op == "each":
            domain = typed.args[1]
            if domain.op == "domain":
                count = dimensions.term(int(domain.name))
            else:
                low, high = term.args[len(lengths)].args[1].args
                count = high if low is ONE else add(high, ONE) if low is ZERO else add(high, ONE, neg(low))
            length = count if length is ONE else mul(count, length)
        lengths.append(length)
    fixed = sum(integer(length) or 0 for length in lengths)
    total = add(
        *(length for length in lengths if integer(length) is None),
        *([make("number", name=str(fixed))] * bool(fixed)),
    )
    axis = int(total.name) if total.op == "dimension" else dimensions.sized(total)
    across = parts[0][1][1 - along]
    return make(op, *(typed for typed, _ in parts)), (across, axis) if along else (axis, across)


def _paired(typer: "Typer", term: Term) -> Typed:
    (left, shape), (right, other) = map(typer.visit, term.args)
    if shape == other == SCALAR:
        return mul(left, right), SCALAR
    if term.op == "inner":
        agree(typer, shape, other, "an inner product")
        return make("total", make("hadamard", left, right)), SCALAR
    typer.dimensions.require(shape[1], other[1], "a covariance")
    return mul(left, right if other == SCALAR else make("transpose", right)), (shape[0], other[0])


def _normal(typer: "Typer", term: Term) -> Typed:
    gap, shape = typer.visit(sub(*term.args[:2]))
    spread, spread_shape = typer.visit(term.args[2])
    if shape == spread_shape == SCALAR:
        volume, distance = mul(TWO, PI, spread), make("div", make("power", gap, TWO), spread)
    else:
        if spread_shape == SCALAR:
            spread, spread_shape = (
                mul(spread, make("identity", typer.dimensions.term(shape[0]))),
                (shape[0], shape[0]),
            )
        agree(typer, (*shape, shape[0]), (spread_shape[0], UNIT, spread_shape[1]), "a normal density")  # type: ignore[arg-type]
        volume = mul(make("power", mul(TWO, PI), typer.dimensions.term(shape[0])), make("det", spread))
        distance = mul(make("transpose", gap), make("inverse", spread), gap)
    return make("div", apply("exp", neg(mul(HALF, distance))), apply("sqrt", volume)), SCALAR


RULES: dict[str, Callable[["Typer", Term], Typed]] = {
    **dict.fromkeys(("add", "hadamard"), _add),
    **dict.fromkeys(("neg", "apply"), _entrywise),
    **dict.fromkeys(("trace", "det", "bars", "cholesky"), _of_square),
    **dict.fromkeys(("norm", "total"), _reduced),
    **dict.fromkeys(("identity", "ones", "zeros"), _constant_array),
    **dict.fromkeys(("row", "column", "tuple"), _stack),
    **dict.fromkeys(("inner", "outer"), _paired),
    "mul": _mul,
    "div": _div,
    "power": _power,
    "transpose": _transpose,
    "diag": _diag,
    "entry": _entry,
    "cases": _cases,
    "normal": _normal,
}
