import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from checker.findings import Edit, Place, Remark
from checker.running.config import Settings
from checker.running.errors import SetupError
from checker.running.judging import Judge
from tests.running.samples import report, step

BASELINE = Path("baseline.json")
LOOSE = Remark("loose", "a scalar added to a matrix")


@pytest.fixture(autouse=True)
def files(tree):
    tree({"note.md": "", "sub/other.md": ""})


def judge(*reports, ignore=(), **options):
    return Judge(**options).judge(reports, Settings(ignore=frozenset(ignore)))


def accept(*reports, **options):
    return judge(*reports, baseline=BASELINE, write_baseline=True, **options)


@pytest.mark.parametrize(
    ("found", "lenient", "strict"),
    [
        (report(step("proved"), step("tested"), step("given")), 0, 0),
        (report(step("wrong")), 1, 1),
        (report(step("conditional")), 0, 1),
        (report(step("unchecked")), 0, 1),
        (report(step("tested", warnings=(LOOSE,))), 0, 1),
        (report(warnings=(LOOSE,)), 0, 1),
        (report(error="unreadable"), 2, 2),
    ],
)
def test_status_before_and_after_a_baseline(found, lenient, strict):
    assert (judge(found).status, judge(found, strict=True).status) == (lenient, strict)
    accept(found, strict=True)
    assert judge(found, strict=True, baseline=BASELINE).status == (2 if found.error else 0)


def test_a_fault_of_the_checker_on_one_step_breaks_the_run_unless_ignored():
    found = report(step("tested"), step("unchecked", line=2, code="internal"))
    assert (judge(found).status, judge(found, ignore=["internal"]).status) == (2, 0)


def test_an_ignored_mistake_takes_its_repair_and_its_trail_with_it():
    repair = {"fix": "a - b", "edits": (Edit(2, 3, "-"),)}
    found = report(step(**repair), step("tested", line=2, carries=Place(1, 1), warnings=(LOOSE,), **repair))
    mistake, later = judge(found, ignore=["sign", "loose"]).reports[0].steps
    assert (mistake.verdict, mistake.code, mistake.fix, mistake.edits) == ("given", "ignored", None, ())
    assert (later.verdict, later.carries, later.edits, later.warnings) == ("tested", None, (), ())


def test_silencing_does_not_raise_the_share_verified():
    found = report(step("tested"), step("given"), step("unchecked", code="unread"))
    assert judge(found, fail_under=50).status == 0
    outcome = judge(found, fail_under=51, ignore=["unread"])
    assert (outcome.status, outcome.notes) == (1, ["50% of the claims are verified, below --fail-under 51"])


def test_an_entry_survives_a_move_new_spacing_and_a_new_diagnosis():
    accept(report(step()))
    outcome = judge(report(step(after="a+b", line=40, code="term")), baseline=BASELINE)
    [old] = outcome.reports[0].steps
    assert (outcome.status, outcome.baselined, old.verdict, old.code) == (0, 1, "given", "baseline")


def test_an_entry_expires_with_its_formula():
    accept(report(step()))
    outcome = judge(report(step(after="a + 2b")), baseline=BASELINE)
    assert outcome.status == 1
    assert "match nothing now: 1" in outcome.notes[0]


@pytest.mark.parametrize("copied", [report(step(), step(line=2)), report(step(), path="sub/other.md")])
def test_a_copy_of_an_old_mistake_is_new(copied):
    accept(report(step()))
    assert judge(copied, baseline=BASELINE).status == 1


def test_a_step_accepted_as_unchecked_fails_when_it_turns_out_wrong():
    accept(report(step("unchecked")), strict=True)
    assert judge(report(step("wrong")), baseline=BASELINE).status == 1


def test_a_warning_about_a_file_survives_a_move():
    def warned(line):
        remark = Remark("include", f"line {line}", Place(line, 1))
        return report(warnings=(remark,), sources={None: "\n" * (line - 1) + r"\input{x}"})

    accept(warned(1), strict=True)
    assert judge(warned(3), strict=True, baseline=BASELINE).status == 0


