"""Which proof belongs to which theorem, and which of a theorem's formulas it has to prove."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from checker.binder.excerpts import Excerpt
from checker.binder.passages import Passage, Sentence
from checker.documents.model import Closing, Formula, Opening, Part
from checker.steps.model import Statement
from checker.syntax.tree import outline
from checker.terms.names import estimated

_ANSWERED_BY = {
    Part.THEOREM: (Part.PROOF,),
    Part.EXERCISE: (Part.SOLUTION, Part.PROOF),
    Part.EXAMPLE: (Part.SOLUTION,),
}
# A few words may stand between a theorem and its proof.
_SENTENCES_BETWEEN = 4


@dataclass
class Structure:
    # The end of each theorem whose scope goes on to the end of its proof.
    extended: set[Closing] = field(default_factory=set)
    # By the end of a proof, the formulas that it proves, and whether its theorem ends with it.
    proofs: dict[Closing, tuple[list[Formula], bool]] = field(default_factory=dict)


def structure_of(parts: Sequence[Passage], excerpt: Callable[[Formula], Excerpt]) -> Structure:
    ends: dict[int, int] = {}
    stack: list[int] = []
    for at, part in enumerate(parts):
        if isinstance(part, Opening):
            stack.append(at)
        elif isinstance(part, Closing) and stack:
            ends[stack.pop()] = at
    structure = Structure()
    for start, end in ends.items():
        opening = parts[start]
        assert isinstance(opening, Opening)
        if opening.part not in _ANSWERED_BY:
            continue
        inside = next((at for at in range(start, end) if _answers(parts[at], opening)), None)
        beyond = range(end + 1, min(end + 2 + _SENTENCES_BETWEEN, len(parts)))
        proof = inside or next((at for at in beyond if not isinstance(parts[at], Sentence)), None)
        if proof is None or proof not in ends or not _answers(parts[proof], opening):
            continue
        own_end, proof_end = parts[end], parts[ends[proof]]
        assert isinstance(own_end, Closing) and isinstance(proof_end, Closing)
        conclusions = _conclusions(parts[start : inside or end], opening.part is Part.THEOREM)
        steps = [
            one
            for part in parts[proof : ends[proof]]
            if isinstance(part, Formula)
            for one in excerpt(part).statements
        ]
        conclusions = [one for one in conclusions if not _only_names(excerpt(one).statements, steps)]
        structure.proofs[proof_end] = conclusions, inside is None
        structure.extended |= {own_end} if inside is None else set()
    return structure


def _only_names(stated: Sequence[Statement], proof: Sequence[Statement]) -> bool:
    """Whether it defines a symbol for the proof to use, which the proof does not go on to derive."""
    left = stated[0].sides[0].nodes if stated and stated[0].links else ()
    if len(left) != 1 or left[0].kind != "symbol" or stated[0].links[0].relation not in ("=", ":="):
        return False
    name = outline(left)
    uses = [one for one in proof if any(name in outline(side.nodes) for side in one.sides)]
    # An estimate stands in the equations that it solves, before it is found.
    derived = uses if estimated(left[0].text) else [*uses[:1], *uses[-1:]]
    return all(outline(one.sides[0].nodes) != name for one in derived)


def _answers(part: Passage, opening: Opening) -> bool:
    return isinstance(part, Opening) and part.part in _ANSWERED_BY[opening.part]


def _conclusions(parts: Sequence[Passage], is_theorem: bool) -> list[Formula]:
    """What follows "then" or "show that" or, in a theorem that has neither, its last display."""
    found: list[Formula] = []
    displays: list[Formula] = []
    concluding, names = False, False
    for part in parts:
        if isinstance(part, Sentence):
            goes_on = names and part.opens_with("conjunction") and not part.says("then")
            names = goes_on or part.opens_with("where") or part.says("lasting") and not part.says("then")
            turns = part.says("then" if is_theorem else "to show")
            found += part.after("then" if is_theorem else "to show")[:1]
            concluding = turns or concluding and is_theorem
        elif isinstance(part, Formula) and not names:
            displays.append(part)
            found += [part] * concluding
    return found or displays[-1:] * is_theorem
