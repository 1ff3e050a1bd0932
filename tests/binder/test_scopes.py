"""Where a fact holds. Each row is a text, and whether a claim that needs the fact is verified after it."""

import pytest

from checker import Options, check_text

QUICK = Options(quick=True)
SYMMETRIC = r"$$u^T M v = v^T M u$$"
INDEPENDENT = r"$$E[U^2 V^2] = E[U^2] E[V^2]$$"
VALUE = r"$$(s + c)^2 = s^2$$"
EQUAL = r"$$p^2 + q^2 = 2pq$$"
POSITIVE = r"$$\sqrt{z^2} = z$$"
VECTORS = "Let $u$ and $v$ be vectors.¶"

HOLDS = [
    ("Let $M$ be a symmetric matrix.", SYMMETRIC),
    ("Suppose that the matrix $M$ is symmetric.¶We go on.¶Later still,", SYMMETRIC),
    ("If $M$ is a symmetric matrix, then", SYMMETRIC),
    ("If $M$ is a symmetric matrix, all is simple. In this case", SYMMETRIC),
    ("# Forms¶Let $M$ be a symmetric matrix.¶## A part of it", SYMMETRIC),
    ("# Notation¶Let $M$ be a symmetric matrix.¶# Results", SYMMETRIC),
    ("**Theorem.** Let $M$ be a symmetric matrix. Then all is well.¶**Proof.**", SYMMETRIC),
    ("We use:¶- a symmetric matrix $M$;¶- two vectors.¶Thus", SYMMETRIC),
    ("Let $M$ be a symmetric matrix.¶**Example.** Let $M$ be any matrix.¶**Remark.** Back to it:", SYMMETRIC),
    ("# One¶<!-- stepcheck: M = M^T -->¶# Two¶Let $M$ be a matrix.", SYMMETRIC),
    ("Seja $M$ uma matriz simétrica.", SYMMETRIC),
    ("Sea $M$ una matriz simétrica.", SYMMETRIC),
    ("Soit $M$ une matrice symétrique.", SYMMETRIC),
    ("Sei $M$ eine symmetrische Matrix.", SYMMETRIC),
    ("Пусть $M$ — симметричная матрица.", SYMMETRIC),
    ("$M$는 대칭 행렬이라고 하자.", SYMMETRIC),
    ("Let $U$ and $V$ be independent random variables.", INDEPENDENT),
    ("Let $U$ and $V$ be mutually independent random variables.", INDEPENDENT),
    ("Let $c = 0$.", VALUE),
    ("For $c = 0$ we have", VALUE),
    ("Assume that $p = q$.", EQUAL),
    ("# One¶Let $z > 0$.¶# Two", POSITIVE),
    ("Let $z > 0$. For all $z$,", POSITIVE),
]
ENDED = [
    ("Let $M$ be a square matrix. If $M$ is symmetric, all is simple. We have", SYMMETRIC),
    ("Let $M$ be a square matrix. When $M$ is symmetric all is simple, but in general", SYMMETRIC),
    ("If $M$ is a symmetric matrix, then¶$$M^T u = M u$$¶For a general matrix,", SYMMETRIC),
    ("# One¶Let $M$ be a symmetric matrix.¶# Two", SYMMETRIC),
    ("Let $M$ be a symmetric matrix. Now let $M$ be a square matrix.", SYMMETRIC),
    ("**Example.** Let $M$ be a symmetric matrix.¶**Remark.** In any event", SYMMETRIC),
    ("**Lemma.** Let $M$ be a symmetric matrix.¶**Proof.** Clear. ∎¶We have", SYMMETRIC),
    ("Two cases:¶- If $M$ is a symmetric matrix, we are done.¶- In the other,", SYMMETRIC),
    ("Let $M$ be an anti-symmetric matrix.", SYMMETRIC),
    ("Let $M$ be a nearly symmetric matrix.", SYMMETRIC),
    ("Let $M$ be a block-symmetric matrix.", SYMMETRIC),
    ("The matrix $M$ need not be symmetric.", SYMMETRIC),
    ("We do not require that the matrix $M$ is symmetric.", SYMMETRIC),
    ("Let $U$ and $V$ be conditionally independent random variables.", INDEPENDENT),
    ("Let $U$ and $V$ be asymptotically independent random variables.", INDEPENDENT),
    ("Let $U$ and $V$ be uncorrelated random variables.", INDEPENDENT),
    ("The variables $U$ and $V$ are not necessarily independent.", INDEPENDENT),
    ("With $c = 0$ we recover the old rule. We have", VALUE),
    ("Let $c = 0$. Next, for every $c$,", VALUE),
    ("Let $c = 0$. Now take $c > 0$.", VALUE),
    ("# One¶Let $c = 0$.¶# Two", VALUE),
    ("It is not true that $p = q$.", EQUAL),
    ("We never assumed $p = q$.", EQUAL),
    ("If $p = q$ there is nothing to show. We have", EQUAL),
    ("Let $z > 0$. For any real $z$,", POSITIVE),
    ("**Example.** Let $z > 0$.¶**Remark.** Also", POSITIVE),
]


