"""Variables that a sum binds to no purpose, binds twice, or lets out."""

from collections.abc import Iterator, Sequence

from checker.defects.entries import Entry, Found
from checker.defects.model import Strength
from checker.defects.scopes import Binder, Scopes, Use, core_of, name_of
from checker.steps.model import Side, Statement
from checker.syntax.tree import outline

_COUNTERS = frozenset("ijklmnt")


def search(entries: Sequence[Entry]) -> Iterator[Found]:
    for entry in entries:
        for statement in entry.statements:
            for side in statement.sides:
                scopes = entry.scopes[side]
                for binder in scopes.binders:
                    if binder.kind in ("sum", "product"):
                        yield from _unused(entry, statement, side, binder)
                        yield from _bound_twice(entry, binder)
                if scopes.binders:
                    yield from _escaped(entry, statement, side, scopes)


def _free_on_other_sides(entry: Entry, statement: Statement, side: Side) -> set[str]:
    others = (entry.scopes[other] for other in statement.sides if other is not side)
    return {use.name for scopes in others for use in scopes.uses if use.is_free and use.role != "limit"}


def _unused(entry: Entry, statement: Statement, side: Side, binder: Binder) -> Iterator[Found]:
    if len(binder.variables) != 1 or not binder.variables[0].bare:
        return
    (variable,) = binder.variables
    if any(core_of(use.node) == core_of(variable) for use in binder.uses):
        return
    outside = _free_on_other_sides(entry, statement, side)
    indices = [use for use in binder.uses if use.role == "index" and use.is_free and use.name in _COUNTERS]
    strangers = {use.name for use in indices} - outside
    if len(strangers) == 1:
        (stranger,) = strangers
        message = (
            f"the {binder.kind} runs over `{name_of(variable)}`, but its terms are indexed by `{stranger}`"
        )
        yield entry.defect("unused-variable", binder.node, "certain", message)
    elif binder.uses:
        message = f"the {binder.kind} runs over `{name_of(variable)}`, which its terms do not hold"
        yield entry.defect("unused-variable", binder.node, "possible", message)


def _bound_twice(entry: Entry, binder: Binder) -> Iterator[Found]:
    if len(binder.variables) != 1:
        return
    name = outline(binder.variables)
    for outer in binder.outer:
        if (
            outer.kind in ("sum", "product")
            and outline(outer.variables) == name
            and binder.node in outer.term
        ):
            at = outer.body.index(binder.node)
            between = entry.formula.source.text[outer.body[at - 1].end : binder.node.start] if at else ""
            message = f"`{name}` is already the variable of the {outer.kind} before this one"
            strength: Strength = "certain"
            if "\\\\" in between and outer.body[at - 1].kind != "operator":
                strength, message = "likely", f"{message}, so a sign may be missing between the two rows"
            elif any(node.kind != "big" for node in outer.body[:at]):
                continue
            yield entry.defect("bound-twice", binder.node, strength, message)


def _escaped(entry: Entry, statement: Statement, side: Side, scopes: Scopes) -> Iterator[Found]:
    if len(statement.sides) < 2 or not all(other.nodes for other in statement.sides):
        return
    bound = {
        name_of(variable): binder
        for binder in scopes.binders
        if binder.kind != "other"
        for variable in binder.variables
        if variable.kind == "symbol" and variable.sub is None
    }
    first = statement.sides[side is statement.sides[0]]
    outside = {core_of(use.node) for use in entry.scopes[first].uses if use.is_free}
    loose: dict[str, Use] = {}
    for use in scopes.uses:
        if use.name in bound and use.is_free and use.role != "limit" and core_of(use.node) not in outside:
            loose.setdefault(use.name, use)
    for name, use in loose.items():
        message = f"`{name}` is used outside the {bound[name].kind} that binds it"
        yield entry.defect("escaped-variable", use.node, "likely", message)
