"""Each entry of the registry serves every stage."""

import re
from functools import cache
from pathlib import Path

import pytest

import checker
from checker import explain_text
from checker.explaining.notation import bracketed
from checker.findings import VERIFIED, Verdict
from checker.operators import OPERATORS
from checker.terms.term import make, symbol
from tests.proof.harness import last, note, without_numbers

MATRICES = r"Let $A, B, C, D \in \mathbb{R}^{n \times n}$ and $x, y \in \mathbb{R}^n$. Then"
# For each entry's example: a piece of it, and what makes it false.
SLIPS = {
    "transpose": ("B^T A^T", "A^T B^T"),
    "inverse": ("B^{-1} A^{-1}", "A^{-1} B^{-1}"),
    "matrix_power": ("(A A)", "(A A^T)"),
    "trace": ("(BA)", "(B^T A)"),
    "det": (r"\det(B)", r"\det(A)"),
    "bars": (r"\det A", r"-\det A"),
    "entry": ("{ji}", "{ij}"),
    "row_of": ("{ij}", "{ji}"),
    "basis": ("{ij}", "{ji}"),
    "commutator": ("B [A, C]", "[A, C] B"),
    "p_norm": ("x_i^4", "x_i^2"),
    "top_eigenvalue": ("(A)^2", "(A)"),
    "bottom_eigenvalue": ("(-A - A^T)", "(A + A^T)"),
    "top_singular_value": ("_2", "_F"),
    "bottom_singular_value": (r"\min", r"\max"),
    "pseudoinverse": (r"(B + A)^\dagger", r"(B^\dagger + A^\dagger)"),
    "rank": ("= 1", "= 2"),
    "matrix_exp": ("I", "e I"),
    "matrix_log": (r"\log(B + A)", r"(\log B + \log A)"),
    "imaginary": ("+", "-"),
    "conjugate": ("-i", "i"),
    "star": ("z^*", "z"),
    "adjoint": (r"B^\dagger A^\dagger", r"A^\dagger B^\dagger"),
    "real_part": ("-", "+"),
    "imaginary_part": ("= 2", "="),
    "argument": (r"z \cdot z", "z"),
    "diag": ("{diag}(a)", "{diag}(b)"),
    "diagonal": ("{tr}(A^T A)", "{tr}(A A)"),
    "total": ("x^T y", "x^T x"),
    "identity": ("= I", "= 2 I"),
    "ones": ("x_i", "x_i^2"),
    "zeros": (r"= \mathbf{x}", r"= -\mathbf{x}"),
    "column": ("ad - bc", "ad + bc"),
    "row": ("B B^T", "B^T B"),
    "tuple": ("b + d", "b + c"),
    "hadamard": (r"(a \odot c)", r"(a \odot a)"),
    "inner": ("A^T y", "A y"),
    "kronecker": ("BD", "DB"),
    "vec": ("B^T", "B"),
    "cross": ("= -", "= "),
    "norm": ("A^T A", "A A"),
    "largest": ("y - x", "y + x"),
    "normal": (r"x, \sigma^2", r"x, 2 \sigma^2"),
}
WRITTEN = [entry for entry in OPERATORS.values() if entry.example]
each_example = pytest.mark.parametrize("entry", WRITTEN, ids=lambda entry: entry.name)


def text(formula):
    return note(
        MATRICES if re.search("[ABCD]|x.*y", formula) and "vec}" not in formula else "We have", formula
    )


@cache
def explained(entry):
    return explain_text(text(entry.example), 4)[-1]


@pytest.mark.parametrize("entry", OPERATORS.values(), ids=OPERATORS)
def test_an_entry_is_complete(entry):
    assert bool(entry.value) == bool(entry.proof) == bool(entry.symbolic)
    assert bracketed(make(entry.name, symbol("a"), symbol("b")))
    assert bool(entry.example) == (entry.name in SLIPS)
    if not entry.example:
        assert not entry.words and not entry.signs
        sources = (path.read_text(encoding="utf-8") for path in Path(checker.__file__).parent.rglob("*.py"))
        assert any(f'make("{entry.name}"' in source for source in sources)


@each_example
def test_the_example_is_proved_through_the_entry(entry):
    explanation = explained(entry)
    assert explanation.step.verdict is Verdict.PROVED, explanation.step.message
    typed = explanation.claim.left.ops | explanation.claim.right.ops
    # An entry with no value must leave none of its terms behind.
    assert (entry.name in typed) == bool(entry.value)


@each_example
def test_the_example_has_a_sympy_form(entry):
    left, right = explained(entry).as_sympy()
    assert getattr(left, "shape", ()) == getattr(right, "shape", ())


@each_example
def test_neither_the_numbers_nor_the_prover_accept_the_slip(entry):
    right, slip = SLIPS[entry.name]
    before, found, after = entry.example.rpartition(right)
    assert found
    false = text(before + slip + after)
    assert last(false, quick=True).step.verdict not in VERIFIED
    assert without_numbers(false)[-1].verdict not in VERIFIED
