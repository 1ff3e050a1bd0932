"""The notes in `derivations/`, and their twins with one slip each."""

from pathlib import Path
from typing import NamedTuple

import pytest

from checker import check_file, check_text
from checker.findings import VERIFIED
from tests.proof.harness import without_numbers

NOTES = Path(__file__).parents[2] / "derivations"


class Twin(NamedTuple):
    note: str
    # The first is the slip; the others carry it on.
    changes: tuple[tuple[str, str], ...]

    @property
    def original(self):
        return (NOTES / f"{self.note}.md").read_text(encoding="utf-8")

    @property
    def text(self):
        text = self.original
        for old, new in self.changes:
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        return text

    @property
    def lines(self):
        return [self.original[: self.original.index(old)].count("\n") + 1 for old, _ in self.changes]


def twin(note, *changes):
    return Twin(note, changes)


TWINS = {
    "the gradient has the wrong sign": twin(
        "least-squares",
        (r"= \frac{1}{\sigma^2} \sum_{i=1}^N (y_i", r"= -\frac{1}{\sigma^2} \sum_{i=1}^N (y_i"),
    ),
    "the variance loses its square": twin(
        "least-squares", (r"{N}{2}\log(2\pi\sigma^2)", r"{N}{2}\log(2\pi\sigma)")
    ),
    "the inverse is lost from the estimate": twin("least-squares", (r"(X^T X)^{-1} X^T y", r"(X^T X) X^T y")),
    "the prior enters the normal equations with the wrong sign": twin(
        "map-normal-equations",
        (r"X^T X w + \frac{\sigma^2}{\tau^2} w &=", r"X^T X w - \frac{\sigma^2}{\tau^2} w &="),
        (r"(X^T X + \lambda I) w", r"(X^T X - \lambda I) w"),
        (r"(X^T X + \lambda I)^{-1}", r"(X^T X - \lambda I)^{-1}"),
    ),
    "the cross term loses its factor": twin("map-normal-equations", ("y - 2 w^T X^T y", "y - w^T X^T y")),
    "N is lost from the gradient": twin("log-linear", (r"- N \, \mathbb{E}", r"- \mathbb{E}")),
    "N is lost from the Hessian": twin("log-linear", (r"-N \operatorname{Cov}", r"-\operatorname{Cov}")),
    "the Hessian has the wrong sign": twin(
        "log-linear", (r"&= -\operatorname{Cov}", r"&= \operatorname{Cov}")
    ),
    "the log is lost in the decomposition": twin(
        "bayesian-network", (r"\sum_{n=1}^N \sum_{k=1}^K \log p", r"\sum_{n=1}^N \sum_{k=1}^K p")
    ),
    "the completed square has the wrong sign": twin(
        "bayesian-regression", (r"(w - m) + \frac{1}{2} m^T", r"(w - m) - \frac{1}{2} m^T")
    ),
    "the log of a quotient becomes a sum": twin("least-kl", (r"\log q(x) - \log p", r"\log q(x) + \log p")),
    "the entropy has the partition function with the wrong sign": twin(
        "maximum-entropy", (r"f_{kj} - \log Z \right)", r"f_{kj} + \log Z \right)")
    ),
    "the slope of the bound loses the total": twin(
        "iterative-scaling", (r"e^{C \delta_i} \sum_x", r"e^{\delta_i} \sum_x")
    ),
    "the coupling is weighted by the wrong spin": twin("pseudolikelihood", (r"\right) x_l", r"\right) x_k")),
    "the penalty of the lasso is upside down": twin(
        "laplace-prior", (r"\frac{\sigma^2}{b} \sum", r"\frac{b}{\sigma^2} \sum")
    ),
    "the slope in the first layer has the wrong sign": twin("backpropagation", ("g x^T", "-g x^T")),
    "the error goes back with the wrong sign": twin(
        "backpropagation", (r"\nabla_h L = V^T (z - y)", r"\nabla_h L = V^T (z + y)")
    ),
    "the slope in a variance loses a square": twin(
        "expectation-maximisation",
        (
            r"v_j} = \sum_{n=1}^N r_{nj} \left( \frac{(x_n - \mu_j)^2}{2 v_j^2}",
            r"v_j} = \sum_{n=1}^N r_{nj} \left( \frac{(x_n - \mu_j)^2}{2 v_j}",
        ),
    ),
    "the posterior mean moves the wrong way": twin(
        "kalman-update", (r"\mathbf{m} + K (", r"\mathbf{m} - K (")
    ),
}
each_twin = pytest.mark.parametrize("faulty", TWINS.values(), ids=TWINS)


@pytest.mark.parametrize("path", sorted(NOTES.glob("*.md")), ids=lambda path: path.stem)
def test_every_equality_is_proved_and_every_bound_holds_without_a_warning(path):
    report = check_file(path)
    bounds = [step for step in report.steps if step.relation in ("<=", ">=")]
    assert {step.verdict for step in report.steps if step not in bounds} - {"given"} == {"proved"}
    assert all(step.verdict in VERIFIED for step in bounds)
    assert not report.warnings
    assert not any(step.warnings for step in report.steps)


def test_every_note_has_a_twin():
    assert {faulty.note for faulty in TWINS.values()} == {path.stem for path in NOTES.glob("*.md")}


@each_twin
def test_a_slip_raises_one_alarm_and_its_copies_carry_it(faulty):
    steps, (slip, *carried) = check_text(faulty.text).steps, faulty.lines
    assert [step.line for step in steps if step.verdict == "wrong"] == [slip]
    assert [step.line for step in steps if step.carries and step.carries.line == slip] == carried
    assert not any(step.warnings for step in steps)


@each_twin
def test_the_prover_alone_accepts_the_other_lines_but_not_the_slip(faulty):
    slip = faulty.lines[0]
    start = len("\n".join(faulty.text.split("\n")[:slip]))
    steps = without_numbers(faulty.text[: faulty.text.index("$$", start) + 2])
    assert [step.verdict in VERIFIED for step in steps if step.line == slip] == [False]
    assert any(step.verdict in VERIFIED for step in steps)
