"""What one sentence or one `stepcheck:` comment adds to the facts, without any check."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from checker.binder import statements
from checker.binder.conventions import learn_conventions
from checker.binder.excerpts import Excerpt
from checker.binder.mentions import Mention, Mentions
from checker.binder.occasions import is_name
from checker.binder.passages import mark
from checker.binder.prose import learn_from_words
from checker.context.facts import Facts, Origin, Role, Standing
from checker.context.languages import words
from checker.context.usage import Usage
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.reading.reader import Reader

EQUALS = ("=", ":=", "=:")
# The comments that say what to do with the next display.
ORDERS = ("ignore", "expect wrong")
_CHECKED = (*EQUALS, "approx", "propto")


def equalities(excerpt: Excerpt) -> int:
    """The most that any one chain of the formula has."""
    chains = (one for one in excerpt.statements if not one.aside)
    return max((sum(link.relation in _CHECKED for link in one.links) for one in chains), default=0)


def takes_its_turn(excerpt: Excerpt) -> bool:
    """An inline equation is checked, and so is learnt after its sentence. So is one that withdraws it."""
    if any(len(one.links) > 1 and all(map(is_name, one.sides[:-1])) for one in excerpt.statements):
        # `p = q = 1` gives several symbols one value.
        return False
    return bool(equalities(excerpt)) or any(
        link.relation == "!=" for one in excerpt.statements for link in one.links
    )


def origin_of(excerpt: Excerpt, facts: Facts) -> Origin:
    return Origin(excerpt.text, excerpt.place, facts.section, inline=not excerpt.formula.display)


def mentions_of(
    text: str, excerpts: Sequence[Excerpt], usage: Usage, facts: Facts, origin: Origin | None = None
) -> Mentions:
    found = [
        statements.mention_of(
            one.statements, Reader(usage, one.usage, facts), origin or origin_of(one, facts)
        )
        for one in excerpts
    ]
    return Mentions(text, found)


def learn_sentence(
    mentions: Mentions,
    excerpts: Sequence[Excerpt],
    held_back: Collection[Excerpt],
    usage: Usage,
    facts: Facts,
) -> None:
    """Everything but the formulas that are held back, to be checked or because the text denies them."""
    learn_conventions(mentions.spelled, facts)
    for excerpt, (_, mention) in zip(excerpts, mentions.marks, strict=True):
        for statement in excerpt.statements if excerpt not in held_back else ():
            if statement.links:
                statements.learn_statement(statement, Reader(usage, excerpt.usage, facts), mention.origin)
    learn_from_words(_with_noise_named(mentions, excerpts, usage, facts), facts)


def _with_noise_named(
    sentence: Mentions, excerpts: Sequence[Excerpt], usage: Usage, facts: Facts
) -> Mentions:
    """The noise, where no symbol stands beside the word, is the last term of the model just written."""
    found = words("the noise").search(sentence.text)
    if not found:
        return sentence
    known = [one for group in facts.definitions.values() for one in group if one.role is Role.MODEL]
    models = [(one.versions[0].written, one.origin) for one in known if facts.distance(one.origin) <= 1]
    for excerpt, (at, mention) in zip(excerpts, sentence.marks, strict=True):
        if at < found.start() and mention.relation == "=":
            with suppress(Unreadable):
                right = Reader(usage, excerpt.usage, facts).expression(excerpt.statements[0].sides[-1].nodes)
                models += [(right, mention.origin)] if right.op == "add" else []
    if not models or (noise := models[-1][0].args[-1]).op != "symbol":
        return sentence
    mentions = [*(mention for _, mention in sentence.marks), Mention(models[-1][1], (noise,), noise)]
    text = f"{sentence.text[: found.end()]} {mark(len(mentions) - 1)}{sentence.text[found.end() :]}"
    return Mentions(text, mentions)


def learn_definitions(excerpt: Excerpt, usage: Usage, facts: Facts, only_new: bool = True) -> None:
    """The names that a formula defines, leaving its claims to be checked in their turn."""
    reader = Reader(usage, excerpt.usage, facts)
    for statement in excerpt.statements:
        if statement.links and statements.defines_name(statement, reader, only_new):
            first = replace(statement, sides=statement.sides[:2], links=statement.links[:1])
            origin = statements.origin_of(statement, facts)
            if not only_new and statements.restates(statement, reader):
                origin = replace(origin, standing=Standing.UNVERIFIED)
            statements.learn_statement(first, reader, origin)


def parts_of_declaration(excerpt: Excerpt) -> tuple[str, list[Excerpt]]:
    """A comment is one formula, or a sentence with formulas between dollar signs."""
    formula, text = excerpt.formula, excerpt.text
    spans = [found.span(1) for found in re.finditer(r"\$([^$]+)\$", text)]
    marks = iter(range(len(spans)))
    parts = [
        Excerpt(replace(formula, start=formula.start + low, end=formula.start + high)) for low, high in spans
    ]
    return re.sub(r"\$[^$]+\$", lambda _: mark(next(marks)), text), parts


def learn_declaration(excerpt: Excerpt, usage: Usage, facts: Facts) -> Origin | None:
    """None if it states nothing that is understood."""
    origin = Origin(excerpt.text.strip(), excerpt.place, facts.section, declared=True)
    sentence, parts = parts_of_declaration(excerpt)
    understood = False
    for part in parts or [excerpt]:
        reader = Reader(usage, part.usage, facts)
        results = [statements.learn_statement(one, reader, origin) for one in part.statements if one.links]
        understood |= bool(results) and all(results)
    if parts:
        learn_from_words(mentions_of(sentence, parts, usage, facts, origin), facts)
    stated = [
        *(known for traits in facts.traits.values() for known in traits.values()),
        *(shape.origin for shape in facts.shapes.values()),
        *(law.origin for law in facts.laws.values()),
    ]
    return origin if understood or origin in stated else None
