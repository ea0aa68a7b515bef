"""Whether anyone has a file open, including programs that take no lock on it."""

import os
import sys
from contextlib import suppress


def is_open_nowhere(path: str) -> bool:
    """`True` only where the system can prove it: on Linux, on a local disk, for a file's owner.

    A lease to write is granted only on a file that no other descriptor or mapping holds.
    """
    if sys.platform != "linux":
        return False
    import fcntl
    import signal

    with suppress(OSError), open(path, "rb+") as file:
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # a broken lease must not end the process
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        return os.fstat(file.fileno()).st_nlink == 1  # under another name, it may be a backup
    return False
