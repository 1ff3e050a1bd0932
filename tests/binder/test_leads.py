"""The cues in the words before a display."""

import pytest

from checker.binder.leads import lead_of_display
from checker.binder.passages import Sentence, mark


@pytest.mark.parametrize(
    ("condition", "main_clause"),
    [
        ("If we suppose {}", ", the loss is"),
        ("Supongamos que si {}", ", la pérdida es"),
        ("Posons que si {}", ", la perte est"),
        ("Angenommen, wenn {} ist", ", gilt"),
        ("Предположим, если {}", ", то потеря равна"),
    ],
)
def test_the_main_clause_after_a_condition_is_not_assumed(condition, main_clause):
    def cues(text):
        return lead_of_display(Sentence(text.format(mark(0))), None).cues

    assert "assumes" in cues(condition) - cues(condition + main_clause)
