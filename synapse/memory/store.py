"""Opening a project's `memory.db`, for one short piece of work at a time."""

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from typing import TypeVar

from msgspec import DecodeError

from synapse.memory import exchange, mirror, schema
from synapse.memory.rows import Handover, RuneRow, SigilRow
from synapse.memory.shared import folder
from synapse.model.errors import StorageError
from synapse.system import paths

T = TypeVar("T")


class Memory:
    """One thread's connection. It is `durable` unless it works on a copy that is thrown away."""

    def __init__(self, db: sqlite3.Connection, *, durable: bool, writable: bool) -> None:
        self.db, self.durable, self._writable = db, durable, writable

    @property
    def keeps_changes(self) -> bool:
        """Whether what is written now lasts."""
        return self.durable and self._writable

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
        self.home, self.path = paths.home(root), paths.memory_file(root)
        self._told: set[str] = set()

    def exists(self) -> bool:
        """Whether there is a store, or a copy or shared files to make it from."""
        if os.path.lexists(self.path) or folder.exists(self.root):
            return True
        return mirror.existing(self.root) is not None

    def tell_once(self, notice: str) -> None:
        """`notify`, unless this was said before."""
        if notice not in self._told:
            self._told.add(notice)
            self.notify(notice)

    def tell_if_moved(self) -> None:
        """Say, once, where the runes of a project without any may be if its folder was moved."""
        if not (os.path.lexists(self.path) or mirror.existing(self.root)):
            for notice in mirror.left_behind(self.root):
                self.tell_once(notice)

    def is_writable(self) -> bool:
        """Whether the store may be made or changed."""
        if self.read_only or (os.path.exists(self.path) and not os.access(self.path, os.W_OK)):
            return False
        return os.access(self.home if os.path.isdir(self.home) else self.root, os.W_OK)

    def reading(self) -> AbstractContextManager[Memory]:
        """It works in a read-only folder too, and makes no store where there never was one."""
        return self._open(create=False)

    def writing(self) -> AbstractContextManager[Memory]:
        """The store, which is made if there is none."""
        if not self.is_writable():
            why = "the index was opened read-only" if self.read_only else "permission is denied"
            raise StorageError(f"cannot write {self.path}: {why}")
        return self._open(create=True)

    @contextmanager
    def editing(self) -> Iterator[Memory]:
        """`writing`, for the user's own changes. Those of all work trees take turns."""
        writing = self.writing()
        with mirror.turn(self.root), writing as memory:
            yield memory

    def newest_backup(self) -> str | None:
        """The copy in git's folder, which is never behind; else the newest `.bak` file."""
        backups = [
            path
            for name in os.listdir(self.home)
            if (path := os.path.join(self.home, name)).startswith(f"{self.path}.")
            and name.endswith(".bak")
        ]
        newest = max(backups, key=lambda path: (os.lstat(path).st_mtime_ns, path), default=None)
        return mirror.existing(self.root) or newest

    def verify(self, db: sqlite3.Connection) -> None:
        """Read every page, and raise the error of a damaged store if one is wrong."""
        if fault := schema.first_fault(db):
            raise self._explained(sqlite3.DatabaseError(fault))

    @contextmanager
    def _open(self, create: bool) -> Iterator[Memory]:
        try:
            memory = self._connect(create)
            try:
                self._take_news(memory)
                yield memory
                if memory.durable and self.is_writable():
                    mirror.keep_up(memory.db, self.root, self.notify)
            finally:
                memory.db.close()
        except (OSError, sqlite3.Error, UnicodeDecodeError, DecodeError) as error:
            raise self._explained(error) from error

    def _connect(self, create: bool) -> Memory:
        for path in self.home, self.path:
            paths.refuse_link(path)
        writable = self.is_writable()
        if not os.path.lexists(self.path):
            self.tell_if_moved()
            fresh = schema.in_memory()
            restored = self._restore(fresh)
            if not (writable and (create or self.exists())):
                return Memory(fresh, durable=False, writable=True)
            with closing(fresh):
                paths.hide_from_git(self.home)
                if schema.create(fresh, self.path) and restored:
                    self.notify(f"{self.path} was missing; restored {restored}")
        if not os.path.isfile(self.path):
            raise StorageError(f"{self.path} is not a file", remedy="move it away")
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

    def _restore(self, db: sqlite3.Connection) -> str:
        """Fill an empty store from the copy. Says what was restored, if anything."""
        path = mirror.existing(self.root)
        try:
            news = mirror.news(db, self.root)
        except sqlite3.Error as error:
            raise StorageError(
                f"memory.db is missing, and its copy {path} cannot be read ({error})",
                remedy="move that away to start without runes",
            ) from error
        with schema.transaction(db):
            counts = Counter(map(type, exchange.receive(db, news) if news else ()))
        if not (counts[RuneRow] or counts[SigilRow]):
            return ""
        return f"{counts[RuneRow]} rune(s) and {counts[SigilRow]} sigil(s) from {path}"

    def _take_news(self, memory: Memory) -> None:
        """Take in what other work trees did. What keeps us from that, `keep_up` mends or tells."""
        with suppress(sqlite3.Error, StorageError, DecodeError):
            if not mirror.news(memory.db, self.root):
                return
            with memory.transaction() as db:  # once more, now that no one else can take them in
                news = mirror.news(db, self.root)
                taken = exchange.receive(db, news) if news else []
            if memory.durable and any(isinstance(row, Handover) for row in taken):
                self.notify(
                    "another worktree has shared some private runes; they are here again once this"
                    f" checkout has their files in {paths.SHARED}/"
                )

    def _explained(self, error: Exception) -> StorageError:
        if not (schema.is_damage(error) and os.path.exists(self.path)):
            return StorageError(
                f"cannot use {self.path}: {error}", remedy="nothing in it was changed"
            )
        backup = self.newest_backup()
        remedy = "there is no backup, but `.recover` in the sqlite3 shell may save some of it"
        if backup:
            then = "the next command restores from it"
            if backup.endswith(".bak"):
                then = "copy the backup in its place"
            remedy = f"the newest backup is {backup}: move the damaged file away, and {then}"
        return StorageError(f"{self.path} is damaged ({error}) and is left as it is", remedy=remedy)


def peek(root: str, query: Callable[[sqlite3.Connection], T]) -> T | None:
    """For answers that go on without history, should the store be missing or at fault."""
    store = Store(root, read_only=True)
    if os.path.lexists(store.path):
        with suppress(StorageError), store.reading() as memory:
            return query(memory.db)
    return None
