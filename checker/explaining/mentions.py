"""What the text has said about the symbol at one place."""

from collections.abc import Iterable
from contextlib import suppress

from checker.binder.entries import Fact as Known
from checker.binder.excerpts import Excerpt
from checker.context.facts import Definition, Kind, Role, Shape
from checker.documents.model import Formula
from checker.engine.live import LiveExamination
from checker.explaining.model import Fact, Mention
from checker.explaining.notation import bracketed, shown_name
from checker.findings import Place
from checker.meaning.reading import symbols
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.reading.reader import Reader
from checker.properties import PROPERTIES
from checker.syntax.tree import Node, descend

# The tables that say something of a symbol, in the order in which they count as introducing it.
_TABLES = ("definitions", "shapes", "laws", "bounds", "traits", "restrictions", "independences", "kinds")
_SAID_BY_THE_BOUND = ("above low", "below high")


def mention_at(examination: LiveExamination, formula: Formula, offset: int) -> Mention | None:
    excerpt = examination.excerpt(formula)
    here = (node for node in _symbols(excerpt) if node.start <= offset - formula.start < _core_end(node))
    if (node := next(here, None)) is None:
        return None
    known = examination.known_after.get(excerpt, examination.environment).slice(excerpt.families)
    name = node.text
    with suppress(Unreadable):
        reader = Reader(examination.census.slice(known.families)[0], excerpt.usage, known.facts())
        name = symbols.named(reader, node)[0].name or name
    about = [fact for fact, _ in known.known if fact.table in _TABLES and _is_about(fact, name)]
    about.sort(key=lambda fact: _TABLES.index(fact.table))
    has_shape = any(fact.table == "shapes" for fact in about)
    facts = [
        Fact(_described(fact), _place(examination, fact))
        for fact in about
        if not (has_shape and fact.table == "kinds")
    ]
    places = (fact.place for fact in facts if fact.place)
    return Mention(
        shown_name(name),
        (formula.start + node.start, formula.start + _core_end(node)),
        tuple(dict.fromkeys(facts)),
        next(places, None) or _first_use(examination, node.text),
    )


def _symbols(excerpt: Excerpt) -> Iterable[Node]:
    nodes = (node for statement in excerpt.statements for side in statement.sides for node in side.nodes)
    return (node for node in descend(nodes) if node.kind in ("symbol", "word"))


def _core_end(node: Node) -> int:
    return node.core_end or node.end


def _is_about(fact: Known, name: str) -> bool:
    """A result about a compound expression that holds the symbol is no fact about the symbol."""
    is_compound = isinstance(fact.value, Definition) and fact.value.head.op not in ("symbol", "call")
    return name in fact.about and not is_compound and _trait(fact) not in _SAID_BY_THE_BOUND


def _trait(fact: Known) -> str:
    return fact.key[1] if fact.table == "traits" else ""  # type: ignore[index]


def _place(examination: LiveExamination, fact: Known) -> Place | None:
    place = fact.origin.place if fact.origin else None
    return place and (place if place.path and place.path[0] != "#" else examination.atlas.in_document(place))


def _first_use(examination: LiveExamination, name: str) -> Place | None:
    uses = (
        formula.source.place(formula.start + node.start)
        for formula in examination.formulas
        for node in _symbols(examination.excerpt(formula))
        if node.text == name
    )
    return next(uses, None)


def _described(fact: Known) -> str:
    match fact.value:
        case Definition(head=head, versions=versions, role=role):
            verb = "defined as" if role is Role.DEFINITION else f"a {role}:"
            return f"{verb} {bracketed(head)} = {bracketed(versions[0].written)}"
        case Shape(kind=Kind.MATRIX, rows=rows, columns=columns) if rows and columns:
            return f"a matrix, {bracketed(rows)} by {bracketed(columns)}"
        case Shape(kind=Kind.COLUMN, rows=size) | Shape(kind=Kind.ROW, columns=size) if size:
            return f"a {fact.value.kind} of length {bracketed(size)}"
        case Shape(kind=kind):
            return f"a {kind}"
        case Kind():
            return f"read as a {fact.value}"
    if fact.table == "traits":
        trait = _trait(fact)
        return PROPERTIES[trait].described or trait if trait in PROPERTIES else trait
    return " ".join(fact.origin.text.split()) if fact.origin else fact.table
