import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from checker.reports import FORMATS
from tests.cli.notes import OTHER_WRONG, RIGHT, UNREAD, WRONG, files, steps, write

JSON = ("check", "--quick", "--format", "json")


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        (RIGHT, ["--strict"], 0),
        (WRONG, [], 1),
        (UNREAD, [], 0),
        (UNREAD, ["--strict"], 1),
        (RIGHT, ["--fail-under", "100"], 0),
        (UNREAD, ["--fail-under", "100"], 1),
        ("No formula.\n", ["--fail-under", "1"], 1),
    ],
)
def test_exit_status(stepcheck, text, options, status):
    write("note.md", text)
    assert stepcheck("check", "note.md", *options).returncode == status


@pytest.mark.parametrize("hiding", [["--ignore", "sign"], ["--write-baseline", "old.json"]])
def test_the_floor_on_coverage_counts_what_the_report_counts(stepcheck, hiding):
    write("note.md", WRONG)
    at, above = (stepcheck("check", "--quick", *hiding, "--fail-under", floor) for floor in ("50", "51"))
    assert "1 of 2 claims verified (50%)" in at.stdout
    assert (at.returncode, above.returncode) == (0, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["empty"], "no document found in empty"),
        (["-j", "0"], "--jobs"),
        (["--encoding", "utf-9"], "unknown encoding `utf-9`"),
        (["--ignore", "sing"], "`sign`"),
        (["--baseline", "none.json"], "--write-baseline"),
        (["--write-baseline", "note.md"], "not a stepcheck baseline"),
        (["--config", "none.toml"], "none.toml: No such file"),
        (["--config", "none.toml", "--isolated"], "exclude each other"),
        (["--output", "note.md"], "would overwrite"),
        (["--output", "note.md/report.txt"], "note.md"),
        (["-", "note.md"], "standard input"),
        (["-", "--watch"], "standard input"),
    ],
)
def test_bad_usage_is_named_and_harms_nothing(stepcheck, arguments, message):
    note = write("note.md", RIGHT)
    write("empty/LICENSE.txt", "MIT")
    done = stepcheck("check", *arguments)
    assert done.returncode == 2
    assert message in done.stderr
    assert note.read_text() == RIGHT


def test_a_bad_file_does_not_stop_the_others(stepcheck):
    write("wrong.md", WRONG)
    done = stepcheck(*JSON, "missing.md", "wrong.md")
    assert done.returncode == 2
    assert [bool(file["error"]) for file in files(done)] == [True, False]
    assert len(steps(done, "wrong")) == 1
    assert "missing.md" in done.stderr


def test_an_error_is_no_workflow_command(stepcheck):
    [line] = stepcheck(*JSON, "a\n::error ##[error].md").stderr.splitlines()
    assert line.startswith("stepcheck: ") and "##[" not in line


def test_paths_lead_from_the_working_directory(stepcheck, monkeypatch):
    write("notes/a.md", RIGHT)
    write("elsewhere/b.md", RIGHT)
    monkeypatch.chdir("elsewhere")
    assert [file["path"] for file in files(stepcheck(*JSON, "../notes", "."))] == ["../notes/a.md", "b.md"]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_goes_to_a_file(stepcheck, format):
    write("note.md", WRONG)
    done = stepcheck("check", "--quick", "--format", format, "--output", "reports/out")
    assert (done.returncode, done.stdout) == (1, "")
    assert "note.md" in Path("reports/out").read_text(encoding="utf-8")


def test_standard_input_takes_its_format_and_settings_from_its_name(stepcheck):
    write("notes/stepcheck.toml", r"macros = ['\newcommand{\sq}[1]{(#1)^2}']")
    text = "% $$1 + 1 = 2 = 3$$\n" + WRONG.replace("(a-b)^2", r"\sq{a-b}")
    done = stepcheck(*JSON, "--stdin-filename", "notes/new.tex", "-", stdin=text)
    assert files(done)[0]["path"] == "notes/new.tex"
    assert [step["line"] for step in steps(done, "wrong")] == [2]
    assert len(steps(done, "tested")) == 1


def test_encoding_option(stepcheck):
    Path("note.md").write_bytes(("平方：\n\n" + WRONG).encode("gbk"))
    assert "--encoding" in files(stepcheck(*JSON))[0]["error"]
    assert stepcheck(*JSON, "--encoding", "gbk").returncode == 1


def test_an_ignored_code_is_shown_as_given(stepcheck):
    write("note.md", WRONG)
    write("pyproject.toml", '[tool.stepcheck]\nignore = ["sign"]')
    done = stepcheck(*JSON)
    assert done.returncode == 0
    assert [(step["code"], step["fix"]) for step in steps(done, "given")] == [("ignored", None)]
    assert stepcheck(*JSON, "--isolated").returncode == 1


def test_a_hook_may_be_given_only_excluded_files(stepcheck):
    write("drafts/note.md", WRONG)
    write("stepcheck.toml", 'exclude = ["drafts"]')
    assert stepcheck("check", "--force-exclude", "drafts/note.md").returncode == 0
    assert stepcheck("check", "drafts/note.md").returncode == 1


def test_the_report_is_the_same_whatever_the_seed_workers_or_cache(stepcheck):
    for number, text in enumerate([RIGHT, WRONG, RIGHT + OTHER_WRONG, UNREAD]):
        write(f"{number}.md", text)
    ways = [("1", "--no-cache", "-j1"), ("2", "-j3"), ("3", "-j2")]
    outputs = {stepcheck("check", "--format=json", *way, PYTHONHASHSEED=seed).stdout for seed, *way in ways}
    assert len(outputs) == 1
    assert json.loads(outputs.pop())["summary"]["wrong"] == 2


def test_a_cached_run_loads_no_engine(stepcheck):
    write("note.md", WRONG)
    runs = [stepcheck("check", PYTHONPROFILEIMPORTTIME="1") for _ in range(2)]
    first, second = ({line.split("|")[-1].strip() for line in run.stderr.splitlines()} for run in runs)
    assert "checker.engine" in first
    assert not second & {
        "checker.engine",
        "checker.documents.macros",
        "flint",
        "sympy",
        "checker.running.workers",
    }


def test_an_edited_include_is_checked_again(stepcheck):
    write("note.tex", "\\input{defs}\n" + RIGHT.replace("- 2ab", r"\cross"))
    for definition, verified in [("- 2ab", 2), ("+ 2ab", 1)]:
        write("defs.tex", rf"\newcommand{{\cross}}{{{definition}}}")
        assert len(steps(stepcheck(*JSON, "note.tex"), "tested")) == verified


def test_a_console_that_is_not_utf8(stepcheck):
    write("笔记.md", f"平方：{WRONG}")
    text, page = (stepcheck("check", "--format", f, PYTHONIOENCODING="ascii") for f in ("text", "html"))
    assert (text.returncode, text.stderr, text.stdout.isascii()) == (1, "", True)
    assert "笔记.md" in page.stdout


@pytest.mark.parametrize("format", ["text", "json"])
def test_a_reader_that_left_changes_no_status(course, format):
    write("note.md", RIGHT)
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "checker", "check", "--quick", "--format", format]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
