import pytest

from checker.documents.macros import ExpansionError, MacroTable
from checker.documents.tokens import Spelling, Token, tokenize
from tests.documents.outline import spelled


def expand(definitions, text):
    table = MacroTable()
    table.learn(definitions)
    return table.current.expand(text, 0)


@pytest.mark.parametrize(
    ("definitions", "text", "expected"),
    [
        (r"\newcommand*\f[2]{#2#1}", r"\f a{bc}", "bca"),
        (r"\newcommand{\y}[1][i]{y_#1}", r"\y+\y[j]", "y_i+y_j"),
        (r"\def\a{x}\providecommand{\a}{y}", r"\a", "x"),
        (r"\def\p(#1,#2){#2|#1}", r"\p(a,{b,c})", "{b,c}|a"),
        (r"\let\old\phi\def\phi{\bm\old}", r"\phi", r"\bm\phi"),
        (r"\def\a{x}\let\b=\a\def\a{y}", r"\a\b", "yx"),
        (r"\DeclareMathOperator*{\tr}{\mathrm{tr}}", r"\tr", r"\operatorname{tr}"),
        (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs*{x}\abs[\big]y", r"\left| x\right|\left| y\right|"),
        (r"\DeclarePairedDelimiterX\ip[2]{<}{>}{#1,#2}", r"\ip ab", r"\left< a,b\right>"),
        (r"\NewDocumentCommand\E{o m}{E\IfValueT{#1}{_#1}[#2]}", r"\E x\E[q]x", "E[x]E_q[x]"),
        (r"\newcommand\E[1][]{E\ifthenelse{\equal{#1}{}}{}{_#1}}", r"\E\E[q]", "EE_q"),
        (r"\newcommand\E[1][]{E\if\relax\detokenize{#1}\relax\else_#1\fi}", r"\E\E[q]", "EE_q"),
        (r"\newcommand\E[1][]{E\ifx&#1&\else_#1\fi}", r"\E\E[q]", "EE_q"),
        (r"\def\d#1{d\ifnum#1>1^#1\fi}", r"\d1\d2", "dd^2"),
        (r"\def\a{\ifmmode x\else$x$\fi}", r"\a", "x"),
        (r"\def\a{\@ifstar{x}{y}}", r"\a*\a", "xy"),
        (r"\def\s{a+b}", r"\frac\s\s\s\sqrt\s", r"\frac{a+b}{a+b}a+b\sqrt{a+b}"),
        (r"\def\xi{x_i}", r"\xi ξ", r"x_i \xi"),
        (r"\let\was\left\def\left{\mathopen{}\was}", r"\left(", r"\left("),
    ],
)
def test_expansion(definitions, text, expected):
    assert spelled(expand(definitions, text)) == expected


def test_a_body_spans_the_call_and_an_argument_itself():
    tokens = expand(r"\def\two{2}\def\sq#1{#1^\two}", r"a\sq{x}")
    assert tokens == [Token("a", 0, 1), Token("x", 5, 6), Token("^", 1, 7, True), Token("2", 1, 7, True)]


@pytest.mark.parametrize(
    ("definitions", "text", "words"),
    [
        (r"\def\a{\a}", r"\a", r"\a expands to more"),
        (r"\def\a{x\b}\def\b{\a\a}", r"1+\a", r"\a expands to more"),
        (r"\def\a#1{\a{#1#1}}", r"\a x", r"\a expands to more"),
        (r"\def\a#1{#1}", r"\a{x", r"argument of \a"),
        (r"\def\a{\ifdim 1pt>0pt x\fi}", r"\a", r"\ifdim"),
        ("", "x" * 100_001, "longer than"),
    ],
    ids=range(6),
)
def test_expansion_errors(definitions, text, words):
    with pytest.raises(ExpansionError) as error:
        expand(definitions, text)
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ϵ−ε×µ≤∑⋮", r"\epsilon-\varepsilon\times\mu\leq\sum\vdots"),
        ("A⁻¹x₁₂²", "A^{-1}x_{12}^{2}"),
        ("𝐱ℝ𝑦𝜖ℎ½", r"\mathbf{x}\mathbb{R}y\epsilonh\frac{1}{2}"),
        ("（a，b）＝１", "(a,b)=1"),
        ("a\u00a0\u200b b\u200bc", "a bc"),
        ("80\\% % no\n + 损失", r"80\% + 损失"),
        (r"a\_1\*b &lt; \text{n\_max} &= &#x3b1;", r"a_1*b < \text{n\_max} &= \alpha"),
    ],
)
def test_other_spellings(text, expected):
    assert spelled(tokenize(text, 0, Spelling(markdown=True))) == expected


def test_other_spellings_keep_their_spans():
    tokens = tokenize("σ&lt;", 10, Spelling(markdown=True))
    assert tokens == [Token(r"\sigma", 10, 11), Token("<", 11, 15)]