def steps_of(text, format="markdown"):
    return check_text(text.replace("¶", "\n\n"), format, QUICK).steps


def last_verdict(text, claim):
    return steps_of(f"{VECTORS * (claim is SYMMETRIC)}{text}¶{claim}")[-1].verdict


@pytest.mark.parametrize(("text", "claim"), HOLDS)
def test_a_fact_holds(text, claim):
    assert last_verdict(text, claim) == "tested"


@pytest.mark.parametrize(("text", "claim"), ENDED)
def test_a_fact_has_ended_or_was_never_stated(text, claim):
    assert last_verdict(text, claim) != "tested"


def test_a_condition_after_a_display_holds_for_that_display_alone():
    first, second = steps_of(f"{VECTORS}{SYMMETRIC}¶if the matrix $M$ is symmetric.¶Also¶{SYMMETRIC}")
    assert (first.verdict, second.verdict) == ("tested", "conditional")


def test_three_false_identities_in_a_row_give_three_alarms():
    note = r"$$(t+1)^2 = t^2 - 2t + 1$$¶$$(t+3)^2 = t^2 + 3t + 9$$¶$$\cos 2t = \cos^2 t + \sin^2 t$$"
    assert [step.verdict for step in steps_of(note)] == ["wrong"] * 3


def test_a_refuted_identity_is_no_premise():
    note = r"$$\sin(s + t) = \sin s + \sin t$$¶$$2 \sin(s + t) - \sin s = \sin s + 2 \sin t$$"
    assert not [step for step in steps_of(note) if step.verdict == "tested" and not step.related]


def test_a_step_says_that_it_rests_on_a_line_that_was_not_verified():
    steps = steps_of(r"$$J = (a + b)^2 = k^2 + m$$¶$$J - m = k^2$$")
    assert steps[-1].verdict == "tested"
    assert "not verified" in steps[-1].message
    assert steps[-1].related[0].place.line == 1


@pytest.mark.parametrize(
    ("format", "first", "second", "cite"),
    [
        ("latex", r"\[ r + s = 2 t \label{e:2} \]", r"\[ r + s = 7 t \label{e:21} \]", r"\eqref{e:%s}"),
        ("latex", r"\[ r + s = 2 t \label{e:2} \]", r"\[ r + s = 7 t \label{e:21} \]", r"\cref{e:%s}"),
        ("markdown", "$$r + s = 2 t$$ {#eq-2}", "$$r + s = 7 t$$ {#eq-21}", "@eq-%s"),
        ("markdown", "$$r + s = 2 t$$ (e2)", "$$r + s = 7 t$$ (e21)", "{eq}`e%s`"),
        ("markdown", r"$$r + s = 2 t \tag{2}$$", r"$$r + s = 7 t \tag{21}$$", "(%s)"),
    ],
)
def test_a_citation_resolves_exactly(format, first, second, cite):
    def verdict(label, factor):
        return steps_of(
            f"Assume¶{first}¶or assume¶{second}¶By {cite % label},¶$$3r + 3s = {factor} t$$", format
        )[-1].verdict

    assert (verdict(2, 6), verdict(21, 21)) == ("tested", "tested")
    assert "tested" not in (verdict(2, 21), verdict(21, 6))


THEOREM = r"""\begin{theorem} Let $g(t) = (t - c)^2 e^{t}$. Then
\[ g'(t) = (t - c)(t - c %s 2) e^t . \]
\end{theorem}
\begin{proof}
\begin{align*}
g'(t) &= 2 (t - c) e^t %s (t - c)^2 e^t \\
&= %s .
\end{align*}
\end{proof}
"""


def test_a_theorem_is_checked_against_its_proof():
    steps = steps_of(THEOREM % ("-", "+", "(t - c)(t - c + 2) e^t"), "latex")
    assert [(step.line, step.verdict) for step in steps] == [(2, "wrong"), (6, "tested"), (7, "tested")]
    assert steps[0].fix == "(t - c)(t - c + 2) e^t"
    assert steps[0].related[0].place.line == 6


def test_a_slip_in_a_proof_is_carried_to_its_theorem():
    theorem = THEOREM.replace("(t - c)(t - c %s 2)", "(t - c)(2 %s t + c)")
    first, slip, _ = steps_of(theorem % ("-", "-", "(t - c)(2 - t + c) e^t"), "latex")
    assert (slip.verdict, first.carries) == ("wrong", slip.place)
    assert first.edits
