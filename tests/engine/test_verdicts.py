"""Each row of the tables in `verdicts/` is `expected verdicts | note`. `¶` starts a paragraph.

A verdict may name its code, as in `wrong:sign`. `-` stands for any verdict but `wrong`, and `?` for one
that is neither wrong nor verified, and `!` for any but a verified one.
A row with no dollar sign is one display.
"""

from pathlib import Path

import pytest

from checker import Options, check_text

TABLES = sorted((Path(__file__).parent / "verdicts").glob("*.txt"))
ROWS = [
    pytest.param(*row.split(" | ", 1), id=f"{table.stem}:{number}")
    for table in TABLES
    for number, row in enumerate(table.read_text(encoding="utf-8").splitlines(), 1)
    if row and not row.startswith("#")
]
LOOSE = {"-": {"tested", "given", "unchecked", "conditional"}, "?": {"given", "unchecked", "conditional"}}
LOOSE["!"] = LOOSE["?"] | {"wrong"}


def shown_as(step, expected):
    if step.verdict in LOOSE.get(expected, ()):
        return expected
    return f"{step.verdict}:{step.code}" if ":" in expected else str(step.verdict)


@pytest.mark.parametrize(("expected", "note"), ROWS)
def test_verdicts(expected, note):
    text = note.replace("¶", "\n\n") if "$" in note else f"$${note}$$"
    steps, wanted = check_text(text, options=Options(quick=True)).steps, expected.split()
    assert "internal" not in [step.code for step in steps]
    assert len(steps) == len(wanted), [step.after for step in steps]
    assert list(map(shown_as, steps, wanted)) == wanted, [step.message for step in steps]
