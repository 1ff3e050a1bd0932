"""A product, sum or equation of matrices that their stated or written shapes forbid."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from checker.context.usage import is_transpose
from checker.defects.census import Census
from checker.defects.entries import Entry, Found, Stretch, stretch
from checker.defects.model import Strength
from checker.steps.model import Statement
from checker.syntax.tree import Node, descend, outline, rows_of, split
from checker.terms.names import is_bold, is_capital

_FIELDS = ("\\mathbb{R}", "\\mathbb{C}", "\\mathbf{R}", "\\Re")
# A statement of a shape holds for this many formulas, since letters are used again.
_LIFETIME = 60
# The columns of a vector, which an author may use as a row too.
_OPEN = ""


class _Shape(NamedTuple):
    rows: str
    columns: str

    def __str__(self) -> str:
        return f"{self.rows} by {self.columns}"

    @property
    def transposed(self) -> "_Shape":
        return _Shape(self.columns, self.rows)


_SCALAR = _Shape("1", "1")


class _Clash(Exception):
    """Two sizes with different names may be equal, so a clash counts only if a transpose would mend it."""

    def __init__(self, part: Stretch, message: str, is_mendable: bool) -> None:
        self.part, self.message = part, message
        self.strength: Strength = "likely" if is_mendable else "possible"


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    stated: dict[str, tuple[_Shape, int]] = {}
    for entry in section:
        for statement in entry.statements:
            stated |= {name: (shape, entry.number) for name, shape in _stated(statement)}
        for statement in entry.statements:
            try:
                _Shaper(entry, stated).check(statement)
            except _Clash as clash:
                yield entry.defect("forbidden-shape", clash.part, clash.strength, clash.message)
            for side in statement.sides:
                yield from _after_gram_inverse(entry, side.nodes)


def _name(node: Node) -> str:
    return node.text + (f"_{outline(node.sub.children)}" if node.sub else "")


def _size(nodes: Sequence[Node]) -> str:
    inner = nodes[0].children if len(nodes) == 1 and nodes[0].kind == "group" else nodes
    return "+".join(sorted(outline(term) for term in split(inner, "operator", "+")))


def _stated(statement: Statement) -> Iterator[tuple[str, _Shape]]:
    space = statement.sides[-1].nodes
    if not statement.links or statement.links[-1].relation != "in" or len(space) != 1:
        return
    if space[0].text in _FIELDS and space[0].sup:
        sizes = [*map(_size, split(space[0].sup.children, "operator", "times")), _OPEN]
        for name in split(statement.sides[0].nodes, "separator", ",") if len(sizes) <= 3 else ():
            if len(name) == 1 and name[0].kind == "symbol" and name[0].sup is None and not name[0].primes:
                yield _name(name[0]), _Shape(*sizes[:2])


class _Shaper:
    """None is an unknown shape."""

    def __init__(self, entry: Entry, stated: dict[str, tuple[_Shape, int]]) -> None:
        self.entry, self.stated = entry, stated

    def check(self, statement: Statement) -> None:
        shapes = [self.sum(side.nodes) for side in statement.sides]
        for at, (one, other) in enumerate(pairwise(shapes)):
            if statement.links[at].relation == "=" and one and other and _differ(one, other):
                message = f"one side is {one}, but the next is {other}"
                raise _Clash(stretch(statement.sides[at + 1].nodes), message, one == other.transposed)

    def sum(self, nodes: Sequence[Node]) -> _Shape | None:
        if any(node.kind in ("separator", "relation") for node in nodes):
            return None
        terms = [(term, self.product(term)) for term in split(nodes, "operator", "+", "-") if term]
        known = [(term, shape) for term, shape in terms if shape and shape != _SCALAR]
        for (_, one), (term, other) in pairwise(known):
            # A row is added to every row of a matrix.
            if _differ(one, other) and not (one.columns == other.columns and "1" in (one.rows, other.rows)):
                message = f"a term that is {other} is added to one that is {one}"
                raise _Clash(stretch(term), message, one == other.transposed)
        return known[0][1] if known else None

    def product(self, nodes: Sequence[Node]) -> _Shape | None:
        factors = [node for node in nodes if node.kind != "number" and not node.is_("operator", "*")]
        shapes = [self.factor(node) for node in factors]
        for at, (node, following) in enumerate(pairwise(factors)):
            if node.kind == "symbol" and following.kind == "group" and len(following.children) == 1:
                shapes[at + 1] = None
            elif (
                node.is_("symbol", "d", "\\partial") or node.kind == "matrix" and shapes[at] == shapes[at + 1]
            ):
                # Two arrays of one shape side by side may be symbols, as Wigner's are.
                shapes[at + 1] = None if shapes[at] and "1" not in (shapes[at] or ()) else shapes[at + 1]
        whole = shapes[0] if shapes else None
        for at, (one, other) in enumerate(pairwise(shapes)):
            if not one or not other or _OPEN in (one.columns, other.rows) or _SCALAR in (one, other, whole):
                whole = None
            elif one.columns != other.rows:
                first, second = map(self.entry.quote, factors[at : at + 2])
                message = f"{first} has {one.columns} columns, but {second} has {other.rows} rows"
                is_mendable = other.rows == one.rows or other.columns in one
                raise _Clash(stretch(factors[at : at + 2]), message, is_mendable)
            elif whole:
                whole = _Shape(whole.rows, other.columns)
        return whole

    def factor(self, node: Node) -> _Shape | None:
        shape = None
        if node.kind == "symbol" and _name(node) in self.stated:
            shape, since = self.stated[_name(node)]
            shape = shape if self.entry.number - since < _LIFETIME else None
        elif node.kind == "matrix":
            shape = _written(node, self.stated)
        elif node.kind == "group":
            shape = self.sum(node.children)
            shape = shape if node.text in "([{" and node.sub is None else None
        elif node.kind == "frac":
            for half in node.children:
                self.sum(half.children)
        if shape is None or node.primes or node.sup and not is_transpose(node.sup):
            return None
        return shape.transposed if node.sup else shape


def _differ(one: _Shape, other: _Shape) -> bool:
    return one != other and _OPEN not in (*one, *other)


def _written(matrix: Node, stated: dict[str, tuple[_Shape, int]]) -> _Shape | None:
    """The shape of an array of numbers. An entry that is one letter, or has a capital, may be a block."""
    cells = [cell.children for row in matrix.children for cell in row.children]
    widths = {len(row.children) for row in matrix.children}
    if matrix.text or matrix.sub or len(widths) > 1:
        return None
    for node in descend(matrix.children):
        is_array = node.kind == "symbol" and (is_capital(node.text) or is_bold(node.text))
        if is_array or node.kind in ("dots", "matrix") or is_transpose(node.sup) or _name(node) in stated:
            return None
    if all(cell and cell[0].kind == "symbol" for cell in cells) and len(matrix.children) == 1:
        return None
    return _Shape(str(len(matrix.children)), str(widths.pop()))


def _after_gram_inverse(entry: Entry, nodes: Sequence[Node]) -> Iterator[Found]:
    """`(X^T X)^{-1} X y`. Nobody inverts `X^T X` for a square `X`, so the next `X` needs its transpose."""
    for inverse, following in (pair for row in rows_of(nodes) for pair in pairwise(row)):
        if inverse.kind != "group" or not inverse.sup or outline(inverse.sup.children) != "-1":
            continue
        gram = split(inverse.children, "operator", "+")[0]
        if len(gram) > 1 and _name(gram[0]) == _name(gram[-1]) == _name(following):
            first, last, after = (
                is_transpose(one.sup) or one.primes == 1 for one in (gram[0], gram[-1], following)
            )
            if first != last == after and following.kind == "symbol" and is_capital(following.text):
                message = f"{entry.quote(following)} cannot follow this inverse unless it is square"
                yield entry.defect("forbidden-shape", following, "strong", message)
