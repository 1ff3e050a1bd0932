"""The layers of a network: a name for each one's quantities, and activations that act on each entry."""

import re
from collections.abc import Sequence

from checker.context.facts import Key, member_key
from checker.terms.names import unbolded
from checker.terms.term import (
    BINDERS,
    NOTHING,
    ZERO,
    Term,
    find,
    make,
    number,
    offset_form,
    rewrite,
    symbol,
    walk,
)


class Layers:
    """The families whose upper index names a layer, and so can become part of the name."""

    def __init__(self, terms: Sequence[Term], variables: Sequence[Term]) -> None:
        members = [
            part for part in walk(*terms) if part.op in ("symbol", "named") and part.name.endswith("^")
        ]
        bound = {part.args[0].name for part in walk(*terms) if part.op in BINDERS}
        # A weight with no layer is shared, so an upper index beside it counts the examples.
        is_shared = any(not variable.name.endswith("^") for variable in variables)
        summed = {
            unbolded(part.name)
            for part in members
            if not part.indices[0].free.isdisjoint(bound) or is_shared and part.indices[0].free
        }
        self.families = {part.name for part in members if unbolded(part.name) not in summed}

    def named(self, root: Term) -> Term:
        def rule(term: Term) -> Term | None:
            if term.op not in ("symbol", "named") or term.name not in self.families:
                return None
            base, shift = offset_form(term.indices[0])
            layer = f"{shift}" if base is ZERO else f"{base!r}{shift:+}" if shift else f"{base!r}"
            body = [self.named(term.args[0])] if term.op == "named" else []
            return make(term.op, *body, *term.indices[1:], name=f"{term.name}{{({layer})}}")

        return rewrite(root, rule)


def as_stated(key: Key) -> Key:
    """The key under which the text states the shape of a numbered layer's quantity."""
    found = re.fullmatch(r"(.*\^)\{\((\d+)\)\}", key[0])
    return member_key(symbol(found[1], number(found[2]))) if found else key


def entrywise(terms: list[Term]) -> list[Term]:
    """Beside `\\odot g'(z)`, the unknown function `g` acts on each entry."""
    factors = [arg for part in walk(*terms) if part.op in ("hadamard", "diag") for arg in part.args]
    names = {part.args[2].name for part in find("slope", *factors) if part.args[2].op == "call"}
    counter = symbol("#unit")

    def rule(term: Term) -> Term | None:
        call = term.args[2] if term.op == "slope" else term
        if call.op != "call" or call.name not in names:
            return None
        at = 1 if term.op == "slope" else len(term.args) - 1
        entry = make("entry", rewrite(term.args[at], rule), counter)
        return make(
            "tuple",
            make("each", counter, NOTHING, term.with_args([*term.args[:at], entry, *term.args[at + 1 :]])),
        )

    return [rewrite(term, rule) for term in terms] if names else terms
