"""What a report is asked to show."""

from dataclasses import dataclass, field
from pathlib import Path

from checker.findings import Place


@dataclass(frozen=True, slots=True)
class View:
    verbose: bool = False
    strict: bool = False
    # The repository's root. Reports for CI give their paths relative to it.
    root: Path = field(default_factory=Path.cwd)
    # How many old findings were hidden: by a baseline, or because they were there at `since`.
    baselined: int = 0
    fail_on_suspects: bool = False
    # The revision that the files were compared with.
    since: str | None = None
    # The path and place of each step that was verified at `since` and is now refuted.
    regressed: frozenset[tuple[str, Place]] = frozenset()
