"""python-flint's precision and the table of terms are shared by every thread of a program."""

import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from flint import ctx

from checker import Options, check_text
from checker.terms.term import add, number, symbol

# A short note ends, and would put the precision back, while a long one still needs it.
SHORT = "$$(a + b)^2 = a^2 + 2ab + b^2$$"
LONG = "\n\n".join(
    rf"$$\frac{{d^2}}{{dx^2}} e^{{{k} x}} = {k * k} e^{{{k} x}} = {k} \cdot {k} e^{{{k} x}}$$"
    for k in range(2, 9)
)


def verdicts(note):
    return [(step.verdict, step.message) for step in check_text(note, options=Options(quick=True)).steps]


@pytest.fixture
def eager_switching():
    earlier = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(earlier)


def test_threads_give_the_verdicts_of_a_serial_run(eager_switching):
    notes = [SHORT, LONG, SHORT, SHORT] * 3
    serial, precision = [verdicts(note) for note in notes], ctx.prec
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(verdicts, notes)) == serial
    assert ctx.prec == precision


@pytest.mark.parametrize("precision", [10, 2000])
def test_the_precision_of_the_host_program_is_neither_used_nor_lost(precision):
    expected = verdicts(LONG)
    with ctx.workprec(precision):
        assert verdicts(LONG) == expected
        assert ctx.prec == precision


def test_threads_that_make_the_same_term_get_the_same_object(eager_switching):
    start = Barrier(4)

    def made(_):
        start.wait()
        return [add(symbol("raced"), number(at)) for at in range(5000)]

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(made, range(4))
    assert all(terms == first for terms in others)
