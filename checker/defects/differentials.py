"""A differential with no integral, or of a variable that the integrand lacks."""

from collections.abc import Iterator, Sequence

from checker.defects.census import Census
from checker.defects.entries import Entry, Found, stretch
from checker.defects.scopes import Binder, core_of, differentials, name_of
from checker.steps.model import Statement
from checker.syntax.tree import descend
from checker.terms.names import is_capital


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    for entry in section:
        for statement in entry.statements:
            if statement.links and all(side.nodes for side in statement.sides):
                yield from _strays(entry, statement)
            for side in statement.sides:
                for binder in entry.scopes[side].binders:
                    if binder.kind == "integral":
                        yield from _of_another_variable(entry, statement, binder, census)


def _strays(entry: Entry, statement: Statement) -> Iterator[Found]:
    """A side that ends in `f(x) dx` and has no integral, when another side is no differential."""
    integrals = [
        side for side in statement.sides if any(one.kind == "integral" for one in entry.scopes[side].binders)
    ]
    is_finite = any(
        entry.scopes[side].uses and all(lexeme.text != "d" for lexeme in side.lexemes)
        for side in statement.sides
    )
    for side in statement.sides if integrals or is_finite else ():
        if len(side.nodes) < 4 or side in integrals:
            continue
        call, mark, variable = side.nodes[-3:]
        if not (mark.is_("symbol", "d") and mark.bare and variable.kind == "symbol" and variable.bare):
            continue
        if call.kind == "group" and any(
            node.text == variable.text and node.bare for node in descend(call.children)
        ):
            part = stretch([mark, variable])
            # With no sum or limit before it, the integral sign may be what is missing.
            edits = entry.replacing(part, "") if entry.scopes[side].binders and not integrals else ()
            message = f"{entry.quote(part)} has no integral"
            yield entry.defect("stray-differential", part, "strong" if edits else "likely", message, edits)


def _of_another_variable(
    entry: Entry, statement: Statement, integral: Binder, census: Census
) -> Iterator[Found]:
    pairs = list(differentials(integral.body))
    if len(pairs) != 1 or pairs[0][1].kind != "symbol" or is_capital(pairs[0][1].text) or pairs[0][0].sup:
        return
    mark, variable = pairs[0]
    inside = [use for use in integral.uses if use.node is not mark]
    if any(
        core_of(use.node) == core_of(variable) and not (use.host and is_capital(use.name)) for use in inside
    ):
        return
    elsewhere = {
        core_of(use.node)
        for side in statement.sides
        for use in entry.scopes[side].uses
        if use.is_free
        and use.role != "index"
        and not any(binder.kind == "integral" for binder in use.binders)
    }
    arguments = {
        name_of(node): node
        for use in inside
        # `P(da)` is a measure, with a differential of its own.
        if use.bracket and not any(differentials(use.bracket.children))
        for node in descend(use.bracket.children)
        if node.kind == "symbol" and core_of(node) not in elsewhere
    }
    if len(arguments) == 1 and statement.links:
        (stranger,) = arguments
        message = (
            f"the integrand is a function of `{stranger}`, but the integral is over `{name_of(variable)}`"
        )
        part = stretch([mark, variable])
        yield entry.defect("wrong-differential", part, census.unless_tied(arguments[stranger]), message)
