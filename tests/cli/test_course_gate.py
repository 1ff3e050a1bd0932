"""From a course with an old mistake to a gate on new ones, as the manual tells a lecturer to do it."""

import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from tests.cli.notes import OTHER_WRONG, RIGHT, WRONG, commit, write
from tests.cli.readme import ROOT


def run_the_action(scratch, **changed):
    """The action's last step, by default with the manual's baseline."""
    launcher = write(
        scratch / "stepcheck/bin/stepcheck", f'#!/bin/sh\nexec "{sys.executable}" -m checker "$@"'
    )
    launcher.chmod(0o755)
    script = dedent((ROOT / "action.yml").read_text().rpartition("run: |\n")[2])
    inputs = {"PATHS": ".", "ARGS": "", "BASELINE": "stepcheck-baseline.json", "SINCE": ""} | changed
    runner = {"RUNNER_TEMP": str(scratch), "GITHUB_STEP_SUMMARY": str(scratch / "summary.md")}
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, env=os.environ | inputs | runner, capture_output=True, text=True)


def test_a_course_passes_with_a_baseline_fails_on_a_new_sign_and_passes_once_fixed(stepcheck, tmp_path):
    recipe = re.findall(r"^stepcheck (.*baseline.*)", (ROOT / "docs/ci.md").read_text(), re.M)
    accept, check, fix = (line.split() for line in recipe)
    old = "# Products\n\n" + OTHER_WRONG
    note = write("notes/algebra.md", old)
    assert stepcheck("check").returncode == 1
    assert stepcheck(*accept).returncode == 0
    assert run_the_action(tmp_path).returncode == 0

    note.write_text(f"# Squares\n\nExpand:\n\n{WRONG}\n{old}")
    failed = run_the_action(tmp_path)
    assert failed.returncode == stepcheck(*check).returncode == 1
    [annotation] = [line for line in failed.stdout.splitlines() if line.startswith("::error ")]
    assert {"file=notes/algebra.md", "line=5"} <= set(annotation.split("::")[1].split(" ", 1)[1].split(","))
    assert "notes/algebra.md:5" in (tmp_path / "summary.md").read_text()

    assert stepcheck(*fix).returncode == 0
    assert note.read_text() == f"# Squares\n\nExpand:\n\n{RIGHT}\n{old}"
    assert run_the_action(tmp_path).returncode == 0


def test_the_action_judges_a_change_with_no_baseline(repository, tmp_path):
    commit({"old.md": OTHER_WRONG})
    commit({"new.md": RIGHT})
    assert run_the_action(tmp_path, BASELINE="", SINCE="HEAD~1").returncode == 0
    commit({"new.md": WRONG})
    failed = run_the_action(tmp_path, BASELINE="", SINCE="HEAD~2")
    assert (failed.returncode, failed.stdout.count("::error ")) == (1, 1)


def test_the_action_is_confined(course, tmp_path):
    Path("link.md").symlink_to(write(tmp_path / "private.md", WRONG))
    done = run_the_action(tmp_path, BASELINE="")
    assert (done.returncode, "--confine" in done.stdout, "2ab" in done.stdout) == (2, True, False)


def test_the_gitlab_recipe_writes_through_no_link(stepcheck, tmp_path):
    [recipe] = re.findall(r"- stepcheck (check .*)", (ROOT / "docs/ci.md").read_text())
    write("note.md", RIGHT)
    stepcheck("check", "--write-baseline", "stepcheck-baseline.json")
    assert stepcheck(*recipe.split()).returncode == 0
    Path("codequality.json").unlink()
    Path("codequality.json").symlink_to(victim := write(tmp_path / "victim", "kept"))
    assert (stepcheck(*recipe.split()).returncode, victim.read_text()) == (2, "kept")


@pytest.mark.parametrize("hook", ["check", "fix"])
def test_the_hooks_are_confined(stepcheck, tmp_path, hook):
    [entry] = re.findall(rf"entry: stepcheck ({hook} .*)", (ROOT / ".pre-commit-hooks.yaml").read_text())
    Path("link.md").symlink_to(private := write(tmp_path / "private.md", WRONG))
    assert (stepcheck(*entry.split(), "link.md").returncode, private.read_text()) == (2, WRONG)
