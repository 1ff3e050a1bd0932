"""Differences that the page shows and the reading drops. A step that has one holds only by that oversight."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from checker.elaborate.attempts import Attempt, Task
from checker.meaning.reading.expectations import EXPECTATIONS
from checker.syntax.tree import Node, descend, outline, split
from checker.terms.names import letter
from checker.terms.term import find

TENSOR_INDICES = frozenset(f"\\{name}" for name in ("mu", "nu", "alpha", "beta", "rho", "sigma", "lambda"))
# What two things are read as alike, and how each of them is written.
_Spellings = Iterator[tuple[object, object]]


def _laws(nodes: Sequence[Node], success: Attempt) -> _Spellings:
    """`E_{x \\sim D}` beside `E_{x \\sim D'}`, or `E_\\theta` beside `E_{\\theta_0}`."""
    if success.posed is None or find("probability", *success.posed.claim.terms)[1:]:
        # Each law has a table of its own.
        return
    scripts = [node.sub for node in nodes if node.text in EXPECTATIONS and node.sub]
    below = {id(inner) for inner in descend(scripts)}
    quantities = {letter(node.text) for node in nodes if id(node) not in below}
    for script in scripts:
        *drawn, law = split(script.children, "relation", "sim")
        if drawn:
            yield outline(drawn[0]), outline(law)
        elif len(law) == 1 and letter(law[0].text) not in quantities:
            yield letter(law[0].text), outline(law)


def _order_statistics(nodes: Sequence[Node], success: Attempt) -> _Spellings:
    for node in nodes:
        if node.kind == "symbol" and node.sub and len(node.sub.children) == 1:
            yield node.text, node.sub.children[0].is_("group", "(")


def _tensors(nodes: Sequence[Node], success: Attempt) -> _Spellings:
    for node in nodes:
        above = tuple(part.text for part in node.sup.children) if node.sup and node.text != "e" else ()
        if node.kind == "symbol" and above and TENSOR_INDICES.issuperset(above):
            yield (node.text, frozenset(above)), above


_DROPPED: dict[Callable[[Sequence[Node], Attempt], _Spellings], str] = {
    _laws: "it takes means under two distributions, and nothing says what they are",
    _order_statistics: "it has both `x_{(i)}` and `x_i`, and order statistics are not modelled",
    _tensors: "it changes the order of a tensor's indices, which are not modelled",
}


def blurred(task: Task, success: Attempt) -> str | None:
    """Why the pass does not count, if it does not."""
    nodes = task.nodes
    return next((reason for spelled, reason in _DROPPED.items() if _differ(spelled(nodes, success))), None)


def _differ(spellings: Iterable[tuple[object, object]]) -> bool:
    alike = defaultdict(set)
    for reading, spelling in spellings:
        alike[reading].add(spelling)
    return any(len(written) > 1 for written in alike.values())
