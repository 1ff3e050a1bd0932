import os
from pathlib import Path

import pytest

from checker import Options, Verdict, check_project
from checker.documents import chapters_of, files, limits, read_file, read_text
from checker.documents.model import Formula, Included
from tests.documents.outline import outline_of


def book(body, preamble=""):
    return f"\\documentclass{{book}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


BOOK = {
    "main.tex": book(r"$r$\include{ch/one}$s$\include{ch/two}\input{drawing}", r"\input{macros}"),
    "macros.tex": r"\newcommand{\f}{x}\newtheorem{st}{Lemma}",
    "ch/one.tex": r"\chapter{A}\def\g{y}$a$\input{ch/part}$b$",
    "ch/part.tex": "$p$",
    "ch/two.tex": r"\begin{st}$\f\g$\end{st}",
    "drawing.tex": r"\begin{tikzpicture}$t$\end{tikzpicture}",
}


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(".git").mkdir()

    def write(texts):
        for name, text in texts.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())

    return write


def read(name, **options):
    return read_file(Path(name), Options(**options))


def shown(name, **options):
    return outline_of(read(name, **options)).replace("¶", "").replace(" ", "")


def chapters(name):
    return [path.as_posix() for path in chapters_of(Path(name), Options())[1]]


def pieces(document):
    return [block.document for block in document.blocks if isinstance(block, Included)]


def test_a_root_holds_each_chapter_where_it_is_included(write):
    write(BOOK)
    assert shown("main.tex") == "<<r>>«one:#1A#<<a>>»«part:<<p>>»«one:<<b>>»<<s>>«two:⟦theorem|<<xy>>⟧»"
    assert chapters("main.tex") == ["ch/one.tex", "ch/part.tex", "ch/two.tex"]
    assert chapters("ch/one.tex") == ["ch/part.tex"]


def test_a_chapter_alone_starts_with_all_that_comes_before_it(write):
    write(BOOK)
    before = "«main:<<r>>»«one:#1A#<<a>>»«part:<<p>>»«one:<<b>>»«main:<<s>>»"
    assert shown("ch/two.tex") == before + "⟦theorem|<<xy>>⟧"
    assert Path(pieces(read("ch/two.tex"))[1].sources[0].place(0).path) == Path("ch/one.tex")


def test_later_chapters_are_handed_the_same_pieces_until_they_change(write):
    write(BOOK)
    earlier = pieces(read("ch/two.tex"))
    assert pieces(read("ch/part.tex")) == earlier[:2]
    write({"ch/part.tex": "$q$"})
    assert [old is new for old, new in zip(earlier, pieces(read("ch/two.tex")), strict=True)].count(
        False
    ) == 1
    write({"macros.tex": r"\newcommand{\f}{z}"})
    assert pieces(read("ch/two.tex"))[1] is not earlier[1]


def test_a_chapter_depends_on_nothing_after_it(write):
    write(BOOK)
    names = {Path(name).name for name in read("ch/part.tex").dependencies}
    assert {"main.tex", "macros.tex", "one.tex"} <= names
    assert "two.tex" not in names


def test_unsaved_text_is_read_in_its_project(write):
    write(BOOK)
    assert outline_of(read_text(r"$\g$", "latex", Options(), Path("ch/two.tex"))).endswith("<<y>>")


def test_a_scope_goes_on_across_an_include(write):
    write({"main.tex": book(r"\begin{ex}$r$\input{a}\end{ex}\input{b}"), "a.tex": "$a$", "b.tex": "$b$"})
    assert shown("a.tex") == "⟦example|«main:<<r>>»<<a>>⟧"
    assert shown("b.tex") == "⟦example|«main:<<r>>»«a:<<a>>»⟧<<b>>"


def test_numbers_go_on_from_the_chapter_before(write):
    text = r"\chapter{C}\begin{equation}a\end{equation}"
    write({"main.tex": book(r"\input{a}\input{b}\input{gone}\input{c}")} | {f"{n}.tex": text for n in "abc"})
    numbers = [block.numbers for n in "bc" for block in read(f"{n}.tex").blocks if isinstance(block, Formula)]
    assert numbers == [("2.1",), ()]


@pytest.mark.parametrize(
    "command",
    [
        r"\input ch/a ",
        r"\include{ch/a.tex}",
        r"\subfile{ch/a}",
        r"\import{ch/}{a}",
        r"\subimport*{ch}{a}",
        r"\InputIfFileExists{ch/a}{}{}",
        r"\def\dir{ch}\input{\dir/a}",
        r"\newcommand{\lecture}[1]{\input{ch/#1}}\lecture{a}",
        r"\def\input@path{{ch/}}\input{a}",
    ],
)
def test_ways_to_include(write, command):
    write({"main.tex": book(command), "ch/a.tex": "$a$"})
    assert chapters("main.tex") == ["ch/a.tex"]


