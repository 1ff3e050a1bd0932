"""Work that is shared between edits, or values that are dropped, must change no verdict and no repair."""

import pytest

from checker.meaning.unfolding import Memory
from checker.numeric import trials
from checker.repair import retyping, screen
from tests.repair.mending import steps_of
from tests.repair.test_slips import MARK, SLIPS

NOTES = [MARK.sub(r"\1", note) for *_, note in SLIPS[::3]]
NOTES.append(r"Let $u = a + b$ and $v = u^2 - a$. $$v + a = (a + b)^2 = a^2 + 2ab - b^2 = u^2 - 2b^2$$")


def outcome(note):
    return [(step.verdict, step.code, step.fix) for step in steps_of(note)]


@pytest.mark.parametrize("note", NOTES)
def test_a_search_that_shares_nothing_finds_the_same(monkeypatch, note):
    shared = outcome(note)
    monkeypatch.setattr(retyping._Original, "edited", lambda *_: None)
    monkeypatch.setattr(Memory, "steps", lambda *_: {})
    monkeypatch.setattr(screen.Screen, "is_weaker_than", lambda *_: False)
    monkeypatch.setattr(screen.Screen, "needs_a_name", False)
    for module in (trials, screen):
        monkeypatch.setattr(module, "VALUES_KEPT", 50)
    assert any(fix for *_, fix in shared)
    assert outcome(note) == shared


def test_most_edits_are_typed_along_their_path_only(monkeypatch):
    typings, edited = [], retyping._Original.edited
    monkeypatch.setattr(
        retyping._Original, "edited", lambda *given: typings.append(edited(*given)) or typings[-1]
    )
    assert outcome(r"$$f = (a+b)(c+d) = ac + ad + bc + ad$$")[-1][-1] == "ac + ad + bc + bd"
    assert 2 * typings.count(None) < len(typings)
