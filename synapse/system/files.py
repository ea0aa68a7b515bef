"""Files as Linux and macOS have them, on Windows too.

There, a junction is a link that Python takes for a folder, `st_ctime` is the time of creation, and
a file that anyone has open, be it a virus scanner, cannot be replaced or deleted.
"""

import os
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from io import FileIO
from typing import Final, TypeVar

T = TypeVar("T")

OPENING_PREVENTS_DELETING: Final = sys.platform == "win32"  # but for `open_deletable`

_JUNCTION = 0xA0000003  # `stat` has this tag only on Windows
_PATIENCE_SECONDS = 2 if sys.platform == "win32" else 0
_PAUSE_SECONDS = 0.005


def describes_link(info: os.stat_result) -> bool:
    """Whether what `lstat` found is a symbolic link or a junction."""
    return stat.S_ISLNK(info.st_mode) or getattr(info, "st_reparse_tag", 0) == _JUNCTION


def is_link(path: str | os.PathLike[str]) -> bool:
    """Whether `path` is a symbolic link or a junction."""
    try:
        return describes_link(os.lstat(path))
    except (OSError, ValueError):
        return False


def is_real_folder(entry: os.DirEntry[str]) -> bool:
    """Whether an entry is a folder, and no link to one."""
    if not entry.is_dir(follow_symlinks=False):
        return False
    return sys.platform != "win32" or not describes_link(entry.stat(follow_symlinks=False))


def changed_ns(path: str, info: os.stat_result) -> int:
    """When the file of this `lstat` last changed. Unlike mtime, tools do not set that back."""
    if sys.platform == "win32":
        from synapse.system import windows

        return windows.changed_ns(path)
    return info.st_ctime_ns


def open_deletable(path: str) -> FileIO:
    """To read a file that may be deleted meanwhile."""
    if sys.platform == "win32":
        from synapse.system import windows

        return FileIO(windows.open_deletable(path))
    return FileIO(path)


def replace(source: str | os.PathLike[str], target: str | os.PathLike[str]) -> None:
    """`os.replace`, once whoever is reading either file has let go of it."""
    patiently(lambda: os.replace(source, target))


def write_whole(path: str | os.PathLike[str], data: bytes, mode: int | None = None) -> None:
    """Replace a file at once or not at all. A link at `path` is replaced, never followed."""
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name}.{os.urandom(4).hex()}")
    try:
        with open(draft, "xb") as file:
            if mode is not None:
                os.chmod(draft, mode)
            file.write(data)
        replace(draft, path)
    finally:
        with suppress(OSError):
            os.unlink(draft)


def patiently(action: Callable[[], T]) -> T:
    """Try again for a moment while Windows denies access, as it does during another's rename."""
    end = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return action()
        except PermissionError:
            if time.monotonic() >= end:
                raise
        time.sleep(_PAUSE_SECONDS)
