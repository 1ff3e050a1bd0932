"""A break in an enumerated pattern: a list, a sum with dots, or the rows and columns of a matrix."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from checker.defects.census import Census
from checker.defects.entries import Entry, Found, stretch
from checker.defects.series import Item, Series, Slot, Value, item_of, minus, series_in
from checker.syntax.tree import descend


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    for entry in section:
        yield from _system(entry)
        for side in entry.scopes:
            for series in series_in(side.nodes):
                items = series.items
                for at in range(1, len(items) - 1):
                    if items[at].is_dots and items[at - 1].nodes and items[at + 1].nodes:
                        yield from _across_dots(entry, series, at)
                for run in _runs(items):
                    yield from _out_of_step(entry, series, run)
                if series.sort == "sum":
                    yield from _run_together(entry, items)
                    yield from _half_counted(entry, items)
                    yield from _broken_alternation(entry, series)


def _system(entry: Entry) -> Iterator[Found]:
    rows = [row for row in entry.statements if len(row.links) == 1 and not (row.aside or row.connective)]
    if len(rows) > 2 and not entry.count("\\vdots"):
        system = Series("system", [item_of([*row.sides[0].nodes, *row.sides[1].nodes]) for row in rows])
        for run in _runs(system.items):
            yield from _out_of_step(entry, system, run)


def _broken(entry: Entry, item: Item, message: str, code: str = "", is_sure: bool = False) -> Found:
    """`is_sure` is for sums with dots. Lists and matrices take more liberties."""
    part = stretch(item.nodes)
    message = f"{entry.quote(part)} {message}"
    return entry.defect("broken-pattern", part, "strong" if is_sure else "likely", message, code=code)


def _runs(items: Sequence[Item]) -> Iterator[list[Item]]:
    """The stretches of items that have one skeleton, but for dots between them."""
    run: list[Item] = []
    for item in [*(item for item in items if not item.is_dots), Item(())]:
        if run and item.skeleton != run[0].skeleton:
            if len(run) > 2 and run[0].slots:
                yield run
            run = []
        run.append(item)


def _is_multiple(one: Value, other: Value) -> bool:
    a, b = dict(one), dict(other)
    first = next(iter(a))
    return a.keys() == b.keys() and all(a[name] * b[first] == b[name] * a[first] for name in a)


def _across_dots(entry: Entry, series: Series, dots: int) -> Iterator[Found]:
    before, after = series.items[:dots], series.items[dots + 1 :]
    first, last = before[-1], after[0]
    if last.is_dots or first.is_dots:
        return
    start = entry.quote(stretch(first.nodes))
    if first.skeleton != last.skeleton:
        if len(before) > 1:
            yield from _changed_letters(entry, before[-2], first, last, series.sort == "sum")
    elif first.values == last.values:
        inner = descend(part for node in first.nodes if node.kind != "frac" for part in node.parts)
        is_numbered = any(node.is_("number", "0", "1") for node in inner)
        if len(before) == len(after) == 1 and is_numbered and series.sort not in ("row", "column"):
            yield _broken(entry, last, "stands both before and after the dots", is_sure=series.sort == "sum")
    else:
        slots = zip(first.slots, last.slots, strict=True)
        moves = [(minus(b.value, a.value), b) for a, b in slots if a.value != b.value]
        move, leader = moves[0]
        # The two indices of one symbol may run to different ends, as in `a_{11}, \dots, a_{mn}`.
        if any(
            not _is_multiple(one, move) and (slot.host, slot.mark) != (leader.host, leader.mark)
            for one, slot in moves
        ):
            yield _broken(entry, last, f"has indices that have not kept in step since {start}")


def _letters(item: Item) -> Counter[str]:
    scripts = {node for slot in item.slots for node in descend(slot.nodes)}
    return Counter(node.text for node in descend(item.nodes) if node.kind == "symbol" and node not in scripts)


def _changed_letters(entry: Entry, earlier: Item, first: Item, last: Item, is_sum: bool) -> Iterator[Found]:
    """The item after the dots has lost, gained or changed a letter of the two before them."""
    old, new = _letters(first), _letters(last)
    scripts = (script for node in descend(last.nodes) for script in (node.sub, node.sup) if script)
    indices = {name for slot in last.slots for name, _ in slot.value}
    lost = set(old) - set(new)
    gained = set(new) - {*old, *indices, *(node.text for node in descend(scripts)), "\\partial", "d"}
    if not first.slots or not last.slots or not set(old) & set(new) and not gained:
        return
    if len(lost) == 1 and lost <= set(_letters(earlier)):
        (name,) = lost
        is_swap = len(gained) == 1 and len(first.skeleton) == len(last.skeleton)
        # A power that falls to zero takes its letter with it.
        counted = [slot for slot in first.slots if slot.host.text == name and slot.number is not None]
        is_product = not any(node.is_("operator", "+", "-") for node in first.nodes)
        if is_swap and not indices <= {""} or counted and not gained and is_product:
            yield _broken(entry, last, f"lacks the `{name}` of the terms before the dots", "symbol", is_sum)
    elif len(gained) == 1 and not lost and set(_letters(earlier)) == set(old) and len(old) > 1:
        yield _broken(
            entry, last, f"has a `{min(gained)}` that the terms before the dots lack", "factor", is_sum
        )


def _out_of_step(entry: Entry, series: Series, run: Sequence[Item]) -> Iterator[Found]:
    """An index that stands still for one item, or moves for one alone, while another counts on."""
    columns = list(zip(*(item.slots for item in run), strict=True))
    counting = [column for column in columns if len({slot.value for slot in column}) == len(run)]
    for column in columns:
        values = Counter(slot.value for slot in column)
        if column in counting or len(values) == 1:
            continue
        if odd := next((odd for leader in counting if (odd := _odd_slot(column, leader))), None):
            yield _broken(entry, run[column.index(odd)], f"breaks the pattern of its {series.sort}")
            return
    if series.sort != "product" or len(columns) == 1:
        yield from _miscounted(entry, series, run)


def _miscounted(entry: Entry, series: Series, run: Sequence[Item]) -> Iterator[Found]:
    """`x_1, x_2, x_2, \\dots, x_n`: a number that comes again before the dots."""
    dots = [at for at, item in enumerate(series.items) if item.is_dots]
    if len(dots) != 1 or series.items.index(run[0]) > dots[0]:
        return
    opening = [item for item in run if series.items.index(item) < dots[0]]
    again = [
        item for at, item in enumerate(opening) if any(item.values == one.values for one in opening[:at])
    ]
    is_numbered = all(any(slot.number is not None for slot in item.slots) for item in again)
    if len(again) == 1 and is_numbered and run[-1].values != run[0].values:
        yield _broken(entry, again[0], f"comes twice in this {series.sort}")


def _step(one: Item, other: Item) -> int | None:
    moves = {minus(b, a) for a, b in zip(one.values, other.values, strict=True) if a != b}
    move = dict(moves.pop()) if len(moves) == 1 else {}
    return abs(move[""]) if set(move) == {""} else None


def _odd_slot(column: Sequence[Slot], leader: Sequence[Slot]) -> Slot | None:
    """The one slot without which the rest would stand still, or would follow the leader."""
    still = [slot.value for slot in column]
    following = [minus(slot.value, lead.value) for slot, lead in zip(column, leader, strict=True)]
    for values in (still, following) if column[0].mark == "^" else (following, still):
        usual, times = Counter(values).most_common(1)[0]
        if times == len(values) - 1:
            return next(slot for slot, value in zip(column, values, strict=True) if value != usual)
    return None


def _half_counted(entry: Entry, terms: Sequence[Item]) -> Iterator[Found]:
    """`p_1 V_1 - p_2 V_1`: the only two such terms, of which one has its two numbers alike."""
    for one, other in pairwise(terms):
        slots = [[slot for slot in term.slots if slot.mark == "_"] for term in (one, other)]
        numbers = [[slot.number for slot in pair] for pair in slots]
        if one.skeleton != other.skeleton or len(slots[0]) != 2 or None in numbers[0] + numbers[1]:
            continue
        is_only = sum(term.skeleton == one.skeleton for term in terms) == 2
        is_odd = sorted(Counter(numbers[0] + numbers[1]).values()) == [1, 3]
        if is_only and is_odd and slots[0][0].host.text != slots[0][1].host.text:
            odd = one if numbers[0][0] != numbers[0][1] else other
            yield _broken(entry, odd, "mixes two indices, where the term beside it has one")


def _run_together(entry: Entry, terms: Sequence[Item]) -> Iterator[Found]:
    """Two terms of a series with no sign between them."""
    for one, other in pairwise(terms):
        half = len(other.nodes) // 2
        if one.slots and other.skeleton == 2 * one.skeleton and half:
            first, second = (
                Item(one.nodes, one.skeleton, other.slots[at:][: len(one.slots)])
                for at in (0, len(one.slots))
            )
            if _step(one, first) == _step(first, second) == 1 and one.values != second.values:
                part = stretch(other.nodes[half:])
                message = f"no sign stands before {entry.quote(part)}, which is the next term of the sum"
                yield entry.defect("missing-operator", part, "strong", message)


def _broken_alternation(entry: Entry, series: Series) -> Iterator[Found]:
    """The signs of a series with dots, when they neither alternate nor stay the same."""
    items = series.items
    dots = next((at for at, item in enumerate(items) if item.is_dots), 0)
    # The first term often stands apart, as the 1 of `1 - x - x^2`.
    tail = items[1:dots]
    if len(tail) < 3 or any(_letters(item).keys() != _letters(tail[-1]).keys() for item in tail):
        return
    flips = [a.sign != b.sign for a, b in pairwise(tail)]
    if len(set(flips)) > 1 and flips[0]:
        yield _broken(entry, tail[flips.index(False) + 1], "breaks the alternation of the signs", "sign")
