"""Each formula as a source of its own, so that nothing found in it depends on where it stands."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from checker.binder.entries import family
from checker.context.usage import Usage, survey
from checker.documents.macros import ExpansionError
from checker.documents.model import Formula, Source
from checker.findings import Place
from checker.steps.layout import statements_of
from checker.steps.model import Statement
from checker.syntax.lexemes import TooDeep
from checker.syntax.tree import descend


@dataclass(eq=False)
class Excerpt:
    """The places in it have its source's `path`, which only an `Atlas` can resolve."""

    formula: Formula

    @property
    def text(self) -> str:
        return self.formula.source.text[self.formula.start : self.formula.end]

    @property
    def place(self) -> Place:
        return self.formula.source.place(self.formula.start)

    @cached_property
    def layout(self) -> list[Statement] | ExpansionError | TooDeep:
        try:
            return statements_of(self.formula)
        except (ExpansionError, TooDeep) as error:
            return error

    @property
    def statements(self) -> list[Statement]:
        return [] if isinstance(self.layout, Exception) else self.layout

    @cached_property
    def usage(self) -> Usage:
        return survey(side.nodes for statement in self.statements for side in statement.sides)

    @cached_property
    def uses(self) -> Counter[str]:
        nodes = (node for statement in self.statements for side in statement.sides for node in side.nodes)
        return Counter(node.text for node in descend(nodes) if node.kind in ("symbol", "word"))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(self.uses)

    @cached_property
    def families(self) -> frozenset[str]:
        return frozenset(map(family, self.names))

    @cached_property
    def cites(self) -> tuple[str, ...]:
        return tuple(label for one in self.statements for link in one.links for label in link.cites)


@dataclass
class Atlas:
    """Cuts the excerpts of one version of a document, and knows where each lies."""

    sources: tuple[Source, ...]
    # Those of the version before. A formula that has not changed gets the same excerpt again.
    previous: "Atlas | None" = None
    excerpts: dict[Hashable, Excerpt] = field(default_factory=dict)
    _of: dict[Formula, Excerpt] = field(default_factory=dict)
    _places: dict[str | None, tuple[Excerpt, Formula]] = field(default_factory=dict)
    _copies: Counter[Hashable] = field(default_factory=Counter)
    _numbers: "count[int]" = field(default_factory=count)

    def __post_init__(self) -> None:
        self._reusable = self.previous.excerpts if self.previous else {}
        self._numbers = self.previous._numbers if self.previous else self._numbers
        self.previous = None

    def excerpt(self, formula: Formula) -> Excerpt:
        if formula not in self._of:
            text = formula.source.text[formula.start : formula.end]
            content = (text, formula.display, formula.spelling, _expansion(formula) if "\\" in text else "")
            self._copies[content] += 1
            key = (content, self._copies[content])
            excerpt = self._reusable.get(key)
            if excerpt is None:
                source = Source(text, path=f"#{next(self._numbers)}")
                excerpt = Excerpt(replace(formula, source=source, start=0, end=len(text)))
            self.excerpts[key] = self._of[formula] = excerpt
            self._places[excerpt.formula.source.path] = excerpt, formula
        return self._of[formula]

    def resolve(self, place: Place) -> Place:
        """A place in an included file is its own answer."""
        if place.path not in self._places:
            return place
        excerpt, formula = self._places[place.path]
        offset = excerpt.formula.source.line_start(place.line - 1) + place.column - 1
        return formula.source.place(formula.start + offset)

    def in_document(self, place: Place) -> Place | None:
        """None for a place in a fact from the configuration."""
        source = self._places[place.path][1].source if place.path in self._places else None
        return self.resolve(place) if source is None or source in self.sources else None


def _expansion(formula: Formula) -> str:
    try:
        return "\0".join(token.text for token in formula.tokens())
    except ExpansionError as error:
        return str(error)
