"""An editor for the tests: pytest-lsp's client, with buffers that count in UTF-16 as the protocol does."""

import asyncio
import re
from itertools import count

from lsprotocol import types

PATIENCE = 60
_VERSIONS = count(1)


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not (value := condition()):
            await asyncio.sleep(0.005)
    return value


def position(text, offset):
    lines = re.split(r"\r\n?|\n", text[:offset])
    return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)


def offset(text, at):
    start = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))][at.line]
    return start + len(text[start:].encode("utf-16-le")[: 2 * at.character].decode("utf-16-le"))


class Buffer:
    def __init__(self, client, uri, text):
        self.client, self.uri, self.text, self.version = client, uri, text, next(_VERSIONS)
        self.name = types.TextDocumentIdentifier(uri)

    def item(self, language="markdown"):
        return types.TextDocumentItem(self.uri, language, self.version, self.text)

    def open(self, language="markdown"):
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(self.item(language)))
        return self

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.name))

    def save(self, reason=types.TextDocumentSaveReason.Manual):
        self.client.text_document_will_save(types.WillSaveTextDocumentParams(self.name, reason))
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.name))

    def replace(self, old, new):
        start = self.text.index(old)
        self.splice(start, start + len(old), new)

    def type(self, text, after):
        at = self.text.index(after) + len(after)
        self.splice(at, at, text)

    def splice(self, start, end, new):
        where = types.Range(position(self.text, start), position(self.text, end))
        self.text, self.version = self.text[:start] + new + self.text[end:], next(_VERSIONS)
        name = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        self.send(name, [types.TextDocumentContentChangePartial(where, new)])

    def send(self, name, changes):
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, changes))

    def published(self):
        return [one for one in self.client.published if (one.uri, one.version) == (self.uri, self.version)]

    async def marks(self, wanted=lambda marks: True):
        """Those of this version, once they are as `wanted`."""
        await until(lambda: any(wanted(list(one.diagnostics)) for one in self.published()[-1:]))
        return list(self.published()[-1].diagnostics)

    def under(self, where):
        return self.text[offset(self.text, where.start) : offset(self.text, where.end)]

    def at(self, text):
        return position(self.text, self.text.index(text))

    async def fixes(self, where):
        asked = types.CodeActionParams(self.name, where, types.CodeActionContext([]))
        return await self.client.text_document_code_action_async(asked)

    async def apply(self, title, mark):
        [fix] = [fix for fix in await self.fixes(mark.range) if fix.title.startswith(title)]
        [change] = fix.edit.document_changes
        assert (change.text_document.uri, change.text_document.version) == (self.uri, self.version)
        spans = [(offset(self.text, e.range.start), offset(self.text, e.range.end)) for e in change.edits]
        for at in sorted(range(len(spans)), key=lambda at: (spans[at], at), reverse=True):
            self.splice(*spans[at], change.edits[at].new_text)
        self.save()
        return fix

    async def hover(self, text):
        shown = await self.client.text_document_hover_async(types.HoverParams(self.name, self.at(text)))
        return shown and shown.contents.value

    async def definition(self, text):
        asked = types.DefinitionParams(self.name, self.at(text))
        return await self.client.text_document_definition_async(asked)


class Cell(Buffer):
    notebook = None

    def send(self, name, changes):
        content = types.NotebookDocumentCellContentChanges(name, changes)
        change_cells(self.client, self.notebook, text_content=[content])


def change_cells(client, notebook, **changes):
    name = types.VersionedNotebookDocumentIdentifier(next(_VERSIONS), notebook)
    event = types.NotebookDocumentChangeEvent(cells=types.NotebookDocumentCellChanges(**changes))
    client.notebook_document_did_change(types.DidChangeNotebookDocumentParams(name, event))
