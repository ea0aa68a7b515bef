"""Records leaving a store, and the one set of rules by which they enter another."""

import sqlite3
from collections import Counter
from collections.abc import Iterable
from contextlib import closing

from synapse.memory import bindings, schema
from synapse.memory.lines import read_lines, write_lines
from synapse.memory.rows import TRAVELLING, Binding, Deletion, MemberRow, Row, SigilRow
from synapse.memory.tables import get, put, travelling_rows, unknown_tables
from synapse.model.errors import InvalidInputError
from synapse.model.notes import Conflict, TableCounts, Transfer

# What the user wrote. Bindings and times may differ between two stores that agree.
_CONTENT = ("text", "tags", "title", "sigil", "anchor_id", "anchor", "score")


def export(db: sqlite3.Connection) -> list[str]:
    """The lines of an export, without their ends."""
    with schema.transaction(db, "DEFERRED"):
        return write_lines(travelling_rows(db))


def read_export(path: str) -> list[Row]:
    """The rows in a file of such lines."""
    try:
        with open(path, "rb") as file:
            data = file.read()
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"cannot read {path}: {error}") from error
    if data.startswith(b"SQLite format 3\0"):
        cause = f"{path} is a database, not an export"
        raise InvalidInputError(cause, remedy="`memory merge` takes those")
    return read_lines(data, path)


def read_store(path: str) -> list[Row]:
    """The rows of another store, checked as an export's are. The file is never written."""
    try:
        with closing(schema.connect(path, writable=False)) as other:
            if not schema.is_ours(other):
                raise InvalidInputError(
                    f"{path} is no store of Synapse",
                    remedy="`memory adopt` takes another program's",
                )
            schema.is_current(other, path)
            scratch = schema.in_memory(other)
        with closing(scratch):
            if unknown := unknown_tables(scratch):
                raise InvalidInputError(
                    f"{path} has tables that this release does not know and would leave behind:"
                    f" {', '.join(unknown)}",
                    remedy="nothing was merged",
                )
            return read_lines("\n".join(export(scratch)).encode(), f"the export of {path}")
    except (sqlite3.Error, UnicodeError) as error:
        raise InvalidInputError(
            f"cannot merge {path}: {error}", remedy="nothing was merged"
        ) from error


def receive(db: sqlite3.Connection, rows: Iterable[Row]) -> Transfer:
    """The row that is already here wins, and what was deleted here stays deleted."""
    outcomes = {kind.table: Counter[str]() for kind in TRAVELLING}
    conflicts = []
    with schema.transaction(db):
        for row in sorted(rows, key=lambda row: TRAVELLING.index(type(row))):
            if differing := _differences(db, row):
                conflicts.append(Conflict(row.table, row.id, differing))
            outcomes[row.table]["conflicting" if differing else _admit(db, row)] += 1
    tables = {table: TableCounts(**counts) for table, counts in outcomes.items()}
    return Transfer(tables, tuple(conflicts))


def _differences(db: sqlite3.Connection, row: Row) -> tuple[str, ...]:
    """What an incoming row says otherwise than the one that is here."""
    if isinstance(row, Deletion):
        alive = any(get(db, kind, row.id) for kind in TRAVELLING if kind is not Deletion)
        return ("deleted",) if alive else ()
    if not (held := get(db, type(row), row.id)):
        return ()
    # A row that comes without an anchor has been given one here, which is no difference.
    given = [name for name in _CONTENT if getattr(row, name, None) is not None]
    if isinstance(row, Binding) and isinstance(held, Binding):
        theirs, ours = bindings.confirmed(row), bindings.confirmed(held)
        if theirs and ours and bindings.same_anchor(theirs, ours):
            given.remove("anchor")
    return tuple(name for name in given if getattr(row, name) != getattr(held, name))


def _admit(db: sqlite3.Connection, row: Row) -> str:
    """Store a row if it is new, and name the field of `TableCounts` that counts it."""
    if get(db, type(row), row.id):
        return "present"
    if get(db, Deletion, row.id) or (isinstance(row, MemberRow) and get(db, Deletion, row.sigil)):
        return "deleted"
    if isinstance(row, MemberRow) and not get(db, SigilRow, row.sigil):
        raise InvalidInputError(
            f"the member {row.id} belongs to a sigil {row.sigil} that is neither here nor among"
            " the records",
            remedy="nothing was imported",
        )
    put(db, row)
    return "added"
