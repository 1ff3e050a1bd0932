"""How the notes have used each symbol, up to the end of the section in hand."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import NamedTuple

from checker.defects.entries import Entry
from checker.defects.model import Strength
from checker.defects.scopes import Use, is_label
from checker.syntax.tree import Node, outline, split

INDEXED = "."


class Form(NamedTuple):
    """A symbol with its label, if it has one, and with its indices left blank."""

    name: str
    below: str = ""
    above: str = ""


def form_of(node: Node) -> Form:
    below = ""
    if node.sub:
        inner = node.sub.children
        below = outline(inner) if not inner or inner[0].kind == "word" or is_label(node.sub) else INDEXED
    above = node.sup.children if node.sup else ()
    return Form(node.text, below, INDEXED if above and above[0].is_("group", "(", "[") else "")


def arguments_of(bracket: Node) -> list[Sequence[Node]]:
    return split(bracket.children, "separator")


@dataclass
class Census:
    forms: Counter[Form] = field(default_factory=Counter)
    names: Counter[str] = field(default_factory=Counter)
    # Each symbol with its scripts as they are written.
    spellings: Counter[str] = field(default_factory=Counter)
    # How often each function has each letter in its bracket.
    arguments: Counter[tuple[str, str]] = field(default_factory=Counter)
    # The uses of each form in the section in hand.
    local: dict[Form, list[tuple[Entry, Use]]] = field(default_factory=dict)
    # How often the section in hand gives each letter each index.
    indices: Counter[tuple[str, str]] = field(default_factory=Counter)
    # How often it has each letter with no index inside a sum or a product.
    summed: Counter[str] = field(default_factory=Counter)
    # The letters that an equation gives a value, or that are written as functions.
    tied: set[str] = field(default_factory=set)

    def add(self, section: Sequence[Entry]) -> None:
        self.local, self.indices, self.summed = {}, Counter(), Counter()
        for entry in section:
            for statement, right in entry.equalities():
                for name, value in permutations((statement.sides[0], right)):
                    if len(name.nodes) == 1 and entry.scopes[value].uses:
                        self.tied.add(name.nodes[0].text)
            for side, scopes in entry.scopes.items():
                if not side.nodes:
                    # Nothing is known of a letter that was not read, but that it is there.
                    unread = [glyph.text for glyph in entry.glyphs[side] if glyph.kind == "letter"]
                    self.names.update(unread)
                for use in scopes.uses:
                    self._add(entry, use)

    def _add(self, entry: Entry, use: Use) -> None:
        node, form = use.node, form_of(use.node)
        self.forms[form] += 1
        self.names[node.text] += 1
        if use.bracket and len(use.bracket.children) == 1:
            self.tied.add(node.text)
        self.local.setdefault(form, []).append((entry, use))
        if not node.bare:
            self.spellings[outline([node])] += 1
        for argument in use.bracket.children if use.bracket else ():
            if argument.kind == "symbol" and argument.bare:
                self.arguments[node.text, argument.text] += 1
        if form == Form(node.text) and any(binder.kind in ("sum", "product") for binder in use.binders):
            self.summed[node.text] += 1
        if use.role == "index" and use.host:
            self.indices[use.host.text, use.name] += 1

    def unless_tied(self, stranger: Node) -> Strength:
        """A letter in the place of a variable may be a function of that variable."""
        return "likely" if stranger.text in self.tied else "strong"

    def is_indexed_by(self, name: str, index: str) -> bool:
        """Whether the section gives a letter this index twice as often as it leaves it bare."""
        return self.indices[name, index] >= 2 * max(1, len(self.local.get(Form(name), ())))
