"""Plant a slip in a correct derivation, carry it forward as an author would, and have `fix` undo it all."""

import json
import random
from fractions import Fraction

import pytest

from checker.findings import VERIFIED
from checker.fixing import plan_fix
from tests.repair.mending import QUICK, chain, steps_of

SEEDS = range(12)


def written(*terms):
    """A sum of (coefficient, text) pairs, as a person writes it."""
    text = ""
    for coefficient, name in terms:
        size = abs(Fraction(coefficient))
        number = str(size) if size.denominator == 1 else rf"\frac{{{size.numerator}}}{{{size.denominator}}}"
        sign = (" - " if coefficient < 0 else " + ") if text else "-" * (coefficient < 0)
        text += sign + ("" if size == 1 and name else number) + name if size else ""
    return text or "0"


def expansion(a, b, c, d, slip):
    cross = slip(a * d)
    return [
        f"({written((a, 'x'), (b, 'y'))})({written((c, 'x'), (d, 'y'))}) &= "
        + written((a * c, "x^2"), (cross, "xy"), (b * c, "yx"), (b * d, "y^2")),
        "&= " + written((a * c, "x^2"), (cross + b * c, "xy"), (b * d, "y^2")),
    ]


def derivative(a, b, c, d, slip):
    inner = slip(2 * a)
    return [
        rf"\frac{{d}}{{dt}} \left( {written((a, 't^2'), (b, 't'))} \right) e^t &= "
        f"({written((inner, 't'), (b, ''))}) e^t + ({written((a, 't^2'), (b, 't'))}) e^t",
        f"&= ({written((a, 't^2'), (inner + b, 't'), (b, ''))}) e^t",
    ]


def equation(a, b, c, d, slip):
    moved = slip(-b)
    return [
        f"{written((a, 'x'), (b, 'u'))} &= {written((c, 'v'))}",
        rf"\Rightarrow {written((a, 'x'))} &= {written((c, 'v'), (moved, 'u'))}",
        rf"\Rightarrow x &= {written((Fraction(c, a), 'v'), (Fraction(moved, a), 'u'))}",
    ]


def planted(derivation, seed):
    chance = random.Random(seed)
    # Distinct primes, so that no coefficient vanishes or stands for another.
    numbers = [prime * chance.choice((1, -1)) for prime in chance.sample((2, 3, 5, 7, 11), 4)]
    factor = chance.choice((-1, 2, 3))
    return derivation(*numbers, lambda value: value), derivation(*numbers, lambda value: factor * value)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("derivation", [expansion, derivative, equation])
def test_fix_restores_a_derivation_with_the_original_result(tmp_path, derivation, seed):
    right, wrong = planted(derivation, seed)
    path = tmp_path / "note.md"
    path.write_text(chain(*wrong))
    plan = plan_fix(path, QUICK)
    assert plan.repaired
    assert not plan.left
    plan.write()
    steps = steps_of(path.read_text())
    assert all(step.verdict in VERIFIED and not step.carries for step in steps[derivation is equation :])
    result, original = steps[-1].after.split("&=")[-1], right[-1].split("&=")[-1]
    assert steps_of(f"$$F = {original} = {result}$$")[-1].verdict in VERIFIED
    assert not plan_fix(path, QUICK).changed


@pytest.mark.parametrize("indent", [None, 1])
def test_in_a_notebook_only_the_slip_changes(tmp_path, indent):
    def notebook(sign):
        first = chain(rf"\frac{{d}}{{dw}} (y - xw)^2 &= {sign}2x(y - xw)")
        second = "因此 😀\n\n$$2x(xw - y) = 2x^2 w - 2xy$$"
        output = {"output_type": "stream", "name": "stdout", "text": ["$$1 + 1 = 3$$\n"]}
        cells = [
            {"cell_type": "markdown", "metadata": {}, "source": second},
            {"cell_type": "code", "metadata": {}, "source": ["print(1.50)"], "outputs": [output]},
            {"cell_type": "markdown", "metadata": {}, "source": first.splitlines(keepends=True)},
        ]
        text = json.dumps({"cells": cells, "nbformat": 4}, indent=indent, ensure_ascii=indent is None)
        return text.replace("\n", "\r\n").encode()

    path = tmp_path / "note.ipynb"
    path.write_bytes(notebook(""))
    plan_fix(path, QUICK).write()
    assert path.read_bytes() == notebook("-")
    assert not plan_fix(path, QUICK).changed
