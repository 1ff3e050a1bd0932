import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from checker.cli import main
from checker.running.cache import Cache
from checker.running.config import Settings
from checker.running.discovery import find_documents
from checker.running.runner import Runner

WRONG = r"\[ \sq{a-b} = a^2 + 2ab + b^2 \]"
RIGHT = WRONG.replace("+ 2ab", "- 2ab")


@pytest.fixture(autouse=True)
def book(tree):
    """Its chapters lie where they would not find their root by themselves."""
    includes = "".join(rf"\include{{../parts/{name}}}" for name in "abc")
    preamble = "\\documentclass{book}\\newcommand{\\sq}[1]{(#1)^2}\n"
    root = tree({"book/main.tex": rf"{preamble}\begin{{document}}{includes}\end{{document}}"})
    tree({"parts/a.tex": RIGHT, "parts/b.tex": WRONG, "parts/c.tex": RIGHT})
    for path in root.rglob("*.tex"):
        os.utime(path, (1, 1))


def run(*arguments):
    return CliRunner().invoke(main, [*arguments, "-j1", "book/main.tex"])


def test_a_mistake_in_a_chapter_fails_the_root_until_it_is_in_the_baseline():
    result = run("check", "-n", "--quick")
    assert (result.exit_code, "parts/b.tex:1:" in result.output) == (1, True)
    run("check", "-n", "--quick", "--write-baseline", "known.json")
    assert run("check", "-n", "--quick", "--baseline", "known.json").exit_code == 0


def test_fix_repairs_a_chapter_and_copies_only_the_root():
    assert run("fix", "-o", "copy.tex").exit_code == 0
    assert Path("copy.tex").read_text() == Path("book/main.tex").read_text()
    run("fix", "--write")
    assert Path("parts/b.tex").read_text() == RIGHT


def test_an_edit_leaves_the_chapters_before_it_in_the_cache():
    settings = Settings(quick=True)
    names = find_documents(["book/main.tex"], settings)
    Runner(settings, jobs=1).check(names, Cache(Path("cache")))
    Path("parts/b.tex").write_text(RIGHT)
    cache = Cache(Path("cache"))
    assert [name for name in names if cache.get(name, settings.options_for(Path(name).absolute()))] == [
        "parts/a.tex"
    ]
