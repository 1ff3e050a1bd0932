"""The formulas of a sentence, and which of them a word is about."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from checker.binder.passages import FIRST_MARK, MARKS, without_marks
from checker.context.facts import Origin
from checker.context.languages import words
from checker.terms.names import is_word
from checker.terms.term import Term


@dataclass(frozen=True)
class Mention:
    """An inline formula, as its sentence sees it."""

    origin: Origin
    # The symbols that it introduces: those of `x, y`, of `x_1, \dots, x_n` or of `x \in S`.
    subjects: tuple[Term, ...] = ()
    # Its first side.
    value: Term | None = None
    # The two sizes of `n \times p`.
    sizes: tuple[Term, Term] | None = None
    # The ends of `[0, 1]`.
    interval: tuple[Fraction, Fraction] | None = None
    # Its first relation sign, if it has one.
    relation: str = ""


# Formulas that are listed together, as in "A, B and C", each with its place in the sentence.
Run = list[tuple[int, Mention]]
Owners = list[tuple[Term, Origin]]


def subjects_in(run: Run) -> Owners:
    return [(subject, mention.origin) for _, mention in run for subject in mention.subjects]


class Mentions:
    def __init__(self, text: str, mentions: Sequence[Mention]) -> None:
        self.text = text
        self.marks = [(found.start(), mentions[ord(found[0]) - FIRST_MARK]) for found in MARKS.finditer(text)]
        self.runs = list(self._runs())

    def _runs(self) -> Iterator[Run]:
        run: Run = []
        for at, mention in self.marks:
            if mention.subjects:
                if run and words("conjunction").sub("", self.text[run[-1][0] + 1 : at]).strip(" ,，\n"):
                    yield run
                    run = []
                run.append((at, mention))
        if run:
            yield run

    def run_before(self, at: int) -> Run:
        return next((run for run in reversed(self.runs) if run[-1][0] < at), [])

    def run_after(self, at: int) -> Run:
        return next((run for run in self.runs if run[0][0] >= at), [])

    def owners(
        self, found: re.Match[str], suits: Callable[[Term], bool], reach: int = 3, loose: bool = False
    ) -> Owners:
        """The symbols that a word is about: those up to `reach` words after it, or else the subject before.

        `loose`: no verb need join that subject to the word.
        """

        def fitting(run: Run) -> Owners:
            return [pair for pair in subjects_in(run) if not is_word(pair[0].name) and suits(pair[0])]

        runs = [run for run in self.runs if fitting(run)]
        after = next((run for run in runs if run[0][0] >= found.end()), None)
        before = next((run for run in reversed(runs) if run[-1][0] < found.start()), None)
        ahead = without_marks(self.text[found.end() : after[0][0]]) if after else ""
        behind = self.text[before[-1][0] + 1 : found.start()] if before else ""
        breaks: object = re.search("[,;，；(]", ahead) or any(
            words(meaning).search(ahead) for meaning in ("preposition", "conjunction", "copula")
        )
        if ahead.startswith(",") and not words("copula").search(behind):
            # A list of adjectives, as in "symmetric, idempotent matrices A and B".
            breaks = re.search("[;(]", ahead) or len(ahead.split()) < 3 or words("preposition").search(ahead)
        if after and len(ahead.split()) <= reach and len(ahead) < 30 and not breaks:
            return fitting(after)
        if before and words("made from").search(self.text[: before[0][0]][-24:]):
            return []
        if before and len(behind) < 90 and (loose or not words("preposition").search(behind)):
            said = loose or ";" not in behind and (words("copula").search(behind) or not behind.strip())
            return fitting(before + (after if after and loose and ahead.strip() == "of" else [])) * bool(said)
        return []

    def value_after(self, found: re.Match[str]) -> Term | None:
        following = next(((at, mention) for at, mention in self.marks if at >= found.end()), None)
        if following is None or words("copula").sub("", self.text[found.end() : following[0]]).strip():
            return None
        return following[1].value

    @property
    def spelled(self) -> str:
        """The sentence with its formulas written out."""
        texts = iter(mention.origin.text for _, mention in self.marks)
        return MARKS.sub(lambda _: " ".join(next(texts).split()), self.text)
