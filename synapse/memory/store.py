"""Opening a project's `memory.db`, for one short piece of work at a time."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress

from msgspec import DecodeError

from synapse.memory import mirror, schema
from synapse.model.errors import StorageError


class Memory:
    """One thread's connection. It is `durable` unless it works on a copy that is thrown away."""

    def __init__(self, db: sqlite3.Connection, *, durable: bool, writable: bool) -> None:
        self.db, self.durable, self._writable = db, durable, writable

    def transaction(self) -> AbstractContextManager[sqlite3.Connection]:
        """Where the file may not be written, changes last only as long as this object."""
        if not self._writable:
            self.detach()
        return schema.transaction(self.db)

    def detach(self) -> None:
        """Go on with a copy in memory."""
        with closing(self.db):
            scratch = schema.in_memory(self.db)
        self.db, self.durable, self._writable = scratch, False, True


class Store:
    """Holds nothing open, so threads may share it. Faults come as `StorageError`s."""

    def __init__(
        self, root: str, read_only: bool = False, notify: Callable[[str], None] | None = None
    ) -> None:
        self.root, self.read_only, self.notify = root, read_only, notify or (lambda _: None)
        self.home = os.path.join(root, ".synapse")
        self.path = os.path.join(self.home, "memory.db")

    def exists(self) -> bool:
        """Whether there is a store, or a copy to restore it from."""
        return os.path.lexists(self.path) or mirror.existing(self.root) is not None

    def is_writable(self) -> bool:
        folder = self.home if os.path.isdir(self.home) else self.root
        paths = [folder, *[self.path] * os.path.exists(self.path)]
        return not self.read_only and all(os.access(path, os.W_OK) for path in paths)

    def reading(self) -> AbstractContextManager[Memory]:
        """It works in a read-only folder too, and makes no store where there never was one."""
        return self._open(create=False)

    def writing(self) -> AbstractContextManager[Memory]:
        if not self.is_writable():
            why = "the index was opened read-only" if self.read_only else "permission is denied"
            raise StorageError(f"cannot write {self.path}: {why}")
        return self._open(create=True)

    def newest_backup(self) -> str | None:
        """The copy in git's folder, which is never behind; else the newest `.bak` file."""
        names = [
            n for n in os.listdir(self.home) if n.startswith("memory.db.") and n[-4:] == ".bak"
        ]
        paths = [os.path.join(self.home, name) for name in names]
        newest = max(paths, key=lambda path: (os.lstat(path).st_mtime_ns, path), default=None)
        return mirror.existing(self.root) or newest

    def verify(self, db: sqlite3.Connection) -> None:
        """Read every page, and raise the error of a damaged store if one is wrong."""
        if (verdict := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise self._explained(sqlite3.DatabaseError(" ".join(verdict.split())))

    @contextmanager
    def _open(self, create: bool) -> Iterator[Memory]:
        try:
            memory = self._connect(create)
            try:
                yield memory
                if memory.durable and self.is_writable():
                    mirror.keep_up(memory.db, self.root, self.notify)
            finally:
                memory.db.close()
        except (OSError, sqlite3.Error, UnicodeDecodeError, DecodeError) as error:
            raise self._explained(error) from error

    def _connect(self, create: bool) -> Memory:
        for path in self.home, self.path:
            if os.path.islink(path):
                raise StorageError(f"{path} is a symbolic link, which is not followed; remove it")
        writable = self.is_writable()
        if not os.path.lexists(self.path):
            fresh = schema.in_memory()
            restored = mirror.restore(fresh, self.root)
            if not (writable and (create or restored)):
                return Memory(fresh, durable=False, writable=True)
            with closing(fresh):
                self._ignore_home()
                if schema.create(fresh, self.path) and restored:
                    self.notify(f"{self.path} was missing; restored {restored}")
        if not os.path.isfile(self.path):
            raise StorageError(f"{self.path} is not a file; move it away")
        memory = Memory(
            schema.connect(self.path, writable=writable), durable=True, writable=writable
        )
        try:
            if not schema.is_current(memory.db, self.path):
                if writable:
                    schema.upgrade(memory.db, self.path)
                else:
                    memory.detach()
        except BaseException:
            memory.db.close()
            raise
        return memory

    def _ignore_home(self) -> None:
        os.makedirs(self.home, exist_ok=True)
        with suppress(FileExistsError), open(os.path.join(self.home, ".gitignore"), "xb") as file:
            file.write(b"*\n")

    def _explained(self, error: Exception) -> StorageError:
        if not (schema.is_damage(error) and os.path.exists(self.path)):
            return StorageError(f"cannot use {self.path}: {error}; nothing in it was changed")
        backup = self.newest_backup()
        remedy = "there is no backup, but `.recover` in the sqlite3 shell may save some of it"
        if backup:
            then = "the next command restores from it"
            then = "copy the backup in its place" if backup.endswith(".bak") else then
            remedy = f"the newest backup is {backup}: move the damaged file away, and {then}"
        return StorageError(f"{self.path} is damaged ({error}) and is left as it is; {remedy}")
