"""Which of a step's failures to show as its counterexample."""

from collections.abc import Sequence

from checker.elaborate.attempts import Attempt
from checker.numeric.counterexamples import describe, stand_ins


def example(nearest: Attempt, failures: Sequence[Attempt] = ()) -> str | None:
    """Of the attempts that put the same question, the one that obeys most of what the text says."""
    alike = [
        tried
        for tried in (nearest, *failures)
        if tried.posed and tried.trial and tried.trial.counterexample
        if tried.reading is nearest.reading and tried.variant == nearest.variant
    ]
    for tried in sorted(alike, key=_liberties)[:3]:
        assert tried.posed and tried.trial and tried.trial.counterexample
        if found := describe(tried.posed.claim, tried.trial.counterexample, tried.reading.derivation.bench):
            return found
    return nearest.shape_error or None


def _liberties(tried: Attempt) -> tuple[int, int]:
    """How many stated things it replaces by arbitrary ones."""
    assert tried.posed
    claim, facts = tried.posed.claim, tried.reading.derivation.facts
    names = {name for term in claim.terms for name in term.free}
    return len(stand_ins(claim)), sum(facts.defines(name) or facts.defines(name, "call") for name in names)
