"""What the latest updates changed, so that whoever knew an earlier state need not look at all.

Each is named by a random token. A count would not do, since a draft that a worker has read may be
thrown away, and another then gets its number.
"""

import os
from typing import NamedTuple

from apsw import Connection
from msgspec import msgpack

from synapse.facts.lookups import Lookup
from synapse.store.catalog.reader import Catalog

_MOST_REVISIONS = 100
_LARGEST = 2000  # lookups and files; after a larger change there is little to keep


class Change(NamedTuple):
    """The lookups that answer differently, and the files that came, went or were read anew."""

    lookups: set[Lookup]
    files: set[str]


def record(db: Connection, change: Change) -> None:
    """Begin a new revision."""
    if len(change.lookups) + len(change.files) > _LARGEST:
        db.execute("DELETE FROM revisions")
        change = Change(set(), set())
    row = os.urandom(8), msgpack.encode(change)
    db.execute("INSERT INTO revisions VALUES (NULL, ?, ?)", row)
    db.execute("DELETE FROM revisions WHERE number <= last_insert_rowid() - ?", (_MOST_REVISIONS,))


def latest(catalog: Catalog) -> bytes:
    """The token of the revision that a catalog is in."""
    token: bytes = catalog.rows("SELECT token FROM revisions ORDER BY number DESC LIMIT 1")[0][0]
    return token


def since(catalog: Catalog, token: bytes) -> Change | None:
    """All that changed after a revision; `None` if the catalog does not know that one."""
    known = catalog.rows("SELECT number FROM revisions WHERE token = ?", token)
    if not known:
        return None
    total = Change(set(), set())
    for (packed,) in catalog.rows("SELECT change FROM revisions WHERE number > ?", known[0][0]):
        change = msgpack.decode(packed, type=Change)
        total.lookups.update(change.lookups)
        total.files.update(change.files)
    return total


def files_between(earlier: Catalog, later: Catalog) -> set[str] | None:
    """The files in which two catalogs may differ; `None` if that can be any."""
    change = since(later, latest(earlier))
    return change.files if change else None
