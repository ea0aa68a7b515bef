"""Paths as a project's files write them for one another."""

import posixpath
from functools import lru_cache


@lru_cache(maxsize=4096)
def join(folder: str, path: str) -> str:
    """`path` as seen from `folder`, in the project's terms: its root is the empty string."""
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined
