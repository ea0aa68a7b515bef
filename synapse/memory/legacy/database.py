"""Another program's SQLite store, of which only the tables with symbol keys are known."""

import shutil
import sqlite3
import tempfile
from collections.abc import Container, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self

from synapse.memory.legacy.backup import back_up
from synapse.memory.legacy.rows import columns, quoted, rewrite_table
from synapse.model.decoding import decode
from synapse.model.errors import InvalidInputError, StorageError
from synapse.model.migration import KEY_COLUMNS, MergedRow, MigratedStore


class ForeignStore:
    """One transaction, which ends in `save` or leaves nothing."""

    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self.path, self._db = path, db
        db.text_factory = _text
        db.execute("PRAGMA cache_spill = OFF")  # the backup reads the file while changes wait
        db.execute("BEGIN IMMEDIATE")
        (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise InvalidInputError(f"{path} is damaged: {verdict}")
        self._keyed = {t: c for t, c in KEY_COLUMNS.items() if c in columns(db, t)}

    @classmethod
    @contextmanager
    def open(cls, path: Path, *, rehearsal: bool) -> Iterator[Self]:
        """A `rehearsal` works on a copy: even a reader leaves files beside a store in WAL mode."""
        with ExitStack() as stack, _faults(path):
            opened = path
            if rehearsal:
                opened = Path(stack.enter_context(tempfile.TemporaryDirectory()), "copy")
                for suffix in "", "-wal", "-journal":
                    if Path(f"{path}{suffix}").is_file():
                        shutil.copyfile(f"{path}{suffix}", f"{opened}{suffix}")
            store = cls(path, stack.enter_context(_connect(opened)))
            cleanup = stack.pop_all()
        with cleanup:
            yield store

    def stored_keys(self, tables: Container[str] = KEY_COLUMNS) -> set[str]:
        """The symbol keys in these tables."""
        keys: set[str] = set()
        with _faults(self.path):
            for table, column in self._keyed.items():
                if table in tables:
                    query = f"SELECT {column} FROM {table} WHERE typeof({column}) = 'text'"
                    keys.update(key for (key,) in self._db.execute(query))
        return keys

    def columns(self, table: str) -> list[str]:
        """The names of a table's columns, in lower case; none if there is no such table."""
        return columns(self._db, table)

    def rows(self, table: str) -> list[dict[str, Any]]:
        """All of a table, by the names of its columns."""
        if not (names := self.columns(table)):
            return []
        with _faults(self.path):
            rows = self._db.execute(f"SELECT {', '.join(map(quoted, names))} FROM {table}")
            return [dict(zip(names, row, strict=True)) for row in rows]

    def rewrite(self, ids: Mapping[str, str]) -> MigratedStore:
        """Replace each key of `ids` with its id, and report what that changed."""
        rewritten: dict[str, int] = {}
        merged: list[MergedRow] = []
        with _faults(self.path):
            self._db.execute("CREATE TEMP TABLE synapse_ids (key TEXT PRIMARY KEY, id TEXT)")
            self._db.executemany("INSERT INTO synapse_ids VALUES (?, ?)", ids.items())
            for table, column in self._keyed.items():
                rewritten[table], met = rewrite_table(self._db, table, column, ids)
                merged += met
        return MigratedStore(str(self.path), rewritten, tuple(merged))

    def back_up(self) -> str:
        """Copy the store as it was before this transaction, and give the copy's path."""

        def write(draft: Path) -> None:
            with _connect(self.path) as source, _connect(draft) as target:
                source.backup(target)

        with _faults(self.path):
            return back_up(self.path, write)

    def save(self) -> None:
        """Commit what `rewrite` did."""
        with _faults(self.path):
            self._db.execute("COMMIT")


def _connect(path: Path) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(path, isolation_level=None))


def _text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return decode(data)


@contextmanager
def _faults(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise StorageError(f"cannot use {path}: {error}", remedy="it is unchanged") from error
    except sqlite3.Error as error:
        raise InvalidInputError(f"cannot use {path}: {error}", remedy="it is unchanged") from error
