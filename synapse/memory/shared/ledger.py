"""What the store remembers of the files in `.runes/`, so that it reads only those that change."""

import sqlite3
from collections.abc import Iterable, Mapping

from synapse.memory.tables import AMONG, array


def is_in_step(db: sqlite3.Connection, signature: str) -> bool:
    """Whether all files were read when the folder had this signature."""
    query = "SELECT 1 FROM seen_circumstances WHERE name = 'shared_files' AND value = ?"
    return db.execute(query, (signature,)).fetchone() is not None


def mark_in_step(db: sqlite3.Connection, signature: str) -> None:
    """Note the folder's signature, for `is_in_step`."""
    db.execute("REPLACE INTO seen_circumstances VALUES ('shared_files', ?)", (signature,))


def stamps(db: sqlite3.Connection) -> dict[str, str]:
    """The stamp that each file had when it was last read."""
    return dict(db.execute("SELECT name, stamp FROM shared_files"))


def digests(db: sqlite3.Connection, names: Iterable[str]) -> dict[str, str]:
    """The digest of each of these files, if it is known."""
    return dict(
        db.execute(f"SELECT name, digest FROM shared_files WHERE name {AMONG}", (array(names),))
    )


def problems(db: sqlite3.Connection) -> dict[str, str]:
    """The files that could not be read, by name, each with the reason."""
    return dict(db.execute("SELECT name, problem FROM shared_files WHERE problem != ''"))


def record(db: sqlite3.Connection, name: str, stamp: str, digest: str, problem: str = "") -> None:
    """Note a file as read."""
    db.execute("REPLACE INTO shared_files VALUES (?, ?, ?, ?)", (name, stamp, digest, problem))


def restamp(db: sqlite3.Connection, stamps: Mapping[str, str]) -> None:
    """Note that these files were touched, and hold what they held."""
    db.executemany("UPDATE shared_files SET stamp = ?2 WHERE name = ?1", stamps.items())


def forget(db: sqlite3.Connection, name: str) -> None:
    """Note that a file is gone."""
    db.execute("DELETE FROM shared_files WHERE name = ?", (name,))
    db.execute("DELETE FROM drafts WHERE name = ?", (name,))


def drafts(db: sqlite3.Connection, names: Iterable[str]) -> dict[str, bytes]:
    """The last good content of those files that git is not known to hold."""
    return dict(db.execute(f"SELECT name, content FROM drafts WHERE name {AMONG}", (array(names),)))


def keep_draft(db: sqlite3.Connection, name: str, content: bytes) -> None:
    """Keep a file's content, since git may not have it."""
    db.execute("REPLACE INTO drafts VALUES (?, ?)", (name, content))


def inherit_draft(db: sqlite3.Connection, name: str, content: bytes) -> None:
    """Take over the draft of a store that is no more. The next look tells if its file is here."""
    keep_draft(db, name, drafts(db, [name]).get(name, content))
    db.execute("INSERT OR IGNORE INTO shared_files VALUES (?, '', '', '')", (name,))
    mark_in_step(db, "")
