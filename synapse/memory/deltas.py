"""The tables of `memory.db` that heat comes from."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress

from msgspec import ValidationError, convert
from msgspec.structs import astuple

from synapse.lineage.fingerprint import ID_SCHEME
from synapse.memory.tables import AMONG, array
from synapse.model.history import Adopted, Reading

_CHANGE = "parent, id_before, id_after, content_hash, edited, time, weight, symbol_id"
_MOST_SPARE = 5000


def readings(db: sqlite3.Connection) -> dict[str, Reading]:
    """Every commit that was read, on whichever branch. One that makes no sense is left out."""
    query = f"SELECT commit_id, {_CHANGE} FROM delta_symbols WHERE id_scheme = ? ORDER BY commit_id"
    changes: dict[str, list[object]] = {}
    for commit, *change in db.execute(query, (ID_SCHEME,)):
        changes.setdefault(commit, []).append(change)
    found = {}
    for commit, parents, *about in db.execute(
        "SELECT id, parents, time, author, subject, reader FROM commits ORDER BY time DESC"
    ):
        with suppress(ValidationError):
            fields = commit, str(parents).split(), *about, changes.get(commit, ())
            found[commit] = convert(fields, Reading, strict=False)
    return found


def save(db: sqlite3.Connection, reading: Reading) -> None:
    """Store a reading, in place of any earlier one of that commit."""
    db.execute("DELETE FROM delta_symbols WHERE commit_id = ?", (reading.id,))
    about = reading.time, reading.author, reading.subject, reading.reader
    db.execute(
        "REPLACE INTO commits (id, parents, time, author, subject, reader)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        (reading.id, " ".join(reading.parents), *about),
    )
    db.executemany(
        f"INSERT INTO delta_symbols (commit_id, id_scheme, {_CHANGE}) VALUES (?{', ?' * 9})",
        ((reading.id, ID_SCHEME, *astuple(change)) for change in reading.changes),
    )


def set_aside(db: sqlite3.Connection, but: Iterable[str]) -> None:
    """Let other commits count for nothing. The newest are kept, for when their branch is back."""
    current = array(but)
    db.execute(
        "DELETE FROM commits WHERE id IN (SELECT id FROM commits"
        f" WHERE id NOT {AMONG} ORDER BY time DESC LIMIT -1 OFFSET {_MOST_SPARE})",
        (current,),
    )
    db.execute("DELETE FROM delta_symbols WHERE commit_id NOT IN (SELECT id FROM commits)")
    db.execute(
        f"UPDATE delta_symbols SET symbol_id = NULL WHERE commit_id NOT {AMONG}"
        " AND symbol_id NOT NULL",
        (current,),
    )


def edits_of(db: sqlite3.Connection, ids: Iterable[str]) -> list[tuple[str, str, float, int]]:
    """The symbol, commit, weight and time of each edit to these symbols."""
    return db.execute(
        "SELECT symbol_id, commit_id, total(weight), CAST(time AS INTEGER) FROM delta_symbols"
        f" WHERE symbol_id {AMONG} AND edited AND id_scheme = ? GROUP BY symbol_id, commit_id",
        (array(ids), ID_SCHEME),
    ).fetchall()


def adopted(db: sqlite3.Connection, ids: Iterable[str] | None = None) -> list[Adopted]:
    """The heat that came from other programs, of all symbols or of these."""
    query = (
        "SELECT CAST(symbol_id AS TEXT), CAST(score AS REAL), CAST(time AS INTEGER)"
        f" FROM adopted_heat WHERE id_scheme = {ID_SCHEME}"
    )
    rows = (
        db.execute(query)
        if ids is None
        else db.execute(f"{query} AND symbol_id {AMONG}", (array(ids),))
    )
    return [Adopted(*row) for row in rows]


def successor(db: sqlite3.Connection, former_id: str) -> str | None:
    """What the symbol is now that last gave up this id in a commit."""
    query = "SELECT symbol_id FROM delta_symbols WHERE id_before = ? AND symbol_id NOT NULL"
    rows = db.execute(f"{query} ORDER BY time DESC LIMIT 1", (former_id,))
    return next((symbol_id for (symbol_id,) in rows), None)
