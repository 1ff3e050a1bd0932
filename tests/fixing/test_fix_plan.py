import json
import os
from dataclasses import replace

import pytest

from checker import Options
from checker.fixing import FixError, plan_fix

SIGN = {("a", "-", "b"): "+"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")


@pytest.fixture
def note(tmp_path, slips):
    slips.update(SIGN)
    path = tmp_path / "note.md"
    path.write_bytes(b"one\n$$a-b$$")
    return path


@pytest.mark.parametrize(
    ("codec", "option"),
    [("utf-8", "utf-8"), ("utf-8", "utf-8-sig"), ("utf-16-be", "utf-16"), ("gb18030", "gb18030")],
)
def test_other_bytes_are_kept_and_a_second_run_changes_nothing(note, codec, option):
    text = "\ufeff设😀 \r\n$$a-b$$\r$$a-b$$\n"
    note.write_bytes(text.encode(codec))
    plan = plan_fix(note, Options(encoding=option))
    plan.write()
    assert note.read_bytes() == text.replace("-", "+").encode(codec)
    assert (len(plan.repaired), plan.left) == (2, ())
    assert not plan_fix(note, Options(encoding=option)).changed


def test_the_diff_writes_nothing(note):
    end = "\n\\ No newline at end of file\n"
    assert (
        plan_fix(note).diff() == f"--- {note}\n+++ {note}\n@@ -1,2 +1,2 @@\n one\n-$$a-b$${end}+$$a+b$${end}"
    )
    assert note.read_bytes() == b"one\n$$a-b$$"


@pytest.mark.parametrize("escaped", [True, False])
def test_a_notebook_is_edited_inside_its_strings(tmp_path, slips, escaped):
    def notebook(source):
        cells = [{"cell_type": "code", "source": ["$a-b$"]}, {"cell_type": "markdown", "source": source}]
        return json.dumps({"cells": cells}, indent=3, ensure_ascii=escaped).replace("/", "\\/").encode()

    slips.update({("a", "-\n2", "b"): r"+\sigma σ"})
    path = tmp_path / "note.ipynb"
    path.write_bytes(notebook(["😀/\n", "$$\\pi a-\n", "2b$$"]))
    assert plan_fix(path).corrected == notebook(["😀/\n", "$$\\pi a+\\sigma σ", "b$$"])


def test_a_mistake_without_a_repair_is_left(note, slips):
    slips.update({("a", "-", "b"): "+ 20", ("", "c", ""): None})
    note.write_text("$a-b$ $c$")
    plan = plan_fix(note)
    assert plan.corrected == b"$a+ 20b$ $c$"
    assert ([step.after for step in plan.left], plan.refused) == (["c"], ())


def test_a_repair_that_is_still_wrong_is_refused_and_the_others_made(note, slips):
    slips.update({("", "c", ""): "d", ("", "d", ""): None})
    note.write_text("$c$ $a-b$")
    plan = plan_fix(note)
    assert plan.corrected == b"$c$ $a+b$"
    assert [step.after for step in plan.left] == [step.after for step in plan.refused] == ["c"]


def test_a_silenced_mistake_is_spared(note):
    note.write_text("$a-b$ $a-b$")
    plan = plan_fix(note, silence=lambda report: replace(report, steps=report.steps[1:]))
    assert (plan.corrected, plan.left) == (b"$a-b$ $a+b$", ())


def test_overlapping_edits_are_refused(note, slips):
    slips[("", "a-", "b")] = "c"
    assert not plan_fix(note).changed


def test_a_file_that_changed_is_not_overwritten(note):
    plan = plan_fix(note)
    note.write_text("newer")
    for write in (plan.write, lambda: plan.write_to(note)):
        with pytest.raises(FixError, match="changed after it was read"):
            write()
    assert note.read_text() == "newer"
    assert list(note.parent.iterdir()) == [note]


@posix_only
def test_links_and_permissions_survive(note):
    note.chmod(0o640)
    link = note.with_name("link.md")
    link.symlink_to(note)
    plan_fix(link).write()
    assert link.is_symlink()
    assert (note.read_bytes(), note.stat().st_mode & 0o777) == (b"one\n$$a+b$$", 0o640)


def test_a_copy_is_written_even_if_nothing_changed(note):
    note.write_text("$x$")
    plan_fix(note).write_to(note.with_name("copy.md"))
    assert note.with_name("copy.md").read_text() == "$x$"


def test_failures_say_why(note, slips):
    with pytest.raises(FixError, match="no such file"):
        plan_fix(note.with_name("gone.md"))
    with pytest.raises(FixError, match="cannot write"):
        plan_fix(note).write_to(note.parent / "gone" / "copy.md")
    slips[("a", "-", "b")] = "σ"
    with pytest.raises(FixError, match="cannot encode"):
        plan_fix(note, Options(encoding="ascii"))


@posix_only
def test_a_hard_link_is_kept(note):
    (other := note.with_name("other.md")).hardlink_to(note)
    for plan in [plan_fix(note), plan_fix(other)]:
        plan.write()
    assert (other.read_bytes(), other.samefile(note)) == (b"one\n$$a+b$$", True)
    assert sorted(path.name for path in note.parent.iterdir()) == ["note.md", "other.md"]


@posix_only
def test_a_hard_linked_file_is_restored_if_its_write_fails(note, monkeypatch):
    def full(descriptor):
        if os.fstat(descriptor).st_nlink > 1:
            raise OSError("no space left")

    note.with_name("other.md").hardlink_to(note)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FixError, match="no space left"):
        plan_fix(note).write()
    assert note.read_bytes() == b"one\n$$a-b$$"
