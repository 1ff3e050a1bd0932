import pytest

from checker.repair import search
from checker.repair.screen import Screen
from tests.repair.mending import mistakes, steps_of


def expansion(count):
    left = " + ".join(f"x^{{{k}}} (y + {k})" for k in range(2, count))
    return f"$$f = {left} = ", " + ".join(f"x^{{{k}}} y + {k} x^{{{k}}}" for k in range(2, count))


@pytest.fixture
def trials(monkeypatch):
    made, holds = [], Screen.holds
    monkeypatch.setattr(Screen, "holds", lambda *arguments: made.append(1) or holds(*arguments))
    return made


@pytest.mark.parametrize("at", range(5))
def test_a_sign_is_found_anywhere_with_no_allowance_at_all(monkeypatch, at):
    monkeypatch.setattr(search, "_ALLOWANCES", (-1,) * 4)
    right = r"\frac{a + b}{c + d} + e^{a + 1} \log(c + 2)"
    head, *tails = right.split("+")
    wrong = head + "".join(("-" if place == at else "+") + tail for place, tail in enumerate(tails))
    note = rf"$$f = \frac{{a}}{{c + d}} + \frac{{b}}{{c + d}} + e^{{1}} e^{{a}} \log(c + 2) = {wrong}$$"
    assert [step.fix for step in mistakes(note)] == [right]


def test_a_long_line_is_not_tried_sign_by_sign(trials):
    start, right = expansion(30)
    assert [step.fix for step in mistakes(f"{start}{'-'.join(right.rsplit('+', 1))}$$")] == [right]
    assert len(trials) < 56


def test_a_longer_line_gets_no_more_edits(trials):
    counts = []
    for count in (12, 36):
        start, right = expansion(count)
        assert steps_of(f"{start}{right} + x y^7 + y^3$$")[-1].verdict == "unchecked"
        counts.append(len(trials))
        trials.clear()
    assert 0 < counts[1] <= counts[0]
