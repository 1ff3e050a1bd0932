"""What a report is asked to show."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class View:
    verbose: bool = False
    strict: bool = False
    # The repository's root. Reports for CI give their paths relative to it.
    root: Path = field(default_factory=Path.cwd)
    # How many old findings a baseline hid.
    baselined: int = 0
