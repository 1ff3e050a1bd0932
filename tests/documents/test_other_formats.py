import json

import pytest

from checker.documents import limits, notebook_file_position, read_file, read_text
from checker.documents.model import DocumentError, Formula
from checker.options import Options
from tests.documents.outline import outline, outline_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# 设$x$：\n$$a=b$$\n    `$c$`", "# 设<<x>>： [[a=b]] `<<c>>`"),
        (
            r"可得 \displaystyle f(x) = \sum_i x_i 其中 x_i share 参数 \pi。",
            r"可得 [[\displaystyle f(x) = \sum_i x_i]] 其中 <<x_i>> share 参数 <<\pi>>。",
        ),
        (
            r"Take a \theta in the set. So a = \log b. Then stop",
            r"Take a <<\theta>> in the set. So <<a = \log b>>. Then stop",
        ),
        (r"Open C:\Users or my_file now", r"Open C:\Users or my_file now"),
        ("% stepcheck: x > 0\n$x$", "!!x > 0!! <<x>>"),
    ],
)
def test_plain_text(text, expected):
    assert outline(text, "text") == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("===\nOne\n===\n\nTwo\n---\n\nA **real** :math:`x`", "#1 One##2 Two#A real <<x>>"),
        (
            ".. math::\n   :label: e\n\n   a &= b \\\\\n   &= c\n\nBy :eq:`e`",
            r"[[a &= b \\ &= c]]@e¶By →(e)",
        ),
        (".. math:: a\n\n   b\n\nend", "[[a]]¶[[b]]¶end"),
        (".. note:: So :math:`a`\n   :class: wide\n\n   .. math:: b", "So <<a>>¶[[b]]"),
        ("Code::\n\n   :math:`a`\n\n.. code:: tex\n\n   :math:`b`\n\n.. :math:`c`\n\n``$d$``", "Code:¶$d$"),
        (".. stepcheck: A = A^T\n\n- `one <http://a.b>`_\n- two", "!!A = A^T!!⟦item|one⟧⟦item|two⟧"),
        (".. default-role:: math\n\n`x`", "<<x>>"),
    ],
)
def test_restructured_text(text, expected, line_end):
    assert outline(text.replace("\n", line_end), "rst") == expected


CELLS = [
    {"cell_type": "code", "source": ["$no$"], "outputs": [{"source": "$no$"}]},
    {"cell_type": "markdown", "source": "$\\def\\a{x}$"},
    {"metadata": {"source": "no"}, "source": ['😀 "é"\n', "$\\a + z$"], "cell_type": "markdown"},
]


def test_notebook_cells_share_macros():
    document = read_text(json.dumps({"cells": CELLS}), "notebook", Options())
    [formula] = [block for block in document.blocks if isinstance(block, Formula)]
    assert outline_of(document).endswith("<<x + z>>")
    assert (formula.source.cell, formula.source.place(formula.start).line) == (3, 2)


@pytest.mark.parametrize("escaped", [True, False])
@pytest.mark.parametrize("indent", [None, 1])
def test_position_in_the_notebook_file(indent, escaped):
    raw = json.dumps({"cells": CELLS}, indent=indent, ensure_ascii=escaped)
    line, column = notebook_file_position(raw, 3, "".join(CELLS[2]["source"]).index("z"))
    assert raw.split("\n")[line - 1][column - 1 :].startswith("z$")


def test_a_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "NOTE.TEX"
    path.write_bytes(b"\xef\xbb\xbf\\section{A}\r\n$a$")
    document = read_file(path, Options())
    assert document.sources[0].text == "\\section{A}\r\n$a$"
    assert outline_of(document) == "#2 A# <<a>>"


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.md", None, "no such file"),
        ("a.md", "\né".encode("latin-1"), r"not UTF-8 \(line 2\).*--encoding"),
        ("a.md", "é".encode("utf-16"), "--encoding utf-16"),
        ("a.md", b"\x89PNG\0\0", "binary"),
        ("a.md", b"a" * (limits.FILE_BYTES + 1), "limit of 5 MB"),
        ("a.ipynb", b'{"cells": [', "not valid JSON"),
        ("a.ipynb", b"[" * 100_000, "not valid JSON"),
        ("a.ipynb", b"[]", "no list"),
        ("a.ipynb", b'{"cells": [1]}', "cell 1"),
        ("a.ipynb", b'{"cells": [{"cell_type": "markdown", "source": [1]}]}', "not text"),
    ],
    ids=range(10),
)
def test_unreadable_files(tmp_path, name, data, words):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(DocumentError, match=words):
        read_file(tmp_path / name, Options())


def test_other_encodings(tmp_path):
    path = tmp_path / "a.md"
    path.write_bytes("设$x$".encode("gb18030"))
    assert outline_of(read_file(path, Options(encoding="gb18030"))) == "设<<x>>"
    with pytest.raises(DocumentError, match="unknown encoding"):
        read_file(path, Options(encoding="morse"))
