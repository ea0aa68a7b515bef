"""How much history may be read for one answer."""

import time
from typing import Final

BRIEF_SECONDS: Final = 0.8  # which leaves time to bind and to store what was read


class Budget:
    """Reading goes in batches, each of which is stored. With `seconds`, they are small ones.

    The first is always read, so that every answer gets further than the last, and a short history
    is whole on however slow a machine.
    """

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = seconds
        self._began = self._last_batch = time.monotonic()
        self._spent = False
        self.batch_commits = 200 if seconds is None else 50
        self.batch_bytes = 2_000_000 if seconds is None else 200_000

    def allows_another_batch(self) -> bool:
        """Note that a batch is done, and tell whether one as slow would end in time."""
        now = time.monotonic()
        expected_end = now + (now - self._last_batch)
        self._last_batch = now
        self._spent = self._seconds is not None and expected_end > self._began + self._seconds
        return not self._spent

    def is_spent(self) -> bool:
        """Whether `allows_another_batch` has said no."""
        return self._spent

    def is_too_much(self, size: int) -> bool:
        """Whether one commit with so many bytes to parse must be left to a reader who waits."""
        return self._seconds is not None and size > 1_000_000 * self._seconds
