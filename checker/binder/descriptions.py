"""Words that give a customary symbol another meaning, as in "let `e` be the error"."""

import re

from checker.binder.mentions import Mentions
from checker.binder.passages import without_marks
from checker.context.facts import NOT_STANDARD, Facts
from checker.context.languages import words


def _unless(usual: str) -> str:
    return rf"^(?!.*(?:{usual}))"


_CALLED = r"\s*(?:\\left)?\([^()=]*\)"
# The name, how the sentence writes it, and a description that takes it from its custom.
_CUSTOMS = (
    ("e", "e", _unless("euler|base|exponential|natural|constant")),
    ("i", "i", _unless("imaginary|root|unit|complex|index|counter|number|integer")),
    ("I", "I", _unless("identity|unit|indicator")),
    ("\\Gamma", rf"\\Gamma{_CALLED}", _unless("gamma")),
    ("\\delta", r"\\delta_\{\w,? ?\w\}", _unless("kronecker|delta|identity|indicator")),
    ("E", f"E{_CALLED}", _unless("expect|mean|average")),
    (
        "\\sigma",
        rf"\\sigma(?:{_CALLED})?",
        _unless("sigmoid|logistic") + ".*(?:activation|non-?linearity|relu)",
    ),
    *(
        (name, re.escape(name) + _CALLED, r"^(?:\w+ )?(?:polynomial|price|pressure|unnormali[sz]ed|improper)")
        for name in ("p", "P", "q", "\\tilde{p}")
    ),
)
_UNBRACED_TILDE = re.compile(r"\\tilde (\w)")


def learn_descriptions(sentence: Mentions, facts: Facts) -> None:
    for at, mention in sentence.marks:
        if not (said := words("described as").match(sentence.text, at + 1)):
            continue
        written = _UNBRACED_TILDE.sub(r"\\tilde{\1}", mention.origin.text.strip())
        phrase = " ".join(without_marks(sentence.text[said.end() :]).split())
        for name, spelling, other in _CUSTOMS:
            if re.fullmatch(spelling, written):
                is_other = re.search(other, phrase, re.I) is not None
                facts.give((name, 0), NOT_STANDARD if is_other else "standard", mention.origin)
