"""Each note marks its slip as «written|meant»."""

import re

import pytest

from tests.repair.mending import mended, mistakes, steps_of

MARK = re.compile(r"«(.*?)\|(.*?)»")
SQUARE = r"Let $A, B \in \mathbb{R}^{n \times n}$ be any matrices, and $x \in \mathbb{R}^n$. "
REAL = "Let $x$ and $y$ be any real numbers. "

# fmt: off
SLIPS = [
    ("sign", "the second term has the wrong sign", r"$$(a-b)^2 = a^2 «+|-» 2ab + b^2$$"),
    ("sign", "the first term has the wrong sign", r"$$-(b-a) = «-|»a - b$$"),
    ("sign", "the last two terms have the wrong sign", r"$$x - (y - z) = x «+ y -|- y +» z$$"),
    ("sign", r"`\frac{1}{2}` has the wrong sign", r"$$\frac{d}{dx} 2\sqrt{x} = x^{«|-»\frac{1}{2}}$$"),
    ("direction", "the inequality points the wrong way", r"$$a^2+b^2 = (a-b)^2 + 2ab «\le|\ge» 2ab$$"),
    ("exponent", "`y` should be squared", r"$$y(x+y) = xy + y«|^2»$$"),
    ("exponent", "the power in `x^3` should be 4", r"$$\frac{d}{dx} x^5 = 5x^«3|4»$$"),
    ("factor", "the whole expression lacks a factor of `3`", r"$$\frac{d}{dx} \sin(3 x) = «|3 »\cos(3 x)$$"),
    ("factor", "`x^2` lacks a factor of `1/2`", r"$$\frac{d}{dx} e^{-x^2/2} = -x e^{-x^2«|/2»}$$"),
    ("factor", "`a` lacks a factor of `2`", r"$$e^a e^a = e^«a|{2 a}»$$"),
    ("factor", "the first term has an extra factor of `2`", r"$$\frac{2a + 4b}{2} = «2|»a + 2b$$"),
    ("factor", "the second term lacks a factor of `n`",
     r"$$\sum_{i=1}^n (x_i - c) = \sum_{i=1}^n x_i - «|n »c$$"),
    ("factor", "`x` lacks the factor `y`", r"$$\frac{1}{x} + \frac{1}{y} = \frac{x+y}{x«| y»}$$"),
    ("factor", "the whole expression lacks a factor of `2 x`",
     r"$$\frac{d}{dx} (x^2+1)^3 = «3|6x»(x^2+1)^2$$"),
    ("factor", r"the whole expression lacks the factor `p(y \mid x)`",
     r"$$p(x,y,z) = p(z \mid x,y) p(x,y) = p(z \mid x,y) «|p(y \mid x) »p(x)$$"),
    ("factor", "the whole expression lacks the factor `X^T`",
     r"$$\nabla_w \|y - X w\|^2 = 2 «|X^T »(X w - y)$$"),
    ("factor", "`2` should be `1`", r"$$\frac{d}{dp} \log(1-p) = -\frac{1}{«2|1»-p}$$"),
    ("factor", "the second term lacks a factor of `n`",
     r"$$u = \sum_{i=1}^n (2 x_i - 1) = 2 \sum_{i=1}^n x_i - «1|n»$$"),
    ("number", "`2` should be `3`", r"$$\int_0^1 x^2 \, dx = \frac{1}{«2|3»}$$"),
    ("number", "`0.28` should be `0.21`", r"$$\sqrt{0.3 \times 0.7} = \sqrt{«0.28|0.21»}$$"),
    ("off-by-one", "`r^{n}` should be `r^{n+1}`", r"$$\sum_{k=0}^{n} r^k = \frac{1-r^{n«|+1»}}{1-r}$$"),
    ("limit", "the lower limit of the sum should be `2`, not `1`",
     r"$$\sum_{k=1}^n a_k = a_1 + \sum_{k=«1|2»}^n a_k$$"),
    ("symbol", "`a` should be `b`", r"$$f = (a+b)(c+d) = ac + ad + bc + «a|b»d$$"),
    ("symbol", "`a + b` and `c + d` have changed places",
     r"$$f = (a+b)^2 x^{a+b} (c+d) y^{c+d-1} = (a+b)^2 (c+d) x^{«c + d|a + b»} y^{«a + b|c + d» - 1}$$"),
    ("index", "`y^{(1)}` should be `y^{(2)}`",
     r"$$f = (y^{(1)} + y^{(2)}) c = c y^{(1)} + c y^{(«1|2»)}$$"),
    ("function", r"a logarithm is missing before `\frac{1}{u}`",
     r"$$e^{-x} = u \iff e^{x} = \frac{1}{u} \iff x = «|\ln »\frac{1}{u}$$"),
    ("operator", r"`\prod` should be `\sum`", r"$$\log \prod_{i=1}^n x_i = «\prod|\sum»_{i=1}^n \log x_i$$"),
    ("bracket", "a bracket of `(b + c + d)` is in the wrong place",
     r"$$ab + ac + d = a(b + c« + d)|) + d»$$"),
    ("transpose", "`A` should be transposed", SQUARE + r"$$(AB)^\top x = B^\top A«|^\top» x$$"),
    ("order", "`A^T` and `B^T` are in the wrong order", SQUARE + r"$$(AB)^T = «A^T B^T|B^T A^T»$$"),
    ("term", "the third term does not belong", REAL + r"$$(x+y)(x-y) = x^2 - y^2« + xy|»$$"),
    ("term", "the term `2 x y` is missing", REAL + r"$$(x+y)^2 = x^2 + y^2«| + 2 x y»$$"),
]
# fmt: on


