"""The life of a session: the project, its watcher, the open files, and the client itself."""

import os
import time
from contextlib import suppress
from functools import partial
from itertools import count

from lsprotocol import types
from pygls.uris import to_fs_path

from synapse import Index, Watch
from synapse.lsp.annotations import publish_hints, refresh
from synapse.lsp.places import Places
from synapse.lsp.server import Server, failure
from synapse.model.errors import SynapseError
from synapse.model.records import Progress, Report
from synapse.system.paths import find_root

_PATIENCE_SECONDS = 2  # for an existing index to catch up, before questions are put to it as it is
_TYPING_SECONDS = 0.3
_TICK_SECONDS = 0.25
_QUIET_SECONDS = 0.5  # later work that is over sooner shows no progress


def register(server: Server) -> None:
    """Have `server` call this module's handlers."""
    server.feature(types.INITIALIZE)(initialize)
    server.feature(types.INITIALIZED)(initialized)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(did_change)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(did_close)


def initialize(ls: Server, params: types.InitializeParams) -> None:
    """Open the project that holds the client's folder."""
    if hasattr(ls, "index"):
        raise failure(SynapseError("the server is initialized already"))
    uris = [params.root_uri, *(folder.uri for folder in params.workspace_folders or ())]
    folders = (to_fs_path(uri) for uri in uris if uri)
    start = next(filter(None, folders), params.root_path or ls.folder)
    root = find_root(start) or os.path.abspath(start)
    try:
        ls.index = Index.open(root, notify=lambda text: ls.post(partial(_warn, ls, text)))
    except SynapseError as error:
        raise failure(error) from error
    ls.places = Places(root, ls.index.serving, ls.workspace.position_encoding or "utf-16")


def initialized(ls: Server, _: types.InitializedParams) -> None:
    """Start watching the files and reading history."""
    ticker = _Ticker(ls)
    ls.later(0, ticker.tick)
    ls.later(_PATIENCE_SECONDS, _release_if_indexed)
    try:
        watch = ls.index.watch(ticker.on_report, ticker.on_progress, poll=ls.poll)
    except SynapseError as error:
        _warn(ls, str(error))
        ls.release()
    else:
        ticker.watch = watch
        ls.index.serving.keep_heat_current()


def did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    """Answer from the client's text from now on."""
    _take_text(ls, params.text_document.uri, 0)


def did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    """Take the new text. Hints wait until the typing pauses."""
    _take_text(ls, params.text_document.uri, _TYPING_SECONDS)


def did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    """Go back to the saved file."""
    uri = params.text_document.uri
    if path := ls.places.path(uri):
        ls.places.opened.pop(path, None)
        ls.index.drop_buffer(path)
        ls.later(0, publish_hints)


class _Ticker:
    """Looks a few times a second at what other threads and processes have done."""

    def __init__(self, server: Server) -> None:
        self.watch: Watch | None = None
        self._server = server
        self._tokens, self._token = (f"synapse-{number}" for number in count()), ""
        self._accepted = False
        self._step: Progress | None = None
        self._began = 0.0
        self._stamp: object = None
        # In a container, the client's process may never have been visible.
        self._client = server.process_id if _lives(server.process_id) else None

    def on_progress(self, step: Progress) -> None:
        if self._step is None:
            self._began = time.monotonic()
        self._step = step

    def on_report(self, _: Report) -> None:
        self._step = None
        self._server.post(self._server.release)

    def tick(self, ls: Server) -> None:
        ls.later(_TICK_SECONDS, self.tick)
        if self._client and not _lives(self._client):
            ls.leave()
        if self.watch and self.watch.problem:
            self._step = None
            ls.release()
        self._show_progress(ls, self._step)
        known, self._stamp = self._stamp, ls.index.serving.stamp()
        if known not in (None, self._stamp):
            # No event tells of an index that `git clean` removed.
            if self.watch and not ls.index.serving.is_indexed():
                self.watch.catch_up(0)
            refresh(ls)

    def _show_progress(self, ls: Server, step: Progress | None) -> None:
        progress = ls.work_done_progress
        if self._accepted and step is None:
            progress.end(self._token, types.WorkDoneProgressEnd())
            self._token, self._accepted = "", False
        elif self._accepted and step:
            text = f"{step.phase} {step.done:,}/{step.total:,}" if step.total > 1 else step.phase
            progress.report(self._token, types.WorkDoneProgressReport(message=text))
        elif (
            step
            and not self._token
            and (
                not ls.index.serving.is_indexed() or time.monotonic() - self._began > _QUIET_SECONDS
            )
            and ls.client_can("window.work_done_progress")
        ):
            self._token = next(self._tokens)
            progress.create(self._token, self._begin)

    def _begin(self, _: object) -> None:
        self._accepted = True
        title = types.WorkDoneProgressBegin(title="Indexing")
        self._server.work_done_progress.begin(self._token, title)


def _take_text(ls: Server, uri: str, pause: float) -> None:
    if path := ls.places.path(uri):
        ls.places.opened[path] = uri
        ls.index.set_buffer(path, ls.workspace.get_text_document(uri).source)
        ls.later(pause, publish_hints)


def _release_if_indexed(ls: Server) -> None:
    if ls.index.serving.is_indexed():
        ls.release()


def _warn(ls: Server, text: str) -> None:
    ls.show(f"Synapse: {text}", types.MessageType.Warning)


def _lives(process: int | None) -> bool:
    if os.name == "nt" or not process or process < 0:  # there, signal 0 is Ctrl-C
        return False
    with suppress(OSError, OverflowError):
        os.kill(process, 0)
        return True
    return False
