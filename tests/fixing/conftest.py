import pytest

from checker import Edit, Step, Verdict
from checker.documents.model import Formula
from checker.engine import Findings


@pytest.fixture
def slips(monkeypatch):
    """Stands in for the engine. A formula is wrong if it holds `before + old + after` for a key of the
    table, and its repair puts the value in place of `old`; None means that there is no repair."""
    table = {}

    def check_document(document, options, *_):
        formulas = [block for block in document.blocks if isinstance(block, Formula)]
        return Findings(tuple(step_of(formula, table) for formula in formulas))

    monkeypatch.setattr("checker.engine.check_document", check_document)
    return table


def step_of(formula, table):
    text = formula.source.text[formula.start : formula.end]
    found = [(text.index("".join(key)), key, new) for key, new in table.items() if "".join(key) in text]
    edits = tuple(
        Edit(start := formula.start + index + len(before), start + len(old), new)
        for index, (before, old, _), new in found
        if new is not None
    )
    start, end = formula.source.place(formula.start), formula.source.place(formula.end)
    verdict = Verdict.WRONG if found else Verdict.TESTED
    span = (start.line, start.column, end.line, end.column, start.cell)
    return Step(*span, "=", "", text, verdict, "", "", offset=formula.start, edits=edits)
