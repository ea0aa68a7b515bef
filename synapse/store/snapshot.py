"""One published generation, as readers see it. They take no lock and never wait."""

import os
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar, cast

import apsw

from synapse.store.catalog.reader import Catalog
from synapse.store.layers import Stack
from synapse.store.state import DamagedError, File, PartName, State, checksum, read_state
from synapse.system.paths import root_of

T = TypeVar("T")


class SupersededError(Exception):
    """A newer generation was published and this one's files are gone. Read that one instead."""


class Snapshot:
    """The catalog stays readable for as long as this object lives, whatever writers do.

    It takes over the caches of an `earlier` one that has the same catalog.
    """

    catalog: Catalog
    _cache: dict[Hashable, Any]
    surveyed_at = 0.0  # by the monotonic clock: when an update last looked at the files
    walked: Sequence[str] = ()  # all the paths that it saw then, unless it looked only at some

    def __init__(self, folder: str, state: State, earlier: "Snapshot | None" = None) -> None:
        self.folder, self.state = folder, state
        self.root = root_of(folder)
        stack = self.stack("catalog")
        if earlier and earlier.state.catalog == state.catalog:
            self.catalog, self._cache = earlier.catalog, earlier._cache
            return
        try:
            self.catalog, self._cache = Catalog(stack), {}
        except (OSError, apsw.Error) as error:
            self.stack("catalog")  # raises the better error, if a writer took a file meanwhile
            raise DamagedError(stack[-1]) from error

    def stack(self, name: PartName) -> Stack:
        """The files of a part. Their checksums are verified, and again once they are touched."""
        return tuple(map(self._verified, self.state.part(name).files))

    def graph_path(self) -> str:
        """The graph's verified file, which lags behind the catalog unless the phase is complete."""
        assert self.state.graph
        return self._verified(self.state.graph.file)

    def verify_all(self) -> None:
        """Raise `DamagedError` unless every file is as it was published."""
        for file in self.state.files():
            self._verified(file)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, kept for as long as this catalog is read."""
        if key not in self._cache:
            self._cache[key] = compute()
        return cast(T, self._cache[key])

    def is_superseded(self) -> bool:
        """Whether another catalog has been published."""
        return read_state(self.folder).catalog != self.state.catalog

    def _verified(self, file: File) -> str:
        path = os.path.join(self.folder, file.name)
        try:
            if checksum(path) == file.checksum:
                return path
        except FileNotFoundError:
            pass
        except PermissionError:  # Windows says this of a deleted file that someone has open
            if file in read_state(self.folder).files():
                raise
        raise DamagedError(path) if file in read_state(self.folder).files() else SupersededError()


def newest(folder: str, held: Snapshot | None = None) -> Snapshot:
    """The published generation, which may be the one already `held`."""
    while True:
        state = read_state(folder)
        try:
            if held and held.state == state:
                held.stack("catalog")
                return held
            return Snapshot(folder, state, held)
        except SupersededError:
            continue
