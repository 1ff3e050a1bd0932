"""Repairs that depend on each other: before the mistake, in a later round, or in another file."""

from dataclasses import replace
from pathlib import Path

import pytest

from checker import Edit, Place, Step, Verdict
from checker.documents.model import Formula
from checker.engine import Findings
from checker.fixing import plan_fix
from checker.running.config import Settings
from checker.running.discovery import find_documents
from checker.running.planning import Planner
from checker.running.runner import Runner


@pytest.fixture(autouse=True)
def engine(monkeypatch, tmp_path):
    """Stands in for the engine. `slip` is wrong, and `copy` repeats the `slip` of its file.
    `vague` is wrong too, but has a repair only once no `slip` is left, here or in one.tex.
    `maybe` is a suspect."""

    def check_document(document, options, *_):
        formulas = [block for block in document.blocks if isinstance(block, Formula)]
        steps = [step_of(formula) for formula in formulas]
        slip = next((step.place for step in steps if step.after == "slip"), None)
        if not slip and Path("one.tex").exists() and "slip" in Path("one.tex").read_text():
            slip = Place(1, 3, path="one.tex")
        return Findings(tuple(judged(step, slip) for step in steps), (), 0)

    monkeypatch.setattr("checker.engine.check_document", check_document)
    monkeypatch.chdir(tmp_path)


def step_of(formula):
    text, at = formula.source.text[formula.start : formula.end], formula.source.place(formula.start)
    span = (at.line, at.column, at.line, at.column + len(text), None)
    edits = (Edit(formula.start, formula.end, "good"),)
    return Step(*span, "=", "", text, Verdict.TESTED, "", "", offset=formula.start, edits=edits)


def judged(step, slip):
    match step.after:
        case "slip" | "own":
            return replace(step, verdict=Verdict.WRONG)
        case "vague":
            return replace(step, verdict=Verdict.WRONG, edits=() if slip else step.edits)
        case "copy" if slip and not slip.path:
            return replace(step, verdict=Verdict.GIVEN, carries=slip)
        case "maybe":
            return replace(step, verdict=Verdict.UNCHECKED, suspicion=0.9)
    return replace(step, edits=())


def note(name, *words):
    Path(name).write_text("\n\n".join(f"$${word}$$" for word in words))
    return name


def words(name):
    return Path(name).read_text().replace("$", "").split()


def test_a_statement_before_its_proof_is_repaired_with_it():
    plan_fix(name := note("a.md", "copy", "slip", "copy")).write()
    assert words(name) == ["good"] * 3


def test_a_suspect_is_never_rewritten():
    plan = plan_fix(note("a.md", "maybe"))
    assert (plan.changed, plan.left) == (False, ())


def test_a_repair_that_another_decides_is_not_left_for_a_second_run():
    name = note("a.md", "vague", "slip")
    assert plan_fix(name, mark=True).corrected.count(rb"\textcolor{red}{good}") == 2
    (plan := plan_fix(name)).write()
    assert (words(name), len(plan.repaired), plan.left) == (["good"] * 2, 2, ())
    assert not plan_fix(name).changed


def write_project(*chosen):
    body = "".join(f"\\input{{{name}}}\n" for name in ("one", "two"))
    Path("main.tex").write_text(f"\\documentclass{{book}}\n\\begin{{document}}\n{body}\\end{{document}}")
    settings = Settings()
    return list(Planner(Runner(settings, jobs=1)).write(find_documents(chosen, settings)))


def test_a_chapter_is_repaired_again_once_the_one_before_it_has_changed():
    note("one.tex", "slip")
    note("two.tex", "vague")
    write_project("main.tex")
    assert words("two.tex") == ["good"]
