"""Typing the operators that bind a variable, and derivatives."""

from typing import TYPE_CHECKING

from checker.context.facts import key_of
from checker.meaning import linear
from checker.meaning.dimensions import SCALAR
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.transforms import TRANSFORM
from checker.meaning.variables import Typed
from checker.operators.derivatives import DERIVATIVE
from checker.terms.term import INFINITY, NOTHING, ONE, ZERO, Term, add, find, integer, make, mul, neg, rewrite

if TYPE_CHECKING:
    from checker.meaning.typer import Typer

_REAL_LINE = make("interval", neg(INFINITY), INFINITY)
# Stands for an infinite limit in the weights of an integral. No author can write it.
_FAR_END = make("variable", ONE, ONE, name="#infinity", tags=frozenset({"positive"}))


def bound(typer: "Typer", term: Term) -> Typed:
    variable, domain, body = term.args
    if variable.op != "symbol":
        raise Unreadable("a sum or an optimum over a compound variable")
    op, dimensions, variables = term.op, typer.dimensions, typer.variables
    weighted = False
    if op == "integral":
        op, domain, weighted = _integration(typer, term)
    shape = variables.shape(variable)
    outer, random = typer.scope, typer.random
    typer.scope = {known: values for known, values in outer.items() if known is not variable}
    if domain is NOTHING:
        counts = key_of(variable) in variables.counters or op in ("each", "mean")
        values = dimensions.axis() if counts else variables.values_of(variable)
        if op in ("maximum", "minimum", "argmax", "argmin") and not counts:
            typed_domain = NOTHING
        else:
            dimensions[values].summed = True
            dimensions[values].shape = known = dimensions[values].shape or shape
            linear.agree(typer, known, shape, f"the uses of `{variable.name}`")
            typed_domain = make("domain", name=str(values))
        if counts:
            dimensions.wish(values, dimensions.named(("index", key_of(variable))))
    else:
        typer.scope = outer
        typed_domain, at_shape = typer.value(domain)
        values = _values(typer, domain, typed_domain)
        if op in ("let", "slope", "limit") and domain is ZERO:
            typed_domain = linear.filled(typer, "zeros", shape)
        else:
            linear.agree(typer, shape, at_shape, "a function's argument")
        if op == "limit" and shape != SCALAR:
            raise Unreadable("a limit in a vector or a matrix")
    typer.scope, typer.random = outer | {variable: values}, random - {variable.name}
    typed_variable, _ = variables.plain(variable)
    typed_body, body_shape = typer.visit(body) if op == "each" else typer.value(body)
    typer.scope, typer.random = outer, random
    if weighted:
        ends = [
            typer.scalar(end, "a limit of integration")
            for end in term.args[1].args
            if term.args[1] is not _REAL_LINE
        ]
        labels = [rewrite(end, {INFINITY: _FAR_END}.get) for end in ends]
        weight = make(
            "function", ONE, ONE, typed_variable, *labels, name="#measure", tags=frozenset({"positive"})
        )
        typed_body = mul(weight, typed_body)
    if op == "mean":
        total = make("sum", typed_variable, typed_domain, typed_body)
        return make("div", total, dimensions.term(values)), body_shape
    if op in ("maximum", "minimum") and body_shape != SCALAR:
        raise Unreadable("the largest or smallest of several arrays")
    if op == "product" and body_shape != SCALAR:
        dimensions.require(*body_shape, "a product")
    typed = make(
        op, typed_variable, typed_domain, typed_body, name="" if term.tags == TRANSFORM else term.name
    )
    if op in ("sum", "product") and body_shape != SCALAR and _may_be_empty(domain):
        # With no terms it is a number, which must not lose the shape.
        side = dimensions.term(body_shape[0])
        zeros = linear.filled(typer, "zeros", body_shape)
        typed = add(zeros, typed) if op == "sum" else mul(make("identity", side), typed)
    return typed, shape if op.startswith("arg") else body_shape


def _may_be_empty(domain: Term) -> bool:
    low, high = domain.args if domain.op == "range" else (ONE, ONE)
    return (
        low not in (ZERO, ONE)
        and high is not INFINITY
        or (integer(high) or 0) < 0
        or high is ZERO
        or bool(high.args)
        and high.op != "symbol"
    )


def _values(typer: "Typer", domain: Term, typed: Term) -> int:
    dimensions = typer.dimensions
    is_open = domain.free.isdisjoint(known.name for known in typer.scope) and "infinity" not in domain.ops
    if domain.op == "range" and is_open and domain.args[0] is ONE and "named" not in domain.ops:
        return dimensions.sized(domain.args[1]) if domain.args[1] is not ONE else dimensions.axis()
    if domain.op in ("range", "values") and is_open:
        return dimensions.fresh(span=typed, counts=True)
    return dimensions.fresh(counts=domain.op == "range")


def _integration(typer: "Typer", term: Term) -> tuple[str, Term, bool]:
    """The operator and domain that stand for an integral, and whether to weight it.

    Against an abstract density it is a sum over the variable's values. Otherwise it is a weighted sum,
    which obeys every rule that holds for all measures, unless the plan is to compute it.
    """
    variable, domain, body = term.args
    abstract = any(variable.name in part.free for part in find("probability", body))
    limits = {part.args[1] for part in find("integral", *typer.terms) if part.args[0] is variable} - {NOTHING}
    if abstract and not domain.free and len(limits) <= 1:
        return "sum", NOTHING, False
    if (
        (typer.plan.explicit or term.tags == TRANSFORM)
        and not abstract
        and typer.variables.shape(variable) == SCALAR
    ):
        supports = [
            part.args[2] for part in find("density", body) if part.args[0] is variable and part.args[2:]
        ]
        return "integral", [*supports, _REAL_LINE][0] if domain is NOTHING else domain, False
    if not domain.free.isdisjoint(typer.varying):
        raise Unreadable("an integral whose limits are differentiated")
    return "sum", NOTHING, True


def derivative(typer: "Typer", term: Term) -> Typed:
    raw_variable, raw_body = term.args
    body = typer.value(raw_body)
    is_number = typer.variables.shape(raw_variable) == SCALAR
    if is_number and _has_only_entries(raw_body, raw_variable) and typer.decide("fonts", False):
        raise Unreadable("a derivative by a vector that is read as a number")
    entry = typer.variables.whole(raw_variable, varied=True)
    if entry is None and _has_only_whole(raw_body, raw_variable):
        raise Unreadable("a derivative by one entry of what is read as a number")
    variable = entry or typer.variables.plain(raw_variable)
    return linear.fitted(typer, term, DERIVATIVE, [variable, body])


def _has_only_entries(body: Term, whole: Term) -> bool:
    uses = [part for part in find("symbol", body) if part.name == whole.name]
    return bool(uses) and not whole.args and whole not in uses


def _has_only_whole(body: Term, entry: Term) -> bool:
    uses = [part for part in (*find("symbol", body), *find("named", body)) if part.name == entry.name]
    return bool(uses) and bool(entry.args) and not any(use.indices for use in uses)
