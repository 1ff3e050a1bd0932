"""Logistic regression that pulls each weight towards its prior, so that a rare clue keeps its judgement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from checker.diagnose.clues import Clues, log_odds, probability

# How far, in log-odds, a prior is thought to be off.
_SPREAD = 0.6
_SWEEPS = 200


@dataclass(frozen=True)
class Example:
    clues: Clues
    is_slip: bool
    # Planted and collected slips are far commoner in their folders than in anyone's notes.
    weight: float
    # Validation holds out whole sources.
    source: str


def fitted(examples: Sequence[Example], priors: Mapping[str, float]) -> dict[str, float]:
    """By Newton's method, one weight at a time in a fixed order, so the result is repeatable."""
    weights = dict(priors)
    odds = [log_odds(example.clues, weights) for example in examples]
    showing = {name: [at for at, example in enumerate(examples) if name in example.clues] for name in priors}
    for _ in range(_SWEEPS):
        for name, places in showing.items():
            slope, curvature = (priors[name] - weights[name]) / _SPREAD**2, 1 / _SPREAD**2
            for at in places:
                example, chance = examples[at], probability(odds[at])
                slope += example.weight * example.clues[name] * (example.is_slip - chance)
                curvature += example.weight * example.clues[name] ** 2 * chance * (1 - chance)
            change = max(-0.5, min(0.5, slope / curvature))
            weights[name] += change
            for at in places:
                odds[at] += change * examples[at].clues[name]
    return {name: round(weight, 2) for name, weight in weights.items()}


def held_out(
    examples: Sequence[Example], priors: Mapping[str, float], folds: int
) -> list[tuple[float, Example]]:
    """Each example's suspicion under weights that were fitted without its source."""
    fold = {source: at % folds for at, source in enumerate(sorted({example.source for example in examples}))}
    found = []
    for left_out in range(folds):
        weights = fitted([example for example in examples if fold[example.source] != left_out], priors)
        tested = (example for example in examples if fold[example.source] == left_out)
        found += [(probability(log_odds(example.clues, weights)), example) for example in tested]
    return found
