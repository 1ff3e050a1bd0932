"""`--confine`: the notes are somebody else's, and the machine is not."""

from pathlib import Path

import pytest

from tests.cli.notes import RIGHT, WRONG, files, write

USES_SECRET = "\\input{%s}\n\\[ (a+b)^2 = (a+b)(a+b) = \\secret \\]\n"
SECRET = r"\newcommand{\secret}{a^2 - 2ab + b^2 + 0 \cdot 271828}"


@pytest.fixture
def outside(course):
    return write(course.parent / "outside/private.md", WRONG).parent


def assert_refused(done):
    assert (done.returncode, "--confine" in done.stdout + done.stderr) == (2, True)


@pytest.mark.parametrize(
    "name", ["../outside/private.tex", "link.tex", "folder/private.tex", ".git/token.tex"]
)
def test_no_macro_is_read_from_outside(stepcheck, outside, name):
    write(".git/token.tex", SECRET)
    Path("link.tex").symlink_to(write(outside / "private.tex", SECRET))
    Path("folder").symlink_to(outside)
    write("note.tex", USES_SECRET % name)
    # The first run would leave the secret in the cache.
    assert "271828" in stepcheck("check", "--format=html", "note.tex").stdout
    page = stepcheck("check", "--format=html", "--confine", "note.tex").stdout
    assert ("271828" in page, "--confine" in page) == (False, True)


@pytest.mark.parametrize("path", [".", "link.md", "../outside", "../outside/private.md"])
def test_no_note_is_read_or_repaired_outside(stepcheck, outside, path):
    Path("link.md").symlink_to(outside / "private.md")
    for command in (["check"], ["fix"], ["fix", "--write"]):
        assert_refused(done := stepcheck(*command, "--confine", path))
        assert "2ab" not in done.stdout + done.stderr
    assert (outside / "private.md").read_text() == WRONG


def test_the_other_notes_are_still_repaired_and_a_link_within_is_followed(stepcheck, outside):
    Path("out.md").symlink_to(outside / "private.md")
    Path("within.md").symlink_to(real := write(".store/real.md", WRONG))
    assert_refused(stepcheck("fix", "--write", "--confine"))
    assert real.read_text() == RIGHT


def test_a_hard_link_is_not_written_through(stepcheck, outside):
    Path("note.md").hardlink_to(outside / "private.md")
    assert_refused(stepcheck("fix", "--write", "--confine"))
    assert (outside / "private.md").read_text() == Path("note.md").read_text() == WRONG


@pytest.mark.parametrize("option", ["check --output", "check --write-baseline", "fix --output"])
def test_nothing_is_written_outside_or_through_a_link(stepcheck, outside, option):
    write("note.md", WRONG)
    Path("out.json").symlink_to(outside / "new.json")
    Path("in.json").symlink_to(script := write("deploy.sh", "kept"))
    Path("folder").symlink_to(outside)
    for target in ("out.json", "in.json", "folder/new.json", "../outside/new.json", ".git/hooks/pre-push"):
        assert_refused(stepcheck(*option.split(), target, "--confine", "note.md"))
    assert ([path.name for path in outside.iterdir()], script.read_text()) == (["private.md"], "kept")
    assert stepcheck(*option.split(), "new.json", "--confine", "note.md").returncode < 2
    assert Path("new.json").exists()


@pytest.mark.parametrize("command", ["check", "fix"])
def test_no_setting_is_read_from_outside(stepcheck, outside, command):
    write("note.md", WRONG)
    private = write(outside / "private.toml", "password-271828 = 1")
    assert_refused(stepcheck(command, "--confine", "--config", str(private)))
    assert_refused(stepcheck(command, "--confine", "--baseline", str(private)))
    write("stepcheck.toml", 'baseline = "../outside/private.toml"')
    assert_refused(stepcheck(command, "--confine"))
    Path("stepcheck.toml").unlink()
    Path("stepcheck.toml").symlink_to(private)
    assert_refused(done := stepcheck(command, "--confine"))
    assert "271828" not in done.stderr


def test_a_configuration_above_the_repository_is_passed_over_with_a_word(stepcheck):
    write("../stepcheck.toml", 'ignore = ["sign"]')
    write("note.md", WRONG)
    done = stepcheck("check", "--confine")
    assert (stepcheck("check").returncode, done.returncode, "not read" in done.stderr) == (0, 1, True)


def test_no_configuration_lifts_it(stepcheck):
    write("note.md", RIGHT)
    write("stepcheck.toml", "confine = false")
    done = stepcheck("check", "--confine")
    assert (done.returncode, "unknown key `confine`" in done.stderr) == (2, True)


def test_no_cache_is_kept(stepcheck, tmp_path):
    write("note.md", RIGHT)
    done = stepcheck("check", "--confine")
    assert (done.returncode, "keeps no cache" in done.stderr, (tmp_path / "cache").exists()) == (
        0,
        True,
        False,
    )


def test_the_bound_is_the_repository_or_else_the_working_folder(stepcheck, course, monkeypatch):
    write("top.md", RIGHT)
    monkeypatch.chdir(write("week/note.md", RIGHT).parent)
    assert files(stepcheck("check", "--confine", "--format=json", "../top.md"))[0]["error"] is None
    (course / ".git").rmdir()
    assert_refused(stepcheck("check", "--confine", "../top.md"))
