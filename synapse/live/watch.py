"""Keeping an index up to date, in the background, while files are saved."""

import atexit
import os
import threading
import time
from collections.abc import Callable, Collection
from queue import Empty, SimpleQueue
from typing import Self

from synapse.live.events import Listener, News
from synapse.model.errors import CancelledError, InvalidInputError, StorageError, SynapseError
from synapse.model.records import Report
from synapse.system.paths import HOME, db_folder

_MOST_PATHS = 200  # of a checkout, say; past it the system may have dropped events
_GRACE_SECONDS = 0.1  # for a file that is gone or empty, as it is in the middle of some saves
# The whole project is looked at now and then: for lost events, after a fault, or in place of
# events. Each has its least pause in seconds, and its pause as a multiple of the look's own time.
_AUDIT, _RETRY, _POLL = (15.0, 200), (2.0, 20), (0.5, 10)
_SLOW_LOOK_SECONDS = 0.05  # past this, waiting for the events in flight is faster than looking


class Watch:
    """A thread that updates an index until it is stopped. Faults do not end it.

    `update` looks at the paths that it is given, or at all if there are none, and can be cancelled.
    """

    def __init__(
        self,
        root: str,
        update: Callable[[Collection[str], threading.Event], Report],
        on_problem: Callable[[str], None],
        *,
        poll: bool = False,
    ) -> None:
        _check_is_project(root)
        self.problem = ""  # why the latest update failed
        self._stopped = threading.Event()
        self._root, self._update, self._polling = root, update, poll
        self._on_problem = on_problem
        self._inbox: SimpleQueue[News | threading.Event] = SimpleQueue()
        self._listener: Listener | None = None
        self._look_seconds = self._looked = 0.0
        self._inbox.put(News())
        self._thread = threading.Thread(target=self._run, name="synapse-watch", daemon=True)
        self._thread.start()
        atexit.register(self.stop)

    def catch_up(self, timeout: float | None = None) -> bool:
        """Find what has changed, now. Tells whether the index has all that was saved before."""
        done = threading.Event()
        self._inbox.put(done)
        if self._stopped.is_set():
            return False
        return done.wait(timeout) and not self.problem and not self._stopped.is_set()

    def is_running(self) -> bool:
        """Whether it has not been stopped."""
        return not self._stopped.is_set()

    def stop(self) -> None:
        """An update that is under way is cancelled, and publishes nothing."""
        self._stopped.set()
        self._inbox.put(News())
        atexit.unregister(self.stop)
        if threading.current_thread() is not self._thread:
            self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _run(self) -> None:
        received: list[News | threading.Event] = []
        try:
            while not self._stopped.is_set():
                received = self._receive(self._until_next_look())
                is_told_all = self._wait_for_events(received)
                if any(self._is_mid_save(path) for path in _paths(received)):
                    self._stopped.wait(_GRACE_SECONDS)
                    received += self._receive_news()
                if not self._stopped.is_set():
                    self._handle(received, is_told_all)
                    _release(received)
        finally:
            self._stopped.set()
            _release(received + self._receive(0))
            if self._listener:
                self._listener.stop()

    def _receive(self, timeout: float) -> list[News | threading.Event]:
        try:
            received = [self._inbox.get(timeout=timeout)]
        except Empty:
            return []
        while not self._inbox.empty():
            received.append(self._inbox.get())
        return received

    def _receive_news(self) -> list[News]:
        """Whoever has asked to `catch_up` meanwhile is left for the next round."""
        received = self._receive(0)
        for item in received:
            if not isinstance(item, News):
                self._inbox.put(item)
        return [item for item in received if isinstance(item, News)]

    def _wait_for_events(self, received: list[News | threading.Event]) -> bool:
        """For `catch_up` in a large project: whether `received` now has every change so far."""
        is_asked = not all(isinstance(item, News) for item in received)
        if not is_asked or self._polling or self._look_seconds < _SLOW_LOOK_SECONDS:
            return False
        if not (self._listener and self._listener.flush()):
            return False
        received += self._receive_news()
        return True

    def _handle(self, received: list[News | threading.Event], is_told_all: bool) -> None:
        news, paths = [item for item in received if isinstance(item, News)], _paths(received)
        structural = len(paths) > _MOST_PATHS or any(item.structural for item in news)
        if structural and self._listener:
            self._listener.stop()
            self._listener = None
        if not (self._listener or self._polling) and os.path.isdir(self._root):
            self._listener = Listener(self._root, self._inbox.put)
        if self._listener and self._listener.failure and not self._polling:
            self._polling = True
            self._on_problem(f"polling, as files cannot be watched: {self._listener.failure}")
        must_look = len(news) < len(received) and not is_told_all
        if is_told_all and not paths:
            paths = {HOME}  # it holds no source, so only the index itself is looked at
        self._look(() if structural or must_look or self.problem else paths)

    def _look(self, paths: Collection[str]) -> None:
        began, problem, report = time.monotonic(), "", None
        try:
            if not os.path.isdir(self._root):  # an update would make it again
                raise StorageError(f"{self._root} is gone")
            report = self._update(paths, self._stopped)
        except CancelledError:
            return
        except SynapseError as error:
            problem = str(error)
        except Exception as error:  # a fault of ours in one update must not end all the others
            problem = f"the update failed: {error!r}"
        if not paths:
            self._looked = time.monotonic()
            if report is None or report.mode == "unchanged":
                self._look_seconds = self._looked - began
        known, self.problem = self.problem, problem
        if problem and problem != known:
            self._on_problem(problem)

    def _until_next_look(self) -> float:
        least, factor = _RETRY if self.problem else _POLL if self._polling else _AUDIT
        pause = max(least, min(self._look_seconds * factor, least * 20))
        return max(self._looked + pause - time.monotonic(), 0)

    def _is_mid_save(self, path: str) -> bool:
        try:
            return not os.lstat(os.path.join(self._root, path)).st_size
        except OSError:
            return True


def _paths(received: list[News | threading.Event]) -> set[str]:
    return {path for item in received if isinstance(item, News) for path in item.paths}


def _release(received: list[News | threading.Event]) -> None:
    for item in received:
        if isinstance(item, threading.Event):
            item.set()


def _check_is_project(root: str) -> None:
    """Clients start servers in such folders when they know of no better one."""
    too_wide = os.path.realpath(os.path.expanduser("~")), os.path.dirname(root)
    if root in too_wide and not os.path.isdir(db_folder(root)):
        raise InvalidInputError(
            f"{root} is hardly a project; name one with `synapse -C DIR`,"
            " or run `synapse reindex` there first if it is meant"
        )
