"""A density that is integrated up to a point, or a chance that is differentiated by its threshold."""

from checker.meaning.chance.lookup import Laws
from checker.meaning.chance.moments import replaced
from checker.meaning.factors import factors_of
from checker.meaning.reading.numerals import constant
from checker.terms.names import cell_name, is_capital
from checker.terms.substitution import substitute
from checker.terms.term import (
    INFINITY,
    NOTHING,
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    find,
    make,
    mul,
    rewrite,
    sub,
    symbol,
)


def own_density(total: Term) -> Term | None:
    body = total.args[2]
    while body.op == "neg" or body.op == "derivative" and body.args[0] is not total.args[0]:
        body = body.args[-1]
    for factor in factors_of(body):
        items = factor.args[0].args if factor.op == "probability" else ()
        if len(items) == 1 and items[0].op == "takes" and items[0].args[1] is total.args[0]:
            return factor
    return None


def _partial(terms: list[Term]) -> list[Term]:
    totals = [part for part in find("integral", *terms) if own_density(part)]
    ends = {end for part in totals for end in part.args[1].args if "infinity" not in end.ops}
    # Fixed limits are those of the support, unless the step cuts it at one figure among its values.
    figure = constant(next(iter(ends))) if len(ends) == 1 else None
    is_cut = len({part.args[1] for part in totals}) > 1 or any("compare" in term.ops for term in terms)
    has_figure = is_cut and figure is not None and abs(figure) <= 1
    return [
        part for part in totals if part.args[1].free or has_figure and not ends.isdisjoint(part.args[1].args)
    ]


def _inwards(term: Term) -> Term | None:
    """Leibniz's rule, for a derivative by what the limits of such an integral depend on."""
    if term.op != "derivative" or not _partial([term]):
        return None
    variable, inner = term.args[0], rewrite(term.args[1], _inwards)

    def slope(body: Term) -> Term:
        moving = [arg for arg in body.args if variable.name in arg.free]
        if (
            body.op == "neg"
            or body.op == "add"
            and "integral" in body.ops
            or body.op == "mul"
            and len(moving) == 1
        ):
            return body.with_args(
                slope(arg) if arg in moving or body.op != "mul" else arg for arg in body.args
            )
        if body.op != "integral" or variable.name not in body.args[1].free or body.args[0] is variable:
            return make("derivative", variable, body, name=term.name)
        point, span, integrand = body.args
        low, high = (
            mul(substitute(integrand, {point: end}), slope(end)) if variable.name in end.free else ZERO
            for end in span.args
        )
        return add(body.with_args([point, span, slope(integrand)]), sub(high, low))

    return slope(inner)


def with_tails(terms: list[Term], laws: Laws) -> list[Term]:
    partial = _partial(terms)
    if any(part.args[2] is not own_density(part) for part in partial):
        terms = [rewrite(term, _inwards) for term in terms]
        partial = _partial(terms)
    slopes = [
        part for part in find("derivative", *terms) if "compare" in part.ops and "probability" in part.ops
    ]
    is_smooth = slopes or any(
        part.args[0].name in total.args[1].free
        for part in find("derivative", *terms)
        for total in _partial([part])
    )
    if not partial and not slopes:
        return terms

    def primitive(name: str, at: Term) -> Term:
        if "infinity" in at.ops:
            return ONE if at is INFINITY else ZERO
        return make("call", rewrite(at, smooth), name=f"#F{name}")

    def smooth(term: Term) -> Term | None:
        """For a continuous variable, all is in terms of its distribution function."""
        if term in partial and (density := own_density(term)) is term.args[2] and density.args[1:] == (TRUE,):
            name = density.args[0].args[0].args[0].name + density.name
            return sub(*(primitive(name, end) for end in term.args[1].args[::-1]))
        if term.op != "probability" or term.args[1:] != (TRUE,) or len(term.args[0].args) != 1:
            return None
        (item,) = term.args[0].args
        if item.op == "takes" and not item.args[0].args and not laws.with_cell(item.args[0].name, ()):
            point = symbol("#point")
            return make("slope", point, item.args[1], primitive(item.args[0].name + term.name, point))
        variable = item.args[0] if item.op == "compare" and item.name[0] in "<>" else ZERO
        if variable.op != "symbol" or variable.args or laws.of(variable) or not is_capital(variable.name):
            return None
        below = primitive(cell_name(variable.name) + term.name, item.args[1])
        return below if item.name[0] == "<" else sub(ONE, below)

    def cut(term: Term) -> Term | None:
        if term not in partial:
            return None
        variable, span, body = term.args
        point = symbol(f"#{variable.name}")
        ends = [
            (ONE if end is INFINITY else ZERO)
            if "infinity" in end.ops
            else make("indicator", make("compare", point, end, name="<="))
            for end in span.args
        ]
        body = replaced(rewrite(body, cut), {variable.name}, lambda use: point)
        return make("sum", point, NOTHING, mul(sub(ends[1], ends[0]), body))

    return [rewrite(term, smooth if is_smooth else cut) for term in terms]
