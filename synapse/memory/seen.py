"""The project as the last rekey saw it, which is the "before" of the next one."""

import sqlite3
import struct
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import msgpack

from synapse.facts.file import Definition
from synapse.lineage.fingerprint import ID_SCHEME
from synapse.memory.tables import AMONG, BOUND, array
from synapse.model.ids import file_of

# The row that says under which id scheme the others were written. No file has this path.
_STAMP = "", f"scheme {ID_SCHEME}"
# Stored by name, so that `Definition` is free to change.
_KEPT = (
    *("id", "name", "qualified_name", "kind", "parent", "start", "end", "name_start"),
    *("signature", "doc", "content_hash"),
)


class SeenFile(NamedTuple):
    path: str
    digest: str = ""
    errors: int = 0
    held_since: int | None = None
    ids: bytes = b""


def digests(db: sqlite3.Connection) -> dict[str, str] | None:
    """`None` if the project has not been seen yet."""
    found = dict(db.execute("SELECT path, digest FROM seen_files"))
    return found if found.pop(_STAMP[0], None) == _STAMP[1] else None


def begin(db: sqlite3.Connection, files: Iterable[SeenFile]) -> None:
    for table in "seen_files", "seen_sources", "departures", "arrivals":
        db.execute(f"DELETE FROM {table}")
    record(db, [SeenFile(*_STAMP), *files])


def files(db: sqlite3.Connection, paths: Iterable[str]) -> dict[str, SeenFile]:
    rows = db.execute(f"SELECT * FROM seen_files WHERE path {AMONG}", (array(paths),))
    return {row[0]: SeenFile(*row) for row in rows}


def record(db: sqlite3.Connection, found: Iterable[SeenFile]) -> None:
    db.executemany("REPLACE INTO seen_files VALUES (?, ?, ?, ?, ?)", found)


def forget(db: sqlite3.Connection, paths: Iterable[str]) -> None:
    db.execute(f"DELETE FROM seen_files WHERE path {AMONG}", (array(paths),))


def pack_ids(ids: Iterable[str]) -> bytes:
    hashes = sorted(map(id_hash, ids))
    return struct.pack(f"<{len(hashes)}I", *hashes)


def unpack_ids(packed: bytes) -> set[int]:
    return set(struct.unpack_from(f"<{len(packed) // 4}I", packed))


def id_hash(symbol_id: str) -> int:
    return zlib.crc32(symbol_id.encode())


def watched(db: sqlite3.Connection) -> set[str]:
    """The files in which something of the user's is attached."""
    queries = [f"SELECT symbol_stable_id FROM {t} WHERE status != 'orphaned' AND" for t in BOUND]
    queries.append("SELECT symbol_id FROM adopted_heat WHERE")
    query = " UNION ".join(f"{query} id_scheme = {ID_SCHEME}" for query in queries)
    return {file_of(symbol_id) for (symbol_id,) in db.execute(query)}


def kept(db: sqlite3.Connection) -> set[str]:
    return {path for (path,) in db.execute("SELECT path FROM seen_sources")}


def is_kept(db: sqlite3.Connection, path: str) -> bool:
    return bool(db.execute("SELECT 1 FROM seen_sources WHERE path = ?", (path,)).fetchone())


def keep(db: sqlite3.Connection, path: str, outline: Sequence[Definition], source: bytes) -> None:
    columns = {field: [getattr(d, field) for d in outline] for field in _KEPT}
    packed = zlib.compress(msgpack.encode(columns), 1), zlib.compress(source, 1)
    db.execute("REPLACE INTO seen_sources VALUES (?, ?, ?)", (path, *packed))


def discard(db: sqlite3.Connection, paths: Iterable[str]) -> None:
    db.execute(f"DELETE FROM seen_sources WHERE path {AMONG}", (array(paths),))


def outline(db: sqlite3.Connection, path: str) -> list[Definition] | None:
    if (data := _unpacked(db, "outline", path)) is None:
        return None
    columns = msgpack.decode(data)
    rows = zip(*(columns[field] for field in _KEPT), strict=True)
    return [Definition(**dict(zip(_KEPT, row, strict=True))) for row in rows]


def source(db: sqlite3.Connection, path: str) -> bytes:
    return _unpacked(db, "source", path) or b""


def _unpacked(db: sqlite3.Connection, column: str, path: str) -> bytes | None:
    row = db.execute(f"SELECT {column} FROM seen_sources WHERE path = ?", (path,)).fetchone()
    try:
        return zlib.decompress(row[0]) if row else None
    except (zlib.error, TypeError) as error:
        raise sqlite3.DatabaseError(f"its record of {path} cannot be read") from error
