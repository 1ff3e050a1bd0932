import json
import re

import pytest
from click.testing import CliRunner

from checker import Explanation, Place
from checker.cli import main
from checker.findings import Related
from tests.running.samples import step

RIDGE = r"""Let $X \in \mathbb{R}^{N \times D}$ and $w \in \mathbb{R}^D$. The matrix $S$ is symmetric.

$$
\nabla_w (w^T S w) = S w + S^T w = 2 S w
$$

$$
\begin{aligned}
X^T X w &= X^T y \\
w &= (X^T X)^{-1} X^T y
\end{aligned}
$$

$$
(a - b)^2 = (a - b)(a - b) = a^2 + 2ab + b^2
$$
"""


@pytest.fixture
def explain(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(place, text=RIDGE, *options, status=0):
        (tmp_path / re.split(":(?=cell|[0-9])", place)[0]).write_text(text, encoding="utf-8")
        done = CliRunner().invoke(main, ["explain", place, *options])
        assert done.exit_code == status, done.output
        return done.output

    return run


def section(output, title):
    return [line.strip() for line in output.split(f"\n{title}\n")[1].split("\n\n")[0].splitlines()]


def test_a_proved_step_shows_its_reading_its_facts_and_its_moves(explain):
    output = explain("ridge.md:4:36")
    assert output.startswith("ridge.md:4:36: proved[identity]")
    assert section(output, "Read as") == ["(S * w) + (S^T * w)", "= 2 * S * w"]
    assert {"S: a matrix, D by D, symmetric", "w: a column of length D"} <= set(section(output, "Symbols"))
    assert "line 1: S (symmetric)" in section(output, "Facts used")
    assert "- swap the indices of a matrix (it is symmetric)" in section(output, "Proved by these moves")
    assert len({line.split(":")[0] for line in section(output, "Tested with random values")}) > 1
    assert "latex2sympy2" not in output


def test_a_derived_equation_shows_the_move_and_where_it_starts(explain):
    output = explain("ridge.md:10")
    assert "on the left by (X^T * X)^(-1)" in section(output, "Proved by these moves")[0]
    assert any(fact.startswith("line 9: X^T X w") for fact in section(output, "Facts used"))
    scaled = explain("a.md:1:40", r"Let $a > 0$. $$2 a x = y \implies x = \frac{y}{2 a}$$")
    assert "by 1 / (2 * a)" in section(scaled, "Proved by these moves")[0]


def test_a_counterexample_can_be_checked_by_hand(explain):
    output = explain("ridge.md:15:40")
    a, b, before, after = map(int, re.findall(r"(?:= |is )(-?\d+)\b", section(output, "Counterexample")[0]))
    assert max(a, b) <= 5
    assert (before, after) == ((a - b) ** 2, (a + b) ** 2)
    assert section(output, "Should be") == ["a^2 - 2ab + b^2"]
    assert "Proved" not in output


def test_a_scalar_step_shows_both_readings_and_their_known_differences(explain):
    output = explain("a.md:1", r"$$\log(x^2 y^2) = \log x^2 + \log y^2$$")
    ours, theirs, difference = section(output, r"Two readings of \log(x^2 y^2)")
    assert (ours, theirs) == ("stepcheck: log((x^2) * (y^2))", "latex2sympy2: log(x**2*y**2, 10)")
    assert "base 10" in difference


def test_a_tested_step_says_what_stopped_the_proof(explain):
    output = explain("a.md:1:40", r"$$\frac{2}{3} \cdot 2 = \frac{4}{3} = 1.333$$")
    assert section(output, "Not proved, because") == ["it holds to the digits printed"]


def test_a_conditional_step_shows_how_to_state_its_condition(explain):
    output = explain("a.md:1", r"$$\nabla_x (x^T A x) = 2 A x$$")
    assert "A = A^T" in section(output, "To state the condition")[0]
    assert section(output, "Counterexample")[0].startswith("with ")


def test_without_a_column_every_step_on_the_line_is_shown(explain):
    assert re.findall(r"^ridge.md:4:(\d+)", explain("ridge.md:4"), re.MULTILINE) == ["22", "36"]


def test_a_step_that_was_not_read_is_still_explained(explain):
    assert "unchecked" in explain("a.md:1:30", r"$$(a + b)^2 = (b + a)^2 = \frac{a}$$")


def test_a_notebook_needs_its_cell(explain):
    cells = [{"cell_type": "markdown", "source": [text]} for text in ("Hello", "$$(a + b) c = a c + b c$$")]
    notebook = json.dumps({"cells": cells, "nbformat": 4})
    assert explain("a.ipynb:cell 2:1", notebook).startswith("a.ipynb:cell 2:1:15: proved")
    assert "needs its cell" in explain("a.ipynb:1", notebook, status=2)


def test_a_fact_from_the_configuration_is_named(explain, tmp_path):
    (tmp_path / "stepcheck.toml").write_text("[facts]\n'*.md' = ['A = A^T']")
    text = r"$$\nabla_x (x^T A x) = 2 A x$$"
    assert section(explain("a.md:1", text), "Facts used") == ["the configuration: A = A^T"]
    assert "conditional" in explain("a.md:1", text, "--isolated")


def test_a_bad_place_is_refused_with_its_cause(explain):
    assert "the nearest is on line 4" in explain("ridge.md:2", status=2)
    assert "expected PATH:LINE" in explain("ridge.md", status=2)
    assert "unknown encoding" in explain("ridge.md:4", RIDGE, "--encoding", "none", status=2)
    missing = CliRunner().invoke(main, ["explain", "missing.md:4"])
    assert (missing.exit_code, "missing.md" in missing.output) == (2, True)


def test_the_authors_text_stays_text(explain):
    output = explain("a.md:1", "$$(a + b) c = a c + b c \\text{[bold red]\x1b[2J}$$")
    assert "\x1b" not in output
    assert "proved" in output or "[bold red]" in output


def test_a_suspect_says_why_and_names_the_other_file(explain, monkeypatch):
    related = (Related(Place(4, 1, path="one.tex"), "the proof ends with", "a - b"),)
    suspect = step("unchecked", suspicion=0.4, doubt="they differ by 2b", related=related)
    monkeypatch.setattr("checker.cli.explain.explain_file", lambda *_, cell: [Explanation(suspect)])
    shown = explain("note.md:1")
    for part in ("40% likely", "they differ by 2b", "line 4 of one.tex: the proof ends with a - b"):
        assert part in shown


def test_clues_are_listed_for_and_against_with_the_strongest_first(explain, monkeypatch):
    clues = (
        ("weak", "a hint", 0.4),
        ("cited", "it cites a lemma", -1.5),
        ("strong", "one sign mends it", 2.0),
    )
    found = [Explanation(step(), clues=clues)]
    monkeypatch.setattr("checker.cli.explain.explain_file", lambda *_, cell: found)
    pros, cons = explain("note.md:1").partition("For a slip")[2].split("Against a slip")
    assert " ".join(pros.split()) == "+2.0 one sign mends it [strong] +0.4 a hint [weak]"
    assert cons.strip() == "-1.5 it cites a lemma [cited]"
