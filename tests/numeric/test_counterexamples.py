"""A counterexample obeys the text, and its values are those that a reader would compute."""

import math
import re

import pytest

from checker import Options, check_text


def example(note):
    return check_text(note, options=Options(quick=True)).steps[-1].counterexample


def value(name, shown):
    return float(re.search(rf"{re.escape(name)} (-?[\d.]+(?:e[-+]?\d+)?)", shown)[1])


def test_an_integral_has_its_true_value():
    shown = example(r"$$2 \int_{-\infty}^{\infty} e^{-t^2} \, dt = 3 \sqrt{\pi}$$")
    assert value("the line before is", shown) == pytest.approx(2 * math.sqrt(math.pi), rel=1e-3)
    assert "arbitrary" not in shown


def test_an_expectation_is_under_its_stated_law():
    shown = example("Let $X \\sim \\mathcal{N}(m, s^2)$.\n\n$$E[(X + 1)^2] = s^2 + (m - 1)^2$$")
    expected = value("s =", shown) ** 2 + (value("m =", shown) + 1) ** 2
    assert value("the line before is", shown) == pytest.approx(expected, rel=1e-3)


def test_a_law_that_is_made_up_is_said_to_be():
    assert "an arbitrary law" in example(r"$$E[(X + 1)^2] = E[X^2] - 2 E[X] + 1$$")


def test_a_function_that_is_made_up_is_named():
    assert "an arbitrary function for g" in example(r"$$(g(t) + 1)^2 = g(t)^2 - 2 g(t) + 1$$")


def test_a_stated_value_is_kept():
    shown = example("Let $r = 7$.\n\n$$(r + t)^2 = r^2 - 2 r t + t^2$$")
    assert value("the line before is", shown) == (7 + value("t =", shown)) ** 2


def test_a_label_keeps_to_its_values_inside_a_probability():
    shown = example("Let $y \\in \\{-1, 1\\}$.\n\n$$(p(y) + y)^2 = p(y)^2 - 2 y p(y) + y^2$$")
    assert abs(value("y =", shown)) == 1


def test_a_size_matches_the_vectors_beside_it():
    shown = example(r"For vectors $u$ and $v$, $$D + \|u - v\|^2 = D + u^T u + 2 u^T v + v^T v$$")
    assert value("D =", shown) == len(re.search(r"u = \((.*?)\)", shown)[1].split(","))


def test_a_remainder_is_refuted_near_its_limit():
    shown = example(r"$$2 e^h = 2 + 2 h - h^2 + O(h^3)$$")
    h = value("h =", shown)
    assert 0 < h < 0.01
    assert value("a gap of", shown) == pytest.approx(2 * h**2, rel=0.05)
    assert value("the remainder is of size", shown) == pytest.approx(h**3, rel=0.05)


def test_a_breakpoint_is_passed_by_a_round_number():
    assert "with t = 251: the line before is 500 but" in example("Let $t > 0$.\n\n$$2 \\min(t, 250) = 2 t$$")


def test_a_single_bad_point_is_named_and_raises_no_alarm():
    note = "For every real $a$,\n\n$$\\int_0^\\infty e^{-a t} \\, dt = \\frac{1}{a}$$"
    step = check_text(note, options=Options(quick=True)).steps[-1]
    assert step.verdict == "unchecked"
    assert step.message.startswith("an integral diverges where `a = -")
