"""Raw terms to typed ones: every variable gets its shape, and every operator its one meaning."""

from collections.abc import Callable, Sequence

from checker.context.facts import Facts, Origin, key_of
from checker.findings import Remark
from checker.meaning import binders, linear
from checker.meaning.chance import cells
from checker.meaning.complex_names import ComplexNames, complex_names
from checker.meaning.dimensions import SCALAR, Dimensions, KindError
from checker.meaning.kinds import Kinds
from checker.meaning.plan import Plan
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.reading.probability import cell
from checker.meaning.traits import Traits
from checker.meaning.variables import Typed, Variables
from checker.operators import SHAPES
from checker.operators.complex_numbers import ON_COMPLEX
from checker.terms.names import unbolded
from checker.terms.term import BINDERS, ZERO, Term, find, has_any, integer, make, rewrite, symbol

_CONSTANTS = frozenset({"number", "pi", "infinity", "dimension"})
_LIST = "a list where a value belongs"
_TRUTHS = ("and", "or", "not", "indicator", "member")
# These bring in no size of their own, so each use of them is typed alike.
_REPEATABLE = frozenset(
    {"symbol", "number", "pi", "named", "call", "add", "neg", "mul", "div", "power", "apply"}
    | {"transpose", "trace", "det", "bars", "norm", "hadamard", "probability", "and", "takes", "cell"}
)
_TAKE_LISTS = ("row", "column", "tuple")
_UNREAD = {"objective": "a maximum or minimum that does not name its variable"}


