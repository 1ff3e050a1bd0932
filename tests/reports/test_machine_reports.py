import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from checker.findings import FileReport, Place, Remark
from checker.reports import FORMATS
from tests.reports.findings_by_hand import everywhere, render, report, ridge, step

HOSTILE = "<script>`x` **b** [a](javascript:1) 100%,\r\n::error x\x00\x1b\ufffe\udc80"


def sarif(*reports, **view):
    return json.loads(render("sarif", *reports, **view))["runs"][0]


def junit(*reports, **view):
    return ElementTree.fromstring(render("junit", *reports, **view).encode())


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_is_inert_and_encodable(format):
    assert render(format)
    output = render(format, *everywhere(HOSTILE), verbose=True).encode()
    assert not set(output) & {0, 0x1B, 0x0D}


def test_a_format_loads_only_its_own_renderer():
    script = "import sys, io; from checker.reports import *; write_report('json', [], View(), io.StringIO())"
    loaded = subprocess.check_output([sys.executable, "-c", script + "; print(*sys.modules)"], text=True)
    assert not {"rich", "math_core", "checker.reports.html"} & set(loaded.split())


def test_json_keeps_the_contract():
    document = json.loads(render("json", ridge()))
    assert document["version"] == 1
    assert document["summary"] == {
        "proved": 1,
        "tested": 1,
        "conditional": 1,
        "wrong": 1,
        "given": 0,
        "unchecked": 3,
    }
    carried = document["files"][0]["steps"][2]
    assert carried["carries"] == {"line": 5, "column": 6, "cell": None}
    assert carried["warnings"] == [{"code": "missing-identity", "message": "a scalar is added to a matrix"}]
    assert (carried["verdict"], carried["relation"], carried["end_column"]) == ("tested", "=>", 35)
    assert not {"offset", "edits", "typeset", "fault"} & set(carried)


def test_github_annotations(tmp_path):
    first, *rest = render("github", ridge(str(tmp_path / "a,b/c:d.md")), root=tmp_path).splitlines()
    assert first.startswith(
        "::error title=stepcheck wrong (sign),file=a%2Cb/c%3Ad.md,line=5,endLine=5,col=6,endColumn=32::"
    )
    assert "wrong sign%0Ashould be: " in first
    assert [line.split()[0] for line in rest] == ["::warning", "::warning", "stepcheck:"]


def test_github_leaves_columns_out_of_a_span_of_lines():
    source = "$$a = b\n+ c$$"
    assert "line=1,endLine=2::" in render("github", report(source, step(source, "b\n+ c")))


def test_github_shows_mistakes_before_what_strict_adds():
    lines = render("github", ridge("a.md"), ridge("b.md"), strict=True).splitlines()
    assert all("stepcheck wrong" in line for line in lines[:2])
    assert sum(line.startswith("::error ") for line in lines) == 12


def test_an_author_starts_no_command_and_no_markup(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary := tmp_path / "summary"))
    summary.write_text("earlier\n\n")
    log = render("github", *everywhere(HOSTILE))
    assert all(line.startswith(("::error title=", "::warning title=")) for line in log.splitlines()[:-1])
    assert "100%25" in log
    page = MarkdownIt().render(summary.read_text("utf-8"))
    assert page.startswith("<p>earlier</p>")
    assert "&lt;script&gt;`x` **b** [a](javascript:1)" in page
    assert "<script" not in page


def test_the_job_summary_stays_within_its_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary := tmp_path / "summary"))
    render("github", report("b", *[step("b", "b", message="x" * 20_000)] * 100))
    assert summary.stat().st_size < 2**20
    assert "more, which are in the log" in summary.read_text()


def test_an_unwritable_job_summary_loses_no_annotation(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path))
    log = render("github", ridge())
    assert log.startswith("::error ")
    assert "cannot write the job summary" in log


def test_sarif():
    run = sarif(ridge("my notes/ridge.md"), FileReport("gone.md", error="no such file"))
    mistake, *_ = run["results"]
    assert run["columnKind"] == "unicodeCodePoints"
    assert [result["level"] for result in run["results"]] == ["error", "warning", "warning"]
    assert "How to silence it" in run["tool"]["driver"]["rules"][mistake["ruleIndex"]]["help"]["markdown"]
    assert mistake["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20notes/ridge.md", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 5, "startColumn": 6, "endLine": 5, "endColumn": 32},
    }
    assert mistake["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 8
    [replacement] = mistake["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement["insertedContent"]["text"] == ridge().steps[1].fix
    assert run["invocations"][0]["executionSuccessful"] is False


def test_sarif_messages_hold_no_placeholder_and_no_link():
    [result] = sarif(report("b", step("b", "b", message="x^{0} [f](1)")))["results"]
    assert result["message"]["text"] == "x^{{0}} [f] (1)"


def test_gitlab_fingerprints_are_unique_and_survive_moved_lines():
    def issues(source):
        twin = step(source, "b - c")
        return json.loads(render("gitlab", report(source, twin, twin, path="./note.md")))

    here, moved = issues("$a = b - c$"), issues("\n\n$a = b - c$")
    assert [issue["fingerprint"] for issue in here] == [issue["fingerprint"] for issue in moved]
    assert here[0]["fingerprint"] != here[1]["fingerprint"]
    assert moved[0]["location"] == {"path": "note.md", "lines": {"begin": 3, "end": 3}}
    assert (moved[0]["check_name"], moved[0]["severity"]) == ("sign", "major")


def test_a_notebook_is_pointed_at_in_its_own_lines(tmp_path):
    lines = ["Intro\n", "$$a = \\beta - c$$"]
    cells = [{"cell_type": "markdown", "metadata": {}, "source": source} for source in (["One"], lines)]
    raw = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1)
    (path := tmp_path / "n.ipynb").write_text(raw)
    source, warning = "".join(lines), Remark("bad-declaration", "no fact", Place(2, 3, 2))
    note = report(source, step(source, r"\beta - c", cell=2), path=str(path), warnings=(warning,))
    regions = [result["locations"][0]["physicalLocation"]["region"] for result in sarif(note)["results"]]
    spans = [raw.splitlines()[r["startLine"] - 1][r["startColumn"] - 1 : r["endColumn"] - 1] for r in regions]
    assert spans == ["a", r"\\beta - c"]


@pytest.mark.parametrize(("strict", "failures", "skipped"), [(False, "1", "4"), (True, "6", "0")])
def test_junit_fails_what_the_run_fails(strict, failures, skipped):
    suites = junit(ridge(), FileReport("gone.md", error="no such file"), strict=strict)
    assert suites.attrib == {
        "name": "stepcheck",
        "tests": "8",
        "failures": failures,
        "errors": "1",
        "skipped": skipped,
    }
    assert len({(case.get("classname"), case.get("name")) for case in suites.iter("testcase")}) == 8


def test_junit_is_well_formed_whatever_the_author_wrote():
    assert "x<U+0000><U+001B><U+FFFE>" in junit(*everywhere(HOSTILE)).find(".//failure").text
