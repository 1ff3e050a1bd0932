"""A typed term as a SymPy expression, built node by node: no text is ever parsed.

A number is an `Expr` and an array a `MatrixExpr`, whose entries SymPy counts from 0. Sums, integrals and
derivatives are left unevaluated.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from checker.explaining.model import NoSymPyForm
from checker.explaining.notation import bracketed, shown_name
from checker.operators import OPERATORS
from checker.operators.entry import Symbolic
from checker.proof.bounded import Stopped, within_calls
from checker.terms.functions import FUNCTIONS
from checker.terms.term import Term

Value = Any
# The value of each bound variable.
Scope = Mapping[tuple[str, tuple[Term, ...]], Value]
Rule = Callable[[Term, Scope], Value]
# Past this, SymPy would work out a power or a factorial in one call that cannot be stopped.
_MAX_EVALUATED = 1000
_CALLS = 5_000_000
_ASSUMPTIONS = {
    "positive": ("positive",),
    "size": ("positive", "integer"),
    "binary": ("nonnegative", "integer"),
    "signs": ("nonzero", "integer"),
    "whole": ("integer",),
}


def as_sympy(term: Term) -> Value:
    try:
        return within_calls(_CALLS, lambda: _value(term, {}))
    except Stopped:
        raise NoSymPyForm("building it takes SymPy too many operations") from None
    except NoSymPyForm:
        raise
    except Exception as error:
        raise NoSymPyForm(f"SymPy refuses it: {error!r}") from error


def _value(term: Term, scope: Scope) -> Value:
    if term.op not in _RULES:
        raise NoSymPyForm(f"SymPy has no counterpart of `{bracketed(term)}`")
    return _RULES[term.op](term, scope)


def _values(terms: tuple[Term, ...], scope: Scope) -> list[Value]:
    return [_value(term, scope) for term in terms]


def _of_values(function: Callable[..., Value]) -> Rule:
    return lambda term, scope: function(*_values(term.args, scope))


def _is_array(value: Value) -> bool:
    return isinstance(value, sympy.MatrixExpr)


def _shape(value: Value) -> tuple[Value, Value]:
    return (value.rows, value.cols) if _is_array(value) else (1, 1)


def _at(value: Value, row: Value, column: Value) -> Value:
    return value[row, column] if _is_array(value) else value


def _tabulated(rows: Value, columns: Value, entry: Callable[[Value, Value], Value]) -> Value:
    row, column = (sympy.Dummy(letter, integer=True) for letter in "rc")
    value = entry(sympy.S.Zero if rows == 1 else row, sympy.S.Zero if columns == 1 else column)
    if rows == 1 == columns:
        return value
    return sympy.FunctionMatrix(rows, columns, sympy.Lambda((row, column), value))


def _entrywise(function: Callable[..., Value], *values: Value) -> Value:
    rows, columns = next((_shape(value) for value in values if _is_array(value)), (1, 1))
    return _tabulated(rows, columns, lambda i, j: function(*(_at(value, i, j) for value in values)))


def _member(name: str, rows: Value, columns: Value, indices: list[Value], tags: frozenset[str]) -> Value:
    """The entries of a member of a family have further subscripts, counted from 1 like the family's own."""
    label = shown_name(name)
    assumptions = {word: True for tag in tags for word in _ASSUMPTIONS.get(tag, ())} | {"real": True}
    if not indices:
        is_number = rows == 1 == columns
        return sympy.Symbol(label, **assumptions) if is_number else sympy.MatrixSymbol(label, rows, columns)
    family = sympy.IndexedBase(sympy.Symbol(label, **assumptions))
    return _tabulated(rows, columns, lambda i, j: family[(*indices, *_subscripts(rows, columns, i, j))])


def _subscripts(rows: Value, columns: Value, row: Value, column: Value) -> list[Value]:
    return [index + 1 for index, length in ((row, rows), (column, columns)) if length != 1]


