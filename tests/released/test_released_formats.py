"""What users have stored keeps working. The report and the baseline here were written by release 0.1.0,
from the notes and the configuration beside them: never write them again."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from checker.cli import main

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "report-1.json").read_bytes())
# Their wording is free to improve.
PROSE = {"message", "counterexample"}


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "course", tmp_path / "course"))


def check(*arguments):
    return CliRunner().invoke(main, ["check", "--no-cache", "--format=json", *arguments])


def as_released(now, then):
    """Today's value without the keys that were added since, and with the release's prose."""
    if isinstance(now, dict) and isinstance(then, dict):
        reworded = {key for key in then.keys() & PROSE if type(now[key]) is type(then[key])}
        return {key: then[key] if key in reworded else as_released(now[key], then[key]) for key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_released, now, then))
    return now


def test_the_configuration_and_the_comments_give_the_same_report(course):
    done = check()
    today = as_released(json.loads(done.stdout), RELEASED)
    for file, released in zip(today["files"], RELEASED["files"], strict=True):
        assert file == released
    assert (today, done.exit_code) == (RELEASED, 1)


def test_the_baseline_accepts_every_finding_and_has_no_entry_to_spare(course):
    done = check("--strict", "--baseline", "baseline-1.json")
    assert (done.exit_code, json.loads(done.stdout)["baselined"], done.stderr) == (0, 6, "")


def test_a_baseline_is_still_written_in_that_format(course):
    assert check("--strict", "--write-baseline", "new.json").exit_code == 0
    assert Path("new.json").read_text() == Path("baseline-1.json").read_text()


def test_the_same_file_is_read_as_a_table_of_pyproject(course):
    table = Path("stepcheck.toml").read_text().replace("[facts]", "[tool.stepcheck.facts]")
    Path("stepcheck.toml").unlink()
    Path("pyproject.toml").write_text(f"[tool.stepcheck]\n{table}")
    assert json.loads(check().stdout)["summary"] == RELEASED["summary"]
