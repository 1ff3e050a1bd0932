"""Measure a failing step by writing a placeholder into its text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from checker.findings import Edit
from checker.repair.draft import HOLE, Draft, Values
from checker.repair.verifying import Allowance, Verifier, edited
from checker.steps.model import Side

Probes = dict[tuple[Edit, ...], list[Side] | None]


@dataclass
class LineGauge:
    draft: Draft
    verifier: Verifier
    allowance: Allowance
    # Shared by the gauges of a line, so that each probe is parsed and read once.
    probes: Probes
    holes: dict[tuple[Edit, ...], Values | None] = field(default_factory=dict)
    measured: dict[str, Values | None] = field(default_factory=dict)

    def hole(self, *edits: Edit, renames: bool = False) -> Values | None:
        # While a stranger is in the line, no coefficient is a plain number.
        if self.verifier.strangers > renames and not self.draft.is_wrong:
            return None
        if edits not in self.holes:
            with self.allowance.metered(self.draft):
                sides = self.probed(edits)
                self.holes[edits] = self.verifier.hole(sides) if sides else None
        return self.holes[edits]

    def probed(self, edits: tuple[Edit, ...]) -> list[Side] | None:
        if edits not in self.probes:
            self.probes[edits] = edited(self.draft, edits)
        return self.probes[edits]

    def wrongly_signed(self, count: int) -> set[int] | None:
        return self.verifier.wrongly_signed(count)

    def values(self, texts: Sequence[str]) -> dict[str, Values]:
        new = [text for text in texts if text not in self.measured]
        # One that cannot be read spoils them all.
        if new and not self.measure(new) and new[1:]:
            for text in new:
                self.measure([text])
        return {text: values for text in texts if (values := self.measured[text])}

    def measure(self, texts: Sequence[str]) -> bool:
        """They are written into the line itself, so that they are read and drawn as they would be there."""
        last = self.draft.sides[-1]
        powers = "".join(f" \\cdot ({text})^{{{HOLE}{at}}}" for at, text in enumerate(texts))
        with self.allowance.metered(self.draft):
            sides = self.probed((Edit(last.start, last.start, "("), Edit(last.end, last.end, f"){powers}")))
            found = self.verifier.bases(sides) if sides else {}
        self.measured |= {text: found.get(f"{HOLE}{at}") for at, text in enumerate(texts)}
        return bool(found)
