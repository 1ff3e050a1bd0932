"""A step as a question about typed terms, for the numeric engine and the prover."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from checker.terms.term import Term


@dataclass(frozen=True, slots=True)
class Claim:
    """`left relation right`, for all values that satisfy `premises` and `restrictions`.

    The relations: `=`, `<=`, `>=`, `<`, `>`; `propto` and `const` (equal up to a factor, or an added
    term, that is free of `focus`); `same-optimum` (`right` increases with `left` as `focus` varies);
    `order` (equal up to the `remainder` terms, in the limits that they are marked with).
    """

    left: Term
    relation: str
    right: Term
    # Equations that hold, as pairs of sides. A side may be an `each` term, for a whole family.
    premises: tuple[tuple[Term, Term], ...] = ()
    # `compare` terms that hold.
    restrictions: tuple[Term, ...] = ()
    focus: tuple[str, ...] = ()

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.left, self.right, *(side for pair in self.premises for side in pair), *self.restrictions)

    def with_terms(self, change: Callable[[Term], Term]) -> "Claim":
        return replace(
            self,
            left=change(self.left),
            right=change(self.right),
            premises=tuple((change(one), change(other)) for one, other in self.premises),
            restrictions=tuple(map(change, self.restrictions)),
        )
