import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from checker.findings import FileReport, Place, Remark
from checker.reports import write_fix_summary
from checker.reports.excerpt import Marked, fit
from tests.reports.findings_by_hand import everywhere, render, report, ridge, step


class Screen(io.StringIO):
    def isatty(self):
        return True


def underlined(output):
    lines = output.splitlines()
    found = []
    for text, carets in zip(lines, lines[1:], strict=False):
        if set(carets) == set(" |^"):
            found.append("".join(c for i, c in enumerate(text) if carets[cell_len(text[:i]) :][:1] == "^"))
    return found


def test_a_mistake_is_told_in_full():
    assert render("text", ridge()).startswith(r"""note.md:5:6: wrong[sign]: the second term has the wrong sign
  5 | &= -2X^T(y - Xw) - 2\lambda w
    |                  ^^^^^^^^^^^^
  line before: \nabla (\|y - Xw\|^2 + \lambda w^T w)
  should be: -2X^T(y - Xw) + 2\lambda w
  counterexample: w = 1 gives 2 and -2
  spoils: 1 later step, at 8:3
  ending in: w = (X^T X - \lambda)^{-1} X^T y
  which should be: w = (X^T X + \lambda I)^{-1} X^T y

note.md:8:3: warning[missing-identity]: a scalar is added to a matrix
""")


def test_reasons_are_ranked_and_every_verdict_is_counted():
    shown = render("text", ridge(), baselined=2)
    assert shown.endswith(r"""Why steps are unchecked (-v shows each, and what would help):
  2 steps: unknown command \foo (first at note.md:10:26)
  1 step: LaTeX that does not parse (first at note.md:10:46)

1 proved, 1 tested, 1 conditional, 1 wrong, 0 given, 3 unchecked
7 steps in 1 file: 2 of 7 claims verified (28%); 1 warning; 2 old findings hidden by the baseline
`stepcheck fix --write note.md` can repair 1 mistake
""")


def test_a_recurring_warning_is_told_once_and_underlines_its_own_step():
    source, loose = "$$a = b - c = d = e$$", {"warnings": (Remark("layout", "a row turns"),)}
    steps = [step(source, "b - c", "tested", fault="- c", **loose)]
    steps += [step(source, after, "tested", **loose) for after in "de"]
    output = render("text", report(source, *steps))
    assert (output.count("warning[layout]"), underlined(output)) == (1, ["b - c"])
    assert "also at: 1:15, 1:19" in output
    assert render("text", report(source, *steps), verbose=True).count("warning[layout]") == 3


def test_a_long_correction_is_trimmed_to_its_change_unless_verbose():
    terms = "x + " * 60
    source = f"$$a = {terms}y - z + {terms}1$$"
    fix = source[6:-2].replace("y - z", "y + z")
    note = report(source, step(source, source[6:-2], fault="- z", fix=fix, before=f"p + {terms}q"))
    before, corrected = render("text", note).splitlines()[3:5]
    assert before.startswith("  line before: p + x") and before.endswith("x + q")
    assert "y + z" in corrected
    assert max(len(before), len(corrected)) <= 100
    assert fix in render("text", note, verbose=True)


def test_checking_nothing_does_not_look_like_a_pass():
    assert "0 steps in 1 file: nothing was verified" in render("text", FileReport("empty.md"))


def test_unchecked_steps_are_shown_when_they_fail_or_are_asked_for():
    assert "unchecked[" not in render("text", ridge())
    assert render("text", ridge(), strict=True).count("unchecked[") == 3
    verbose = render("text", ridge(), verbose=True)
    for text in ("proved[identity]", "counterexample: x = 7", "carries: the mistake at 5:6"):
        assert text in verbose


@pytest.mark.parametrize(
    ("path", "comment"),
    [
        ("a.md", "<!-- stepcheck: A = A^T -->"),
        ("a.TEX", "% stepcheck: A = A^T"),
        ("a.rst", ".. stepcheck: A"),
    ],
)
def test_the_declaration_is_a_comment_of_the_file(path, comment):
    assert f"to state it: {comment}" in render("text", ridge(path))


def test_errors_and_warnings_of_a_file():
    warned = FileReport("b.ipynb", warnings=(Remark("bad-declaration", "no fact", Place(2, 3, 4)),))
    output = render("text", FileReport("a.md", error="no such file"), warned)
    assert "a.md: error: no such file" in output
    assert "b.ipynb:cell 4:2:3: warning[bad-declaration]: no fact" in output
    assert "1 file could not be checked" in output


