import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from checker.engine import proving
from checker.proof import prover, remainders
from checker.proof.bounded import Stopped, within_calls
from checker.proof.moves import Move
from checker.proof.prover import Proof, prove
from tests.proof.harness import last, note

SQUARE = note("We have", "(a + b)^2 = a^2 + 2ab + b^2")
SLIP = note("We have", "(a + b)^2 = (a + b)(a + b) = a^2 - 2ab + b^2")
TRIGONOMETRY = note("We have", r"\sin(2x) = 2 \sin(x) \cos(x)")
ROOT = Path(__file__).parents[2]


def in_new_process(code, *arguments, **variables):
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments],
        capture_output=True,
        check=True,
        cwd=ROOT,
        env=os.environ | variables,
    )
    return json.loads(done.stdout)


def test_a_quick_run_proves_nothing():
    assert (last(SQUARE).step.verdict, last(SQUARE, quick=True).step.verdict) == ("proved", "tested")


def test_a_rounded_figure_stays_tested_and_says_why():
    step = last(note("We have", r"\frac{2}{3} \cdot 2 = \frac{4}{3} = 1.333")).step
    assert step.verdict == "tested"
    assert "digits" in step.message


def test_a_proof_of_a_refuted_step_is_a_fault_and_the_step_stays_wrong(monkeypatch):
    assert last(SLIP).step.warnings == ()
    monkeypatch.setattr(proving, "prove", lambda claim: Proof((Move.SAME,)))
    step = last(SLIP).step
    assert (step.verdict, step.warnings) == ("wrong", (proving.DISAGREEMENT,))


def test_a_fault_in_the_prover_leaves_tested(monkeypatch):
    monkeypatch.setattr(prover, "_remainders", lambda claim: {}["key"])
    step = last(SQUARE).step
    assert step.verdict == "tested"
    assert "the prover failed" in step.message


def test_an_equivalence_is_proved_only_in_both_directions():
    prose = "Let $a > 0$. Then"
    assert last(note(prose, r"a x = y \iff x = \frac{y}{a}")).step.verdict == "proved"
    assert last(note(prose, r"x = y \implies x^3 + x = y^3 + y")).step.verdict == "proved"
    one_way = last(note(prose, r"x = y \iff x^3 + x = y^3 + y")).step
    assert one_way.verdict == "tested"
    assert "reverse direction" in one_way.message


def test_the_normal_form_stops_at_its_budget():
    claim = last(SQUARE).finding.judgement.attempt.posed.claim
    assert prove(claim)
    assert "budget" in prove(claim, operations=10).obstacle


def test_sympy_stops_at_its_budget_off_the_main_thread(monkeypatch):
    with ThreadPoolExecutor(1) as pool:
        assert Move.SYMPY in pool.submit(last, TRIGONOMETRY).result().proof.moves
        monkeypatch.setattr(remainders, "CALLS", 50)
        step = pool.submit(last, TRIGONOMETRY).result().step
    assert step.verdict == "tested"
    assert "budget" in step.message


def test_endless_work_is_stopped_even_if_it_catches_exceptions():
    import sympy

    def endless():
        value = sympy.Symbol("x")
        while True:
            try:
                value = sympy.sin(value + 1).args[0]
            except Exception:
                continue

    tracer = sys.gettrace()
    with pytest.raises(Stopped):
        within_calls(5_000, endless)
    assert sys.gettrace() is tracer


def test_plain_algebra_loads_no_sympy_and_a_proof_ignores_the_hash_seed():
    code = (
        "import json, sys, checker\n"
        "found = checker.check_file(sys.argv[1]).steps\n"
        "moves = [e.moves for e in checker.explain_file(sys.argv[1], found[-1].line)]\n"
        "print(json.dumps([[step.verdict for step in found], moves, 'sympy' in sys.modules]))"
    )
    path = "derivations/bayesian-regression.md"
    one, other = (in_new_process(code, path, PYTHONHASHSEED=seed) for seed in "12")
    assert one == other
    assert "proved" in one[0]
    assert one[2] is False
