from pathlib import Path

import pytest

from tests.cli.notes import OTHER_WRONG, RIGHT, WRONG, write

# Two edits fit equally well, so neither is made.
UNREPAIRABLE = "Expand:\n$$a^2 - b^2 = (a+b)(a+b)$$\n"


def test_the_default_is_a_diff_that_changes_nothing(stepcheck):
    note = write("note.md", WRONG)
    done = stepcheck("fix", "note.md")
    assert done.returncode == 0
    assert done.stdout.endswith(f"-{WRONG}+{RIGHT}")
    assert note.read_text() == WRONG


def test_write_repairs_every_note_and_then_has_nothing_to_do(stepcheck):
    notes = [write("a.md", WRONG), write("more/b.md", WRONG), write("c.md", RIGHT)]
    assert stepcheck("fix", "--write").returncode == 0
    assert [note.read_text() for note in notes] == [RIGHT] * 3
    assert stepcheck("fix").stdout == ""


@pytest.mark.parametrize("text", [WRONG, RIGHT])
def test_a_copy_is_written_even_if_nothing_changed(stepcheck, text):
    note = write("note.md", text)
    assert stepcheck("fix", "note.md", "-o", "copy.md").returncode == 0
    assert (note.read_text(), Path("copy.md").read_text()) == (text, RIGHT)


def test_mark_colours_the_change(stepcheck):
    write("note.md", WRONG)
    assert "color" in stepcheck("fix", "--mark").stdout


def test_a_mistake_that_is_left_fails(stepcheck):
    note = write("note.tex", UNREPAIRABLE)
    done = stepcheck("fix", "--write")
    assert done.returncode == 1
    assert "note.tex:2" in done.stderr
    assert note.read_text() == UNREPAIRABLE


def test_the_lines_after_a_mistake_that_is_left_stay_as_they_are(stepcheck):
    text = "$$a^2 - b^2 = (a+b)(a+b) = a^2 + 2ab + b^2$$\n"
    note = write("note.md", text)
    done = stepcheck("fix", "--write")
    assert (done.returncode, note.read_text()) == (1, text)
    assert "until that mistake is repaired" in done.stderr


def test_a_mistake_in_a_macro_is_reported(stepcheck):
    text = "\\newcommand{\\sq}{a^2 - 2ab + b^2}\n$$(a+b)^2 = \\sq$$\n"
    note = write("note.tex", text)
    done = stepcheck("fix", "--write")
    assert (done.returncode, note.read_text()) == (1, text)
    assert "correct its definition" in done.stderr


def test_an_ignored_code_is_neither_repaired_nor_a_failure(stepcheck):
    note = write("note.md", WRONG)
    write("stepcheck.toml", 'ignore = ["sign"]')
    assert stepcheck("fix", "--write").returncode == 0
    assert note.read_text() == WRONG


def test_a_mistake_in_the_baseline_is_left_alone(stepcheck):
    note = write("note.md", OTHER_WRONG)
    stepcheck("check", "--quick", "--write-baseline", "old.json")
    note.write_text(f"{WRONG}\n{OTHER_WRONG}")
    assert stepcheck("fix", "--write", "--baseline", "old.json").returncode == 0
    assert note.read_text() == f"{RIGHT}\n{OTHER_WRONG}"


def test_a_bad_file_does_not_stop_the_others(stepcheck):
    note = write("note.md", WRONG)
    done = stepcheck("fix", "--write", "missing.md", "note.md")
    assert (done.returncode, note.read_text()) == (2, RIGHT)
    assert "missing.md" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--diff", "--write"], "exclude each other"),
        (["-o", "copy.md"], "one document"),
        (["a.md", "-o", "b.md/copy.md"], "copy.md"),
        (["-"], "standard input"),
    ],
)
def test_bad_usage(stepcheck, arguments, message):
    write("a.md", WRONG)
    write("b.md", WRONG)
    done = stepcheck("fix", *arguments)
    assert done.returncode == 2
    assert message in done.stderr
