import pytest

from tests.properties.garbling import assert_nodes_lie_inside, assert_report_is_sound, garbled

SEEDS_A_TEST = 25


@pytest.mark.parametrize("first", range(0, 200, SEEDS_A_TEST))
@pytest.mark.parametrize("assert_property", [assert_nodes_lie_inside, assert_report_is_sound])
def test_any_text_is_parsed_and_judged(assert_property, first):
    for seed in range(first, first + SEEDS_A_TEST):
        assert_property(*garbled(seed))


def test_a_wrong_line_whose_sign_is_inside_a_macro():
    assert_report_is_sound(r"$$2(x+1) = 2x+2 = (\a)^2$$", "markdown")
