"""A note gives the same verdicts however it was typed or saved."""

import re

import pytest

from checker import Options, check_file

NOTES = {
    "note.md": """# Gradients

Let $A$ be a symmetric matrix.

```python
cost = "$$1 = 2$$"
```

$$\\nabla_x (x^T A x - \\lambda x^T x) = 2 A x - 2 \\lambda x = 2 (A + \\lambda I) x$$

## Squares

$$(a - b)^2 = a^2 - 2 a b + b^2, \\quad a + a = 2 a$$
""",
    "note.tex": """\\newcommand{\\grad}{\\nabla_x}
\\section{Gradients}

Let $A$ be a symmetric matrix.
\\[ \\grad (x^T A x - \\lambda x^T x) = 2 A x - 2 \\lambda x = 2 (A + \\lambda I) x \\] % $$1 = 2$$

\\section{Squares}

\\[ (a - b)^2 = a^2 - 2 a b + b^2, \\quad a + a = 2 a \\]
""",
    "note.rst": """Gradients
=========

Let :math:`A` be a symmetric matrix.

.. math::

   \\nabla_x (x^T A x - \\lambda x^T x) = 2 A x - 2 \\lambda x = 2 (A + \\lambda I) x

Squares
-------

.. math:: (a - b)^2 = a^2 - 2 a b + b^2, \\quad a + a = 2 a
""",
}
# A pattern, and what replaces it.
VARIANTS = {
    "Windows line ends": ("\n", "\r\n"),
    "old Mac line ends": ("\n", "\r"),
    "byte-order mark": (r"\A", "\ufeff"),
    "non-breaking spaces": (r"(?<=\S) ", "\u00a0"),
    "non-breaking line ends": ("\n", "\u00a0\n"),
    "zero-width line ends": ("\n", "\u200b\n"),
    "zero-width line starts": (r"\n(?=[#`$\\])", "\n\u200b"),
    "zero-width in formulas": (r"[()]", "\u200b\\g<0>"),
    "soft hyphen": ("symmetric", "sym\u00admetric"),
    "ideographic indent": ("Let", "\u3000\u3000\u3000\u3000Let"),
    "zero-width indent": ("Let", "\u200b\tLet"),
    "full-width punctuation": (r"[(),+]| =", lambda sign: sign[0][:-1] + chr(ord(sign[0][-1]) + 0xFEE0)),
    "Unicode minus": (" - ", " − "),
    "Greek letters": (r"\\lambda", "λ"),
    "raised digits": (r"\^2", "²"),
}


def verdicts(path, text):
    path.write_bytes(text.encode())
    return [(step.line, step.verdict, step.code) for step in check_file(path, Options(quick=True)).steps]


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", NOTES)
def test_the_verdicts_are_those_of_the_clean_note(tmp_path, name, variant):
    clean = verdicts(tmp_path / name, NOTES[name])
    assert [verdict for _, verdict, _ in clean] == ["tested", "wrong", "tested", "tested"]
    assert verdicts(tmp_path / name.upper(), re.sub(*VARIANTS[variant], NOTES[name])) == clean
