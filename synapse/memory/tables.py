"""Which tables leave the project's store, and the rows of those that do."""

import sqlite3
from collections.abc import Iterable
from typing import Any, Final

from blake3 import blake3
from msgspec import json

Row = dict[str, Any]

BOUND: Final = ("runes", "sigil_members")
# In the order of arrival: a deletion before what it bars, a sigil before its members.
TRAVELLING: Final = ("deletions", "runes", "sigils", "sigil_members", "adopted_heat")
STAYING: Final = {
    "access_log": "private, and it changes with each read",
    "arrivals": "the state of this work tree",
    "changes": "the state of this store's copy",
    "commits": "git has it",
    "copied": "the state of this store's copy",
    "delta_symbols": "git has it",
    "departures": "the state of this work tree",
    "lineage_steps": "the state of this work tree",
    "rune_words": "derived from runes",
    "schema_migrations": "each store has its own ledger",
    "seen_files": "the state of this work tree",
    "seen_sources": "the state of this work tree",
}
AMONG: Final = "IN (SELECT value FROM json_each(?))"


def unknown_tables(db: sqlite3.Connection) -> list[str]:
    """Those that neither travel nor are opted out."""
    shadows = [f"rune_words_{part}" for part in ("config", "content", "data", "docsize", "idx")]
    known = {*TRAVELLING, *STAYING, *shadows}
    names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name")
    return [name for (name,) in names if name not in known and not name.startswith("sqlite_")]


def select(db: sqlite3.Connection, table: str, condition: str = "", *values: object) -> list[Row]:
    cursor = db.execute(f"SELECT * FROM {table} {condition}", values)
    columns = [column[0] for column in cursor.description]
    return [dict(zip(columns, row, strict=True)) for row in cursor]


def put(db: sqlite3.Connection, table: str, row: Row) -> None:
    """Insert a row, or replace the one with its id. A rune is searchable at once."""
    _unsearchable(db, table, row["id"])
    marks = ", ".join("?" * len(row))
    db.execute(f"REPLACE INTO {table} ({', '.join(row)}) VALUES ({marks})", tuple(row.values()))
    if table == "runes":
        words = "INSERT INTO rune_words (rowid, id, text, tags) VALUES (?, ?, ?, ?)"
        db.execute(words, (_word_row(row["id"]), row["id"], row["text"], row["tags"]))


def drop(db: sqlite3.Connection, table: str, record_id: str) -> None:
    _unsearchable(db, table, record_id)
    db.execute(f"DELETE FROM {table} WHERE id = ?", (record_id,))


def array(items: Iterable[object]) -> str:
    """A parameter for `AMONG`, or the value of a column that holds a list."""
    return json.encode(list(items)).decode()


def _unsearchable(db: sqlite3.Connection, table: str, record_id: str) -> None:
    if table == "runes":
        db.execute("DELETE FROM rune_words WHERE rowid = ?", (_word_row(record_id),))


def _word_row(rune_id: str) -> int:
    """Taken from the id, because a VACUUM may renumber the rows of `runes`."""
    return int.from_bytes(blake3(rune_id.encode()).digest(8), signed=True)
