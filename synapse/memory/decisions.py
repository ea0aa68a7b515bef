"""Decision records as they travel, and what their citations were found to mean."""

import sqlite3
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from synapse.lineage.fingerprint import ID_SCHEME
from synapse.memory.rows import DecisionRow, Deletion, now
from synapse.memory.tables import drop, get, put, select


def imported(db: sqlite3.Connection) -> list[DecisionRow]:
    """Those that came from elsewhere."""
    return select(db, DecisionRow, "WHERE NOT local")


def set_own(db: sqlite3.Connection, rows: Sequence[DecisionRow]) -> None:
    """Replace the copies of the project's own records. One that is the same keeps its time."""
    held = {row.id: row for row in select(db, DecisionRow, "WHERE local")}
    for row in rows:
        before = held.pop(row.id, None)
        if before is None or replace(before, updated=row.updated) != row:
            put(db, replace(row, updated=now()))
        if deletion := get(db, Deletion, row.id):
            drop(db, deletion)
    for row in held.values():
        drop(db, row)


def forget(db: sqlite3.Connection, record: str) -> None:
    """Delete a record, and leave the trace that keeps an import from bringing it back."""
    db.execute("DELETE FROM decisions WHERE id = ?", (record,))
    put(db, Deletion(id=record, updated=now()))


def ties(db: sqlite3.Connection) -> dict[tuple[str, str], str]:
    """For a record and a citation in it, the id that it means; empty if it means none."""
    query = "SELECT decision, citation, symbol_id FROM decision_ties WHERE id_scheme = ?"
    return {(record, cited): symbol for record, cited, symbol in db.execute(query, (ID_SCHEME,))}


def set_ties(db: sqlite3.Connection, found: Mapping[tuple[str, str], str]) -> None:
    """Replace the `ties`."""
    db.execute("DELETE FROM decision_ties")
    rows = [(*key, symbol_id, ID_SCHEME) for key, symbol_id in found.items()]
    db.executemany("INSERT INTO decision_ties VALUES (?, ?, ?, ?)", rows)
