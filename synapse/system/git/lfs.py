"""Git LFS commits a pointer in a file's place. The content is read without running its filter."""

import os
import re
from typing import Final

from synapse.system.git.layout import find_repository

LONGEST_POINTER: Final = 1024
_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\s"
)


def is_used(folder: str) -> bool:
    """Whether LFS has ever handled a file of this repository."""
    repository = find_repository(folder)
    return repository is not None and os.path.isdir(os.path.join(repository.common, "lfs"))


def is_pointer(data: bytes) -> bool:
    """Whether `data` only stands for a file."""
    return _pointed_hash(data) is not None


def points_to(blob: bytes, file: str) -> bool:
    """Whether `blob` is the pointer for what `file` holds."""
    import hashlib

    if not is_pointer(blob) or not os.access(file, os.R_OK):
        return False
    with open(file, "rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest() == _pointed_hash(blob)


def content(folder: str, blob: bytes, limit: int) -> bytes | None:
    """What `blob` stands for: itself, unless it is a pointer.

    It is `None` if the content was never fetched, or is longer than `limit`.
    """
    name = _pointed_hash(blob)
    repository = find_repository(folder) if name else None
    if name is None or repository is None:
        return blob
    file = os.path.join(repository.common, "lfs", "objects", name[:2], name[2:4], name)
    if not os.path.isfile(file) or os.path.getsize(file) > limit:
        return None
    with open(file, "rb") as opened:
        return opened.read()


def _pointed_hash(data: bytes) -> str | None:
    match = _POINTER.match(data)
    return match[1].decode() if match else None
