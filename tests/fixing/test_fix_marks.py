import re
import shutil
import subprocess

import pytest

from checker.fixing import plan_fix

# In the formula, «old→new» is the edit. In the result, «...» is coloured.
CASES = [
    ("a«-→+»b", r"a\:«+»\:b"),
    ("«+→-»a b", "«-»a b"),
    ("a «→+ c »= b", r"a \:«+\: c» = b"),
    ("a + «2→»b", "a + «b»"),
    ("x^«2→3» y", "«x^3» y"),
    ("x^{n«→-1»} y", r"x^{n\:«-\:1»} y"),
    ("y A«→^{-1}» x", "y «A^{-1}» x"),
    (r"\frac1«2→3» x", r"«\frac13» x"),
    (r"\frac{a}{«2→4»b}", r"\frac{a}{«4»b}"),
    (r"«\sum→\prod»\limits_i x", r"«\prod\limits_i» x"),
    (r"c\left«[→(» a \right) b", r"c«\left( a \right)» b"),
    (r"\left( a «b→c» \right)^2", r"\left( a «c» \right)^2"),
    (r"c \left( a «\right) b→b \right)» d", r"c «\left( a b \right)» d"),
    (r"\hat «x→y» z", r"«\hat y» z"),
    (r"a \big«[→(» z", r"a «\big(» z"),
    (r"\mathbf{«x→y»} z", r"«\mathbf{y}» z"),
    (r"\pair[i] a«b→c» z", r"«\pair[i] ac» z"),
    (r"\begin{array}{cc} «a & b→c & d» \end{array}", r"\begin{array}{cc} «c» & «d» \end{array}"),
    (
        r"\begin{aligned} a &«\le→\ge» b \\[1ex] &= c \end{aligned}",
        r"\begin{aligned} a &\:«\ge»\: b \\[1ex] &= c \end{aligned}",
    ),
]
PREAMBLE = "\\documentclass{article}\n\\usepackage{amsmath}\n\\newcommand{\\pair}[3][k]{(#2,#3)_#1}\n"


def marked(folder, slips, formulas):
    body = ""
    for formula in formulas:
        before, old, new, after = re.split("[«→»]", formula)
        slips[(before, old, after + "\n")] = new
        body += f"\\[{before}{old}{after}\n\\]\n"
    path = folder / "note.tex"
    path.write_text(PREAMBLE + "\\begin{document}\n" + body + "\\end{document}\n")
    plan = plan_fix(path, mark=True)
    assert len(plan.repaired) == len(formulas)
    return plan.corrected.decode()


@pytest.mark.parametrize(("formula", "expected"), CASES)
def test_colour_goes_around_whole_atoms(tmp_path, slips, formula, expected):
    result = re.search(r"\\\[(.*)\n", marked(tmp_path, slips, [formula]))[1]
    assert result == expected.replace("«", r"\textcolor{red}{").replace("»", "}")


def test_xcolor_is_loaded_once_and_only_in_a_preamble(tmp_path, slips):
    slips[("a", "-", "b")] = "+"
    path = tmp_path / "note.tex"
    for preamble, count in [
        ("% \\usepackage{xcolor}\n\\begin{document}", 2),
        ("\\usepackage[table]{xcolor}\n\\begin{document}", 1),
        ("", 0),
    ]:
        path.write_text(preamble + "$a-b$")
        assert plan_fix(path, mark=True).corrected.count(b"{xcolor}") == count


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_marked_latex_compiles(tmp_path, slips):
    (tmp_path / "marked.tex").write_text(marked(tmp_path, slips, [formula for formula, _ in CASES]))
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "marked.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
