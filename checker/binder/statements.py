"""Statements that are taken on trust: those in prose, beside a row, or in a `stepcheck:` comment."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from checker.binder.mentions import Mention
from checker.context.facts import Earlier, Facts, Origin, Version, Written
from checker.meaning import domains, learning
from checker.meaning.laws import learn_law
from checker.meaning.matching import definitions_for
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.reading.numerals import constant
from checker.meaning.reading.reader import Reader
from checker.meaning.reading.subjects import subjects_of
from checker.steps.model import Statement
from checker.syntax.tree import split
from checker.terms.term import Term

_COMPARISONS = ("<", "<=", ">", ">=", "!=")


def origin_of(statement: Statement, facts: Facts) -> Origin:
    sides = [side for side in statement.sides if side.lexemes]
    if not sides:
        return Origin("", None, facts.section)
    formula = sides[0].formula
    text = formula.source.text[sides[0].start : sides[-1].end]
    return Origin(text, formula.source.place(sides[0].start), facts.section, inline=not formula.display)


def _read(reader: Reader, statement: Statement) -> list[Term | None]:
    terms: list[Term | None] = []
    for side in statement.sides:
        try:
            terms.append(reader.expression(side.nodes))
        except Unreadable:
            terms.append(None)
    return terms


def learn_relations(
    statement: Statement, reader: Reader, origin: Origin, claims: Collection[int] = ()
) -> bool:
    """Learn from each link but the equalities and the `claims`. False if none said anything."""
    learnt = False
    for at, link in enumerate(statement.links):
        left, right = statement.sides[at].nodes, statement.sides[at + 1].nodes
        if not left or not right or at in claims:
            continue
        with suppress(Unreadable):
            if link.relation == "in":
                subjects = subjects_of(reader, left) or subjects_of(reader, statement.sides[0].nodes)
                learnt |= domains.learn_membership(reader, subjects, right, origin)
            elif link.relation == "sim":
                learnt |= learn_law(reader, left, right, origin)
                if "iid" in link.reason.replace(".", ""):
                    for subject in subjects_of(reader, left):
                        for trait in ("independent", "identical"):
                            reader.facts.give((subject.name, len(subject.args)), trait, origin)
            elif link.relation == "<-":
                reader.facts.forget(reader.expression(left), only_values=True)
            elif link.relation == "perp":
                learnt |= learning.learn_perpendicular(reader, left, right, origin)
            elif link.relation in _COMPARISONS:
                for one in subjects_of(reader, left) or [reader.expression(left)]:
                    for other in subjects_of(reader, right) or [reader.expression(right)]:
                        domains.learn_comparison(one, link.relation, other, reader.facts, origin)
                        _note_constraint(one, other, reader.facts, origin)
                        learnt = True
    return learnt


def _note_constraint(one: Term, other: Term, facts: Facts, origin: Origin) -> None:
    """Values are not drawn to meet `2x + 4y \\ge 10`, so its symbols are less free than they seem."""
    for total, limit in ((one, other), (other, one)):
        if total.op == "add" and not limit.free:
            facts.unread |= dict.fromkeys(sorted(total.free), origin)


def learn_statement(statement: Statement, reader: Reader, origin: Origin) -> bool:
    """False if it said nothing that is understood."""
    learnt, facts = learn_relations(statement, reader, origin), reader.facts
    count = next(
        (at for at, link in enumerate(statement.links) if link.relation not in ("=", ":=", "=:")),
        len(statement.links),
    )
    if not count:
        return learnt
    left, *rights = _read(reader, statement)[: count + 1]
    versions = [Version(term, term) for term in rights if term]
    if left is None or not versions:
        return learnt
    last = versions[-1]
    if (
        not learning.head_of(left)
        and last.written.op == "symbol"
        and not learning.is_defined(last.written, facts)
        and left.op not in ("expect", "derivative")
    ) and (last.written.name not in left.free and statement.links[0].relation != "=" or not left.free):
        learning.learn_equality(last, [Version(left, left)], facts, origin)
        return True
    learning.learn_equality(Version(left, left), versions, facts, origin)
    for name in versions[:-1] if left.op == "symbol" else ():
        if name.written.op == "symbol" and not last.written.free:
            learning.learn_equality(name, [last], facts, origin)
    if not learning.head_of(left) or left.op == "symbol" and left.name in last.written.free:
        for version in versions:
            learning.learn_equation(
                Version(left, left),
                version,
                facts,
                origin,
                stationary="derivative" in left.ops,
            )
    return True


def defines_name(statement: Statement, reader: Reader, only_new: bool) -> bool:
    left = _read(reader, statement)[0]
    found = learning.head_of(left) if left and statement.links[0].relation in ("=", ":=") else None
    if found is None or found[0].op == "probability" and only_new:
        return False
    return not only_new or not learning.is_defined(found[0], reader.facts)


def restates(statement: Statement, reader: Reader) -> bool:
    """Whether its own section has defined its left side already, so that it is a claim."""
    left, facts = _read(reader, statement)[0], reader.facts
    known = definitions_for(left, facts) if left else ()
    return any(one.origin.section == facts.section and not one.is_value for one, _ in known)


def as_earlier(statement: Statement, reader: Reader, origin: Origin) -> Earlier | None:
    """The two ends of a chain of equalities."""
    terms = _read(reader, statement)
    first, last = terms[0], terms[-1]
    if not (first and last and statement.links) or any(
        link.relation not in ("=", ":=") for link in statement.links
    ):
        return None
    left, right = statement.sides[0], statement.sides[-1]
    return Earlier(Written(left, Version(first, first)), Written(right, Version(last, last)), origin)


def mention_of(statements: Sequence[Statement], reader: Reader, origin: Origin) -> Mention:
    nodes = statements[0].sides[0].nodes if statements else ()
    if not nodes:
        return Mention(origin)
    value, sizes = None, None
    relation = statements[0].links[0].relation if statements[0].links else ""
    with suppress(Unreadable):
        if len(parts := split(nodes, "operator", "times")) == 2:
            sizes = (reader.expression(parts[0]), reader.expression(parts[1]))
        else:
            value = reader.expression(nodes)
    ends = [constant(end) for end in value.args] if value and value.op == "tuple" else []
    interval = (
        (ends[0], ends[1])
        if len(ends) == 2 and ends[0] is not None and ends[1] is not None and ends[0] < ends[1]
        else None
    )
    return Mention(origin, subjects_of(reader, nodes), value, sizes, interval, relation)
