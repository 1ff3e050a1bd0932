import os
from dataclasses import replace
from pathlib import Path

import pytest

from checker.findings import Edit, Place, Remark
from checker.options import Options
from checker.running import cache as cache_module
from checker.running.cache import Cache, fingerprint
from tests.running.samples import report, step

REPORT = report(
    step(carries=Place(1, 2), edits=(Edit(0, 1, "-"),), fault=(0, 1), warnings=(Remark("w", "σ"),)),
    sources={None: "text", 2: "cell"},
    dependencies=("defs.tex", "absent.tex"),
)
FOLDER = Path("cache")


@pytest.fixture(autouse=True)
def files(tree):
    tree({"note.md": "text", "other.md": "text", "defs.tex": "old", "searched/a.tex": ""})
    os.utime("defs.tex", (1, 1))


def store(found=REPORT, meanwhile=lambda: None, folder=FOLDER):
    cache = Cache(folder)
    assert cache.get(found.path, Options()) is None
    meanwhile()
    cache.put(found, Options())


def fetch(path="note.md", **options):
    return Cache(FOLDER).get(path, Options(**options))


def entries():
    return list(FOLDER.glob("reports/*/*"))


def test_a_report_comes_back_whole_even_after_a_touch():
    store()
    Path("note.md").touch()
    assert fetch() == REPORT


@pytest.mark.parametrize("name", ["note.md", "defs.tex", "absent.tex"])
def test_a_change_to_what_was_read_or_looked_for_is_a_miss(name):
    store()
    Path(name).write_text("new")
    assert fetch() is None


@pytest.mark.parametrize("options", [{"quick": True}, {"facts": ("A = A^T",)}, {"encoding": "gbk"}])
def test_other_options_are_a_miss(options):
    store()
    assert fetch(**options) is None


def test_a_new_root_file_above_a_chapter_is_a_miss():
    store(report(path="searched/a.tex"))
    Path("loose.tex").write_text("$a$")
    assert fetch("searched/a.tex")
    Path("book.tex").write_text(r"\documentclass{book}\input{searched/a}")
    assert fetch("searched/a.tex") is None


def test_another_checker_is_a_miss(monkeypatch):
    store()
    monkeypatch.setattr(cache_module, "fingerprint", lambda package: "other")
    assert fetch() is None


def test_the_fingerprint_follows_source_and_not_bytecode(tree):
    package = tree({"package/inner/a.py": "x = 1"}) / "package"
    before = fingerprint(package)
    tree({"package/__pycache__/a.pyc": "compiled"})
    assert fingerprint(package) == before
    tree({"package/inner/a.py": "x = 2"})
    assert fingerprint(package) != before


@pytest.mark.parametrize("name", ["note.md", "defs.tex"])
def test_a_file_saved_during_the_check_is_not_kept(name):
    store(meanwhile=lambda: Path(name).write_text("new"))
    assert entries() == []


def test_an_error_is_not_kept():
    store(report(error="stopped after 300 seconds"))
    assert entries() == []


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-5], lambda data: data.replace(b"wrong", b"given")]
)
def test_a_damaged_entry_is_a_miss_and_is_replaced(damage):
    store()
    [entry] = entries()
    entry.write_bytes(damage(entry.read_bytes()))
    store()
    assert fetch() == REPORT


def test_an_entry_in_the_place_of_another_is_a_miss():
    store()
    [first] = entries()
    store(replace(REPORT, path="other.md"))
    [second] = set(entries()) - {first}
    second.replace(first)
    assert fetch() is None


def test_somebody_elses_entry_is_a_miss(monkeypatch):
    store()
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert fetch() is None


def test_a_cache_that_cannot_be_written_is_done_without():
    store(folder=Path("other.md"))
    assert Cache(Path("other.md")).get("note.md", Options()) is None


def test_old_entries_are_swept():
    store()
    [entry] = entries()
    os.utime(entry.rename(entry.with_name("old")), (1, 1))
    store()
    assert entries() == [entry]