@pytest.mark.parametrize("padding", ["", "\t", "所以结果是", "x + " * 200, "结果" * 200])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_the_fault_is_underlined(padding, newline):
    source = f"one{newline}{padding}$a = b - c$ {padding}{newline}three"
    output = render("text", report(source, step(source, "b - c", fault="- c")))
    assert underlined(output) == ["- c"]
    assert "  2 | " in output
    assert max(map(cell_len, output.splitlines())) <= 100


def test_a_fault_over_many_lines_keeps_its_ends():
    source = "$$a = " + "\n".join(f"+ x_{n}" for n in range(9)) + "$$"
    assert underlined(render("text", report(source, step(source, source[6:-2])))) == [
        "+ x_0",
        "+ x_1",
        "+ x_8",
    ]


def test_a_missing_term_gets_one_caret():
    source = "$$a = b$$"
    assert underlined(render("text", report(source, step(source, "b", fault="")))) == ["b"]


@given(
    st.tuples(*[st.text("ab结", max_size=90)] * 3),
    st.integers(16, 80),
    st.integers(0, 50),
    st.integers(0, 50),
)
def test_trimmed_text_fits(parts, width, left, right):
    assert cell_len("".join(fit(Marked(*parts), width, left, right))) <= width


def test_colour_is_for_terminals_that_want_it(monkeypatch):
    assert "\x1b[" in render("text", ridge(), stream=Screen())
    assert "\x1b" not in render("text", ridge())
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in render("text", ridge(), stream=Screen())


def test_a_narrow_terminal(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "44")
    output = render("text", ridge(), stream=Screen(), verbose=True)
    assert max(map(cell_len, output.splitlines())) <= 44
    assert underlined(output)[0] == r"- 2\lambda w"


def test_a_short_correction_is_wrapped_not_cut(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "40")
    written, fix = (rf"(X^T X {sign} \lambda I)^{{-1}} X^T y + X^T X w + X^T z" for sign in "-+")
    output = render("text", report(written, step(written, written, fix=fix)), stream=Screen())
    assert f"should be: {fix}" in " ".join(output.split())


@pytest.mark.parametrize(
    ("paths", "hints"), [(["my note.md"], ["'my note.md'"]), (["a.md", "b.md"], ["PATH..."]), (["-"], [])]
)
def test_the_hint_to_fix_names_what_was_checked(paths, hints):
    assert re.findall("`stepcheck fix --write (.*)`", render("text", *map(ridge, paths))) == hints


def test_an_authors_text_stays_text():
    output = render(
        "text", *everywhere("::error [bold]:smile:\x1b[2J\n::error ##[error]\u202e"), verbose=True
    )
    assert "[bold]:smile:<U+001B>[2J" in output
    assert not any(line.lstrip().startswith("::") for line in output.splitlines())
    assert not any(active in output for active in ("\x1b", "##[", "\u202e"))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, ["no repair was found"]),
        ({"alternatives": ("c", "d")}, ["2 repairs fit equally well", "either: c", "or: d"]),
        (
            {"fix": "c", "edits": (), "message": "a sign in the body of `\\m`"},
            ["body of a macro", "should be: c"],
        ),
        ({"fix": "c", "edits": ()}, ["may be in another line", "should be: c"]),
        ({"fix": "c"}, ["could not be applied", "should be: c"]),
    ],
)
def test_the_fix_summary_says_why_a_mistake_is_left(fields, expected):
    note, left = ridge(), step("$$a = b$$", "b", **fields)
    repaired = [(note, each) for each in note.steps if each.edits]
    write_fix_summary(repaired, [(report("$$a = b$$", left), left)], stream := io.StringIO())
    for text in [
        *expected,
        "note.md:5:6: repaired[sign]",
        "1 mistake and 1 later step repaired, 1 left alone",
    ]:
        assert text in stream.getvalue()


def test_silencing_a_finding_does_not_look_like_verifying_it():
    kinds = [("proved", "identity"), ("given", "baseline"), ("given", "ignored"), ("given", "definition")]
    output = render("text", report("b", *(step("b", "b", *k, silenced=k[1] == "baseline") for k in kinds)))
    assert "1 of 2 claims verified (50%); 1 step ignored" in output
