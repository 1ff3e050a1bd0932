import pytest

from tests.documents.outline import outline

LATEX = [
    (
        r"\begin{lemma}[Name]\label{l}$a$\end{lemma}\begin{proof}$b$\end{proof}$c$",
        "⟦theorem@l|Lemma. [Name]<<a>>⟧⟦proof|Proof. <<b>>⟧<<c>>",
    ),
    (r"\newtheorem{st}[thm]{Main Theorem}[section]\begin{st}$a$\end{st}", "⟦theorem|<<a>>⟧"),
    (r"\newtheorem*{ex}{Exercise}\begin{ex}$a$\end{ex}", "⟦exercise|<<a>>⟧"),
    (r"\declaretheorem[name=Beispiel]{b}\begin{b}$a$\end{b}", "⟦example|<<a>>⟧"),
    (r"\begin{defn}$a$\end{defn}\begin{rmk*}$b$\end{rmk*}", "⟦definition|<<a>>⟧⟦remark|<<b>>⟧"),
    (r"\newenvironment{s}{\par\textbf{Solution.}}{}\begin{s}$a$\end{s}", "⟦solution|<<a>>⟧"),
    (r"\newenvironment{s}{\begin{proof}}{\end{proof}}\begin{s}$a$\end{s}", "⟦proof|<<a>>⟧"),
    (r"\frame{\frametitle{T}{\bf x}$a$}$b$", "⟦frame|#7 T#x<<a>>⟧<<b>>"),
    (
        r"\begin{enumerate}\item a\begin{itemize}\item b\end{itemize}c\item d\end{enumerate}e",
        "⟦item|a⟦item|b⟧c⟧⟦item|d⟧e",
    ),
    (
        "\\begin{proof}\n\n\\emph{Case 1.} a\n\n\\emph{Case 2.} b\\end{proof}c",
        "⟦proof|Proof.⟦case|Case 1. a⟧⟦case|Case 2. b⟧⟧c",
    ),
    (r"\noindent\textbf{Proof.} $a$ \qed $b$", "⟦proof|Proof. <<a>>⟧<<b>>"),
    (r"Theorem~\ref{t} gives", "Theorem →(t) gives"),
    (r"\end{proof}\begin{example}\begin{proof}a\end{example}b", "⟦example|Example.⟦proof|Proof. a⟧⟧b"),
]
MARKDOWN = [
    ("**Theorem:** $a$\n\n**Proof:** $b$\n\n# Next", "⟦theorem|Theorem: <<a>>⟧⟦proof|Proof: <<b>>⟧#1 Next#"),
    ("**Lemma 2** Let a\n**Proof** So. ∎\n\nb", "⟦theorem|Lemma 2 Let a⟧⟦proof|Proof So. ∎⟧b"),
    ("*Proof of Lemma 2.* a $\\square$\n\nb", "⟦proof|Proof of Lemma 2. a⟧b"),
    ("Example 3. a\n\nExample 4 (name). b", "⟦example|Example 3. a⟧⟦example|Example 4 (name). b⟧"),
    ("## Example 1\n\na\n\n## Rest", "#2 Example 1#⟦example|a⟧#2 Rest#"),
    ("**例1**：a\n\n**证明**：b", "⟦example|例1：a⟧⟦proof|证明：b⟧"),
    ("> **Example.** a\n\nb", "⟦example|Example. a⟧b"),
    ("Theorem 2 shows it.\n\nCase studies follow.", "Theorem 2 shows it.¶Case studies follow."),
    ("## Solution of the equation\na", "#2 Solution of the equation#a"),
    ("```{prf:theorem} Name\n:label: t\n\n$a$\n```\nb", "⟦theorem@t|<<a>>⟧b"),
    (":::{admonition} Example 2\n$a$\n:::\nb", "⟦example|<<a>>⟧b"),
    ("```{solution-start} e\n```\n$a$\n```{solution-end}\n```\nb", "⟦solution|<<a>>⟧b"),
    ("::: {#thm-a}\n## Name\na\n\n::: {.proof}\nb\n:::\n:::\nc", "⟦theorem@thm-a|#2 Name#a⟦proof|b⟧⟧c"),
    ("::: {.callout-note}\n## Example\na\n:::\nb", "#2 Example#⟦example|a⟧b"),
    ('```{theorem, label="p", name="N"}\n$a$\n```', "⟦theorem@thm:p|<<a>>⟧"),
    ("::: {.lemma #p}\na\n:::", "⟦theorem@lem:p|a⟧"),
    ("1. If a\n\n$$b$$\n\nc\n\n2. d\n\n$$e$$\n\nf", "⟦item|If a¶[[b]]¶c⟧⟦item|d¶[[e]]⟧f"),
    ("- a\n  - b\n- c", "⟦item|a⟦item|b⟧⟧⟦item|c⟧"),
]
RST = [
    (".. prf:lemma::\n   :label: l\n\n   a\n\n   .. proof:: b\n\nc", "⟦theorem@l|a⟦proof|b⟧⟧c"),
    (".. admonition:: Example 1\n\n   a\n\nb", "⟦example|Example 1¶a⟧b"),
    ("**Proof.** a\n\nNext\n====", "⟦proof|Proof. a⟧#1 Next#"),
    ("(a) one\n    more\n(b) two\n\nend", "⟦item|one more⟧⟦item|two⟧end"),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("format", "text", "expected"),
    [
        (format, *case)
        for format, cases in {"latex": LATEX, "markdown": MARKDOWN, "rst": RST}.items()
        for case in cases
    ],
)
def test_scopes(format, text, expected, line_end):
    assert outline(text.replace("\n", line_end), format).replace("# ", "#") == expected.replace("# ", "#")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"{\def\a{y}$\a$}$\a$", "yx"),
        (r"{\def\a{y}{\def\a{z}}$\a$}", "y"),
        (r"\begin{proof}\renewcommand{\a}{y}\end{proof}$\a$", "x"),
        (r"\begingroup\let\a\b\endgroup$\a$", "x"),
        (r"$\def\a{y}\a$ $\a$", "yx"),
        (r"{\def\pi{y}}$\pi$", r"\pi"),
        (r"{\def\a{z}{\gdef\a{y}}}$\a$", "y"),
        (r"{\global\def\a{y}}$\a$", "y"),
        (r"\AtBeginDocument{\def\a{y}}$\a$", "y"),
        (r"{\ifthenelse{\equal{a}{a}}{\def\a{y}}{}$\a$}$\a$", "yx"),
        (r"\ifthenelse{\equal{a}{b}}{}{\def\a{y}}$\a$", "y"),
    ],
)
def test_a_macro_ends_with_its_group(text, expected):
    parts = outline(r"\def\a{x}" + text, "latex").split("<<")[1:]
    assert "".join(part.partition(">>")[0] for part in parts) == expected
