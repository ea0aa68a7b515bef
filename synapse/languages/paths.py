"""Paths as a project's files write them for one another."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache


@lru_cache(maxsize=4096)
def join(folder: str, path: str) -> str:
    """`path` as seen from `folder`, in the project's terms: its root is the empty string."""
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def folders_above(path: str) -> Iterator[str]:
    """From a file's own folder to the root."""
    while path.strip("/"):
        path = posixpath.dirname(path)
        yield path


def upward(folder: str) -> Iterator[str]:
    """A folder, and those above it up to the root."""
    while folder.strip("/"):
        yield folder
        folder = posixpath.dirname(folder)
    yield ""
