"""The facts as flat entries, each with the symbols that it is about and how long it lasts."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from checker.context.facts import (
    Definition,
    Earlier,
    Equation,
    Facts,
    Origin,
    Role,
    Standing,
    Version,
    index_of,
)
from checker.properties import PROPERTIES
from checker.steps.model import Side
from checker.terms.names import estimated, letter
from checker.terms.term import BINDERS, Term, walk

# A table of `Facts`, and a key in it.
Slot = tuple[str, Hashable]

_BY_SYMBOL = ("shapes", "kinds", "bounds")
_MEMBER = re.compile(r"_\{[\d,]+\}$")
_FEW_NAMES = 2
_BY_NAME = ("laws", "unread", "lapsed", "unsettled", "confirmed", "by_columns", "results")
_MAPPINGS = (*_BY_SYMBOL, *_BY_NAME, "conventions", "labelled", "replays")
_PAIRS = ("restrictions", "independences")
_DOMAINS = ("signs", "listed", "above low", "below high")


class Life(IntEnum):
    """The widest kind of scope whose end a fact survives."""

    # A value or an equation ends with whatever scope it stands in.
    SCOPE = 0
    # A property, such as symmetry, goes on through the parts of one section.
    SUBSECTION = 1
    # What a symbol ranges over outlasts its section, but not an example or an "if".
    SECTION = 2
    # A name keeps its meaning until the text gives it another.
    DOCUMENT = 3


@lru_cache(maxsize=4096)
def family(name: str) -> str:
    """What all spellings that may be one object share: `x` for `X`, `\\hat{\\mathbf{x}}` and `x_{MAP}`."""
    core = letter(name.lstrip("~")).lower()
    return core if core.startswith("\\") else core[:1].strip("?#")


@dataclass(frozen=True, eq=False)
class Fact:
    table: str
    key: Hashable
    # None withdraws the slot.
    value: Any

    @property
    def slot(self) -> Slot:
        return self.table, self.key

    @cached_property
    def origin(self) -> Origin | None:
        value = self.value[-1] if isinstance(self.value, tuple) and self.value else self.value
        found = value if isinstance(value, Origin) else getattr(value, "origin", None)
        return found if isinstance(found, Origin) else None

    @cached_property
    def about(self) -> frozenset[str]:
        """The symbols that it restricts. It says nothing of another symbol of the same name."""
        key: Any = self.key
        if self.table in _BY_NAME:
            # A law may be kept for one member of a family, or for a condition.
            key = _MEMBER.sub("", key.rstrip("|")) if self.table == "laws" else key
            return frozenset({key})
        if self.table in (*_BY_SYMBOL, "traits"):
            name = key[0][0] if self.table == "traits" else key[0]
            return frozenset({_MEMBER.sub("", name.removesuffix("()"))})
        if self.table == "definitions" and key[0].op in ("symbol", "call"):
            return frozenset({key[0].name.rstrip("_")})
        return frozenset(name for term in _terms(key) for name in _subjects(term))

    @property
    def subjects(self) -> frozenset[str]:
        """Those that a reader would say it is about: of a long equation, only a lone left side."""
        if len(self.about) <= _FEW_NAMES:
            return self.about
        left = frozenset(name for term in islice(_terms(self.key), 1) for name in _subjects(term))
        return left if len(left) == 1 else frozenset()

    @cached_property
    def home(self) -> str:
        """A formula that has no letter of this family cannot use it. Empty if any may."""
        if self.table == "labelled":
            return f"label {self.key}"
        if self.table == "definitions":
            head = self.key[0]  # type: ignore[index]
            cells = [part.name for part in walk(head) if part.op == "cell"]
            is_name = head.op in ("symbol", "call")
            return family(head.name) if is_name else family(cells[0]) if cells else ""
        return family(next(iter(self.about))) if self.table in (*_BY_SYMBOL, *_BY_NAME, "traits") else ""

    @cached_property
    def families(self) -> frozenset[str]:
        return frozenset(map(family, self.about))

    @cached_property
    def reaches(self) -> frozenset[str]:
        """The families that using it brings in."""
        if self.table in ("earlier", "replays", "results"):
            return frozenset()
        parts = walk(*_terms(self.value))
        return frozenset(family(part.name) for part in parts if part.op in ("symbol", "call", "cell"))

    @cached_property
    def life(self) -> Life:
        if self.table in ("shapes", "kinds", "by_columns", "labelled", "lapsed", "confirmed", "results"):
            return Life.DOCUMENT
        if self.table == "traits":
            trait = self.key[1]  # type: ignore[index]
            is_domain = PROPERTIES[trait].is_domain if trait in PROPERTIES else trait in _DOMAINS
            return Life.SECTION if is_domain or trait.startswith(("depends on", "eigen")) else Life.SUBSECTION
        if self.table == "independences":
            return Life.SUBSECTION
        if self.table == "definitions" and self.value:
            return _life_of(self.value)
        if self.table == "bounds" and self.value and self.value[0] != 0 and not self.value[2].inline:
            # In a display, `x < 2` is the answer at hand and not the range of every `x`.
            return Life.SCOPE
        lasts = self.table in ("bounds", "laws", "unread", "conventions") and self.key not in _PASSING
        return Life.SECTION if lasts else Life.SCOPE

    @cached_property
    def signature(self) -> frozenset[object]:
        """Equal for equal facts. A frozenset, because that keeps its hash."""
        return frozenset({(self.table, signature(self.key), signature(self.value))})


# Conventions that are about the matter at hand, and not about the notation.
_PASSING = ("arithmetic", "limit", "vector norm", "inner product", "calculus", "operations")


def _life_of(definition: Definition) -> Life:
    head = definition.head
    if definition.is_value or definition.origin.standing is Standing.REFUTED and head.op != "symbol":
        return Life.SCOPE
    if definition.role is Role.SOLUTION:
        return Life.SECTION if head.op == "symbol" and estimated(head.name) else Life.SCOPE
    if definition.role is Role.RESULT:
        is_computed = not head.ops.isdisjoint({"expect", "derivative", "probability", "call", "integral"})
        return Life.SECTION if is_computed else Life.SCOPE
    is_alias = definition.origin.inline and definition.versions[-1].written.op == "symbol"
    return Life.SCOPE if is_alias else Life.DOCUMENT


def _subjects(term: Term) -> Iterator[str]:
    """Its free names, leaving out those that stand only as subscripts."""
    if term.op in ("symbol", "call"):
        yield term.name.rstrip("_")
    if term.op in BINDERS:
        inner = (name for arg in term.args[1:] for name in _subjects(arg))
        yield from (name for name in inner if name != term.args[0].name)
    elif term.op != "symbol":
        for arg in term.args:
            yield from _subjects(arg)


def _terms(value: object) -> Iterator[Term]:
    if isinstance(value, Term):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _terms(item)
    elif is_dataclass(value) and not isinstance(value, Origin | Side):
        for part in fields(value):
            yield from _terms(getattr(value, part.name))


def signature(value: object) -> Hashable:
    """A value that compares by content, where the object itself compares by identity."""
    if isinstance(value, Side):
        return value.formula.source.path, value.text
    if isinstance(value, tuple | list):
        return tuple(map(signature, value))
    if is_dataclass(value):
        return tuple(signature(getattr(value, part.name)) for part in fields(value))
    return value


def _written(*versions: Version | None) -> tuple[Term | None, ...]:
    return tuple(version.written if version else None for version in versions)


def flattened(facts: Facts) -> dict[Slot, Any]:
    slots: dict[Slot, Any] = {
        (table, key): value for table in _MAPPINGS for key, value in getattr(facts, table).items()
    }
    for known in facts.definitions.values():
        slots |= {("definitions", (one.head, one.is_value)): one for one in known}
    for key, traits in facts.traits.items():
        slots |= {("traits", (key, trait)): origin for trait, origin in traits.items()}
    slots |= {(table, pair[0]): pair for table in _PAIRS for pair in getattr(facts, table)}
    slots |= {("equations", _written(one.left, one.right)): one for one in facts.equations}
    slots |= {("earlier", _written(one.left.version, one.right.version)): one for one in facts.earlier}
    return slots


def assembled(known: Iterable[Fact], section: str) -> Facts:
    facts = Facts(section=section)
    for fact in known:
        key: Any = fact.key
        if isinstance(fact.value, Definition):
            facts.definitions.setdefault(index_of(fact.value.head), []).append(fact.value)
        elif fact.table == "traits":
            facts.traits.setdefault(key[0], {})[key[1]] = fact.value
        elif isinstance(fact.value, Equation | Earlier) or fact.table in _PAIRS:
            getattr(facts, fact.table).append(fact.value)
        else:
            getattr(facts, fact.table)[key] = fact.value
    return facts


def changes(before: dict[Slot, Any], facts: Facts) -> tuple[Fact, ...]:
    """What a formula withdrew from its copy of the facts, and then what it added."""
    after = flattened(facts)
    withdrawn = (Fact(*slot, None) for slot in before if slot not in after)
    return (
        *withdrawn,
        *(Fact(*slot, value) for slot, value in after.items() if before.get(slot) is not value),
    )
