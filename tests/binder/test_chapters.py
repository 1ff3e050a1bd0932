import subprocess
import sys

from checker import Options, check_file, check_project

QUICK = Options(quick=True)


def book(folder, sign):
    files = {
        "main.tex": r"\documentclass{book}\begin{document}\include{one}\include{two}\end{document}",
        "one.tex": "\\chapter{Loss}\n\\[ R(b) = (y - b x)^2 + k b^2 \\]\n"
        "Assume \\[ p + q = 4 r \\label{sum} \\]",
        "two.tex": f"\\chapter{{Slope}}\n\\[ \\frac{{d R(b)}}{{d b}} = -2 x (y - b x) {sign} 2 k b \\]\n"
        "By \\eqref{sum}, \\[ p + q + r = 5 r \\]",
    }
    for name, text in files.items():
        (folder / name).write_text(text)


def test_a_chapter_uses_the_definitions_and_equations_of_earlier_ones(tmp_path):
    book(tmp_path, "+")
    assert [step.verdict for step in check_file(tmp_path / "two.tex", QUICK).steps] == ["tested", "tested"]


def test_a_slip_against_an_earlier_chapter_is_found_from_the_root_and_from_the_chapter(tmp_path):
    book(tmp_path, "-")
    from_root = next(
        one for one in check_project(tmp_path / "main.tex", QUICK) if one.path.endswith("two.tex")
    )
    for report in (from_root, check_file(tmp_path / "two.tex", QUICK)):
        slip = report.steps[0]
        assert (slip.verdict, slip.code) == ("wrong", "sign")
        assert slip.related[0].place.path.endswith("one.tex")


def test_fix_mends_a_later_chapter_that_repeats_a_mistake(tmp_path):
    book(tmp_path, "+")
    (tmp_path / "one.tex").write_text("\\[ R(b) = (b - k)^2 = b^2 + 2 b k + k^2 \\]")
    (tmp_path / "two.tex").write_text("\\[ \\frac{d R(b)}{d b} = 2 b + 2 k \\]")
    command = [sys.executable, "-m", "checker", "fix", "--write", str(tmp_path / "main.tex")]
    assert subprocess.run(command, capture_output=True).returncode == 0
    assert "b^2 - 2 b k" in (tmp_path / "one.tex").read_text()
    assert "2 b - 2 k" in (tmp_path / "two.tex").read_text()
