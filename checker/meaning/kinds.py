"""Which symbols are scalars, vectors and matrices: the assignment that strains the notation least."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from checker.context.facts import Facts, Key, Kind, key_of
from checker.operators import FOR_ARRAYS, SHAPES
from checker.operators.derivatives import DERIVATIVE
from checker.operators.shapes import MISFIT, C, Form, M, R, S
from checker.terms.names import is_bold, is_capital, is_internal, is_word, letter
from checker.terms.term import BINDERS, EITHER_SIGN, MINUS_ONE, ZERO, Term, find, summands, walk

Kinds = dict[Key, Kind]
Costs = dict[Kind, float]
Group = Sequence[Term]

# Past this size, the kinds of a step are only sought near those of its derivation.
_LARGE = 250
# The cost of a kind that the text denies.
_NEVER = 1000.0
_USUAL_VECTORS = frozenset([*"xywuvzbghre", "\\theta", "\\beta", "\\mu", "\\epsilon", "\\phi", "\\eta"])
# By the number of subscripts.
_BOLD_CAPITALS: list[Costs] = [
    {S: 2, C: 1, R: 2, M: 0},
    {S: 2, C: 0.3, R: 0.4, M: 0},
    {S: 0, C: 2, R: 2, M: 1},
]


def infer(
    groups: Sequence[Group], facts: Facts, earlier: Mapping[Key, Kind], layout: str, firm: bool
) -> Kinds:
    """The terms of a group are equal. The kinds in `earlier` are kept unless they cause errors."""
    terms = [term for group in groups for term in group]
    keys = list(
        dict.fromkeys(key_of(part) for part in walk(*terms) if part.op in ("symbol", "named", "call"))
    )
    evident = any(not FOR_ARRAYS.isdisjoint(term.ops) for term in terms) or _inverts_capital(terms)
    known = any(
        is_bold(key[0])
        or key in facts.shapes
        or facts.has(key, "operator")
        or firm
        and earlier.get(key, S) is not S
        for key in keys
    )
    if not evident and not known:
        return {}
    scalars = {key_of(part) for term in walk(*terms) for part in _counts(term)}
    priors = {key: _prior(key, key in scalars, evident, facts, earlier.get(key), firm) for key in keys}
    for key in _dotted_vectors(terms):
        priors[key] = priors[key] | {S: _NEVER}
    for key in _acted_on(terms, facts):
        priors[key] = priors[key] | {S: priors[key][S] + 0.3}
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


def _dotted_vectors(terms: Sequence[Term]) -> Iterator[Key]:
    """The bold symbols on both sides of a dot or a cross."""
    for product in find("mul", *terms):
        if product.tags:
            bold = [arg for arg in product.args if any(map(is_bold, arg.free))]
            parts = [part for arg in bold for part in summands(arg)] if bold[1:] else []
            yield from (
                key_of(part) for part in parts if part.op == "symbol" and is_bold(part.name) and not part.args
            )


def _acted_on(terms: Sequence[Term], facts: Facts) -> set[Key]:
    """The `x` of `A x`, for a stated matrix. A number would stand before it."""
    pairs = (part.args[-2:] for part in find("mul", *terms))
    return {
        key_of(last)
        for matrix, last in pairs
        if last.op == matrix.op == "symbol" and last.name in ("x", "y", "u", "v", "w")
        if key_of(matrix) in facts.shapes and facts.shapes[key_of(matrix)].kind is M
    }


def _paired(groups: Sequence[Group]) -> Iterator[Key]:
    """The symbols that are transposed, and those that stand just after one."""
    for part in walk(*(term for group in groups for term in group if "transpose" in term.ops)):
        if part.op == "transpose":
            yield key_of(part.args[0])
        elif part.op == "mul":
            yield from (key_of(after) for before, after in pairwise(part.args) if before.op == "transpose")


def may_be_scalars(terms: Sequence[Term], kinds: Kinds, facts: Facts) -> bool:
    """Whether the step would mean the same for each entry of its vectors: nothing in it mixes them."""
    if any(not FOR_ARRAYS.isdisjoint(term.ops) for term in terms) or _inverts_capital(terms):
        return False
    for key in (key for key, kind in kinds.items() if kind is M):
        stated = facts.shapes.get(key)
        if (
            facts.has(key, "operator")
            or stated
            and stated.kind is M
            and stated.origin.section == facts.section
        ):
            return False
    arrays = {
        key[0] for key, kind in kinds.items() if kind is not S and (is_bold(key[0]) or key in facts.shapes)
    }
    if any(not arrays.isdisjoint(part.free) for part in find("bars", *terms)):
        return False
    products = find("mul", *terms)
    if any(part.tags and sum(not arrays.isdisjoint(arg.free) for arg in part.args) > 1 for part in products):
        return False
    factors = [arg for part in products for arg in part.args]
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
    if facts.has(key, "operator") and not name.endswith("()"):
        return {S: _NEVER, C: _NEVER, R: _NEVER, M: 0}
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
        if shape.kind is not S and shape.origin.section == facts.section:
            costs[S] = _NEVER
    return costs


class _Search:
    def __init__(self, groups: Sequence[Group], priors: dict[Key, Costs], layout: str) -> None:
        self.groups, self.priors, self.layout = groups, priors, layout
        parts = list(walk(*(term for group in groups for term in group)))
        self.bound = {part.args[0].name for part in parts if part.op in BINDERS}
        self.bound |= {bound.name for part in parts if part.op == "expect" for bound in part.args[2:]}
        self.reaches: dict[str, list[Term]] = {}
        self.forms: _Forms = {}

    def errors(self, kinds: Kinds, base: "_Strain | None" = None, name: str = "") -> float:
        """`base` is an earlier pass that differed only in the kind of `name`."""
        done = base.done.copy() if base else {}
        for part in self.reach(name, base.done) if base else ():
            done.pop(part, None)
        self.last = _Strain(kinds, self.layout, done, self.forms)
        return sum([self.last.same(group)[1] for group in self.groups])

    def reach(self, name: str, parts: Iterable[Term]) -> list[Term]:
        """The parts whose strain may depend on the name's kind."""
        if name not in self.reaches:
            binders = BINDERS if name in self.bound else ()
            self.reaches[name] = [
                part for part in parts if name in part.free or not part.ops.isdisjoint(binders)
            ]
        return self.reaches[name]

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
# By a term and the kinds of its operands.
_Forms = dict[tuple[Term, tuple[Kind | None, ...]], Form]


