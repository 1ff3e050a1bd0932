"""The random instances in which a claim held, in words."""

from collections.abc import Iterator, Sequence

from checker.explaining.notation import shown_name
from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import Instance
from checker.numeric.printing import text
from checker.numeric.relations import Probe
from checker.numeric.trials import OPERATIONS
from checker.operators.values import OverLimit, Unusable, Value, entries, is_matrix
from checker.terms.claim import Claim
from checker.terms.term import find

_MAX_SHOWN = 5
_DIGITS = 8


def described(claim: Claim, instances: Sequence[Instance]) -> Iterator[str]:
    for instance in instances[:_MAX_SHOWN]:
        try:
            yield _described(claim, instance)
        except (Unusable, OverLimit):
            yield "one whose values are too costly to show"
    if instances[_MAX_SHOWN:]:
        yield f"and {len(instances) - _MAX_SHOWN} more"


def _described(claim: Claim, instance: Instance) -> str:
    evaluate = Evaluator(instance, budget := Budget(OPERATIONS))
    sizes = {
        shown_name(part.name): text(evaluate(part))
        for part in find("variable", *claim.terms)
        if "size" in part.tags and not part.indices
    }
    left, right = Probe(claim, instance, budget).sides()
    sides = f"left {_first(left)}, right {_first(right)}"
    sides += " in the first entry" if is_matrix(left) or is_matrix(right) else ""
    setting = ", ".join(f"{name} = {value}" for name, value in sizes.items())
    return f"{setting}: {sides}" if setting else sides


def _first(value: Value) -> str:
    return text(entries(value)[0], _DIGITS)
