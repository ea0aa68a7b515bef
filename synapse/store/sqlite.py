"""Connections to the SQLite files of a generation, which are written once and then only read."""

import os
import sqlite3
from collections.abc import Sequence
from itertools import chain

_ROWS_AT_ONCE = 32


def open_published(path: str) -> sqlite3.Connection:
    """The file never changes, so the connection takes no lock, and outlives the file's name."""
    escaped = path.replace("%", "%25").replace("?", "%3F").replace("#", "%23")
    uri = "file:" + ("/" if os.name == "nt" else "") + escaped.replace(os.sep, "/")
    connection = sqlite3.connect(f"{uri}?mode=ro&immutable=1", uri=True, check_same_thread=False)
    connection.execute("PRAGMA trusted_schema = OFF")
    return connection


def open_draft(path: str) -> sqlite3.Connection:
    """A draft is thrown away on any error, so it needs no journal."""
    connection = sqlite3.connect(path, check_same_thread=False)
    connection.executescript(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -64000;"
        "PRAGMA trusted_schema = OFF; PRAGMA secure_delete = OFF;"
    )
    return connection


def put_rows(connection: sqlite3.Connection, table: str, rows: Sequence[Sequence[object]]) -> None:
    """Insert or replace. A statement releases the GIL, which is slow, so each takes many rows."""
    if not rows:
        return
    insert, row = f"INSERT OR REPLACE INTO {table} VALUES ", f"({','.join('?' * len(rows[0]))})"
    in_batches = len(rows) - len(rows) % _ROWS_AT_ONCE
    batches = [
        list(chain.from_iterable(rows[start : start + _ROWS_AT_ONCE]))
        for start in range(0, in_batches, _ROWS_AT_ONCE)
    ]
    connection.executemany(insert + ",".join([row] * _ROWS_AT_ONCE), batches)
    connection.executemany(insert + row, rows[in_batches:])


def reclaim(connection: sqlite3.Connection) -> None:
    """Commit, and shrink the file if deletions have left a fifth of it empty."""
    connection.commit()
    (free,) = connection.execute("PRAGMA freelist_count").fetchone()
    (pages,) = connection.execute("PRAGMA page_count").fetchone()
    if free > 64 and free * 5 > pages:
        connection.execute("VACUUM")
