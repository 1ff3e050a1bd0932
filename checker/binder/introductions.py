"""The symbols that a sentence introduces afresh, so that what was assumed of them ends."""

import re

from checker.binder.mentions import Mentions, Run, subjects_in
from checker.binder.passages import without_marks
from checker.context.languages import words
from checker.properties import PROPERTIES

_NUMBER_SET = re.compile(r"\\in\s*\\(?:math(?:bb|bf)\s*\{?)?\s*[RCZNQ]|∈\s*[ℝℂℤℕ]")
_NOUNS = ("matrix", "row", "column", "scalar")


def introduced(mentions: Mentions) -> tuple[set[str], set[str]]:
    """The names that range over their whole domain again, and those that stand for a new symbol."""
    freed: set[str] = set()
    new: set[str] = set()
    text = mentions.text
    for run in mentions.runs:
        names = {subject.name for subject, _ in subjects_in(run)}
        plain = {subject.name for subject, _ in subjects_in(run) if not subject.args}
        before, after = text[max(0, run[0][0] - 48) : run[0][0]], without_marks(text[run[-1][0] + 1 :][:80])
        relations = {mention.relation for _, mention in run}
        if words("anew").search(before) and words("described as").match(text, run[-1][0] + 1):
            new |= names if "=" not in relations else set()
        elif (between := _since(before, "for any")) is not None and "=" not in relations:
            freed |= plain
            new |= plain if _describes(between) or _has_number_set(run) else set()
        elif (between := _since(before, "introduces")) is not None and "=" not in relations:
            freed |= plain if relations - {""} else set()
            is_described = _is_indefinite(between) or _is_indefinite(words("copula").sub("", after, 1))
            new |= names if is_described or _has_number_set(run) or "sim" in relations else set()
        elif words("renames").search(text) and words("renames").search(f"now {after[:20]}"):
            new |= names
    return freed - new, new


def _since(before: str, cue: str) -> str | None:
    """The few words between a cue and the formula, if nothing else stands there."""
    found = [*words(cue).finditer(before)]
    between = without_marks(before[found[-1].end() :]) if found else None
    if between is None or re.search("[,;:，]", between):
        return None
    return None if words("preposition").search(between.replace("value of", "")) else between


def _describes(phrase: str) -> bool:
    nouns = (words(noun) for noun in _NOUNS)
    domains = (PROPERTIES[name].pattern for name in ("real", "complex", "whole", "random"))
    return any(pattern.search(phrase) for pattern in (*nouns, *domains))


def _is_indefinite(phrase: str) -> bool:
    """ "A matrix" and "random variables" bring in a new thing. "The matrix" and "symmetric" do not."""
    phrase = re.split("[,;]| and | with ", phrase)[0].strip()
    if re.match(r"(?:the|our|its|this|as)\b", phrase, re.I):
        return False
    return (
        bool(re.match(r"(?:an?|any|some|arbitrary)\b", phrase, re.I)) or _describes(phrase) and " " in phrase
    )


def _has_number_set(run: Run) -> bool:
    return any(_NUMBER_SET.search(mention.origin.text) for _, mention in run)
