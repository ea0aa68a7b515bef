"""Finding, searching and deleting runes and sigils, and logging that they were read."""

import re
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec import json

from synapse.memory import schema
from synapse.memory.rows import Binding, Deletion, MemberRow, RuneRow, SigilRow, now
from synapse.memory.tables import AMONG, R, array, drop, get, put, select, trim
from synapse.model.errors import InvalidInputError
from synapse.system.terminal import one_line

SHORTEST_PREFIX = 4
_MOST_LOGGED = 100_000
_MOST_WORDS = 64
_RUNE_ORDER = "ORDER BY symbol_stable_id, created, rowid"


def runes(db: sqlite3.Connection) -> list[RuneRow]:
    """All of them by symbol, oldest first."""
    return select(db, RuneRow, _RUNE_ORDER)


def runes_keyed(db: sqlite3.Connection, ids: Iterable[str]) -> list[RuneRow]:
    """Those that are on these ids, or were when they were orphaned, in the order of `runes`."""
    return select(db, RuneRow, f"WHERE symbol_stable_id {AMONG} {_RUNE_ORDER}", array(ids))


def runes_in_doubt(db: sqlite3.Connection) -> list[RuneRow]:
    """Those that are not known to be current, in the order of `runes`."""
    conditions = "status = 'stale'", "status = 'orphaned'", "NOT settled"
    ids = " UNION ".join(f"SELECT id FROM runes WHERE {condition}" for condition in conditions)
    return select(db, RuneRow, f"WHERE id IN ({ids}) {_RUNE_ORDER}")


def find_rune(db: sqlite3.Connection, spelling: str) -> RuneRow:
    """By its id, or a prefix of it."""
    return _one(_by_id(db, RuneRow, spelling), "rune", spelling)


def search_runes(db: sqlite3.Connection, text: str, limit: int) -> list[RuneRow]:
    """Runes with all the words, best first; then those that hold `text` inside a word.

    The second kind serves scripts without spaces, and parts of identifiers.
    """
    words = " ".join(f'"{word}"*' for word in re.findall(r"[^\W_]+", text)[:_MOST_WORDS])
    ranked = "SELECT id FROM rune_words WHERE rune_words MATCH ? ORDER BY rank, id LIMIT ?"
    hits = db.execute(ranked, (words, limit)).fetchall() if words else []
    inside = "SELECT id FROM runes WHERE instr(lower(text), lower(?)) ORDER BY created, id LIMIT ?"
    hits += db.execute(inside, (text.strip(), limit)).fetchall()
    ids = list(dict.fromkeys(rune_id for (rune_id,) in hits))[:limit]
    return [rune for rune_id in ids if (rune := get(db, RuneRow, rune_id))]


def search_is_in_step(db: sqlite3.Connection) -> bool:
    """Whether the search index holds exactly the runes' texts and tags."""
    searchable = set(db.execute("SELECT id, text, tags FROM rune_words"))
    return searchable == set(db.execute("SELECT id, text, tags FROM runes"))


def tags_by_symbol(db: sqlite3.Connection) -> dict[str, list[str]]:
    """The tags of the runes on each symbol, those of the last changed rune last."""
    query = "SELECT symbol_stable_id, tags FROM runes WHERE tags != '[]' AND status != 'orphaned'"
    found: dict[str, list[str]] = {}
    for symbol_id, tags in db.execute(f"{query} ORDER BY updated"):
        found.setdefault(symbol_id, []).extend(json.decode(tags))
    return found


def sigils(db: sqlite3.Connection) -> list[SigilRow]:
    """All of them by title."""
    return select(db, SigilRow, "ORDER BY title, id")


def sigils_titled(db: sqlite3.Connection, title: str) -> list[SigilRow]:
    """There are several only if they were made in different stores."""
    return select(db, SigilRow, "WHERE title = ?", title)


def find_sigil(db: sqlite3.Connection, spelling: str) -> SigilRow:
    """By its title, its id, or a prefix of that."""
    return _one(sigils_titled(db, spelling) or _by_id(db, SigilRow, spelling), "sigil", spelling)


def members(db: sqlite3.Connection, sigil_id: str) -> list[MemberRow]:
    """Those of one sigil, in the order in which they were added."""
    return select(db, MemberRow, "WHERE sigil = ? ORDER BY place, id", sigil_id)


def with_members(db: sqlite3.Connection, record_id: str) -> list[RuneRow | SigilRow | MemberRow]:
    """The rune that has this id; or the sigil, then its members."""
    found = get(db, RuneRow, record_id) or get(db, SigilRow, record_id)
    return [found, *members(db, record_id)] if found else []


def delete(db: sqlite3.Connection, rows: Iterable[Binding | SigilRow]) -> None:
    """Drop rows, and keep their ids so that no import brings them back."""
    for row in rows:
        drop(db, row)
        put(db, Deletion(id=row.id, updated=max(now(), row.updated)))


def log_reading(db: sqlite3.Connection, read: Sequence[RuneRow], action: str) -> None:
    """A read neither fails nor waits long because it cannot be logged."""
    at = int(time.time())
    entries = [(rune.id, rune.symbol, rune.id_scheme, action, at) for rune in read]
    db.execute("PRAGMA busy_timeout = 250")
    with suppress(sqlite3.OperationalError), schema.transaction(db):
        db.executemany("INSERT INTO access_log VALUES (?, ?, ?, ?, ?)", entries)
        trim(db, "access_log", _MOST_LOGGED)
    db.execute(f"PRAGMA busy_timeout = {schema.WAIT_SECONDS * 1000}")


def _by_id(db: sqlite3.Connection, kind: type[R], spelling: str) -> list[R]:
    if exact := get(db, kind, spelling):
        return [exact]
    if len(spelling) < SHORTEST_PREFIX:
        return []
    return select(db, kind, "WHERE substr(id, 1, ?) = ? ORDER BY id", len(spelling), spelling)


def _one(rows: list[R], noun: str, spelling: str) -> R:
    if not rows:
        remedy = f"`synapse {noun} list` gives all"
        raise InvalidInputError(f"there is no {noun} {spelling!r}", remedy=remedy)
    if len(rows) > 1:
        ids = one_line(", ".join(row.id for row in rows[:20]))
        raise InvalidInputError(f"{spelling!r} names several {noun}s", remedy=f"give one of {ids}")
    return rows[0]
