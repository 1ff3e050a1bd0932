"""The set of numbers that a variable, or each entry of it, can be."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor


@dataclass(frozen=True)
class Range:
    low: Fraction | None = None
    high: Fraction | None = None
    # Whether the end itself is left out.
    above_low: bool = False
    below_high: bool = False
    whole: bool = False
    nonzero: bool = False

    def __and__(self, other: "Range") -> "Range":
        pair = (self, other)
        low, above = max(((r.low, r.above_low) for r in pair if r.low is not None), default=(None, False))
        high, kept = min(
            ((r.high, not r.below_high) for r in pair if r.high is not None), default=(None, True)
        )
        both = Range(low, high, above, not kept, self.whole or other.whole, self.nonzero or other.nonzero)
        return both.tightened()

    def tightened(self) -> "Range":
        """The same set, between ends that belong to it if it has such."""
        low, high = self.low, self.high
        above, below = (
            self.above_low or self.nonzero and low == 0,
            self.below_high or self.nonzero and high == 0,
        )
        if not self.whole:
            return replace(self, above_low=above, below_high=below)
        return replace(
            self,
            low=None if low is None else Fraction(floor(low) + 1 if above else ceil(low)),
            high=None if high is None else Fraction(ceil(high) - 1 if below else floor(high)),
            above_low=False,
            below_high=False,
        )

    def __contains__(self, value: Fraction) -> bool:
        return not (
            self.low is not None
            and (value <= self.low if self.above_low else value < self.low)
            or self.high is not None
            and (value >= self.high if self.below_high else value > self.high)
            or self.whole
            and value.denominator > 1
            or self.nonzero
            and not value
        )

    @property
    def ends(self) -> list[Fraction]:
        return [end for end in (self.low, self.high) if end is not None]

    @property
    def members(self) -> list[Fraction]:
        """Both values, if it has only two."""
        if not self.whole or self.low is None or self.high is None or self.high - self.low > 2:
            return []
        listed = [value for step in range(3) if (value := self.low + step) in self]
        return listed if len(listed) == 2 else []

    @property
    def has_negatives(self) -> bool:
        return self.low is None or self.low < 0

    @property
    def has_positives(self) -> bool:
        return self.high is None or self.high > 0
