"""Typing the leaves: symbols, their entries, and the sets that indices and random values come from."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from weakref import proxy

from checker.context.facts import Key, Kind, key_of, member_key
from checker.meaning.dimensions import SCALAR, UNIT, Shape, are_equal
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.reading.probability import cell
from checker.meaning.states import BASIS_KET
from checker.meaning.transforms import LARGE_ENOUGH, large_names
from checker.meaning.unfolding import TooLarge
from checker.operators.shapes import S
from checker.operators.spectra import ANY_RANK, TALL
from checker.properties.tags import STRUCTURES, extent, limiting, range_of, structures_of
from checker.terms.names import cell_name, is_capital, stem
from checker.terms.term import (
    BINDERS,
    NOTHING,
    ONE,
    ZERO,
    Term,
    find,
    has_any,
    integer,
    make,
    number,
    rewrite,
    shifted,
    symbol,
    walk,
)

if TYPE_CHECKING:
    from checker.meaning.typer import Typer

MAX_STATED_SIZE = 40
_FULL_RANK = ("invertible", "full rank", "full column rank", "full row rank")
_SIZE_LETTERS = frozenset("nNdDpkm")
_COUNTED = ("range", "identity", "ones", "zeros")
_MEASURING = ("det", "bars", "normal", "trace")
_NOTED = BINDERS | {
    *_COUNTED,
    "symbol",
    "named",
    "cell",
    "takes",
    "entry",
    "call",
    "compare",
    "expect",
    "pseudoinverse",
}
_PLACEHOLDERS = frozenset({"dimension", "domain", "free"})
Typed = tuple[Term, Shape]


class Variables:
    def __init__(self, typer: "Typer", terms: Sequence[Term]) -> None:
        # The typer owns this object; a strong link back would leave both to the collector.
        self.typer: Typer = proxy(typer)
        self.dimensions, self.kinds = typer.dimensions, typer.kinds
        # What the values of each random variable are stated to lie between.
        self.supports: dict[str, frozenset[str]] = {}
        self.shapes: dict[Key, Shape] = {}
        self.ranks: dict[str, dict[object, int]] = {"size": {}, "pick": {}}
        self.open_axes: list[int] = []
        # The sizes that turn out to be made of others.
        self.sums: dict[Term, Term] = {}
        self.uses: dict[Key, list[Term]] = {}
        # The subscripts, and the sizes and limits, whose symbols are counters and sizes.
        subscripts: list[Term] = []
        counted: list[Term] = []
        self.cells: set[str] = set()
        # No shape may change along a sum, whatever letter the text has for both.
        self.bound: set[str] = set()
        self.pseudoinverted: set[str] = set()
        self.taken: set[str] = set()
        self.from_zero: dict[Term, Term] = {}
        parts = list(walk(*terms))
        for part in parts:
            if part.op in _NOTED:
                self.note(part, subscripts, counted)
        if typer.stated and (shapes := typer.facts.shapes):
            keys = {*self.uses, *[member_key(use) for uses in self.uses.values() for use in uses]}
            stated = [shapes[key] for key in keys if key in shapes]
            counted += [size for shape in stated for size in (shape.rows, shape.columns) if size]
        self.sizes, self.counters = _outer_keys(counted), _outer_keys(subscripts)
        self.large = large_names(terms)
        if has_any(terms, *_MEASURING):
            self.name_the_dimension(parts)
        if ("n", 0) in self.uses or ("N", 0) in self.uses:
            self.name_the_count(parts)

    def note(self, part: Term, subscripts: list[Term], counted: list[Term]) -> None:
        op, args = part.op, part.args
        if op in ("symbol", "named"):
            self.uses.setdefault((part.name, len(part.indices)), []).append(part)
            subscripts += part.indices
        elif op == "cell":
            self.cells.add(part.name)
            subscripts += args
        elif op == "takes":
            self.taken.add(args[1].name)
        elif op in BINDERS:
            variable, domain = args[:2]
            if op != "let":
                self.cells.add(cell_name(variable.name))
            if not variable.args:
                self.bound.add(variable.name)
            if domain.op == "range" and domain.args[0] is ZERO:
                self.from_zero[variable] = domain.args[-1]
        elif op in _COUNTED:
            counted.append(part)
        elif op == "entry":
            subscripts += args[1:]
        elif op == "call":
            below = args[: len(part.name) - len(part.name.rstrip("_"))]
            subscripts += [index for index in below if index.name in "ijklmn"]
        elif op == "compare":
            subscripts += [side for side in args if side.name in ("i", "j", "k", "l")]
            self.taken.update(side.name for side in args if side.op == "symbol" and part.name in ("=", "!="))
        elif op == "expect":
            self.cells.update([cell_name(one.name) for one in args[2:] if one.op == "symbol"])
        elif op == "pseudoinverse":
            self.pseudoinverted |= part.free

    def name_the_dimension(self, parts: list[Term]) -> None:
        """Beside a determinant or a normal density, a spare `n` or `d` is the length of the vectors."""
        spare = [
            key
            for key in self.uses
            if key[0] in _SIZE_LETTERS and not key[1] and self.kind(key) is Kind.SCALAR
        ]
        spare = [
            key for key in spare if key not in self.sizes | self.counters and self.uses[key][0].op == "symbol"
        ]
        measured = [part.args[-1] for part in parts if part.op in _MEASURING]
        stated = [size for part in measured if part.op == "identity" for size in part.args]
        spare = [key_of(size) for size in stated[:1] if size.op == "symbol"] or spare
        arrays = [
            part for part in walk(*measured) if part.op == "symbol" and self.kind(key_of(part)) is Kind.MATRIX
        ]
        if len(spare) == len({key_of(array) for array in arrays[:1]}) == 1 and self.typer.decide(
            "dimension", True
        ):
            self.sizes.add(spare[0])
            self.dimensions.wish(self.shape(arrays[0])[0], self.dimensions.sized(self.uses[spare[0]][0]))

    def name_the_count(self, parts: list[Term]) -> None:
        """Beside `\\sum_i`, a spare `n` or `N` is the number of terms."""
        counters = {part.args[0] for part in parts if part.op == "sum" and part.args[1] is NOTHING}
        keys = [key_of(counter) for counter in counters if key_of(counter) in self.counters]
        spare = [(name, 0) for name in "nN" if (name, 0) in self.uses.keys() - self.sizes - self.counters]
        if len(keys) == len(spare) == 1 and (count := self.uses[spare[0]][0]).op == "symbol":
            self.sizes.add(spare[0])
            self.dimensions.wish(self.dimensions.named(("index", keys[0])), self.dimensions.sized(count))

    def kind(self, key: Key) -> Kind:
        return self.kinds.get(key, S)

    def shape(self, term: Term) -> Shape:
        key, own = key_of(term), member_key(term)
        if own != key and any(member_key(use) == key for use in self.uses.get(key, ())):
            own = key
        if own not in self.shapes:
            known = self.typer.facts.shapes if self.typer.stated else {}
            kind, stated = self.kind(key), known.get(own) or known.get(key)
            if kind is S and not stated:
                self.shapes[own] = SCALAR
                return SCALAR
            sizes = (stated.rows, stated.columns) if stated and stated.kind is kind else (None, None)
            if stated and stated.kind is kind:
                self.typer.used.append(stated.origin)
            if any((integer(size) or 0) > MAX_STATED_SIZE for size in sizes if size):
                raise TooLarge(f"`{key[0]}` has more than {MAX_STATED_SIZE} rows or columns")
            rows, columns = (
                self.dimensions.sized(size)
                if size and self.bound.isdisjoint(part.name for part in _outer_symbols(size))
                else self.dimensions.axis()
                for size in sizes
            )
            shape = (
                rows if kind in (Kind.COLUMN, Kind.MATRIX) else UNIT,
                columns if kind in (Kind.ROW, Kind.MATRIX) else UNIT,
            )
            self.shapes[own] = shape
            if kind is Kind.MATRIX and self.is_square(term):
                self.dimensions.unite(*shape)
        return self.shapes[own]

    def is_square(self, term: Term) -> bool:
        traits, key = self.typer.traits, key_of(term)
        structures = structures_of(traits.tags(term, Kind.MATRIX))
        is_stated = any(traits.has(key, trait) for trait in ("square", "operator", "invertible"))
        return is_stated or any(structure.square for structure in structures)

    def values_of(self, term: Term) -> int:
        """The dimension that holds the values of an index or of a random variable."""
        if (bound := self.typer.scope.get(term)) is not None:
            return bound
        key = key_of(term)
        if key in self.sizes:
            return self.dimensions.sized(term)
        if key in self.counters:
            dimension = self.dimensions.named(("index", key))
            self.dimensions[dimension].counts = True
            return dimension
        return self.dimensions.named(cell_name(term.name).replace("'", ""))

    def indices(self, indices: Sequence[Term], axes: Sequence[int]) -> list[Term]:
        for index, axis in zip(indices, axes, strict=True):
            if index.op == "symbol" and (index in self.typer.scope or key_of(index) not in self.sizes):
                self.dimensions.wish(self.values_of(index), axis)
        return [self.typer.scalar(index, "a subscript") for index in indices]

    def slots(self, term: Term) -> list[Term]:
        if not term.indices:
            return []
        key = key_of(term)
        if term.name == BASIS_KET and self.counts_from_zero(key):
            return [self.typer.scalar(shifted(index, 1), "a label") for index in term.indices]
        return self.indices(term.indices, [self.dimensions.named((key, at)) for at in range(key[1])])

    def counts_from_zero(self, key: Key) -> bool:
        return any(
            index is ZERO or index in self.from_zero
            for use in self.uses.get(key, ())
            for index in use.indices
        )

    def plain(self, term: Term) -> Typed:
        key = key_of(term)
        shape = self.shape(term)
        tags = self.typer.traits.tags(term, self.kind(key))
        if key in self.sizes and term not in self.typer.scope:
            tags = limiting(tags) | ({"size"} if term.args else {"size", self.rank("size", key)})
        elif tags and self.dimensions.root(shape[0]) != self.dimensions.root(shape[1]):
            # Its stated sizes deny that it is square.
            tags -= {name for name, structure in STRUCTURES.items() if structure.square}
        elif term.name in self.large and shape == SCALAR and not limiting(tags - {"positive"}):
            tags = LARGE_ENOUGH
        if (
            "orthonormal" in tags
            and UNIT not in shape
            and self.typer.facts.by_columns.get(stem(term.name), True)
        ):
            tags |= {TALL}
        if term.name in self.pseudoinverted and UNIT not in shape and self.may_lack_rank(key, tags):
            tags |= {ANY_RANK}
        rows, columns = self.dimensions.term(shape[0]), self.dimensions.term(shape[1])
        return make("variable", rows, columns, *self.slots(term), name=term.name, tags=tags), shape

    def may_lack_rank(self, key: Key, tags: frozenset[str]) -> bool:
        is_full = any(self.typer.traits.has(key, trait) for trait in _FULL_RANK)
        return not is_full and key[0] not in self.typer.varying and tags & STRUCTURES.keys() <= {"symmetric"}

    def rank(self, sort: str, key: object) -> str:
        return f"rank:{self.ranks[sort].setdefault(key, len(self.ranks[sort]))}"

    def read(self, term: Term) -> Typed:
        key, typer = key_of(term), self.typer
        if term in typer.scope:
            return self.plain(term)
        if term.name in typer.random:
            return self.outcome(term)
        if whole := self.whole(term):
            return whole
        variable, shape = self.plain(term)
        if key in self.sizes:
            return variable, shape
        if (
            key in self.counters
            or cell_name(term.name).replace("'", "") in self.cells
            or term.name in self.taken
        ):
            self.dimensions[self.values_of(term)].literals |= _labels(variable.tags, shape)
            return make("free", variable, self.dimensions.term(self.values_of(term))), shape
        if typer.traits.has(key, "normalised") and (term.args or shape != SCALAR):
            return self.normalised(term, variable), shape
        return variable, shape

    def normalised(self, term: Term, variable: Term) -> Term:
        positive = make("variable", *variable.args, name=f"#{term.name}", tags=frozenset({"positive"}))
        total = make("total", positive)
        if variable.args[:2] == (ONE, ONE):
            counter = make("variable", ONE, ONE, name="#share")
            span = make("domain", name=str(self.dimensions.named((key_of(term), len(term.args) - 1))))
            self.dimensions[int(span.name)].counts = True
            total = make("sum", counter, span, positive.with_args([*positive.args[:-1], counter]))
        return make("named", make("div", positive, total), *variable.indices, name=term.name)

    def outcome(self, term: Term) -> Typed:
        shape = self.shape(term)
        values = self.dimensions[self.dimensions.named(cell(term).name.replace("'", ""))]
        values.summed, values.crowded = True, values.crowded or bool(term.args)
        values.shape = values.shape or shape
        for ours, theirs in zip(shape, values.shape, strict=True):
            self.dimensions.require(ours, theirs, f"the uses of `{term.name}`")
        tags = self.typer.traits.tags(term, self.kind(key_of(term)))
        values.literals |= _labels(tags, shape)
        self.supports.setdefault(values.name, extent(tags))
        outcome = make("outcome", self.cell(cell(term), term), name=cell(term).name)
        return self.typer.as_named(term, outcome), shape

    def cell(self, term: Term, owner: Term | None = None) -> Term:
        indices = (
            self.slots(owner)
            if owner
            else self.indices(
                term.args, [self.dimensions.named((term.name, at)) for at in range(len(term.args))]
            )
        )
        values = make("domain", name=str(self.dimensions.named(term.name.replace("'", ""))))
        return make("cell", values, *indices, name=term.name, tags=self.typer.chance.tags(term))

    def whole(self, term: Term, varied: bool = False) -> Typed | None:
        """An entry, row or column of a vector or matrix that the step also uses whole."""
        if not term.args or not self.typer.kinds:
            return None
        kind = self.kind(key_of(term))
        if kind is Kind.MATRIX:
            return None
        kin = [item for item in self.uses.items() if stem(item[0][0]) == stem(term.name)]
        for key, uses in sorted(kin, key=lambda item: (-item[0][1], item[0][0] != term.name)):
            extra, parent_kind = len(term.args) - key[1], self.kind(key)
            if extra < 1 or parent_kind is Kind.SCALAR or uses[0].op != "symbol" and not varied:
                continue
            if (parent_kind is Kind.MATRIX) + 1 != extra + (kind is not Kind.SCALAR):
                continue
            if is_capital(term.name) and not is_capital(key[0]):
                continue
            if not self.is_varied_apart(term, key[0]) and not self.typer.decide("entries", True):
                continue
            parent, shape = self.read(symbol(key[0], *term.args[: key[1]]))
            return self.part(term, parent, shape)
        return None

    def is_varied_apart(self, entry: Term, whole: str) -> bool:
        """Whether a derivative by one, of the other alone, is zero unless the two are tied."""
        names = {entry.name, whole}
        return not names.isdisjoint(self.typer.varying) and any(
            part.args[0].name in names and part.args[1].free & names == names - {part.args[0].name} != set()
            for part in find("derivative", *self.typer.terms)
        )

    def part(self, term: Term, parent: Term, shape: Shape) -> Typed:
        axes = [axis for axis in shape if axis != UNIT]
        if self.kind(key_of(term)) is Kind.SCALAR:
            places = enumerate(axes, len(term.args) - len(axes))
            return make("entry", parent, *(self.position(term, at, axis) for at, axis in places)), SCALAR
        own = self.shape(term)
        length = max(own)
        by_columns = self.typer.facts.by_columns.get(stem(term.name))
        if by_columns is None:
            by_columns = stem(term.name) in "uvqa" and self.kind(key_of(term)) is Kind.COLUMN
        if self.typer.decide(f"columns {stem(term.name)}", by_columns):
            parent, axes = make("transpose", parent), axes[::-1]
        self.dimensions.require(length, axes[1], f"`{term.name}` and its matrix")
        row = make("row_of", parent, self.position(term, len(term.args) - 1, axes[0]))
        return (make("transpose", row) if own[0] != UNIT else row), own

    def position(self, term: Term, at: int, axis: int) -> Term:
        """One subscript of an entry, counted from 1 even where the text counts from 0."""
        written = [use.indices[at] for use in self.uses.get(key_of(term), ())]
        if not any(index is ZERO or index in self.from_zero for index in written):
            if self.kind(key_of(term)) is Kind.SCALAR:
                self.dimensions.wish(axis, self.dimensions.named((key_of(term), at)))
            return self.indices([term.args[at]], [axis])[0]
        ends = [self.from_zero[index] for index in written if index in self.from_zero]
        for last in ends or [index for index in written if key_of(index) in self.sizes]:
            self.dimensions.wish(axis, self.dimensions.sized(shifted(last, 1)))
        return self.typer.scalar(shifted(term.args[at], 1), "a subscript")

    def settle(self) -> None:
        """Raises `Unreadable` if the blocks of two matrices are not known to add up to the same size."""
        self.dimensions.grant_wishes()
        self.close_axes()
        for pair in self.dimensions.promised:
            one, other = (self.resolve(self.size(dimension)) for dimension in pair)
            name, parts = (one, other) if one.op == "variable" else (other, one)
            if are_equal(one, other):
                continue
            if name.op != "variable" or name in walk(parts):
                raise Unreadable("blocks whose sizes are not known to match")
            # The step has no meaning unless the named size is the sum of the others.
            self.sums = {old: rewrite(new, {name: parts}.get) for old, new in self.sums.items()}
            self.sums[name] = parts

    def close_axes(self) -> None:
        """In `1 1^T 1 1^T` nothing but its neighbours says how long the inner pair is."""
        dimensions = self.dimensions
        held = (
            {dimensions.root(axis) for shape in self.shapes.values() for axis in shape}
            if self.open_axes
            else ()
        )
        loose = [
            axis for axis in self.open_axes if dimensions.root(axis) not in held and not dimensions[axis].size
        ]
        model = next((axis for axis in self.open_axes if axis not in loose), None)
        for axis in loose:
            dimensions.unite(axis, model or loose[0])

    def resolve(self, root: Term) -> Term:
        """Fill in the placeholders, now that all sizes and sets are known."""
        if not root.ops.isdisjoint(_PLACEHOLDERS):
            root = rewrite(root, self.resolution)
        return rewrite(root, self.sums.get) if self.sums else root

    def resolution(self, term: Term) -> Term | None:
        if term.ops.isdisjoint(_PLACEHOLDERS):
            return term
        if term.op == "free":
            variable, values = self.resolve(term.args[0]), self.dimensions[int(term.args[1].name)]
            if not (values.summed or values.counts) or values.counts and variable.args[:2] != (ONE, ONE):
                return variable
            if not values.counts and variable.args[:2] != tuple(map(self.size, values.shape or SCALAR)):
                return variable
            rank = frozenset({self.rank("pick", (variable.name, variable.indices))})
            pick = make(
                "pick", self.domain(int(term.args[1].name)), *variable.indices, name=variable.name, tags=rank
            )
            return (
                make("named", pick, *variable.indices, name=variable.name)
                if variable.name in self.typer.varying
                else pick
            )
        if term.op in ("dimension", "domain"):
            return (self.size if term.op == "dimension" else self.domain)(int(term.name))
        return None

    def size(self, dimension: int) -> Term:
        size = self.dimensions[dimension].size
        if size is None:
            rank = self.rank("size", self.dimensions.root(dimension))
            return make("variable", ONE, ONE, name=f"#size{rank[5:]}", tags=frozenset({"size", rank}))
        return self.resolve(self.typer.scalar(size, "a size"))

    def domain(self, dimension: int) -> Term:
        values = self.dimensions[dimension]
        if values.span and not values.size:
            return self.resolve(values.span)
        if values.literals and not values.size:
            known = values.literals
            listed = {0, 1} if known <= {0, 1} else {-1, 1} if known <= {-1, 1} else known | {1, 2, 3}
            return make("values", *map(number, sorted(listed)))
        if values.counts:
            return make("range", ONE, self.size(dimension))
        tags = frozenset({"few"} if values.crowded else ()) | self.supports.get(values.name, frozenset())
        tags |= self.typer.chance.landmarks.get(values.name, frozenset())
        return make("points", *map(self.size, values.shape or SCALAR), name=values.name, tags=tags)


def _labels(tags: frozenset[str], shape: Shape) -> set[int]:
    """The values of a number that is stated to be 0 or 1, or to be a sign."""
    if not tags:
        return set()
    members = {int(member) for member in range_of(tags).members}
    return members if shape == SCALAR and members <= {-1, 0, 1} and 1 in members else set()


def _outer_keys(terms: list[Term]) -> set[Key]:
    return {key_of(part) for term in set(terms) for part in _outer_symbols(term)}


def _outer_symbols(term: Term) -> list[Term]:
    """Its symbols, leaving out their own subscripts."""
    if term.op == "symbol":
        return [term]
    if term.op in BINDERS:
        return [part for arg in term.args[1:] for part in _outer_symbols(arg) if part is not term.args[0]]
    return [
        part for arg in (term.args[:1] if term.op == "named" else term.args) for part in _outer_symbols(arg)
    ]
