"""A lock between threads and processes, which the operating system drops when its holder dies.

`filelock` does the same, but takes 80 ms to import, which every update would wait for.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def locked(path: str, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """`waiting` is called again and again while another holds the lock, and may raise."""
    if os.path.islink(path) or (os.path.exists(path) and not os.path.isfile(path)):
        os.unlink(path)
    with open(path, "ab") as file:
        while not _try_lock(file.fileno()):
            waiting()
            time.sleep(0.02)
        try:
            yield
        finally:
            _unlock(file.fileno())  # closing would not do, if the host has forked meanwhile


if sys.platform == "win32":
    from synapse.system.windows import try_lock as _try_lock
    from synapse.system.windows import unlock as _unlock
else:
    import fcntl

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _unlock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_UN)
