"""From a course with an old mistake to a gate on new ones, as a lecturer would do it."""

from tests.cli.notes import OTHER_WRONG, RIGHT, WRONG, write

GATE = ("check", "--format", "github", "--baseline", "stepcheck-baseline.json")


def test_a_course_passes_with_a_baseline_fails_on_a_new_sign_and_passes_once_fixed(stepcheck):
    old = "# Products\n\n" + OTHER_WRONG
    note = write("notes/algebra.md", old)
    assert stepcheck("check").returncode == 1
    assert stepcheck("check", "--write-baseline", "stepcheck-baseline.json").returncode == 0
    assert stepcheck(*GATE).returncode == 0

    note.write_text(f"# Squares\n\nExpand:\n\n{WRONG}\n{old}")
    failed = stepcheck(*GATE)
    assert failed.returncode == 1
    [annotation] = [line for line in failed.stdout.splitlines() if line.startswith("::error ")]
    assert {"file=notes/algebra.md", "line=5"} <= set(annotation.split("::")[1].split(" ", 1)[1].split(","))

    assert stepcheck("fix", "--write").returncode == 0
    assert note.read_text().startswith(f"# Squares\n\nExpand:\n\n{RIGHT}")
    assert stepcheck(*GATE).returncode == 0
