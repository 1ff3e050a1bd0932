import json

import pytest

from checker.documents import read_text
from checker.documents.model import Formula
from checker.options import Options
from tests.documents.outline import spelled

GRID = "+-----+------------+\n{}\n+-----+------------+"
# Each holds the one equation `a = b`.
SHOWN = {
    "latex": [
        r"\NewEnviron{e}{\begin{equation}\BODY\end{equation}}\begin{e}a = b\end{e}",
        r"\NewEnviron{e}[1]{\textbf{#1}\BODY}\begin{e}{T}$a = b$\end{e}",
        r"\NewDocumentEnvironment{e}{+b}{\[#1\]}{}\begin{e}a = b\end{e}",
        r"\NewDocumentEnvironment{e}{o}{\begin{align}}{\end{align}}\begin{e}[x]a = b\end{e}",
        r"\newenvironment{e}{\equation}{\endequation}\begin{e}a = b\end{e}",
        r"\newenvironment{e}{\csname align*\endcsname}{\csname endalign*\endcsname}\begin{e}a = b\end{e}",
        r"\newenvironment{e}{\[}{\]}\newenvironment{f}{\begin{e}}{\end{e}}\begin{f}a = b\end{f}",
        r"\newenvironment{e}{$}{$}\begin{e}a = b\end{e}",
        r"\newcommand{\e}[2]{\vspace{1ex}\begin{equation}#2\label{#1}\end{equation}}\e{x}{a = b}",
        r"\newcommand{\e}[1]{\begin{center}$#1$\end{center}}\newcommand{\f}[1]{So \e{#1}}\f{a = b}",
        r"\def\be{\begin{equation}}\def\ee{\end{equation}}\newcommand{\e}[1]{\be #1 \ee}\e{a = b}",
        r"\newcommand{\e}[2]{#1 #1}\e{$a = b$}{$c = d$}",
        r"\newcommand<>{\e}[1]{\only#2{#1}}\e<2->{$a = b$}",
        r"\only<2|handout:0>{$a = b$}\only<0>{$c = d$}",
        r"\begin{onlyenv}<2->\[a = b\]\end{onlyenv}\begin{frame}<0>$c = d$\end{frame}",
        r"\begin{tikzpicture}\node{\begin{minipage}{2cm}$a = b$\end{minipage}};\end{tikzpicture}",
        r"\ifsolutions x\else $a = b$\fi",
        r"\ifodd\value{page} \iftrue x\else $c = d$\fi \else $a = b$\fi",
        r"\newcommand{\s}[1]{\section{#1}}\s{On $a = b$}",
        r"\e{" * 200 + "$a = b$" + "}" * 200,
        r"\newcommand{\e}[1]{\emph{#1}}" + r"\e{" * 200 + "$a = b$" + "}" * 200,
    ],
    "markdown": [
        "{% math %}\na = b\n{% endmath %}",
        "So {% m %}a = b{% em %}",
        "{% katex display %}a = b{% endkatex %}",
        "{% math %}$$a = b$${% endmath %}",
        "{{< katex display >}}\na = b\n{{< /katex >}}",
        "{{< math >}}\n$$a = b$$\n{{< /math >}}",
        "<d-math block>a = b</d-math>",
        "```{aside}\n$$a = b$$\n```",
        "```{list-table}\n* - x\n  - $a = b$\n```",
        "```{admonition} On $a = b$\nx\n```",
        "```{=html}\n\\[a = b\\]\n```",
        "```ad-note\n$a = b$\n```",
        "a.  x\n\n    y\n\n    $$a = b$$",
        "(i) x\n\n    so $a = b$",
        "(@one) x\n\n    so $a = b$",
        "Term\n:   x\n\n    so $a = b$",
        "<details>\n\n    so $a = b$\n\n</details>",
        "    Name   Rule\n    ----   -------\n    x      $a = b$",
        GRID.format("| x   | $a = b$    |"),
        GRID.format("| x   | $$         |\n|     | a =        |\n|     | b $$       |"),
        GRID.format("| 名 | $a = b$ |"),
    ],
    "rst": [
        "#. .. math:: a = b",
        "==  ==\nx   .. math::\n\n       a =\n       b\ny   z\n==  ==",
        "==  ==  ==\n:math:`a = b`  x\n==  ==  ==",
        "(a) x\n\n    .. math::\n\n       a = b",
        ".. list-table::\n\n   * - x\n     - .. math:: a = b",
        ":Rule: so :math:`a = b`",
        ".. [1] .. math:: a = b",
        "On :math:`a = b`\n================",
        ".. role:: m(math)\n\n:m:`a = b`",
        "It costs $5, and $a = b$.",
        ".. raw:: latex\n\n   \\[a = b\\]",
        GRID.format("| x   | .. math::  |\n|     |            |\n|     |    a =     |\n|     |    b       |"),
        "+---------------+---+\n| :math:`a = b` | x |\n+---------------+---+",
    ],
    "notebook": [json.dumps({"cells": [{"cell_type": "code", "source": ["%%latex\n", "$$a = b$$"]}]})],
}
HIDDEN = {
    "latex": [
        r"\excludecomment{h}\begin{h}$a = b$\end{h}",
        r"\NewEnviron{h}{}\begin{h}$a = b$\end{h}",
        r"\newenvironment{h}{\expandafter\comment}{\expandafter\endcomment}\begin{h}$a = b$\end{h}",
        r"\lstnewenvironment{h}[1][]{}{}\begin{h}$a = b^2$\end{h}",
        r"\newif\ifkey\newcommand{\key}[1]{\ifkey #1\fi}\key{$a = b$}",
        r"\phantom{$a = b$}\sout{$a = b$}",
    ],
    "markdown": [
        "{::comment}\n$$a = b$$\n{:/comment}",
        "{/* $$a = b$$ */}",
        "::: {.hidden}\n$$a = b$$\n:::",
        "```{code-cell} python\n'$a = b$'\n```",
        "```{python}\n'$a = b$'\n```",
        "```latex\n$$a = b$$\n```",
        "Write `\\frac{a}{b}`",
    ],
    "rst": [".. raw-code::\n\n   $a = b$", "Type ``$a = b$``"],
}
UNREAD = {
    "latex": [
        r"\beq \frac{a}{b} = \sum c \eeq",
        r"\begin{unknown} (a+b)^2 = c \end{unknown}",
        r"\newcommand{\e}[1]{So \[a = #1\]}\e{b}",
    ],
    "markdown": [
        r"So \frac{a}{b} = \sqrt c",
        "x\n\n    So\n    $$a = b$$",
        "![](https://latex.codecogs.com/svg?\\frac{a}{b}=c)",
        '<math xmlns="http://www.w3.org/1998/Math/MathML"><mi>a</mi></math>',
        GRID.format("| x   | $$ a =     |\n| y   | b $$       |"),
    ],
    "rst": ["So .. math:: a = b", ".. include:: a.rst\n   :start-after: x", ".. math: a = b"],
}


