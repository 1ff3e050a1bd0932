"""Texts that no author meant, and what must hold of the report on any text.

`python -m tests.properties.garbling FIRST_SEED COUNT` tries more of them than the tests do.
"""

import random
import re
import sys
import traceback

from checker import Options, check_text
from checker.documents import read_text
from checker.documents.macros import ExpansionError
from checker.documents.model import Formula, Source
from checker.rules import RULES
from checker.steps.layout import statements_of
from checker.syntax.lexemes import TooDeep
from checker.syntax.tree import descend
from tests.properties.laws import MATRIX_LAWS, SCALAR_LAWS, draw

_PIECES = r"""
= = = + - ^ _ { } { } ( ) ( ) [ ] | \| , ; : . ! ' < > / * & \\ 0 1 2 10 0.5 x y n i f p A I e d T E σ ² 中
\frac \sqrt \sum \prod \int \lim \log \exp \sin \max \arg\min \det \partial \nabla \infty \pi \cdot \times
\left \right \left( \right) \right. \big \{ \} \langle \rangle \lfloor \rfloor \mid \le \approx \propto \sim
\in \to \implies \iff := \dots \cdots \hat \bar \mathbf \mathbb{E} \mathbb{R} \mathcal{N} \operatorname{tr}
\operatorname \text{ \text{if} \over \choose \binom \underbrace \overset \substack \limits \top \quad
\tag{1} \begin{pmatrix} \end{pmatrix} \begin{cases} \end{cases} \begin{aligned} \end{aligned} \begin{array}
\end ^{-1} ^T ^{(i)} _{i=1} _{ij} dx \a \b \b{ \def\a \newcommand\b[1] #1 % \foo
"""
PIECES = _PIECES.split()
MORE_FORMULAS = [
    r"p(y \mid x) = \frac{p(x, y)}{p(x)} = \frac{p(x \mid y) p(y)}{\sum_y p(x \mid y) p(y)}",
    r"\mathbb{E}[(X - \mathbb{E}[X])^2] = \mathbb{E}[X^2] - \mathbb{E}[X]^2 = \operatorname{Var}(X)",
    r"f(x) = x^2 + 1 \\ f'(x) = 2x = 0 \implies x = 0",
    r"\int_0^1 x^2 \, dx = \left[ \frac{x^3}{3} \right]_0^1 = \frac{1}{3} \approx 0.33",
    r"x_1 + x_2 + \cdots + x_n = \sum_{i=1}^n x_i = n \bar x",
    r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}^T = \begin{pmatrix} a & c \\ b & d \end{pmatrix}",
    r"|x| = \begin{cases} x & x \ge 0 \\ -x & \text{otherwise} \end{cases} \ge 0",
    r"\begin{aligned} 2x + 3 &= y \\ 2x &= y - 3 \\ x &= \frac{y - 3}{2} \end{aligned}",
    r"\log \mathcal{N}(x; \mu, \sigma^2) = -\frac{(x - \mu)^2}{2 \sigma^2} + C \propto (x - \mu)^2",
    r"\arg\min_w \|y - X w\|^2 = \arg\max_w -\frac{1}{2} \|y - X w\|^2",
    r"\lim_{h \to 0} \frac{(x + h)^2 - x^2}{h} = \underbrace{x + x}_{= 2x} = \binom{2}{1} x",
]
WRAPPERS = {
    "markdown": "{0}$$\n{1}\n$$\n\n$$ {2} $$\n\n<!-- stepcheck: {3} -->\n",
    "latex": "{0}\\[ {1} \\]\n% stepcheck: {3}\n\\begin{{align}} {2} \\end{{align}}\n",
    "text": "{0}$${1}$$\nwhere ${3}$, so\n$${2}$$\n",
    "rst": "{0}.. math::\n\n   {1}\n\nwhere :math:`{3}`.\n\n.. math:: {2}\n",
}
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_MACROS = (r"\def\a{x + 1}", r"\newcommand\b[1]{(#1)^2 = #1}")


def _formula(chance):
    """A soup of pieces, or a sound formula with a few of its tokens changed."""
    if chance.random() < 0.2:
        return " ".join(chance.choices(PIECES, k=chance.randrange(1, 20)))
    law = chance.choice(SCALAR_LAWS + MATRIX_LAWS + MORE_FORMULAS * 2)
    tokens = re.findall(
        rf"\\(?:begin|end)\{{\w+\}}|\{{[a-z]{{2,}}\}}|{_TOKEN.pattern}",
        law if law in MORE_FORMULAS else draw(law, chance.random())[0].formula,
    )
    for _ in range(chance.randrange(4)):
        at = chance.randrange(len(tokens) + 1)
        tokens[at : at + chance.randrange(3)] = chance.choices(PIECES, k=chance.randrange(3))
    return " ".join(tokens)


def garbled(seed):
    """A note and its format."""
    chance = random.Random(seed)
    format = chance.choice(list(WRAPPERS))
    prose = draw(chance.choice([SCALAR_LAWS[0], MATRIX_LAWS[0]]), 0)[0].prose
    return WRAPPERS[format].format(prose, *(_formula(chance) for _ in range(3))), format


def assert_nodes_lie_inside(text, format):
    for block in read_text(text, format, Options(macros=_MACROS)).blocks:
        try:
            statements = statements_of(block) if isinstance(block, Formula) else []
        except (ExpansionError, TooDeep):
            continue
        for node in descend(node for s in statements for side in s.sides for node in side.nodes):
            assert block.start <= node.start <= node.end <= block.end, node


def assert_report_is_sound(text, format):
    report, source, reached = check_text(text, format, Options(quick=True, macros=_MACROS)), Source(text), 0
    for step in report.steps:
        start = source.line_start(step.line - 1) + step.column - 1
        end = source.line_start(step.end_line - 1) + step.end_column - 1
        assert reached <= start <= end <= len(text), "spans overlap"
        assert text[start:end] == step.after, "the span is not the step's text"
        assert all(start <= edit.start <= edit.end <= end for edit in step.edits), "an edit leaves its step"
        assert step.code != "internal", step.message
        assert {step.code, *(warning.code for warning in step.warnings)} <= set(RULES), step.code
        reached = end


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    failures = 0
    for seed in range(first, first + count):
        try:
            assert_nodes_lie_inside(*garbled(seed))
            assert_report_is_sound(*garbled(seed))
        except Exception:
            failures += 1
            print(f"seed {seed}: {garbled(seed)}\n{traceback.format_exc(limit=-1)}")
    sys.exit(bool(failures))
