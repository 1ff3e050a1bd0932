"""Densities tied to their laws: where they are zero, and what they are after a change of variables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from checker.context.facts import Origin
from checker.meaning.chance import events
from checker.meaning.chance.averaging import Unfold
from checker.meaning.chance.lookup import Laws
from checker.meaning.chance.moments import of_one_normal
from checker.meaning.factors import factors_of
from checker.meaning.plan import Plan
from checker.meaning.reading.expectations import AVERAGE
from checker.meaning.reading.probability import cell
from checker.terms.substitution import substitute
from checker.terms.term import (
    INFINITY,
    NOTHING,
    ONE,
    TRUE,
    TWO,
    ZERO,
    Term,
    add,
    apply,
    find,
    integer,
    make,
    mul,
    neg,
    rewrite,
    sub,
    symbol,
)

LINE = make("interval", neg(INFINITY), INFINITY)
_INVERSES = {"exp": "log", "log": "exp", "sigmoid": "logit", "logit": "sigmoid"}


def _own_support(total: Term) -> Term | None:
    """The factor of a sum or an integral that is a density of its variable, if its support is known."""
    own = (
        f
        for f in factors_of(total.args[2])
        if f.op == "density" and f.args[0] is total.args[0] and f.args[2:]
    )
    return next(own, None)


def on_supports(terms: Sequence[Term], strictly: bool) -> list[Term]:
    """A sum or an integral runs over the support of its density. Elsewhere a point is taken to lie in it."""
    if not any("density" in term.ops for term in terms):
        return list(terms)
    unlimited = [t for t in (*find("sum", *terms), *find("integral", *terms)) if t.args[1] is NOTHING]
    supports = {total.args[0]: own.args[2] for total in unlimited if (own := _own_support(total))}

    def visit(root: Term, moving: frozenset[str]) -> Term:
        def rule(term: Term) -> Term | None:
            if term.op == "density" and term.args[2:] and term.args[2].op == "interval":
                point, formula, support = term.args
                if support is not LINE and (strictly or not point.free or not moving.isdisjoint(point.free)):
                    return make("cases", formula, _inside(point, support), ZERO, TRUE)
            if (
                term.op == "density"
                and term.args[2:]
                and term.args[2].op == "range"
                and not term.args[0].free
            ):
                return ZERO if _is_outside(*term.args[::2]) else None
            if term.op not in ("sum", "integral"):
                return None
            (variable, domain, body), own = term.args, _own_support(term)
            if own:
                body = rewrite(body, {own: own.args[1]}.get)
            body = visit(body, moving | {variable.name} if term.op == "integral" and not own else moving)
            span = own.args[2] if own else None if "probability" in body.ops else supports.get(variable)
            if span and domain is NOTHING:
                return make("integral" if span.op == "interval" else "sum", variable, span, body)
            if own and span and domain.op == span.op == "interval":
                is_beyond = domain.args[0] is span.args[1] or domain.args[1] is span.args[0]
                domain = domain.with_args(
                    events.clamped(end, span, strictly or is_beyond) for end in domain.args
                )
            return term.with_args([variable, domain, body])

        return rewrite(root, rule)

    return [visit(term, frozenset()) for term in terms]


def _is_outside(point: Term, support: Term) -> bool:
    at, low, high = map(integer, (point, *support.args))
    return at is not None and (low is not None and at < low or high is not None and at > high)


def _inside(point: Term, support: Term) -> Term:
    low, high = support.args
    tests = [make("compare", *pair, name="<=") for pair in ((low, point), (point, high))]
    return make("and", *(test for test in tests if "infinity" not in test.ops))


def under_normal(total: Term, plan: Plan) -> Term | None:
    """An average, or an integral over all values, whose weight is a normal density."""
    variable, domain, body = total.args
    factors = [f.args[1] if f.op == "density" else f for f in factors_of(body)]
    if total.tags == AVERAGE and plan.explicit and "probability" not in factors[0].ops:
        return make("integral", *total.args)
    normals = [f for f in factors if f.op == "normal" and f.args[0] is variable]
    if (
        plan.explicit
        or not normals
        or domain not in (NOTHING, LINE)
        or total.tags == AVERAGE
        and factors[0] is not normals[0]
    ):
        return None
    factors.remove(normals[0])
    mean, variance = normals[0].args[1:]
    if variable.name in mean.free | variance.free:
        return None
    rest = of_one_normal(variable, mean, variance, mul(*factors))
    return rest if total.tags == AVERAGE or "cholesky" not in rest.ops else None


@dataclass
class Densities:
    laws: Laws
    unfold: Unfold
    used: list[Origin]

    def of(self, probability: Term) -> Term | None:
        """What `p_X(x)` is, where `X` has a law or is a function of a variable that has one."""
        outcome, given = probability.args[:2]
        if len(outcome.args) != 1 or outcome.args[0].op != "takes" or probability.name != "p":
            return None
        target, value = outcome.args[0].args
        use = self.laws.with_cell(target.name, target.args)
        law = (
            use
            and (self.laws.of(use, conditional=True) if given is not TRUE else None)
            or use
            and self.laws.of(use)
        )
        if law and law.instance:
            stated = {cell(part): part for part in find("symbol", *law.parameters)}
            conditions = {item.args[0]: item.args[1] for item in given.args if item.op == "takes"}
            is_met = len(conditions) == len(given.args) and conditions.keys() <= stated.keys()
            if not is_met or not {cell(one) for one in law.given} <= conditions.keys():
                return None
            if any(
                part.op != "symbol" or cell(part) not in stated or stated[cell(part)] is not part
                for part in probability.args[2:]
            ):
                return None
            self.used.append(law.origin)
            values = {
                stated[one]: at for one, at in conditions.items() if stated[one] not in find("symbol", at)
            }
            written = tuple(substitute(one, values) for one in law.instance.written)
            return replace(law.instance, written=written).density_at(value)
        return self.transformed(target, value) if given is TRUE and not law else None

    def transformed(self, target: Term, value: Term) -> Term | None:
        image = self.unfold([symbol(target.name[1:].upper(), *target.args)])[0]
        uses = [part for part in find("symbol", image) if self.laws.of(part)]
        law = self.laws.of(uses[0]) if image.op == "named" and len(uses) == 1 else None
        if law is None or law.instance is None or law.is_discrete or self.laws.is_vector_use(uses[0]):
            return None
        point = symbol("#image")
        roots = _solutions(image, point, uses[0].name)
        if not roots or roots[1:] and law.instance.support is not LINE:
            return None
        self.used.append(law.origin)
        parts = [
            mul(law.instance.density_at(root), apply("abs", make("derivative", point, root, name="partial")))
            for root in roots
        ]
        return make("let", point, value, add(*parts))


def _solutions(expression: Term, value: Term, name: str) -> list[Term]:
    """The values of the name at which the expression has this one. Empty unless it stands there just once."""
    op, args = expression.op, expression.args
    if op == "symbol":
        return [value]
    inner = [arg for arg in args if name in arg.free]
    others = [arg for arg in args if name not in arg.free]
    if len(inner) != 1:
        return []
    options: list[Term] = []
    if op in ("named", "neg", "add", "mul"):
        undone = {"neg": neg(value), "add": sub(value, add(*others)), "mul": make("div", value, mul(*others))}
        options = [undone.get(op, value)]
    elif op == "div":
        options = [mul(value, others[0]) if inner[0] is args[0] else make("div", others[0], value)]
    elif op == "apply" and expression.name in _INVERSES:
        options = [apply(_INVERSES[expression.name], value)]
    elif op == "apply" and expression.name == "sqrt":
        options = [make("power", value, TWO)]
    elif op == "bars":
        options = [value, neg(value)]
    elif op == "power" and (power := integer(args[1])) in (-1, 2):
        options = (
            [make("div", ONE, value)] if power == -1 else [apply("sqrt", value), neg(apply("sqrt", value))]
        )
    return [root for option in options for root in _solutions(inner[0], option, name)]
