"""Hand a failing step to the repair search, with a way to check a rewritten line."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from checker.context.facts import Kind, Origin
from checker.defects import Defect
from checker.documents.macros import ExpansionError
from checker.elaborate.attempts import Attempt, Task
from checker.elaborate.lines import Derivation, Line
from checker.meaning.matching import definitions_for
from checker.repair.draft import Draft
from checker.repair.edits import applied, extent
from checker.repair.screen import Screen, kinds_of, screens_for
from checker.repair.search import Repair, Worth, always, search, search_copies
from checker.steps.model import Link, Side
from checker.syntax.lexemes import TooDeep
from checker.syntax.tree import descend
from checker.terms.names import is_internal
from checker.terms.term import find

# The effort for a step that is known to be wrong.
SURE = 3
_CONTEXT = 8


@dataclass
class Case:
    task: Task
    link: Link
    derivation: Derivation
    # The step that leaves this line out: it holds if the lines on either side agree.
    bypass: Task | None = None
    # What its place and the words round it say, such as "arrow" or "assumes".
    cues: frozenset[str] = frozenset()
    defects: tuple[Defect, ...] = ()
    # Its names that the document has only once.
    rare: frozenset[str] = frozenset()
    # Where the equation that it is derived from was stated.
    basis: Origin | None = None
    replays: Sequence[tuple[str, str]] = field(default_factory=tuple)


def mend(
    case: Case,
    failures: Sequence[Attempt],
    codes: frozenset[str] | None,
    effort: int,
    is_worth: Worth = always,
) -> list[Repair]:
    """`codes`: the slips to try, or None for all. `effort` runs from 0 to `SURE`."""
    draft, screens = _prepared(case, failures, effort == SURE)
    return search(draft, screens, codes, effort, is_worth) if draft and screens else []


def mend_copy(case: Case, failures: Sequence[Attempt], is_worth: Worth) -> list[Repair]:
    """Only by what the lines nearby have in the same place."""
    draft, screens = _prepared(case, failures, False)
    return search_copies(draft, screens, is_worth) if draft and screens else []


def _prepared(case: Case, failures: Sequence[Attempt], is_wrong: bool) -> tuple[Draft | None, list[Screen]]:
    task = case.task
    sides, earlier = task.own_sides, task.source or (task.left,)
    if len(sides) < len(task.own) or sides[0].formula is not sides[-1].formula:
        return None, []
    kinds = kinds_of(failures[0])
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
        earlier=[side for line in earlier if (side := (line.mended or line).side)],
        later=[case.bypass.right.side] if case.bypass and case.bypass.right.side else [],
        context=cache(lambda: list(_context(case, failures, sides[-1]))),
        arrays=frozenset(key[0].rstrip("^") for key, kind in kinds.items() if kind is not Kind.SCALAR),
        sizes=frozenset(name for name in sizes if not is_internal(name)),
        replays=case.replays,
        is_wrong=is_wrong,
    )
    ways = [one for one in failures if not _integrates_in_vain(one)] or failures
    return draft, screens_for(task, ways, is_wrong)


def _integrates_in_vain(tried: Attempt) -> bool:
    """Two integrals of an unknown function agree only if their integrands do, which is quicker to see."""
    sides = (tried.posed.claim.left, tried.posed.claim.right) if tried.posed else ()
    return tried.plan.explicit and all({"integral", "function"} <= side.ops for side in sides)


def _context(case: Case, failures: Sequence[Attempt], own: Side) -> Iterator[Side]:
    """Earlier repairs, the facts that the step rests on, and then the lines above it, nearest first."""
    origins = [origin for tried in failures if tried.posed for origin in tried.posed.used]
    origins += [equation.origin for tried in failures for equation in tried.assumed]
    origins += [case.basis] if case.basis else []
    facts = case.derivation.facts
    unposed = [side for tried in failures if not tried.posed for side in tried.asked.question.sides]
    origins += [
        known.origin for name in find("symbol", *unposed) for known, _ in definitions_for(name, facts)
    ]
    texts = [*(new for _, new in case.replays[:_CONTEXT]), *(origin.text for origin in origins[:_CONTEXT])]
    for text in dict.fromkeys(texts):
        with suppress(ExpansionError, TooDeep):
            yield own.with_text(text)
    sides = [side for statement in case.derivation.statements for side in statement.sides if side.lexemes]
    yield from [side for side in sides if side.start < own.start][::-1][:_CONTEXT]


def replacements(lines: list[Line], repair: Repair) -> list[tuple[str, str]]:
    """The repair as changes of the smallest pieces of text that hold it, the larger first."""
    candidate = repair.candidate
    edits, sides = candidate.edits, [line.side for line in lines if line.side]
    if not edits:
        return []
    start, end = min(edit.start for edit in edits), max(edit.end for edit in edits)
    source = sides[0].formula.source.text
    spans = {extent(node) for side in sides for node in descend(side.nodes)}
    around = sorted(
        (span for span in spans if span[0] <= start and end <= span[1]), key=lambda s: (s[1] - s[0], s)
    )
    chosen = [*around[:3][::-1], candidate.span, (start, end)]
    return [(source[low:high], applied(source, low, high, edits)) for low, high in chosen]
