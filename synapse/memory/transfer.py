"""Records leaving a store, and the one set of rules by which they enter another."""

import sqlite3
from collections import Counter
from collections.abc import Mapping
from contextlib import closing

from synapse.memory import schema
from synapse.memory.lines import read_lines, write_lines
from synapse.memory.tables import TRAVELLING, Row, put, select, unknown_tables
from synapse.model.errors import InvalidInputError
from synapse.model.notes import Conflict, TableCounts, Transfer

# What the user wrote. Bindings and times may differ between two stores that agree.
_CONTENT = ("text", "tags", "title", "sigil", "anchor_id", "anchor", "score")


def export(db: sqlite3.Connection) -> list[str]:
    with schema.transaction(db, "DEFERRED"):
        return write_lines({table: select(db, table) for table in TRAVELLING})


def read_export(path: str) -> dict[str, list[Row]]:
    try:
        with open(path, "rb") as file:
            data = file.read()
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"cannot read {path}: {error}") from error
    if data.startswith(b"SQLite format 3\0"):
        raise InvalidInputError(f"{path} is a database, not an export; `memory merge` takes those")
    return read_lines(data, path)


def read_store(path: str) -> dict[str, list[Row]]:
    """The rows of another store, checked as an export's are. The file is never written."""
    try:
        with closing(schema.connect(path, writable=False)) as other:
            if not schema.is_ours(other):
                raise InvalidInputError(
                    f"{path} is no store of Synapse; `memory adopt` takes another program's"
                )
            schema.is_current(other, path)
            scratch = schema.in_memory(other)
        with closing(scratch):
            if unknown := unknown_tables(scratch):
                raise InvalidInputError(
                    f"{path} has tables that this release does not know and would leave behind:"
                    f" {', '.join(unknown)}; nothing was merged"
                )
            return read_lines("\n".join(export(scratch)).encode(), f"the export of {path}")
    except (sqlite3.Error, UnicodeError) as error:
        raise InvalidInputError(f"cannot merge {path}: {error}; nothing was merged") from error


def receive(db: sqlite3.Connection, rows: Mapping[str, list[Row]]) -> Transfer:
    """The row that is already here wins, and what was deleted here stays deleted."""
    tables, conflicts = {}, []
    with schema.transaction(db):
        for table in TRAVELLING:
            counts: Counter[str] = Counter()
            for row in rows.get(table, ()):
                if differing := _differences(db, table, row):
                    conflicts.append(Conflict(table, row["id"], differing))
                counts["conflicting" if differing else _admit(db, table, row)] += 1
            tables[table] = TableCounts(**counts)
    return Transfer(tables, tuple(conflicts))


def _differences(db: sqlite3.Connection, table: str, row: Row) -> tuple[str, ...]:
    if table == "deletions":
        alive = any(_held(db, other, row["id"]) for other in TRAVELLING if other != table)
        return ("deleted",) * alive
    held = _held(db, table, row["id"])
    # A row that comes without an anchor has been given one here, which is no difference.
    return tuple(c for c in _CONTENT if held and row.get(c) is not None and row[c] != held[c])


def _admit(db: sqlite3.Connection, table: str, row: Row) -> str:
    if _held(db, table, row["id"]):
        return "present"
    if any(_held(db, "deletions", record) for record in (row["id"], row.get("sigil", ""))):
        return "deleted"
    if "sigil" in row and not _held(db, "sigils", row["sigil"]):
        raise InvalidInputError(
            f"the member {row['id']} belongs to a sigil {row['sigil']} that is neither here nor"
            " among the records; nothing was imported"
        )
    put(db, table, row)
    return "added"


def _held(db: sqlite3.Connection, table: str, record_id: str) -> Row | None:
    return next(iter(select(db, table, "WHERE id = ?", record_id)), None)
