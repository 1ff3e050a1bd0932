"""`stepcheck server`, end to end."""

import json

import psutil
import pytest
from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from tests.server.editor import Buffer, Cell, change_cells, until

pytestmark = pytest.mark.asyncio(loop_scope="session")

SLIP, MENDED = "a^2 + 2ab + b^2", "a^2 - 2ab + b^2"
WRONG = f"(a-b)^2 = {SLIP}"
CARRIED = r"""Expand:
\begin{align}
(x-1)^2 + 3x &= x^2 + 2x + 1 + 3x \\
  &= x^2 + 5x + 1
\end{align}
"""
CONDITIONAL = r"""Let $A \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$.

$$\nabla_x (x^T A x) = 2 A x$$
"""
# Each has a second mistake, which silencing the first must leave.
FORMATS = {
    "a.md": "汉字 😀\u2028\n\n$$\nWRONG\n$$\n\n$$OTHER$$\n",
    "inline.md": "汉字 😀 so $WRONG$ holds.\n\n$$OTHER$$\n",
    "quoted.qmd": "\ufeff> So\r\n>\r\n> $$\r\n> WRONG\r\n> $$\r\n\r\n$$OTHER$$\r\n",
    "myst.md": "So\n\n```{math}\n:label: one\nWRONG\n```\n\n$$OTHER$$\n",
    "a.tex": "\f汉字 😀\n\\begin{equation}\nWRONG\n\\end{equation}\n\\[OTHER\\]\n",
    "a.rst": "😀\n\n.. math::\n   :label: one\n\n   WRONG\n\n.. math:: OTHER\n",
    "inline.rst": "First.\n\n😀 and\nso :math:`WRONG` holds.\n\n.. math:: OTHER\n",
    "a.txt": "😀\n\n$$WRONG$$\n\n$$OTHER$$\n",
    "a.ipynb": json.dumps(
        {"cells": [{"cell_type": "markdown", "source": ["😀 汉\n", "\n", "$$WRONG$$\n\n$$OTHER$$"]}]},
        indent=1,
    ),
}
OTHER = "(p+q)(p-q) = p^2 + q^2"


def in_format(name):
    return FORMATS[name].replace("WRONG", WRONG).replace("OTHER", OTHER)


@pytest.mark.parametrize("name", FORMATS)
async def test_a_slip_is_underlined_and_can_be_repaired_or_silenced(edit, name):
    buffer = edit(name, in_format(name))
    mark, other = await buffer.marks()
    assert (mark.severity, mark.code, buffer.under(mark.range)) == (Severity.Error, "sign", SLIP)
    assert (await buffer.apply("Change to", mark)).is_preferred
    assert buffer.text == in_format(name).replace(SLIP, MENDED)
    buffer = edit(f"silenced-{name}", in_format(name))
    await buffer.apply("Silence", (await buffer.marks())[0])
    assert [buffer.under(mark.range) for mark in await buffer.marks()] == ["p^2 + q^2"]


async def test_a_repair_takes_the_steps_that_carry_the_slip(edit):
    buffer = edit("a.tex", CARRIED)
    [mark] = await buffer.marks()
    [spoiled] = mark.related_information
    assert buffer.under(spoiled.location.range) == "x^2 + 5x + 1"
    [offered_there] = await buffer.fixes(spoiled.location.range)
    assert (await buffer.apply("Change to", mark)).title == offered_there.title
    assert buffer.text == CARRIED.replace("+ 2x", "- 2x").replace("5x", "x")
    assert await buffer.marks() == []


async def test_a_repair_that_the_command_would_only_show_is_offered_among_macros(edit):
    text = rf"\newcommand{{\one}}{{1}} Define \[u = a - b\] \[u^2 + \one = {SLIP} + \one\]"
    buffer = edit("a.tex", text)
    [mark] = await buffer.marks()
    assert not (await buffer.apply("Perhaps change to", mark)).is_preferred
    assert buffer.text == text.replace(SLIP, MENDED)


