"""One published generation, as readers see it. They take no lock and never wait."""

import os
import sqlite3
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar, cast

from synapse.store.catalog.reader import Catalog
from synapse.store.state import (
    PART_NAMES,
    DamagedError,
    PartName,
    State,
    checksum,
    part_path,
    read_state,
)
from synapse.system.paths import root_of

T = TypeVar("T")


class SupersededError(Exception):
    """A newer generation was published and this one's files are gone. Read that one instead."""


class Snapshot:
    """The catalog stays readable for as long as this object lives, whatever writers do."""

    def __init__(self, folder: str, state: State, *, verified: bool = False) -> None:
        self.folder, self.state = folder, state
        self.root = root_of(folder)
        self._cache: dict[Hashable, Any] = {}
        self._verified: dict[PartName, tuple[int, ...]] = {}
        if verified:
            self._verified = {name: _stamp(self._path(name)) for name in PART_NAMES}
        path = self.path("catalog")
        try:
            self.catalog = Catalog(path)
        except sqlite3.Error as error:
            raise self._fault("catalog", path) from error

    def path(self, name: PartName) -> str:
        """The file of a part. Its checksum is verified, and again if the file was touched since."""
        path = self._path(name)
        with suppress(FileNotFoundError):
            stamp = _stamp(path)
            if (
                self._verified.get(name) == stamp
                or checksum(path) == self.state.part(name).checksum
            ):
                self._verified[name] = stamp
                return path
        raise self._fault(name, path)

    def verify_all(self) -> None:
        for name in PART_NAMES:
            self.path(name)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, kept for as long as this generation is read."""
        if key not in self._cache:
            self._cache[key] = compute()
        return cast(T, self._cache[key])

    def is_superseded(self) -> bool:
        return read_state(self.folder).catalog != self.state.catalog

    def _path(self, name: PartName) -> str:
        return part_path(self.folder, name, self.state.part(name).generation)

    def _fault(self, name: PartName, path: str) -> Exception:
        current = read_state(self.folder).part(name)
        return DamagedError(path) if current == self.state.part(name) else SupersededError()


def newest(folder: str, held: Snapshot | None = None) -> Snapshot:
    """The published generation, which may be the one already `held`."""
    while True:
        state = read_state(folder)
        try:
            if held and held.state == state:
                held.path("catalog")
                return held
            return Snapshot(folder, state)
        except SupersededError:
            continue


def _stamp(path: str) -> tuple[int, ...]:
    info = os.lstat(path)
    return info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns
