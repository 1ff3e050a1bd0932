from dataclasses import replace
from pathlib import Path

import pytest

from checker.findings import Place
from checker.running.comparing import compare
from checker.running.config import Settings
from checker.running.judging import Judge
from tests.running.samples import report, step

REFUTED = {"verdict": "unchecked", "code": "missing-fact", "counterexample": "with a = 1"}


def judged(earlier, today, ignore=(), **options):
    comparison = compare("main", earlier, today)
    return Judge(**options).judge(comparison.reports, Settings(ignore=frozenset(ignore)), comparison)


def other(verdict="proved", line=9):
    return replace(step(verdict, "y + z", line), before=r"\int f")


@pytest.mark.parametrize(
    "now",
    [
        step(after="a + c", **REFUTED),
        step(**REFUTED),
        step("conditional", after="a^T", code="needs-symmetric"),
        step("unchecked", after="a^T", code="shape-unknown"),
        step("given", after="q", suspicion=0.01),
        replace(step(after="a + c", **REFUTED), before="a - c"),
    ],
)
def test_a_verified_step_that_is_now_refuted_becomes_a_suspect(now):
    outcome = judged([report(step("proved"), other())], [report(now, other())])
    broken, untouched = outcome.reports[0].steps
    assert (outcome.status, outcome.regressed) == (0, {("note.md", Place(1, 1))})
    assert (broken.is_suspect, broken.verdict, untouched) == (True, now.verdict, other())
    assert "verified at main" in broken.doubt
    assert judged([report(step("proved"))], [report(now)], fail_on_suspects=True).status == 1


def test_its_own_evidence_is_kept():
    now = step("unchecked", suspicion=0.8, doubt="they differ by 2")
    [broken] = judged([report(step("tested"))], [report(now)]).reports[0].steps
    assert (broken.suspicion, broken.doubt.endswith("they differ by 2")) == (0.8, True)


@pytest.mark.parametrize(
    ("then", "now"),
    [
        (step("proved"), step("unchecked", code="unread")),
        (step("unchecked"), step(**REFUTED)),
        (other(), step(**REFUTED)),
        (step("proved"), step(suspicion=0.0, **REFUTED)),
        (step("proved"), step("given", code="expected", counterexample="with a = 1")),
    ],
)
def test_no_other_step_is_accused(then, now):
    outcome = judged([report(then)], [report(now)])
    assert (outcome.regressed, outcome.reports[0].steps) == (set(), (now,))


def test_a_renamed_file_is_followed():
    earlier = [report(other(), path="unrelated.md"), report(step("proved"), path="old.md")]
    assert judged(earlier, [report(step(after="a + c"))]).regressed == {("note.md", Place(1, 1))}


def test_a_silenced_step_is_not_listed():
    outcome = judged([report(step("proved"))], [report(step(**REFUTED))], ["suspect"], fail_on_suspects=True)
    assert (outcome.status, outcome.regressed) == (0, set())


def test_an_old_suspect_is_cleared_and_one_that_became_wrong_is_new():
    suspect = step("unchecked", suspicion=0.4)
    outcome = judged([report(suspect)], [report(suspect)], fail_on_suspects=True)
    assert (outcome.status, outcome.baselined, outcome.reports[0].steps[0].verdict) == (0, 1, "unchecked")
    assert judged([report(suspect)], [report(step())]).status == 1


def test_of_two_copies_the_one_that_stayed_is_old():
    earlier = [report(other(line=1), step(line=2))]
    outcome = judged(earlier, [report(step(), path="a.md"), report(step(), other(line=2), step(line=3))])
    verdicts = [[found.verdict for found in file.steps] for file in outcome.reports]
    assert verdicts == [["wrong"], ["wrong", "proved", "given"]]


def test_a_baseline_and_a_revision_together_excuse_no_copy(tree):
    tree({"note.md": ""})
    Judge(baseline=Path("old.json"), write_baseline=True).judge([report(step())], Settings())
    assert judged([report(step())], [report(step(), step(line=2))], baseline=Path("old.json")).status == 1
