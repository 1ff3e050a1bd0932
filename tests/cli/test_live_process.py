"""The command while it runs: interrupted, stuck, watching, and on a terminal."""

import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.cli.notes import RIGHT, WRONG, files, write
from tests.running.processes import is_gone, wait_until

# The real command over a checker that misbehaves as the file's name, or a number in a formula, says.
FAULTY = """
import os, time
import checker.running.tasks as tasks
from checker.engine import display
from checker.cli import main

real, real_check = tasks.read_file, display.check

def faulty(file, options):
    path = file.name
    if "bug" in path:
        raise KeyError("x")
    if "slow" in path:
        time.sleep(0.6)
    if "hang" in path:
        open("started", "w").close()
        time.sleep(600)
    return real(file, options)

def slow_check(request, known, usage):
    text = request.excerpt.text
    if "900" in text:
        with open("checked", "a") as log:
            print(text, file=log)
    time.sleep(600 if "9001" in text else 0.6 if "9002" in text else 0)
    return real_check(request, known, usage)

tasks.read_file, display.check = faulty, slow_check
main()
"""
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker inherits the fault")


@contextmanager
def started(*arguments, **streams):
    process = subprocess.Popen(
        [sys.executable, "-c", FAULTY, "check", "--quick", *arguments],
        # A test runner in the background hands down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        text=True,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


@needs_fork
def test_an_internal_error_is_that_files_error(course):
    write("bug.md", RIGHT)
    write("good.md", RIGHT)
    done = subprocess.run([sys.executable, "-c", FAULTY, "check", "--format=json"], capture_output=True)
    bug, good = files(done)
    assert (done.returncode, good["error"]) == (2, None)
    assert "internal error" in bug["error"]
    assert b"Traceback" not in done.stderr


@needs_fork
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_stopped_run_leaves_no_process_and_no_file(course, sent, status):
    # Enough waiting tasks to fill the pipe to the workers.
    for number in range(1000):
        write(f"notes/hang{number}.md", RIGHT)
    with started("-j2", "--output", "report.json") as process:
        wait_until(Path("started").exists)
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(sent)
        assert process.communicate(timeout=60) == ("", "")
        assert process.returncode == status
    assert workers
    wait_until(lambda: all(is_gone(worker.pid) for worker in workers))
    assert {path.name for path in course.iterdir()} == {".git", "notes", "started"}


def test_watch_follows_edits_new_files_and_settings(course):
    log = course.parent / "log"

    def after(name, text):
        runs = log.read_text().count("watching")
        write(course.parent / "draft", text).replace(name)
        wait_until(lambda: log.read_text().count("watching") > runs)
        return log.read_text().split("watching")[-2]

    write("a.md", RIGHT)
    with log.open("w") as output, started("--watch", "--format=json", stdout=output, stderr=output):
        wait_until(lambda: "watching" in log.read_text())
        assert '"wrong": 1' in after("a.md", WRONG)
        assert '"wrong": 2' in after("b.md", WRONG)
        assert "unknown key `exlude`" in after("stepcheck.toml", 'exlude = ["b.md"]')
        assert '"wrong": 1' in after("stepcheck.toml", 'exclude = ["b.md"]')


@needs_fork
def test_progress_is_drawn_on_a_terminal_only(course, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    write("slow1.md", RIGHT)
    write("slow2.md", RIGHT)
    with started("-j1", "--no-cache") as process:
        assert process.communicate()[1] == ""
    assert b"1/2" in on_a_terminal("-j1")


@needs_fork
def test_a_long_file_shows_its_displays(course, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    write("[long].md", "$$1 + 1 = 2$$\n\nand\n\n$$9002 + 1 = 9003$$\n\nand\n\n$$2 + 2 = 4$$")
    drawn = on_a_terminal()
    assert b"[long].md" in drawn and b"2/3 displays" in drawn


@needs_fork
def test_a_time_out_keeps_the_steps_that_were_done(course):
    silenced = "<!-- stepcheck: ignore[sign] -->\n$$(p+q)(p-q) = p^2 + q^2$$"
    write("a.md", f"$$(a-b)^2 = a^2 + 2ab + b^2$$\n\n{silenced}\n\nand\n\n$$9001 + 1 = 9000 + 2$$")
    with started("--timeout=4", "--format=json") as process:
        [report] = json.loads(process.communicate()[0])["files"]
    assert process.returncode == 2
    assert "stopped after 4 seconds" in report["error"] and "2 of its 3 displays" in report["error"]
    assert [step["code"] for step in report["steps"]] == ["sign", "ignored"]


@needs_fork
def test_watch_checks_only_the_display_that_was_edited(course):
    log, text = course.parent / "log", "$$9005 + 1 = 9006$$\n\nand\n\n$$9007 + 1 = 9008$$"
    for name in ("a.md", "b.md", "c.md"):
        write(name, text)
    with log.open("w") as output, started("--watch", "--no-cache", "-j2", stdout=output, stderr=output):
        wait_until(lambda: "watching" in log.read_text())
        Path("checked").unlink()
        write(course.parent / "draft", "New words.\n\n" + text.replace("1 = 9008", "2 = 9009")).replace(
            "b.md"
        )
        wait_until(lambda: log.read_text().count("watching") == 2)
    assert Path("checked").read_text() == "9007 + 2 = 9009\n"


def on_a_terminal(*arguments):
    screen, terminal = pty.openpty()
    drawn = b""
    with started(*arguments, stderr=terminal):
        os.close(terminal)
        with suppress(OSError):  # How a terminal ends.
            while chunk := os.read(screen, 4096):
                drawn += chunk
    os.close(screen)
    return drawn
