"""The copy of the runes and sigils in git's common folder, where `git clean -x` does not reach.

It is a store like any other, and all the work trees of a repository write to it.
"""

import os
import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing

from msgspec.structs import replace

from synapse.memory import schema
from synapse.memory.rows import TRAVELLING, Binding, Deletion, Row, RuneRow, SigilRow
from synapse.memory.tables import AMONG, array, drop, get, put, select, travelling_rows
from synapse.model.errors import StorageError
from synapse.system.git.layout import find_repository
from synapse.system.paths import MEMORY_FILE


def location(root: str) -> str | None:
    """A project in a subfolder of a work tree has a copy of its own."""
    if not (repository := find_repository(root)):
        return None
    inside = os.path.relpath(root, repository.work_tree)
    folder = "" if inside == "." else os.path.join("projects", inside)
    return os.path.join(repository.common, "synapse", folder, MEMORY_FILE)


def existing(root: str) -> str | None:
    """Where the copy is, if there is one."""
    path = location(root)
    return path if path and os.path.isfile(path) else None


def restore(db: sqlite3.Connection, root: str) -> str:
    """Fill an empty store from the copy. Says what was restored, if there is a copy."""
    if not (path := existing(root)):
        return ""
    try:
        with closing(schema.connect(path)) as copy:
            schema.is_current(copy, path)
            scratch = schema.in_memory(copy)
        with closing(scratch), schema.transaction(db):
            rows = travelling_rows(scratch)
            for row in rows:
                put(db, replace(row, settled=False) if isinstance(row, Binding) else row)
    except sqlite3.Error as error:
        raise StorageError(
            f"memory.db is missing, and its copy {path} cannot be read ({error})",
            remedy="move that away to start without runes",
        ) from error
    counts = Counter(map(type, rows))
    return f"{counts[RuneRow]} rune(s) and {counts[SigilRow]} sigil(s) from {path}"


def keep_up(db: sqlite3.Connection, root: str, notify: Callable[[str], None]) -> None:
    """Copy what has not been copied yet. A failure costs a notice, and is made up for next time."""
    (revision,) = db.execute("SELECT max(revision) FROM changes").fetchone()
    if revision is None or not (path := location(root)):
        return
    try:
        try:
            _copy(db, path, os.fsencode(root), revision)
        except sqlite3.DatabaseError as error:
            if not schema.is_damage(error) or schema.first_fault(db):
                raise
            os.replace(path, aside := f"{path}.{time.time_ns()}.damaged")
            _copy(db, path, os.fsencode(root), revision)
            notify(f"the copy of the runes was damaged and is made again; the old one is {aside}")
    except (OSError, sqlite3.Error, StorageError) as error:
        notify(f"cannot keep the copy of the runes in {path} up to date: {error}")


def _copy(db: sqlite3.Connection, path: str, work_tree: bytes, revision: int) -> None:
    if not os.path.exists(path):
        with closing(schema.in_memory()) as empty:
            schema.create(empty, path)
    with closing(schema.connect(path)) as copy:
        if not schema.is_current(copy, path):
            schema.upgrade(copy, path)
        if _copied(copy, work_tree) >= revision:
            return
        with schema.transaction(copy):
            with schema.transaction(db, "DEFERRED"):
                query = "SELECT id, revision FROM changes WHERE revision > ?"
                changes = dict(db.execute(query, (_copied(copy, work_tree),)))
                among = f"WHERE id {AMONG}", array(changes)
                rows = [row for kind in TRAVELLING for row in select(db, kind, *among)]
            for row in rows:
                _keep_newer(copy, row)
            reached = max([revision, *changes.values()])
            copy.execute("REPLACE INTO copied VALUES (?, ?)", (work_tree, reached))


def _copied(copy: sqlite3.Connection, work_tree: bytes) -> int:
    query = "SELECT revision FROM copied WHERE work_tree = ?"
    return next((revision for (revision,) in copy.execute(query, (work_tree,))), 0)


def _keep_newer(copy: sqlite3.Connection, row: Row) -> None:
    """Between work trees, the later edit or deletion of a record wins."""
    rivals = TRAVELLING if isinstance(row, Deletion) else (Deletion, type(row))
    held = [other for kind in rivals if (other := get(copy, kind, row.id))]
    if all(getattr(other, "updated", "") <= getattr(row, "updated", "") for other in held):
        for other in held:
            drop(copy, other)
        put(copy, row)
