"""The shape rules of sums, quotients, powers and functions, whose values every stage knows itself."""

from collections.abc import Sequence

from checker.findings import Remark
from checker.operators.products import PRODUCT
from checker.operators.shapes import AXES, MISFIT, Builder, Form, Kinds, M, S, ShapeRule, Site, form, forms
from checker.terms.names import is_bold, is_capital
from checker.terms.term import HALF, MINUS_ONE, TWO, ZERO, Term, find, integer, make, mul

MISSING_IDENTITY = Remark(
    "missing-identity", "a scalar is added to a matrix; it is read as that multiple of I"
)
_POWER_SERIES = ("exp", "log", "sqrt", "sin", "cos", "sinh", "cosh")
_NUMBER, _ANYTHING = Form((), "11"), Form((), None)


def is_zero(term: Term) -> bool:
    """Whether a raw term fits any shape."""
    if term.op in ("neg", "mul"):
        return any(map(is_zero, term.args))
    return term is ZERO or term.op in ("constant", "remainder") or term.op == "zeros" and not term.args


def alike(what: str, raw: Sequence[Term], kinds: Kinds, becomes: Builder | None) -> Form:
    """Operands of one shape, or numbers that are spread over it."""
    arrays = [kind for kind in kinds if kind is not S and kind is not None]
    if not arrays:
        return _NUMBER if S in kinds else _ANYTHING
    main = max(arrays, key=arrays.count)
    strays = len(arrays) - arrays.count(main)
    numbers = [term for term, kind in zip(raw, kinds, strict=True) if kind is S]
    strain = sum(0.6 if not term.free else 1.2 if main is M else MISFIT for term in numbers)
    misfit = f"the shapes in {what} do not fit" if strays else ""
    return Form([AXES[kind] for kind in kinds], AXES[main], strain + MISFIT * strays, becomes, misfit)


def spread(site: Site, what: str, places: slice = slice(None)) -> list[Term]:
    """The operands, with each number among them made an array."""
    raw, args, kinds = site.term.args[places], list(site.args[places]), site.kinds[places]
    main = next(kind for kind in kinds if kind is not S)
    for at in (at for at, kind in enumerate(kinds) if kind is S):
        entrywise = not raw[at].free and any(
            other.op in ("apply", "power", "neg") and "apply" in other.ops for other in raw
        )
        if main is M and site.same("m", "n") and not entrywise and not is_zero(raw[at]) and what == "a sum":
            if not any(site.has(part, "operator") for part in find("symbol", site.term)):
                site.warn(MISSING_IDENTITY)
            args[at] = mul(args[at], make("identity", site.size("m")))
        elif is_zero(raw[at]) or not raw[at].free or site.decide("broadcast", False):
            args[at] = mul(args[at], make("ones", *map(site.size, AXES[main])))
        else:
            site.refuse(f"{what} mixes numbers and arrays")
    return args


def entry_by_entry(what: str) -> ShapeRule:
    def typed(site: Site) -> Term:
        return make(site.term.op, *spread(site, what))

    return ShapeRule(what, lambda term, kinds: alike(what, term.args, kinds, typed))


def _typed_cases(site: Site) -> Term:
    pairs = zip(spread(site, "the cases", slice(None, None, 2)), site.args[1::2], strict=True)
    return make("cases", *(part for pair in pairs for part in pair))


def _cases(term: Term, kinds: Kinds) -> Form:
    found = alike("the cases", term.args[::2], kinds[::2], _typed_cases)
    if found.operands:
        found.operands = [axes for own in found.operands for axes in (own, "11")]
    return found


def _typed_quotient(site: Site) -> Term:
    return make("div", *spread(site, "a quotient"))


def _matrix_power(site: Site) -> Term:
    base, exponent = site.args
    return make("inverse", base) if exponent is MINUS_ONE else make("matrix_power", base, exponent)


def _power_of_function(site: Site) -> Term:
    return make("power", *site.args) if site.args[0].op == "apply" else _matrix_power(site)


def _function_of_matrix(site: Site) -> Term:
    """In `e^A` it is a power series, and in a softmax it acts entry by entry."""
    name, entrywise = site.term.name, make("apply", *site.args, name=site.term.name)
    is_square = site.same("m", "n")
    if name not in _POWER_SERIES or not is_square and name != "exp":
        return entrywise
    by_entries = any(not term.ops.isdisjoint(("hadamard", "total")) for term in site.step)
    if (
        (by_entries or not is_square)
        and site.decide("entrywise function", by_entries)
        or not site.unite("m", "n")
    ):
        return entrywise
    if name == "sqrt":
        return make("matrix_power", *site.args, HALF)
    return (
        make(f"matrix_{name}", *site.args)
        if name in ("exp", "log")
        else site.unmodelled(f"`{name}` of a matrix")
    )


def _squared_length(site: Site) -> Term:
    return make("total", make("hadamard", site.args[0], site.args[0]))


def _inverts_capital(term: Term) -> bool:
    return term.args[1] is MINUS_ONE and term.args[0].op == "symbol" and is_capital(term.args[0].name)


def _squares_bold(term: Term) -> bool:
    return term.args[1] is TWO and any(map(is_bold, term.free))


def _is_of_function(term: Term) -> bool:
    return term.args[0].op == "apply"


def _has_free_exponent(term: Term) -> bool:
    return integer(term.args[1]) is None and bool(term.args[1].free)


_SQUARED_LENGTH = ("squared length", form("m1 11 -> 11", 0, _squared_length))
_BY_ARRAY = "something is divided by a matrix or a vector"
SHAPES: dict[str, ShapeRule] = {
    "add": entry_by_entry("a sum"),
    "mul": PRODUCT,
    "neg": forms("a negation", form("MN -> MN")),
    "cases": ShapeRule("the cases", _cases),
    "div": forms(
        "a quotient",
        form("MN 11 -> MN"),
        form("m1 m1 -> m1", 2),
        form("1n 1n -> 1n", 2),
        form("11 m1 -> m1", 4, _typed_quotient, when=lambda term: not term.args[0].free),
        form("11 1n -> 1n", 4, _typed_quotient, when=lambda term: not term.args[0].free),
        form("MN PQ -> MN", 4, misfit=_BY_ARRAY),
    ),
    "power": forms(
        "a power or an inverse of a matrix",
        form("11 11 -> 11", 0.5, when=_inverts_capital),
        form("11 11 -> 11"),
        Form(["m1", "11"], "m1", 1, when=_squares_bold, rival=_SQUARED_LENGTH, is_open=True),
        form("m1 11 -> m1", 2.5),
        form("1n 11 -> 1n", 2.5),
        form("mn 11 -> mn", 0, _power_of_function, when=_is_of_function),
        form("nn 11 -> nn", 2.5, _matrix_power, when=_has_free_exponent),
        form("nn 11 -> nn", 0, _matrix_power),
        form("MN PQ -> MN", 4, misfit="an exponent is not a number"),
    ),
    "apply": forms(
        "a function",
        form("11 -> 11"),
        form("11 11 -> 11"),
        form("mn -> mn", 1.3, _function_of_matrix),
        form("mn 11 -> mn", 1.3),
        form("MN -> MN", 1.3, when=lambda term: term.name == "sqrt"),
        form("MN -> MN", 0.3),
        form("MN 11 -> MN", 0.3),
        form("MN PQ -> MN", 4, misfit="an argument is not a number"),
    ),
}