@pytest.mark.parametrize("command", [r"% \input{a}", r"\iffalse\input{a}\fi", r"\end{document}\input{a}"])
def test_an_include_that_is_not_run(write, command):
    write({"main.tex": book(command), "a.tex": "$a$"})
    assert chapters("main.tex") == []


def test_a_subfile_is_a_group_and_ends_only_itself(write):
    part = "\\documentclass[main]{subfiles}\n\\begin{document}\\def\\f{y}$\\f$\\end{document}"
    write({"main.tex": book(r"\subfile{a}$\f$", r"\def\f{x}"), "a.tex": part})
    assert shown("main.tex") == "«a:<<y>>»<<x>>"


def test_a_root_that_the_chapter_would_not_find(write):
    write({"book/main.tex": book(r"\input{../ch/a}", r"\def\f{x}"), "ch/a.tex": r"$\f$"})
    assert chapters("book/main.tex") == ["ch/a.tex"]
    assert (shown("ch/a.tex"), shown("ch/a.tex", root="book/main.tex")) == (r"<<\f>>", "<<x>>")


@pytest.mark.parametrize(
    ("root", "include", "name"),
    [
        ("a.qmd", "{{< include ch/_b.qmd >}}", "ch/_b.qmd"),
        ("a.qmd", "{{< include /ch/_b.qmd >}}", "ch/_b.qmd"),
        ("a.md", "```{include} ch/b.md\n```", "ch/b.md"),
        ("a.Rmd", "```{r, child='ch/b.Rmd'}\n```", "ch/b.Rmd"),
        ("a.rst", ".. include:: ch/b.rst", "ch/b.rst"),
    ],
)
def test_includes_of_other_formats(write, root, include, name):
    write({root: include, name: ":math:`b`"})
    assert (chapters(root), shown(root)) == ([name], f"«{Path(name).stem}:<<b>>»")


def test_a_quarto_part_finds_its_page_and_its_macros(write):
    page = "$$\n{{< include m.tex >}}\n$$\n\n$a$\n\n{{< include _b.qmd >}}"
    write({"a.qmd": page, "m.tex": r"\def\f{x}", "_b.qmd": r"$\f$"})
    assert shown("_b.qmd") == "«a:<<a>>»<<x>>"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_an_include_that_cannot_be_decoded_is_a_warning(write, encoding):
    write({"main.tex": book(r"\input{a}", r"\input{m}"), "m.tex": "% é".encode(encoding), "a.tex": "$a$"})
    for name in ("main.tex", "a.tex"):
        [warning] = read(name).warnings
        assert warning.code == "unreadable-include"
        assert "--encoding" in warning.message


def test_a_warning_is_reported_once_in_its_chapter(write):
    write({"main.tex": book(r"\input{a}"), "a.tex": r"$a$\input{gone}"})
    assert (len(read("main.tex").warnings), len(read("a.tex").warnings)) == (0, 1)


@pytest.mark.parametrize("has_root", [True, False])
def test_each_file_is_read_a_fixed_number_of_times(write, monkeypatch, has_root):
    names = [f"c{number}.tex" for number in range(30)]
    root = book("".join(rf"\input{{{name}}}" for name in names if has_root))
    write(dict.fromkeys(names, "$a$") | {"main.tex": root})
    for path in Path().glob("*.tex"):
        os.utime(path, (1, 1))
    reads, read_bytes = [], files.read_bytes
    monkeypatch.setattr(files, "read_bytes", lambda path: reads.append(path) or read_bytes(path))
    for name in names:
        read(name)
    assert len(reads) < 6 * len(names)


def test_check_project_reports_each_chapter_under_its_own_path(write):
    write({"main.tex": book(r"\input{a}\input{a}"), "a.tex": r"\[(a-b)^2 = a^2 + 2ab + b^2\]"})
    reports = check_project("main.tex", Options(quick=True))
    assert [(report.path, [step.verdict for step in report.steps]) for report in reports] == [
        ("main.tex", []),
        ("a.tex", [Verdict.WRONG]),
    ]
    assert [report.error for report in check_project("gone.tex")] == ["no such file"]


def test_a_project_past_its_size_says_so(write, monkeypatch):
    monkeypatch.setattr(limits, "PROJECT_CHARACTERS", 100)
    write({"main.tex": book(r"\input{a}\input{b}"), "a.tex": "$a$" * 50, "b.tex": "$b$"})
    [warning] = read("main.tex").warnings
    assert (warning.code, warning.message[:18]) == ("include-limit", "b.tex was not read")


@pytest.mark.parametrize(
    ("preamble", "name"), [(r"\usepackage{course}", "course.sty"), (r"\input{m}", "m.tex")]
)
def test_a_macro_from_another_file_may_include_a_chapter(write, preamble, name):
    write({"main.tex": book(r"\week{a}", preamble), "ch/a.tex": r"$\f$"})
    write({name: "\\def\\f{x}\\newcommand{\\week}[1]{\n\\input{ch/#1}\n}"})
    assert (chapters("main.tex"), shown("ch/a.tex", root="main.tex")) == (["ch/a.tex"], "<<x>>")
