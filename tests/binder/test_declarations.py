from pathlib import Path

import pytest

from checker import Options, check_text
from checker.engine.declarations import FORMS

MANUAL = (Path(__file__).parents[2] / "docs" / "facts.md").read_text("utf-8")


def warnings_of(declaration):
    return check_text(f"<!-- stepcheck: {declaration} -->", options=Options(quick=True)).warnings


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_understood_and_in_the_manual(form):
    assert [warning.code for warning in warnings_of(form)] == ["unused-declaration"]
    assert f"`{form}`" in MANUAL


def test_a_rejected_declaration_names_the_nearest_form():
    (warning,) = warnings_of("B is positive definite")
    assert warning.code == "bad-declaration"
    assert warning.message.endswith("the nearest form is `$A$ is positive definite`")
