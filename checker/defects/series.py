"""The items of a list, a sum or a matrix as one skeleton, with the indices that move from item to item."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from checker.context.usage import is_transpose
from checker.defects.scopes import is_label
from checker.syntax.tree import Node, descend, outline, rows_of, split

# A whole-number combination of letters, as pairs of a letter and its coefficient. "" is the constant.
Value = frozenset[tuple[str, int]]


@dataclass(eq=False, slots=True)
class Slot:
    value: Value
    nodes: Sequence[Node]
    # What carries it, and whether as `_`, `^` or in a bracket.
    host: Node
    mark: str

    @property
    def number(self) -> int | None:
        parts = dict(self.value)
        return parts.get("", 0) if set(parts) <= {""} else None


@dataclass(eq=False, slots=True)
class Item:
    nodes: Sequence[Node]
    skeleton: list[str] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    # Before a term of a sum.
    sign: str = "+"

    @property
    def is_dots(self) -> bool:
        return bool(self.nodes) and all(node.kind == "dots" for node in self.nodes)

    @property
    def values(self) -> list[Value]:
        return [slot.value for slot in self.slots]


class Series(NamedTuple):
    # list, sum, product, row, column, or system of equations.
    sort: str
    items: list[Item]


def item_of(nodes: Sequence[Node], sign: str = "+") -> Item:
    item = Item(nodes, sign=sign)
    _add(item, nodes)
    return item


def minus(first: Value, second: Value) -> Value:
    total = dict(first)
    for name, times in second:
        total[name] = total.get(name, 0) - times
    return frozenset(pair for pair in total.items() if pair[1])


def series_in(nodes: Sequence[Node]) -> Iterator[Series]:
    """Every list, sum, product with dots, row and column of a side."""
    for row in rows_of(nodes):
        for part in split(row, "separator", "|", ";", ":") if len(row) > 2 else ():
            listed = split(part, "separator", ",")
            if len(listed) > 1:
                yield Series("list", [item_of(piece) for one in listed for piece in _parted_at_dots(one)])
            for member in listed:
                yield from _sums(member)
    for node in descend(nodes):
        if node.kind == "matrix":
            cells = [[item_of(cell.children) for cell in row.children] for row in node.children]
            yield from (Series("row", row) for row in cells)
            if len({len(row) for row in cells}) == 1:
                yield from (Series("column", list(column)) for column in zip(*cells, strict=True))


def _sums(nodes: Sequence[Node]) -> Iterator[Series]:
    signs = ["+", *(node.text for node in nodes if node.is_("operator", "+", "-"))]
    terms = [pair for pair in zip(signs, split(nodes, "operator", "+", "-"), strict=True) if pair[1]]
    if len(terms) > 1:
        yield Series("sum", [item_of(term, sign) for sign, term in terms])
    for _, term in terms:
        if len(term) > 2 and any(node.kind == "dots" for node in term):
            yield Series("product", [item_of(factor) for factor in _factors(term)])


def _parted_at_dots(nodes: Sequence[Node]) -> list[Sequence[Node]]:
    """Authors leave out the comma beside the dots."""
    if len(nodes) > 1 and nodes[0].kind == "dots":
        return [nodes[:1], nodes[1:]]
    if len(nodes) > 1 and nodes[-1].kind == "dots" and nodes[-2].kind != "operator":
        return [nodes[:-1], nodes[-1:]]
    return [nodes]


def _factors(term: Sequence[Node]) -> list[Sequence[Node]]:
    factors: list[list[Node]] = []
    for node in term:
        last = factors[-1][-1] if factors else None
        if last and last.kind in ("symbol", "word") and (node.kind == "group" or last.text == "d"):
            factors[-1].append(node)
        elif node.kind != "operator":
            factors.append([node])
    return list(factors)


def value_of(nodes: Sequence[Node]) -> Value | None:
    total: dict[str, int] = {}
    sign, times, name, is_open = 1, 1, "", False
    for node in [*nodes, None]:
        if node is None or node.is_("operator", "+", "-"):
            if is_open:
                total[name] = total.get(name, 0) + sign * times
            sign, times, name, is_open = -1 if node and node.text == "-" else 1, 1, "", False
        elif node.kind == "number" and node.text.isdecimal() and node.bare and not is_open:
            times, is_open = int(node.text[:9]), True
        elif node.kind == "symbol" and not name and node.sup is node.sub is None:
            name, is_open = outline([node]), True
        else:
            return None
    return frozenset(pair for pair in total.items() if pair[1]) if total else None


def _indices(nodes: Sequence[Node], mark: str) -> list[Sequence[Node]]:
    if len(nodes) == 1 and nodes[0].is_("group", "(", "[") and nodes[0].bare:
        nodes = nodes[0].children
    if mark == "_" and len(nodes) > 1 and all(node.kind in ("number", "symbol") for node in nodes):
        return [[node] for node in nodes]
    return split(nodes, "separator", ",")


def _add_slots(item: Item, host: Node, nodes: Sequence[Node], mark: str) -> None:
    item.skeleton.append(mark)
    for part in _indices(nodes, mark):
        if mark == "_" and len(part) == 1 and part[0].kind == "number" and len(part[0].text) == 2:
            # `a_{12}` has two indices.
            values = [frozenset({("", int(digit))} - {("", 0)}) for digit in part[0].text if digit != "."]
        elif (value := value_of(part)) is not None:
            values = [value]
        else:
            _add(item, part)
            continue
        item.slots += [Slot(value, part, host, mark) for value in values]
        item.skeleton += "#" * len(values)


def _add(item: Item, nodes: Sequence[Node]) -> None:
    for at, node in enumerate(nodes):
        item.skeleton.append(node.text + "'" * node.primes if node.kind != "frac" else "/")
        host = nodes[at - 1] if at else None
        if host and host.kind == "symbol" and node.is_("group", "(", "[") and _is_count(node.children):
            _add_slots(item, host, node.children, "(")
        elif node.children:
            _add(item, node.children)
            item.skeleton.append(")")
        for mark, script in (("_", node.sub), ("^", node.sup)):
            if script and (is_transpose(script) or mark == "_" and is_label(script)):
                item.skeleton.append(outline(script.children))
            elif script:
                _add_slots(item, node, script.children, mark)


def _is_count(nodes: Sequence[Node]) -> bool:
    return all(node.bare for node in nodes) and value_of(nodes) is not None
