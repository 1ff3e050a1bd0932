"""The value of a typed term in an instance."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from flint import arb

from checker.numeric import calculus, chance
from checker.numeric.frame import Cache, Frame, Place
from checker.numeric.instance import Instance, inputs_of, rank_of
from checker.numeric.values import power
from checker.operators import OPERATORS
from checker.operators.spectra import ANY_RANK, TALL, short_of_rank
from checker.operators.values import (
    OverLimit,
    Uncomputable,
    Unusable,
    Value,
    array,
    axis,
    counted,
    entrywise,
    is_matrix,
    plus,
    times,
    whole,
)
from checker.properties.tags import extent
from checker.terms.functions import FUNCTIONS
from checker.terms.term import NO_TAGS, ONE, Term

MAX_TERMS = 2_000
_COMPARISONS: dict[str, tuple[int, ...]] = {
    "=": (0,),
    "!=": (-1, 1),
    "<": (-1,),
    "<=": (-1, 0),
    ">": (1,),
    ">=": (0, 1),
}


class Budget:
    """Work is counted in operations, so that no verdict depends on the clock."""

    def __init__(self, operations: int) -> None:
        self.left = operations


class Evaluator:
    def __init__(self, instance: Instance, budget: Budget) -> None:
        self.instance, self.budget = instance, budget
        self.root = Frame(None, NO_TAGS, {}, {}, {}, instance.cache)
        self.changed = NO_TAGS

    def sharing(self, cache: Cache, changed: frozenset[str]) -> "Evaluator":
        """Reuse the values of an instance that differs only in the `changed` names."""
        self.root = Frame(None, NO_TAGS, {}, {}, {}, {}, Frame(None, NO_TAGS, {}, {}, {}, cache))
        self.changed = changed
        return self

    def __call__(self, term: Term) -> Value:
        return self.value(term, self.root)

    def value(self, term: Term, frame: Frame) -> Value:
        free = term.free
        while frame.parent is not None and frame.names.isdisjoint(free):
            frame = frame.parent
        if frame.twin is not None and self.changed.isdisjoint(free):
            frame = frame.twin
        result = frame.cache.get(term)
        if result is None:
            budget = self.budget
            budget.left -= 1
            if budget.left < 0:
                raise OverLimit("computing it takes too many operations")
            result = frame.cache[term] = _RULES[term.op](self, term, frame)
        return result

    def count(self, term: Term, frame: Frame) -> int:
        return 1 if term is ONE else whole(self.value(term, frame))

    def axis(self, term: Term, frame: Frame) -> int:
        return 1 if term is ONE else axis(whole(self.value(term, frame)))

    def shape(self, term: Term, frame: Frame) -> tuple[int, int]:
        """Of a term whose first two arguments are its sizes."""
        rows, columns = term.args[0], term.args[1]
        return (1, 1) if rows is ONE is columns else (self.axis(rows, frame), self.axis(columns, frame))

    def place(self, term: Term, frame: Frame) -> Place:
        indices: tuple[int, ...] = ()
        for index in term.indices:
            indices += (whole(self.value(index, frame)),)
        return term.name, indices

    def over(self, term: Term, frame: Frame) -> list[Value]:
        """A binder's body at each value of its domain."""
        variable, domain, body = term.args
        place = self.place(variable, frame)
        values = (
            self.value(domain, frame)
            if domain.op != "nothing"
            else self.sample(variable, frame, 4, variable.name)
        )
        return [self.value(body, frame.counting(place, value)) for value in values]

    def sample(self, shaped: Term, frame: Frame, count: int, name: str) -> list[Value]:
        rows, columns = self.shape(shaped, frame)
        tags = extent(shaped.tags)
        return [self.instance.variable(f"#{name}", (at,), rows, columns, tags) for at in range(count)]


@lru_cache(maxsize=1024)
def _ratio(number: str) -> tuple[int, int]:
    return Fraction(number).as_integer_ratio()


