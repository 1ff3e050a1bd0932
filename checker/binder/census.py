"""How a whole document uses each name, cut down to the letters that one formula can reach."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import is_dataclass
from functools import reduce
from typing import Any

from checker.binder.entries import family
from checker.binder.excerpts import Excerpt
from checker.context.usage import Usage

# One thing that a survey saw: the path to a field of `Usage`, a member of it if it has any, and its value.
Note = tuple[tuple[str, ...], Hashable]
_MENTIONS_NEEDED = 25


class Census:
    """A habit, such as a prime for a transpose, counts for the letters that it is seen beside."""

    def __init__(self, excerpts: Iterable[Excerpt], primes_transpose: bool = False) -> None:
        self._primes_transpose = primes_transpose
        self._by_family: dict[str, dict[Note, object]] = {}
        self._slices: dict[frozenset[str], tuple[Usage, Hashable]] = {}
        # How many formulas hold each name.
        self.mentions: Counter[str] = Counter()
        for excerpt in excerpts:
            self.mentions.update(excerpt.names)
            for (path, member), value in _notes(excerpt.usage, ()):
                is_name = len(path) == 1 and member in excerpt.names
                for home in [family(str(member))] if is_name else excerpt.families or [""]:
                    self._by_family.setdefault(home, {}).setdefault((path, member), value)
        # Whether it says anything that a name stands in one formula only.
        self.is_large = self.mentions.total() >= _MENTIONS_NEEDED

    def slice(self, families: frozenset[str]) -> tuple[Usage, Hashable]:
        """The usage, and a value that is equal for equal usages."""
        if families not in self._slices:
            notes: dict[Note, object] = {}
            for home in sorted({"", *families}):
                notes |= self._by_family.get(home, {})
            usage = Usage(primes_transpose=self._primes_transpose)
            for (path, member), value in notes.items():
                _enter(reduce(getattr, path[:-1], usage), path[-1], member, value)
            self._slices[families] = usage, (frozenset(notes.items()), self._primes_transpose)
        return self._slices[families]


def _notes(survey: object, above: tuple[str, ...]) -> Iterator[tuple[Note, object]]:
    for name, value in vars(survey).items():
        path = (*above, name)
        if not value:
            continue
        if isinstance(value, set | dict):
            yield from (((path, member), isinstance(value, dict) and value[member]) for member in value)
        elif is_dataclass(value):
            yield from _notes(value, path)
        else:
            yield (path, None), value


def _enter(survey: Any, name: str, member: Hashable, value: object) -> None:
    known = getattr(survey, name)
    if isinstance(known, set):
        known.add(member)
    elif isinstance(known, dict):
        known[member] = value
    else:
        setattr(survey, name, value)
