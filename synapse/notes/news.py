"""What a subscriber is told of runes: those that came, changed or went, whoever did it."""

from collections.abc import Hashable
from contextlib import suppress

from msgspec.structs import replace

from synapse.memory import exchange, records
from synapse.memory.stamp import Stamper
from synapse.model.errors import StorageError
from synapse.model.notes import Rune
from synapse.notes.notebook import Notebook
from synapse.notes.runes import described
from synapse.store.snapshot import Snapshot


class RuneNews:
    """For one subscriber. Give it a read-only notebook, or it would take the writer's rekey."""

    def __init__(self, notebook: Notebook) -> None:
        self._notebook, self._stamper = notebook, Stamper(notebook.store.root)
        self._known: dict[str, Rune] = {}
        self._stamp: Hashable = None
        self._revision: Hashable = None

    def since_last(self, snapshot: Snapshot) -> tuple[tuple[Rune, ...], tuple[Rune, ...]]:
        """The runes that are new or differ, and those that are gone. A shift is no difference."""
        known, stamp = self._known, (self._stamper.stamp(), snapshot.state.catalog)
        if stamp != self._stamp:
            with suppress(StorageError):  # whoever asks for the runes is told
                self._read(snapshot)
            self._stamp = stamp
        if known is self._known:
            return (), ()
        now = self._known
        changed = (rune for rune in now.values() if _gist(rune) != _gist(known.get(rune.id)))
        return tuple(changed), tuple(rune for rune in known.values() if rune.id not in now)

    def _read(self, snapshot: Snapshot) -> None:
        if not self._notebook.store.exists():
            self._known = {}
            return
        with self._notebook.reading(snapshot) as page:
            revision = exchange.revision(page.db)
            is_rekeyed = page.memory.durable and not page.held
            if revision != self._revision or not is_rekeyed:
                self._known = {rune.id: rune for rune in described(page, records.runes(page.db))}
            self._revision = revision if is_rekeyed else None


def _gist(rune: Rune | None) -> Rune | None:
    return rune and replace(rune, line=None, candidates=())
