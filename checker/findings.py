"""What a check finds: the plain data that the engine makes and every report shows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

# The path of a report on standard input.
STANDARD_INPUT = "-"
# The suspicion from which a step that is not `wrong` is shown as worth a look.
SUSPECT_FROM = 0.25


class Verdict(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    CONDITIONAL = "conditional"
    WRONG = "wrong"
    GIVEN = "given"
    UNCHECKED = "unchecked"

    def fails(self, strict: bool) -> bool:
        """Whether it fails a run. A step's warnings are findings of their own."""
        return self in FINDINGS if strict else self is Verdict.WRONG


VERIFIED = frozenset({Verdict.PROVED, Verdict.TESTED})
FINDINGS = frozenset({Verdict.WRONG, Verdict.CONDITIONAL, Verdict.UNCHECKED})


@dataclass(frozen=True, slots=True)
class Place:
    """Lines and columns start at 1. In a notebook the line is within the cell."""

    line: int
    column: int
    cell: int | None = None
    # Set only for a place in another file of the project.
    path: str | None = None


@dataclass(frozen=True, slots=True)
class Related:
    """Another place that a finding rests on, such as the proof that a theorem contradicts."""

    place: Place
    # What it is to the step, as in "the proof ends with".
    role: str
    text: str


@dataclass(frozen=True, slots=True)
class Remark:
    """A warning. Those about a whole file carry their own place."""

    code: str
    message: str
    place: Place | None = None


@dataclass(frozen=True, slots=True)
class Edit:
    """Replace `start:end`, in code points of the source (the file, or the step's cell), with `text`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Step:
    """One claim and its verdict. The fields down to `fix` are those of the JSON contract."""

    line: int
    column: int
    end_line: int
    end_column: int
    cell: int | None
    relation: str
    before: str
    after: str
    verdict: Verdict
    code: str
    message: str
    carries: Place | None = None
    warnings: tuple[Remark, ...] = ()
    fix: str | None = None
    # Where `after` starts in its source.
    offset: int = 0
    # The steps of one derivation share this number.
    derivation: int = 0
    # The changes that turn `after` into `fix`, in order. Empty when `fix` must not be applied.
    edits: tuple[Edit, ...] = ()
    # The faulty part of `after`, as offsets in the source.
    fault: tuple[int, int] | None = None
    # Corrections that fit equally well, when there are several and so no `fix`.
    alternatives: tuple[str, ...] = ()
    counterexample: str | None = None
    # What an `unchecked` reason is about, such as `\foo`, for ranking the reasons.
    subject: str | None = None
    # A declaration that would state the missing fact, without its comment marks.
    declaration: str | None = None
    # `before`, `after` and `fix` with macros expanded, for typesetting.
    typeset: tuple[str, str, str | None] = ("", "", None)
    # A finding that the baseline or the configuration turned into `given`.
    silenced: bool = False
    # The estimated probability that the author would correct it. None where nothing speaks against it.
    suspicion: float | None = None
    # For a suspect: how the two sides differ, and what would settle it.
    doubt: str | None = None
    related: tuple[Related, ...] = ()
    # It stands in a sentence, not in a display.
    inline: bool = False
    # The slip is in the body of a macro, so `fix` shows the line expanded, and is no text to paste.
    in_macro: bool = False

    @property
    def is_suspect(self) -> bool:
        return self.verdict is not Verdict.WRONG and (self.suspicion or 0) >= SUSPECT_FROM

    @property
    def place(self) -> Place:
        return Place(self.line, self.column, self.cell)


@dataclass(frozen=True, slots=True)
class FileReport:
    path: str
    error: str | None = None
    steps: tuple[Step, ...] = ()
    warnings: tuple[Remark, ...] = ()
    # The text that was checked, by notebook cell; any other file has the one key None.
    sources: dict[int | None, str] = field(default_factory=dict)
    # Every other file that was read or looked for, so that a cache can tell when it is stale.
    dependencies: tuple[str, ...] = ()
    # The inline equations that were neither verified nor doubted, and so are not listed as steps.
    passed_over: int = 0


@dataclass(frozen=True, slots=True)
class Coverage:
    verified: int
    claims: int

    @classmethod
    def of(cls, reports: Iterable[FileReport]) -> "Coverage":
        """A `given` step claims nothing, but hiding a finding does not verify it."""
        claims = [s for report in reports for s in report.steps if s.silenced or s.verdict != Verdict.GIVEN]
        return cls(sum(step.verdict in VERIFIED for step in claims), len(claims))

    @property
    def percent(self) -> float:
        """Checking nothing counts as verifying nothing."""
        return 100 * self.verified / max(self.claims, 1)
