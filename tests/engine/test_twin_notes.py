"""Each note holds its faulty twin: `«right¦wrong»`. The first such place is the slip; the rest carry it."""

import re
from pathlib import Path

import pytest

from checker import Options, check_text

NOTES = sorted((Path(__file__).parent / "notes").iterdir())
CHOICE = re.compile("«(.*?)¦(.*?)»")


def steps_of(note, choice):
    text = CHOICE.sub(choice, note.read_text(encoding="utf-8"))
    return check_text(text, "latex" if note.suffix == ".tex" else "markdown", Options(quick=True)).steps


@pytest.mark.parametrize("note", NOTES, ids=lambda note: note.stem)
def test_every_claim_of_the_right_note_is_verified(note):
    verdicts = {step.verdict for step in steps_of(note, r"\1")}
    assert verdicts - {"given"} == {"tested"}


@pytest.mark.parametrize("note", NOTES, ids=lambda note: note.stem)
def test_the_slip_raises_one_alarm_on_its_line(note):
    text = note.read_text(encoding="utf-8")
    line = text[: text.index("«")].count("\n") + 1
    assert [step.line for step in steps_of(note, r"\2") if step.verdict == "wrong"] == [line]
