"""Opening an index, updating it, and its basic queries."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from threading import Event
from typing import TYPE_CHECKING, Self, TypeVar

from synapse.indexing.update import update
from synapse.model.errors import InvalidInputError, StorageError
from synapse.model.records import Calls, Edge, Progress, Report, Status, Symbol, Table
from synapse.queries import calls, lookup
from synapse.scan.run import Run
from synapse.scan.workers import Workers
from synapse.store.snapshot import Snapshot, SupersededError, newest
from synapse.store.state import OtherVersionError, read_state
from synapse.system.paths import db_folder

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from pathlib import Path

T = TypeVar("T")
StrPath = str | os.PathLike[str]


class Core:
    def __init__(self, root: StrPath) -> None:
        self._root = os.path.realpath(root)
        if not os.path.isdir(self._root):
            raise InvalidInputError(f"{os.fspath(root)} is not a folder")
        self._workers = Workers()
        self._held: Snapshot | None = None

    @classmethod
    def open(cls, root: StrPath = ".") -> Self:
        """The index of the project at `root`. Nothing is read or made until it is needed."""
        return cls(root)

    def close(self) -> None:
        """Release the index's files and its worker process."""
        self._held = None
        self._workers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def root(self) -> "Path":
        from pathlib import Path

        return Path(self._root)

    def reindex(
        self,
        full: bool = False,
        progress: Callable[[Progress], None] | None = None,
        *,
        cancel: Event | None = None,
        jobs: int | None = None,
        executor: "Executor | None" = None,
    ) -> Report:
        """Find what changed and index it. It waits for any other writer.

        Setting `cancel` raises `CancelledError` here and publishes nothing. `jobs` bounds the
        worker processes. An `executor` parses in their place, and is sent bytes, not paths.
        """
        if jobs is not None and jobs < 1:
            raise InvalidInputError(f"jobs must be at least 1, not {jobs}")
        return self._update(Run(self._workers, progress, cancel, jobs, executor), full=full)

    def update(self, paths: Iterable[StrPath]) -> Report:
        """`reindex`, looking only at these files or folders, which may be new or gone."""
        listed = [paths] if isinstance(paths, str | os.PathLike) else paths
        inside = [lookup.project_path(self._root, path) for path in listed]
        return self._update(Run(self._workers), paths=inside)

    def refresh(self, progress: Callable[[Progress], None] | None = None) -> bool:
        """`reindex` an existing index if that can be done now. Tells whether it is up to date.

        It neither waits for another writer nor fails in a read-only folder.
        """
        with suppress(StorageError, OtherVersionError):  # rebuilt, unlike one that was never made
            read_state(db_folder(self._root))
        try:
            self._update(Run(self._workers, progress, wait=False))
        except StorageError:
            return not self.is_stale()
        return True

    def is_stale(self) -> bool:
        """Whether the sources differ from what was indexed."""
        from synapse.queries.status import is_stale

        return self._read(is_stale)

    def status(self) -> Status:
        from synapse.queries.status import status

        return self._read(status)

    def symbol(self, symbol: str) -> Symbol:
        """The one symbol that a spelling names; else `SymbolLookupError`, with candidates."""
        return self._about(symbol, lambda _, found: found.symbol)

    def symbol_at(self, file: StrPath, line: int) -> Symbol:
        """The innermost symbol on a 1-based line, which is the module if there is no other."""
        return self._read(lambda snapshot: lookup.at_line(snapshot, file, line).symbol)

    def symbols(self, file: StrPath) -> tuple[Symbol, ...]:
        """The symbols of a file in source order, its module first."""
        return self._read(lambda snapshot: tuple(lookup.in_file(snapshot, file).values()))

    def callers(self, symbol: str) -> Calls:
        return self._about(symbol, calls.callers)

    def callees(self, symbol: str) -> Calls:
        return self._about(symbol, calls.callees)

    def export(self) -> Iterator[Symbol | Edge]:
        """Every symbol by id, then every edge by kind, source and target."""
        from synapse.queries.graph import export

        return chain(*self._read(export))

    def cypher(self, query: str, *, limit: int = 10_000, timeout: float = 10) -> Table:
        """One statement that only reads, cut at `limit` rows or after `timeout` seconds."""
        from synapse.queries.graph import cypher

        return self._read(lambda snapshot: cypher(snapshot, query, limit, timeout))

    def _update(self, run: Run, *, full: bool = False, paths: Iterable[str] = ()) -> Report:
        run = run._replace(published=self._published)
        report, self._held = update(self._root, run, self._held, full=full, paths=list(paths))
        return report

    def _read(self, query: Callable[[Snapshot], T]) -> T:
        """Run `query` on one generation throughout; again on the next, if that replaced it."""
        while True:
            try:
                snapshot = self._held = newest(db_folder(self._root), self._held)
                return query(snapshot)
            except SupersededError:
                continue
            except (OSError, sqlite3.Error) as error:
                raise StorageError(f"cannot read the index of {self._root}: {error}") from error

    def _about(self, spelling: str, query: Callable[[Snapshot, lookup.Found], T]) -> T:
        """`_read`, for a query about the symbol that `spelling` names."""
        return self._read(lambda s: query(s, lookup.find(s, str(spelling), self._successor)))

    def _published(self, before: Snapshot | None, after: Snapshot) -> None:
        """This object has just published `after`. `before` is `None` if it could not be read."""

    def _successor(self, former_id: str) -> str | None:
        """The id that a former one became."""
        return None
