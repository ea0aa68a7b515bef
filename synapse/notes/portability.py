"""`Index.memory`: carrying runes between projects, and checking their store."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress

from synapse.memory import bindings, mirror, records, transfer
from synapse.memory.rows import Binding, DecisionRow, MemberRow, Row
from synapse.memory.shared import folder, ledger
from synapse.memory.tables import unknown_tables
from synapse.model.errors import NotIndexedError, StorageError
from synapse.model.notes import MemoryProblem, Sharing, Transfer
from synapse.notes import runes, sharing, sigils
from synapse.notes.notebook import Notebook, Page
from synapse.store.state import DamagedError
from synapse.system.paths import StrPath


class Portability:
    """The store as a whole. Only `share` and `check` need an index or a source file."""

    def __init__(
        self, notebook: Notebook, store_decisions: Callable[[], None] = lambda: None
    ) -> None:
        self._notebook, self._store_decisions = notebook, store_decisions

    def export(self) -> Iterator[str]:
        """Runes, sigils, decisions, deletions and adopted heat as sorted JSON Lines, unended."""
        with suppress(NotIndexedError, DamagedError):
            self._store_decisions()
            return iter(self._notebook.read(lambda page: transfer.export(page.db)))
        with self._notebook.store.reading() as memory:
            sharing.take_in(self._notebook.store, memory)
            return iter(transfer.export(memory.db))

    def share(self) -> Sharing:
        """Make `.runes/`, and put all private runes and sigils there, where new ones go too."""

        def share(page: Page) -> Sharing:
            private = [row for row in records.runes(page.db) if not row.shared]
            shared_runes = runes.share(self._notebook, page, private)
            groups = [sharing.shared(page.db, s) for s in records.sigils(page.db) if not s.shared]
            for row in groups:
                page.changed(row)
            return Sharing(shared_runes, tuple(sigils.described(page, row) for row in groups))

        return self._notebook.write(share)

    def import_(self, file: StrPath) -> Transfer:
        """Take in an export, whole or not at all. What is already here wins."""
        return self._receive(transfer.read_export(os.fspath(file)))

    def merge(self, database: StrPath) -> Transfer:
        """`import_`, straight from another `memory.db`."""
        return self._receive(transfer.read_store(os.fspath(database)))

    def check(self) -> tuple[MemoryProblem, ...]:
        """Hold the store against itself and against the graph."""
        try:
            return self._notebook.read(lambda page: tuple(self._problems(page)))
        except DamagedError:
            raise
        except StorageError as error:
            return (MemoryProblem("memory-unusable", error.cause, error.remedy, fault=True),)

    def _receive(self, rows: list[Row]) -> Transfer:
        if any(isinstance(row, DecisionRow) for row in rows):  # so that the project's own win
            with suppress(NotIndexedError, DamagedError):
                self._store_decisions()
        with self._notebook.store.editing() as memory:
            sharing.take_in(self._notebook.store, memory)
            done = transfer.receive(memory.db, rows)
        with suppress(NotIndexedError, DamagedError):  # they are settled when there is an index
            self._notebook.read(lambda page: None)
        return done

    def _problems(self, page: Page) -> Iterator[MemoryProblem]:
        store = self._notebook.store
        if not store.exists():
            return
        store.verify(page.db)
        if unknown := unknown_tables(page.db):
            message = f"{store.path} has tables that no export carries: {', '.join(unknown)}"
            yield MemoryProblem("unknown-tables", message, "move them to a file of their own", True)
        if not records.search_is_in_step(page.db):
            remedy = "`synapse memory export` to a file, move memory.db away, then import the file"
            yield MemoryProblem("rune-search", "the search of runes is out of step", remedy, True)
        failures: list[str] = []
        if store.is_writable():
            mirror.keep_up(page.db, store.root, failures.append)
        for failure in failures:
            yield MemoryProblem("memory-copy", failure, "see that git's folder is writable", True)
        for name, reason in sorted(ledger.problems(page.db).items()):
            message = f"{folder.path_of(name)} is left out, as {reason}"
            yield MemoryProblem("shared-file", message, "mend it, or restore it from git", True)
        for binding in bindings.every(page.db):
            if problem := _problem(page, binding):
                yield problem


def _problem(page: Page, row: Binding) -> MemoryProblem | None:
    status = page.standing(row).status
    if isinstance(row, MemberRow):
        if status != "orphaned":
            return None
        message = f"sigil {row.sigil} has the member {row.symbol}, which is gone"
        remedy = f"`synapse sigil edit {row.sigil} --remove SYMBOL`"
        return MemoryProblem("orphaned-member", message, remedy, False)
    rune, confirm = f"rune {row.id} on {row.symbol}", f"`synapse rune confirm {row.id}`"
    if status == "orphaned":
        remedy = f"`synapse rune move {row.id} SYMBOL`, or `synapse rune rm {row.id}`"
        return MemoryProblem("orphaned-rune", f"{rune} has lost its symbol", remedy, False)
    if row.anchor and not bindings.confirmed(row):
        return MemoryProblem("damaged-anchor", f"{rune} has a damaged anchor", confirm, True)
    if status == "stale":
        return MemoryProblem("stale-rune", f"{rune} is older than its code", confirm, False)
    return None
