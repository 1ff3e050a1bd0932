"""What a check of one version of a document can hand to the check of the next."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from checker.binder.excerpts import Atlas
from checker.engine.display import Checked


@dataclass
class Memo:
    """Pass the same one for each version of a document, and only what an edit touches is checked again.

    It holds what the last finished run used, and what runs that were cancelled since have added.
    """

    atlas: Atlas | None = None
    results: dict[Hashable, Checked] = field(default_factory=dict)
    # How many formulas the last run had to check.
    misses: int = 0
