"""The facts in force at one point of a document, in nested scopes. Each change makes a new one."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple

from checker.binder.entries import Fact, Life, Slot, assembled
from checker.context.facts import FAR, NOT_STANDARD, Facts, Role, Standing

# Past this many facts about one letter, the oldest is forgotten.
FACTS_A_LETTER = 200
# These serve only the next few displays, unless they are cited.
_RECENT_ONLY = ("earlier", "equations", "lapsed", "unsettled", "confirmed", "replays")
_ASSUMPTIONS = ("definitions", "traits", "bounds", "laws", "equations", "restrictions", "independences")
_NATURES = ("random", "operator", "complex", NOT_STANDARD)


class Extent(Enum):
    """The kinds of scope, each with the shortest life that survives its end."""

    # Its facts are set up for what follows, as in a section on notation, or an item of a list of symbols.
    OPEN = Life.SCOPE
    SUBSECTION = Life.SUBSECTION
    SECTION = Life.SECTION
    # A theorem, a proof, an example, a case or an "if".
    BLOCK = Life.DOCUMENT


class Held(NamedTuple):
    fact: Fact
    depth: int
    # How many displays, and how many facts, came before it.
    age: int
    rank: int


@dataclass(frozen=True)
class Slice:
    """All that a formula can look up: what is reachable from its letters and its citations."""

    known: tuple[tuple[Fact, int], ...]
    families: frozenset[str]
    section: str

    def facts(self) -> Facts:
        facts = assembled((fact for fact, _ in self.known), self.section)
        facts.distances = {fact.origin: distance for fact, distance in self.known if fact.origin}
        return facts

    @property
    def slots(self) -> dict[Slot, object]:
        return {fact.slot: fact.value for fact, _ in self.known}

    @property
    def signature(self) -> object:
        return tuple((fact.signature, distance) for fact, distance in self.known), self.section


@dataclass(frozen=True, eq=False)
class Environment:
    # By `Fact.home`, oldest first. An inner scope hides a slot of an outer one, and never changes it.
    homes: dict[str, tuple[Held, ...]] = field(default_factory=dict)
    scopes: tuple[Extent, ...] = ()
    section: str = ""
    age: int = 0
    rank: int = 0

    def is_like(self, other: "Environment") -> bool:
        """Whether it holds the very same facts, in the same scopes."""
        same = self.homes is other.homes or not self.homes and not other.homes
        return same and (self.scopes, self.section, self.age) == (other.scopes, other.section, other.age)

    def opened(self, extent: Extent) -> "Environment":
        return replace(self, scopes=(*self.scopes, extent))

    def in_section(self, section: str) -> "Environment":
        return replace(self, section=section)

    def aged(self, displays: int = 1) -> "Environment":
        return replace(self, age=self.age + displays)

    def learnt(self, facts: Iterable[Fact]) -> "Environment":
        """A declaration holds in the whole document, whatever scope it stands in."""
        depth = len(self.scopes)
        return self._holding(
            Held(fact, 0 if _is_declared(fact) else depth, self.age, self.rank + at)
            for at, fact in enumerate(facts)
        )

    def closed(self, extent: Extent | None = None) -> "Environment":
        """Leave the innermost scope. Its assumptions lapse, and the outer facts that it hid come back."""
        extent, depth = extent or self.scopes[-1], len(self.scopes)
        homes, leaving = dict(self.homes), list[Held]()
        for home, entries in self.homes.items():
            if inner := [held for held in entries if held.depth == depth]:
                homes[home] = tuple(held for held in entries if held.depth < depth)
                leaving += inner
        staying = []
        for held in sorted(leaving, key=lambda held: held.rank):
            fact = held.fact
            hides = any(old.fact.slot == fact.slot for old in homes.get(fact.home, ()))
            if extent is Extent.BLOCK and hides and fact.table not in ("labelled", "kinds"):
                continue
            if fact.life >= extent.value or fact.value is None and extent is not Extent.BLOCK:
                staying.append(held._replace(depth=depth - 1))
            elif fact.origin and fact.origin.standing is Standing.STATED and fact.table in _ASSUMPTIONS:
                lapsed = (Fact("lapsed", name, fact.origin) for name in sorted(fact.subjects))
                staying += [held._replace(fact=one, depth=depth - 1) for one in lapsed]
        return replace(self, homes=homes, scopes=self.scopes[:-1])._holding(staying)

    def afresh(self, names: Collection[str], wholly: bool) -> "Environment":
        """The names stand for new symbols or, if not `wholly`, range over their whole domains again."""
        known = self.slice({Fact("unread", name, None).home for name in names}).known
        return self.learnt(
            Fact(fact.table, fact.key, None)
            for fact, _ in known
            if not fact.about.isdisjoint(names)
            and not _is_declared(fact)
            and (_pins(fact) or wholly and fact.table not in ("shapes", "kinds", "by_columns"))
        )

    def without_values(self) -> "Environment":
        """The text leaves its special case."""
        return self._without(lambda held: held.fact.table == "definitions" and held.fact.value.is_value)

    def without_assumptions(self, ranks: range) -> "Environment":
        return self._without(lambda held: held.rank in ranks and held.fact.table in _ASSUMPTIONS)

    def without_restrictions(self, ranks: range) -> "Environment":
        """What was assumed there ends, and what was defined there stays."""
        return self._without(lambda held: held.rank in ranks and _restricts(held.fact))

    def without_assumptions_on(self, names: Collection[str]) -> "Environment":
        return self._without(lambda held: _restricts(held.fact) and not held.fact.subjects.isdisjoint(names))

    def without_properties(self, names: Collection[str]) -> "Environment":
        return self._without(lambda held: _property_of(held.fact) in names)

    def _without(self, ends: Callable[[Held], bool]) -> "Environment":
        ended = [held.fact for home in self.homes for held in self._in_force(home) if ends(held)]
        return self.learnt(Fact(fact.table, fact.key, None) for fact in ended if not _is_declared(fact))

    def slice(self, families: Iterable[str], labels: Iterable[str] = ()) -> Slice:
        pending, seen = {*families, *(f"label {label}" for label in labels)} - {""}, set[str]()
        found: list[Held] = []
        general = self._in_force("")
        while pending:
            seen |= pending
            new = [held for home in pending for held in self._in_force(home)]
            new += [
                held for held in general if not held.fact.families.isdisjoint(pending) or not held.fact.about
            ]
            general = [held for held in general if held.fact.families.isdisjoint(pending) and held.fact.about]
            found += new
            pending = {home for held in new for home in held.fact.reaches} - seen - {""}
        found += [held for held in general if not held.fact.about]
        found.sort(key=lambda held: held.rank)
        known = tuple((held.fact, min(self.age - held.age, FAR)) for held in found)
        return Slice(known, frozenset(seen), self.section)

    def _in_force(self, home: str) -> list[Held]:
        latest = {held.fact.slot: held for held in self.homes.get(home, ())}
        return [held for held in latest.values() if held.fact.value is not None and not self._is_past(held)]

    def _is_past(self, held: Held) -> bool:
        fact = held.fact
        is_old = self.age - held.age >= FAR and fact.table in _RECENT_ONLY
        return is_old and not _is_declared(fact)

    def _holding(self, entries: Iterable[Held]) -> "Environment":
        entries = list(entries)
        homes, rank = dict(self.homes) if entries else self.homes, self.rank
        for held in entries:
            home, slot = held.fact.home, held.fact.slot
            kept = [
                old
                for old in homes.get(home, ())
                if (old.depth < held.depth or old.fact.slot != slot) and not self._is_past(old)
            ]
            if held.fact.value is not None or any(old.fact.slot == slot for old in kept):
                kept.append(held)
            if len(kept) > FACTS_A_LETTER:
                kept.remove(next((old for old in kept if not _is_declared(old.fact)), held))
            homes[home], rank = tuple(kept), max(rank, held.rank + 1)
        return replace(self, homes=homes, rank=rank)


def _is_declared(fact: Fact) -> bool:
    return fact.origin is not None and fact.origin.declared


def _pins(fact: Fact) -> bool:
    """Whether it gives a symbol a value, or ties it to others."""
    if fact.table == "definitions":
        known = fact.value
        is_quantity = known.head.op == "symbol" or known.role is Role.SOLUTION
        return bool(is_quantity or known.role is Role.RESULT and fact.life is Life.SCOPE)
    return fact.table in ("equations", "earlier", "restrictions", "lapsed")


def _restricts(fact: Fact) -> bool:
    """It narrows the values of a symbol, and does not say what the symbol stands for."""
    if fact.table == "definitions":
        return fact.life is Life.SCOPE
    return fact.table in _ASSUMPTIONS and _property_of(fact) not in _NATURES


def _property_of(fact: Fact) -> str | None:
    key: Any = fact.key
    if fact.table == "independences":
        return key.name or "independent"
    return key[1] if fact.table == "traits" else None
