"""How much of what the text says to bring to a step. A step holds if it holds under any plan."""

from dataclasses import dataclass

from checker.context.facts import Key

EVERYTHING = 99


@dataclass(frozen=True, slots=True)
class Plan:
    # How many rounds of names to unfold that only one side uses.
    depth: int = 0
    # Unfold a name to the first line of its chain instead of the last.
    first: bool = False
    # Unfold model equations too, and use what is said of distributions and independence.
    models: bool = False
    # Compute integrals, instead of treating them as some linear operation.
    explicit: bool = False
    # Use earlier lines as they should be, not as they were written.
    mended: bool = True
    # Properties that the text does not give, tried to see whether they rescue the step.
    supposed: tuple[tuple[Key, str], ...] = ()

    def supposes(self, trait: str) -> bool:
        return any(supposed == trait for _, supposed in self.supposed)
