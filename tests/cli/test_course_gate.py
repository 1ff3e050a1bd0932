"""From a course with an old mistake to a gate on new ones, as the README tells a lecturer to do it."""

import os
import re
import subprocess
import sys
from textwrap import dedent

from tests.cli.notes import OTHER_WRONG, RIGHT, WRONG, write
from tests.cli.readme import ROOT, blocks, commands


def run_the_action(scratch):
    """The action's last step, with the inputs of the README's workflow."""
    launcher = write(
        scratch / "stepcheck/bin/stepcheck", f'#!/bin/sh\nexec "{sys.executable}" -m checker "$@"'
    )
    launcher.chmod(0o755)
    script = dedent((ROOT / "action.yml").read_text().rpartition("run: |\n")[2])
    [baseline] = re.findall(r"baseline: (\S+)", blocks("yaml")[0])
    inputs = {"PATHS": ".", "ARGS": "", "BASELINE": baseline}
    runner = {"RUNNER_TEMP": str(scratch), "GITHUB_STEP_SUMMARY": str(scratch / "summary.md")}
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, env=os.environ | inputs | runner, capture_output=True, text=True)


def test_a_course_passes_with_a_baseline_fails_on_a_new_sign_and_passes_once_fixed(stepcheck, tmp_path):
    accept, check, fix = (line.split()[1:] for line in commands() if line.startswith("stepcheck "))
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
