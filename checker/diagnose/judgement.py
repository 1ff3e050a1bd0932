"""A verdict on one step, with everything that it rests on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from checker.context.facts import Standing
from checker.defects import Defect
from checker.diagnose.clues import Clues
from checker.elaborate.attempts import Attempt, Task
from checker.findings import SUSPECT_FROM, VERIFIED, Place, Related, Remark, Verdict
from checker.repair.search import Repair

# Stands in a message for the line of the mistake that the step carries, which moves as the text is edited.
MISTAKE_LINE = "\0"


@dataclass
class Judgement:
    verdict: Verdict
    code: str
    message: str
    task: Task | None = None
    # The attempt that held or, failing that, the one that came closest.
    attempt: Attempt | None = None
    carries: Place | None = None
    warnings: tuple[Remark, ...] = ()
    repairs: Sequence[Repair] = ()
    counterexample: str | None = None
    subject: str | None = None
    declaration: str | None = None
    suspicion: float | None = None
    doubt: str | None = None
    clues: Clues = field(default_factory=dict)
    related: tuple[Related, ...] = ()
    # The type error that the verdict or the suspicion rests on.
    defect: Defect | None = None
    # Whether the fault is surely in this line, so that its repair may be written.
    is_sure: bool = True

    @property
    def is_derived(self) -> bool:
        return self.task is not None and self.task.source is not None

    @property
    def is_suspect(self) -> bool:
        return (self.suspicion or 0) >= SUSPECT_FROM

    @property
    def is_open(self) -> bool:
        """Nothing has been found for it or against it, so another test may still have a say."""
        return self.verdict in (Verdict.GIVEN, Verdict.UNCHECKED) and not self.is_suspect

    @property
    def is_refuted(self) -> bool:
        """It fails although it brings in no name, so no missing definition explains that."""
        fails = self.verdict is Verdict.UNCHECKED and "fails" in self.clues
        return fails and self.clues.keys().isdisjoint(_EXCUSES)

    @property
    def standing(self) -> Standing:
        if self.is_refuted or self.is_suspect and self.verdict is not Verdict.WRONG:
            return Standing.REFUTED
        if self.verdict is Verdict.UNCHECKED:
            return Standing.UNVERIFIED
        return Standing.VERIFIED if self.verdict in VERIFIED else Standing.STATED


_EXCUSES = (
    "brings-a-name",
    "brings-names",
    "new-member",
    "edit-moves-names",
    "ambiguous-notation",
    "shapes-clash",
    "condition-like",
)
