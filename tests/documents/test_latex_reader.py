import pytest

from tests.documents.outline import outline, outline_of, read_tree

CASES = [
    (r"\href{a%20b}{see} $c$", "see <<c>>"),
    (r"It is \Sexpr{fit$mean}or $c$", "It is or <<c>>"),
    (r"Let $x$, \(y\): \[a\] $$b$$", "Let <<x>>, <<y>>: [[a]] [[b]]"),
    ("\\begin{align*}a\n%\\end{align*}\nb\\end{align*}", r"[[\begin{align*}a b\end{align*}]]"),
    ("$a % $\nb$ 5\\% \\$3 % $c$", "<<a b>> 5% $3"),
    (r"\verb|$a$| \begin{verbatim}$b$\end{verbatim}\begin{tikzpicture}$c$\end{tikzpicture}$d$", "<<d>>"),
    (r"\iffalse $a \iff b$ \ifx\a\b \fi $b$ \else $c$\fi", "<<c>>"),
    (r"\newif\ifkey \keytrue \ifkey $a$\else $b$\fi", "<<a>>"),
    (r"\newboolean{key}\ifthenelse{\boolean{key}}{$a$}{$b$}", "<<b>>"),
    (r"\ifthenelse{\equal{a}{a}}{$a$}{$b$}", "<<a>>"),
    ("\\title{$a$}\n\\begin{document}$b$\\end{document}$c$", "<<b>>"),
    (
        r"\section*[s]{A \emph{fit}}\label{s}is \textbf{symmetric}~by \ref{e}",
        r"#2 A fit#is symmetric by →(e)",
    ),
    (r"\begin{frame}[t]{Title}x\end{frame}\begin{exercise}y", "#7 Title#⟦frame|x⟧#7 Exercise#⟦exercise|y⟧"),
    (r"\begin{itemize}\item<2-> a \item b\end{itemize}", "⟦item|a⟧⟦item|b⟧"),
    ("% stepcheck: A = A^T\n$$a$$", "!!A = A^T!![[a]]"),
    (r"\newcommand{\pd}[1]{#1 definite}is \pd{positive}", "is positive definite"),
    (r"\newcommand{\ex}[1]{\section{#1}}\ex{One}", "#2 One#"),
    (r"\newcommand{\hide}[1]{}\newcommand{\note}[1]{\emph{#1}}\hide{$a$}\note{$b$}", "<<b>>"),
    (r"\newcommand{\X}{\ensuremath{X_1}\xspace}\def\Y{$y$}so \X, \Y", "so <<X_1>>, <<y>>"),
    (
        r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a\ee b",
        r"[[\begin{equation} a\end{equation}]] b",
    ),
    (r"\newcommand{\eq}[1]{\[#1\]}\eq{a = b}", "[[a = b]]"),
    (r"\newenvironment{eq}{\begin{align}}{\end{align}}\begin{eq}a\end{eq}", r"[[\begin{align}a\end{align}]]"),
    (r"\def\a{x}$\a$\def\a{y}$\a$", "<<x>><<y>>"),
    (r"\ifdefined\N \renewcommand{\N}{a}\else\newcommand{\N}{b}\fi$\N$", "<<b>>"),
    (r"\ifx\N\undefined\def\N{a}\else\def\N{b}\fi$\N$", "<<a>>"),
    (r"\def\loop{\loop\loop}\loop $a$", "<<a>>"),
    ("<<plot>>=\nd$x + d$y\n@\n$a$", "<<a>>"),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("text", "expected"), CASES)
def test_latex(text, expected, line_end):
    assert outline(text.replace("\n", line_end), "latex") == expected


def test_includes_give_macros_and_keep_their_formulas_apart(tmp_path):
    files = {
        "a.tex": r"\usepackage{amsmath,mine}\input{sub/one}$\a\b\c$",
        "mine.sty": r"\def\a{x}\def\frac{\@internal}",
        "sub/one.tex": r"\def\b{y} $hidden$ \input sub/two",
        "sub/two.tex": r"\def\c{\frac12} % \def\c{no}",
    }
    document = read_tree(tmp_path, "a.tex", files)
    assert outline_of(document) == r"«one:<<hidden>>»<<xy\frac12>>"
    assert document.warnings == ()
    assert {str(tmp_path / name) for name in ("amsmath.sty", "sub/two.tex")} <= set(document.dependencies)


def test_a_chapter_takes_what_its_root_defines_before_it(tmp_path):
    files = {
        "another.tex": r"\documentclass{book}\def\b{no}",
        "main.tex": r"\documentclass{book}\def\a{x}\begin{document}\include{gone}\include{ch/one}\def\a{no}",
        "ch/one.tex": r"$\a\b$",
    }
    document = read_tree(tmp_path, "ch/one.tex", files)
    assert outline_of(document) == r"<<x\b>>"
    assert document.warnings == ()


def test_a_named_root(tmp_path):
    files = {"book/main.tex": r"\def\a{x}", "one.tex": "% !TEX root = book/main.tex\n$\\a$"}
    assert outline_of(read_tree(tmp_path, "one.tex", files)) == "<<x>>"


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        (r"\input{gone}", "missing-include", "gone was not found"),
        (r"\usepackage{./gone}", "missing-include", "gone was not found"),
        (r"\input{FOLDER/b}", "missing-include", "only relative paths"),
        (r"\input{a}", "include-limit", "includes itself"),
        (r"\input{deep0}", "include-limit", "16 deep"),
    ],
)
def test_an_include_that_fails_is_a_warning(tmp_path, command, code, words):
    files = {f"deep{level}.tex": rf"\input{{deep{level + 1}}}" for level in range(30)}
    files |= {"a.tex": "$a$\n" + command.replace("FOLDER", tmp_path.as_posix()), "b.tex": ""}
    document = read_tree(tmp_path, "a.tex", files)
    [warning] = document.warnings
    assert (warning.code, warning.place.line) == (code, 2)
    assert words in warning.message
    assert outline_of(document) == "<<a>>"


def test_only_tex_files_are_included(tmp_path):
    files = {"a.tex": r"\input{b.csv}\IfFileExists{c}{\input{c}}{}$\a$", "b.csv": r"\def\a{x}"}
    document = read_tree(tmp_path, "a.tex", files)
    assert (outline_of(document), document.warnings) == (r"<<\a>>", ())
