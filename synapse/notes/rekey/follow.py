"""Making what is in `memory.db` follow its symbols into a newly published generation.

The graph and the store cannot commit together. So the store keeps its own record of the project,
and a rekey is one transaction from that record to the graph, which anyone can run at any time.
"""

import sqlite3

from synapse.memory import bindings, schema, seen
from synapse.memory.rows import Binding
from synapse.memory.store import Memory, Store
from synapse.model.ids import file_of
from synapse.notes.rekey.files import Differences, differences, differing, remember
from synapse.notes.rekey.graph import LiveGraph
from synapse.store.snapshot import Snapshot, SupersededError


def after_publish(store: Store, before: Snapshot | None, after: Snapshot) -> None:
    """Rekey after an update.

    A project without a store gets one as soon as a symbol loses its id, so that the former id can
    still lead to it.
    """
    if store.exists():
        opened = store.reading()
    elif before and _ids_went(LiveGraph(before), LiveGraph(after)):
        opened = store.writing()
    else:
        return
    with opened as memory:
        follow(memory, after, before)


def follow(memory: Memory, snapshot: Snapshot, before: Snapshot | None = None) -> Differences:
    """Rekey, if anything is left to do.

    The store keeps the old text of each file that has runes. `before`, the previous generation,
    gives that of the other files, so that their former ids and their heat are followed too.
    """
    live, earlier = LiveGraph(snapshot), LiveGraph(before) if before else None
    version = schema.data_version(memory.db)
    if (digests := seen.digests(memory.db)) is not None:
        found = differences(memory.db, digests, live, earlier)
        if not found.need_writing() and not _unsettled(memory.db, found):
            return found
    reader = memory.db
    with memory.transaction() as db:
        if memory.durable and snapshot.is_superseded():  # or the runes would be led backwards
            raise SupersededError
        if digests is None or db is not reader or schema.data_version(db) != version:
            if seen.digests(db) is None:
                seen.begin(db, (earlier or live).seen_files())
                bindings.unsettle_all(db)
            found = differences(db, seen.digests(db) or {}, live, earlier)
        _rekey(db, found, live)
    return found


def _rekey(db: sqlite3.Connection, found: Differences, live: LiveGraph) -> None:
    if found.changed:
        from synapse.notes.rekey.moves import carry

        carry(db, found, live)
    if unsettled := _unsettled(db, found):
        from synapse.notes.rekey.search import settle

        settle(db, unsettled, live)
    remember(db, found, live)


def _unsettled(db: sqlite3.Connection, found: Differences) -> list[Binding]:
    return [b for b in bindings.unsettled(db) if file_of(b.symbol) not in found.held]


def _ids_went(before: LiveGraph, after: LiveGraph) -> bool:
    paths = differing(before.digests(), after.digests())
    return any(before.catalog.ids_in(path) - after.catalog.ids_in(path) for path in paths)
