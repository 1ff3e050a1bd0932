"""A symbol that is written once in a way that all its other uses contradict."""

from collections.abc import Iterator, Sequence

from checker.defects.census import INDEXED, Census, Form, form_of
from checker.defects.entries import Entry, Found, Stretch
from checker.defects.model import Strength
from checker.defects.scopes import COUNTERS, Use
from checker.steps.model import Statement
from checker.syntax.tree import Node, descend, outline
from checker.terms.names import is_bold, letter

_USUAL = 3
_NEAR = 3


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    twins: dict[str, list[Form]] = {}
    for form in census.local:
        twins.setdefault(letter(form.name).lower(), []).append(form)
    for entry in section:
        for statement in entry.statements:
            if not statement.links:
                continue
            uses = entry.uses(statement)
            # A side that is one symbol may be there to define it.
            named = {side.nodes[0] for side in statement.sides if len(side.nodes) == 1}
            named |= {side.nodes[0] for side in statement.sides[:1] if len(side.nodes) == 2}
            for use in uses:
                if use.node in named or use.node.text == "\\pi" and use.node.bare:
                    continue
                if use.binders and form_of(use.node)[1:] == ("", ""):
                    yield from _bare_in_a_sum(entry, statement, use, census)
                if use.node.sup:
                    yield from _raised_index(entry, use, uses, census)
                if census.forms[form_of(use.node)] == 1:
                    yield from _lost_index(entry, use, uses, census)
                    yield from _indexed_scalar(entry, use, uses, census)
                    yield from _lone_twin(entry, use, twins[letter(use.node.text).lower()], census)


def _lost_index(entry: Entry, use: Use, uses: Sequence[Use], census: Census) -> Iterator[Found]:
    """A bare letter among indexed ones is their vector, unless it stands where they do."""
    node = use.node
    if form_of(node) != Form(node.text) or use.role not in ("value", "power") or not use.is_operand:
        return
    family = [
        pair
        for form in (Form(node.text, INDEXED), Form(node.text, "", INDEXED))
        for pair in census.local.get(form, ())
    ]
    near = [other for _, other in family if other in uses]
    if len(family) < (2 if near else _USUAL):
        return
    alike = [other for other in near if other.is_operand]
    is_scalar = not use.bracket and not is_bold(node.text) and node.sup is None
    strength: Strength = "likely" if alike and is_scalar else "possible"
    other_entry, other = (entry, near[0]) if near else family[0]
    message = f"{entry.quote(node)} has an index everywhere else, as in {other_entry.quote(other.node)}"
    yield entry.defect("lost-index", node, strength, message)


def _bare_in_a_sum(entry: Entry, statement: Statement, use: Use, census: Census) -> Iterator[Found]:
    """A letter without the index of its sum, when it has that index in every other sum."""
    node = use.node
    if use.role != "value" or use.bracket or census.summed[node.text] != 1:
        return
    for binder in use.binders:
        index = outline(binder.variables)
        indexed = census.indices[node.text, index]
        if binder.kind not in ("sum", "product") or index not in COUNTERS or indexed < 2:
            continue
        term = list(descend(binder.term))
        # In `(A x)_i` the bracket bears the index.
        if node not in term or any(one.sub and node in descend(one.children) for one in term):
            continue
        bare = [other for _, other in census.local[Form(node.text)] if other is not use]
        if set(bare) & set(entry.scopes[statement.sides[0]].uses):
            continue
        if indexed >= 2 * len(bare) or all(one.text != node.text or one is node for one in term):
            message = f"{entry.quote(node)} lacks the index `{index}` that it has in every other sum"
            yield entry.defect("lost-index", node, "likely", message)
            return


def _raised_index(entry: Entry, use: Use, uses: Sequence[Use], census: Census) -> Iterator[Found]:
    node = use.node
    index = outline(node.sup.children) if node.sup else ""
    if node.sub or index not in COUNTERS or census.spellings[outline([node])] > 1:
        return
    others = [other.node for other in uses if other.node.text == node.text and other is not use]
    twins = [other for other in others if other.sub and outline(other.sub.children) == index]
    if twins and all(other.sub for other in others):
        mark = Stretch(node.core_end, node.core_end + 1, node.expanded)
        edits = entry.replacing(mark, "_") if entry.text(mark) == "^" else ()
        message = (
            f"the index of {entry.quote(node)} stands below everywhere else, as in {entry.quote(twins[0])}"
        )
        yield entry.defect("raised-index", node, "strong", message, edits)


def _indexed_scalar(entry: Entry, use: Use, uses: Sequence[Use], census: Census) -> Iterator[Found]:
    """`k_j`, when `k` is the number of terms."""
    node = use.node
    if form_of(node).below != INDEXED or use.role != "value" or use.bracket:
        return
    bare = [other for _, other in census.local.get(Form(node.text), ())]
    # What stands below a bar or a bracket is a point, and no index.
    indices = (
        other for other in bare if other.role == "index" and other.host and other.host.kind == "symbol"
    )
    counts = [*indices, *(other for other in bare if other.role == "limit")]
    if any(other in uses for other in counts) and 2 * len(counts) >= len(bare):
        message = f"{entry.quote(node)} occurs nowhere else, and `{node.text}` is a limit or an index here"
        yield entry.defect("lone-symbol", node, "strong", message)


def _lone_twin(entry: Entry, use: Use, twins: Sequence[Form], census: Census) -> Iterator[Found]:
    """A letter that differs from a usual one in its case, its font or an accent alone."""
    node, form = use.node, form_of(use.node)
    if census.names[node.text] > 1 or use.role in ("variable", "index"):
        return
    for twin in twins:
        others = census.local[twin]
        is_near = any(
            other.role == use.role and abs(at.number - entry.number) <= _NEAR for at, other in others
        )
        # A capital and its small letter are two things, but for two names of a size.
        is_alike = letter(twin.name) == letter(form.name) or twin.name in ("n", "N", "m", "M")
        if twin != form and twin[1:] == form[1:] and len(others) >= _USUAL and is_near and is_alike:
            usual = others[0][0].quote(_core(others[0][1].node))
            message = f"{entry.quote(_core(node))} occurs nowhere else, while {usual} is usual"
            is_size = use.role == "limit" and {twin.name, form.name} in ({"n", "N"}, {"m", "M"})
            yield entry.defect("lone-symbol", node, "likely" if is_size else "possible", message)


def _core(node: Node) -> Stretch:
    return Stretch(node.start, node.core_end or node.end, node.expanded)
