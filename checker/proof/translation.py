"""A typed term to its normal form. The rules mirror those of `numeric.evaluator`, operator by operator."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce

from checker.operators import OPERATORS
from checker.proof import chance, domains
from checker.proof.binding import binder, fresh
from checker.proof.derivatives import slope_at_zero
from checker.proof.elementary import applied, exceeds_zero, pi, power, product_over
from checker.proof.linear import Run, by_rule
from checker.proof.matrices import Array, as_argument, entrywise, named_array, scalar, times
from checker.proof.polynomial import NO_TAGS, ONE, ZERO, Atom, Poly, atom, constant, multiplied, total
from checker.proof.rational import full_sign, presume, quotient, raised, tidy
from checker.proof.scope import Place, Scope, Shift
from checker.proof.signs import NONNEGATIVE, NONZERO, POSITIVE, within
from checker.proof.sums import delta, sum_over
from checker.proof.workspace import GiveUp, spend
from checker.terms.term import INFINITY, Term, integer, make, neg


class Translator:
    def __init__(self, redrawn: tuple[str, ...] = (), remainders: Callable[[], Poly] | None = None) -> None:
        """Each `redrawn` name stands for a second, unrelated value. `remainders` gives each `O` its scale."""
        self.redrawn, self.remainders, self.root = redrawn, remainders, Scope()

    def __call__(self, term: Term, scope: Scope | None = None) -> Array:
        scope = scope or self.root
        while scope.parent is not None and scope.names.isdisjoint(term.free):
            scope = scope.parent
        # Two remainders that are written alike are not equal.
        if term not in scope.cache or "remainder" in term.ops:
            spend(1)
            rule = _RULES.get(term.op)
            if rule is None:
                raise GiveUp(f"the operator `{term.op}` has no normal form")
            scope.cache[term] = rule(self, term, scope)
        return scope.cache[term]

    def values(self, terms: tuple[Term, ...], scope: Scope) -> tuple[Poly, ...]:
        return tuple(self(term, scope).value for term in terms)

    def place(self, term: Term, scope: Scope) -> Place:
        return Place(term.name, self.values(term.args[1:] if term.op == "pick" else term.indices, scope))

    def label(self, term: Term) -> str:
        return f"{term.name} again" if term.name in self.redrawn else term.name

    def end(self, term: Term, scope: Scope) -> Poly:
        """Infinity may be an end, but takes no part in arithmetic."""
        if term.op == "neg":
            return -self.end(term.args[0], scope)
        infinite = [arg for arg in term.args if "infinity" in arg.ops]
        if term.op == "add" and infinite in ([INFINITY], [neg(INFINITY)]):
            return self.end(infinite[0], scope)
        return (
            atom("infinity", tags=frozenset({"positive"})).poly
            if term.op == "infinity"
            else self(term, scope).value
        )

    def domain(self, term: Term, scope: Scope) -> Atom:
        if term.op == "nothing":
            return domains.anything()
        if term.op not in ("range", "interval", "values", "points"):
            raise GiveUp(f"the domain `{term.op}` has no normal form")
        return atom(term.op, *(self.end(arg, scope) for arg in term.args), name=term.name)

    def body(self, term: Term, scope: Scope) -> Callable[[Poly], Array]:
        """A binder's body, as a function of its variable."""
        variable = term.args[0]
        place, shape = self.place(variable, scope), self.values(variable.args[:2], scope)
        return lambda value: self(term.args[2], scope.binding(place, named_array(value, *shape)))

    def body_shape(self, term: Term, scope: Scope, domain: Atom) -> tuple[Poly, Poly]:
        dummy = fresh(domain)
        rows, columns = self.body(term, scope)(dummy.poly).shape
        if dummy in rows.free | columns.free:
            raise GiveUp("a shape depends on a bound variable")
        return rows, columns

    def cell(self, term: Term, scope: Scope) -> Atom:
        values = self.domain(term.args[0], scope).poly
        return atom("cell", values, *self.values(term.args[1:], scope), name=term.name, tags=term.tags)

    def assignments(self, items: tuple[Term, ...], scope: Scope) -> list[Atom]:
        found = []
        for item in items:
            if item.op == "takes":
                value = as_argument(self(item.args[1], scope))
                found.append(chance.argument(self.cell(item.args[0], scope).poly, value))
            elif item.op == "each":
                place, domain = self.place(item.args[0], scope), self.domain(item.args[1], scope)
                listed, dummy = domains.members(domain), fresh(domain)
                for index in [dummy.poly] if listed is None else listed:
                    inner = self.assignments(
                        item.args[2:], scope.binding(place, named_array(index, ONE, ONE))
                    )
                    found += [binder("each", [dummy], one.poly) for one in inner] if listed is None else inner
            else:
                raise GiveUp("an event is not a list of values")
        return found


