"""Suspects, regressions and places in other files, in every format."""

import json
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from checker.findings import Place, Related
from checker.reports import FORMATS
from tests.reports.findings_by_hand import chapters, render, report, ridge, step


def results(*reports, **view):
    return json.loads(render("sarif", *reports, **view))["runs"][0]["results"]


def since(note, index, revision="main"):
    return {"since": revision, "regressed": frozenset({(note.path, note.steps[index].place)})}


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"json", "junit"}))
def test_suspects_are_ranked_and_a_silenced_one_is_left_out(format):
    output = render(format, *chapters()).replace("%25", "%")
    assert "Worth a look" in output
    assert re.findall(r"(\d+)% likely", output)[:2] == ["62", "40"]
    assert set(re.findall(r"(\d+)% likely", output)) == {"62", "40"}
    assert "is free on one side only; say what it is" in output


def test_a_suspect_keeps_its_verdict_and_shows_both_places():
    output = render("text", *chapters())
    assert output.index("proof.md:2:7: wrong") < output.index("Worth a look")
    assert "spoils: 1 later step, at theorem.md:3:41" in output
    assert (
        r"""theorem.md:1:35: given[definition]: it is stated
  1 | Theorem. $$\operatorname{Var} X = \frac{1}{\lambda}$$
    |                                   ^^^^^^^^^^^^^^^^^
  suspect: 40% likely to be a slip: a power
  the proof ends with: \frac{1}{\lambda^2} (at proof.md:1:28)
"""
        in output
    )
    assert "2 suspects worth a look; 12 inline equations passed over" in output


def test_a_suspect_that_fails_is_told_once():
    assert render("text", *chapters(), strict=True).count("unchecked[missing-fact]") == 1


def test_a_suspect_is_not_told_what_it_should_be():
    output = render("text", report("b", step("b", "b", "unchecked", suspicion=0.5, fix="-b", edits=())))
    assert "would hold as: -b" in output and "should be" not in output


def test_json_adds_keys():
    document = json.loads(render("json", *chapters()))
    assert [(each["path"], each["line"], each["suspicion"]) for each in document["suspects"]] == [
        ("theorem.md", 3, 0.62),
        ("theorem.md", 1, 0.4),
    ]
    file = document["files"][0]
    theorem, inline, _, carried = file["steps"]
    assert (document["version"], file["passed_over"], inline["inline"]) == (1, 12, True)
    assert (theorem["verdict"], theorem["doubt"]) == ("given", "a power")
    place = {"line": 1, "column": 28, "cell": None, "path": "proof.md"}
    assert theorem["related"] == [{**place, "role": "the proof ends with", "text": r"\frac{1}{\lambda^2}"}]
    assert carried["carries"]["path"] == "proof.md"


@pytest.mark.parametrize(
    ("view", "levels"),
    [
        ({}, ["warning", "warning"]),
        ({"strict": True}, ["error", "warning"]),
        ({"fail_on_suspects": True}, ["error", "error"]),
    ],
)
def test_a_suspect_fails_only_when_asked(view, levels):
    assert [result["level"] for result in results(*chapters(), **view)] == ["error", *levels]
    annotations = render("github", *chapters(), **view).splitlines()[1:3]
    assert [line.split(" (")[0] for line in annotations] == [f"::{x} title=stepcheck suspect" for x in levels]
    severities = [issue["severity"] for issue in json.loads(render("gitlab", *chapters(), **view))]
    assert severities.count("major") == 1 + levels.count("error")
    suites = ElementTree.fromstring(render("junit", *chapters(), **view).encode())
    assert int(suites.get("failures")) == 1 + levels.count("error")
    doubted = [case[0] for case in suites.iter("testcase") if "Worth a look" in case[0].get("message", "")]
    assert sorted(each.tag == "failure" for each in doubted) == sorted(x == "error" for x in levels)


def test_sarif_embeds_a_link_to_each_related_place():
    mistake, _, theorem = results(*chapters())
    for result, label, uri in (
        (mistake, "theorem.md:3:41", "theorem.md"),
        (theorem, "proof.md:1:28", "proof.md"),
    ):
        [place] = result["relatedLocations"]
        assert result["message"]["text"].endswith(f"[{label}]({place['id']}).")
        assert place["physicalLocation"]["artifactLocation"]["uri"] == uri
    assert theorem["rank"] == 40
    assert theorem["relatedLocations"][0]["physicalLocation"]["region"]["endColumn"] == 47


def test_a_file_name_cannot_end_a_sarif_link():
    related = (Related(Place(2, 3, path="a](b).tex"), "it is stated as", "c"),)
    [result] = results(report("b", step("b", "b", related=related)))
    assert result["message"]["text"].endswith(r"See [a\](b).tex:2:3](1).")


def test_the_job_summary_has_a_heading_for_suspects(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary := tmp_path / "summary"))
    notes = chapters()
    render("github", *notes, **since(notes[0], 2, "<b>@all</b>"))
    page = MarkdownIt().render(summary.read_text("utf-8"))
    titles = ["Verified before, and now refuted", "Mistakes and errors", "Worth a look"]
    assert re.findall("<h3>(.*)</h3>", page)[:3] == titles
    assert "<b>" not in page


def test_a_step_that_was_verified_is_listed_first_and_fails_nothing():
    note = ridge()
    view = since(note, 4)
    text = render("text", note, **view)
    assert text.startswith("Verified at main, and now refuted:\n\nnote.md:10:26: unchecked")
    assert "counterexample: x = 7" in text
    first = results(note, **view)[0]
    assert first["level"] == "warning" and "verified at main, and now refuted" in first["message"]["text"]
    assert render("github", note, **view).startswith("::warning title=stepcheck unchecked")
    document = json.loads(render("json", note, **view))
    assert (document["since"], [each["column"] for each in document["regressed"]]) == ("main", [26])


def test_a_mistake_that_was_verified_is_told_once():
    assert render("text", ridge(), **since(ridge(), 1)).count("wrong[sign]") == 1
