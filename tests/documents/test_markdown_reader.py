import pytest

from checker.documents import read_text
from checker.options import Options
from tests.documents.outline import outline, outline_of, read_tree

CASES = [
    ("$ab + cd $ and $2n $.", "<<ab + cd>> and <<2n>>."),
    ("---\nNote:\n$$a$$\n\n---", "Note: [[a]]"),
    ("Let $x$ be\nreal.\n\n$$\na = b\n$$", "Let <<x>> be real.¶[[a = b]]"),
    ("$ x $ and $a$$b$", "<<x>> and <<a>><<b>>"),
    ("so $`a_1`$\n\n```math\na = b\n```", "so <<a_1>>¶[[a = b]]"),
    ("Let $$x = 1$$ hold.\n\n$$a = b$$", "Let <<x = 1>> hold.¶[[a = b]]"),
    ("With $x$ we get $$a = b$$", "With <<x>> we get [[a = b]]"),
    (r"$\begin{aligned}a&=b\end{aligned}$", r"[[\begin{aligned}a&=b\end{aligned}]]"),
    (r"so \(x\) and \[a = b\]", "so <<x>> and [[a = b]]"),
    (r"\\[ \\frac{a}{b} \\\\ \\{c\\} \\]", r"[[\frac{a}{b} \\ \{c\}]]"),
    (r"so \\(\alpha\_1\\)", r"so <<\alpha_1>>"),
    (r"as in \[1\] \(see below\)", "as in [1] (see below)"),
    ("\\begin{align}\na &= b\n\\end{align}", r"[[\begin{align} a &= b \end{align}]]"),
    ("$$\na\n=\nb\n- c\n+ d\n\n    e\n$$", "[[a = b - c + d e]]"),
    ("$$ a \\text{ if $b$} $$ \n\n$c \\text{ if $d$}$", r"[[a \text{ if $b$}]]¶<<c \text{ if $d$}>>"),
    ("> $$\n> a \\\\\n> > b\n> $$", r"[[a \\ > b]]"),
    ("$$\na\n> b\n$$", "[[a > b]]"),
    ("> ```math\n> a =\n> b\n> ```", "[[a = b]]"),
    ("- one $a$\n- two\n\n    $$b$$", "⟦item|one <<a>>⟧⟦item|two¶[[b]]⟧"),
    ("text\n\n    $$a = b$$", "text¶[[a = b]]"),
    ("```{math}\n:label: fit\n\na = b\n```\nBy {eq}`fit`, {math}`c`", r"[[a = b]]@fit¶By →(fit), <<c>>"),
    ("$$a$$ (one)\n\n$$b$$ {#eq-two}\n\nSee @eq-two.", r"[[a]]@one¶[[b]]@eq-two¶See →(eq-two)."),
    ("$$a$$\n:eqlabel:`one`\n\nSee :eqref:`one`", r"[[a]]@one¶See →(one)"),
    ("````{note}\nSo $a$\n```python\n$b$\n```\n````", "So <<a>>"),
    (":::{math}\na = b\n:::\n\n::: {.callout-note}\n$c$\n:::", "[[a = b]]¶<<c>>"),
    ("```{eval-rst}\n.. math:: a = b\n```", "[[a = b]]"),
    ("```{exercise}\n$a$\n```", "#7 Exercise#⟦exercise|<<a>>⟧"),
    ("!!! note\n\n    Let $a$", "Let <<a>>"),
    ("```{r}\nd$x + d$y\n```\n\n    $a$\n\nuse `$b$` <!-- $c$ --><code>$d$</code>", "use $b$"),
    ("---\ntitle: $a$\n---\n# One\n\nTwo\n---", "#1 One# #2 Two#"),
    ("## Case $n=1$\ntext", "#2 Case $n=1$#⟦case|Case <<n=1>>¶text⟧"),
    ("**Let** _a_ [symmetric](http://a.b/$x$) <b>matrix</b> &amp; $A$", "Let a symmetric matrix & <<A>>"),
    ("[earlier]({% post_url a %}) post", "earlier post"),
    ("<!-- stepcheck: A = A^T -->\n$$a$$", "!!A = A^T!! [[a]]"),
    ("% stepcheck: ignore\n$$a$$", "!!ignore!! [[a]]"),
    ("$$\na % stepcheck: ignore\n$$", "!!ignore!![[a]]"),
    ("$\\newcommand{\\R}{\\mathbb{R}}$ $\\R$", r"<<\mathbb{R}>>"),
    ("\\def\\a{x}\n\n$$\\def\\b{y} \\a\\b$$", "[[xy]]"),
    ("---\nheader-includes:\n  - \\newcommand{\\a}{x}\n---\n$\\a$", "<<x>>"),
    ("---\nmath:\n  '\\n': '\\|#1\\|'\n---\n$\\n{x}$", r"<<\|x\|>>"),
    (
        '<script>M = {macros: {R: "\\\\mathbb{R}", b: ["\\\\bf #1", 1]}}</script>$\\R\\b x$',
        r"<<\mathbb{R}\bf x>>",
    ),
    ('<script type="math/tex; mode=display">a = b</script>', "[[a = b]]"),
    ("It costs $5, and $x$ is free", "It costs $5, and <<x>> is free"),
    ("| $a$ b$ |\n| Best $\\hat c$ |", r"| <<a>> b$ | | Best <<\hat c>> |"),
    ("$2 x$ or $\\times$3", r"<<2 x>> or <<\times>>3"),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("text", "expected"), CASES)
def test_markdown(text, expected, line_end):
    assert outline(text.replace("\n", line_end)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "$5 or $10",
        "$5-$10",
        "$4 - $1.50 = $2.50",
        "5$ and 6$",
        "takings of $400, costs = $350",
        "$HOME and $PATH",
        "$a\n\nb$",
    ],
)
def test_dollars_that_open_no_formula(text):
    assert outline(text) == text.replace("\n\n", "¶")


def test_a_stray_display_costs_only_itself():
    document = read_text("$$ a\n\nNow we turn to the rest.\n\n$$b$$", "markdown", Options())
    assert outline_of(document).endswith("rest.¶[[b]]")
    assert [(warning.code, warning.place.line) for warning in document.warnings] == [("unclosed-formula", 1)]


def test_options_come_first():
    assert outline("$\\A$", macros=(r"\def\A{B}",), facts=(r"\A > 0",)) == "!!B > 0!!<<B>>"


def test_macros_of_the_site(tmp_path):
    settings = 'mathjax3_config = {"tex": {"macros": {"R": r"\\mathbb{R}"}}}\n'
    document = read_tree(tmp_path, "a/b.md", {"conf.py": settings, "a/b.md": "$\\R$"})
    assert outline_of(document) == r"<<\mathbb{R}>>"
    assert str(tmp_path / "conf.py") in document.dependencies


@pytest.mark.parametrize("heading", ["##\u00a0Title", "\ufeff## Title", "Title\n---\u200b"])
def test_an_odd_blank_hides_no_heading(heading):
    blocks = read_text(f"Before.\n\n{heading}\n", "markdown", Options()).blocks
    assert (blocks[-1].level, blocks[-1].text) == (2, "Title")