def _variable(term: Term, scope: Scope) -> Value:
    if (term.name, term.indices) in scope:
        return scope[term.name, term.indices]
    rows, columns, *indices = _values(term.args, scope)
    return _member(term.name, rows, columns, indices, term.tags)


def _drawn(name: str, domain: Term, indices: tuple[Term, ...], scope: Scope) -> Value:
    if (name, indices) in scope:
        return scope[name, indices]
    rows, columns = _values(domain.args, scope) if domain.op == "points" else (1, 1)
    tags = frozenset({"whole"} if domain.op == "range" else ())
    return _member(name, rows, columns, _values(indices, scope), tags)


def _unknown(name: str, rows: Value, columns: Value, arguments: list[Value]) -> Value:
    function = sympy.Function(name, real=True)
    return _tabulated(rows, columns, lambda i, j: function(*arguments, *_subscripts(rows, columns, i, j)))


def _function(term: Term, scope: Scope) -> Value:
    rows, columns, *arguments = _values(term.args, scope)
    return _unknown(shown_name(term.name), rows, columns, arguments)


def _probability(term: Term, scope: Scope) -> Value:
    """An unknown function whose name says which variable each argument is the value of."""
    outcome, given = (event.args for event in term.args[:2])
    if any(item.op != "takes" for item in (*outcome, *given)):
        raise NoSymPyForm(f"SymPy has no counterpart of `{bracketed(term)}`")
    names = (",".join(shown_name(item.args[0].name) for item in items) for items in (outcome, given) if items)
    values = [part for item in (*outcome, *given) for part in (*item.args[0].args[1:], item.args[1])]
    return _unknown(f"{term.name}_{{{'|'.join(names)}}}", 1, 1, _values((*values, *term.args[2:]), scope))


def _expect(term: Term, scope: Scope) -> Value:
    body, given = term.args[:2]
    function, conditions = sympy.Function("E", real=True), _values(given.args, scope)
    return _entrywise(lambda entry: function(entry, *conditions), _value(body, scope))


def _add(*parts: Value) -> Value:
    return (
        sympy.MatAdd(*parts, evaluate=False) if all(map(_is_array, parts)) else _entrywise(sympy.Add, *parts)
    )


def _times(one: Value, other: Value) -> Value:
    """The operators of a `MatrixExpr` would evaluate everything inside it."""
    if not _is_array(one) and not _is_array(other):
        return one * other
    factors = [part for side in (one, other) for part in (side.args if side.is_MatMul else [side])]
    product = sympy.MatMul(*sorted(factors, key=_is_array))
    return MatrixElement(product, 0, 0) if product.shape == (1, 1) else product


def _divided(above: Value, below: Value) -> Value:
    return _entrywise(lambda a, b: a / b, above, below) if _is_array(below) else _times(1 / below, above)


def _carefully(function: Callable[..., Value], *args: Value) -> Value:
    numbers = [number for arg in args for number in arg.atoms(sympy.Rational)]
    with sympy.evaluate(all(abs(number) <= _MAX_EVALUATED for number in numbers)):
        return function(*args)


def _power(base: Value, exponent: Value) -> Value:
    return _entrywise(lambda *args: _carefully(sympy.Pow, *args), base, exponent)


def _apply(term: Term, scope: Scope) -> Value:
    def function(*args: Value) -> Value:
        return _carefully(lambda *values: FUNCTIONS[term.name].symbolic(sympy, *values), *args)

    return _entrywise(function, *_values(term.args, scope))


def _body(term: Term, scope: Scope, value: Value) -> Value:
    return _value(term.args[2], {**scope, (term.args[0].name, term.args[0].indices): value})


def _bound_symbol(term: Term, **assumptions: bool) -> Value:
    """It has its own name, unless that would capture another variable."""
    variable = term.args[0]
    is_plain = not variable.indices and not variable.name.startswith("#") and variable.name not in term.free
    return (sympy.Symbol if is_plain else sympy.Dummy)(shown_name(variable.name), **assumptions)


