"""Connections to the SQLite parts of a generation, which are written once and then only read.

They go through APSW, since Python's own module cannot hand SQLite a file such as `Pages`.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import apsw

from synapse.store.layers import PAGE_BYTES, FileSystem, Pages, Stack
from synapse.system.files import OPENING_PREVENTS_DELETING
from synapse.system.paths import immutable_uri

_ROWS_AT_ONCE = 32
_READ = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI


def open_published(stack: Stack) -> apsw.Connection:
    """The files never change, so the connection takes no lock, and outlives their names."""
    whole, *layers = stack
    system = FileSystem(Pages(stack)) if layers or OPENING_PREVENTS_DELETING else None
    connection = apsw.Connection(immutable_uri(whole), _READ, system.name if system else None)
    connection.execute("PRAGMA trusted_schema = OFF")
    return connection


def open_draft(path: str, pages: Pages | None = None) -> apsw.Connection:
    """To write the file at `path`, or else `pages` in its place.

    A draft is thrown away on any error, so it needs no journal.
    """
    system = FileSystem(pages) if pages else None
    connection = apsw.Connection(path, vfs=system.name if system else None)
    connection.execute(
        f"PRAGMA page_size = {PAGE_BYTES}; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
        " PRAGMA cache_size = -64000; PRAGMA trusted_schema = OFF;"
    ).fetchall()
    return connection


def put_rows(connection: apsw.Connection, table: str, rows: Sequence[Sequence[Any]]) -> None:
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