async def test_a_slip_in_the_body_of_a_macro_has_no_repair_to_paste(edit):
    buffer = edit("a.tex", rf"\newcommand{{\expanded}}{{{SLIP}}} \[(a-b)^2 = \expanded\]")
    [mark] = await buffer.marks()
    assert [fix.title for fix in await buffer.fixes(mark.range)] == ["Silence [sign] here"]


async def test_a_condition_is_a_warning_whose_declaration_can_be_pasted(edit):
    buffer = edit("a.md", CONDITIONAL)
    [mark] = await buffer.marks()
    assert mark.severity == Severity.Warning
    await buffer.apply("State that", mark)
    assert "<!-- stepcheck: A = A^T -->\n$$" in buffer.text
    assert await buffer.marks() == []


async def test_hover_gives_the_verdict_the_reading_and_the_facts(edit):
    buffer = edit("a.md", CONDITIONAL + f"\nAlso\n\n$$(a-b)^2 = {MENDED}$$\n")
    step = await buffer.hover("2ab")
    assert "**proved**" in step and "(a - b)^2" in step
    symbol = await buffer.hover("A x)")
    assert "A: a matrix, n by n (line 1)" in symbol and "**conditional**" in symbol
    assert "x: a column of length n" in await buffer.hover("x \\in")
    other = edit("b.md", "Let $k > 0$, and let $P$ be positive definite.")
    assert "positive definite (line 1)" in await other.hover("P")
    assert await other.hover("k") == "```text\nk: k > 0 (line 1)\nk: positive (line 1)\n```"
    assert await buffer.hover("Also") is None
    assert (await buffer.definition("A x)")).range.start == buffer.at("A \\in")


async def test_a_chapter_knows_its_project_and_follows_its_saves(client, edit, tmp_path):
    root = "\\documentclass{book}\n\\begin{document}\n\\input{one}\n\\input{two}\n\\end{document}\n"
    (tmp_path / "main.tex").write_text(root)
    (tmp_path / "two.tex").write_text("$x$")
    (one := tmp_path / "one.tex").write_text("Define\n😀 \\[ g(t) = (t-1)^2 \\]\n", "utf-8")
    buffer = edit("two.tex", "Then\n\\[ g(t) + t = t^2 - t + 1 \\]\n")
    assert await buffer.marks() == []
    found = await buffer.definition("g(t)")
    assert (found.uri, found.range.start) == (one.as_uri(), types.Position(1, 6))
    assert "one.tex, line 2" in await buffer.hover("g(t)")
    one.write_text("Define\n\\[ g(t) = (t+1)^2 - 2t \\]\n")
    changed = types.FileEvent(one.as_uri(), types.FileChangeType.Changed)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([changed]))
    await until(lambda: len(buffer.published()) > 1)
    assert "**proved**" not in await buffer.hover("- t")


async def test_the_cells_of_a_notebook_are_one_document(client, tmp_path):
    Cell.notebook = uri = (tmp_path / "a.ipynb").as_uri()
    texts = ["Define\n$$u = a - b$$", "price = '$$'", f"😀 $$u^2 + 1 = {SLIP} + 1$$"]
    first, code, last = cells = [Cell(client, f"cell:/a.ipynb#{at}", text) for at, text in enumerate(texts)]
    kinds = types.NotebookCellKind
    listed = [types.NotebookCell(kinds.Code if cell is code else kinds.Markup, cell.uri) for cell in cells]
    notebook = types.NotebookDocument(uri, "jupyter-notebook", 0, listed)
    client.notebook_document_did_open(
        types.DidOpenNotebookDocumentParams(notebook, [c.item() for c in cells])
    )
    [mark] = await last.marks()
    assert SLIP in last.under(mark.range) and await code.marks() == []
    assert (await last.definition("u^2")).uri == first.uri
    await last.apply("Perhaps change to", mark)
    assert await last.marks() == [] and MENDED in last.text
    removal = types.NotebookDocumentCellChangeStructure(
        types.NotebookCellArrayChange(0, 1), None, [first.name]
    )
    change_cells(client, uri, structure=removal)
    assert (await last.definition("u^2")).uri == last.uri


