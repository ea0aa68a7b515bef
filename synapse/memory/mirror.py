"""The copy of the runes and sigils in git's common folder, where `git clean -x` does not reach.

It is a store like any other, and all the work trees of a repository write to it.
"""

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing

from synapse.memory import schema
from synapse.memory.tables import AMONG, BOUND, TRAVELLING, array, drop, put, select
from synapse.model.errors import StorageError
from synapse.system.git.layout import find_repository


def location(root: str) -> str | None:
    """A project in a subfolder of a work tree has a copy of its own."""
    if not (repository := find_repository(root)):
        return None
    inside = os.path.relpath(root, repository.work_tree)
    folder = "" if inside == "." else os.path.join("projects", inside)
    return os.path.join(repository.common, "synapse", folder, "memory.db")


def existing(root: str) -> str | None:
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
            rows = {table: select(scratch, table) for table in TRAVELLING}
            for table, found in rows.items():
                for row in found:
                    put(db, table, row | {"settled": 0} if table in BOUND else row)
    except sqlite3.Error as error:
        raise StorageError(
            f"memory.db is missing, and its copy {path} cannot be read ({error});"
            " move that away to start without runes"
        ) from error
    return f"{len(rows['runes'])} rune(s) and {len(rows['sigils'])} sigil(s) from {path}"


def keep_up(db: sqlite3.Connection, root: str, notify: Callable[[str], None]) -> None:
    """Copy what has not been copied yet. A failure costs a notice, and is made up for next time."""
    (revision,) = db.execute("SELECT max(revision) FROM changes").fetchone()
    if revision is None or not (path := location(root)):
        return
    try:
        try:
            _copy(db, path, os.fsencode(root), revision)
        except sqlite3.DatabaseError as error:
            if not schema.is_damage(error) or db.execute("PRAGMA quick_check").fetchone() != (
                "ok",
            ):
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
                changes = select(db, "changes", "WHERE revision > ?", _copied(copy, work_tree))
                ids = array(change["id"] for change in changes)
                rows = [(t, r) for t in TRAVELLING for r in select(db, t, f"WHERE id {AMONG}", ids)]
            for table, row in rows:
                _keep_newer(copy, table, row)
            reached = max([revision, *(change["revision"] for change in changes)])
            copy.execute("REPLACE INTO copied VALUES (?, ?)", (work_tree, reached))


def _copied(copy: sqlite3.Connection, work_tree: bytes) -> int:
    rows = select(copy, "copied", "WHERE work_tree = ?", work_tree)
    return int(rows[0]["revision"]) if rows else 0


def _keep_newer(copy: sqlite3.Connection, table: str, row: dict[str, str]) -> None:
    """Between work trees, the later edit or deletion of a record wins."""
    rivals = TRAVELLING if table == "deletions" else ("deletions", table)
    held = [(t, r) for t in rivals for r in select(copy, t, "WHERE id = ?", row["id"])]
    if all(other.get("updated", "") <= row.get("updated", "") for _, other in held):
        for holder, _ in held:
            drop(copy, holder, row["id"])
        put(copy, table, row)
