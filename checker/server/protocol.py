"""The messages of the Language Server Protocol, each handed to the session of its document."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from checker.running.config import Settings
from checker.server.actions import Fix
from checker.server.diagnostics import span_of
from checker.server.hover import hover_text
from checker.server.messages import Answer, Span
from checker.server.schedule import Schedule
from checker.server.session import Session
from checker.server.texts import Buffers, Note

# A check begins once the keys have rested this long.
REST_SECONDS = 0.15
_NOTEBOOKS = types.NotebookDocumentSyncOptions(
    [types.NotebookDocumentFilterWithNotebook("jupyter-notebook")], True
)
# Settings, baselines, macros and chapters.
_WATCHED = "**/*.{toml,json,yml,yaml,sty,cls,tex,md,qmd,Rmd,rst,ipynb}"


class Server(LanguageServer):
    def __init__(self, settings: Callable[[], Settings], timeout: float) -> None:
        super().__init__("stepcheck", version("stepcheck"), notebook_document_sync=_NOTEBOOKS)
        self.read_settings, self.schedule = settings, Schedule(timeout)
        self.sessions: dict[str, Session] = {}
        # The documents that the editor is saving of its own accord, which ends no formula.
        self.autosaved: set[str] = set()
        self.was_shut_down = False
        for method, (handler, options) in _HANDLERS.items():
            self.feature(method, options)(handler)

    def update(self, note: Note) -> None:
        session = self.sessions.get(unquote(note.uri))
        if session is None:
            session = Session(note, self.read_settings, self.text_document_publish_diagnostics)
            self.check(self.sessions.setdefault(unquote(note.uri), session))
        else:
            session.edit(note)
            self.check(session, REST_SECONDS)

    def check(self, session: Session, delay: float = 0) -> None:
        self.schedule.check(session.note.uri, session.check, session.show, delay)

    def check_dependants(self, uri: str) -> None:
        if name := to_fs_path(uri):
            for session in self.sessions.values():
                if session.note.path != Path(name) and session.depends_on(Path(name)):
                    self.check(session, REST_SECONDS)

    def session_of(self, uri: str) -> Session | None:
        notebook = self.workspace.get_notebook_document(cell_uri=uri)
        return self.sessions.get(unquote(notebook.uri if notebook else uri))

    async def ask(self, uri: str, position: types.Position, wants_step: bool) -> Answer:
        session = self.session_of(uri)
        job = session.question(uri, position, wants_step) if session else None
        return await self.schedule.ask(job) if job else Answer()


def _initialize(ls: Server, params: types.InitializeParams) -> None:
    given = ls.workspace
    ls.protocol._workspace = Buffers(given.root_uri, position_encoding=given.position_encoding)
    ls.schedule.start()


def _initialized(ls: Server, params: types.InitializedParams) -> None:
    workspace = ls.client_capabilities.workspace
    if (
        workspace
        and workspace.did_change_watched_files
        and workspace.did_change_watched_files.dynamic_registration
    ):
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
        wish = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(types.RegistrationParams([wish]))


async def _shutdown(ls: Server, params: None) -> None:
    ls.was_shut_down = True
    await ls.schedule.stop()


def _text_changed(
    ls: Server, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams
) -> None:
    uri = params.text_document.uri
    notebook = ls.workspace.get_notebook_document(cell_uri=uri)
    ls.update(
        Note.of_notebook(notebook, ls.workspace)
        if notebook
        else Note.of_file(ls.workspace.get_text_document(uri))
    )


def _notebook_changed(
    ls: Server, params: types.DidOpenNotebookDocumentParams | types.DidChangeNotebookDocumentParams
) -> None:
    if notebook := ls.workspace.get_notebook_document(notebook_uri=params.notebook_document.uri):
        ls.update(Note.of_notebook(notebook, ls.workspace))


def _uri_of(params: object) -> str:
    document = getattr(params, "notebook_document", None) or getattr(params, "text_document")  # noqa: B009
    return str(document.uri)


def _will_save(ls: Server, params: types.WillSaveTextDocumentParams) -> None:
    if params.reason == types.TextDocumentSaveReason.AfterDelay:
        ls.autosaved.add(params.text_document.uri)


def _saved(ls: Server, params: types.DidSaveTextDocumentParams | types.DidSaveNotebookDocumentParams) -> None:
    uri = _uri_of(params)
    ls.check_dependants(uri)
    if uri in ls.autosaved:
        ls.autosaved.remove(uri)
    elif session := ls.session_of(uri):
        session.finish_typing()
        ls.check(session)


def _closed(
    ls: Server, params: types.DidCloseTextDocumentParams | types.DidCloseNotebookDocumentParams
) -> None:
    if session := ls.sessions.pop(unquote(_uri_of(params)), None):
        ls.schedule.close(session.note.uri)
        session.close()


def _files_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    for change in params.changes:
        ls.check_dependants(change.uri)


async def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    uri = params.text_document.uri
    answer = await ls.ask(uri, params.position, wants_step=True)
    session, text = ls.session_of(uri), hover_text(answer)
    if not session or not text:
        return None
    spot = session.note.spot(uri, params.position)
    step = span_of(answer.explanation.step) if answer.explanation else None
    span = Span(spot.cell, *answer.mention.span) if answer.mention else step
    where = session.note.location(span).range if span and span.holds(spot) else None
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), where)


async def _definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    mention = (await ls.ask(params.text_document.uri, params.position, wants_step=False)).mention
    session = ls.session_of(params.text_document.uri)
    return session.location_of(mention.introduced) if session and mention and mention.introduced else None


def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    session, kind = ls.session_of(params.text_document.uri), types.CodeActionKind.QuickFix
    if session is None or params.context.only and kind not in params.context.only:
        return []
    return [
        types.CodeAction(fix.title, kind, [mark.diagnostic], fix.is_sure, edit=_edit(ls, session.note, fix))
        for mark, fix in session.fixes(params.text_document.uri, params.range)
    ]


def _edit(ls: Server, note: Note, fix: Fix) -> types.WorkspaceEdit:
    """With versions where the editor takes them, so that it refuses a fix for text that has changed."""
    changes, workspace = note.changes(fix.edits), ls.client_capabilities.workspace
    if not (workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes):
        return types.WorkspaceEdit({part.uri: edits for part, edits in changes.items()})
    return types.WorkspaceEdit(
        document_changes=[
            types.TextDocumentEdit(
                types.OptionalVersionedTextDocumentIdentifier(part.uri, part.version), edits
            )
            for part, edits in changes.items()
        ]
    )


_HANDLERS: dict[str, tuple[Callable[..., object], object]] = {
    types.INITIALIZE: (_initialize, None),
    types.INITIALIZED: (_initialized, None),
    types.SHUTDOWN: (_shutdown, None),
    types.TEXT_DOCUMENT_DID_OPEN: (_text_changed, None),
    types.TEXT_DOCUMENT_DID_CHANGE: (_text_changed, None),
    types.TEXT_DOCUMENT_WILL_SAVE: (_will_save, None),
    types.TEXT_DOCUMENT_DID_SAVE: (_saved, None),
    types.TEXT_DOCUMENT_DID_CLOSE: (_closed, None),
    types.NOTEBOOK_DOCUMENT_DID_OPEN: (_notebook_changed, None),
    types.NOTEBOOK_DOCUMENT_DID_CHANGE: (_notebook_changed, None),
    types.NOTEBOOK_DOCUMENT_DID_SAVE: (_saved, None),
    types.NOTEBOOK_DOCUMENT_DID_CLOSE: (_closed, None),
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: (_files_changed, None),
    types.TEXT_DOCUMENT_HOVER: (_hover, None),
    types.TEXT_DOCUMENT_DEFINITION: (_definition, None),
    types.TEXT_DOCUMENT_CODE_ACTION: (
        _code_actions,
        types.CodeActionOptions([types.CodeActionKind.QuickFix]),
    ),
}
