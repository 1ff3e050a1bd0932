"""A document as displays and the sentences between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from checker.context.languages import words
from checker.context.prose import mark, without_marks
from checker.documents.model import Block, Declaration, Formula, Heading, Prose, Reference

_SENTENCE_END = re.compile(r"(?<!\b[a-zA-Z])(?<!\be\.g)(?<!\bi\.e)(?<!Eq)[.!?]\s+|[。！？]|\n\s*\n")


@dataclass
class Sentence:
    """Its formulas stand in the text as marks."""

    text: str = ""
    formulas: list[Formula] = field(default_factory=list)
    # It has its full stop, so a display after it is no part of it.
    is_closed: bool = False

    @property
    def explains_display(self) -> bool:
        """A "where ..." clause, which belongs before the display that it follows."""
        return words("where").match(self.text.lstrip(" ,，\r\n")) is not None


Passage = Sentence | Formula | Heading | Declaration


def passages(blocks: Sequence[Block]) -> Iterator[Passage]:
    sentence = Sentence()
    for block in blocks:
        if isinstance(block, Prose):
            first, *others = _SENTENCE_END.split(without_marks(block.text))
            ends = _SENTENCE_END.finditer(without_marks(block.text))
            sentence.text += first
            for text in others:
                sentence.is_closed = bool(next(ends)[0].strip())
                if sentence.text.strip():
                    yield sentence
                sentence = Sentence(text)
        elif isinstance(block, Formula) and not block.display and len(sentence.formulas) < 1000:
            sentence.text += mark(len(sentence.formulas))
            sentence.formulas.append(block)
        elif isinstance(block, Reference):
            sentence.text += f"({block.target})"
        elif isinstance(block, Formula | Heading | Declaration):
            if sentence.text.strip():
                yield sentence
            sentence = Sentence()
            yield block
    if sentence.text.strip():
        yield sentence
