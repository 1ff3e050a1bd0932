"""One formula to check, with all that the check may know beside its facts."""

from collections.abc import Hashable
from dataclasses import dataclass

from checker.binder.entries import signature
from checker.binder.excerpts import Excerpt
from checker.binder.leads import Lead
from checker.context.facts import Written
from checker.defects import Defect


@dataclass(frozen=True)
class Ending:
    """What a display leaves for one that goes on with its last chain."""

    # The head and the last line of that chain.
    chain: tuple[Written, ...] = ()
    # The names that its derivatives vary.
    held: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Request:
    excerpt: Excerpt
    lead: Lead
    defects: tuple[Defect, ...] = ()
    # Its names that no other formula of the document has.
    rare: frozenset[str] = frozenset()
    resumed: Ending = Ending()
    quick: bool = False

    @property
    def signature(self) -> Hashable:
        return self.excerpt, self.lead, self.defects, self.rare, signature(self.resumed), self.quick