def _number(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
    numerator, denominator = _ratio(term.name)
    value = counted(numerator) if denominator == 1 else arb(numerator) / denominator
    for tag in term.tags:
        value += arb(0, float(tag))
    return value


def _variable(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
    place = evaluator.place(term, frame)
    value = frame.bindings.get(place)
    if value is None:
        if "size" in term.tags:
            value = evaluator.instance.size(*place, term.tags)
        else:
            rows, columns = evaluator.shape(term, frame)
            if rows < columns and TALL in term.tags and (term.args[0].free or term.args[1].free):
                raise Unusable
            value = evaluator.instance.variable(term.name, place[1], rows, columns, term.tags)
            if ANY_RANK in term.tags and evaluator.instance.number % 3 == 1:
                draw = evaluator.instance.variable
                value = short_of_rank(
                    value, lambda size: draw(f"#null {term.name}", place[1], size, 1, NO_TAGS)
                )
    return frame.shifted(place, value) if frame.shifts else value


def _named(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
    return frame.shifted(evaluator.place(term, frame), evaluator.value(term.args[0], frame))


def _pick(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
    instance, values = evaluator.instance, evaluator.value(term.args[0], frame)
    indices = tuple(evaluator.count(index, frame) for index in term.args[1:])
    if (bound := frame.bindings.get((term.name, indices))) is not None:
        return bound
    if not values:
        raise Unusable
    at = (
        int(len(values) * instance.uniform(term.name, indices))
        if indices
        else instance.number + rank_of(term.tags)
    )
    return values[
        ((1 if instance.mode.tied and not indices else at) + instance.redrawn.get(term.name, 0)) % len(values)
    ]


def _function(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
    rows, columns = evaluator.shape(term, frame)
    arguments = inputs_of([evaluator.value(argument, frame) for argument in term.args[2:]])
    evaluator.budget.left -= 3 * rows * columns
    if rows == columns == 1:
        return evaluator.instance.function(term.name, (0, 0), arguments, term.tags)
    positions = [(row, column) for row in range(rows) for column in range(columns)]
    return array(
        rows, columns, [evaluator.instance.function(term.name, at, arguments, term.tags) for at in positions]
    )


def _of_values(function: Callable[..., Value]) -> "Rule":
    return lambda evaluator, term, frame: function(*[evaluator.value(arg, frame) for arg in term.args])


def _folding(of_balls: "Combine", combine: "Combine") -> "Rule":
    def rule(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
        result = evaluator.value(term.args[0], frame)
        for arg in term.args[1:]:
            value = evaluator.value(arg, frame)
            result = (of_balls if type(result) is arb is type(value) else combine)(result, value)
        return result

    return rule


def _reducing(combine: "Combine", empty: int | None) -> "Rule":
    def rule(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
        ends = term.args[1].args if term.args[1].op == "range" and term.op in ("sum", "product") else ()
        if ends and (ends[1].op == "infinity" or ends[0].op == "neg" and "infinity" in ends[0].ops):
            return calculus.series(evaluator, term, frame)
        result, *others = evaluator.over(term, frame) or [arb(empty) if empty is not None else arb("nan")]
        for other in others:
            result = combine(result, other)
        return result

    return rule


def _divide(above: Value, below: Value) -> Value:
    return entrywise(lambda a, b: a / b, above, below) if is_matrix(below) else above / below


def _apply(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
    if len(term.args) == 1:
        value, function = evaluator.value(term.args[0], frame), FUNCTIONS[term.name].value
        return function(value) if type(value) is arb else entrywise(function, value)
    return entrywise(FUNCTIONS[term.name].value, *[evaluator.value(arg, frame) for arg in term.args])


def _range(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
    if "infinity" in term.ops:
        raise Uncomputable("an infinite range that is not that of a sum or a product")
    low, high = (evaluator.count(end, frame) for end in term.args)
    if high < low - 1:
        raise Unusable
    if high - low >= MAX_TERMS:
        raise OverLimit(f"a sum or product has more than {MAX_TERMS} terms")
    return list(map(counted, range(low, high + 1)))


def _points(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
    length = max(evaluator.axis(size, frame) for size in term.args)
    # Enough vectors that their covariance is invertible.
    count = (
        length + 1 if length > 1 else 2 if "few" in term.tags else (3, 2, 4)[evaluator.instance.number % 3]
    )
    points = evaluator.sample(term, frame, count, term.name)
    landmarks = [arb(tag[5:]) for tag in sorted(term.tags) if tag.startswith("near:") and length == 1]
    # One value on each side of every figure that the variable is compared with.
    return points + [at + side / (1 + abs(points[0])) for at in landmarks for side in (-1, 1)]


def _let(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
    variable, value, body = term.args
    return evaluator.value(
        body, frame.binding(evaluator.place(variable, frame), evaluator.value(value, frame))
    )


def _compare(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
    left, right = (evaluator.value(side, frame) for side in term.args)
    if is_matrix(left) or is_matrix(right):
        return (is_matrix(left) and is_matrix(right) and left.overlaps(right)) == (term.name == "=")
    if isinstance(left, list) or isinstance(right, list) or left.is_nan() or right.is_nan():
        raise Unusable
    return bool(left > right) - bool(left < right) in _COMPARISONS[term.name]


def _cases(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
    for value, test in zip(term.args[::2], term.args[1::2], strict=True):
        if evaluator.value(test, frame):
            return evaluator.value(value, frame)
    raise Unusable


def _member(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
    wave = evaluator.instance.smooth(
        (term.name,), inputs_of([evaluator.value(arg, frame) for arg in term.args])
    )
    return bool((wave * 1000).sin() > -0.4)


def _optimiser(evaluator: Evaluator, term: Term, frame: Frame) -> Value:
    raise Uncomputable("an argmax or argmin that is not compared with another")


Combine = Callable[[Value, Value], Value]
Rule = Callable[[Evaluator, Term, Frame], Value]
_RULES: dict[str, Rule] = {
    "number": _number,
    "pi": lambda *_: arb.pi(),
    "infinity": lambda *_: arb.pos_inf(),
    "variable": _variable,
    "named": _named,
    "pick": _pick,
    "function": _function,
    "add": _folding(operator.add, plus),
    "mul": _folding(operator.mul, times),
    "div": _folding(operator.truediv, _divide),
    "power": _folding(power, lambda base, exponent: entrywise(power, base, exponent)),
    "neg": lambda evaluator, term, frame: -evaluator.value(term.args[0], frame),
    "apply": _apply,
    "sum": _reducing(plus, 0),
    "product": _reducing(times, 1),
    "maximum": _reducing(lambda one, other: one.max(other), None),
    "minimum": _reducing(lambda one, other: one.min(other), None),
    "argmax": _optimiser,
    "argmin": _optimiser,
    "each": Evaluator.over,
    "let": _let,
    "range": _range,
    "points": _points,
    "values": lambda evaluator, term, frame: [evaluator.value(arg, frame) for arg in term.args],
    "compare": _compare,
    "member": _member,
    "and": lambda evaluator, term, frame: all(evaluator.value(arg, frame) for arg in term.args),
    "or": lambda evaluator, term, frame: any(evaluator.value(arg, frame) for arg in term.args),
    "not": lambda evaluator, term, frame: not evaluator.value(term.args[0], frame),
    "indicator": lambda evaluator, term, frame: arb(bool(evaluator.value(term.args[0], frame))),
    "cases": _cases,
    **{name: _of_values(entry.value) for name, entry in OPERATORS.items() if entry.value},
    **calculus.RULES,
    **chance.RULES,
}
