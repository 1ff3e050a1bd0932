import os
import sys
from pathlib import Path

import pytest

from checker import Options, check_file
from checker.running.cache import Cache
from checker.running.config import Settings
from checker.running.discovery import find_documents

SECRET = "\\def\\f{271828}\n$\\f = \\f + 0 = \\f$"
STEP = "\n$$\\f + 1 = 1 + \\f$$"
_watchers = []


def _audit(event, arguments):
    if _watchers and event in ("open", "os.scandir", "os.listdir") and not isinstance(arguments[0], int):
        _watchers[0].append(arguments[0])


sys.addaudithook(_audit)


@pytest.fixture
def repository(tree, tmp_path):
    """Fails the test if anything in the folder beside the repository is opened or listed."""
    root = tree({".git/private.tex": SECRET})
    (outside := tmp_path / "outside").mkdir()
    book = SECRET + r"\documentclass{book}\input{../repository/a}"
    for name in ("private.tex", "private.sty", "private.md", "private.rst"):
        (outside / name).write_text(book)
    for name in ("private.tex", "private.sty", "private.md"):
        (root / name.replace("private", "link")).symlink_to(outside / name)
    (root / "folder").symlink_to(outside)
    _watchers.append(touched := [])
    yield root
    _watchers.clear()
    assert not [path for path in touched if Path(os.path.realpath(path or ".")).is_relative_to(outside)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", r"\input{../outside/private}"),
        ("a.tex", r"\input{../outside/absent}"),
        ("a.tex", r"\input{link}"),
        ("a.tex", r"\input{.git/private}"),
        ("a.tex", r"\import{folder/}{private}"),
        ("a.tex", r"\usepackage{link}"),
        ("a.tex", r"\IfFileExists{../outside/private}{\def\f{271828}}{}"),
        ("a.tex", "% !TEX root = ../outside/private.tex"),
        ("a.qmd", "{{< include link.md >}}"),
        ("a.rst", ".. include:: ../outside/private.rst\n"),
    ],
)
def test_an_include_that_leads_outside_is_refused(repository, name, text):
    Path(name).write_text(text + STEP)
    settings = Settings(quick=True, confined_to=repository)
    assert find_documents([name], settings) == [name]
    options, cache = settings.options_for(repository / name), Cache(repository / "cache")
    report = check_file(name, options)
    cache.put(report, options)
    assert [warning.code for warning in report.warnings] == ["outside-include"]
    assert "271828" not in repr(report.steps)


def test_the_settings_of_a_site_may_not_lead_outside(repository):
    Path("conf.py").symlink_to("../outside/private.tex")
    Path("a.md").write_text(STEP)
    report = check_file("a.md", Options(quick=True, confined_to=str(repository)))
    assert [warning.code for warning in report.warnings] == ["outside-include"]


@pytest.mark.parametrize("name", ["link.md", "folder", "../outside", "../outside/private.md"])
def test_a_document_outside_is_an_error(repository, name):
    settings = Settings(confined_to=repository)
    assert find_documents([name], settings) == [name]
    assert "--confine" in check_file(name, Options(confined_to=str(repository))).error


def test_a_walk_lists_a_link_so_that_its_refusal_is_shown(repository):
    Path(".gitignore").symlink_to("../outside/private.md")
    assert find_documents(["."], Settings(confined_to=repository)) == ["link.md", "link.tex"]


def test_no_root_is_looked_for_above_the_folder(tree):
    root = tree({"main.tex": SECRET + r"\documentclass{book}\input{ch/a}", "ch/a.tex": STEP})
    assert "271828" in repr(check_file("ch/a.tex", Options(quick=True)).steps)
    assert "271828" not in repr(check_file("ch/a.tex", Options(quick=True, confined_to=str(root / "ch"))))
