import pytest

from checker import Options
from checker.defects import find_defects
from checker.documents import read_text
from checker.documents.model import Formula, Heading
from checker.steps.layout import statements_of


def defects_in(text):
    section, formulas = 0, []
    for block in read_text(text, "markdown", Options()).blocks:
        section += isinstance(block, Heading)
        if isinstance(block, Formula):
            formulas.append((block, statements_of(block), section))
    return [defect for defects in find_defects(formulas).values() for defect in defects]


@pytest.fixture
def find():
    return defects_in
