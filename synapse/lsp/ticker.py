"""Noticing what other threads and processes have done, and telling the client how things stand."""

import time
from itertools import count
from typing import Final

from lsprotocol import types

from synapse.lsp.problems import publish_problems
from synapse.lsp.projects import Project
from synapse.lsp.server import Server
from synapse.system.children import is_running

STATUS: Final = "synapse/status"

_TICK_SECONDS = 0.25
_QUIET_SECONDS = 0.5  # later work that is over sooner shows no progress


def refresh(ls: Server) -> None:
    """The graph, the runes or the work tree's changes are not what the client last heard."""
    for project in ls.projects:
        project.orphans = None
    ls.revision += 1
    publish_problems(ls)
    if ls.client_can("workspace.code_lens.refresh_support"):
        ls.workspace_code_lens_refresh(None)


class Ticker:
    """Looks a few times a second. A client that asks for `STATUS` gets that, not progress."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._tokens, self._token = (f"synapse-{number}" for number in count()), ""
        self._accepted = False
        self._idle = time.monotonic()  # when no update was under way
        self._stamps: dict[Project, object] = {}
        self._status: object = None
        # In a container, the client's process may never have been visible.
        self._client = server.process_id if is_running(server.process_id or 0) else None

    def tick(self, ls: Server) -> None:
        """Look now, and again soon."""
        ls.later(_TICK_SECONDS, self.tick)
        if self._client and not is_running(self._client):
            ls.leave()
        for project in ls.projects:
            if project.problem:
                project.step = None
                ls.release(project)
        self._notice_writes(ls)
        experimental = ls.client_can("experimental")
        if isinstance(experimental, dict) and experimental.get("synapseStatus"):
            self._send_status(ls)
        elif ls.client_can("window.work_done_progress"):
            self._show_progress(ls)

    def _notice_writes(self, ls: Server) -> None:
        known = self._stamps
        self._stamps = {project: project.index.serving.stamp() for project in ls.projects}
        written = [p for p, stamp in self._stamps.items() if known.get(p, stamp) != stamp]
        for project in written:
            # No event tells of an index that `git clean` removed.
            if project.watch and not project.index.serving.is_indexed():
                project.watch.catch_up(0)
        if written:
            refresh(ls)

    def _send_status(self, ls: Server) -> None:
        status = {"revision": ls.revision, "projects": [_status(each) for each in ls.projects]}
        if status != self._status:
            self._status = status
            ls.protocol.notify(STATUS, status)

    def _show_progress(self, ls: Server) -> None:
        progress = ls.work_done_progress
        busy = next((project for project in ls.projects if project.step), None)
        if busy is None:
            self._idle = time.monotonic()
            if self._accepted:
                progress.end(self._token, types.WorkDoneProgressEnd())
                self._token, self._accepted = "", False
        elif self._accepted:
            progress.report(self._token, types.WorkDoneProgressReport(message=_activity(busy)))
        elif not self._token:
            is_long = time.monotonic() - self._idle > _QUIET_SECONDS
            if is_long or not busy.index.serving.is_indexed():
                self._token = next(self._tokens)
                progress.create(self._token, self._begin)

    def _begin(self, _: object) -> None:
        self._accepted = True
        title = types.WorkDoneProgressBegin(title="Indexing")
        self._server.work_done_progress.begin(self._token, title)


def _status(project: Project) -> dict[str, str]:
    if project.problem:
        state, detail = "stale", project.problem
    elif project.step or not project.is_ready:
        state, detail = "indexing", _activity(project)
    else:
        state, detail = "current", ""
    return {"uri": project.uri, "state": state, "detail": detail}


def _activity(project: Project) -> str:
    if (step := project.step) is None:
        return "starting"
    return f"{step.phase} {step.done:,}/{step.total:,}" if step.total > 1 else step.phase
