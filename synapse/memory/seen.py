"""The project as the last rekey saw it, which is the "before" of the next one."""

import sqlite3
import struct
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import msgpack

from synapse.facts.file import Definition
from synapse.lineage.fingerprint import ID_SCHEME
from synapse.memory.rows import BOUND
from synapse.memory.tables import AMONG, array
from synapse.model.ids import file_of

# The row that says under which id scheme the others were written. No file has this path.
_STAMP_PATH, _STAMP = "", f"scheme {ID_SCHEME}"
# Stored by name, so that `Definition` is free to change.
_KEPT = (
    *("id", "name", "qualified_name", "kind", "parent", "start", "end", "name_start"),
    *("signature", "doc", "content_hash"),
)


class SeenFile(NamedTuple):
    """`errors` counts the places that could not be parsed, and `ids` is from `pack_ids`.

    A file that has gained errors is left out of rekeys; `held_since` says since when.
    """

    path: str
    digest: str = ""
    errors: int = 0
    held_since: int | None = None
    ids: bytes = b""


class Circumstances(NamedTuple):
    """The `Checkout`, the versions that made the graph, and the ends of a shallow clone."""

    checkout: str = ""
    rules: str = ""
    shallow: str = ""


def circumstances(db: sqlite3.Connection) -> Circumstances:
    """Those of the last rekey."""
    stored = dict(db.execute("SELECT name, value FROM seen_circumstances"))
    return Circumstances(*(stored.get(name, "") for name in Circumstances._fields))


def set_circumstances(db: sqlite3.Connection, now: Circumstances) -> None:
    """Replace the `circumstances`."""
    db.executemany("REPLACE INTO seen_circumstances VALUES (?, ?)", now._asdict().items())


def digests(db: sqlite3.Connection) -> dict[str, str] | None:
    """The digest of each file; `None` if the project has not been seen yet."""
    found = dict(db.execute("SELECT path, digest FROM seen_files"))
    return found if found.pop(_STAMP_PATH, None) == _STAMP else None


def begin(db: sqlite3.Connection, files: Iterable[SeenFile]) -> None:
    """Start the record afresh with these files."""
    for table in "seen_files", "seen_sources", "departures", "arrivals":
        db.execute(f"DELETE FROM {table}")
    record(db, [SeenFile(_STAMP_PATH, _STAMP), *files])


def files(db: sqlite3.Connection, paths: Iterable[str]) -> dict[str, SeenFile]:
    """Those of `paths` that were seen."""
    columns = ", ".join(SeenFile._fields)
    rows = db.execute(f"SELECT {columns} FROM seen_files WHERE path {AMONG}", (array(paths),))
    return {file.path: file for file in map(SeenFile._make, rows)}


def record(db: sqlite3.Connection, found: Iterable[SeenFile]) -> None:
    """Note files as seen, in place of what was known of them."""
    db.executemany("REPLACE INTO seen_files VALUES (?, ?, ?, ?, ?)", found)


def forget(db: sqlite3.Connection, paths: Iterable[str]) -> None:
    """Note that files are gone."""
    db.execute(f"DELETE FROM seen_files WHERE path {AMONG}", (array(paths),))


def pack_ids(ids: Iterable[str]) -> bytes:
    """Four bytes for each id: enough to tell whether a file still has the same ones."""
    hashes = sorted(map(id_hash, ids))
    return struct.pack(f"<{len(hashes)}I", *hashes)


def unpack_ids(packed: bytes) -> set[int]:
    """The `id_hash` of each id that was packed."""
    return set(struct.unpack_from(f"<{len(packed) // 4}I", packed))


def id_hash(symbol_id: str) -> int:
    """What stands for an id among the packed ones."""
    return zlib.crc32(symbol_id.encode())


def watched(db: sqlite3.Connection) -> set[str]:
    """The files in which something of the user's is attached."""
    current = f"id_scheme = {ID_SCHEME}"
    queries = [
        f"SELECT symbol_stable_id FROM {kind.table} WHERE status != 'orphaned' AND {current}"
        for kind in BOUND
    ]
    query = " UNION ".join([*queries, f"SELECT symbol_id FROM adopted_heat WHERE {current}"])
    return {file_of(symbol_id) for (symbol_id,) in db.execute(query)}


def kept(db: sqlite3.Connection) -> set[str]:
    """The files whose outline and text are kept."""
    return {path for (path,) in db.execute("SELECT path FROM seen_sources")}


def is_kept(db: sqlite3.Connection, path: str) -> bool:
    """Whether a file is among the `kept` ones."""
    return bool(db.execute("SELECT 1 FROM seen_sources WHERE path = ?", (path,)).fetchone())


def keep(db: sqlite3.Connection, path: str, outline: Sequence[Definition], source: bytes) -> None:
    """Keep a file's outline and text, so that a rekey needs no previous index to know them."""
    columns = {field: [getattr(d, field) for d in outline] for field in _KEPT}
    packed = zlib.compress(msgpack.encode(columns), 1), zlib.compress(source, 1)
    db.execute("REPLACE INTO seen_sources VALUES (?, ?, ?)", (path, *packed))


def discard(db: sqlite3.Connection, paths: Iterable[str]) -> None:
    """Stop keeping these files."""
    db.execute(f"DELETE FROM seen_sources WHERE path {AMONG}", (array(paths),))


def outline(db: sqlite3.Connection, path: str) -> list[Definition] | None:
    """The outline of a file, if it is kept."""
    if (data := _unpacked(db, "outline", path)) is None:
        return None
    columns = msgpack.decode(data)
    rows = zip(*(columns[field] for field in _KEPT), strict=True)
    return [Definition(**dict(zip(_KEPT, row, strict=True))) for row in rows]


def source(db: sqlite3.Connection, path: str) -> bytes:
    """The text of a file; empty unless it is kept."""
    return _unpacked(db, "source", path) or b""


def _unpacked(db: sqlite3.Connection, column: str, path: str) -> bytes | None:
    rows = db.execute(f"SELECT {column} FROM seen_sources WHERE path = ?", (path,)).fetchall()
    try:
        return next((zlib.decompress(packed) for (packed,) in rows), None)
    except (zlib.error, TypeError) as error:
        raise sqlite3.DatabaseError(f"its record of {path} cannot be read") from error
