"""The lines of a derivation, and the readings that they can be given together."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from checker.context.facts import Facts, Version, Written
from checker.context.usage import Usage, survey
from checker.findings import Place
from checker.meaning import kinds
from checker.meaning.posing import Setting
from checker.meaning.randomness import names_outside
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.reading.reader import KnownRows, Reader
from checker.numeric.trials import Bench
from checker.steps.model import Side, Statement
from checker.syntax.parser import ParseError
from checker.terms.term import Term, walk

_VARYING = ("derivative", "argmax", "argmin")


@dataclass(eq=False)
class Line:
    """One side of a relation. It has a `version` once its own derivation is over, or if it has no text."""

    side: Side | None
    version: Version | None = None
    # What should stand here: its repair, or else the last good line.
    mended: "Line | None" = None
    mistake: Place | None = None

    @classmethod
    def of(cls, term: Term) -> "Line":
        return cls(None, Version(term, term))

    @classmethod
    def recalled(cls, written: Written) -> "Line":
        version = written.version
        if version is None or version.mistake is None:
            return cls(written.side, version)
        is_mended = version.mended is not version.written
        mended = cls(written.mended, Version(version.mended, version.mended)) if is_mended else None
        return cls(written.side, version, mended, version.mistake)


class Reading:
    """One way to settle every doubt of notation, for a whole derivation."""

    def __init__(self, derivation: "Derivation", flipped: frozenset[str]) -> None:
        self.derivation, self.flipped = derivation, flipped
        # The edited sides that a search rejects drop out by themselves.
        self.terms: WeakKeyDictionary[Side, tuple[Term | Unreadable, dict[str, None]]] = WeakKeyDictionary()
        self.rows: dict[tuple[str, ...], tuple[Term, dict[str, None]]] = {}
        self._setting: Setting | None = None

    def reader(self) -> Reader:
        derivation = self.derivation
        return Reader(derivation.usage, derivation.local, derivation.facts, self.flipped)

    def read(self, side: Side) -> Term:
        """Raises `ParseError` or `Unreadable`."""
        if isinstance(side.parsed, ParseError):
            raise side.parsed
        known = self.terms.get(side)
        if known is None:
            reader = self.reader()
            reader.rows = KnownRows(side.source_text, self.rows) if side.rewritten else None
            try:
                known = reader.expression(side.nodes), reader.doubts
            except Unreadable as error:
                known = error, reader.doubts
            self.terms[side] = known
        term = known[0]
        if isinstance(term, Unreadable):
            raise term
        return term

    def term(self, line: Line, mended: bool = False) -> Term:
        if mended and line.mended:
            return self.term(line.mended, mended)
        if line.version:
            return line.version.term(mended)
        assert line.side is not None
        return self.read(line.side)

    def attempt(self, line: Line, mended: bool = False) -> Term | None:
        try:
            return self.term(line, mended)
        except (ParseError, Unreadable):
            return None

    def version(self, line: Line) -> Version | None:
        written, mended = self.attempt(line), self.attempt(line, mended=True)
        return Version(written, mended or written, line.mistake) if written else None

    def written(self, line: Line) -> Written:
        """The line as a later display will know it."""
        return Written(line.side, self.version(line), line.mended.side if line.mended else None)

    def doubts(self, lines: Sequence[Line]) -> list[str]:
        sides = [line.side for line in lines if line.side and line.side in self.terms]
        met = [doubt for side in sides for doubt in self.terms[side][1]]
        return list(dict.fromkeys([*met, *self.setting.doubts]))

    @property
    def setting(self) -> Setting:
        if self._setting is None:
            derivation = self.derivation
            chains = [
                [term for line in lines if (term := self.attempt(line))]
                for lines in derivation.lines.values()
            ]
            terms = [term for chain in chains for term in chain]
            held = frozenset(part.args[0].name for part in walk(*terms) if part.op in _VARYING)
            setting = self._setting = Setting(derivation.facts, self.flipped, held=held | derivation.held)
            links = [chain[at : at + 2] for chain in chains for at in range(max(1, len(chain) - 1))]
            setting.kinds = kinds.infer(
                links, derivation.facts, derivation.facts.kinds, setting.layout, firm=False
            )
            setting.has_derivative = bool(setting.held)
            if any(not term.ops.isdisjoint({"expect", "probability"}) for term in terms):
                setting.outside = names_outside(
                    term for chain in chains for term in chain if term.op != "call"
                )
                setting.averaged = derivation.local.averaged
        return self._setting


@dataclass(eq=False)
class Derivation:
    """The statements of one formula."""

    statements: Sequence[Statement]
    usage: Usage
    facts: Facts
    bench: Bench
    # Names that a derivative varies in the display that this one continues.
    held: frozenset[str] = frozenset()
    flipped: frozenset[str] = frozenset()
    readings: dict[frozenset[str], Reading] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.local = survey(side.nodes for statement in self.statements for side in statement.sides)
        self.lines = {statement: [Line(side) for side in statement.sides] for statement in self.statements}

    def reading(self, flip: str = "") -> Reading:
        flipped = self.flipped ^ {flip} if flip else self.flipped
        if flipped not in self.readings:
            self.readings[flipped] = Reading(self, flipped)
        return self.readings[flipped]

    def facts_changed(self) -> None:
        for reading in self.readings.values():
            reading.rows.clear()
            if reading._setting:
                reading._setting.posed.clear()

    def finish(self) -> None:
        """Hand on the kinds that the derivation was read with."""
        reading = self.reading()
        if reading._setting:
            self.facts.kinds |= reading._setting.kinds
