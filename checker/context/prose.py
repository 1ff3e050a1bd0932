"""Facts that are stated in words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from checker.context.facts import Facts, Kind, Law, Origin, Shape, key_of
from checker.context.languages import words
from checker.terms.names import is_bold, is_capital, is_word, stem
from checker.terms.term import ONE, TRUE, ZERO, Term, make, mul, sub, symbol

# Each inline formula stands in its sentence as one character of a private-use plane.
_FIRST_MARK = 0xF0000
_MARK = re.compile("[\U000f0000-\U000ffffd]")
_MATRIX_TRAITS = ("symmetric", "definite", "diagonal", "square")
_FAMILY_TRAITS = ("orthonormal", "orthogonal", "unit", "normalised")
_TRAITS = ("positive", "binary", "whole", "random", "constant", "arbitrary")
_GROUP_TRAITS = ("independent", "identical", "not independent")
_KINDS = {"matrix": Kind.MATRIX, "row": Kind.ROW, "column": Kind.COLUMN, "scalar": Kind.SCALAR}


def mark(number: int) -> str:
    return chr(_FIRST_MARK + number)


def without_marks(text: str) -> str:
    return _MARK.sub(" ", text)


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


def learn_from_words(text: str, mentions: Sequence[Mention], facts: Facts) -> None:
    sentence = _Sentence(text, mentions)
    for trait in (*_MATRIX_TRAITS, *_FAMILY_TRAITS, *_TRAITS, *_GROUP_TRAITS):
        for found in words(trait).finditer(text):
            denied = words("negation").search(text[max(0, found.start() - 18) : found.start()])
            for subject, origin in sentence.owners(found, trait):
                stated = "orthonormal" if trait == "orthogonal" and is_capital(subject.name) else trait
                facts.give(
                    key_of(subject), f"not {stated}" if denied and stated[:4] != "not " else stated, origin
                )
                if trait in _MATRIX_TRAITS and key_of(subject) not in facts.shapes and not denied:
                    facts.shapes[key_of(subject)] = Shape(Kind.MATRIX, None, None, origin)
    for word, kind in _KINDS.items():
        for found in words(word).finditer(text):
            _learn_shape(sentence, found, word, kind, facts)
    for word in ("rows", "columns") if words("rows").search(text) or words("columns").search(text) else ():
        for mention in mentions if words(word).search(text) else ():
            facts.by_columns |= {
                stem(subject.name): word == "columns"
                for subject in mention.subjects
                if is_capital(subject.name)
            }
    _learn_moments(sentence, facts)
    for at, mention in sentence.marks:
        if mention.interval and words("within").search(text[max(0, at - 20) : at]):
            for _, owner in next((run for run in reversed(list(sentence.runs())) if run[-1][0] < at), []):
                facts.bounds |= {
                    key_of(subject): (*mention.interval, owner.origin) for subject in owner.subjects
                }


class _Sentence:
    def __init__(self, text: str, mentions: Sequence[Mention]) -> None:
        self.text = text
        self.marks = [
            (found.start(), mentions[ord(found[0]) - _FIRST_MARK]) for found in _MARK.finditer(text)
        ]

    def runs(self) -> Iterator[list[tuple[int, Mention]]]:
        """Formulas that are listed together, as in "A, B and C"."""
        run: list[tuple[int, Mention]] = []
        for at, mention in self.marks:
            if mention.subjects:
                if run and words("conjunction").sub("", self.text[run[-1][0] + 1 : at]).strip(" ,，\n"):
                    yield run
                    run = []
                run.append((at, mention))
        if run:
            yield run

    def owners(self, found: re.Match[str], trait: str) -> list[tuple[Term, Origin]]:
        """The symbols that a word is about: those just after it, or else the subject before it."""
        runs = [
            run
            for run in self.runs()
            if any(_suits(s, trait) for _, mention in run for s in mention.subjects)
        ]
        after = next((run for run in runs if run[0][0] >= found.end()), None)
        before = next((run for run in reversed(runs) if run[-1][0] < found.start()), None)
        ahead = without_marks(self.text[found.end() : after[0][0]]) if after else ""
        behind = self.text[before[-1][0] + 1 : found.start()] if before else ""
        loose = trait in _FAMILY_TRAITS or trait in _GROUP_TRAITS
        breaks = re.search("[,;，；(]", ahead) or any(
            words(w).search(ahead) for w in ("preposition", "conjunction", "copula")
        )
        adjective = (
            len(ahead.split()) <= (0 if trait in _KINDS or trait == "constant" else 3) and len(ahead) < 30
        )
        if after and adjective and not breaks:
            chosen = after
        elif before and len(behind) < 90 and (loose or not words("preposition").search(behind)):
            said = words("copula").search(behind) or not behind.strip() or loose
            chosen = before if said and (loose or trait == "arbitrary" or ";" not in behind) else []
            if trait == "independent" and after and ahead.strip() == "of":
                chosen = before + after
        else:
            chosen = after if after and trait in _FAMILY_TRAITS else []
        if trait == "orthonormal" and before and words("columns").match(self.text[found.end() :].lstrip()):
            chosen = before + chosen
        return [(s, mention.origin) for _, mention in chosen for s in mention.subjects if _suits(s, trait)]

    def value_after(self, found: re.Match[str]) -> Term | None:
        following = next(((at, mention) for at, mention in self.marks if at >= found.end()), None)
        if following is None or words("copula").sub("", self.text[found.end() : following[0]]).strip():
            return None
        return following[1].value


def _suits(subject: Term, trait: str) -> bool:
    if is_word(subject.name):
        return False
    if trait in _MATRIX_TRAITS or trait == "matrix":
        return is_capital(subject.name)
    if trait in ("orthonormal", "orthogonal"):
        return is_capital(subject.name) or bool(subject.args)
    return trait not in ("column", "row") or subject.name not in "ijklmnd" or is_bold(subject.name)


def _learn_shape(sentence: _Sentence, found: re.Match[str], word: str, kind: Kind, facts: Facts) -> None:
    near = [
        mention
        for at, mention in sentence.marks
        if 0 < found.start() - at < 32 and (mention.sizes or mention.value)
    ]
    sizes: tuple[Term | None, Term | None] = (None, None)
    if near and near[-1].sizes and kind is not Kind.SCALAR:
        sizes = near[-1].sizes
    for subject, origin in sentence.owners(found, word):
        known = facts.shapes.get(key_of(subject))
        if sizes[0] or not known or known.origin.age < origin.age and known.kind is not kind:
            facts.state_shape(
                subject, shape_of(*sizes, origin) if sizes[0] else Shape(kind, None, None, origin)
            )


def shape_of(rows: Term | None, columns: Term | None, origin: Origin) -> Shape:
    kind = Kind.COLUMN if columns in (None, ONE) else Kind.ROW if rows is ONE else Kind.MATRIX
    return Shape(Kind.SCALAR if rows is ONE and kind is Kind.COLUMN else kind, rows, columns, origin)


def _learn_moments(sentence: _Sentence, facts: Facts) -> None:
    moments: dict[str, Term] = {}
    first = len(sentence.text)
    for moment, value, implied in (
        ("mean", ZERO, "zero mean"),
        ("variance", ONE, "unit variance"),
        ("correlation", None, ""),
    ):
        for found in words(moment).finditer(sentence.text):
            if stated := sentence.value_after(found):
                moments[moment], first = stated, min(first, found.start())
        if value and (said := words(implied).search(sentence.text)):
            moments[moment], first = value, min(first, said.start())
    owners = (
        next((run for run in reversed(list(sentence.runs())) if run[-1][0] < first), []) if moments else []
    )
    subjects = [(subject, mention.origin) for _, mention in owners for subject in mention.subjects]
    correlation = moments.pop("correlation", None)
    for subject, origin in subjects if moments else ():
        if all(subject.name not in moment.free for moment in moments.values()):
            facts.laws[subject.name] = Law(subject, origin, moments.get("mean"), moments.get("variance"))
            facts.give(key_of(subject), "random", origin)
    if correlation and correlation.op == "symbol" and len(subjects) == 2:
        for subject, origin in subjects:
            facts.give(key_of(subject), "not independent", origin)
        facts.name(correlation, _correlation(subjects[0][0], subjects[1][0]), subjects[0][1])


def _correlation(one: Term, other: Term) -> Term:
    def covariance(*pair: Term) -> Term:
        names = (symbol(one.name), symbol(other.name))
        return make(
            "expect", mul(*(sub(term, make("expect", term, TRUE, *names)) for term in pair)), TRUE, *names
        )

    return make(
        "div",
        covariance(one, other),
        make("apply", mul(covariance(one, one), covariance(other, other)), name="sqrt"),
    )
