"""A counterexample in words, in small whole numbers where there is one."""

from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import PLAIN, Instance
from checker.numeric.relations import TESTS, Probe, Seen
from checker.numeric.trials import OPERATIONS, Bench
from checker.numeric.values import OverLimit, Unusable, Value, is_matrix
from checker.terms.claim import Claim
from checker.terms.names import is_internal
from checker.terms.term import BINDERS, ZERO, Term, rewrite, walk

_MAX_SHOWN = 12


def describe(claim: Claim, found: Instance, bench: Bench) -> str | None:
    budget = Budget(OPERATIONS)
    plain = (bench.instance(number, PLAIN) for number in (0, 3, 1, 6, 2, 9))
    try:
        for candidate in (*plain, found):
            try:
                instance = found if candidate is found else bench.prepared(claim, candidate, budget)
                if TESTS[claim.relation](Probe(claim, instance, budget)) is Seen.FAILS:
                    return _described(claim, instance.but(), budget)
            except Unusable:
                continue
    except OverLimit:
        pass
    return None


def _described(claim: Claim, instance: Instance, budget: Budget) -> str:
    probe = Probe(claim, instance, budget)
    left, right = probe.sides()
    values = _values(claim, instance, budget)
    shown = ", ".join(f"{name} = {value}" for name, value in list(values.items())[:_MAX_SHOWN])
    shown += ", ..." * (len(values) > _MAX_SHOWN)
    ops = claim.left.ops | claim.right.ops
    drawn = [
        what
        for op, what in (
            ("function", "functions"),
            ("probability", "probabilities"),
            ("expect", "probabilities"),
        )
        if op in ops
    ]
    setting = " and ".join(filter(None, [shown, *(f"random {what}" for what in dict.fromkeys(drawn))]))
    digits = next((n for n in (4, 8, 16, 32) if text(left, n) != text(right, n)), 4)
    names = ("its left side", "its right side") if claim.premises else ("the line before", "this line")
    result = f"{names[0]} is {text(left, digits)} but {names[1]} is {text(right, digits)}"
    if claim.relation in ("const", "propto", "same-optimum"):
        _, (other_left, other_right) = probe.varied(2)
        focus = ", ".join(claim.focus)
        result = f"changing {focus} takes the line before from {text(left)} to {text(other_left)}"
        result += f", and this line from {text(right)} to {text(other_right)}"
    return f"with {setting}: {result}" if setting else result


def _values(claim: Claim, instance: Instance, budget: Budget) -> dict[str, str]:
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
                else f"{part.name}_{label}"
                if label
                else part.name
            )
            values.setdefault(name, text(value))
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


def text(value: Value, digits: int = 4) -> str:
    if not is_matrix(value):
        if (
            abs(value.mid()) < 1e-22
            and not abs(value).lower() > 1e-300
            or abs(value.mid()) < 1e-30
            and digits == 4
        ):
            return "0"
        spelled = value.mid().str(digits, radius=False)
        return str(spelled if "e" in spelled or "." not in spelled else spelled.rstrip("0").rstrip("."))
    rows = [", ".join(text(entry, digits) for entry in row) for row in value.tolist()]
    return f"({', '.join(rows)})" if value.ncols() == 1 else f"[{'; '.join(rows)}]"
