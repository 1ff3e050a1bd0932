import pytest

from tests.steps.laying_out import laid_out


@pytest.mark.parametrize(
    ("latex", "cites"),
    [
        (r"a \overset{\eqref{eq:a_1}}{=} b = c", [("eq:a_1",), ()]),
        (r"a &= b && \text{by \eqref{eq:12} and~\ref{two}} \\ &= c", [("eq:12", "two"), ()]),
        (r"a = b \quad \text{by } \cref{one, two}", [("one", "two")]),
        (r"a = b \eqref{one}", [("one",)]),
        (r"a \stackrel{(3)}{=} b \stackrel{(2.1), (4a)}{\le} c", [("3",), ("2.1", "4a")]),
        (r"a = b \quad \text{by (3)}", [("3",)]),
        (r"a = b \quad \text{by } (3)", [("3",)]),
        (r"a = b \quad \text{(using Eq. 7)}", [("7",)]),
        (r"a = b \tag{by (3)}", [("3",)]),
        (r"a = b \quad \text{by {eq}`main` and @eq-loss.}", [("main", "eq-loss")]),
        (r"a = b \quad \text{since $f(0)$ is small}", [()]),
        (r"a = b \qquad (3)", [()]),
    ],
)
def test_a_link_knows_what_it_cites(latex, cites):
    statement = laid_out(latex)[0]
    assert [link.cites for link in statement.links] == cites
    assert statement.sides[1].text == "b"


@pytest.mark.parametrize(
    ("latex", "labels"),
    [
        (r"a = b \label{eq:x_1} \tag{4.2}", [["eq:x_1", "4.2"]]),
        (r"\begin{align} a &= b \label{one} \\ c &= d \end{align}", [["one"], []]),
        (r"\label{both} \begin{split} a &= b \\ c &= d \end{split}", [["both"], ["both"]]),
        (r"a = b ~~~~ (3)", [["3"]]),
        (r"a = b, \quad \text{(2.10)}", [["2.10"]]),
        (r"a = b \cdots\cdots (1)", [["1"]]),
        (r"&(1) \ a = b \\ &2. \quad c = d", [["1"], ["2"]]),
    ],
)
def test_a_statement_knows_its_labels(latex, labels):
    statements = laid_out(latex)
    assert [statement.labels for statement in statements] == labels
    assert [side.text for side in statements[0].sides] == ["a", "b"]


@pytest.mark.parametrize("side", [r"2 (3)", r"f \, (3)", r"2 + \quad (3)", r"(2) \, (0.5)", r"(2) x"])
def test_a_bracketed_factor_is_no_number(side):
    (statement,) = laid_out(f"{side} = {side}")
    assert [one.text for one in statement.sides] == [side, side]
