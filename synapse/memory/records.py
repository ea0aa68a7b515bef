"""Finding, searching and deleting runes and sigils, and logging that they were read."""

import re
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from synapse.memory import schema
from synapse.memory.bindings import now
from synapse.memory.steps import trim
from synapse.memory.tables import Row, drop, put, select
from synapse.model.errors import InvalidInputError
from synapse.system.terminal import one_line

_SHORTEST_PREFIX = 4
_MOST_LOGGED = 100_000
_MOST_WORDS = 64


def find_rune(db: sqlite3.Connection, spelling: str) -> Row:
    """By its id, or a prefix of it."""
    return _one(_by_id(db, "runes", spelling), "rune", spelling)


def find_sigil(db: sqlite3.Connection, spelling: str) -> Row:
    """By its title, its id, or a prefix of that."""
    titled = select(db, "sigils", "WHERE title = ?", spelling)
    return _one(titled or _by_id(db, "sigils", spelling), "sigil", spelling)


def search_runes(db: sqlite3.Connection, text: str, limit: int) -> list[Row]:
    """Runes with all the words, best first; then those that hold `text` inside a word.

    The second kind serves scripts without spaces, and parts of identifiers.
    """
    words = " ".join(f'"{word}"*' for word in re.findall(r"[^\W_]+", text)[:_MOST_WORDS])
    ranked = "SELECT id FROM rune_words WHERE rune_words MATCH ? ORDER BY rank, id LIMIT ?"
    ids = db.execute(ranked, (words, limit)).fetchall() if words else []
    inside = "SELECT id FROM runes WHERE instr(lower(text), lower(?)) ORDER BY created, id LIMIT ?"
    ids += db.execute(inside, (text.strip(), limit)).fetchall()
    found = list(dict.fromkeys(ids))[:limit]
    return [row for rune_id in found for row in select(db, "runes", "WHERE id = ?", *rune_id)]


def delete(db: sqlite3.Connection, table: str, rows: Iterable[Row]) -> None:
    for row in rows:
        drop(db, table, row["id"])
        put(db, "deletions", {"id": row["id"], "updated": max(now(), row["updated"])})


def log_reading(db: sqlite3.Connection, runes: Sequence[Row], action: str) -> None:
    """A read neither fails nor waits long because it cannot be logged."""
    at = int(time.time())
    rows = [(r["id"], r["symbol_stable_id"], r["id_scheme"], action, at) for r in runes]
    db.execute("PRAGMA busy_timeout = 250")
    with suppress(sqlite3.OperationalError), schema.transaction(db):
        db.executemany("INSERT INTO access_log VALUES (?, ?, ?, ?, ?)", rows)
        trim(db, "access_log", _MOST_LOGGED)
    db.execute(f"PRAGMA busy_timeout = {schema.WAIT_SECONDS * 1000}")


def _by_id(db: sqlite3.Connection, table: str, spelling: str) -> list[Row]:
    exact = select(db, table, "WHERE id = ?", spelling)
    if exact or len(spelling) < _SHORTEST_PREFIX:
        return exact
    return select(db, table, "WHERE substr(id, 1, ?) = ? ORDER BY id", len(spelling), spelling)


def _one(rows: list[Row], noun: str, spelling: str) -> Row:
    if not rows:
        raise InvalidInputError(f"there is no {noun} {spelling!r}; `synapse {noun} list` gives all")
    if len(rows) > 1:
        ids = one_line(", ".join(row["id"] for row in rows[:20]))
        raise InvalidInputError(f"{spelling!r} names several {noun}s; give one of {ids}")
    return rows[0]
