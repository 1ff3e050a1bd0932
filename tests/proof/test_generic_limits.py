"""SymPy gives the limit for most values of a symbol. That is a proof only if no value is an exception."""

import pytest

from checker import check_text


@pytest.mark.parametrize(
    ("verdict", "note"),
    [
        ("tested", r"$$\lim_{n \to \infty} \frac{n t^2}{1 + n t^2} = 1$$"),
        ("proved", r"Let $t > 0$. $$\lim_{n \to \infty} \frac{n t^2}{1 + n t^2} = 1$$"),
        ("tested", r"$$\lim_{n \to \infty} \frac{(a - b) n + 2}{(a - b) n + 1} = 1$$"),
        ("tested", r"$$\lim_{h \to 0} \frac{a h}{a h + h^2 \sin h + h^2} = 1$$"),
        ("proved", r"$$\lim_{h \to 0} \frac{\sin(t + h) - \sin t}{h} = \cos t$$"),
        ("proved", r"$$\lim_{h \to 0} \frac{1/(t + h) - 1/t}{h} = -1/t^2$$"),
        ("proved", r"$$\lim_{n \to \infty} \frac{n + t}{2 n + 1} = \frac{1}{2}$$"),
    ],
)
def test_a_limit_with_an_exception_is_not_proved(verdict, note):
    assert check_text(note).steps[-1].verdict == verdict