class Typer:
    def __init__(
        self,
        terms: Sequence[Term],
        facts: Facts,
        plan: Plan,
        kinds: Kinds,
        decide: Callable[[str, bool], bool],
        stated: bool,
    ) -> None:
        self.facts, self.plan, self.kinds, self.decide, self.stated = facts, plan, kinds, decide, stated
        self.terms = terms
        self.complex = complex_names(terms, facts) if _mention_complex(terms, facts) else frozenset[str]()
        self.dimensions = Dimensions()
        self.traits = Traits(terms, facts, plan)
        self.used: list[Origin] = self.traits.used
        self.warnings: dict[Remark, None] = {}
        # Each bound variable, with the dimension of its values.
        self.scope: dict[Term, int] = {}
        # The names that the enclosing expectations average over.
        self.random: frozenset[str] = frozenset()
        self.varying = {part.args[0].name for part in find("derivative", *terms)}
        self.known: dict[object, Typed] = {}
        self.variables = Variables(self, terms)
        self.chance = cells.Cells(self)

    @property
    def has_operators(self) -> bool:
        return any(self.facts.has(key, "operator") for key in self.kinds)

    def resolved(self, term: Term) -> Term:
        return self.variables.resolve(term)

    def value(self, term: Term) -> Typed:
        typed = self.visit(term)
        if typed[0].op == "each":
            raise Unreadable(_LIST)
        return typed

    def scalar(self, term: Term, what: str) -> Term:
        typed, shape = self.value(term)
        if shape != SCALAR:
            raise KindError(f"{what} is not a number")
        return typed

    def as_named(self, term: Term, value: Term) -> Term:
        """Only a derivative needs to know a quantity by its name."""
        return (
            make("named", value, *self.variables.slots(term), name=term.name)
            if term.name in self.varying or unbolded(term.name) in self.varying
            else value
        )

    def visit(self, term: Term) -> Typed:
        """Both sides of a step repeat most of their parts, which are typed once."""
        op, scope = term.op, self.scope
        if op in _CONSTANTS:
            return term, SCALAR
        if not term.ops <= _REPEATABLE:
            return self.typed(term)
        key: object = term
        if self.random or scope:
            if op == "symbol" and term.size == 1 + len(term.args):
                # A symbol is typed alike wherever the same binders hold it and its subscripts.
                key = (term, self.random, scope.get(term), *map(scope.get, term.args))
            else:
                key = (term, self.random, *scope.items())
        typed = self.known.get(key)
        if typed is None:
            asked = self.dimensions.comparisons
            typed = self.typed(term)
            if asked == self.dimensions.comparisons:
                self.known[key] = typed
        return typed

    def typed(self, term: Term) -> Typed:
        op, args = term.op, term.args
        if op == "symbol":
            return self.variables.read(term)
        if rule := SHAPES.get(op):
            operands = []
            for operand in rule.operands(term):
                operands.append(part := self.visit(operand))
                if part[0].op == "each" and op not in _TAKE_LISTS:
                    raise Unreadable(_LIST)
            return linear.fitted(self, term, rule, operands)
        if op in BINDERS:
            return binders.bound(self, term)
        if op in ("range", "interval"):
            return term.with_args([self.scalar(end, "a limit") for end in args]), SCALAR
        if op == "values":
            values = [self.value(arg) for arg in args]
            for _, shape in values:
                linear.agree(self, values[0][1], shape, "a set")
            return term.with_args([value for value, _ in values]), values[0][1] if values else SCALAR
        if op in _TRUTHS:
            typed = term.with_args([self.visit(arg)[0] for arg in args])
            return (typed if op == "and" or "takes" not in typed.ops else rewrite(typed, _as_test)), SCALAR
        method = _METHODS.get(op)
        if method is None:
            raise Unreadable(_UNREAD.get(op, "dots whose pattern is not clear"))
        return method(self, term)

    def named(self, term: Term) -> Typed:
        if symbol(term.name, *term.indices) in self.scope:
            return self.variables.plain(symbol(term.name, *term.indices))
        body, shape = self.visit(term.args[0])
        own = self.variables.shape(term)
        if own != shape and (own[0] == 0, own[1] == 0) == (shape[1] == 0, shape[0] == 0) != (
            shape[0] == 0,
            shape[1] == 0,
        ):
            body, shape = make("transpose", body), shape[::-1]
        if body is ZERO:
            body, shape = linear.filled(self, "zeros", own), own
        for ours, theirs in zip(own, shape, strict=True):
            self.dimensions.require(ours, theirs, f"the definition of `{term.name}`")
        self.variables.slots(term)
        return self.as_named(term, body), shape

    def call(self, term: Term) -> Typed:
        key = key_of(term)
        shape = self.variables.shape(term)
        count = len(term.name) - len(term.name.rstrip("_"))
        counters = [
            arg for arg in term.args[:count] if key_of(arg) in self.variables.counters and arg.op == "symbol"
        ]
        self.variables.indices(counters, [self.dimensions.named((key, at)) for at in range(len(counters))])
        arguments = [self.visit(arg)[0] for arg in term.args]
        tags = self.traits.tags(term, self.variables.kind(key))
        return make(
            "function", *map(self.dimensions.term, shape), *arguments, name=term.name, tags=tags
        ), shape

    def direction(self, term: Term) -> Typed:
        variable, shape = self.variables.plain(term.args[0])
        return make(
            "variable", *variable.args, name=f"d{variable.name}", tags=variable.tags & {"symmetric"}
        ), shape

    def compare(self, term: Term) -> Typed:
        left, right = term.args
        if term.name in ("=", "!="):
            self.same_values(left, right)
            self.same_values(right, left)
        return term.with_args([self.visit(left)[0], self.visit(right)[0]]), SCALAR

    def same_values(self, variable: Term, value: Term) -> None:
        if variable.op != "symbol":
            return
        values = self.variables.values_of(variable)
        self.variables.taken.add(variable.name)
        if (literal := integer(value)) is not None:
            self.dimensions[values].literals.add(literal)
            self.dimensions[values].summed = True
        elif value.op == "symbol":
            self.dimensions.wish(values, self.variables.values_of(value))

    def takes(self, term: Term) -> Typed:
        target, value = term.args
        values = self.dimensions.named(target.name.replace("'", ""))
        if (literal := integer(value)) is not None:
            self.dimensions[values].literals.add(literal)
        elif value.op == "symbol":
            self.dimensions.wish(values, self.variables.values_of(value))
        return term.with_args([self.variables.cell(target), self.visit(value)[0]]), SCALAR

    def probability(self, term: Term) -> Typed:
        return term.with_args([self.visit(arg)[0] for arg in term.args]), SCALAR

    def expect(self, term: Term) -> Typed:
        body, given, *variables = term.args
        outer, scope = self.random, self.scope
        fixed = {item: self.visit(item)[0] for item in given.args if "takes" in (item.op, item.args[-1].op)}
        self.random = outer | {variable.name for variable in variables if variable.op == "symbol"}
        self.scope = {bound: values for bound, values in scope.items() if bound.name not in self.random}
        typed, shape = self.visit(body)
        tests = [fixed.get(item) or self.visit(item)[0] for item in given.args]
        self.random, self.scope = outer, scope
        names = dict.fromkeys(
            variable.name if variable.op == "cell" else cell(variable).name for variable in variables
        )
        for name in names:
            self.dimensions[self.dimensions.named(name.replace("'", ""))].summed = True
        return make("expect", typed, make("and", *tests), *(make("cell", name=name) for name in names)), shape


def _mention_complex(terms: Sequence[Term], facts: Facts) -> bool:
    """Most notes never do, and are spared a walk through their definitions."""
    defined = [known[-1].versions[-1].written for known in facts.definitions.values() if known]
    return has_any([*terms, *defined], *ON_COMPLEX) or ComplexNames(facts).are_stated


def _as_test(term: Term) -> Term | None:
    if term.op == "takes":
        return make("compare", make("outcome", term.args[0], name=term.args[0].name), term.args[1], name="=")
    return term if term.op in ("probability", "expect") else None


def _unchanged(typer: Typer, term: Term) -> Typed:
    return typer.visit(term.args[1])


def _remainder(typer: Typer, term: Term) -> Typed:
    body, shape = typer.visit(term.args[0])
    return term.with_args([body if shape == SCALAR else make("norm", body, name="2")]), SCALAR


_METHODS: dict[str, Callable[[Typer, Term], Typed]] = {
    "named": Typer.named,
    "call": Typer.call,
    "direction": Typer.direction,
    "compare": Typer.compare,
    "takes": Typer.takes,
    "probability": Typer.probability,
    "expect": Typer.expect,
    "noise": cells.noise,
    "density": _unchanged,
    "remainder": _remainder,
    "constant": lambda typer, term: (ZERO, SCALAR),
    "derivative": binders.derivative,
}
