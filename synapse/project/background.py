"""What runs beside an open index, and must stop with it."""

import threading
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from synapse.live.feed import Feed


class Task(Protocol):
    """A thread, such as a watcher's."""

    def is_running(self) -> bool: ...

    def stop(self) -> None: ...


class Background:
    """The subscriptions and threads of one project."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._feeds: list[Feed] = []
        self._tasks: list[Task] = []

    def keep(self, task: Task) -> None:
        """Have `task` stopped by `stop`, unless it ends before."""
        with self._lock:
            self._tasks = [*(kept for kept in self._tasks if kept.is_running()), task]

    def subscribe(self, feed: "Feed") -> None:
        """Have `feed` told by `tell_subscribers`."""
        with self._lock:
            self._feeds = [*self._feeds, feed]

    def unsubscribe(self, feed: "Feed") -> None:
        """End one subscription."""
        feed.stop()
        with self._lock:
            self._feeds = [other for other in self._feeds if other is not feed]

    def tell_subscribers(self) -> None:
        """Deliver what is new to each subscriber, in this thread."""
        for feed in self._feeds:
            feed.deliver()

    def stop(self) -> None:
        """End every subscription and thread."""
        with self._lock:
            feeds, self._feeds = self._feeds, []
            tasks, self._tasks = self._tasks, []
        for feed in feeds:
            feed.stop()
        for task in tasks:
            task.stop()
