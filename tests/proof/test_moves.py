import pytest

from checker.findings import VERIFIED, Verdict
from checker.proof.moves import Move
from tests.proof.harness import last, without_numbers
from tests.proof.laws import LAWS, draw

each_law = pytest.mark.parametrize(
    ("move", "prose", "law"),
    [
        pytest.param(move, *law, id=f"{move.name}-{at}")
        for move, laws in LAWS.items()
        for at, law in enumerate(laws)
    ],
)


def seeds(law):
    return range(2 if "@" in law else 1)


def test_every_move_has_a_law():
    assert set(LAWS) == set(Move)


@each_law
def test_the_move_proves_what_the_numbers_confirm(move, prose, law):
    used = set()
    for seed in seeds(law):
        true, _ = draw(prose, law, seed)
        result = last(true)
        assert result.step.verdict is Verdict.PROVED, f"{true}\n{result.step.message}"
        used.update(result.proof.moves)
    assert move in used


@each_law
def test_the_prover_alone_rejects_the_slip(move, prose, law):
    _, false = draw(prose, law, 0)
    assert last(false, quick=True).step.verdict not in VERIFIED, false
    assert without_numbers(false)[-1].verdict not in VERIFIED, false