def _folded(explicit: Callable[..., Value], symbolic: Callable[..., Value]) -> Rule:
    """A set that the text leaves open is a family `x[1]` to `x[|x|]`."""

    def rule(term: Term, scope: Scope) -> Value:
        domain, limits = term.args[1], _values(term.args[1].args, scope)
        if domain.op == "values":
            return explicit(*(_body(term, scope, value) for value in limits))
        if domain.op == "points":
            index = sympy.Dummy("k", integer=True)
            value = _member(domain.name, limits[0], limits[1], [index], frozenset())
            limits = [1, sympy.Symbol(f"|{shown_name(domain.name)}|", positive=True, integer=True)]
        elif domain.op in ("range", "interval"):
            index = value = _bound_symbol(term, **{"integer" if domain.op == "range" else "real": True})
        else:
            raise NoSymPyForm(f"nothing says what `{bracketed(term.args[0])}` runs over")
        body = _body(term, scope, value)
        if term.op == "product" and _is_array(body):
            raise NoSymPyForm("SymPy has no product of matrices over a range")
        return _entrywise(lambda entry: symbolic(entry, (index, *limits)), body)

    return rule


def _limit(term: Term, scope: Scope) -> Value:
    variable, point = _bound_symbol(term, real=True), _value(term.args[1], scope)
    direction = "+" if point.is_infinite else term.name or "+-"
    return _entrywise(
        lambda entry: sympy.Limit(entry, variable, point, direction), _body(term, scope, variable)
    )


def _slope(term: Term, scope: Scope) -> Value:
    step, point = sympy.Dummy("t", real=True), _value(term.args[1], scope)
    moved = _body(term, scope, _add(point, step))
    return _entrywise(lambda entry: sympy.Subs(sympy.Derivative(entry, step), step, 0), moved)


def _derivative(term: Term, scope: Scope) -> Value:
    along, value = _values(term.args, scope)

    def slope(row: Value, column: Value) -> Value:
        variable = _at(along, row, column)
        if term.args[0].op == "named" or not isinstance(
            variable, sympy.Symbol | sympy.Indexed | MatrixElement
        ):
            raise NoSymPyForm("SymPy cannot differentiate by a quantity that is defined by others")
        return _entrywise(lambda entry: sympy.Derivative(entry, variable), value)

    if not _is_array(along):
        return slope(0, 0)
    if not _is_array(value):
        return _tabulated(*_shape(along), slope)
    lengths = value.rows * value.cols, along.rows * along.cols
    return _tabulated(*lengths, lambda i, j: _entry(slope(*((j, 0) if along.cols == 1 else (0, j))), i + 1))


def _entry(array: Value, *indices: Value) -> Value:
    row, column = indices if indices[1:] else (indices[0], 1) if _shape(array)[1] == 1 else (1, indices[0])
    return _at(array, row - 1, column - 1)


def _total(value: Value) -> Value:
    indices = sympy.Dummy("i", integer=True), sympy.Dummy("j", integer=True)
    axes = list(zip(indices, _shape(value), strict=True))
    entry = _at(value, *(0 if length == 1 else index for index, length in axes))
    limits = [(index, 0, length - 1) for index, length in axes if length != 1]
    return sympy.Sum(entry, *limits) if limits else entry


@dataclass(frozen=True)
class _Run:
    """Blocks that are listed with dots."""

    low: Value
    high: Value
    member: Callable[[Value], Value]


def _matrix(value: Value) -> Value:
    return value if _is_array(value) else sympy.ImmutableMatrix([value])


