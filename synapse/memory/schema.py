"""Telling a store of ours from any other file, and taking it through the numbered steps."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import Any, Final

from synapse.model.errors import StorageError
from synapse.system import files
from synapse.system.lock import locked
from synapse.system.paths import sqlite_uri

APPLICATION_ID: Final = 0x53594E4D  # "SYNM"
WAIT_SECONDS = 60
_OLDEST_SQLITE = 3, 34
_LEDGER = """
CREATE TABLE schema_migrations (step INTEGER PRIMARY KEY, name TEXT NOT NULL, time INTEGER NOT NULL)
"""


class ForeignStoreError(StorageError):
    """A SQLite file that another program wrote."""


def connect(path: str | None, *, writable: bool = True) -> sqlite3.Connection:
    """To a file that exists, or to an empty database in memory. Transactions are explicit."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:  # its syntax errors would pass for damage
        raise StorageError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and runes and heat need 3.34",
            remedy="install Synapse with a Python that has a newer one",
        )
    uri = sqlite_uri(path, "rw" if writable else "ro") if path else ":memory:"
    db = sqlite3.connect(uri, timeout=WAIT_SECONDS, isolation_level=None, uri=True)
    db.execute("PRAGMA trusted_schema = OFF")
    return db


@contextmanager
def transaction(db: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
    """All or nothing. Inside another transaction, it is a part of that one."""
    if db.in_transaction:
        yield db
        return
    db.execute(f"BEGIN {mode}")
    try:
        yield db
        db.commit()
    except BaseException:
        db.rollback()
        raise


def is_ours(db: sqlite3.Connection) -> bool:
    """Whether Synapse made this database."""
    return bool(_pragma(db, "application_id") == APPLICATION_ID)


def data_version(db: sqlite3.Connection) -> int:
    """A number that changes whenever another connection commits."""
    return int(_pragma(db, "data_version"))


def first_fault(db: sqlite3.Connection) -> str:
    """Read every page, and say what is wrong with the first bad one. Empty if all is well."""
    verdict = str(_pragma(db, "integrity_check(1)"))
    return "" if verdict == "ok" else " ".join(verdict.split())


def is_current(db: sqlite3.Connection, path: str) -> bool:
    """Whether no step is left to take. Refuses a foreign store, and one from a newer release."""
    if not is_ours(db):
        if not _pragma(db, "page_count"):
            raise sqlite3.DatabaseError("the file is empty")
        raise ForeignStoreError(
            f"{path} was written by another program and is left alone",
            remedy="to take over what it holds, move it out of .synapse/ and run"
            " `synapse memory adopt` on it",
        )
    last = "SELECT step, name FROM schema_migrations ORDER BY step DESC"
    step, name = db.execute(last).fetchone() or (0, "")
    if step > len(steps()):
        raise StorageError(
            f"{path} comes from a newer release of Synapse (it has step {step}, {name}, and this"
            f" release knows {len(steps())}) and is left untouched",
            remedy="upgrade Synapse",
        )
    return bool(step == len(steps()))


def upgrade(db: sqlite3.Connection, path: str | None = None) -> None:
    """Take each missing step with its ledger row, after a backup of the file at `path`."""
    for number, file in enumerate(steps(), 1):
        with transaction(db):  # another process may have come first
            if not is_ours(db):
                db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                db.execute(_LEDGER)
            if db.execute("SELECT 1 FROM schema_migrations WHERE step = ?", (number,)).fetchone():
                continue
            if path:
                backup(path)
            for statement in _statements(file):
                db.execute(statement)
            entry = number, os.path.basename(file), int(time.time())
            db.execute("INSERT INTO schema_migrations VALUES (?, ?, ?)", entry)


def in_memory(db: sqlite3.Connection | None = None) -> sqlite3.Connection:
    """A current store that is gone when it is closed: a copy of `db`, or an empty one."""
    scratch = connect(None)
    if db:
        db.backup(scratch)
    upgrade(scratch)
    return scratch


def backup(path: str) -> str:
    """Copy what is committed in a store to a new file beside it, and give that file's path."""
    stem, number = f"{path}.{time.strftime('%Y%m%dT%H%M%S', time.gmtime())}", 1
    while os.path.lexists(target := f"{stem}-{number}.bak"):
        number += 1
    with closing(connect(path, writable=False)) as db:
        save(db, target)
    return target


def save(db: sqlite3.Connection, path: str) -> None:
    """Make `path` a copy of `db`, at once or not at all."""
    draft = f"{path}.{os.urandom(4).hex()}.new"
    try:
        with open(draft, "xb"), closing(connect(draft)) as copy:
            db.backup(copy)
        files.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)


def create(db: sqlite3.Connection, path: str) -> bool:
    """`save`, unless another process makes the file first. Tells whether this one did."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with locked(os.path.join(os.path.dirname(path), "memory.lock")):
        if os.path.lexists(path):
            return False
        with suppress(FileNotFoundError):  # it would be rolled back into the new file
            os.unlink(f"{path}-journal")
        save(db, path)
    return True


def is_damage(error: Exception) -> bool:
    """Whether an error lies in the file's content, and not in the disk, a lock or a permission."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    damage = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR
    return isinstance(error, sqlite3.DatabaseError | ValueError) and code in damage


@cache
def steps() -> tuple[str, ...]:
    """The SQL files in order: inside the package in a wheel, and beside it in a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    folder = os.path.join(package, "migrations")
    if not os.path.isdir(folder):
        folder = os.path.join(os.path.dirname(package), "migrations")
    return tuple(os.path.join(folder, n) for n in sorted(os.listdir(folder)) if n.endswith(".sql"))


def _pragma(db: sqlite3.Connection, name: str) -> Any:
    (value,) = db.execute(f"PRAGMA {name}").fetchone()
    return value


def _statements(file: str) -> Iterator[str]:
    """The statements of a step, one by one: `executescript` would end our transaction."""
    statement = ""
    with open(file, encoding="utf-8") as lines:
        for line in lines:
            statement += line
            if sqlite3.complete_statement(statement):
                yield statement
                statement = ""
    yield statement
