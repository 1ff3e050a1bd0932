"""An equation that may be a premise is rewritten only if more than the edit shows it to be a claim."""

import pytest

from checker import Options, Verdict, check_text

EXPANSION = r"\cos h = 1 - h^2 + O(h^4)"


def last_step(note):
    return check_text(note, options=Options(quick=True)).steps[-1]


def test_a_lone_equation_is_shown_its_repair_and_not_given_it():
    step = last_step(f"$${EXPANSION}$$")
    assert (step.verdict, bool(step.fix), step.edits) == (Verdict.WRONG, True, ())


@pytest.mark.parametrize(
    "note",
    [
        f"Hence\n\n$${EXPANSION}$$",
        f"$$u = {EXPANSION}$$",
        "$$(a - b)^2 = a^2 + 2ab + b^2$$",
        r"$$3x + 2 = y \implies x = (y + 2)/3$$",
    ],
)
def test_a_claim_is_rewritten(note):
    step = last_step(note)
    assert step.verdict is Verdict.WRONG and step.edits
