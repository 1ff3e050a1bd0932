"""`check --since`, in real repositories."""

import json
import shutil
from pathlib import Path

import pytest

from tests.cli.notes import OTHER_WRONG, RIGHT, UNREAD, WRONG, commit, files, git, steps, write

pytestmark = pytest.mark.usefixtures("repository")

USES_MACRO = "\\input{MACROS}\n\\[ (a-b)^2 = (a-b)(a-b) = a^2 \\op 2ab + b^2 \\]\n"
MINUS, PLUS = (rf"\newcommand{{\op}}{{{sign}}}" for sign in "-+")


@pytest.fixture
def since(stepcheck):
    def run(*arguments, revision="HEAD", **variables):
        return stepcheck("check", "--quick", "--format=json", "--since", revision, *arguments, **variables)

    return run


def wrong(done):
    found = [(file["path"], step) for file in files(done) for step in file["steps"]]
    places = [(path, step["line"]) for path, step in found if step["verdict"] == "wrong"]
    assert done.returncode == bool(places), done.stderr
    return places


def notebook(*texts):
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": "markdown", "source": text} for text in texts]})


def test_an_unchanged_file_is_not_judged(since):
    commit({"old.md": WRONG, "binary.md": "\0"})
    done = since()
    assert (done.returncode, files(done)) == (0, [])
    assert "files changed since HEAD" in done.stderr
    assert "0 of 2" in done.stderr


def test_only_a_new_mistake_fails(since):
    commit({"a.md": OTHER_WRONG})
    write("a.md", f"# Moved down\n\n{OTHER_WRONG}")
    assert wrong(done := since()) == []
    assert json.loads(done.stdout)["baselined"] == 1
    write("a.md", f"{WRONG}\n{OTHER_WRONG}")
    assert wrong(since()) == [("a.md", 1)]


def test_new_files_are_judged_whether_committed_staged_or_untracked(since):
    commit({"old.md": RIGHT})
    commit({"committed.md": WRONG})
    git("add", str(write("staged.md", WRONG)))
    write("untracked.md", WRONG)
    assert wrong(since(revision="HEAD~1")) == [("committed.md", 1), ("staged.md", 1), ("untracked.md", 1)]


def test_a_mistake_may_move_between_files_but_a_copy_is_new(since):
    commit({"a.md": f"{WRONG}\n{OTHER_WRONG}"})
    Path("a.md").unlink()
    write("week 1/b.md", WRONG)
    write("week 2/ç.md", OTHER_WRONG)
    assert wrong(since()) == wrong(since("week 2")) == []
    commit({})
    write("copy.md", WRONG)
    assert wrong(since()) == [("copy.md", 1)]


def test_a_notebook_is_compared_by_its_steps_not_its_cells(since):
    commit({"a.ipynb": notebook(OTHER_WRONG)})
    write("a.ipynb", notebook("A new cell", WRONG, OTHER_WRONG))
    assert [step["cell"] for step in steps(since(), "wrong")] == [2]


def test_a_changed_macro_is_a_change_to_the_notes_that_use_it(since):
    commit({"a.tex": USES_MACRO.replace("MACROS", "ops.def"), "ops.def": MINUS})
    write("ops.def", PLUS)
    assert wrong(since("a.tex")) == [("a.tex", 2)]


@pytest.mark.parametrize("settings", ["stepcheck.toml", "ci/named.toml"])
def test_so_is_a_changed_configuration(since, settings):
    commit({"a.md": RIGHT.replace("- 2ab", r"\op 2ab"), settings: f"macros = ['{MINUS}']"})
    write(settings, f"macros = ['{PLUS}']")
    assert wrong(since(*(["--config", settings] if "/" in settings else []))) == [("a.md", 1)]


def test_a_configuration_that_was_broken_then_stops_nothing(since):
    commit({"a.md": WRONG, "stepcheck.toml": "exlude = []"})
    write("stepcheck.toml", "exclude = []")
    write("a.md", f"Text\n\n{WRONG}")
    assert wrong(since()) == []


@pytest.mark.parametrize("macros", ["../shared/ops.def", "generated/ops.def", "link.def", "common/ops.def"])
def test_an_old_mistake_stays_old_wherever_its_macros_come_from(since, macros, monkeypatch):
    for name in ("../shared/ops.def", "generated/ops.def", "real.def"):
        write(name, PLUS)
    Path("link.def").symlink_to("real.def")
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir("../shared")
        git("init")
        commit({})
    git("submodule", "add", "../shared", "common")
    commit({"a.tex": (text := USES_MACRO.replace("MACROS", macros)), ".gitignore": "generated/"})
    write("a.tex", f"Text\n{text}")
    assert wrong(done := since("a.tex")) == []
    assert json.loads(done.stdout)["baselined"] == 1


