"""Keeping heat current for a server, whose answers must not wait for git."""

import threading
from collections.abc import Callable
from contextlib import suppress

from synapse.model.errors import CancelledError, SynapseError
from synapse.model.records import Progress
from synapse.store.state import read_state
from synapse.system.git.layout import head_commit
from synapse.system.paths import db_folder

_FIRST_SECONDS, _PAUSE_SECONDS = 0.5, 10


class Warmer:
    """Calls `measure` in a thread of its own whenever the index or the commit has moved on."""

    def __init__(self, root: str, measure: Callable[[Callable[[Progress], None]], object]) -> None:
        self._root, self._measure = root, measure
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="synapse-heat", daemon=True)
        self._thread.start()

    def is_running(self) -> bool:
        return not self._stopped.is_set()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _run(self) -> None:
        measured = None
        while not self._stopped.wait(_PAUSE_SECONDS if measured else _FIRST_SECONDS):
            with suppress(SynapseError, OSError):  # heat is an extra; `synapse heat` says what ails
                now = read_state(db_folder(self._root)).catalog, head_commit(self._root)
                known, measured = measured, now
                if now != known and now[1]:
                    self._measure(self._check)

    def _check(self, _: Progress) -> None:
        if self._stopped.is_set():
            raise CancelledError("the server is stopping")
