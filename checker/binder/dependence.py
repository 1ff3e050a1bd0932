"""What a sentence says that a symbol is a function of."""

from dataclasses import replace

from checker.binder.mentions import Mentions, Owners, Run, subjects_in
from checker.context.facts import Facts, key_of
from checker.context.languages import words

# The letter of a variable that is named in words: after "depends on", and in an adjective.
_IN_WORDS = {"t": ("in time", "time-dependent"), "x": ("in space", "space-dependent")}


def learn_dependence(sentence: Mentions, facts: Facts) -> None:
    text = sentence.text
    for found in words("depends").finditer(text):
        owners, later = _dependents(sentence, found.start()), sentence.run_after(found.end())
        if not owners or not _is_slight(text[owners[-1][0] + 1 : found.start()]):
            continue
        if later and _is_slight(text[found.end() : later[0][0]]):
            variables = [variable.name for variable, _ in subjects_in(later)]
        else:
            variables = [
                name for name, (noun, _) in _IN_WORDS.items() if words(noun).match(text, found.end())
            ]
        _state(subjects_in(owners), variables, facts)
    for name, (_, adjective) in _IN_WORDS.items():
        for found in words(adjective).finditer(text):
            if not words("negation").search(text[: found.start()][-8:]):
                _state(sentence.owners(found, lambda subject: True), [name], facts)


def _is_slight(gap: str) -> bool:
    return len(gap.split()) <= 2 and not words("negation").search(gap)


def _state(owners: Owners, variables: list[str], facts: Facts) -> None:
    for subject, origin in owners:
        for name in variables:
            facts.give(key_of(subject), f"depends on {name}", origin)


def _dependents(sentence: Mentions, end: int) -> Run:
    """If `\\sigma^2` depends on something, so does `\\sigma`."""
    at, last = next(((at, one) for at, one in reversed(sentence.marks) if at < end), (0, None))
    if last and last.value and last.value.op == "power" and last.value.args[0].op == "symbol":
        return [(at, replace(last, subjects=last.value.args[:1]))]
    return sentence.run_before(end)
