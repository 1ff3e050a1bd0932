"""Each row of a table is `kind | strength | note`, with the faulty part between « and ».

The strength `none` marks an innocent neighbour, and `¶` parts the paragraphs of a note.
"""

import re
from pathlib import Path

import pytest

from checker.defects import KINDS
from checker.rules import RULES

ROWS = [
    tuple(cell.strip() for cell in line.split(" | ", 2))
    for table in sorted(Path(__file__).parent.glob("*.txt"))
    for line in table.read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("#")
]


def note_of(marked):
    return marked.replace(" ¶ ", "\n\n")


@pytest.mark.parametrize(("kind", "strength", "marked"), [row for row in ROWS if row[1] != "none"])
def test_a_defect_is_found_at_its_place(find, kind, strength, marked):
    marked = note_of(marked)
    span = (marked.index("«"), marked.index("»") - 1)
    found = find(marked.replace("«", "").replace("»", ""))
    assert (kind, strength, span) in [(one.kind, one.strength, one.span) for one in found]
    assert all(one.code in RULES for one in found)


@pytest.mark.parametrize(("kind", "note"), [(row[0], row[2]) for row in ROWS if row[1] == "none"])
def test_an_innocent_neighbour_passes(find, kind, note):
    assert [one for one in find(note_of(note)) if one.kind == kind or one.strength != "possible"] == []


def test_every_kind_has_a_case_and_an_innocent_neighbour():
    assert {kind for kind, strength, _ in ROWS if strength != "none"} == set(KINDS)
    assert {kind for kind, strength, _ in ROWS if strength == "none"} == set(KINDS)


MANUAL = re.findall(
    r"^\| `([a-z-]+)` \| .* \| (`.*`) \| (\w+) \| `([a-z-]+)` \|$",
    (Path(__file__).parents[2] / "docs" / "defects.md").read_text(encoding="utf-8"),
    re.MULTILINE,
)


def test_the_manual_lists_every_kind():
    assert sorted(kind for kind, *_ in MANUAL) == sorted(KINDS)


@pytest.mark.parametrize(("kind", "example", "strength", "code"), MANUAL)
def test_an_example_of_the_manual_gives_what_it_says(find, kind, example, strength, code):
    note = "\n\n".join(f"$${formula}$$" for formula in re.findall("`([^`]+)`", example))
    assert (kind, strength, code) in [(one.kind, one.strength, one.code) for one in find(note)]
