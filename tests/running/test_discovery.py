from pathlib import Path

import pytest

from checker.running.config import Settings
from checker.running.discovery import find_documents


def notes(*names):
    return dict.fromkeys(names, "")


def find(*paths, **options):
    return find_documents(paths, Settings(), **options)


def test_a_walk_takes_notes_and_nothing_else(tree):
    tree(notes("b.TEX", "a.md", "c/d.ipynb", "LICENSE.txt", "style.sty", "plot.py"))
    tree(notes(".ipynb_checkpoints/a.ipynb", "node_modules/p/README.md", "_build/a.md"))
    assert find(".") == ["a.md", "b.TEX", "c/d.ipynb"]


def test_a_named_file_is_always_taken(tree):
    tree(notes("note.txt", "ignored.md") | {".gitignore": "*.md", "stepcheck.toml": "exclude = ['*']"})
    assert find("note.txt", "ignored.md", "missing.md") == ["note.txt", "ignored.md", "missing.md"]


@pytest.mark.parametrize(
    ("ignores", "start", "found"),
    [
        ({".gitignore": "out/"}, ".", ["a/x.md", "x.md"]),
        ({".gitignore": "out/"}, "a", ["a/x.md"]),
        ({".gitignore": "out/"}, "a/out", ["a/out/y.md"]),
        ({".gitignore": "/x.md"}, ".", ["a/out/y.md", "a/x.md"]),
        ({".gitignore": "*.md", "a/.gitignore": "!x.md"}, ".", ["a/x.md"]),
        ({".gitignore": "a/\n!a/x.md"}, ".", ["x.md"]),
        ({".gitignore": "*\n!*/\n!y.md"}, ".", ["a/out/y.md"]),
        ({".gitignore": "a/**\n!a/x.md"}, ".", ["a/x.md", "x.md"]),
        ({".gitignore": "malformed\\\nx.md"}, ".", ["a/out/y.md"]),
        ({".git/info/exclude": "x.md"}, ".", ["a/out/y.md"]),
        ({"../.gitignore": "x.md"}, "a", ["a/out/y.md", "a/x.md"]),
    ],
)
def test_gitignore(tree, ignores, start, found):
    tree(notes("x.md", "a/x.md", "a/out/y.md") | ignores)
    assert find(start) == found


def test_include_and_exclude_are_relative_to_their_file(tree, monkeypatch):
    tree(notes("README.md", "notes/a.txt", "notes/a.png", "notes/b.md", "notes/drafts/c.md"))
    tree({"stepcheck.toml": "include = ['/notes']\nexclude = ['notes/drafts']"})
    assert find(".") == ["notes/a.txt", "notes/b.md"]
    monkeypatch.chdir("notes")
    assert find(".") == ["a.txt", "b.md"]


def test_force_exclude_treats_named_files_as_a_walk_would(tree):
    tree(notes("a.md", "drafts/b.md", "LICENSE.txt") | {"stepcheck.toml": "exclude = ['drafts/']"})
    assert find("a.md", "drafts/b.md", "LICENSE.txt", force_exclude=True) == ["a.md"]


def test_links_lead_to_no_repeat_and_no_loop(tree):
    root = tree(notes("a.md"))
    Path("b.md").symlink_to("a.md")
    Path("dangling.md").symlink_to("nothing")
    Path("loop").symlink_to(root)
    assert find(".", "a.md", str(root / "a.md")) == ["a.md"]


BOOK = {
    "book/main.tex": r"\documentclass{book}\begin{document}\input{b}\input{../a}\input{macros}\end{document}",
    "book/b.tex": "$b$",
    "book/macros.tex": r"\def\f{x}",
    "a.tex": "$a$",
}


def test_a_root_brings_its_chapters_and_each_is_listed_once(tree):
    root, settings = tree(BOOK), Settings()
    assert find_documents(["book/main.tex", "./a.tex"], settings) == [
        "book/main.tex",
        "book/b.tex",
        "./a.tex",
    ]
    assert settings.options_for(root / "a.tex").root == "book/main.tex"
    assert sorted(find(".")) == sorted(BOOK)
    assert find("book/main.tex", chapters=False) == ["book/main.tex"]


def test_an_excluded_chapter_is_left_out(tree):
    tree(BOOK | {"stepcheck.toml": "exclude = ['b.tex']"})
    assert find("book/main.tex") == ["book/main.tex", "a.tex"]