Rule = Callable[[Translator, Term, Scope], Array]


def _number(translate: Translator, term: Term, scope: Scope) -> Array:
    if term.tags:
        raise GiveUp("it holds to the digits printed")
    return scalar(lambda: constant(Fraction(term.name)))


def _variable(translate: Translator, term: Term, scope: Scope) -> Array:
    place = translate.place(term, scope)
    value = scope.bound(place)
    if value is None:
        shape = translate.values(term.args[:2], scope)
        tags = frozenset(tag for tag in term.tags if not tag.startswith("rank:"))
        owner = atom("variable", *shape, *place.indices, name=translate.label(term), tags=tags)
        value = named_array(owner.poly, *shape)
    return scope.shifted(place, value)


def _drawn(translate: Translator, owner: Atom, values: Term, scope: Scope) -> Array:
    shape = translate.values(values.args, scope) if values.op == "points" else (ONE, ONE)
    return named_array(owner.poly, *shape)


def _pick(translate: Translator, term: Term, scope: Scope) -> Array:
    place, domain = translate.place(term, scope), translate.domain(term.args[0], scope)
    tags = frozenset({"binary"}) if domain.kind == "values" and set(domain.args) == {ZERO, ONE} else NO_TAGS
    owner = atom("pick", domain.poly, *place.indices, name=translate.label(term), tags=tags)
    return scope.bound(place) or _drawn(translate, owner, term.args[0], scope)


def _named(translate: Translator, term: Term, scope: Scope) -> Array:
    return scope.shifted(translate.place(term, scope), translate(term.args[0], scope))


def _function(translate: Translator, term: Term, scope: Scope) -> Array:
    def entry(row: Poly, column: Poly) -> Poly:
        values = [row, column, *(as_argument(translate(arg, scope)) for arg in term.args[2:])]
        return chance.function(translate.label(term), chance.numbered(values), is_positive)

    is_positive = "positive" in term.tags
    if term.name == "#measure" and len(term.args) == 5:
        # The weights of an integral are negative if it runs backwards.
        low, high = translate.values(term.args[3:], scope)
        is_positive = full_sign(high - low) == POSITIVE
    rows, columns = translate.values(term.args[:2], scope)
    return Array(rows, columns, entry)


def _entrywise(function: Callable[..., Poly]) -> Rule:
    return lambda translate, term, scope: entrywise(function, *(translate(arg, scope) for arg in term.args))


def _registered(translate: Translator, term: Term, scope: Scope) -> Array:
    def operand(arg: Term) -> Array | Run:
        if arg.op != "each":
            return translate(arg, scope)
        domain = translate.domain(arg.args[1], scope)
        return Run(domain, translate.body_shape(arg, scope, domain), translate.body(arg, scope))

    return by_rule(term.op, *map(operand, term.args))


def _mul(translate: Translator, term: Term, scope: Scope) -> Array:
    factors = [translate(arg, scope) for arg in term.args]
    return reduce(times, factors).made_by("mul", factors)


def _power(translate: Translator, term: Term, scope: Scope) -> Array:
    base, exponent = term.args
    if base.op == "norm" and base.name == "2" and integer(exponent) == 2:
        return translate(make("total", make("hadamard", *base.args, *base.args)), scope)

    def checked(base: Poly, exponent: Poly) -> Poly:
        if (fixed := exponent.number) is not None and fixed.denominator > 1:
            if fixed.denominator % 2 and not within(full_sign(base), NONNEGATIVE):
                raise GiveUp("it takes an odd root of what may be negative")
            presume(base, NONNEGATIVE)
        return power(presume(base, NONZERO) if fixed is not None and fixed < 0 else base, exponent)

    return entrywise(checked, translate(base, scope), translate(exponent, scope))


