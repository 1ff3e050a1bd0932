"""The last step of a note, judged by the numbers alone or by the prover alone."""

from functools import cache
from unittest.mock import patch

from checker import Options
from checker.documents import read_text
from checker.engine import examine
from checker.numeric.trials import Bench, Status, Trial
from checker.proof.prover import prove

_proved = cache(prove)


def examined(text, quick=False):
    options = Options(quick=quick)
    return examine(read_text(text, "markdown", options), options)


def last(text, quick=False):
    return examined(text, quick)[-1]


def without_numbers(text):
    """Every reading of every step goes to the prover, which nothing then contradicts."""

    def by_proof(bench, claim, *_, **__):
        if _proved(claim):
            return Trial(Status.HOLDS)
        return Trial(Status.UNDECIDED, reason=("undecided", "there is no proof"))

    with patch.object(Bench, "test", by_proof):
        return [result.step for result in examined(text, quick=True)]


def note(prose, formula):
    return f"{prose}\n\n$$\n{formula}\n$$\n"
