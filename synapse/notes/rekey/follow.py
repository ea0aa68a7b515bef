"""Making what is in `memory.db` follow its symbols into a newly published generation.

The graph and the store cannot commit together. So the store keeps its own record of the project,
and a rekey is one transaction from that record to the graph, which anyone can run at any time.
"""

import sqlite3
from collections.abc import Container, Mapping
from typing import TYPE_CHECKING, Final

from synapse.memory import bindings, schema, seen
from synapse.memory.rows import Binding
from synapse.memory.store import Memory, Store
from synapse.model.ids import file_of
from synapse.notes import sharing
from synapse.notes.rekey.files import Differences, differences, differing, remember
from synapse.notes.rekey.graph import LiveGraph
from synapse.notes.rekey.situation import Situation
from synapse.scan.workers import Workers
from synapse.store.snapshot import Snapshot, SupersededError

if TYPE_CHECKING:
    from synapse.lineage.matching import Successor

SHALLOW_NOTICE: Final = (
    "this clone is shallow, so runes whose code has changed were sought without its history;"
    " `git fetch --unshallow` lets them follow it"
)
# The bytes of past files that may be parsed: for rows that are new here, and after a checkout.
_FIRST_BUDGET, _CHECKOUT_BUDGET = 40_000_000, 2_000_000


def after_publish(store: Store, workers: Workers, before: Snapshot | None, after: Snapshot) -> None:
    """Rekey after an update.

    A project without a store gets one as soon as a symbol loses its id, so that the former id can
    still lead to it.
    """
    if before:
        LiveGraph(after).follow(LiveGraph(before))
    if store.exists():
        opened = store.reading()
    elif before and _ids_went(LiveGraph(before), LiveGraph(after)):
        opened = store.writing()
    else:
        return
    with opened as memory:
        follow(store, memory, workers, after, before)


def follow(
    store: Store,
    memory: Memory,
    workers: Workers,
    snapshot: Snapshot,
    before: Snapshot | None = None,
) -> Differences:
    """Take in `.runes/` and rekey, if anything is left to do.

    The store keeps the old text of each file that has runes. `before`, the previous generation,
    gives that of the other files, so that their former ids and their heat are followed too.
    """
    sharing.take_in(store, memory)
    live, earlier = LiveGraph(snapshot), LiveGraph(before) if before else None
    version, situation = schema.data_version(memory.db), Situation(memory.db, snapshot)
    if (digests := seen.digests(memory.db)) is not None:
        found = differences(memory.db, digests, live, earlier, situation)
        is_due = found.need_writing() or (situation.is_news and memory.keeps_changes)
        if not is_due and not _unsettled(memory.db, found, situation):
            return found
    reader = memory.db
    with memory.transaction() as db:
        if memory.durable and snapshot.is_superseded():  # or the runes would be led backwards
            raise SupersededError
        if digests is None or db is not reader or schema.data_version(db) != version:
            if seen.digests(db) is None:
                seen.begin(db, (earlier or live).seen_files())
                bindings.unsettle_all(db)
            situation = Situation(db, snapshot)
            found = differences(db, seen.digests(db) or {}, live, earlier, situation)
        untraced = _rekey(db, found, live, situation, workers)
    if untraced and situation.is_shallow and memory.durable:
        store.tell_once(SHALLOW_NOTICE)
    return found


def _rekey(
    db: sqlite3.Connection,
    found: Differences,
    live: LiveGraph,
    situation: Situation,
    workers: Workers,
) -> int:
    """Gives how many rows were sought in history, and not found there."""
    proposals: Mapping[str, Successor | None] = {}
    untraced = 0
    if found.changed:
        from synapse.notes.rekey.moves import carry

        proposals = carry(db, found, live, situation)
    if situation.has_new_rules:
        _renew_anchors(db, live)
    if situation.has_more_history:
        bindings.seek_shared_afresh(db)
    if unsettled := _unsettled(db, found, situation, proposals):
        from synapse.notes.rekey.search import Search
        from synapse.notes.rekey.witness import Witness

        search = Search(db, live, situation.now, proposals)
        sought = search.in_place(unsettled)
        is_first = any(binding.id not in proposals for binding in sought)
        budget = _FIRST_BUDGET if is_first else _CHECKOUT_BUDGET
        untraced = search.far_and_wide(sought, Witness(live, workers, situation.now.commit, budget))
        workers.trim()
    remember(db, found, live)
    situation.record(db)
    return untraced


def _renew_anchors(db: sqlite3.Connection, live: LiveGraph) -> None:
    """While their code is still there. Later, only a formatted version of it may be."""
    attached = [row for row in bindings.every(db) if row.settled and not row.is_orphaned]
    fingerprints = live.fingerprints(row.symbol for row in attached)
    for row in attached:
        if row.symbol in fingerprints:
            bindings.renew(db, row, fingerprints[row.symbol])


def _unsettled(
    db: sqlite3.Connection, found: Differences, situation: Situation, displaced: Container[str] = ()
) -> list[Binding]:
    """Those that can be sought now. What a checkout brought to `.runes/` waits for its code."""
    return [
        row
        for row in bindings.unsettled(db)
        if row.id in displaced
        or not (file_of(row.symbol) in found.held or (row.shared and situation.graph_lags))
    ]


def _ids_went(before: LiveGraph, after: LiveGraph) -> bool:
    paths = differing(before.digests(), after.digests())
    return any(before.catalog.ids_in(path) - after.catalog.ids_in(path) for path in paths)
