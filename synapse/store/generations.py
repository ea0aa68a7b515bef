"""Whichever generation is the newest: reading it, and completing its graph."""

import os
import sqlite3
from collections.abc import Callable
from typing import TypeVar

import apsw

from synapse.model.errors import StorageError
from synapse.store.snapshot import Snapshot, SupersededError, newest
from synapse.store.state import GRAPH_DRAFTS, read_state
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
            except (OSError, apsw.Error, sqlite3.Error) as error:
                raise StorageError(f"cannot read the index of {self.root}: {error}") from error


def make_graph_current(root: str, *, wait: bool = True) -> None:
    """Publish a graph that has every save so far, and clear what a killed attempt left."""
    folder = db_folder(root)
    if read_state(folder).phase != "complete" or os.path.lexists(f"{folder}/{GRAPH_DRAFTS}"):
        from synapse.store.catch_up import catch_up

        try:
            catch_up(folder, (lambda: None) if wait else None)
        except (OSError, apsw.Error) as error:
            raise StorageError(
                f"cannot write the graph of {root}: {error}",
                remedy="the rest of the index is up to date, and `synapse reindex` tries again",
            ) from error