async def test_the_configuration_is_that_of_the_command(edit, tmp_path):
    (config := tmp_path / "stepcheck.toml").write_text('exclude = ["drafts/"]\n[facts]\n"*" = ["A = A^T"]')
    assert await edit("a.md", CONDITIONAL).marks() == []
    assert await edit("drafts/a.md", f"$${WRONG}$$").marks() == []
    config.write_text('ignore = ["sign"]')
    assert await edit("b.md", f"$${WRONG}$$").marks() == []
    config.write_text("exlude = []")
    [mark] = await edit("c.md", f"$${WRONG}$$").marks()
    assert "unknown key `exlude`" in mark.message


async def test_an_untitled_buffer_is_read_by_its_language_and_cleared_when_closed(client):
    buffer = Buffer(client, "untitled:1", f"% $${OTHER}$$\n\\[{WRONG}\\]").open("latex")
    assert len(await buffer.marks()) == 1
    buffer.close()
    await until(lambda: not [one for one in client.published if one.uri == buffer.uri][-1].diagnostics)


async def test_a_half_typed_formula_is_left_alone_until_it_is_done(edit):
    buffer = edit("a.md", f"$${OTHER}$$\n\nNext,\n\n$$(a-b)^2 = $$\n")
    standing = await buffer.marks()
    for more in ("(a", "^2 - 2ab) +"):
        buffer.type(more, after=buffer.text.removesuffix("$$\n"))
        buffer.save(types.TextDocumentSaveReason.AfterDelay)
        assert await buffer.marks() == standing
    buffer.replace("(a^2 - 2ab) +", "a^2 + 2ab + ")
    buffer.type("b^2", after="2ab + ")
    assert await buffer.marks() == standing
    buffer.save()
    await buffer.marks(lambda marks: len(marks) == 2)


async def test_an_edit_cancels_stale_work_and_only_what_it_touches_is_checked(client, edit):
    later = "".join(f"\n\nAnd\n\n$${n} + 1 = {n + 1}$$" for n in range(700, 725))
    buffer = edit("a.md", f"$${WRONG}$$\n\nAnd\n\n$$9003 + 1 = 9004$$\n\nAnd\n\n$$800 + 1 = 801$${later}")
    assert len(await buffer.marks()) == 1, "it is told while the rest is being checked"
    await until(lambda: "9003" in client.checked.read_text())
    stale = buffer.version
    buffer.replace("800 + 1 = 801", "810 + 1 = 811")
    await buffer.fixes(types.Range(buffer.at("And"), buffer.at("And")))  # The edit has arrived.
    client.checked.write_text("")
    client.checked.with_name("go on").touch()
    await until(lambda: "725" in client.checked.read_text())
    assert [one.version for one in client.published].count(stale) == 1
    checked = client.checked.read_text().splitlines()
    assert checked[0] == "810 + 1 = 811" and len(checked) == 26
    assert "**proved**" in await buffer.hover("725")
    buffer.save()
    count = len(buffer.published())
    await until(lambda: len(buffer.published()) > count)
    client.checked.write_text("")
    buffer.replace("724 + 1 = 725", "724 + 2 = 726")
    await until(lambda: len(buffer.published()) == 2)  # That display at once, and then the whole.
    assert client.checked.read_text().splitlines() == ["724 + 2 = 726"]


async def test_a_hang_or_a_crash_costs_one_display_and_the_worker_ends_with_the_server(start, tmp_path):
    client = await start(tmp_path, "--timeout", "1.5")
    text = f"$$9001 + 1 = 9000 + 2$$\n\nAnd\n\n$$9002 + 1 = 9000 + 3$$\n\nAnd\n\n$${WRONG}$$"
    buffer = Buffer(client, (tmp_path / "a.md").as_uri(), text).open()
    hung, crashed, slip = await buffer.marks()
    assert "given up after 1.5 seconds" in hung.message and "died" in crashed.message
    assert [mark.severity for mark in (hung, crashed, slip)] == [Severity.Warning] * 2 + [Severity.Error]
    [worker] = psutil.Process(client._server.pid).children()
    await client.shutdown_session()
    await client.stop()
    assert client._server.returncode == 0 and not worker.is_running()
