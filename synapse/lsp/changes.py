"""Keeping `Project.changes` current, in a thread, since a comparison waits for git."""

import threading
import time
from functools import partial

from lsprotocol import types

from synapse.lsp.projects import Project
from synapse.lsp.server import Server
from synapse.lsp.ticker import refresh
from synapse.model.changes import Changes
from synapse.model.errors import SynapseError
from synapse.system.git.layout import head_commit

_PAUSE_SECONDS = 0.5
_COMMIT_SECONDS = 5  # a commit changes no source, so nothing else tells of it


def follow_changes(ls: Server, project: Project) -> None:
    """Compare the work tree with HEAD whenever either has moved on, until the project is closed."""
    threading.Thread(target=_follow, args=[ls, project], name="synapse-diff", daemon=True).start()


def _follow(ls: Server, project: Project) -> None:
    compared, commit, next_look = None, None, 0.0
    while project.is_open:
        if project.is_ready and not project.step:
            if time.monotonic() > next_look:
                commit = head_commit(str(project.index.root))
                next_look = time.monotonic() + _COMMIT_SECONDS
            if (now := (project.reader.serving.stamp(), commit)) != compared:
                compared = now
                changes = _compare(ls, project) if commit else None
                ls.post(partial(_take, ls, project, changes))
        time.sleep(_PAUSE_SECONDS)


def _compare(ls: Server, project: Project) -> Changes | None:
    try:
        return project.reader.changes(partners=False)
    except Exception as error:  # a fault of ours in one comparison must not end all the others
        reason = str(error) if isinstance(error, SynapseError) else repr(error)
        ls.post(partial(ls.log, f"changes are left out: {reason}", types.MessageType.Warning))
        return None


def _take(ls: Server, project: Project, changes: Changes | None) -> None:
    if project.is_open and changes != project.changes:
        project.changes = changes
        refresh(ls)