@dataclass(slots=True)
class _Strain:
    """The kind of each term, None for one that fits anywhere, and how much it strains the notation."""

    kinds: Kinds
    layout: str
    done: dict[Term, Result]
    forms: _Forms

    def of(self, term: Term) -> Result:
        result = self.done.get(term)
        if result is None:
            result = self.done[term] = self.rule(term)
        return result

    def same(self, terms: Group) -> Result:
        """For the sides of an equation, between which a row may turn into a column."""
        results = [self.of(term) for term in terms]
        if len(results) == 2 and results[0][0] is results[1][0]:
            return results[0][0], results[0][1] + results[1][1]
        cost = sum(result[1] for result in results)
        arrays = [kind for kind, _ in results if kind not in (None, S)]
        if not arrays:
            return (S if any(kind for kind, _ in results) else None), cost
        main = max(arrays, key=arrays.count)
        return main, cost + sum(_distance(kind, main) for kind, _ in results)

    def scalars(self, terms: Iterable[Term], penalty: float = 4) -> float:
        return sum(cost + penalty * (kind not in (None, S)) for kind, cost in map(self.of, terms))

    def rule(self, term: Term) -> Result:
        op, args = term.op, term.args
        if op == "symbol":
            return self.kinds.get((term.name, len(args)), S), 0
        if shaping := SHAPES.get(op):
            kinds, cost = [], 0.0
            for operand in shaping.operands(term):
                kind, strain = self.done.get(operand) or self.of(operand)
                kinds.append(kind)
                cost += strain
            key = term, tuple(kinds)
            if (form := self.forms.get(key)) is None:
                form = self.forms[key] = shaping.fit(*key)
            return form.kind, cost + form.strain
        if not args:
            return S if op in ("number", "pi") and term is not ZERO else None, 0
        if op in ("call", "probability", "takes", "and", "or", "not", "member", "indicator", "cell"):
            return self.kinds.get(key_of(term), S) if op == "call" else S, sum(
                self.of(arg)[1] for arg in args
            )
        if op == "remainder":
            return None, 0
        if op in ("compare", "range", "interval", "values"):
            return S, self.same(args)[1] if op == "compare" else self.scalars(args)
        if op in BINDERS:
            kind, cost = self.of(args[2])
            cost += self.same(args[:2])[1] if op in ("let", "slope", "limit") else self.of(args[1])[1]
            if op.startswith("arg"):
                return self.of(args[0])[0], cost + self.scalars(args[2:])
            return kind, cost + (MISFIT if op == "product" and kind in (C, R) else 0)
        kind, cost = self.of(args[0])
        if op == "named":
            own = self.kinds.get(key_of(term), S)
            return kind or own, cost + _distance(kind, own)
        if not args[1:]:
            return kind, cost
        other, more = self.of(args[1])
        if op == "derivative":
            form = DERIVATIVE.fit(term, (kind, other))
            form = form.rival[1] if form.rival and form.rival[0] == self.layout else form
            return form.kind, cost + more + form.strain
        return other if op == "density" else kind, cost + more


def _distance(kind: Kind | None, other: Kind | None) -> float:
    return 0 if kind in (None, other) else 0.7 if {kind, other} == {C, R} else MISFIT
