"""For each clue, a note with a step that shows it."""

import pytest

from checker import Options
from checker.diagnose.clues import CLUES, WEIGHTS
from checker.documents import read_text
from checker.engine import examine

SLIP = r"(a - b)^2 = a^2 + 2ab + b^2"
MANY = "¶".join(f"$$u_{k} = a + b + c + d^{k}$$" for k in range(2, 8))
NOTES = {
    "fails": SLIP,
    "opens": SLIP,
    "restates": "$$J = (t - m)^2$$¶$$J = t^2 + 2tm + m^2$$",
    "derived": "$$3x + 2 = y$$¶$$x = (y + 2)/3$$",
    "arrow": r"3x + 2 = y \implies x = (y + 2)/3",
    "said-to-follow": f"Hence¶$${SLIP}$$",
    "said-to-be-assumed": f"Suppose that¶$${SLIP}$$",
    "another-case": "$$J = (t - m)^2$$¶Similarly,¶$$J = t^2 + 2tm + m^2$$",
    "sibling": "$$y = wx + b$$¶$$y = -wx + b$$",
    "concludes": "**Theorem.** Then¶$$J = t^2 + 2tm + m^2$$¶**Proof.**¶$$J = (t - m)^2$$",
    "density-unnormalised": r"p(x) = \frac{1}{\sqrt{2 \pi}} e^{-x^2}",
    "inner-term": r"u = e^{a} e^{b} e^{a b} = e^{a + b}",
    "miscopied": r"u = (z - a y)^2 + 2 v + v = (z - \sin a)^2 + 3 v",
    "long-line": r"u = (a + b + c)^2 = a^2 + b^2 + c^2 + 2 a b + 2 a c - 2 b c + d^2 - d \cdot d",
    "mixed-up": "u = (a + b)(c + d) = ac + ad + bc + ad",
    "two-edits": r"u = (a + b)(c + d) = ac - ad - bc + bd",
    "term-cannot-vanish": r"u = (a + 1)^2 = a^2 + 2a",
    "solves": r"3x + 2 = y \implies x = (y + 2)/3",
    "only-solves": r"3x + 2 = y \implies x = (y + 2)/3",
    "newer-twin": r"$$R(w) = w^2$$¶$$\hat R(w) = w^3$$¶$$\frac{d}{dw} R(w) = 3w^2$$",
    "recalls": "$$J = (t - m)^2$$¶# Summary¶$$J = (t + m)^2$$",
    "defect-mended": r"u = \sum_{i=1}^n a_i b_i = a_1 b_1 + a_1 b_2 + \dots + a_n b_n",
    "edit-restores": r"a x = b \implies x = b",
    "cites-definition": r"$$\label{j} J = (t - m)^2$$¶$$J \overset{\eqref{j}}{=} t^2 + 2tm + m^2$$",
    "fragment": "+ 3 + 4 = 20",
    "inline": r"That is $3 \times 4 = 13$.",
    "condition-like": "x^2 + y = 4",
    "identity-like": SLIP,
    "inequality": r"u = (a - b)^2 + 2ab \le 2ab",
    "argued": f"By symmetry,¶$${SLIP}$$",
    "disowned": "$$1 + 2 = 5$$¶which is a contradiction.",
    "cited": r"u = a + b \overset{\text{Lemma 3}}{=} a b",
    "brings-a-name": r"$$z = z_0$$¶# Later¶$$u = \sin(a + b) = \cos z_0$$",
    "brings-names": "u = a + b = c d",
    "new-member": "u = a + b = a_1^2 b^3",
    "loses-a-name": r"u = \sin(a + b) = \tan a",
    "loses-names": "u = a + b c = a",
    "unknown-objects": "u = E[X^2] = E[X]^2",
    "all-numbers": "2 + 3 = 6",
    "worked-out": "Let $x = 3$. Then¶$$x^3 = 28$$",
    "nearly-equal": "52340 / 17 = 3077",
    "domains-stated": r"For any real $x$,¶$$\sin 2x = \sin x$$",
    "moment-differs": r"Let $U \sim N(m, s^2)$ and $V = 3U$. Then¶$$V \sim N(m, 9s^2)$$",
    "does-not-solve": "Solve¶$$t^2 - t = 12$$¶One solution is $t = 9$.",
    "solved-in-numbers": "Solve¶$$t^2 - t = 12$$¶One solution is $t = 9$.",
    "property-denied": r"Let $A$ be any square matrix.¶$$\nabla_x x^T A x = 2 A x$$",
    "property-rescues": r"\nabla_x x^T A x = 2 A x",
    "property-may-rescue": "E[X Y] = E[X] E[Y]",
    "holds-sometimes": r"u = \sqrt{(x - 3)^2} = 3 - x",
    "mixed-reading": r"v = \frac{dy}{dx} = dy \cdot x",
    "piecewise": r"u = x^2 = \begin{cases} x & x > 1 \\ 2 & \text{otherwise} \end{cases}",
    "shapes-clash": r"Let $A \in \mathbb{R}^{2 \times 3}$.¶$$u = A A^T = A^T A + A$$¶$$v = A x = x^T$$",
    "ambiguous-notation": r"u = \frac{\mathbf{A}}{\mathbf{B}} = \mathbf{A} \mathbf{B}",
    "other-arithmetic": "We work modulo 5.¶$$2 + 4 = 1$$",
    "unread-words": "Here $t$ is prime.¶$$u = t^2 = t + 1$$",
    "unsettled-symbols": r"$$u = a + b = m n$$¶$$v = m n = m^2 \sin n$$",
    "lapsed-fact": "# One¶Let $c = 0$.¶# Two¶$$u = t + c = t$$",
    "unapplied-equation": r"Assume¶$$a + b + c = e^{d}$$¶$$u = \sin(a + b + c) = a b c$$",
    "outside-fact": "$$k = t + 1$$¶$$u = 2k = 2t + 3$$",
    "distant-fact": f"$$k = t + 1$$¶{MANY}¶$$v = 2k = 2t + 3$$",
    "self-contained": SLIP,
    "far-fact": "# One¶$$k = t + 1$$¶# Two¶$$u = 2k = 2t + 3$$",
    "confirmed-fact": "$$k = t + 1$$¶$$v = 3k = 3t + 3$$¶$$u = 2k = 2t + 3$$",
    "computes": r"$$J = (t - m)^2$$¶$$\frac{dJ}{dt} = t - m$$",
    "doubtful-fact": "$$k = a + b = t + 1$$¶$$u = 2k = 2t + 3$$",
    "after-a-mistake": rf"{SLIP} = \sin(a b)",
    "neighbours-agree": f"{SLIP} = (b - a)^2",
    "verified-nearby": f"(b - a)^2 = {SLIP}",
    "failed-nearby": r"u = \sin(a + b) = e^{ab} = \log(a^b)",
    "near-copy": "u = a (b + c) + d^2 = a (b - c) + d^2",
    "close-copy": "u = a (b + c) + d^2 = (c - b) a + d^2",
    "sign-slip": SLIP,
    "number-slip": "(a + b)^2 = a^2 + 3ab + b^2",
    "script-slip": "(a + b)^2 = a^2 + 2ab + b^3",
    "form-slip": r"\log \prod_i x_i = \prod_i \log x_i",
    "letter-slip": "u = (a + b)(c + d) = ac + ad + bc + ad",
    "term-slip": "For any real $a$ and $b$,¶$$(a + b)^2 = a^2 + b^2$$",
    "edit-moves-names": "u = a (b + c) = a b + a z",
    "edit-has-letters": "u = a (b + c) = a b + c",
    "edit-divides": r"u = \frac{a + b}{c} = \frac{a}{c} + b",
    "long-edit": r"\frac{n}{s}(m - (x_1 + x_2 + x_3 + x_4)) = 0 \implies m = \frac{x_1 + x_2 + x_3 + x_4}{n}",
    "earlier-line": r"S = \sum_{k=1}^m r_k = r^T r = \|r\|^2",
    "rescaled": r"Setting it to zero,¶$$\frac{d}{dt} (t - m)^2 = 2t - 2m = t - m$$",
    "rare-letter": f"{MANY}¶$$v = a (b + c) = a b + a z$$",
    "negated-whole": "$$J = t - m^2$$¶$$J = -(t - m m)$$",
    "could-be-a-fact": r"u = c (x_t + y) = c x_{t+1} + c y",
    "respelling": r"u = 2 (x + y) = 2 \mathbb{X} + 2 y = 2 y + 2 x",
    "announced": "Absorbing the factor,\n\n$$u = a x + 2 c = a x + c$$",
    "untidy-edit": "u = 2 x y = x y + x z",
    "edits-tried": SLIP,
    "certain-defect": r"S = \sum_{i=1}^n x_j",
    "strong-defect": "r_i = y_j - m",
    "likely-defect": r"y = a + + b",
    "possible-defect": "r = y_j - m",
    "defect-agrees": r"u = \sum_{i=1}^n 2 x_i = 2 \sum_{i=1}^n x_j",
}


def clues_in(note):
    text, options = note.replace("¶", "\n\n") if "$" in note else f"$${note}$$", Options(quick=True)
    return {
        clue
        for one in examine(read_text(text, "markdown", options), options)
        for clue in one.finding.judgement.clues
    }


@pytest.mark.parametrize("clue", CLUES)
def test_each_clue_fires(clue):
    assert clue in clues_in(NOTES[clue])


def test_the_fitted_weights_are_those_of_the_clues():
    assert WEIGHTS.keys() == CLUES.keys() == NOTES.keys()