class _Tools:
    """What the registry's entries build their expressions with."""

    sympy = sympy
    shape = staticmethod(_shape)
    matrix = staticmethod(_matrix)
    at = staticmethod(_at)
    tabulated = staticmethod(_tabulated)
    entrywise = staticmethod(_entrywise)
    total = staticmethod(_total)

    def entry(self, value: Value, *subscripts: Value) -> Value:
        return _entry(value, *subscripts)

    def native(self, name: str, value: Value, of_number: Callable[[Value], Value] = lambda x: x) -> Value:
        return getattr(sympy, name)(value) if _is_array(value) else of_number(value)

    def unknown(self, name: str, rows: Value, columns: Value, *values: Value) -> Value:
        return _unknown(name, rows, columns, list(values))

    def stacked(self, blocks: Sequence[Value], across: bool) -> Value:
        def upright(value: Value) -> Value:
            return sympy.Transpose(value) if across and _is_array(value) else value

        if isinstance(run := blocks[0], _Run) and not blocks[1:]:
            height, width = _shape(upright(run.member(run.low)))
            if height == 1:
                count = run.high - run.low + 1
                return upright(
                    _tabulated(count, width, lambda i, j: _at(upright(run.member(run.low + i)), 0, j))
                )
        if any(isinstance(block, _Run) for block in blocks):
            raise NoSymPyForm("SymPy has no counterpart of blocks that are listed with dots")
        arrays = [_matrix(upright(block)) for block in blocks]
        if all(isinstance(array, sympy.ImmutableMatrix) for array in arrays):
            return upright(sympy.ImmutableMatrix.vstack(*arrays))
        return upright(sympy.BlockMatrix([[array] for array in arrays]))


_TOOLS: Symbolic = _Tools()


def _registered(function: Callable[..., Value]) -> Rule:
    def operand(term: Term, scope: Scope) -> Value:
        if term.op != "each" or term.args[1].op != "range":
            return _value(term, scope)
        low, high = _values(term.args[1].args, scope)
        return _Run(low, high, lambda index: _body(term, scope, index))

    return lambda term, scope: function(_TOOLS, *(operand(arg, scope) for arg in term.args))


def _cases(*parts: Value) -> Value:
    tests = parts[1::2]
    return _entrywise(lambda *values: sympy.Piecewise(*zip(values, tests, strict=True)), *parts[::2])


_RULES: dict[str, Rule] = {
    "number": lambda term, _: sympy.Rational(*Fraction(term.name).as_integer_ratio()),
    "pi": lambda *_: sympy.pi,
    "infinity": lambda *_: sympy.oo,
    "variable": _variable,
    "named": lambda term, scope: _value(term.args[0], scope),
    "pick": lambda term, scope: _drawn(term.name, term.args[0], term.args[1:], scope),
    "cell": lambda term, scope: _drawn(term.name, term.args[0], term.args[1:], scope),
    "outcome": lambda term, scope: _value(term.args[0], scope),
    "function": _function,
    "add": _of_values(_add),
    "neg": _of_values(lambda value: _times(sympy.S.NegativeOne, value)),
    "mul": _of_values(lambda *factors: reduce(_times, factors)),
    "div": _of_values(_divided),
    "power": _of_values(_power),
    "apply": _apply,
    "sum": _folded(_add, sympy.Sum),
    "integral": _folded(_add, sympy.Integral),
    "product": _folded(lambda *factors: reduce(_times, factors), sympy.Product),
    "limit": _limit,
    "let": lambda term, scope: _body(term, scope, _value(term.args[1], scope)),
    "slope": _slope,
    "derivative": _derivative,
    "remainder": _of_values(sympy.Function("O")),
    "compare": lambda term, scope: sympy.Rel(
        *_values(term.args, scope), {"=": "=="}.get(term.name, term.name)
    ),
    "takes": _of_values(sympy.Eq),
    "and": _of_values(sympy.And),
    "or": _of_values(sympy.Or),
    "not": _of_values(sympy.Not),
    "indicator": _of_values(lambda test: sympy.Piecewise((1, test), (0, True))),
    "cases": _of_values(_cases),
    "probability": _probability,
    "expect": _expect,
    **{name: _registered(entry.symbolic) for name, entry in OPERATORS.items() if entry.symbolic},
}
