"""One file, many spellings: in another case, or with accents as characters of their own (NFD).

The index has each name as its folder lists it. On macOS it has the composed form (NFC), as git
does there, so that an id is the same on every teammate's machine.
"""

import os
import sys
from unicodedata import normalize

IGNORES_CASE = sys.platform in ("win32", "darwin")
COMPOSES = sys.platform == "darwin"


def composed(name: str) -> str:
    """A name or a path from the system, as the index has it."""
    return normalize("NFC", name) if COMPOSES else name


def as_listed(folder: str, path: str) -> str:
    """A path with `/` from `folder`, with each name as the index has it, as far as they exist."""
    if path.isascii() and not IGNORES_CASE:
        return path
    names = []
    for name in path.split("/"):
        listed = _listing(folder)
        if name not in listed:
            wanted = _folded(name)
            name = min((each for each in listed if _folded(each) == wanted), default=name)
        names.append(name)
        folder = os.path.join(folder, name)
    return composed("/".join(names))


def real(path: str | os.PathLike[str]) -> str:
    """The one spelling of a path: absolute, through no link, and in its own case."""
    whole = os.path.realpath(path)
    if sys.platform == "win32":  # with this prefix, Windows would take no `/` in what is appended
        return whole.replace("\\\\?\\UNC\\", "\\\\").removeprefix("\\\\?\\")
    return "/" + as_listed("/", whole[1:]) if IGNORES_CASE else whole


def _folded(name: str) -> str:
    return normalize("NFC", name.lower() if IGNORES_CASE else name)


def _listing(folder: str) -> set[str]:
    try:
        return set(map(composed, os.listdir(folder)))
    except OSError:
        return set()
