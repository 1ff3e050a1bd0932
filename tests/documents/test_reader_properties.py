import random
from contextlib import suppress

import pytest

from checker.documents import limits, read_text
from checker.documents.macros import ExpansionError, MacroTable
from checker.documents.model import Closing, Declaration, Formula, Opening
from checker.options import Options

TEX = r"""
\a \b \a{ \def\a \def\b#1 \newcommand{\a} \newcommand \let \newenvironment{e} \begin{e} \end{e} [1] [2][x]
#1 #2 # { } {} {#1} {\a} {\b\b} [ ] * \iffalse \ifx \if \ifnum \ifdefined \else \fi \newif \ifthenelse \equal
\ensuremath \frac \DeclarePairedDelimiter \NewDocumentCommand {som} \@ifstar \text{ \\ \ % x 1 = < ² ξ 𝐱 中
"""
MARKUP = r"""
$ $ $$ $$ \[ \] \( \) \\[ \\] \begin{align} \end{align} \begin \begin{document} \section \input \verb ` ```
```math ```{math} ```{note} ```{eval-rst} :::{math} ::: > - --- === <!-- --> stepcheck: .. math:: :: :math:`
\begin{proof} \end{proof} \item \begin{itemize} \end{itemize} **Proof.** Example. ∎ 1. :::{#thm-a} (3) \ref
\begingroup \endgroup \frame{ #. +--+--+ | {%math%} {%endmath%} \qed \gdef\a{x} \begin{box} \end{box}
:label: &lt; &#0; &#x110000; \_ <script> </script> macros: \displaystyle \begin{frame} ]( (a)
"""
GAPS = [" ", " ", "\n", "\n", "\n\n", "\r\n", "\r", "\t", "    ", "\u200b", "\x0c", "\x85", "\0", "\ud800"]


def soup(chance, pieces, longest=40):
    return "".join(chance.choices(pieces, k=chance.randrange(longest)))


def assert_inside(expand, start, end):
    with suppress(ExpansionError):
        assert all(start <= token.start < token.end <= end and token.text for token in expand())


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    monkeypatch.setattr(limits, "EXPANDED_TOKENS", 500)
    monkeypatch.setattr(limits, "EXPANDED_PROSE", 2000)


@pytest.mark.parametrize("format", ["markdown", "latex", "text", "rst"])
def test_any_text_is_read_and_spans_lie_inside(format, rounds=500):
    chance = random.Random(format)
    for _ in range(rounds):
        text = soup(chance, TEX.split() + MARKUP.split() + GAPS * 3)
        depth = 0
        for block in read_text(text, format, Options()).blocks:
            depth += isinstance(block, Opening) - isinstance(block, Closing)
            assert depth >= 0
            formula = block.formula if isinstance(block, Declaration) else block
            if isinstance(formula, Formula):
                assert 0 <= formula.start <= formula.end <= len(text)
                assert_inside(formula.tokens, formula.start, formula.end)
        assert depth == 0


def test_any_macros_expand_or_say_why_not(rounds=1500):
    chance, pieces = random.Random(1), [*TEX.split(), " "]
    for _ in range(rounds):
        table, text = MacroTable(), soup(chance, [*pieces, *[r"\a", r"\b"] * 8], 12)
        table.learn(rf"\def\a{{{soup(chance, pieces, 6)}}}\newcommand\b[2][\a]{{{soup(chance, pieces, 6)}}}")
        table.learn(soup(chance, pieces, 12))
        assert_inside(lambda: table.current.expand(text, 7), 7, 7 + len(text))  # noqa: B023


@pytest.mark.parametrize("format", ["markdown", "latex", "text"])
def test_thousands_of_unclosed_displays(format):
    document = read_text("\\begin{align} a\n\n" * 3000 + "$z$", format, Options())
    assert len(document.warnings) == limits.WARNINGS_OF_A_KIND
    last = [block for block in document.blocks if isinstance(block, Formula)][-1]
    assert last.tokens()[0].text == "z"
