"""How much history may be read for one answer."""

import time

_BATCH_COMMITS, _BATCH_BYTES = 200, 1_500_000
_BRIEF_BATCH_COMMITS, _BRIEF_BATCH_BYTES = 50, 200_000
_BRIEF_SECONDS = 0.7  # the rest of a second goes to binding and storing what was read
_LARGEST_BRIEF_COMMIT = 600_000


class Budget:
    """Reading goes in batches, each of which is stored. A `brief` reading has a few small ones.

    The first is always read, so that every answer gets further than the last, and a short history
    is whole on however slow a machine.
    """

    def __init__(self, brief: bool) -> None:
        self.brief, self._spent = brief, False
        self._began = self._last_batch = time.monotonic()
        self.batch_commits = _BRIEF_BATCH_COMMITS if brief else _BATCH_COMMITS
        self.batch_bytes = _BRIEF_BATCH_BYTES if brief else _BATCH_BYTES

    def allows_another_batch(self) -> bool:
        """Note that a batch is done, and tell whether one as slow would end in time."""
        now = time.monotonic()
        expected_end = now + (now - self._last_batch)
        self._last_batch = now
        self._spent = self.brief and expected_end > self._began + _BRIEF_SECONDS
        return not self._spent

    def is_spent(self) -> bool:
        """Whether `allows_another_batch` has said no."""
        return self._spent

    def is_too_much(self, size: int) -> bool:
        """Whether one commit with so many bytes to parse must be left to a reader who waits."""
        return self.brief and size > _LARGEST_BRIEF_COMMIT