def _sum(translate: Translator, term: Term, scope: Scope) -> Array:
    domain, body = translate.domain(term.args[1], scope), translate.body(term, scope)
    shape = translate.body_shape(term, scope, domain)
    return Array(*shape, lambda row, column: sum_over(domain, lambda value: body(value).at(row, column)))


def _product(translate: Translator, term: Term, scope: Scope) -> Array:
    domain, body = translate.domain(term.args[1], scope), translate.body(term, scope)
    if (listed := domains.members(domain)) is not None:
        return reduce(times, map(body, listed), scalar(lambda: ONE))
    if not domains.is_finite(domain):
        raise GiveUp("it has an infinite product")
    dummy = fresh(domain)
    return scalar(lambda: product_over(dummy, body(dummy.poly).value))


def _opaque_binder(translate: Translator, term: Term, scope: Scope) -> Array:
    if term.op == "limit":
        domain = atom("near", translate.end(term.args[1], scope), name=term.name)
    else:
        domain = translate.domain(term.args[1], scope)
    dummy, body = fresh(domain), translate.body(term, scope)
    return scalar(lambda: binder(term.op, [dummy], tidy(body(dummy.poly).value)).poly)


def _let(translate: Translator, term: Term, scope: Scope) -> Array:
    variable, value, body = term.args
    return translate(body, scope.binding(translate.place(variable, scope), translate(value, scope)))


def _slope(translate: Translator, term: Term, scope: Scope) -> Array:
    variable, point, body = term.args
    step = fresh(domains.anything("step"))
    moved = entrywise(lambda value: value + step.poly, translate(point, scope))
    result = translate(body, scope.binding(translate.place(variable, scope), moved))
    return entrywise(lambda value: slope_at_zero(value, step), result)


def _derivative(translate: Translator, term: Term, scope: Scope) -> Array:
    variable, body = term.args
    along, value = translate(variable, scope), translate(body, scope)

    def shift(part: Term, row: Poly, column: Poly, step: Atom) -> Shift:
        if part.op == "variable" or part.op in ("named", "pick") and translate(part, scope).is_scalar:
            return Shift(translate.place(part, scope), row, column, step)
        if part.op == "transpose":
            return shift(part.args[0], column, row, step)
        if part.op not in ("row_of", "entry"):
            raise GiveUp("it differentiates by something that is not a variable")
        first, *second = translate.values(part.args[1:], scope)
        if part.op == "row_of" or second:
            return shift(part.args[0], first, second[0] if second else column, step)
        is_column = translate(part.args[0], scope).columns == ONE
        return shift(part.args[0], *((first, ONE) if is_column else (ONE, first)), step)

    def slope(row: Poly, column: Poly, entry: Callable[[Array], Poly]) -> Poly:
        step = fresh(domains.anything("step"))
        return slope_at_zero(entry(translate(body, scope.shifting(shift(variable, row, column, step)))), step)

    if along.is_scalar:
        return Array(*value.shape, lambda i, j: slope(ONE, ONE, lambda moved: moved.at(i, j)))
    if value.is_scalar:
        return Array(*along.shape, lambda i, j: slope(i, j, lambda moved: moved.value))
    if ONE not in along.shape or ONE not in value.shape:
        raise GiveUp("a derivative has more than two axes")
    is_column = along.columns == ONE
    return Array(
        value.rows * value.columns,
        along.rows * along.columns,
        lambda i, j: slope(*((j, ONE) if is_column else (ONE, j)), lambda moved: moved.along(i)),
    )


