"""Waiting for other processes, without asserting how fast they are."""

import time

import psutil

# Seconds after which something that should have happened never will, however busy the machine.
PATIENCE = 120


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
