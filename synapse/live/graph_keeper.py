"""Writing the graph's file behind the saves: when they pause, and when the index is closed."""

import atexit
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from synapse.model.errors import NotIndexedError, StorageError, SynapseError
from synapse.store.generations import make_graph_current
from synapse.store.state import DamagedError, State, read_state
from synapse.system import children
from synapse.system.paths import db_folder

QUIET_SECONDS = 15.0  # without a save. The manual promises a current file within 30.
MOST_LAG_SECONDS = 600.0  # where the saves never pause
_RETRY_SECONDS = 60.0


class GraphKeeper:
    """Until it is stopped, it has a child process do the writing.

    That keeps the engine's memory and its crashes out of a server, and its work off the
    interpreter that answers questions.
    """

    def __init__(self, root: str, on_problem: Callable[[str], None] | None) -> None:
        self._root, self._folder = root, db_folder(root)
        self._on_problem = on_problem or (lambda _: None)
        self._changed = threading.Condition()
        self._noticed: tuple[str, int] | None = None
        self._due: float | None = None
        self._latest: float | None = None
        self._stopped = False
        self._thread = threading.Thread(target=self._run, name="synapse-graph", daemon=True)
        self._thread.start()
        atexit.register(self.stop)

    def notice(self, state: State) -> None:
        """Take note of a published state. Only a further save puts the writing off."""
        with self._changed:
            if state.phase == "complete":
                self._due = self._latest = None
            elif self._noticed != (state.origin, state.saves):
                now = time.monotonic()
                self._latest = self._latest or now + MOST_LAG_SECONDS
                self._due = min(now + QUIET_SECONDS, self._latest) if state.saves else now
            self._noticed = state.origin, state.saves
            self._changed.notify()

    def stop(self) -> None:
        """Write what is still due."""
        atexit.unregister(self.stop)
        with self._changed:
            self._stopped = True
            self._changed.notify()
        self._thread.join()
        if self._due is not None:
            self._due = None
            try:
                make_graph_current(self._root)
            except (NotIndexedError, DamagedError):
                pass
            except SynapseError as error:
                self._on_problem(str(error))

    def _run(self) -> None:
        told = ""
        while self._wait_until_due():
            try:
                if read_state(self._folder).phase != "complete":
                    _write_in_child(self._folder)
                told = ""
            except (NotIndexedError, DamagedError):
                pass  # the next update makes a new index
            except (StorageError, OSError) as error:
                if not os.path.isdir(self._folder):
                    continue
                with self._changed:
                    self._due = self._due or time.monotonic() + _RETRY_SECONDS
                if told != str(error):
                    told = str(error)
                    self._on_problem(f"cannot bring the graph's file up to date: {error}")

    def _wait_until_due(self) -> bool:
        with self._changed:
            while not self._stopped:
                if self._due is None:
                    self._changed.wait()
                elif (left := self._due - time.monotonic()) > 0:
                    self._changed.wait(left)
                else:
                    self._due = self._latest = None
                    return True
            return False


def _write_in_child(folder: str) -> None:
    with children.start("synapse.store.catch_up") as child:
        assert child.stdin and child.stdout
        with suppress(OSError):
            children.send(child.stdin, os.fsencode(folder))
        problem = children.receive(child.stdout)
    if problem is None:
        raise StorageError(f"the engine crashed, with status {child.returncode}")
    if problem:
        raise StorageError(os.fsdecode(problem))
