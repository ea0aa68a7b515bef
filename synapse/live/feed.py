"""Noticing each newly published generation and each change to a rune, whichever process made it."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from synapse.model.errors import SynapseError
from synapse.model.live import Update
from synapse.model.notes import Rune
from synapse.store.snapshot import Snapshot, SupersededError

_POLL_SECONDS = 0.1
_NOTHING = Update(files=(), added=(), removed=(), changed=(), shifted=(), renamed=())


class Feed:
    """Tells one subscriber of each update, in order and one at a time, until it is stopped.

    It holds the generation that it last told of, so generations that it never saw are covered by
    the next update.
    """

    def __init__(
        self,
        newest: Callable[[], Snapshot],
        compare: Callable[[Snapshot | None, Snapshot], Update],
        rune_news: Callable[[Snapshot], tuple[tuple[Rune, ...], tuple[Rune, ...]]],
        subscriber: Callable[[Update], None],
        on_problem: Callable[[str], None],
    ) -> None:
        self._stopped = threading.Event()
        self._newest, self._compare, self._rune_news = newest, compare, rune_news
        self._subscriber, self._on_problem = subscriber, on_problem
        self._lock = threading.RLock()
        self._untold: deque[Update] = deque()
        self._seen: Snapshot | None = None
        with suppress(SynapseError, SupersededError):
            self._seen = newest()
            rune_news(self._seen)
        threading.Thread(target=self._poll, name="synapse-feed", daemon=True).start()

    def deliver(self) -> None:
        while not self._lock.acquire(timeout=_POLL_SECONDS):
            if self._stopped.is_set():  # perhaps by the subscriber, which now waits for this thread
                return
        try:
            telling = bool(self._untold)  # the subscriber itself has made an update
            with suppress(SynapseError, SupersededError):  # there is no index to tell of just now
                self._compare_with_newest()
            while self._untold and not telling and not self._stopped.is_set():
                try:
                    self._subscriber(self._untold[0])
                except Exception as error:
                    self._on_problem(f"a subscriber failed: {error!r}")
                finally:
                    self._untold.popleft()
        finally:
            self._lock.release()

    def stop(self) -> None:
        self._stopped.set()
        with self._lock:  # waits for a call that is under way in another thread
            self._seen = None

    def _compare_with_newest(self) -> None:
        if self._stopped.is_set():
            return
        before, after = self._seen, self._newest()
        update = _NOTHING
        if before is None or before.state.catalog != after.state.catalog:
            update = self._compare(before, after)
        runes, removed_runes = self._rune_news(after)
        self._seen = after
        if update.files or runes or removed_runes:
            self._untold.append(replace(update, runes=runes, removed_runes=removed_runes))

    def _poll(self) -> None:
        while not self._stopped.wait(_POLL_SECONDS):
            self.deliver()
