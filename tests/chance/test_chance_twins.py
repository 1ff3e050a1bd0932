"""Each row of `twins.txt` is a note whose last step is right with `«this¦` and false with `¦that»`.

`¶` starts a paragraph, and a row with no dollar sign is one display.
"""

import re
from pathlib import Path

import pytest

from checker import Options, check_text
from checker.findings import VERIFIED

ROWS = [
    pytest.param(row, id=str(number))
    for number, row in enumerate((Path(__file__).parent / "twins.txt").read_text("utf-8").splitlines(), 1)
    if not row.startswith("#")
]


def steps_of(row, choice):
    note = re.sub("«(.*?)¦(.*?)»", lambda found: found[choice], row)
    text = note.replace("¶", "\n\n") if "$" in note else f"$${note}$$"
    return check_text(text, options=Options(quick=True)).steps


@pytest.mark.parametrize("row", ROWS)
def test_the_right_step_is_verified_and_its_twin_is_not(row):
    right, false = steps_of(row, 1), steps_of(row, 2)
    assert right[-1].verdict in VERIFIED, right[-1].message
    assert "wrong" not in [step.verdict for step in right]
    assert false[-1].verdict not in VERIFIED
    assert false[-1].code != "internal"