def each(table):
    return [(format, text) for format, texts in table.items() for text in texts]


def read(text, format):
    document = read_text(text, format, Options())
    formulas = [spelled(block.tokens()) for block in document.blocks if isinstance(block, Formula)]
    return formulas, [warning.code for warning in document.warnings]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("format", "text"), each(SHOWN), ids=range(len(each(SHOWN))))
def test_what_is_rendered_is_read(format, text, line_end):
    [formula], warnings = read(text.replace("\n", line_end), format)
    assert formula.removeprefix("\\begin{").partition("\\end")[0].split("}")[-1] == "a = b"
    assert warnings == []


@pytest.mark.parametrize(("format", "text"), each(HIDDEN))
def test_what_is_hidden_is_not_read(format, text):
    assert read(text, format) == ([], [])


@pytest.mark.parametrize(("format", "text"), each(UNREAD))
def test_what_cannot_be_read_gives_one_warning(format, text):
    assert read(text, format) == ([], ["unread-maths"])


@pytest.mark.parametrize(
    ("body", "formulas"),
    [
        ("a = b\n\nc &= d \\\\\n&= e", ["a = b", r"c &= d \\ &= e"]),
        ("a = b\n\n= c\n\n+ d", ["a = b = c + d"]),
        ("\\begin{split}a = b\n\nc = d\\end{split}", [r"\begin{split}a = b c = d\end{split}"]),
    ],
)
def test_a_blank_line_separates_the_equations_of_a_directive(body, formulas):
    assert read(f"```{{math}}\n{body}\n```", "markdown") == (formulas, [])
