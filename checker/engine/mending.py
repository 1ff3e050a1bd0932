"""Hand a failing step to the repair search, with a way to check a rewritten line."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from checker.context.facts import Kind
from checker.engine.judgement import Judgement
from checker.engine.screening import Screen
from checker.repair.draft import Draft, applied
from checker.repair.search import Repair, search
from checker.steps.model import Link
from checker.syntax.tree import descend
from checker.terms.names import is_internal
from checker.terms.term import find
from checker.verdicts.lines import Derivation, Line
from checker.verdicts.settling import Attempt, Task


@dataclass
class Case:
    task: Task
    link: Link
    derivation: Derivation
    # The step that leaves this line out: it holds if the lines on either side agree.
    bypass: Task | None = None
    # The slips that may be reported, where the step might as well be a new assumption.
    only: frozenset[str] | None = None
    replays: Sequence[tuple[str, str]] = field(default_factory=tuple)


def mend(case: Case, failures: Sequence[Attempt], weak: bool) -> list[Repair]:
    task = case.task
    own = [task.left, task.right] if task.source else [task.right]
    earlier = task.source or (task.left,)
    sides = [line.side for line in own if line.side]
    if case.only == frozenset() or len(sides) < len(own) or sides[0].formula is not sides[-1].formula:
        return []
    kinds = failures[0].posed.kinds if failures[0].posed else failures[0].reading.setting.kinds
    claims = [tried.posed.claim for tried in failures if tried.posed]
    sizes = {
        part.name
        for claim in claims
        for part in find("variable", *claim.terms)
        if "size" in part.tags and not part.indices
    }
    draft = Draft(
        sides,
        case.link.sign,
        [side for line in earlier if (side := (line.mended or line).side)],
        [case.bypass.right.side] if case.bypass and case.bypass.right.side else [],
        frozenset(key[0].rstrip("^") for key, kind in kinds.items() if kind is not Kind.SCALAR),
        frozenset(name for name in sizes if not is_internal(name)),
        case.replays,
    )
    return search(draft, [Screen(task, failure) for failure in failures], weak, case.only)


def replacements(lines: list[Line], judgement: Judgement) -> list[tuple[str, str]]:
    """The repair as changes of the smallest pieces of text that hold it."""
    edits = judgement.repairs[0].candidate.edits
    start, end = min(edit.start for edit in edits), max(edit.end for edit in edits)
    sides = [line.side for line in lines if line.side]
    source = sides[0].formula.source.text
    around = [
        (node.start, node.end)
        for side in sides
        for node in descend(side.nodes)
        if node.start <= start and end <= node.end
    ]
    spans = [
        *sorted(set(around), key=lambda span: span[1] - span[0])[:3][::-1],
        judgement.repairs[0].candidate.span,
    ]
    return [(source[low:high], applied(source, low, high, edits)) for low, high in spans if low < high]
