"""Backups of another program's stores, and drafts that take a file's place all at once."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from blake3 import blake3


def back_up(store: Path, write: Callable[[Path], object]) -> str:
    """Put what `write` makes beside `store`, and give its path.

    The name comes from the content. So a run that is repeated after a crash makes no second
    backup, and no backup is ever replaced by different content.
    """
    with draft_beside(store, write) as draft:
        digest = blake3().update_mmap(draft).hexdigest(6)
        backup = store.with_name(f"{store.name}.{digest}.bak")
        if not os.path.lexists(backup):
            draft.rename(backup)
    return str(backup)


@contextmanager
def draft_beside(store: Path, write: Callable[[Path], object]) -> Iterator[Path]:
    """A finished file, safely on disk and as private as `store`. It goes unless it is renamed."""
    with tempfile.TemporaryDirectory(prefix=".synapse-", dir=store.parent) as folder:
        draft = Path(folder, "draft")
        write(draft)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        shutil.copymode(store, draft)
        yield draft
