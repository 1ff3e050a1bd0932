import pytest

from tests.repair.mending import chain, mended, steps_of

# Each row is written as one line, or as a pair of what is written and what is meant.
CHAINS = {
    "a factor cancels": [
        (
            r"\frac{d}{dw} (a w^2 + \lambda w^2) &= 2 a w + \lambda w",
            r"\frac{d}{dw} (a w^2 + \lambda w^2) &= 2 a w + 2 \lambda w",
        ),
        (r"&= 2 \left( a + \tfrac{\lambda}{2} \right) w", r"&= 2 \left( a + \lambda \right) w"),
    ],
    "collected terms": [
        r"(x+1)^2 - (x-2)^2 &= (x+1)(x+1) - (x-2)(x-2)",
        (r"&= x^2 + 2x + 1 - (x^2 + 4x + 4)", r"&= x^2 + 2x + 1 - (x^2 - 4x + 4)"),
        (r"&= -2x - 3", r"&= 6x - 3"),
    ],
    "a solution stays solved": [
        r"3x + 6 &= 12",
        (r"\Rightarrow 3x &= 18", r"\Rightarrow 3x &= 6"),
        (r"\Rightarrow x &= 6", r"\Rightarrow x &= 2"),
    ],
    "one slip changes two coefficients": [
        r"f &= 3a + 2(b - a) - c + 3b",
        (r"&= 3a + 2c - 2a - c + 3b", r"&= 3a + 2b - 2a - c + 3b"),
        (r"&= a + c + 3b", r"&= a - c + 5b"),
    ],
    "arithmetic": [
        (r"7 \cdot 8 + 1 &= 54 + 1", r"7 \cdot 8 + 1 &= 56 + 1"),
        (r"&= 55", r"&= 57"),
    ],
}


@pytest.mark.parametrize("rows", CHAINS.values(), ids=CHAINS)
def test_the_repair_is_carried_forward(rows):
    written, meant = (chain(*(row if isinstance(row, str) else row[at] for row in rows)) for at in (0, 1))
    assert mended(written) == meant


def test_a_factorisation_is_not_patched_with_a_term():
    note = chain("(x+2)(x-3) &= x^2 + 3x + 2x - 6", "&= x^2 + 5x - 6", "&= (x+6)(x-1)")
    assert [step.fix for step in steps_of(note)] == ["x^2 - 3x + 2x - 6", "x^2 - x - 6", None]


def test_a_line_that_is_repaired_anyway_gets_its_identity():
    def note(first, second, last):
        return r"Let $X \in \mathbb{R}^{n \times d}$, $y \in \mathbb{R}^n$ and $w \in \mathbb{R}^d$." + chain(
            r"X^T (Xw - y) + \lambda w &= 0",
            rf"\Rightarrow X^T X w {first} \lambda w &= X^T y",
            rf"\Rightarrow (X^T X {second}) w &= X^T y",
            rf"\Rightarrow w &= (X^T X {last})^{{-1}} X^T y",
        )

    assert mended(note("-", r"- \lambda", r"- \lambda")) == note("+", r"+ \lambda I", r"+ \lambda I")
    assert mended(right := note("+", r"+ \lambda", r"+ \lambda")) == right
