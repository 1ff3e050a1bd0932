"""Polynomials over atoms, with rational coefficients and exponents.

An atom is whatever arithmetic cannot take apart: a variable, an entry, a logarithm, a sum over indices.
A `group` atom is a polynomial in brackets, under a negative or fractional exponent. Only atoms that are
known not to be negative have fractional exponents.
"""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from math import floor
from zlib import crc32

from checker.proof.workspace import GiveUp, current, spend

Number = int | Fraction
Monomial = tuple[tuple["Atom", Number], ...]
NO_TAGS: frozenset[str] = frozenset()
_MAX_EXPONENT = 400
_REDUCIBLE = frozenset({"group", "prime", "abs", "binary", "signs"})


class Atom:
    """Equal atoms are the same object. `bound` lists the dummies that it binds in its `args`."""

    __slots__ = (
        *("kind", "name", "args", "tags", "bound"),
        *("free", "names", "kinds", "height", "head", "rank", "blind", "reducible"),
    )
    kind: str
    name: str
    args: tuple["Poly", ...]
    tags: frozenset[str]
    bound: tuple["Atom", ...]
    # The dummies, the user's names and the kinds of atom inside it.
    free: frozenset["Atom"]
    names: frozenset[str]
    kinds: frozenset[str]
    # How deeply binders nest in it.
    height: int
    # Hashes that are the same in every run: of its label, of all of it, and of all but its dummies' names.
    head: int
    rank: int
    blind: int
    reducible: bool

    @property
    def poly(self) -> "Poly":
        return self.args[0] if self.kind == "group" else Poly({((self, 1),): 1})

    @property
    def domain(self) -> "Atom":
        """The values of a dummy, a free index or a random variable."""
        return self.args[0].only

    def __pow__(self, exponent: Number) -> "Poly":
        return from_factors({self: exponent})

    def __repr__(self) -> str:
        inside = ", ".join([*(f"{dummy.name}:" for dummy in self.bound), *map(repr, self.args)])
        return self.name if self.kind == "dummy" else f"{self.name or self.kind}({inside})"


class Poly:
    __slots__ = ("_free", "_hash", "terms")

    def __init__(self, terms: dict[Monomial, Number]) -> None:
        self.terms = terms
        self._hash: int | None = None
        self._free: frozenset[Atom] | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: "Poly | Number") -> "Poly":
        return total((self, other if isinstance(other, Poly) else constant(other)))

    def __neg__(self) -> "Poly":
        return self * -1

    def __sub__(self, other: "Poly | Number") -> "Poly":
        return self + -other

    def __mul__(self, other: "Poly | Number") -> "Poly":
        if not isinstance(other, Poly):
            if other == 1:
                return self
            return Poly({term: _plain(value * other) for term, value in self.terms.items()} if other else {})
        spend(len(self.terms) * len(other.terms))
        return total(
            _times(ours, theirs) * (one * two)
            for ours, one in self.terms.items()
            for theirs, two in other.terms.items()
        )

    def __pow__(self, exponent: int) -> "Poly":
        if exponent > _MAX_EXPONENT:
            raise GiveUp("an exponent is too large")
        return multiplied([self] * exponent)

    def __repr__(self) -> str:
        return " + ".join(
            " ".join(
                [str(value)] * (value != 1 or not term) + [f"{a}^{e}".removesuffix("^1") for a, e in term]
            )
            for term, value in self.terms.items()
        )

    @property
    def atoms(self) -> list[Atom]:
        return list(dict.fromkeys(part for term in self.terms for part, _ in term))

    @property
    def free(self) -> frozenset[Atom]:
        if self._free is None:
            self._free = frozenset().union(*(part.free for term in self.terms for part, _ in term))
        return self._free

    @property
    def kinds(self) -> frozenset[str]:
        return NO_TAGS.union(*(part.kinds for part in self.atoms))

    @property
    def offset(self) -> Number:
        return self.terms.get((), 0)

    @property
    def number(self) -> Number | None:
        return None if any(self.terms) else self.offset

    @property
    def atom(self) -> Atom | None:
        """The atom that it is, if it is no more."""
        if len(self.terms) == 1:
            ((term, value),) = self.terms.items()
            if value == 1 and len(term) == 1 and term[0][1] == 1:
                return term[0][0]
        return None

    @property
    def only(self) -> Atom:
        found = self.atom
        if found is None:
            raise GiveUp("a value stands where a name should")
        return found

    @property
    def rank(self) -> int:
        return sum(
            hash((str_hash(value), *((part.rank, str_hash(power)) for part, power in term)))
            for term, value in self.terms.items()
        )

    @property
    def blind(self) -> int:
        return fingerprint(self, {})

    def parts(self) -> Iterator["Poly"]:
        return (Poly({term: value}) for term, value in self.terms.items())


def str_hash(value: object) -> int:
    """Unlike `hash`, the same in every run, and different for -1 and -2."""
    return 2 * value if type(value) is int else crc32(str(value).encode(errors="replace"))


def _plain(value: Number) -> Number:
    return value.numerator if value.denominator == 1 else value


