"""A counterexample in words, in small whole numbers where there is one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from flint import arb

from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import PLAIN, Instance
from checker.numeric.orders import witness
from checker.numeric.printing import text
from checker.numeric.relations import TESTS, Probe, Seen
from checker.numeric.trials import OPERATIONS, Bench
from checker.operators.values import OverLimit, Uncomputable, Unusable, Value
from checker.properties.tags import range_of
from checker.terms.claim import Claim
from checker.terms.limits import SHOWN
from checker.terms.names import is_internal
from checker.terms.term import BINDERS, INFINITY, ONE, ZERO, Term, find, make, mul, rewrite, walk

_MAX_SHOWN = 12
# Beside an array, a reader takes these for its size.
_SIZE_LETTERS = frozenset("dDnNpkKm")
_WEIGHTS = "#measure"


def describe(claim: Claim, found: Instance, bench: Bench) -> str | None:
    plain = [bench.instance(number, PLAIN) for number in (0, 3, 1, 6, 2, 9)]
    for version in dict.fromkeys([_with_true_integrals(claim), claim]):
        budget, holds = Budget(OPERATIONS), False
        with suppress(OverLimit, Uncomputable):
            for candidate in (*_matched(claim, [*plain[:3], found]), *plain, found):
                with suppress(Unusable):
                    instance = found if candidate is found else bench.prepared(version, candidate, budget)
                    if TESTS[claim.relation](Probe(version, instance, budget)) is Seen.FAILS:
                        return _described(version, instance.but(), budget)
                    holds = True
        if holds:
            # What fails only with arbitrary weights is no counterexample.
            break
    return None


def stand_ins(claim: Claim) -> list[str]:
    """What is drawn at random and cannot be listed, in words."""
    ops = frozenset().union(*(term.ops for term in claim.terms))
    functions = dict.fromkeys(part.name.rstrip("_") for part in find("function", *claim.terms))
    named = [name for name in functions if not is_internal(name) and name[0] not in "?~"]
    found = [f"an arbitrary function for {name}" for name in named[:1]]
    if named[1:] or len(functions.keys() - {_WEIGHTS}) > len(named):
        found = ["arbitrary functions" + (f" for {', '.join(named)}" if named[1:] else "")]
    found += ["arbitrary weights in place of each integral"] * (_WEIGHTS in functions)
    return found + ["an arbitrary law for the random variables"] * bool(ops & {"probability", "expect"})


def _with_true_integrals(claim: Claim) -> Claim:
    """A sum with arbitrary weights stands for any integral, but its value is not that of the one written."""

    def rule(term: Term) -> Term | None:
        if term.op == "variable" and term.name == "#infinity":
            return INFINITY
        weight = term.args[2].args[0] if term.op == "sum" and term.args[2].op == "mul" else ZERO
        if weight.name != _WEIGHTS or len(weight.args) != 5 or term.args[0].args[:2] != (ONE, ONE):
            return None
        inside = (make("interval", *weight.args[3:]), mul(*term.args[2].args[1:]))
        return make("integral", term.args[0], *(rewrite(part, rule) for part in inside))

    left, right = rewrite(claim.left, rule), rewrite(claim.right, rule)
    return claim if _WEIGHTS in left.free | right.free else replace(claim, left=left, right=right)


def _matched(claim: Claim, instances: list[Instance]) -> Iterator[Instance]:
    """Instances whose sizes cannot contradict each other: all alike, or else the unnamed as the named."""
    variables = [part for part in find("variable", *claim.terms) if not part.indices]
    sizes = [part for part in variables if "size" in part.tags]
    if all(part.args[:2] == (ONE, ONE) for part in find("variable", *claim.terms)):
        return
    scalars = [part for part in variables if part.args[:2] == (ONE, ONE) and part not in sizes]
    sizes += [part for part in scalars if part.name in _SIZE_LETTERS and Fraction(3) in range_of(part.tags)]
    unnamed = [part for part in sizes if is_internal(part.name)]
    named = sorted((part for part in sizes if part not in unnamed), key=lambda part: part.name not in "dDp")
    for instance in instances if sizes[1:] else ():
        for size in (2, 3):
            if all(Fraction(size) in range_of(part.tags) for part in sizes):
                yield instance.but({(part.name, (), 0, 0): arb(size) for part in sizes})
    for instance in instances if unnamed and named and "size" in named[0].tags else ():
        size = instance.size(named[0].name, (), named[0].tags)
        yield instance.but({(part.name, (), 0, 0): size for part in unnamed})


def _described(claim: Claim, instance: Instance, budget: Budget) -> str:
    probe, remark = Probe(claim, instance, budget), ""
    if claim.relation == "order":
        near, gap, allowed = witness(probe)
        probe = Probe(claim, instance := near, budget)
        beside = (
            "the last term shown"
            if any(r.name == SHOWN for r in find("remainder", claim.right))
            else "the remainder"
        )
        remark = f", a gap of {text(gap, 2)} where {beside} is of size {text(allowed, 2)}"
    left, right = probe.sides()
    digits = next((n for n in (4, 8, 16, 32) if text(left, n) != text(right, n)), 4)
    values = _values(claim, instance, budget, min(digits, 8))
    shown = ", ".join(f"{name} = {value}" for name, value in list(values.items())[:_MAX_SHOWN])
    shown += ", ..." * (len(values) > _MAX_SHOWN)
    setting = " and ".join(filter(None, [shown, *stand_ins(claim)]))
    names = ("its left side", "its right side") if claim.premises else ("the line before", "this line")
    result = f"{names[0]} is {text(left, digits)} but {names[1]} is {text(right, digits)}{remark}"
    if claim.relation in ("const", "propto", "same-optimum"):
        _, (other_left, other_right) = probe.varied(2)
        focus = ", ".join(claim.focus)
        result = f"changing {focus} takes the line before from {text(left)} to {text(other_left)}"
        result += f", and this line from {text(right)} to {text(other_right)}"
    return f"with {setting}: {result}" if setting else result


def _values(claim: Claim, instance: Instance, budget: Budget, digits: int) -> dict[str, str]:
    parts = list(walk(*claim.terms))
    bound = {part.args[0].name for part in parts if part.op in BINDERS}
    free = set().union(*(term.free for term in claim.terms))
    evaluate = Evaluator(instance, budget)
    # A size that only stands in a term that a derivative removes need not match the arrays shown.
    extents = [arg for part in parts if part.op in ("range", "variable", "identity") for arg in part.args[:2]]
    plain = [rewrite(term, lambda part: ZERO if part.op == "derivative" else None) for term in claim.terms]
    telling = set(walk(*extents, *plain))
    values: dict[str, str] = {}
    for part in parts:
        if part.op not in ("variable", "pick") or is_internal(part.name) or part.name not in free:
            continue
        if "size" in part.tags and part not in telling:
            continue
        for indices, value in _members(part, instance, evaluate, bound):
            label = ",".join(map(str, indices))
            name = (
                f"{part.name}({label})"
                if part.name.endswith("^")
                else f"{part.name}_{label if len(label) < 2 else f'{{{label}}}'}"
                if label
                else part.name
            )
            values.setdefault(name, text(value, digits))
    return values


def _members(
    part: Term, instance: Instance, evaluate: Evaluator, bound: set[str]
) -> list[tuple[tuple[int, ...], Value]]:
    if not part.args[1 + (part.op == "variable") :]:
        return [((), evaluate(part))] if bound.isdisjoint(part.free - {part.name}) else []
    if part.op == "pick" or "size" in part.tags:
        return []
    rows, columns = (evaluate.axis(size, evaluate.root) for size in part.args[:2])
    members = sorted(
        {cell[1] for cell in instance.touched if cell[0] == part.name and len(cell[1]) == len(part.indices)}
    )
    return [(indices, instance.variable(part.name, indices, rows, columns, part.tags)) for indices in members]
