"""What is known about one step. All but `claim` is plain text, ready to be shown."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from checker.findings import Place, Step

if TYPE_CHECKING:
    from checker.terms.claim import Claim


class NoStep(LookupError):
    """No step stands at that place. The message names the nearest."""


class NoSymPyForm(ValueError):
    """The step has no counterpart in SymPy. The message says why."""


@dataclass(frozen=True, slots=True)
class Fact:
    text: str
    # None for a fact from the configuration.
    place: Place | None


@dataclass(frozen=True, slots=True)
class Mention:
    """A symbol at one place, with what is known of it there."""

    name: str
    span: tuple[int, int]
    facts: tuple[Fact, ...]
    introduced: Place | None


@dataclass(frozen=True, slots=True)
class SecondReading:
    """One side of a scalar step, as stepcheck and as latex2sympy2 read it."""

    latex: str
    ours: str
    theirs: str
    # The known differences between the two readers that bear on this side.
    differences: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Explanation:
    step: Step
    # The step fully bracketed, a line a side: as written, and with its names unfolded if that differs.
    reading: tuple[str, ...] = ()
    unfolded: tuple[str, ...] = ()
    # The equations and inequalities that it may rely on.
    premises: tuple[str, ...] = ()
    # Each symbol with its shape and properties.
    symbols: dict[str, str] = field(default_factory=dict)
    facts: tuple[Fact, ...] = ()
    # The moves of its proof or, if one was tried in vain, what stood in the way.
    moves: tuple[str, ...] = ()
    obstacle: str = ""
    # The random instances in which it held.
    instances: tuple[str, ...] = ()
    counterexample: str | None = None
    second_readings: tuple[SecondReading, ...] = ()
    # What was put to the test, if anything was.
    claim: "Claim | None" = field(default=None, repr=False)
    # For a step that fails: each clue's name, what it says, and its weight. A positive one speaks for a slip.
    clues: tuple[tuple[str, str, float], ...] = ()

    def as_sympy(self) -> tuple[Any, Any]:
        """Both sides, with their names unfolded. Raises `NoSymPyForm`."""
        if self.claim is None:
            raise NoSymPyForm(f"the step was not put to the test: {self.step.message}")
        from checker.explaining.sympy_form import as_sympy

        return as_sympy(self.claim.left), as_sympy(self.claim.right)
