"""A document as displays, the sentences between them, and the marks of its structure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from checker.context.languages import MARK, words
from checker.documents.model import (
    Block,
    Closing,
    Declaration,
    Formula,
    Heading,
    Included,
    Opening,
    Prose,
    Reference,
)

_SENTENCE_END = re.compile(r"(?<!\b[a-zA-Z])(?<!\be\.g)(?<!\bi\.e)(?<!Eq)[.!?]\s+|[。！？]|\n\s*\n")
# Each inline formula stands in its sentence as one character of a private-use plane.
FIRST_MARK = 0xF0000
MARKS = re.compile(MARK)
_FORMULAS_A_SENTENCE = 1000


def mark(number: int) -> str:
    return chr(FIRST_MARK + number)


def without_marks(text: str) -> str:
    return MARKS.sub(" ", text)


@dataclass(eq=False)
class Sentence:
    """Its formulas stand in the text as marks."""

    text: str = ""
    formulas: list[Formula] = field(default_factory=list)
    cites: list[str] = field(default_factory=list)
    # It has its full stop, so a display after it is no part of it.
    is_closed: bool = False

    @property
    def opening(self) -> str:
        return self.text.lstrip(" ,，\r\n")

    def says(self, meaning: str) -> bool:
        return words(meaning).search(self.text) is not None

    def opens_with(self, meaning: str) -> bool:
        return words(meaning).match(self.opening) is not None

    @property
    def explains_display(self) -> bool:
        """A "where ..." clause, which belongs before the display that it follows."""
        is_new = self.opening[:1].isupper() and not self.opening.startswith(("Here", "Where"))
        return self.opens_with("where") and not is_new

    @property
    def qualifies_display(self) -> bool:
        """A condition, as in "... for all x", that goes on from the display before it."""
        return self.opening[:1].islower() and self.opens_with("provided")

    @cached_property
    def is_hypothetical(self) -> bool:
        found = words("hypothesis").search(self.text)
        return found is not None and not self.says("lasting") and not self.explains_display

    def after(self, meaning: str) -> list[Formula]:
        """The formulas that follow a cue, such as a denial."""
        found = words(meaning).search(self.text)
        rest = self.text[found.end() :] if found else ""
        return [self.formulas[ord(one) - FIRST_MARK] for one in MARKS.findall(rest)]


Passage = Sentence | Formula | Heading | Declaration | Opening | Closing | Included


def passages(blocks: Sequence[Block]) -> Iterator[Passage]:
    sentence = Sentence()
    for block in blocks:
        if isinstance(block, Prose):
            text, start = without_marks(block.text), 0
            for end in _SENTENCE_END.finditer(text):
                sentence.text += text[start : end.start()]
                sentence.is_closed = bool(end[0].strip())
                yield from _clauses(sentence)
                sentence, start = Sentence(), end.end()
            sentence.text += text[start:]
        elif isinstance(block, Reference):
            sentence.text += "(…)"
            sentence.cites.append(block.target)
        elif (
            isinstance(block, Formula) and not block.display and len(sentence.formulas) < _FORMULAS_A_SENTENCE
        ):
            sentence.text += mark(len(sentence.formulas))
            sentence.formulas.append(block)
        else:
            yield from _clauses(sentence)
            sentence = Sentence()
            yield block
    yield from _clauses(sentence)


def _clauses(sentence: Sentence) -> Iterator[Sentence]:
    """In "if ..., but in general ...", the second half is free of the condition."""
    condition = words("hypothesis").search(sentence.text)
    turn = condition and words("contrast").search(sentence.text, condition.end())
    if not turn:
        yield from [sentence] * bool(sentence.text.strip())
        return
    count = len(MARKS.findall(sentence.text, 0, turn.start()))
    yield Sentence(sentence.text[: turn.start()], sentence.formulas[:count], sentence.cites, True)
    rest = MARKS.sub(lambda found: chr(ord(found[0]) - count), sentence.text[turn.start() :])
    yield Sentence(rest, sentence.formulas[count:], sentence.cites, sentence.is_closed)
