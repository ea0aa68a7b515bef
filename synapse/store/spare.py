"""The graph's last file, kept while saves go on so that the next need not be a whole new copy.

The two differ in a few blocks, and rewriting those makes a copy. Nothing in the spare is trusted,
since every block is compared. It is used only where the system can prove that no process still has
it open, which other programs' readers of the graph would not say: on Linux, on a local disk.
"""

import os
import shutil
import stat
import sys
from contextlib import suppress

from synapse.store.state import SPARE_GRAPH

LEAST_BYTES = 4 << 20  # a smaller graph is simply copied
_CHUNK_BYTES, _BLOCK_BYTES = 1 << 18, 1 << 12


def keep(path: str) -> None:
    """Make a spare of a graph that is no longer published."""
    with suppress(OSError):
        if sys.platform == "linux" and os.path.getsize(path) >= LEAST_BYTES:
            os.replace(path, os.path.join(os.path.dirname(path), SPARE_GRAPH))


def copy(source: str, target: str) -> None:
    """Copy the published graph, using up the spare beside it if there is one."""
    with suppress(FileNotFoundError):
        os.replace(os.path.join(os.path.dirname(source), SPARE_GRAPH), target)
        if _is_ours_alone(target):
            return _make_equal(source, target)
        os.unlink(target)
    shutil.copyfile(source, target)
    return None


def _is_ours_alone(path: str) -> bool:
    """A lease to write is granted only on a file that nobody else has open or mapped."""
    info = os.lstat(path)
    if sys.platform != "linux" or not stat.S_ISREG(info.st_mode) or info.st_nlink > 1:
        return False
    import fcntl
    import signal

    with suppress(OSError), open(path, "rb+") as file:
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # a broken lease must not end the process
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        return True
    return False


def _make_equal(source: str, target: str) -> None:
    with open(source, "rb") as wanted, open(target, "rb+") as file:
        start = 0
        while chunk := wanted.read(_CHUNK_BYTES):
            file.seek(start)
            if (present := file.read(len(chunk))) != chunk:
                for at in range(0, len(chunk), _BLOCK_BYTES):
                    block = chunk[at : at + _BLOCK_BYTES]
                    if block != present[at : at + _BLOCK_BYTES]:
                        file.seek(start + at)
                        file.write(block)
            start += len(chunk)
        file.truncate(start)
