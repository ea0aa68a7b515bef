"""Reading whichever generation is the newest."""

import sqlite3
from collections.abc import Callable
from typing import TypeVar

from synapse.model.errors import StorageError
from synapse.store.snapshot import Snapshot, SupersededError, newest
from synapse.system.paths import db_folder

T = TypeVar("T")


class Generations:
    """`held` is the generation that was last read. It stays open, with its caches."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.held: Snapshot | None = None

    def read(self, query: Callable[[Snapshot], T]) -> T:
        """Run `query` on one generation throughout; again on the next, if that replaced it."""
        while True:
            try:
                snapshot = self.held = newest(db_folder(self.root), self.held)
                return query(snapshot)
            except SupersededError:
                continue
            except (OSError, sqlite3.Error) as error:
                raise StorageError(f"cannot read the index of {self.root}: {error}") from error
