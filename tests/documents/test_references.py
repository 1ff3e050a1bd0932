import pytest

from checker.documents import read_text
from checker.documents.model import Formula
from checker.options import Options
from tests.documents.outline import outline


@pytest.mark.parametrize(
    ("format", "text", "expected"),
    [
        ("latex", r"by \eqref{a}, \cref{b, c} and \autoref*{d}", "by →(a), →(b) →(c) and →(d)"),
        ("latex", r"by \hyperref[a]{this} and Eq.~3", "by →(a)this and Eq. →(3)"),
        ("markdown", r"by $\eqref{a}$, \ref{b} and $(2)$", "by →(a), →(b) and →(2)"),
        (
            "markdown",
            "by {eq}`a`, {ref}`this <b>`, [-@eq-c] and @Eq-d.",
            "by →(a), →(b), →(eq-c) and →(eq-d).",
        ),
        ("markdown", "write to me@eq-lab.org", "write to me@eq-lab.org"),
        ("markdown", "\\[a (\\#eq:x)\\]\n\nby \\@ref(eq:x)", r"[[a]]@eq:x¶by →(eq:x)"),
        ("markdown", "$$a$$\n{#eq-x}", "[[a]]@eq-x"),
        ("markdown", '<a id="x"></a>\n$$a$$\n\nby [(1)](#x), [this](#x)', "[[a]]@x¶by →(x), this →(x)"),
        ("markdown", '(x)=\n$$a$$\n\nby <a href="#mjx-eqn-x">(1)</a>', "[[a]]@x¶by →(x)"),
        ("markdown", "(x)=\nWords.\n\n$$a$$", "Words.¶[[a]]"),
        ("markdown", "by (3), (2.1a) and equation 4.", "by →(3), →(2.1a) and equation →(4)."),
        ("markdown", "由式(3)和公式4", "由式→(3)和公式→(4)"),
        (
            "markdown",
            "parts: (1) one and (2) two, by Eq. (3) here",
            "parts: (1) one and (2) two, by Eq. →(3) here",
        ),
        ("markdown", "See [the method](#the-method).", "See the method."),
        ("markdown", "f(3) in Smith (2003)", "f(3) in Smith (2003)"),
        ("markdown", "(1) First\n\n(2) and (3) give", "(1) First¶→(2) and →(3) give"),
        ("rst", ".. _x:\n\n.. math:: a\n\nby :ref:`this <x>`, :eq:`y`", "[[a]]@x¶by this →(x), →(y)"),
    ],
)
def test_references_and_labels(format, text, expected):
    assert outline(text, format) == expected


ONE = r"\begin{equation}a\end{equation}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (rf"{ONE}\[a\]\begin{{equation*}}a\end{{equation*}}\section{{S}}{ONE}", "1;;;2"),
        (r"\begin{align}a\nonumber\\ \begin{cases}b\\c\end{cases}\\ d\tag{x}\\ e\end{align}", "1 2"),
        (r"\def\nn{\notag}\def\be{\begin{gather}}\def\ee{\end{gather}}\be a\nn\\ b\ee", "1"),
        (rf"\numberwithin{{equation}}{{section}}\section{{S}}{ONE}\section*{{T}}{ONE}", "1.1;1.2"),
        (rf"\documentclass{{book}}\chapter{{C}}{ONE}\appendix\chapter{{D}}{ONE}", "1.1;A.1"),
        (rf"\begin{{subequations}}{ONE}{ONE}\end{{subequations}}{ONE}", "1a 1;1b 1;2"),
        (rf"\setcounter{{equation}}{{6}}\renewcommand{{\theequation}}{{S\arabic{{equation}}}}{ONE}", "S7"),
        (rf"\renewcommand{{\theequation}}{{\roman{{equation}}}}{ONE}", ""),
        (rf"\setcounter{{equation}}{{\value{{mine}}}}{ONE}", ""),
        (rf"\chapter{{Of an unknown book}}{ONE}", ""),
        (rf"\mathtoolsset{{showonlyrefs}}{ONE}", ""),
    ],
)
def test_automatic_numbers(text, expected):
    blocks = read_text(text, "latex", Options()).blocks
    assert ";".join(" ".join(block.numbers) for block in blocks if isinstance(block, Formula)) == expected
