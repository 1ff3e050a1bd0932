"""The silencing comments, through the whole command, in each format."""

from pathlib import Path

import pytest

from tests.cli.notes import OTHER_WRONG, RIGHT, WRONG, files, steps, write

ROWS = r"""\begin{align}
(a-b)^2 &= (a-b)(a-b) \\
        &= a^2 + 2ab + b^2 % stepcheck: ignore-row[sign]
\end{align}
"""
NOTES = {
    "code.md": f"<!-- stepcheck: ignore[sign] -->\n{WRONG}",
    "stretch.md": f"<!-- stepcheck: off -->\n\n{WRONG}\n{OTHER_WRONG}\n<!-- stepcheck: on -->\n",
    "inline.md": f"So ${WRONG.strip().strip('$')}$ here. <!-- stepcheck: ignore-row -->\n",
    "row.tex": ROWS,
    "row.md": f"$$\n{ROWS.replace('{align}', '{aligned}')}$$\n",
    "code.rst": f".. stepcheck: ignore[sign]\n\n.. math::\n\n   {WRONG.strip().strip('$')}\n",
}


@pytest.mark.parametrize("name", NOTES)
def test_a_silenced_mistake_neither_fails_nor_is_repaired(stepcheck, name):
    write(name, NOTES[name])
    done = stepcheck("check", "--strict", "--fail-on-suspects", "--quick", "--format=json")
    assert (done.returncode, files(done)[0]["warnings"]) == (0, [])
    assert {step["code"] for step in steps(done, "given")} == {"ignored"}
    assert (stepcheck("fix", "--write").returncode, Path(name).read_text()) == (0, NOTES[name])


def test_a_mistake_after_the_stretch_is_found_and_repaired(stepcheck):
    silenced = f"<!-- stepcheck: off -->\n{OTHER_WRONG}\n<!-- stepcheck: on -->\n\n"
    note = write("note.md", silenced + WRONG)
    assert stepcheck("check", "--quick").returncode == 1
    assert (stepcheck("fix", "--write").returncode, note.read_text()) == (0, silenced + RIGHT)
