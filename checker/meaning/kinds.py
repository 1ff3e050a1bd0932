"""Which symbols are scalars, vectors and matrices: the assignment that strains the notation least."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from checker.context.facts import Facts, Key, Kind, key_of
from checker.terms.names import is_bold, is_capital, is_internal, is_word, letter
from checker.terms.term import BINDERS, EITHER_SIGN, MINUS_ONE, ZERO, Term, find, integer, walk

S, C, R, M = Kind.SCALAR, Kind.COLUMN, Kind.ROW, Kind.MATRIX
Kinds = dict[Key, Kind]
Costs = dict[Kind, float]
Group = Sequence[Term]

_ERROR = 3.0
# Past this size, the kinds of a step are only sought near those of its derivation.
_LARGE = 250
_TRANSPOSED = {S: S, C: R, R: C, M: M}
_PRODUCTS = {(R, C): S, (C, R): M, (M, C): C, (R, M): R, (M, M): M}
_ARRAY_OPS = frozenset(
    {
        "transpose",
        "trace",
        "det",
        "norm",
        "diag",
        "identity",
        "entry",
        "row",
        "column",
        "tuple",
        "inner",
        "total",
    }
    | {"ones", "zeros"}
)
_USUAL_VECTORS = frozenset([*"xywuvzbghre", "\\theta", "\\beta", "\\mu", "\\epsilon", "\\phi", "\\eta"])
# By the number of subscripts.
_BOLD_CAPITALS: list[Costs] = [
    {S: 2, C: 1, R: 2, M: 0},
    {S: 2, C: 0.3, R: 0.4, M: 0},
    {S: 0, C: 2, R: 2, M: 1},
]
# The result, and the cost of each kind of operand.
_UNARY: dict[str, tuple[Kind, Costs]] = {
    "trace": (S, {S: 0.2, C: _ERROR, R: _ERROR}),
    "det": (S, {S: 1, C: _ERROR, R: _ERROR}),
    "bars": (S, {C: 1, R: 1}),
    "norm": (S, {S: 1, M: 0.2}),
    "total": (S, {S: _ERROR, M: 1}),
    "diag": (M, {S: _ERROR, M: 1}),
}


def infer(
    groups: Sequence[Group], facts: Facts, earlier: Mapping[Key, Kind], layout: str, firm: bool
) -> Kinds:
    """The terms of a group are equal. The kinds in `earlier` are kept unless they cause errors."""
    terms = [term for group in groups for term in group]
    keys = list(
        dict.fromkeys(key_of(part) for part in walk(*terms) if part.op in ("symbol", "named", "call"))
    )
    evident = any(not _ARRAY_OPS.isdisjoint(term.ops) for term in terms) or _inverts_capital(terms)
    known = any(
        is_bold(key[0]) or key in facts.shapes or firm and earlier.get(key, S) is not S for key in keys
    )
    if not evident and not known:
        return {}
    scalars = {key_of(part) for term in walk(*terms) for part in _counts(term)}
    priors = {key: _prior(key, key in scalars, evident, facts, earlier.get(key), firm) for key in keys}
    problem = (tuple(map(tuple, groups)), tuple((key, tuple(costs.items())) for key, costs in priors.items()))
    return dict(_least_strained(*problem, layout, firm))


@lru_cache(maxsize=256)
def _least_strained(
    groups: Sequence[Group],
    costs: Sequence[tuple[Key, Sequence[tuple[Kind, float]]]],
    layout: str,
    firm: bool,
) -> Kinds:
    priors = {key: dict(known) for key, known in costs}
    keys, search = list(priors), _Search(groups, priors, layout)
    best = {key: min(costs, key=costs.__getitem__) for key, costs in priors.items()}
    if not search.errors(best):
        return best
    vectors = {key: C for key in keys if letter(key[0]) in _USUAL_VECTORS and priors[key][C] < 1}
    paired = {key: C for key in _paired(groups) if key in priors and priors[key][C] < 1 and best[key] is S}
    starts = [
        best | paired,
        best,
        best | vectors,
        best | {key: C for key in vectors if not key[1]},
        dict.fromkeys(keys, S),
    ]
    if firm and sum(term.size for group in groups for term in group) > _LARGE:
        del starts[1:]
    results = []
    for start in (start for at, start in enumerate(starts) if start not in starts[:at]):
        results.append(search.climb(dict(start)))
        # Next to no strain is left, so no other start can do much better.
        if results[-1][0] < 0.35 + sum(priors[key][C] for key in paired):
            break
    return min(results, key=lambda result: result[0])[1]


def _paired(groups: Sequence[Group]) -> Iterator[Key]:
    """The symbols that are transposed, and those that stand just after one."""
    for part in walk(*(term for group in groups for term in group if "transpose" in term.ops)):
        if part.op == "transpose":
            yield key_of(part.args[0])
        elif part.op == "mul":
            yield from (key_of(after) for before, after in pairwise(part.args) if before.op == "transpose")


def may_be_scalars(terms: Sequence[Term]) -> bool:
    """Whether nothing in the notation is for arrays only, and no matrix is multiplied."""
    if any(not _ARRAY_OPS.isdisjoint(term.ops) for term in terms) or _inverts_capital(terms):
        return False
    factors = [arg for part in find("mul", *terms) for arg in part.args]
    return not any(is_capital(name) for part in factors if part.op == "symbol" for name in part.free)


def _inverts_capital(terms: Iterable[Term]) -> bool:
    inverted = [part.args[0] for part in find("power", *terms) if part.args[1] is MINUS_ONE]
    return any(base.free and all(map(is_capital, base.free)) for base in inverted)


def _counts(term: Term) -> list[Term]:
    if term.op in ("range", "identity"):
        return find("symbol", *term.args)
    return [index for index in term.indices if index.op == "symbol"] if term.op in ("symbol", "named") else []


def _prior(key: Key, counts: bool, evident: bool, facts: Facts, earlier: Kind | None, firm: bool) -> Costs:
    name, indices = key
    if counts or name == EITHER_SIGN.name:
        return {S: 0, C: 50, R: 50, M: 50}
    if is_internal(name):
        return {S: 0, C: 0.01, R: 0.5, M: 0.02}
    capital = is_capital(name) and not is_word(name)
    costs: Costs
    if is_bold(name) and capital:
        costs = _BOLD_CAPITALS[min(indices, 2)]
    elif is_bold(name):
        costs = {S: 1 if indices else 2, C: 0, R: 1, M: 1.5}
    elif capital and evident and indices < 2 and not name.endswith("()"):
        costs = {S: 0.4, C: 0.5, R: 0.9, M: 0}
    else:
        usual = letter(name) in _USUAL_VECTORS
        costs = {S: 0, C: 0.1 if usual else 0.4, R: 1.1, M: 0.5 if capital else 2.5}
    if earlier is not None:
        costs = {
            kind: 0 if kind is earlier else cost + (1.4 if firm else 0.45) for kind, cost in costs.items()
        }
    if (shape := facts.shapes.get(key)) is not None:
        weight = 10 if shape.origin.section == facts.section else 2.2
        costs = {kind: 0 if kind is shape.kind else weight + cost for kind, cost in costs.items()}
        costs[R] = min(costs[R], 2) if shape.kind is C else costs[R]
    return costs


class _Search:
    def __init__(self, groups: Sequence[Group], priors: dict[Key, Costs], layout: str) -> None:
        self.groups, self.priors, self.layout = groups, priors, layout
        parts = list(walk(*(term for group in groups for term in group)))
        self.bound = {part.args[0].name for part in parts if part.op in BINDERS}
        self.bound |= {bound.name for part in parts if part.op == "expect" for bound in part.args[2:]}

    def errors(self, kinds: Kinds, base: "_Strain | None" = None, name: str = "") -> float:
        self.last = _Strain(
            kinds if base else dict(kinds), self.layout, {}, base, name, name not in self.bound
        )
        return sum(self.last.same(group)[1] for group in self.groups)

    def climb(self, kinds: Kinds) -> tuple[float, Kinds]:
        errors = self.errors(kinds)
        base = self.last
        for _ in range(12):
            best: tuple[float, Key, Kind] | None = None
            for key, costs in self.priors.items():
                old = kinds[key]
                for kind, cost in costs.items():
                    if kind is not old and cost - costs[old] < errors + (best[0] if best else 0) - 1e-9:
                        kinds[key] = kind
                        change = (
                            self.errors(kinds, base, key[0].removesuffix("()")) - errors + cost - costs[old]
                        )
                        if change < (best[0] if best else -1e-9):
                            best = (change, key, kind)
                kinds[key] = old
            if best is None:
                break
            kinds[best[1]] = best[2]
            errors = self.errors(kinds)
            base = self.last
        return errors + sum(self.priors[key][kind] for key, kind in kinds.items()), kinds


Result = tuple[Kind | None, float]


@dataclass
class _Strain:
    """The kind of each term, None for one that fits anywhere, and how much it strains the notation."""

    kinds: Kinds
    layout: str
    done: dict[Term, Result]
    # An earlier pass that differed only in the kind of `changed`.
    base: "_Strain | None"
    changed: str
    # Nothing binds that name.
    is_free: bool

    def of(self, term: Term) -> Result:
        if not term.args and term.op != "symbol":
            return {"identity": M, "ones": C}.get(
                term.op, S if term.op in ("number", "pi") and term is not ZERO else None
            ), 0
        if self.base and self.changed not in term.free and (self.is_free or term.ops.isdisjoint(BINDERS)):
            return self.base.of(term)
        result = self.done.get(term)
        if result is None:
            result = self.done[term] = self.rule(term)
        return result

    def same(self, terms: Group, adding: bool = False) -> Result:
        results = [self.of(term) for term in terms]
        cost = sum(result[1] for result in results)
        arrays = [kind for kind, _ in results if kind not in (None, S)]
        if not arrays:
            return (S if any(kind for kind, _ in results) else None), cost
        main = max(arrays, key=arrays.count)
        for term, (kind, _) in zip(terms, results, strict=True):
            if kind is S:
                cost += 0.6 if adding and not term.free else 1.2 if adding and main is M else _ERROR
            elif kind and kind is not main:
                cost += 0.7 if not adding and {kind, main} == {C, R} else _ERROR
        return main, cost

    def scalars(self, terms: Iterable[Term], penalty: float = 4) -> float:
        return sum(cost + penalty * (kind not in (None, S)) for kind, cost in map(self.of, terms))

    def rule(self, term: Term) -> Result:
        op, args = term.op, term.args
        if op == "symbol":
            return self.kinds.get((term.name, len(args)), S), 0
        if op == "mul":
            return self.product(term)
        if op in ("add", "hadamard"):
            return self.same(args, adding=True)
        if op in ("call", "probability", "takes", "and", "or", "not", "member", "indicator", "cell"):
            return self.kinds.get(key_of(term), S) if op == "call" else S, sum(
                self.of(arg)[1] for arg in args
            )
        if op in ("remainder", "zeros", "ones", "identity"):
            return {"identity": M, "ones": M if args[1:] else C}.get(op), 0
        if op == "cases":
            kind, cost = self.same(args[::2])
            return kind, cost + self.scalars(args[1::2])
        if op in ("compare", "range", "interval", "values"):
            return S, self.same(args)[1] if op == "compare" else self.scalars(args)
        if op in BINDERS:
            kind, cost = self.of(args[2])
            cost += self.same(args[:2])[1] if op in ("let", "slope", "limit") else self.of(args[1])[1]
            if op.startswith("arg"):
                return self.of(args[0])[0], cost + self.scalars(args[2:])
            return kind, cost + (_ERROR if op == "product" and kind in (C, R) else 0)
        kind, cost = self.of(args[0])
        if op == "named":
            own = self.kinds.get(key_of(term), S)
            return kind or own, cost + (
                0 if kind in (None, own) else 0.7 if {kind, own} == {C, R} else _ERROR
            )
        if op in _UNARY:
            return _UNARY[op][0], cost + _UNARY[op][1].get(kind or M, 0)
        if op == "transpose":
            return (C if args[0].op == "tuple" and kind is C else _TRANSPOSED[kind or S]), cost + 1.6 * (
                kind is S
            )
        if op == "apply":
            elementwise = 0 if kind in (None, S) else 0.3 if kind is not M and term.name != "sqrt" else 1.3
            return kind, cost + elementwise + self.scalars(args[1:])
        if op == "entry":
            wanted = (M,) if args[2:] else (C, R)
            return S, cost + _ERROR * (kind not in wanted)
        return self.binary(term, kind, cost) if args[1:] or op in ("tuple", "row", "column") else (kind, cost)

    def binary(self, term: Term, kind: Kind | None, cost: float) -> Result:
        op, args = term.op, term.args
        if op in ("tuple", "row", "column"):
            parts = [self.of(arg) for arg in args]
            kinds, cost = {part[0] or S for part in parts}, sum(part[1] for part in parts)
            if kinds == {S}:
                return (R if op == "row" else C), cost
            if op == "row" and len(args) == 1 and args[0].op != "each":
                return kind, cost
            along = C if op == "column" else R
            return (along if kinds <= {along, S} and op != "tuple" else M), cost + 0.35 * (
                len(kinds) > 1
            ) + 0.45 * (M in kinds)
        other, more = self.of(args[1])
        cost += more
        if op == "div":
            return kind, cost + (0 if other in (None, S) else 2 if other is kind is not M else 4)
        if op == "power":
            odd = kind in (C, R) or kind is M and integer(args[1]) is None and bool(args[1].free)
            return kind, cost + 4 * (other not in (None, S)) + 2.5 * odd
        if op == "derivative":
            if kind in (None, S):
                return other, cost
            if other in (None, S):
                return (
                    _TRANSPOSED[kind] if self.layout == "numerator" and term.name == "partial" else kind
                ), cost
            return M, cost + _ERROR * (M in (kind, other))
        if op == "normal":
            spread, extra = self.of(args[2])
            kind, cost = self.same(args[:2])
            return S, cost + extra + (0 if (kind is C) == (spread is M) and kind is not M else _ERROR)
        if op in ("outer", "inner"):
            kind, cost = self.same(args)
            return (M if op == "outer" and kind not in (None, S) else S), cost + (op == "inner" and kind is S)
        return (other, cost) if op == "density" else (kind, cost)

    def product(self, term: Term) -> Result:
        results = [self.of(arg) for arg in term.args]
        cost = sum(result[1] for result in results)
        pending: list[Kind] = []
        for kind, _ in results:
            if kind is None or kind is S:
                continue
            if not pending or kind is R and pending[-1] is not C:
                pending.append(kind)
            elif (joined := _PRODUCTS.get((pending[-1], kind))) or pending[-1] is kind is C and term.tags:
                pending[-1:] = [joined] if joined and joined is not S else []
            else:
                cost += 2 if pending[-1] is kind else _ERROR
        if not pending:
            return (None if any(kind is None for kind, _ in results) else S), cost
        return pending[0], cost + _ERROR * (len(pending) - 1)