def test_a_baseline_serves_any_working_directory(monkeypatch):
    accept(report(step()))
    monkeypatch.chdir("sub")
    assert judge(report(step(), path="../note.md"), baseline=".." / BASELINE).status == 0


def test_writing_keeps_the_entries_of_other_files_while_they_exist():
    def paths():
        return [entry["path"] for entry in json.loads(BASELINE.read_text())["findings"]]

    accept(report(step(), path="sub/other.md"), report(step(), step("unchecked")))
    assert paths() == ["note.md", "sub/other.md"]
    accept(report())
    assert paths() == ["sub/other.md"]
    Path("sub/other.md").unlink()
    accept(report())
    assert paths() == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 2, "findings": []}', "format 2"),
        ('{"version": 1, "findings": [{}]}', "not a stepcheck baseline"),
        ("[]", "not a stepcheck baseline"),
        ("<<<<<<< HEAD", "not a stepcheck baseline"),
    ],
)
def test_an_unusable_baseline_is_refused(text, message):
    BASELINE.write_text(text)
    with pytest.raises(SetupError, match=message):
        Judge(baseline=BASELINE)


def test_two_runs_that_overlap_keep_the_entries_of_both():
    first, second = (Judge(baseline=BASELINE, write_baseline=True) for _ in range(2))
    first.judge([report(step())], Settings())
    second.judge([report(step(), path="sub/other.md")], Settings())
    assert judge(report(step()), report(step(), path="sub/other.md"), baseline=BASELINE).status == 0


def test_many_runs_at_once_lose_no_entry_and_leave_no_lock(tree):
    names = [f"{number}.md" for number in range(16)]
    root = tree(dict.fromkeys(names, ""))
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: accept(report(step(), path=name)), names))
    assert [entry["path"] for entry in json.loads(BASELINE.read_text())["findings"]] == sorted(names)
    assert not list(root.glob(".*.lock"))


def test_a_lock_that_was_left_behind_is_named(monkeypatch):
    monkeypatch.setattr("checker.running.output._LOCK_SECONDS", 0)
    Path(".baseline.json.lock").touch()
    with pytest.raises(SetupError, match=r"delete .*\.baseline\.json\.lock"):
        accept(report(step()))


SUSPECTED = report(step("given", code="definition", suspicion=0.3, doubt="they differ"))


def test_a_suspect_fails_only_on_request():
    assert [judge(SUSPECTED, **way).status for way in ({}, {"strict": True})] == [0, 0]
    assert judge(SUSPECTED, fail_on_suspects=True).status == 1
    assert judge(report(step("unchecked", suspicion=0.2)), fail_on_suspects=True).status == 0


@pytest.mark.parametrize("code", ["suspect", "definition"])
def test_an_ignored_suspect_is_cleared(code):
    outcome = judge(SUSPECTED, fail_on_suspects=True, ignore=[code])
    assert (outcome.status, outcome.reports[0].steps[0].suspicion) == (0, None)


@pytest.mark.parametrize("strict", [False, True])
def test_a_baseline_accepts_a_suspect_until_it_turns_out_wrong(strict):
    found, way = report(step("unchecked", suspicion=0.3)), {"fail_on_suspects": True, "strict": strict}
    accept(found, **way)
    outcome = judge(found, baseline=BASELINE, **way)
    assert (outcome.status, outcome.notes, outcome.reports[0].steps[0].is_suspect) == (0, [], False)
    assert judge(report(step("wrong")), baseline=BASELINE).status == 1


def test_an_accepted_mistake_is_still_accepted_as_a_suspect():
    accept(report(step()))
    outcome = judge(SUSPECTED, baseline=BASELINE, fail_on_suspects=True)
    assert (outcome.status, outcome.notes) == (0, [])
