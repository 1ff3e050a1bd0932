import multiprocessing
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from checker.running.config import Settings
from checker.running.runner import Runner
from checker.running.workers import Failure, run_tasks
from tests.running.processes import PATIENCE, is_gone, wait_until


def crash():
    os.kill(os.getpid(), signal.SIGKILL)


def hang():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(600)


def exhaust_memory():
    raise MemoryError


def start_a_prover_and(ending, pid_file):
    prover = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    pid_file.write_text(str(prover.pid))
    ending()


def run_a_child():
    child = multiprocessing.Process(target=int)
    child.start()
    child.join()
    return child.exitcode


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (crash, "died (Killed"),
        (partial(os._exit, 3), "died (exit status 3)"),
        (hang, "stopped after 2 seconds"),
        (exhaust_memory, "out of memory"),
        (partial(int, "x"), "internal error, please report it: ValueError"),
    ],
)
def test_a_fault_costs_one_task(jobs, fault, message):
    tasks = {"before": partial(abs, -1), "faulty": fault, "after": partial(abs, -2)}
    outcomes = dict(run_tasks(tasks, jobs, timeout=2 if fault is hang else PATIENCE))
    assert message in outcomes.pop("faulty").message
    assert outcomes == {"before": 1, "after": 2}


def test_any_number_of_crashes_spares_the_rest():
    tasks = {str(n): crash if n % 2 else partial(abs, n) for n in range(40)}
    outcomes = dict(run_tasks(tasks, 2, PATIENCE))
    assert [isinstance(outcomes[str(n)], Failure) for n in range(40)] == [False, True] * 20


@pytest.mark.parametrize("ending", [crash, hang, int])
def test_what_a_worker_started_ends_with_it(tmp_path, ending):
    (pid_file := tmp_path / "pid").touch()

    def has_started():  # On a busy machine the time may run out before the prover starts.
        task = partial(start_a_prover_and, ending, pid_file)
        list(run_tasks({"task": task}, 1, timeout=1 if ending is hang else PATIENCE))
        return pid_file.read_text()

    wait_until(has_started)
    wait_until(lambda: is_gone(int(pid_file.read_text())))


def test_a_worker_may_have_children():
    assert dict(run_tasks({"task": run_a_child}, 1, PATIENCE)) == {"task": 0}


def test_the_largest_file_starts_first(tree):
    sizes = {"small.md": 1, "large.md": 100, "middle.md": 10}
    tree({name: "x" * size for name, size in sizes.items()})
    started = Runner(Settings(), jobs=1).run(dict.fromkeys(sizes, time.monotonic_ns))
    assert sorted(sizes, key=started.get) == ["large.md", "middle.md", "small.md"]


def test_an_interrupt_that_does_not_wake_the_wait_still_stops_the_run(tmp_path):
    """`interrupt_main` marks the signal and wakes nobody, like one that comes just before a wait."""
    script = """
import _thread, os, signal, threading, time
from checker.running.workers import run_tasks

def hang():
    open("started", "w").close()
    time.sleep(600)

def interrupt():
    while not os.path.exists("started"):
        time.sleep(0.02)
    time.sleep(0.5)
    _thread.interrupt_main()

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    try:
        list(run_tasks({"task": hang}, 1, 600))
    except KeyboardInterrupt:
        print("stopped", signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""
    (tmp_path / "run.py").write_text(script)
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    said = subprocess.check_output([sys.executable, "run.py"], cwd=tmp_path, env=variables, timeout=PATIENCE)
    assert said.split() == [b"stopped", b"True"]
