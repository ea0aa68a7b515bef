"""Runes, sigils and `memory.db`, which follow their symbols from one generation to the next."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Self

from synapse.index.core import Core, StrPath
from synapse.model.errors import StorageError
from synapse.model.records import Report
from synapse.scan.run import Run
from synapse.store.snapshot import Snapshot, SupersededError

if TYPE_CHECKING:
    from synapse.memory.store import Memory, Store
    from synapse.model.notes import Rune
    from synapse.notes.notebook import Notebook
    from synapse.notes.portability import Portability
    from synapse.notes.runes import Runes
    from synapse.notes.sigils import Sigils


class Notes(Core):
    _read_only = False
    _notify: Callable[[str], None] | None = None

    @classmethod
    def open(
        cls,
        root: StrPath = ".",
        *,
        read_only: bool = False,
        notify: Callable[[str], None] | None = None,
    ) -> Self:
        """The index of the project at `root`. Nothing is read or made until it is needed.

        A `read_only` one writes nothing at all, not even that a rune was read. `notify` is told
        what the user should know although nothing failed, such as that runes were restored.
        """
        index = cls(root)
        index._read_only, index._notify = read_only, notify
        return index

    @property
    def runes(self) -> "Runes":
        from synapse.notes.runes import Runes

        return Runes(self._notebook)

    @property
    def sigils(self) -> "Sigils":
        from synapse.notes.sigils import Sigils

        return Sigils(self._notebook)

    @property
    def memory(self) -> "Portability":
        from synapse.notes.portability import Portability

        return Portability(self._notebook)

    @cached_property
    def _store(self) -> "Store":
        from synapse.memory.store import Store

        return Store(self._root, self._read_only, self._notify)

    @property
    def _notebook(self) -> "Notebook":
        from synapse.notes.notebook import Notebook

        return Notebook(self._store, self._read)

    @contextmanager
    def _remembering(self, snapshot: Snapshot) -> Iterator["Memory"]:
        """The store, with its keys as `snapshot` has them."""
        with self._notebook.reading(snapshot) as page:
            yield page.memory

    def _runes_on(self, snapshot: Snapshot, ids: Iterable[str]) -> "dict[str, tuple[Rune, ...]]":
        from synapse.notes.runes import runes_on

        return runes_on(self._notebook, snapshot, ids)

    def _update(self, run: Run, *, full: bool = False, paths: Iterable[str] = ()) -> Report:
        if self._read_only:
            raise StorageError(f"cannot update the index of {self._root}: it was opened read-only")
        report = super()._update(run, full=full, paths=paths)
        if report.mode == "unchanged" and run.wait and self._held and self._may_have_store():
            with suppress(SupersededError):  # a writer may have died before its rekey
                self._rekey(None, self._held)
        return report

    def _published(self, before: Snapshot | None, after: Snapshot) -> None:
        self._rekey(before, after)

    def _successor(self, former_id: str) -> str | None:
        from synapse.memory.steps import successor

        with suppress(StorageError):
            if self._store.exists():
                return self._notebook.read(lambda page: successor(page.db, former_id))
        return None

    def _rekey(self, before: Snapshot | None, after: Snapshot) -> None:
        """Indexing goes on whatever is wrong with the store: the rekey can be made up for."""
        from synapse.memory.schema import ForeignStoreError
        from synapse.notes.rekey.follow import after_publish

        try:
            after_publish(self._store, before, after)
        except ForeignStoreError:
            pass
        except StorageError as error:
            self._store.notify(str(error))

    def _may_have_store(self) -> bool:
        from synapse.system.git.layout import find_repository

        repository = find_repository(self._root)
        copies = [os.path.join(repository.common, "synapse")] if repository else []
        return any(
            map(os.path.lexists, [os.path.join(self._root, ".synapse", "memory.db"), *copies])
        )
