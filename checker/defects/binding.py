"""Variables that a sum binds to no purpose, binds twice, or lets out."""

from collections.abc import Iterator, Sequence

from checker.defects.census import Census
from checker.defects.entries import Entry, Found
from checker.defects.model import Strength
from checker.defects.scopes import COUNTERS, Binder, Use, core_of, name_of
from checker.steps.model import Side, Statement
from checker.syntax.tree import Node, descend, outline
from checker.terms.names import is_capital, unbolded

_SERIES = ("sum", "product")


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    for entry in section:
        for statement in entry.statements:
            for side in statement.sides:
                for binder in entry.scopes[side].binders:
                    if binder.kind in (*_SERIES, "limit", "extremum"):
                        yield from _unused(entry, statement, side, binder, census)
                    if binder.kind in _SERIES:
                        yield from _bound_twice(entry, binder)
                if entry.scopes[side].binders:
                    yield from _escaped(entry, statement, side)
        if entry.formula.display and len(entry.statements) > 1:
            yield from _idle_range(entry)


def _unused(
    entry: Entry, statement: Statement, side: Side, binder: Binder, census: Census
) -> Iterator[Found]:
    if len(binder.variables) != 1 or not binder.variables[0].bare:
        return
    (variable,) = binder.variables
    name = name_of(variable)
    if any(node.kind == "symbol" and core_of(node) == core_of(variable) for node in descend(binder.body)):
        return
    others = (use for other in statement.sides if other is not side for use in entry.scopes[other].uses)
    outside = {use.name for use in others if use.is_free and use.role != "limit"}
    free = [use for use in binder.uses if use.is_free and use.name not in outside]
    strangers = {use.name for use in free if use.role == "index" and use.name in COUNTERS}
    fault = "which is nowhere in what follows it"
    strength: Strength = "possible"
    if len(strangers) == 1 and name in COUNTERS:
        fault = f"but its terms have the index `{min(strangers)}`"
        strength = "certain" if binder.kind in _SERIES else "likely"
    elif binder.kind == "limit":
        strength = "likely" if any(use.bracket for use in binder.uses) else strength
    elif any(use.node.sub is None and census.is_indexed_by(use.node.text, name) for use in free):
        strength = "likely"
    message = f"the {binder.kind} is taken over `{name}`, {fault}"
    if strength != "possible" or strangers:
        yield entry.defect("unused-variable", binder.node, strength, message)


def _bound_twice(entry: Entry, binder: Binder) -> Iterator[Found]:
    if len(binder.variables) != 1:
        return
    name = outline(binder.variables)
    above = binder.node.sup.children if binder.node.sup else ()
    if outline(above) == name and not any(outer.binds(above[0]) for outer in binder.outer):
        message = f"`{name}` is both the variable of this {binder.kind} and its upper limit"
        yield entry.defect("bound-twice", binder.node, "likely", message, code="limit")
    for outer in binder.outer:
        if outer.kind not in _SERIES or outline(outer.variables) != name or binder.node not in outer.term:
            continue
        at = outer.body.index(binder.node)
        between = entry.formula.source.text[outer.body[at - 1].end : binder.node.start] if at else ""
        message = f"`{name}` is already the variable of the {outer.kind} before this one"
        if all(node.kind == "big" for node in outer.body[:at]):
            yield entry.defect("bound-twice", binder.node, "certain", message)
        elif "\\\\" in between and outer.body[at - 1].kind != "operator" and binder.kind == "sum":
            message += ", so a sign may be missing between the two rows"
            yield entry.defect("bound-twice", binder.node, "likely", message)


def _key(node: Node) -> tuple[str, int]:
    """A vector and its length are often one letter in two fonts."""
    return unbolded(node.text), node.primes


def _binds_for_good(binder: Binder, variable: Node) -> bool:
    """An integral with no limits may be a function of its variable."""
    is_definite = binder.kind == "integral" and bool(binder.node.sub or variable.primes)
    is_plain = variable.kind == "symbol" and variable.sub is None and not is_capital(variable.text)
    return is_plain and (binder.kind in _SERIES or is_definite)


def _escaped(entry: Entry, statement: Statement, side: Side) -> Iterator[Found]:
    if len(statement.sides) < 2 or not all(other.nodes for other in statement.sides):
        return
    scopes = entry.scopes[side]
    bound = {_key(one): b for b in scopes.binders for one in b.variables if _binds_for_good(b, one)}
    # These may bind what stands before them, as in `f(x)|_{x=a}`.
    trailing = {_key(one) for binder in scopes.binders if binder.kind == "other" for one in binder.variables}
    facing = entry.scopes[statement.sides[side is statement.sides[0]]].uses
    outside = {(core_of(use.node), use.node.primes) for use in facing if use.is_free}
    has_index = any(use.role == "index" and use.name in COUNTERS for use in facing)
    for use in scopes.uses:
        key = _key(use.node)
        if key not in bound or key in trailing or use.role == "limit" or not use.is_free:
            continue
        if any(_key(one) == key for binder in use.binders for one in binder.variables):
            continue
        binder = bound.pop(key)
        if (core_of(use.node), use.node.primes) in outside:
            continue
        if has_index and use.role == "index" or use.node.primes or not _is_share(side, use, binder):
            message = f"`{use.name}` is used outside the {binder.kind} that binds it"
            yield entry.defect("escaped-variable", use.node, "likely", message)


def _is_share(side: Side, use: Use, binder: Binder) -> bool:
    """A term over the sum of all terms is often written with one letter for both."""
    fractions = [node for node in descend(side.nodes) if node.kind == "frac" or node.is_("operator", "/")]
    is_above = any(binder.node in half.children for node in fractions for half in node.children[:1])
    return bool(fractions) and not is_above and outline([use.host or use.node]) in outline(binder.term)


def _idle_range(entry: Entry) -> Iterator[Found]:
    """`1 \\le k < n` or `k = 1, \\dots, n` beside an equation that has no `k`."""
    for statement in entry.statements[1:]:
        relations = [link.relation for link in statement.links]
        is_between = len(relations) == 2 and set(relations) <= {"<", "<="}
        is_listed = relations in (["="], ["in"]) and entry.scopes[statement.sides[1]].has_dots
        nodes = statement.sides[is_between].nodes if is_between or is_listed else ()
        name = outline(nodes)
        if name in COUNTERS and entry.count(name) == 1:
            message = f"`{name}` is given a range, but the formula does not hold it"
            yield entry.defect("idle-range", nodes[0], "likely", message)
