"""The keys of the configuration that are about a whole run, and the command line on Windows."""

import os
import sys
from types import SimpleNamespace

import pytest

from checker.cli import main
from tests.cli.notes import RIGHT, UNREAD, WRONG, write


@pytest.mark.parametrize(
    ("setting", "override"), [("strict = true", "--no-strict"), ("fail-under = 90", "--fail-under=0")]
)
def test_a_key_tightens_the_gate_and_its_option_wins(stepcheck, setting, override):
    write("note.md", UNREAD)
    write("pyproject.toml", f"[tool.stepcheck]\n{setting}")
    assert [stepcheck("check", *way).returncode for way in ([], [override], ["--isolated"])] == [1, 0, 0]


def test_the_configured_baseline_serves_check_and_fix_from_any_folder(stepcheck, monkeypatch):
    note = write("notes/a.md", WRONG).absolute()
    write("stepcheck.toml", 'baseline = "ci/old.json"')
    write("notes/stepcheck.toml", 'encoding = "latin-1"')
    assert "no such baseline" in stepcheck("check").stderr
    assert stepcheck("check", "--write-baseline", "ci/old.json").returncode == 0
    monkeypatch.chdir("notes")
    assert [stepcheck("check", *way).returncode for way in (["a.md"], ["--no-baseline"])] == [0, 1]
    assert (stepcheck("fix", "--write").returncode, note.read_text()) == (0, WRONG)


def test_a_key_below_the_folder_of_the_run_is_not_dropped_in_silence(stepcheck):
    write("week/note.md", UNREAD)
    write("week/stepcheck.toml", "strict = true")
    wide = stepcheck("check")
    assert (wide.returncode, "not applied" in wide.stderr, "`strict`" in wide.stderr) == (0, True, True)
    assert stepcheck("check", "week").returncode == 1


@pytest.mark.parametrize("command", ["check", "fix"])
@pytest.mark.parametrize(("options", "jobs"), [([], 3), (["-j2"], 2)])
def test_jobs_reaches_the_workers(course, monkeypatch, command, options, jobs):
    from checker.running import workers

    asked, real = [], workers.run_tasks
    monkeypatch.setattr(workers, "run_tasks", lambda *given: asked.append(given[1]) or real(*given))
    write("note.md", RIGHT)
    write("stepcheck.toml", "jobs = 3")
    with pytest.raises(SystemExit, match="0"):
        main([command, *options])
    assert asked == [jobs]


def test_on_windows_only_the_paths_are_expanded(course, monkeypatch):
    def status(*arguments):
        monkeypatch.setattr(sys, "argv", ["stepcheck", "check", "--quick", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code

    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr("checker.cli.selection._SHELL_EXPANDS_WILDCARDS", False)
    for name, text in {"draft1.md": RIGHT, "draft2.md": RIGHT, "notes.md": WRONG}.items():
        write(name, text)
    assert (status("--exclude", "draft*"), status("draft*"), status("*.md")) == (1, 0, 1)
