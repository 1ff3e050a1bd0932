from pathlib import Path

import pytest

from checker import Options, check_text
from checker.meaning.reading.manual import FORMS, LAYOUTS, page


def test_the_page_is_current():
    assert (Path(__file__).parents[2] / "docs" / "notation.md").read_text(encoding="utf-8") == page()


@pytest.mark.parametrize("kind", FORMS)
def test_each_form_is_verified(kind):
    steps = check_text(f"$${FORMS[kind]}$$", options=Options(quick=True)).steps
    assert [step.verdict for step in steps] == ["tested"], [step.message for step in steps]


@pytest.mark.parametrize("display", LAYOUTS)
def test_each_layout_has_its_steps(display):
    steps = check_text(f"$${display}$$", options=Options(quick=True)).steps
    assert [step.verdict for step in steps] == ["tested"] * LAYOUTS[display][1]
