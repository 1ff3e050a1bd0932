"""Sentences that end an assumption, although they do not state its opposite of a named symbol."""

import re
from collections.abc import Iterator

from checker.binder.passages import Sentence
from checker.context.languages import words
from checker.properties import PROPERTIES

# So many letters tell "symmetry" and "independence" from the other properties.
_STEM = 6
_NEAR = 24


def changes_it(sentence: Sentence) -> bool:
    """ "Now let it be negative" is about the symbols that were last introduced."""
    return not sentence.formulas and sentence.says("changes it") and not sentence.says("also")


def loosens(sentence: Sentence) -> bool:
    """ "Now `A` is only symmetric" ends all that was assumed of `A`, even in words that are not known."""
    return bool(sentence.formulas) and sentence.says("loosens") and not sentence.says("also")


def revoked(sentence: Sentence) -> set[str]:
    """The properties that it gives up, for whichever symbols have them."""
    if sentence.formulas or not sentence.says("gives up"):
        return set()
    return {
        name for name in (*_denied(sentence.text), *_dropped(sentence.text)) if not PROPERTIES[name].is_domain
    }


def _denied(text: str) -> Iterator[str]:
    for name, entry in PROPERTIES.items():
        for found in entry.pattern.finditer(text):
            before = re.split("[,;]", text[max(0, found.start() - _NEAR) : found.start()])[-1]
            yield from (name,) if words("negation").search(before) else entry.excludes


def _dropped(text: str) -> Iterator[str]:
    stems = {text[found.end() :][:_STEM].lower() for found in words("without").finditer(text)}
    return (name for name in PROPERTIES if name[:_STEM] in stems)