def constant(value: Number) -> Poly:
    return Poly({(): _plain(value)} if value else {})


ZERO, ONE = constant(0), constant(1)


def total(parts: Iterable[Poly]) -> Poly:
    terms: dict[Monomial, Number] = {}
    for part in parts:
        for term, value in part.terms.items():
            if term not in terms:
                terms[term] = value
            elif combined := terms[term] + value:
                terms[term] = _plain(combined)
            else:
                del terms[term]
    return Poly(terms)


def multiplied(factors: Iterable[Poly]) -> Poly:
    result = ONE
    for factor in factors:
        result = factor if result is ONE else result * factor
    return result


def _times(one: Monomial, other: Monomial) -> Poly:
    if not one or not other:
        return Poly({one or other: 1})
    factors = dict(one)
    for part, power in other:
        factors[part] = factors.get(part, 0) + power
    return from_factors(factors)


def from_factors(factors: Mapping[Atom, Number]) -> Poly:
    kept, extras = [], []
    for part, power in factors.items():
        if part.reducible:
            power, extra = _reduced(part, power)
            extras += [extra] if extra is not ONE else []
        if power:
            kept.append((part, _plain(power)))
    kept.sort(key=lambda factor: factor[0].rank)
    return multiplied([Poly({tuple(kept): 1}), *extras])


def _reduced(part: Atom, power: Number) -> tuple[Number, Poly]:
    """The exponent that an atom keeps, and what the rest of the power comes to."""
    whole = floor(power)
    if abs(whole) > _MAX_EXPONENT:
        raise GiveUp("an exponent is too large")
    if part.kind == "group":
        return (power - whole, part.args[0] ** whole) if whole > 0 else (power, ONE)
    if part.kind == "prime":
        return power - whole, constant(Fraction(part.name) ** whole) if whole else ONE
    if part.kind == "abs":
        even = whole - whole % 2
        return power - even, bracketed(part.args[0]) ** even if even else ONE
    return (power % 2 if "signs" in part.tags else 1 if power > 0 else power), ONE


def bracketed(value: Poly) -> Atom:
    return value.atom or atom("group", value)


def atom(
    kind: str, *args: Poly, name: str = "", tags: frozenset[str] = NO_TAGS, bound: tuple[Atom, ...] = ()
) -> Atom:
    """With the tag `unordered`, the order of the arguments does not count."""
    if "unordered" in tags:
        args = tuple(sorted(args, key=lambda arg: arg.rank))
    known, key = current().atoms, (kind, name, args, tags, bound)
    made: Atom | None = known.get(key)
    if made is not None:
        return made
    spend(4 + sum(len(arg.terms) for arg in args))
    made = known[key] = Atom()
    made.kind, made.name, made.args, made.tags, made.bound = key
    inside = [*(part for arg in args for part in arg.atoms), *(dummy.domain for dummy in bound)]
    made.free = frozenset([made] * (kind == "dummy")).union(*(part.free for part in inside)) - set(bound)
    made.names = frozenset([name] * (kind in ("variable", "pick"))).union(*(part.names for part in inside))
    made.kinds = frozenset([kind]).union(*(part.kinds for part in inside))
    made.height = bool(bound) + max((part.height for part in inside), default=0)
    made.reducible = kind in _REDUCIBLE or not tags.isdisjoint(_REDUCIBLE)
    made.head = str_hash((kind, "" if kind == "dummy" else name, sorted(tags)))
    made.rank = hash((made.head, str_hash(name), *(arg.rank for arg in args), *(d.rank for d in bound)))
    made.blind = _coloured(made, {})
    return made


def fingerprint(value: Poly, colours: Mapping[Atom, int]) -> int:
    """A hash that knows a dummy only by its colour, and ignores signs."""
    return sum(
        hash((str_hash(abs(size)), sum(hash((colour_of(a, colours), str_hash(power))) for a, power in term)))
        for term, size in value.terms.items()
    )


def colour_of(part: Atom, colours: Mapping[Atom, int]) -> int:
    if not colours or not part.free:
        return part.blind
    return colours.get(part, part.blind) if part.kind == "dummy" else _coloured(part, colours)


def _coloured(part: Atom, colours: Mapping[Atom, int]) -> int:
    prints = [fingerprint(arg, colours) for arg in part.args]
    return hash((part.head, *(sorted(prints) if "unordered" in part.tags else prints)))


def leading(value: Poly) -> Monomial:
    """One term, chosen as far as possible without regard to the names of dummies."""
    return max(value.terms, key=lambda term: (bool(term), Poly({term: 1}).blind, Poly({term: 1}).rank))


def inner_atoms(value: Poly) -> list[Atom]:
    """Every atom at any depth, outermost first."""
    found = dict.fromkeys(value.atoms)
    queue = list(found)
    for part in queue:
        for inner in (inner for arg in part.args for inner in arg.atoms if inner not in found):
            found[inner] = None
            queue.append(inner)
    return queue


def is_natural(power: Number) -> bool:
    return power > 0 and power.denominator == 1
