"""Plain paths, for a native library that cannot take every path that Windows has.

The graph engines read a path in the system's legacy code page in some places and as UTF-8 in
others, and take brackets for a pattern. A plain path is short ASCII on a drive, with no bracket.
"""

import os
import re
import sys

from synapse.model.errors import StorageError

_PLAIN = re.compile(r"[A-Za-z]:[ -Z\\^-~]{,190}")


def plain_spelling(folder: str) -> str | None:
    """Of a folder that exists. Outside Windows, every path will do."""
    if sys.platform == "win32" and not _PLAIN.fullmatch(folder):
        from synapse.system import windows

        short = windows.short_name(folder)
        return short if _PLAIN.fullmatch(short) else None
    return folder


def plain_temporary_folder() -> str:
    """A new folder, which the caller deletes. The usual place may hold the user's name."""
    import tempfile

    for place in tempfile.gettempdir(), os.environ.get("PROGRAMDATA"):
        if place and (plain := plain_spelling(place)):
            return tempfile.mkdtemp(prefix="synapse-", dir=plain)
    raise StorageError(
        "the graph engine needs a folder whose path is plain ASCII", remedy="name one in TEMP"
    )
