"""Variables that a sum binds to no purpose, binds twice, or lets out."""

from collections.abc import Iterator, Sequence

from checker.defects.census import Census
from checker.defects.entries import Entry, Found, Stretch
from checker.defects.model import Strength
from checker.defects.scopes import COUNTERS, Binder, Use, core_of, name_of
from checker.steps.model import Side, Statement
from checker.syntax.tree import Node, descend, outline, split
from checker.terms.names import is_capital, letter, unbolded

_SERIES = ("sum", "product")


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    for entry in section:
        for statement in entry.statements:
            for side in statement.sides:
                for binder in entry.scopes[side].binders:
                    if binder.kind in (*_SERIES, "limit", "extremum"):
                        yield from _unused(entry, statement, binder, census)
                    if binder.kind in _SERIES:
                        yield from _bound_twice(entry, binder)
                if entry.scopes[side].binders:
                    yield from _escaped(entry, statement, side)
        if entry.formula.display and len(entry.statements) > 1:
            yield from _idle_range(entry)


def _unused(entry: Entry, statement: Statement, binder: Binder, census: Census) -> Iterator[Found]:
    if len(binder.variables) != 1 or not binder.variables[0].bare:
        return
    (variable,) = binder.variables
    name = name_of(variable)
    if any(node.kind == "symbol" and core_of(node) == core_of(variable) for node in descend(binder.body)):
        return
    inside = set(binder.uses)
    outside = {use.name for use in entry.uses(statement) if use not in inside and use.role == "index"}
    free = [use for use in binder.uses if use.is_free and use.name not in outside]
    strangers = [use for use in free if use.role == "index" and use.name in COUNTERS]
    start = f"the {binder.kind} is taken over `{name}`"
    if len({use.name for use in strangers}) == 1 and name in COUNTERS:
        yield _over_another_index(entry, binder, strangers, start)
        return
    is_call = binder.kind == "limit" and any(use.bracket for use in binder.uses)
    is_bare = any(
        use.node.sub is None and not use.bracket and census.indices[use.node.text, name] > 1 for use in free
    )
    if is_call or is_bare or strangers:
        strength: Strength = "likely" if is_call or is_bare else "possible"
        yield entry.defect(
            "unused-variable", binder.node, strength, f"{start}, which is nowhere in its terms"
        )


def _over_another_index(entry: Entry, binder: Binder, strangers: Sequence[Use], start: str) -> Found:
    name, stranger = name_of(binder.variables[0]), strangers[0].name
    # The `n` of `\bar{X}_n` or `I_n` is a size. A word, or a row that was read apart, may hold the variable.
    hosts = [use.host.text for use in strangers if use.host and use.host.kind == "symbol"]
    is_family = any(unbolded(host) == letter(host) and letter(host) not in "IJ10" for host in hosts)
    written = sum(use.name == name for scopes in entry.scopes.values() for use in scopes.uses)
    is_read = entry.count(name) == written and not any(
        node.kind == "word" and " " in node.text for node in binder.body
    )
    strength: Strength = "certain" if binder.kind in _SERIES else "strong"
    strength = strength if is_family and is_read and binder.kind != "extremum" else "likely"
    is_limit = binder.node.sup is not None and outline(binder.node.sup.children) == stranger
    edits = entry.replacing(strangers[0].node, name) if is_limit and is_family and len(strangers) == 1 else ()
    message = f"{start}, but its terms have the index `{stranger}`"
    return entry.defect("unused-variable", binder.node, strength, message, edits)


def _bound_twice(entry: Entry, binder: Binder) -> Iterator[Found]:
    name = outline(binder.variables)
    if len(binder.variables) != 1:
        return
    lower = split(binder.node.sub.children, "relation", "=")[1:] if binder.node.sub else []
    for limit in (*lower, binder.node.sup.children if binder.node.sup else ()):
        if outline(limit) == name and not any(outer.binds(limit[0]) for outer in binder.outer):
            message = f"`{name}` is both the variable of this {binder.kind} and one of its limits"
            yield entry.defect("bound-twice", binder.node, "strong", message, code="limit")
    outer = next((one for one in reversed(binder.outer) if outline(one.variables) == name), None)
    if outer is None or outer.kind not in _SERIES or binder.node not in outer.term:
        return
    before = outer.body[: outer.body.index(binder.node)]
    message = f"`{name}` is already the variable of the {outer.kind} before this one"
    if all(node.kind == "big" for node in before):
        # `\sum_i \sum_{i \in N_j}` may be meant as a sum over `j`.
        is_condition = binder.node.sub and any(one.is_("relation", "in") for one in binder.node.sub.children)
        yield entry.defect("bound-twice", binder.node, "likely" if is_condition else "certain", message)
    elif before[-1].kind != "operator" and "\\\\" in entry.text(Stretch(before[-1].end, binder.node.start)):
        message += ", so a sign may be missing between the two rows"
        if binder.kind == "sum":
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
    if any(node.kind == "cases" for node in side.nodes):
        return
    scopes = entry.scopes[side]
    bound = {_key(one): b for b in scopes.binders for one in b.variables if _binds_for_good(b, one)}
    # These may bind what stands before them, as in `f(x)|_{x=a}`.
    trailing = {_key(one) for binder in scopes.binders if binder.kind == "other" for one in binder.variables}
    facing = entry.scopes[statement.sides[side is statement.sides[0]]].uses
    outside = {(core_of(use.node), use.node.primes) for use in facing if use.is_free}
    has_index = any(use.role == "index" and use.name in COUNTERS for use in facing)
    # So do the limits of `[F(x)]_a^b`.
    evaluated = set(
        descend(node for node in descend(side.nodes) if node.kind == "group" and node.sub and node.sup)
    )
    for use in scopes.uses:
        key = _key(use.node)
        if key not in bound or key in trailing or use.role == "limit" or not use.is_free:
            continue
        if use.node in evaluated:
            continue
        if use.host and use.host.is_("symbol", "\\partial", "\\nabla"):
            continue
        if any(_key(one) == key for binder in use.binders for one in binder.variables):
            continue
        if _is_a_limit(use.node, bound[key]):
            continue
        binder = bound.pop(key)
        if (core_of(use.node), use.node.primes) in outside:
            continue
        if has_index and use.role == "index" or use.node.primes or not _is_share(side, use, binder):
            message = f"`{use.name}` is used outside the {binder.kind} that binds it"
            # In an equation to solve the letter may be free too, and `f(x)` may be the name of a function.
            is_value = side is not statement.sides[0] and bool(facing) and statement.links[0].relation == "="
            is_sure = is_value and not has_index and (use.is_operand or use.role == "index" or use.node.sup)
            yield entry.defect("escaped-variable", use.node, "strong" if is_sure else "likely", message)


def _is_a_limit(node: Node, binder: Binder) -> bool:
    """The letter in another font, as in a sum from `\\underline{i}`, is another symbol."""
    limits = descend(
        one for script in (binder.node.sub, binder.node.sup) if script for one in script.children
    )
    return not binder.binds(node) and any(one.text == node.text for one in limits)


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
            yield entry.defect("idle-range", nodes[0], "strong", message)
