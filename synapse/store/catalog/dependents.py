"""What each file's resolution looked up, and from that the files that a change concerns."""

from collections.abc import Container, Iterable

from apsw import Connection
from blake3 import blake3

from synapse.facts import lookups
from synapse.facts.file import Resolution
from synapse.store.catalog.reader import Catalog

_GROUP_FILES = 32
_MOST_ADDED = 200  # keys


def record(db: Connection, file: int, resolution: Resolution, *, first: bool) -> None:
    """Keep the lookups of a numbered file, in place of earlier ones unless these are the first."""
    db.execute("INSERT OR REPLACE INTO lookups VALUES (?, ?)", (file, resolution.lookups))
    bundles = {_number(bundle): bundle for bundle in resolution.bundles}
    if not first:
        _drop_bundles(db, file, keep=bundles.keys())
    for number, bundle in bundles.items():
        db.execute("INSERT OR IGNORE INTO bundles VALUES (?, ?)", (number, bundle))
        db.execute("INSERT OR IGNORE INTO bundle_users VALUES (?, ?)", (number, file))


def extend_group(db: Connection, file: int, packed: bytes) -> bool:
    """Add what a file now looks up to its group, unless that is much: then it needs `regroup`.

    What the file no longer looks up stays until then, and costs at most a needless look.
    """
    first = file - file % _GROUP_FILES
    group = db.execute("SELECT data FROM lookup_groups WHERE first = ?", (first,)).get
    before = db.execute("SELECT data FROM lookups WHERE file = ?", (file,)).get
    if group is None or before is None:
        return False
    added = lookups.difference(packed, before)
    if len(added) > _MOST_ADDED:
        return False
    if added:
        row = lookups.extended(group, added), first
        db.execute("UPDATE lookup_groups SET data = ? WHERE first = ?", row)
    return True


def regroup(db: Connection, files: Iterable[int]) -> None:
    """Make the groups of these files anew, after their lookups were recorded."""
    query = "SELECT data FROM lookups WHERE file >= ? AND file < ?"
    for first in sorted({file - file % _GROUP_FILES for file in files}):
        members = [data for (data,) in db.execute(query, (first, first + _GROUP_FILES))]
        group = first, lookups.union(members)
        db.execute("INSERT OR REPLACE INTO lookup_groups VALUES (?, ?)", group)


def forget(db: Connection, file: int) -> None:
    """Drop the lookups of a file that is gone."""
    db.execute("DELETE FROM lookups WHERE file = ?", (file,))
    _drop_bundles(db, file, keep=())


def files_looking_up(catalog: Catalog, wanted: Iterable[lookups.Lookup]) -> list[str]:
    """The files whose resolution asked for one of these, whether or not it was there."""
    keys = lookups.keys(wanted)
    paths: set[str] = set()
    within = "SELECT path, data FROM lookups JOIN files ON number = file WHERE file BETWEEN ? AND ?"
    for first, group in catalog.rows("SELECT first, data FROM lookup_groups"):
        if lookups.meets(group, keys):
            rows = catalog.rows(within, first, first + _GROUP_FILES - 1)
            paths.update(path for path, data in rows if lookups.meets(data, keys))
    users = "SELECT path FROM bundle_users JOIN files ON number = file WHERE bundle = ?"
    return sorted(paths | _bundle_users(catalog, users, keys))


def borrowers_of(catalog: Catalog, wanted: Iterable[lookups.Lookup]) -> list[str]:
    """`files_looking_up`, for the lookups that their loans rest on."""
    keys = lookups.keys(wanted)
    own = "SELECT path, data FROM lookups JOIN prefaces ON number = -file WHERE file < 0"
    paths = {path for path, data in catalog.rows(own) if lookups.meets(data, keys)}
    users = "SELECT path FROM bundle_users JOIN prefaces ON number = -file WHERE bundle = ?"
    return sorted(paths | _bundle_users(catalog, users, keys))


def _bundle_users(catalog: Catalog, query: str, keys: set[int]) -> set[str]:
    bundles = catalog.rows("SELECT number, data FROM bundles")
    met = [number for number, data in bundles if lookups.meets(data, keys)]
    return {path for number in met for (path,) in catalog.rows(query, number)}


def _drop_bundles(db: Connection, file: int, keep: Container[int]) -> None:
    for (number,) in db.execute(
        "SELECT bundle FROM bundle_users WHERE file = ?", (file,)
    ).fetchall():
        if number not in keep:
            db.execute("DELETE FROM bundle_users WHERE bundle = ? AND file = ?", (number, file))
            db.execute(
                "DELETE FROM bundles WHERE number = ?1"
                " AND NOT EXISTS (SELECT 1 FROM bundle_users WHERE bundle = ?1)",
                (number,),
            )


def _number(bundle: lookups.Bundle) -> int:
    return int.from_bytes(blake3(bundle).digest(8), signed=True)
