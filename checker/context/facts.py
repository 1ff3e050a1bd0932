"""What one formula may know: its own copy of the facts in scope that bear on its letters.

The binder makes the copy from its immutable environment, and takes back what was changed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction

from checker.findings import Place
from checker.properties import PROPERTIES
from checker.steps.model import Side
from checker.terms.term import ONE, ZERO, Term

# A name and its number of subscripts: `x` and `x_i` are different things.
Key = tuple[str, int]
# No check can tell this many displays back from any more.
FAR = 9
# The trait of a letter, such as `e`, that the text has taken from its customary meaning.
NOT_STANDARD = "not standard"
# The trait of a letter that is some one point, so that `f(c) = c` says nothing of the others.
ONE_POINT = "one point"


def key_of(term: Term) -> Key:
    return (f"{term.name}()", 0) if term.op == "call" else (term.name, len(term.indices))


def member_key(term: Term) -> Key:
    """`W_1` and `W_2` are both matrices, but each has its own size."""
    if term.op == "call" or "number" not in term.ops or {index.op for index in term.indices} != {"number"}:
        return key_of(term)
    return f"{term.name}_{{{','.join(index.name for index in term.indices)}}}", -len(term.indices)


def _family_of(key: Key) -> Key | None:
    return (key[0].rpartition("_{")[0], -key[1]) if key[1] < 0 else None


class Kind(StrEnum):
    SCALAR = "scalar"
    COLUMN = "column"
    ROW = "row"
    MATRIX = "matrix"


class Standing(StrEnum):
    STATED = "stated"
    VERIFIED = "verified"
    # A claim that was not decided, so it may hold a slip of its own.
    UNVERIFIED = "unverified"
    # A claim that has a counterexample.
    REFUTED = "refuted"


@dataclass(frozen=True, eq=False)
class Origin:
    text: str
    place: Place | None
    section: str = ""
    declared: bool = False
    inline: bool = False
    standing: Standing = Standing.STATED

    @property
    def is_doubtful(self) -> bool:
        return self.standing in (Standing.UNVERIFIED, Standing.REFUTED)


@dataclass(frozen=True)
class Version:
    """One line, as written and as it should be. They differ when it holds or repeats `mistake`."""

    written: Term
    mended: Term
    mistake: Place | None = None

    def term(self, mended: bool) -> Term:
        return self.mended if mended else self.written


class Role(StrEnum):
    DEFINITION = "definition"
    # The root of an equation: it must not hold under a derivative in its own unknown.
    SOLUTION = "solution"
    # `y = f(x) + noise`, where a derivative holds `y` fixed.
    MODEL = "model"
    # An earlier result about a compound expression.
    RESULT = "result"


@dataclass(frozen=True, eq=False)
class Definition:
    head: Term
    # The symbols of `head` that stand for anything.
    parameters: tuple[Term, ...]
    # The successive right sides of its chain.
    versions: tuple[Version, ...]
    origin: Origin
    role: Role = Role.DEFINITION

    @property
    def is_value(self) -> bool:
        value = self.versions[-1].written
        is_name = self.head.op == "symbol" or self.head.op in ("call", "probability") and value is ZERO
        return is_name and not value.free and not self.origin.declared


@dataclass(frozen=True, eq=False)
class Equation:
    left: Version
    right: Version
    origin: Origin
    # It comes from setting a derivative to zero.
    stationary: bool = False

    @property
    def mistake(self) -> Place | None:
        return self.left.mistake or self.right.mistake


@dataclass(frozen=True, eq=False)
class Written:
    """One side of an earlier line: its text, its meaning if it was read, and its repair if it has one."""

    side: Side | None
    version: Version | None
    mended: Side | None = None


@dataclass(frozen=True, eq=False)
class Earlier:
    """An earlier equation that a later one may be derived from."""

    left: Written
    right: Written
    origin: Origin
    # It is a derivative set to zero, whether or not the text writes the zero.
    stationary: bool = False


@dataclass(frozen=True, eq=False)
class Shape:
    kind: Kind
    rows: Term | None
    columns: Term | None
    origin: Origin


def shape_of(rows: Term | None, columns: Term | None, origin: Origin) -> Shape:
    kind = Kind.COLUMN if columns in (None, ONE) else Kind.ROW if rows is ONE else Kind.MATRIX
    return Shape(Kind.SCALAR if rows is ONE and kind is Kind.COLUMN else kind, rows, columns, origin)


@dataclass(frozen=True, eq=False)
class Law:
    """What is known of the distribution of `variable`."""

    variable: Term
    origin: Origin
    mean: Term | None = None
    variance: Term | None = None
    # A `law` term: the name of a distribution, with its parameters.
    family: Term | None = None
    # The variables that it is conditional on.
    given: tuple[Term, ...] = ()
    # Other variables, each with the covariance of `variable` and it.
    covariances: tuple[tuple[Term, Term], ...] = ()


# In displays. After that many, words may have given a name another meaning.
_RECENT = 3


@dataclass
class Facts:
    # Newest last, by `index_of` the head.
    definitions: dict[tuple[str, str], list[Definition]] = field(default_factory=dict)
    equations: list[Equation] = field(default_factory=list)
    shapes: dict[Key, Shape] = field(default_factory=dict)
    # The kinds that earlier derivations were read with.
    kinds: dict[Key, Kind] = field(default_factory=dict)
    # Such as "symmetric", "not symmetric", "random" or "arbitrary".
    traits: dict[Key, dict[str, Origin]] = field(default_factory=dict)
    bounds: dict[Key, tuple[Fraction | None, Fraction | None, Origin]] = field(default_factory=dict)
    restrictions: list[tuple[Term, Origin]] = field(default_factory=list)
    laws: dict[str, Law] = field(default_factory=dict)
    # `perp` terms: (left, right, given).
    independences: list[tuple[Term, Origin]] = field(default_factory=list)
    # Whether the columns, not the rows, of a matrix are its family of vectors, by the names' stem.
    by_columns: dict[str, bool] = field(default_factory=dict)
    # What the text says that its notation means, such as "2" for "log base".
    conventions: dict[str, str] = field(default_factory=dict)
    # By name, words about a symbol that were not understood.
    unread: dict[str, Origin] = field(default_factory=dict)
    # By name, an assumption that ended with its scope, and that the author may still have in mind.
    lapsed: dict[str, Origin] = field(default_factory=dict)
    # By name, a recent step on it that could not be verified.
    unsettled: dict[str, Origin] = field(default_factory=dict)
    # By name, a recent step that was verified with its definition.
    confirmed: dict[str, Origin] = field(default_factory=dict)
    # By name, the last few solutions that were verified. They outlast their sections, for a summary.
    results: dict[str, tuple[Definition, ...]] = field(default_factory=dict)
    earlier: list[Earlier] = field(default_factory=list)
    # By label, the equations that this formula cites or names.
    labelled: dict[str, tuple[Earlier, ...]] = field(default_factory=dict)
    # For each recent mistake, the replacements that mended it.
    replays: dict[Place, tuple[tuple[str, str], ...]] = field(default_factory=dict)
    section: str = ""
    # How many displays back each fact was stated, oldest first.
    distances: dict[Origin, int] = field(default_factory=dict)

    # Kept until the next definition: what each term is a use of, and whether any part of it is one.
    matches: dict[Term, list[tuple[Definition, dict[Term, Term]]]] = field(default_factory=dict)
    unfoldable: dict[Term, bool] = field(default_factory=dict)

    def distance(self, origin: Origin) -> int:
        return self.distances.get(origin, 0)

    def definitions_from(self, origins: Sequence[Origin]) -> list[Definition]:
        return [one for known in self.definitions.values() for one in known if one.origin in origins]

    def is_confirmed(self, definition: Definition) -> bool:
        step = self.confirmed.get(definition.head.name)
        if step is None or step.section != self.section:
            return False
        return self.distance(step) <= min(self.distance(definition.origin), _RECENT)

    def seniority(self, origin: Origin) -> int:
        """Lower for an older fact."""
        return next((at for at, known in enumerate(self.distances) if known is origin), len(self.distances))

    def define(self, definition: Definition) -> None:
        self.matches, self.unfoldable = {}, {}
        known = self.definitions.setdefault(index_of(definition.head), [])
        # A passing value, as in "when n = 1", only hides the definition for a while.
        kept = (
            old
            for old in known[-23:]
            if old.head is not definition.head or definition.is_value > old.is_value
        )
        known[:] = [*kept, definition]

    def retract(self, head: Term, value: Term) -> None:
        """`V \\ne I` ends the case in which `V = I`."""
        self.matches, self.unfoldable = {}, {}
        known = self.definitions.get(index_of(head), [])
        known[:] = [old for old in known if (old.head, old.versions[-1].written) != (head, value)]
        self.equations = [
            old for old in self.equations if {old.left.written, old.right.written} != {head, value}
        ]

    def forget(self, head: Term, only_values: bool = False) -> None:
        """The text gives the name a new meaning, or moves it from its value."""
        self.matches, self.unfoldable = {}, {}
        known = self.definitions.get(index_of(head), [])
        known[:] = [
            old for old in known if old.head is not head or old.origin.declared or only_values > old.is_value
        ]

    def name(self, head: Term, body: Term, origin: Origin) -> None:
        self.define(Definition(head, (), (Version(body, body),), origin))

    def state_shape(self, term: Term, shape: Shape) -> None:
        is_member = member_key(term) != key_of(term)
        self.shapes[key_of(term)] = replace(shape, rows=None, columns=None) if is_member else shape
        self.shapes[member_key(term)] = shape

    def defines(self, name: str, op: str = "symbol") -> bool:
        return bool(self.definitions.get((op, name)))

    def give(self, key: Key, trait: str, origin: Origin) -> None:
        traits = self.traits.setdefault(key, {})
        entry = PROPERTIES.get(trait)
        opposite = trait[4:] if trait.startswith("not ") else f"not {trait}"
        for owner in (key, *self.overlapping(key)):
            for withdrawn in (opposite, *(entry.excludes if entry else ())):
                self.traits[owner].pop(withdrawn, None)
            low, high, _ = self.bounds.get(owner, (None, None, None))
            is_above, is_below = low is not None and low >= 0, high is not None and high <= 0
            if trait == "negative" and is_above or trait == "positive" and is_below:
                del self.bounds[owner]
        traits[trait] = origin
        for implied in entry.implies if entry else ():
            self.give(key, implied, origin)

    def overlapping(self, key: Key) -> list[Key]:
        """The family of a numbered member, or the members of a family, where something is said of them."""
        return [other for other in self.traits if key == _family_of(other) or other == _family_of(key)]

    def has(self, key: Key, trait: str) -> bool:
        return trait in self.traits.get(key, ())


def index_of(term: Term) -> tuple[str, str]:
    return term.op, term.name
