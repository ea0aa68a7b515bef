"""Telling cheaply, several times a second, whether anyone may have changed a project's runes."""

import os
import time
from collections.abc import Hashable
from contextlib import suppress

from synapse.memory import mirror
from synapse.memory.shared import folder
from synapse.system.paths import memory_file, shared_folder

# Only a look at every file shows an edit in place. Such looks get this share of the time at most.
_SHARE_OF_TIME = 0.02


class Stamper:
    """It covers the store, the copy that other work trees write to, and `.runes/`."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._folder: Hashable = None
        self._files, self._next_look = "", 0.0

    def stamp(self) -> Hashable:
        """A value that differs from the last whenever the runes may."""
        known, self._folder = self._folder, file_stamp(shared_folder(self._root))
        if known != self._folder or time.monotonic() >= self._next_look:
            began = time.thread_time()
            with suppress(OSError):
                self._files = folder.signature(self._root).text
            self._next_look = time.monotonic() + (time.thread_time() - began) / _SHARE_OF_TIME
        copy = mirror.of(self._root)
        return file_stamp(memory_file(self._root)), copy and file_stamp(copy.path), self._files


def file_stamp(path: str) -> tuple[int, ...]:
    """What changes when a file is written or replaced; empty if there is none."""
    with suppress(OSError):
        info = os.lstat(path)
        return info.st_ino, info.st_size, info.st_mtime_ns
    return ()
