"""The life of a session: its workspace folders, their watchers, and the open files."""

import os
from functools import partial

from lsprotocol import types
from pygls.uris import to_fs_path

from synapse.lsp.changes import follow_changes
from synapse.lsp.problems import publish_problems
from synapse.lsp.projects import Project
from synapse.lsp.server import Server, failure
from synapse.lsp.ticker import Ticker, refresh
from synapse.model.errors import SynapseError
from synapse.model.records import Progress, Report
from synapse.system.paths import find_root

_PATIENCE_SECONDS = 2  # for an existing index to catch up, before questions are put to it as it is
_TYPING_SECONDS = 0.3


def register(server: Server) -> None:
    """Have `server` call this module's handlers."""
    server.feature(types.INITIALIZE)(initialize)
    server.feature(types.INITIALIZED)(initialized)
    server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(did_change_folders)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(did_change)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(did_close)


def initialize(ls: Server, params: types.InitializeParams) -> None:
    """Open the projects that hold the client's folders."""
    uris = [folder.uri for folder in params.workspace_folders or ()] or [params.root_uri or ""]
    ls.folders = _paths(uris) or [params.root_path or ls.folder]
    if faults := _open_projects(ls):
        if not any(ls.projects):
            raise failure(faults[0])
        for fault in faults:
            ls.post(partial(ls.warn, str(fault)))
    ls.is_initialized = True


def initialized(ls: Server, _: types.InitializedParams) -> None:
    """Start watching the files and reading history."""
    ls.later(0, Ticker(ls).tick)
    _watch_projects(ls)


def did_change_folders(ls: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    """Open and close projects, and give each open file to the one that now holds it."""
    removed = _paths([folder.uri for folder in params.event.removed])
    added = _paths([folder.uri for folder in params.event.added])
    ls.folders = [folder for folder in ls.folders if folder not in removed] + added
    opened = [document.uri for document in ls.workspace.text_documents.values()]
    for uri in opened:
        _drop_text(ls, uri)
    for fault in _open_projects(ls):
        ls.warn(str(fault))
    for uri in opened:
        _take_text(ls, uri, 0)
    _watch_projects(ls)
    ls.release()
    refresh(ls)


def did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    """Answer from the client's text from now on."""
    _take_text(ls, params.text_document.uri, 0)


def did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    """Take the new text. Problems wait until the typing pauses."""
    uri = params.text_document.uri
    if ls.published.get(uri):
        ls.published[uri] = None  # the client has shifted them by its own guess
    _take_text(ls, uri, _TYPING_SECONDS)


def did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    """Go back to the saved file."""
    _drop_text(ls, params.text_document.uri)


def _paths(uris: list[str]) -> list[str]:
    return [path for uri in uris if uri and (path := to_fs_path(uri))]


def _open_projects(ls: Server) -> list[SynapseError]:
    encoding = ls.workspace.position_encoding or "utf-16"

    def open_project(root: str) -> Project:
        return Project(root, encoding, lambda text: ls.post(partial(ls.warn, text)))

    return ls.projects.keep(
        [find_root(folder) or os.path.abspath(folder) for folder in ls.folders], open_project
    )


def _watch_projects(ls: Server) -> None:
    for project in ls.projects:
        if not (project.watch or project.refusal):
            _watch(ls, project)


def _watch(ls: Server, project: Project) -> None:
    def on_progress(step: Progress) -> None:
        project.step = step

    def on_report(_: Report) -> None:
        project.step = None
        ls.post(partial(ls.release, project))

    def lose_patience(_: Server) -> None:
        if project.is_open and project.index.serving.is_indexed():
            ls.release(project)

    try:
        project.watch = project.index.watch(on_report, on_progress, poll=ls.poll)
    except SynapseError as error:
        project.refusal = str(error)
        ls.warn(project.refusal)
        ls.release(project)
    else:
        ls.later(_PATIENCE_SECONDS, lose_patience)
        project.index.serving.keep_heat_current()
        follow_changes(ls, project)


def _take_text(ls: Server, uri: str, pause: float) -> None:
    if (project := ls.projects.holding(uri)) and (path := project.places.path(uri)):
        project.places.opened[path] = uri
        project.index.set_buffer(path, ls.workspace.get_text_document(uri).source)
        ls.later(pause, publish_problems)


def _drop_text(ls: Server, uri: str) -> None:
    if (project := ls.projects.holding(uri)) and (path := project.places.path(uri)):
        project.places.opened.pop(path, None)
        project.index.drop_buffer(path)
        ls.later(0, publish_problems)