_TESTS: dict[str, Callable[[Poly, Poly], Poly]] = {
    "=": delta,
    "!=": lambda a, b: ONE - delta(a, b),
    ">": lambda a, b: exceeds_zero(a - b),
    "<": lambda a, b: exceeds_zero(b - a),
    ">=": lambda a, b: ONE - exceeds_zero(b - a),
    "<=": lambda a, b: ONE - exceeds_zero(a - b),
}


def _compare(translate: Translator, term: Term, scope: Scope) -> Array:
    return scalar(lambda: _TESTS[term.name](*translate.values(term.args, scope)))


def _member(translate: Translator, term: Term, scope: Scope) -> Array:
    values = [as_argument(translate(arg, scope)) for arg in term.args]
    return scalar(lambda: atom("member", *values, name=term.name, tags=frozenset({"binary"})).poly)


def _first_case(*parts: Poly) -> Poly:
    """Where no test holds the step says nothing, so the last case may take those values too."""
    value, test, *rest = parts
    return test * value + (ONE - test) * _first_case(*rest) if rest else value


def _probability(translate: Translator, term: Term, scope: Scope) -> Array:
    def value() -> Poly:
        outcome, given = (translate.assignments(event.args, scope) for event in term.args[:2])
        parameters = chance.numbered([as_argument(translate(arg, scope)) for arg in term.args[2:]])
        return chance.probability(term.name, outcome, given, parameters)

    return scalar(value)


def _outcome(translate: Translator, term: Term, scope: Scope) -> Array:
    if term.name not in scope.worlds:
        raise GiveUp("a random variable stands outside every expectation")
    if term.args[1:]:
        cell, variance = translate.cell(term.args[0], scope), translate(term.args[1], scope)
        world, higher = scope.worlds[term.name], translate.values(term.args[2:], scope)
        return Array(variance.rows, ONE, lambda row, _: chance.noise(cell, world, row, variance, higher))
    owner = chance.outcome(translate.cell(term.args[0], scope), scope.worlds[term.name])
    return _drawn(translate, owner, term.args[0].args[0], scope)


def _expect(translate: Translator, term: Term, scope: Scope) -> Array:
    body, condition, *cells = term.args
    world = fresh(domains.anything("world"))
    inner = scope.within([cell.name for cell in cells], world)
    tests = tuple(test for test in condition.args if test.op not in ("takes", "each"))

    def mean(value: Poly) -> Poly:
        given = translate.assignments(tuple(item for item in condition.args if item not in tests), scope)
        happens = multiplied(translate.values(tests, inner))
        return quotient(*(chance.expectation(world, part, given) for part in (value * happens, happens)))

    return entrywise(mean, translate(body, inner))


def _remainder(translate: Translator, term: Term, scope: Scope) -> Array:
    if (scale := translate.remainders) is None:
        raise GiveUp("it has a remainder of unknown size")
    return entrywise(lambda value: value * scale(), translate(term.args[0], scope))


_RULES: dict[str, Rule] = {
    "number": _number,
    "pi": lambda *_: scalar(pi),
    "variable": _variable,
    "named": _named,
    "pick": _pick,
    "function": _function,
    "add": _entrywise(lambda *parts: total(parts)),
    "neg": _entrywise(Poly.__neg__),
    "div": _entrywise(lambda above, below: above * raised(presume(below, NONZERO), -1)),
    "mul": _mul,
    "power": _power,
    "apply": lambda translate, term, scope: _entrywise(partial(applied, term.name))(translate, term, scope),
    **dict.fromkeys(("sum", "integral"), _sum),
    **dict.fromkeys(("limit", "maximum", "minimum"), _opaque_binder),
    "product": _product,
    "let": _let,
    "slope": _slope,
    "derivative": _derivative,
    "compare": _compare,
    "member": _member,
    **dict.fromkeys(("and", "indicator"), _entrywise(lambda *parts: multiplied(parts))),
    "or": _entrywise(lambda *tests: ONE - multiplied(ONE - test for test in tests)),
    "not": _entrywise(lambda test: ONE - test),
    "cases": _entrywise(_first_case),
    "probability": _probability,
    "outcome": _outcome,
    "expect": _expect,
    "remainder": _remainder,
    **{name: _registered for name, entry in OPERATORS.items() if entry.proof},
}
