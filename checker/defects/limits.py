"""A sum or a list that runs to a limit which the rest of the notes contradict."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.defects.census import Census
from checker.defects.entries import Entry, Found
from checker.defects.series import item_of
from checker.steps.model import Side, Statement
from checker.syntax.tree import Node, outline, rows_of, split


class _Reach(NamedTuple):
    entry: Entry
    statement: Statement
    limit: Node


# A symbol, which of its indices is counted, and where the count starts.
_Family = tuple[str, int, str]


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    families: defaultdict[_Family, dict[Node, _Reach]] = defaultdict(dict)
    for entry in section:
        for statement in entry.statements:
            for side in statement.sides:
                for family, limit in (*_summed(entry, side), *_listed(entry, side)):
                    families[family][limit] = _Reach(entry, statement, limit)
                yield from _averages(entry, side)
    for (name, _, _), reaches in families.items():
        yield from _odd_one(name, list(reaches.values()), census)


def _upper_limit(node: Node) -> Node | None:
    above = node.sup.children if node.sup else ()
    is_letter = len(above) == 1 and above[0].kind == "symbol" and above[0].bare
    return above[0] if is_letter and above[0].text != "\\infty" else None


def _place(host: Node, index: Node) -> int:
    indices = [node for node in host.sub.children if node.kind != "separator"] if host.sub else []
    return indices.index(index) if index in indices else -1


def _summed(entry: Entry, side: Side) -> Iterator[tuple[_Family, Node]]:
    for use in entry.scopes[side].uses:
        binder = next((binder for binder in reversed(use.binders) if binder.binds(use.node)), None)
        if use.role == "index" and use.host and use.host.kind == "symbol" and binder and binder.node.sub:
            start = outline(split(binder.node.sub.children, "relation")[-1])
            if binder.kind in ("sum", "product") and (limit := _upper_limit(binder.node)):
                yield (use.host.text, _place(use.host, use.node), start), limit


def _listed(entry: Entry, side: Side) -> Iterator[tuple[_Family, Node]]:
    """`x_1, \\dots, x_n`."""
    for row in rows_of(side.nodes) if entry.scopes[side].has_dots else ():
        nodes = [node for node in row if node.kind not in ("separator", "operator")]
        for at in range(1, len(nodes) - 1):
            last = nodes[at + 1]
            if nodes[at].kind != "dots" or last.kind != "symbol" or nodes[at - 1].text != last.text:
                continue
            start = at - 1
            while start and nodes[start - 1].text == last.text:
                start -= 1
            first, end = item_of([nodes[start]]), item_of([last])
            is_last = at + 2 == len(nodes) or nodes[at + 2].text != last.text and nodes[at + 2].kind != "dots"
            if first.skeleton == end.skeleton and len(end.slots) == 1 and is_last:
                limit = end.slots[0].nodes
                if len(limit) == 1 and limit[0].kind == "symbol" and limit[0].text not in "ijt":
                    yield (last.text, _place(last, limit[0]), outline(first.slots[0].nodes)), limit[0]


def _is_mentioned(reach: _Reach) -> bool:
    """Whether the statement is about the limit, as a partial sum `S_k` is."""
    uses = reach.entry.uses(reach.statement)
    return any(use.name == reach.limit.text and use.node is not reach.limit for use in uses)


def _odd_one(name: str, reaches: Sequence[_Reach], census: Census) -> Iterator[Found]:
    by_limit: defaultdict[str, list[_Reach]] = defaultdict(list)
    for reach in reaches:
        by_limit[reach.limit.text].append(reach)
    for rare in by_limit.values() if len(by_limit) == 2 else ():
        (usual,) = (others for others in by_limit.values() if others is not rare)
        reach, limit = rare[0], rare[0].limit
        if len(rare) > 1 or _is_mentioned(reach):
            continue
        other = min(usual, key=lambda one: abs(one.entry.number - reach.entry.number))
        is_twin = limit.text.lower() == other.limit.text.lower()
        is_sure = len(usual) > 1 or census.names[limit.text] == 1 or is_twin
        message = f"`{name}` runs to `{other.limit.text}` elsewhere, and here to `{limit.text}`"
        related = (other.entry.related(other.limit, "the usual limit"),)
        edits = reach.entry.replacing(limit, other.entry.text(other.limit)) if len(usual) > 1 else ()
        yield reach.entry.defect(
            "odd-limit", limit, "likely" if is_sure else "possible", message, edits, related
        )


def _averages(entry: Entry, side: Side) -> Iterator[Found]:
    """`\\frac{1}{n} \\sum_{i=1}^m`, where nothing else in the statement has to do with `n`."""
    for row in rows_of(side.nodes) if entry.scopes[side].binders else ():
        for fraction, total in zip(row, row[1:], strict=False):
            if fraction.kind != "frac" or not total.is_("big", "sum") or not (limit := _upper_limit(total)):
                continue
            above, below = (part.children for part in fraction.children[:2])
            count = below[-1] if below and all(node.kind == "number" for node in below[:-1]) else None
            if outline(above) != "1" or not count or not count.bare or count.text not in tuple("mnMN"):
                continue
            if count.text != limit.text and limit.text in tuple("mnMN") and entry.count(count.text) == 1:
                message = f"the mean divides by `{count.text}`, but its sum has `{limit.text}` terms"
                yield entry.defect("odd-mean", limit, "likely", message)
