import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.reports.typesetting import typeset
from tests.reports.symbol_census import difference, formulas, shown, written

PROJECT = Path(__file__).parents[2]


def symbols(markup):
    return re.sub("<[^>]*>|[\u2061\u2063]", "", markup)


def highlighted(markup):
    return "".join(
        symbols(part) for _, part in re.findall(r'<(\w+)[^>]* class="changed[^>]*>(.*?)</\1>', markup)
    )


@pytest.mark.parametrize(
    "latex",
    [
        r"\overline{x + y} + \bar{z} + \underline{w}",
        r"a \not= b \not\in C \not\perp d",
        r"\sum_{\substack{i < j \\ j < n}} a_{ij}",
        r"\operatorname*{arg\,max}_x f(x) + \operatorname *{sup}_y g",
        r"\left\{ \begin{array}{ll} x & \text{if $x > 0$} \\ 0 & \mbox{else} \end{array} \right.",
        r"\left\{ \begin{array}{l} x \\ y \end{array}",
        r"x + y \right) \cdot \left[ z",
        r"\left( a \\ & + b \right)",
        r"a \nonumber \\[2pt] &\quad + b \label{eq:b} \tag*{3}",
        r"a \\ [0, 1]",
        r"\begin{aligned}[t] a &= b \\[1ex] &= c \end{aligned}",
        r"\begin{eqnarray*} a &=& b \end{eqnarray*}",
        r"\begin{alignat}{2} a &= b \end{alignat}",
        r"\mathop{\mathrm{arg\,min}}\limits_x \sum\nolimits_i f''(x_i)",
        r"\left< a, b \right> \Big. c \Big|_0",
        r"\textcolor{mine}{x} + {\color{red} y} \hspace*{-2cm} z",
        r"\pmb{x} + \mathds{1} + \boldsymbol{0} + \E[X] + \sqrt[3]{2}",
        r"\text{by \eqref{eq:a_b}, \alpha is \textbf{small}} \quad 5\%",
        r"x + \tp",
    ],
)
def test_no_symbol_is_lost_or_gained(latex):
    assert difference(latex) == ("", "")


@pytest.mark.parametrize("folder", ["derivations", "examples"])
def test_the_notes_of_the_project_keep_every_symbol(folder):
    found = {latex: difference(latex) for latex in formulas(PROJECT / folder)}
    assert found and set(found.values()) == {("", "")}, found


@pytest.mark.parametrize(
    ("latex", "mistaken"),
    [(r"a \not= b", "a = b"), (r"\overline{x}", "x"), ("a + b", r"a \& + b"), (r"\max_x", r"\max * x")],
)
def test_the_census_notices_a_symbol(latex, mistaken):
    assert written(latex) != shown(typeset(mistaken))


@pytest.mark.parametrize(
    ("latex", "other", "expected"),
    [
        ("a - b", "a + b", "−"),
        (r"\frac{x^2}{2}", r"\frac{x^3}{2}", "2"),
        ("a + 2b", "a + b", "2"),
        ("a + x_2", "a + x^2", "x2"),
        (r"a + \overline{x}", "a + x", "x"),
        (r"a + \sqrt{x}", "a + x", "x"),
        (r"2\sum_i x_i", r"2\prod_i x_i", "∑i"),
        ("a \\\\ &- b", "a \\\\ &+ b", "−"),
        ("a", "a", ""),
    ],
)
def test_what_differs_is_highlighted(latex, other, expected):
    assert highlighted(typeset(latex, unlike=other)) == expected


def test_broken_latex_is_shown_as_source_with_its_change():
    assert typeset("a < b^") == "<code>a &lt; b^</code>"
    assert typeset("a - b^", unlike="a + b^") == "<code>a <mark class=changed>-</mark> b^</code>"


def test_an_unknown_command_stays_in_place_with_its_braces():
    assert symbols(typeset(r"\alpha + \foo{x}{y}")) == r"α+\foo{x}{y}"


def test_fonts_become_letters_of_their_own():
    assert symbols(typeset(r"\mathbf{xy} \boldsymbol{\mu} \mathbb{R} \bm{1}")) == "𝐱𝐲𝝁ℝ𝟏"


def test_a_length_is_no_symbol():
    assert symbols(typeset(r"a \kern-3em b \mkern 3mu c \hskip 1.5cm 2")) == "abc2"


@pytest.mark.parametrize(
    "latex", ["{" * 2000 + "x", r"\sqrt" * 1500 + " x", r"\def\a#1{\a{#1#1}} \a x", "x + " * 5000]
)
def test_what_is_past_a_limit_is_shown_as_source(latex):
    assert typeset(latex).startswith("<code>")


PARTS = r"""{ } ^ _ & \\ $ x 1 + ' < ( ] . * [ \left \right \middle \big \text \substack \not \frac \sqrt
\begin{cases} \end{cases} \begin \end \overline \cancel \color \foo \limits \sum \ref \kern \operatorname
\hspace "
"""


@settings(deadline=None, max_examples=300)
@given(*[st.lists(st.sampled_from(re.findall(r"\S+", PARTS)), max_size=12).map(" ".join)] * 2)
def test_any_fragment_gives_markup_with_no_tag_of_its_own(latex, other):
    tags = set(re.findall(r"</?(\w*)", typeset(latex, unlike=other)))
    assert {tag for tag in tags if not tag.startswith("m")} <= {"code", "br", "wbr"}
