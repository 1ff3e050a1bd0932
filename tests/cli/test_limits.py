"""Input past a limit costs its own step or file, in a process with little memory."""

import resource
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.notes import files, write
from tests.cli.oversized import NOTES
from tests.cli.readme import ROOT

LAST_STEP = "\n\n# Next\n\n$$(a-b)^2 = a^2 - 2ab + b^2$$\n"
# Each with a word of its error.
UNREADABLE = {
    "cut.ipynb": (b'{"cells": [{"cell_type": "mark', "JSON"),
    "deep.ipynb": (b"[" * 100_000, "JSON"),
    "picture.md": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
    "latin.md": ("Café: $x$".encode("latin-1"), "--encoding"),
    "long.md": (b"x" * 5_000_001, "5 MB"),
}


def cap_memory():
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (2_000_000_000, 2_000_000_000))


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oversized")
    for name, text in NOTES.items():
        write(folder / name, text + LAST_STEP)
    for name, (content, _) in UNREADABLE.items():
        (folder / name).write_bytes(content)
    command = [sys.executable, "-m", "checker", "check", "--no-cache", "--format=json", folder]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, preexec_fn=cap_memory)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    return {Path(file["path"]).name: file for file in files(done)}


@pytest.mark.parametrize("name", NOTES)
def test_the_rest_of_the_note_is_checked(reports, name):
    report = reports[name]
    assert report["error"] is None
    *oversized, last = report["steps"]
    assert last["verdict"] in ("proved", "tested")
    assert oversized or report["warnings"], "it was passed over in silence"
    for step in oversized:
        assert step["verdict"] != "wrong" and step["code"] != "internal", step["message"]


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_told_why(reports, name):
    assert UNREADABLE[name][1] in reports[name]["error"]