def test_the_chapters_of_a_root_are_compared(since):
    root = (
        "\\documentclass{book}\n%s\n\\begin{document}\n\\include{ch/one}\n\\include{ch/two}\n\\end{document}"
    )
    chapter = USES_MACRO.partition("\n")[2]
    commit({"main.tex": root % MINUS, "ch/one.tex": OTHER_WRONG, "ch/two.tex": chapter})
    write("main.tex", root % PLUS)
    assert wrong(since("main.tex")) == wrong(since("ch/two.tex")) == [("ch/two.tex", 1)]


def test_what_the_other_branch_did_meanwhile_is_not_our_change(since):
    commit({"a.md": WRONG})
    git("branch", "topic")
    commit({"a.md": RIGHT})
    git("switch", "topic")
    commit({"a.md": f"Text\n\n{WRONG}"})
    assert wrong(since(revision="main")) == []


def test_a_step_that_was_verified_is_listed_first(stepcheck):
    commit({"z.md": RIGHT})
    write("a.md", OTHER_WRONG)
    write("z.md", WRONG)
    report = stepcheck("check", "--since", "HEAD").stdout
    assert report.index("z.md:1") < report.index("a.md:1")
    assert "verified at HEAD" in report


def test_a_verified_step_that_now_fails_is_never_passed_in_silence(since):
    commit({"a.md": RIGHT})
    write("a.md", RIGHT.replace("a^2 - 2ab + b^2", "a^2 - 2aq + r^2"))
    done = since("--fail-on-suspects")
    broken = files(done)[0]["steps"][-1]
    assert done.returncode == 1
    assert broken["verdict"] == "wrong" or "verified at HEAD" in broken["doubt"]


def test_strict_and_a_floor_on_coverage_still_apply(since):
    commit({"a.md": UNREAD, "b.md": RIGHT})
    write("a.md", f"Text\n\n{UNREAD}")
    assert since("--strict").returncode == 0
    assert (since("--fail-under", "70").returncode, since("--fail-under", "80").returncode) == (0, 1)
    write("c.md", UNREAD)
    assert since("--strict").returncode == 1


def test_it_works_from_another_folder_and_leaves_nothing_behind(since, repository, monkeypatch):
    commit({"notes/a.md": OTHER_WRONG})
    write("notes/a.md", f"{WRONG}\n{OTHER_WRONG}")
    monkeypatch.chdir("notes")
    assert wrong(since("--confine")) == [("a.md", 1)]
    assert git("status", "--porcelain", "--ignored") == "M notes/a.md"
    assert sorted(path.name for path in repository.iterdir()) == [".git", "notes"]
    monkeypatch.chdir(repository.parent)
    assert wrong(since("course")) == [("course/notes/a.md", 1)]


def test_confinement_holds_for_the_earlier_revision_too(since, tmp_path):
    """Were the link followed, the mistake behind it would excuse today's."""
    Path("a.md").symlink_to("../../" * 20 + str(write(tmp_path / "private.md", WRONG))[1:])
    commit({})
    Path("a.md").unlink()
    write("a.md", WRONG)
    assert wrong(done := since("--confine")) == [("a.md", 1)]
    assert "could not be checked as it was" in done.stderr


def test_git_runs_no_filter_of_the_repository(since):
    commit({"a.md": RIGHT, ".gitattributes": "* filter=spy"})
    for key in ("filter.spy.smudge", "filter.spy.clean", "core.fsmonitor"):
        git("config", key, "touch ran; cat")
    write("a.md", WRONG)
    write("b.md", RIGHT)
    assert (wrong(since()), Path("ran").exists()) == ([("a.md", 1)], False)


@pytest.mark.parametrize("revision", ["HEAD~1", "origin/other"])
def test_a_shallow_clone_is_told_how_to_deepen(since, repository, monkeypatch, revision):
    commit({"a.md": RIGHT})
    git("branch", "other")
    commit({"b.md": RIGHT})
    git("clone", "--depth=1", "--no-single-branch", repository.as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    done = since(revision=revision)
    assert (done.returncode, "too shallow" in done.stderr, "fetch-depth: 0" in done.stderr) == (2, True, True)


def test_what_prevents_a_comparison_is_named(since, tmp_path):
    def refusal(*arguments, **options):
        done = since(*arguments, **options)
        assert (done.returncode, done.stdout) == (2, "")
        return done.stderr

    commit({"a.md": RIGHT})
    assert "no revision `mian`" in refusal(revision="mian")
    assert "no revision `--all`" in refusal(revision="--all")
    assert "needs a revision" in refusal(revision="")
    assert "needs git" in refusal(PATH=str(tmp_path))
    assert "exclude each other" in refusal("--write-baseline", "old.json")
    assert "standard input" in refusal("-")
    shutil.rmtree(".git/objects")
    assert "git cannot read the repository" in refusal()
    shutil.rmtree(".git")
    assert "one git repository" in refusal()