@pytest.mark.parametrize(("code", "message", "note"), SLIPS)
def test_a_slip_is_named_and_undone(code, message, note):
    written, meant = MARK.sub(r"\1", note), MARK.sub(r"\2", note)
    assert [(step.code, step.message) for step in mistakes(written)] == [(code, message)]
    assert mended(written) == meant


@pytest.mark.parametrize(
    "step",
    [
        r"H H y = H y",
        r"\sum_i y_i^2 \log p_i = \sum_i y_i \log p_i",
        r"\sigma_1^2 + \sigma_2^2 = 2\sigma_1^2",
        r"p x + q x = x",
        r"p(x, y, z) = p(x) p(y \mid x) p(z \mid y)",
        r"U^T U x + U^T y = x + U^T y",
        r"\frac{x}{\sigma} + y = x + y",
        r"x + \epsilon y + z = x + z",
    ],
)
def test_a_step_that_lacks_a_fact_raises_no_alarm(step):
    assert steps_of(f"$$V = {step}$$")[-1].verdict in ("unchecked", "conditional")


def test_a_new_direction_is_a_whole_command():
    (step,) = mistakes(r"$$a^2+b^2 = (a-b)^2 + 2ab \leqslant 2ab$$")
    assert (step.after, step.fix) == (r"\leqslant 2ab", r"\geqslant 2ab")


def test_repairs_that_fit_equally_well_are_shown_and_not_made():
    (step,) = mistakes("$$a^2-b^2 = (a+b)(a+b)$$")
    assert (step.fix, step.edits, step.alternatives) == (None, (), ("(a-b)(a+b)", "(a+b)(a-b)"))


def test_the_next_line_decides_between_them():
    for meant in ("(a-b)(a+b)", "(a+b)(a-b)"):
        (step,) = mistakes(rf"$$a^2-b^2 = (a+b)(a+b) = \frac{{c{meant}}}{{c}}$$")
        assert step.fix == meant


def test_an_index_that_nothing_binds_is_not_offered():
    note = r"$$\sum_{i=1}^2 x_i y_i = x_1 y_1 + x_2 y_1$$"
    assert [step.fix for step in mistakes(note)] == ["x_1 y_1 + x_2 y_2"]


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        (r"\newcommand{\sq}[2]{#1^2 - 2#1#2 + #2^2}", r"\sq{a}{b}"),
        (r"\newcommand{\sq}[2]{#1^2 + 3#1#2 + #2^2}", r"\sq{a}{b}"),
        (r"\newcommand{\sq}{-}", r"a^2 \sq 2ab + b^2"),
    ],
)
def test_a_slip_in_a_macro_is_reported_and_not_edited(definition, use):
    (step,) = mistakes(f"$${definition}$$ $$(a+b)^2 = {use}$$")
    assert (step.fix, step.edits) == ("a^2 + 2ab + b^2", ())
    assert step.message.endswith(r"in the body of `\sq`")


def test_a_slip_in_the_argument_of_a_macro_is_edited():
    note = r"$$\newcommand{\sq}[1]{(#1)^2}$$ $$a^2 - 2ab + b^2 = \sq{a + b}$$"
    assert mended(note) == note.replace("{a + b}", "{a - b}")


def test_no_repair_is_the_line_above_in_disguise():
    [step] = mistakes("For all $a, b \\in \\mathbb{R}$,\n\n$$u = a - b = a + b$$")
    assert (step.code, step.fix, step.alternatives) == ("mismatch", None, ())
