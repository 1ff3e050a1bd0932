"""The comments are obeyed after the engine, so its steps are the input here."""

import json
from dataclasses import replace

import pytest

from checker import Options, check_text
from checker.documents import read_text
from checker.findings import Edit, Place, Remark
from checker.silencing import is_directive, obey_comments
from tests.running.samples import step

SIGN = "$$(a-b)^2 = (a-b)(a-b) = a^2 + 2ab + b^2$$"
ROWS = r"""\begin{align}
(a-b)^2 &= (a-b)(a-b) = a^2 + 2ab + b^2 \\ FIRST
BETWEEN
(x+y)(x-y) &= x^2 - xy + yx - y^2 = x^2 + y^2 SECOND
\end{align}
"""


def note(*parts):
    """Each display has a letter of its own, so that none is taken to repeat another."""
    return "\n\n".join(
        part.replace("a", letter) if part.startswith("$") else f"<!-- stepcheck: {part} -->"
        for part, letter in zip(parts, "acuvw", strict=False)
    )


def obeyed(text, format="markdown"):
    """The steps of the note as if it had no comments, and then what the comments make of them."""
    steps = check_text(text.replace("stepcheck:", "a comment:"), format, Options(quick=True)).steps
    return obey_comments(read_text(text, format, Options()), steps, ())


def wrong_lines(text, format="markdown"):
    return [found.line for found in obeyed(text, format)[0] if found.verdict == "wrong"]


@pytest.mark.parametrize("text", ["ignore[sign]", " ignore [sign, term] ", "ignore-row", "off", "on[sign]"])
def test_a_directive_is_known(text):
    assert is_directive(text)


@pytest.mark.parametrize("text", ["ignore", "ignore ", "expect wrong", "on = 1", "off[i] > 0", "A = A^T"])
def test_a_comment_that_worked_before_is_left_to_the_engine(text):
    assert not is_directive(text)


def test_a_code_is_ignored_in_the_next_display_only():
    assert wrong_lines(note("ignore[factor]", SIGN)) == [3]
    assert wrong_lines(note("ignore[factor, sign]", SIGN, SIGN)) == [5]


def test_a_silenced_step_is_an_unverified_claim_and_its_neighbour_stays_verified():
    (right, hidden), warnings = obeyed(note("ignore[sign]", SIGN))
    assert (right.verdict, hidden.verdict, hidden.code, warnings) == ("tested", "given", "ignored", ())
    assert (hidden.silenced, hidden.edits, hidden.is_suspect) == (True, (), False)


@pytest.mark.parametrize(
    ("parts", "lines"),
    [
        ((SIGN, "off", SIGN, "on", SIGN), [1, 9]),
        (("off", SIGN, SIGN), []),
        (("off[factor]", SIGN), [3]),
        (("off[sign, factor]", "on[factor]", SIGN, "on[sign]", SIGN), [9]),
        (("off", "off[sign]", "on", SIGN), [7]),
    ],
)
def test_off_lasts_until_on(parts, lines):
    assert wrong_lines(note(*parts)) == lines


def test_off_runs_on_through_the_cells_of_a_notebook():
    cells = [
        {"cell_type": "markdown", "source": text}
        for text in (note(SIGN, "off"), SIGN, note("on", "$$x$$", SIGN))
    ]
    steps, _ = obeyed(json.dumps({"nbformat": 4, "cells": cells}), "notebook")
    assert [found.cell for found in steps if found.verdict == "wrong"] == [1, 3]


@pytest.mark.parametrize(
    ("where", "comment", "lines"),
    [
        ("FIRST", "ignore-row", [4]),
        ("BETWEEN", "ignore-row", [2]),
        ("SECOND", "ignore-row[sign]", [2]),
        ("SECOND", "ignore-row[factor]", [2, 4]),
        ("SECOND", "ignore[sign]", []),
    ],
)
def test_one_row_is_silenced(where, comment, lines):
    text = ROWS.replace(where, f"% stepcheck: {comment}")
    assert (
        wrong_lines(text.replace("FIRST", "").replace("BETWEEN", "%").replace("SECOND", ""), "latex") == lines
    )


@pytest.mark.parametrize(
    ("parts", "code", "message"),
    [
        (("ignore[sing]", SIGN), "bad-declaration", "the nearest known one is `sign`"),
        (("off[]", SIGN), "bad-declaration", "name no code"),
        (("on", SIGN), "unused-declaration", "no `off`"),
        ((SIGN, "ignore[sign]"), "unused-declaration", "no display follows"),
        (("ignore-row", "$$x$$", SIGN), "unused-declaration", "no step follows"),
    ],
)
def test_a_comment_that_does_nothing_says_so(parts, code, message):
    [warning] = obeyed(note(*parts))[1]
    assert (warning.code, message in warning.message) == (code, True)
    assert wrong_lines(note(*parts))


@pytest.mark.parametrize("comment", ["off", "off[suspect]", "off[definition]"])
def test_a_suspect_is_cleared(comment):
    suspect = step("given", line=3, code="definition", suspicion=0.6, doubt="they differ")
    [cleared], _ = obey_comments(read_text(note(comment), "markdown", Options()), [suspect], ())
    assert cleared == replace(suspect, suspicion=None, doubt=None)


def test_a_step_that_is_no_suspect_yet_is_vouched_for():
    document = read_text(note("off[suspect]"), "markdown", Options())
    steps, _ = obey_comments(document, [step("unchecked", line=3), step("tested", line=4)], ())
    assert [found.suspicion for found in steps] == [0, None]


def test_warnings_are_dropped_and_no_repair_is_carried_in():
    loose, unclosed = Remark("layout", ""), Remark("unclosed-formula", "", Place(9, 1))
    carrier = step("tested", line=5, carries=Place(1, 1), edits=(Edit(0, 1, "-"),), warnings=(loose,))
    document = read_text(note(SIGN, "off"), "markdown", Options())
    assert obey_comments(document, [step(), carrier], [unclosed]) == ((step(), step("tested", line=5)), ())
