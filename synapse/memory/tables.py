"""Reading and writing typed rows, and which tables stay behind when those rows travel."""

import sqlite3
from collections.abc import Iterable
from typing import Final, TypeVar

from blake3 import blake3
from msgspec import json
from msgspec.structs import astuple

from synapse.memory.rows import TRAVELLING, Row, RuneRow

R = TypeVar("R", bound=Row)

STAYING: Final = {
    "access_log": "private, and it changes with each read",
    "agent_bookmarks": "what agents did is private",
    "agent_deeds": "what agents did is private",
    "agent_runs": "what agents did is private",
    "agent_symbols": "what agents did is private",
    "agent_told": "what agents did is private",
    "arrivals": "the state of this work tree",
    "changes": "the state of this store's copy",
    "commits": "git has it",
    "copied": "the state of this store's copy",
    "copied_drafts": "the state of this store's copy",
    "decision_ties": "found again from the records",
    "delta_symbols": "git has it",
    "departures": "the state of this work tree",
    "drafts": "their runes and sigils travel",
    "edits": "the state of this store's copy",
    "former_places": "the state of this work tree",
    "handovers": "the state of this store's copy",
    "lineage_steps": "the state of this work tree",
    "placements": "the state of this store's copy",
    "received": "the state of this store's copy",
    "rune_words": "derived from runes",
    "schema_migrations": "each store has its own ledger",
    "seen_circumstances": "the state of this work tree",
    "seen_files": "the state of this work tree",
    "seen_sources": "the state of this work tree",
    "shared_files": "the state of this work tree",
}
# A test of membership in a list of any length, which is given as one parameter by `array`.
AMONG: Final = "IN (SELECT value FROM json_each(?))"

_LIST_COLUMNS = "tags", "hints", "supersedes", "symbols"  # stored as JSON
_TEXTS = json.Decoder(tuple[str, ...])


def select(db: sqlite3.Connection, kind: type[R], condition: str = "", *values: object) -> list[R]:
    """The rows of one table. `condition` is SQL, so only this package may give one."""
    columns = ", ".join(kind.__struct_encode_fields__)
    lists = [name for name in _LIST_COLUMNS if name in kind.__struct_fields__]
    rows = []
    for stored in db.execute(f"SELECT {columns} FROM {kind.table} {condition}", values):
        fields = dict(zip(kind.__struct_fields__, stored, strict=True))
        for name in lists:
            fields[name] = _TEXTS.decode(fields[name])
        rows.append(kind(**fields))
    return rows


def get(db: sqlite3.Connection, kind: type[R], row_id: str) -> R | None:
    """The row of one table that has this id."""
    return next(iter(select(db, kind, "WHERE id = ?", row_id)), None)


def travelling_rows(db: sqlite3.Connection) -> list[Row]:
    """All that the user wrote or deleted, in the order in which it must arrive elsewhere."""
    return [row for kind in TRAVELLING for row in select(db, kind)]


def put(db: sqlite3.Connection, row: Row, *, edited: bool = True) -> None:
    """Insert a row, or replace the one with its id. A rune is searchable at once.

    It is `edited` unless it only repeats what another store has.
    """
    stored = column_values(row)
    names, marks = ", ".join(stored), ", ".join("?" for _ in stored)
    db.execute(f"REPLACE INTO {row.table} ({names}) VALUES ({marks})", tuple(stored.values()))
    if edited:
        db.execute("REPLACE INTO edits SELECT id, revision FROM changes WHERE id = ?", (row.id,))
    if isinstance(row, RuneRow):
        _forget_words(db, row.id)
        words = "INSERT INTO rune_words (rowid, id, text, tags) VALUES (?, ?, ?, ?)"
        db.execute(words, (_word_row(row.id), row.id, row.text, array(row.tags)))


def drop(db: sqlite3.Connection, row: Row) -> None:
    """Take a row out and leave no trace of it."""
    if isinstance(row, RuneRow):
        _forget_words(db, row.id)
    db.execute(f"DELETE FROM {row.table} WHERE id = ?", (row.id,))


def column_values(row: Row) -> dict[str, object]:
    """A row as SQLite holds it."""
    values = zip(row.__struct_encode_fields__, astuple(row), strict=True)
    return {name: array(value) if name in _LIST_COLUMNS else value for name, value in values}


def array(items: Iterable[object]) -> str:
    """A parameter for `AMONG`, or the value of a column that holds a list."""
    return json.encode(list(items)).decode()


def trim(db: sqlite3.Connection, table: str, most: int) -> None:
    """Keep only the rows that were inserted last."""
    db.execute(f"DELETE FROM {table} WHERE rowid <= (SELECT max(rowid) FROM {table}) - ?", (most,))


def unknown_tables(db: sqlite3.Connection) -> list[str]:
    """Those that neither travel nor are listed as staying."""
    shadows = [f"rune_words_{part}" for part in ("config", "content", "data", "docsize", "idx")]
    known = {*(kind.table for kind in TRAVELLING), *STAYING, *shadows}
    names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name")
    return [name for (name,) in names if name not in known and not name.startswith("sqlite_")]


def _forget_words(db: sqlite3.Connection, rune_id: str) -> None:
    db.execute("DELETE FROM rune_words WHERE rowid = ?", (_word_row(rune_id),))


def _word_row(rune_id: str) -> int:
    """Taken from the id, because a VACUUM may renumber the rows of `runes`."""
    return int.from_bytes(blake3(rune_id.encode()).digest(8), signed=True)
