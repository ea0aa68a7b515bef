"""The record of which id became which in the work tree, and of the symbols that went."""

import sqlite3
import time
from collections.abc import Collection, Iterable, Mapping

from msgspec import json

from synapse.lineage.fingerprint import ID_SCHEME, Anchor, Fingerprint, encode_anchor
from synapse.memory import bindings
from synapse.memory.tables import AMONG, array, trim
from synapse.model.notes import Step

_MOST_STEPS = 100_000
_MOST_DEPARTURES = 1000
# Tables that only need their keys changed, with what a key becomes when its symbol is gone.
_FOLLOWERS = (
    ("delta_symbols", "symbol_id", "NULL"),
    ("adopted_heat", "symbol_id", "''"),
    ("access_log", "symbol_stable_id", "''"),
)
# In these a symbol that went keeps its id, unless another takes it: a checkout may bring it back.
_LASTING_FOLLOWERS = "agent_symbols", "decision_ties"


def record(db: sqlite3.Connection, moves: Mapping[str, str], gone: Collection[str]) -> None:
    """Note steps that were taken at once. A symbol that is `gone` ends the trail that led to it."""
    trails = f"SELECT DISTINCT new_id, NULL FROM lineage_steps WHERE new_id {AMONG}"
    ends = db.execute(trails, (array(gone),)).fetchall()
    (last,) = db.execute("SELECT batch FROM lineage_steps ORDER BY rowid DESC").fetchone() or (0,)
    batch, now = last + 1, int(time.time())
    rows = [(batch, old, new, ID_SCHEME, now) for old, new in (*moves.items(), *ends)]
    db.executemany("INSERT INTO lineage_steps VALUES (?, ?, ?, ?, ?)", rows)
    trim(db, "lineage_steps", _MOST_STEPS)


def rekey_followers(db: sqlite3.Connection, moves: Mapping[str, str | None]) -> None:
    """Move heat and the logs to new ids: in one statement a table, so that ids can swap."""
    taken = set(moves.values())
    lasting = {old: new or "" for old, new in moves.items() if new or old in taken}
    for table in _LASTING_FOLLOWERS:
        _rekey(db, table, "symbol_id", "''", lasting)
    for table, column, nothing in _FOLLOWERS:
        _rekey(db, table, column, nothing, moves)


def successor(db: sqlite3.Connection, former_id: str) -> str | None:
    """The id that the last holder of `former_id` has now."""
    query = "SELECT new_id, batch FROM lineage_steps WHERE old_id = ? AND batch > ? ORDER BY batch"
    step = db.execute(f"{query} DESC", (former_id, 0)).fetchone()
    if not step:  # a rune remembers where it was written, even in a store that was restored
        places = {b.symbol for b in bindings.anchored_on(db, [former_id]) if not b.is_orphaned}
        return places.pop() if len(places) == 1 else None
    found: str | None = None
    while step:
        found, batch = step
        step = found and db.execute(query, (found, batch)).fetchone()
    return found


def leading_to(db: sqlite3.Connection, symbol_id: str) -> list[Step]:
    """How a symbol came by its id, the last step first."""
    query = (
        "SELECT old_id, new_id, time, batch FROM lineage_steps"
        " WHERE (new_id = ?1 OR old_id = ?1) AND batch < ?2 ORDER BY batch DESC, new_id IS ?1 DESC"
    )
    trail, batch = [], 2**62
    while row := db.execute(query, (symbol_id, batch)).fetchone():
        old_id, new_id, taken_at, batch = row
        if new_id != symbol_id:  # an earlier holder of the id gave it up
            break
        trail.append(Step(old_id, new_id, taken_at))
        symbol_id = old_id
    return trail


def depart(db: sqlite3.Connection, gone: list[Fingerprint]) -> None:
    """Note symbols that went. Each replaces its earlier twins, since the last cut gets pasted."""
    gone = gone[:_MOST_DEPARTURES]
    latest = {(f.name, f.code, f.members) for f in gone}
    earlier = departed(db, {f.name for f in gone})
    twins = [(f.id,) for f in earlier if (f.name, f.code, f.members) in latest]
    db.executemany("DELETE FROM departures WHERE id = ?", twins)
    rows = [(f.id, f.name, encode_anchor(Anchor(f))) for f in gone]
    db.executemany("REPLACE INTO departures VALUES (?, ?, ?)", rows)
    trim(db, "departures", _MOST_DEPARTURES)


def departed(db: sqlite3.Connection, names: Iterable[str]) -> list[Fingerprint]:
    """The symbols with these names that went lately."""
    rows = db.execute(f"SELECT seen FROM departures WHERE name {AMONG}", (array(names),))
    return [anchor.fingerprint for (seen,) in rows if (anchor := bindings.readable(seen))]


def come_back(db: sqlite3.Connection, ids: Iterable[str]) -> None:
    """Departed symbols were found again, so their trails go on."""
    found = (array(ids),)
    db.execute(f"DELETE FROM departures WHERE id {AMONG}", found)
    last = f"SELECT max(rowid) FROM lineage_steps WHERE old_id {AMONG} GROUP BY old_id"
    db.execute(f"DELETE FROM lineage_steps WHERE new_id IS NULL AND rowid IN ({last})", found)


def arrivals(db: sqlite3.Connection) -> set[str]:
    """The symbols that came while a file was held, and may turn out to have come from there."""
    return {symbol_id for (symbol_id,) in db.execute("SELECT id FROM arrivals")}


def set_arrivals(db: sqlite3.Connection, ids: Iterable[str]) -> None:
    """Replace the `arrivals`."""
    db.execute("DELETE FROM arrivals")
    db.execute("INSERT INTO arrivals SELECT DISTINCT value FROM json_each(?)", (array(ids),))


def _rekey(
    db: sqlite3.Connection, table: str, column: str, nothing: str, moves: Mapping[str, str | None]
) -> None:
    db.execute(
        f"UPDATE {table} SET {column} = coalesce(move.value, {nothing})"
        f" FROM json_each(?) AS move WHERE {column} = move.key AND id_scheme = ?",
        (json.encode(moves).decode(), ID_SCHEME),
    )
