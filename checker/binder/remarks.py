"""The words beside a row, such as "since `A` is symmetric", read as a sentence."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from itertools import groupby

from checker.binder import statements
from checker.binder.excerpts import Excerpt
from checker.binder.mentions import Mentions
from checker.binder.passages import mark, without_marks
from checker.binder.prose import learn_from_words
from checker.context.facts import Facts, Origin
from checker.context.languages import words
from checker.documents.model import Formula
from checker.meaning.reading.reader import Reader
from checker.steps.model import Link, Side, Statement
from checker.steps.rows import is_space, rows_of
from checker.syntax.lexemes import Lexeme, embedded, scan

# The tables of `Facts` that words can change.
_SAID_IN_WORDS = ("shapes", "bounds", "laws", "independences", "unread", "by_columns")


@dataclass
class Remark:
    """Its formulas stand in the text as marks."""

    formula: Formula
    text: str = ""
    formulas: list[list[Lexeme]] = field(default_factory=list)

    @property
    def lasts(self) -> bool:
        """ "Where" and "since" state a fact. Any other remark may be a condition on its own chain."""
        return words("where").match(self.text.lstrip(" (")) is not None

    def add_formula(self, lexemes: Sequence[Lexeme]) -> None:
        self.text += mark(len(self.formulas))
        self.formulas.append(list(lexemes))

    def add_words(self, lexeme: Lexeme) -> None:
        prose = "".join(token.text for token in lexeme.inner) or lexeme.text
        first, *rest = without_marks(prose).replace("\\(", "$").replace("\\)", "$").split("$")[::2]
        self.text += f" {first.strip()} "
        for formula, after in zip(embedded(lexeme.inner), rest, strict=False):
            self.add_formula(formula)
            self.text += f" {after.strip()} "

    def learn(self, reader: Reader) -> None:
        mentions = []
        for side in (Side(self.formula, lexemes) for lexemes in self.formulas):
            place = self.formula.source.place(side.start) if side.lexemes else None
            origin = Origin(side.text, place, reader.facts.section, inline=True)
            mentions.append(statements.mention_of([Statement([side])], reader, origin))
        learn_from_words(Mentions(" ".join(self.text.split()), mentions), reader.facts)


def remarks_of(excerpt: Excerpt) -> dict[Link, Remark]:
    """By the last link of its row or, for a line of words between the rows, the next."""
    chains = [one for one in excerpt.statements if one.links and not one.aside]
    links = sorted((link for one in chains for link in one.links), key=lambda link: link.sign.start)
    if not any(link.reason for link in links) and "\\text" not in excerpt.text:
        return {}
    taken = {lexeme for one in chains for side in one.sides for lexeme in side.lexemes}
    taken |= {link.sign for link in links}
    remarks = {}
    for row in rows_of(scan(excerpt.formula.tokens()).lexemes):
        last = max((at for at, lexeme in enumerate(row) if lexeme in taken), default=-1)
        rest = [one for one in row[last + 1 :] if not is_space(one) and one.kind != "label"]
        remark = _read(excerpt.formula, rest)
        if remark.formulas and without_marks(remark.text).strip():
            before = [link for link in links if link.sign.start < rest[0].start]
            for link in before[-1:] if last >= 0 else links[len(before) :][:1]:
                remarks[link] = remark
    return remarks


def _read(formula: Formula, lexemes: list[Lexeme]) -> Remark:
    lexemes = lexemes[1:] if lexemes and lexemes[0].text in ",." else lexemes
    if lexemes and lexemes[0].text in "([" and lexemes[-1].text in ")]":
        lexemes = lexemes[1:-1]
    remark = Remark(formula)
    for are_words, run in groupby(lexemes, lambda lexeme: lexeme.kind in ("text", "word")):
        if are_words:
            for lexeme in run:
                remark.add_words(lexeme)
        else:
            remark.add_formula(list(run))
    return remark


@contextmanager
def supposing(facts: Facts) -> Iterator[None]:
    """What words add to the facts inside it is taken back."""
    kept = {table: copy(getattr(facts, table)) for table in _SAID_IN_WORDS}
    kept["traits"] = {key: dict(traits) for key, traits in facts.traits.items()}
    try:
        yield
    finally:
        for table, value in kept.items():
            setattr(facts, table, value)
