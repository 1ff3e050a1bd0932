"""What the words round a formula say of it, reduced to cues so that rewording them changes nothing."""

from dataclasses import dataclass, replace

from checker.binder.passages import Sentence, mark
from checker.context.languages import words
from checker.properties import PROPERTIES

_CUES = (
    "solve",
    "cases",
    "zero",
    "derives",
    "argues",
    "denial",
    "refuted",
    "solution",
    "citation",
    "density",
    "system",
    "introduces",
    "optimum",
    "to show",
    "omits",
    "rescales",
    "rounds",
    "converts",
    "challenge",
)
# The cue of a theorem's conclusion, which is checked after its proof.
CONCLUDES = "concludes"
# The cue of a formula in a summary.
RECALLS = "recalls"


@dataclass(frozen=True)
class Lead:
    cues: frozenset[str] = frozenset()
    cites: tuple[str, ...] = ()

    def with_cues(self, *cues: str) -> "Lead":
        return replace(self, cues=self.cues.union(cues))


def _cues(text: str) -> set[str]:
    cues = {cue for cue in _CUES if words(cue).search(text)}
    # In "let ..., then ...", what follows is no longer assumed.
    turns = [found.end() for cue in ("then", "derives", "main clause") for found in words(cue).finditer(text)]
    return cues | {"assumes"} if words("assumes").search(text, max(turns, default=0)) else cues


def _afterthoughts(text: str) -> set[str]:
    return {cue for cue in ("refuted", "argues") if words(cue).search(text[:120])}


def lead_of_display(before: Sentence | None, after: Sentence | None) -> Lead:
    cues = _cues(before.text) if before else set()
    if before and before.is_closed and before.formulas:
        cues -= {"assumes", "denial"}
    if before and not before.formulas and PROPERTIES["operator"].pattern.search(before.text.rstrip()[-60:]):
        cues |= {"operators"} if "operator " not in f"{before.text} " else set()
    goes_on = after is not None and not after.opening[:1].isupper()
    if after and (goes_on or after.opening.startswith(("This", "That", "But"))):
        cues |= _afterthoughts(after.text)
    cites = [
        *(before.cites if before else ()),
        *(after.cites if after and goes_on and after.is_closed else ()),
    ]
    return Lead(frozenset(cues), tuple(cites))


def lead_of_inline(sentence: Sentence, number: int) -> Lead:
    before, _, after = sentence.text.partition(mark(number))
    cues = _cues(before) | (_afterthoughts(after) - {"argues"})
    is_condition = words("hypothesis").search(before) and not words("then").search(before)
    if is_condition and "derives" not in cues or sentence.opens_with("where") and "argues" not in cues:
        cues.add("assumes")
    return Lead(frozenset(cues), tuple(sentence.cites))
