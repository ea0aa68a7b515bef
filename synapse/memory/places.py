"""Where rows stood when a checkout took their symbols away, so that they can go back there."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from synapse.lineage.fingerprint import Anchor
from synapse.memory import bindings
from synapse.memory.rows import Binding
from synapse.memory.tables import AMONG, array, trim

_MOST_PLACES = 20_000


class Place(NamedTuple):
    """A symbol as it was while a row was on it."""

    seen: Anchor
    doubted: bool


def remember(db: sqlite3.Connection, binding: Binding) -> None:
    """Note where a row stands, unless that is at its anchor, which it knows anyway."""
    if seen := bindings.readable(binding.seen):
        place = binding.id, binding.symbol, seen.fingerprint.code, binding.seen, binding.doubted
        db.execute("INSERT OR IGNORE INTO former_places VALUES (?, ?, ?, ?, ?)", place)
        trim(db, "former_places", _MOST_PLACES)


def of(db: sqlite3.Connection, binding: Binding) -> list[Place]:
    """Those of one row, oldest first."""
    query = "SELECT seen, doubted FROM former_places WHERE id = ? ORDER BY rowid"
    stored = db.execute(query, (binding.id,))
    return [Place(seen, bool(doubt)) for text, doubt in stored if (seen := bindings.readable(text))]


def rows_once_on(db: sqlite3.Connection, ids: Iterable[str]) -> list[Binding]:
    """The rows that have a place under one of these ids."""
    query = f"SELECT DISTINCT id FROM former_places WHERE symbol_id {AMONG}"
    return bindings.with_ids(db, [row_id for (row_id,) in db.execute(query, (array(ids),))])


def forget(db: sqlite3.Connection, row_id: str) -> None:
    """The user has chosen another symbol for a row, so it has nowhere to go back to."""
    db.execute("DELETE FROM former_places WHERE id = ?", (row_id,))
