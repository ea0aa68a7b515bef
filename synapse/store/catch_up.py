"""Bringing the graph's file up to the catalog, which an update publishes without waiting for it.

The file is written beside the updates and not in their way: under a lock of its own, in a folder
of its own, and the writer's lock is held only to take it and to publish it.
"""

import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable
from contextlib import closing
from functools import partial

from msgspec.structs import replace

from synapse.model.errors import StorageError
from synapse.store import journal
from synapse.store.catalog.reader import Catalog
from synapse.store.delta import Delta
from synapse.store.graph import store
from synapse.store.graph.database import Database
from synapse.store.publish import Generation, refuse, sweep, switch, writing
from synapse.store.snapshot import Snapshot, SupersededError, newest
from synapse.store.state import GRAPH_DRAFTS, Graph, State, Wear, read_state
from synapse.system import children, files
from synapse.system.lease import is_open_nowhere
from synapse.system.lock import locked

# The engines never reclaim a deleted row, so the graph is loaded afresh past any of these.
MOST_DEAD_SHARE = 0.25
MOST_GROWTH = 1.5
LEAST_DEAD_ROWS = 500
LEAST_GROWTH_BYTES = 2 << 20

LEAST_TAKEN_BYTES = 4 << 20  # a smaller graph is simply copied

_Fetch = Callable[[Snapshot, str], None]  # puts the published graph at a path, to be changed


def catch_up(folder: str, waiting: Callable[[], None] | None) -> None:
    """Publish a graph with all that was saved before. `waiting` is as for `writing`."""
    drafts = os.path.join(folder, GRAPH_DRAFTS)
    with locked(os.path.join(os.path.dirname(folder), "graph.lock"), waiting or refuse):
        while True:
            try:
                _clear(drafts)
                return _write_and_publish(newest(folder), drafts, waiting)
            except SupersededError:
                continue
            finally:
                _clear(drafts)


def open_graph(snapshot: Snapshot, timeout: float | None = None) -> Database:
    """The graph of `snapshot`, to read: the published one, or a private one if that lags."""
    is_complete = snapshot.state.phase == "complete"
    if is_complete:
        path = snapshot.graph_path()
    else:
        path = snapshot.cached(_PrivateGraph, lambda: _PrivateGraph(snapshot)).path
    try:
        return Database(snapshot.state.engine, path, read_only=True, timeout=timeout)
    except (StorageError, OSError):
        if is_complete:
            snapshot.graph_path()  # raises the better error, if a writer took the file meanwhile
        raise


def serve() -> None:
    """The inside of a child that runs `catch_up`, and answers with what went wrong, if anything."""
    answers, problem = children.answer_stream(), ""
    try:
        folder = os.fsdecode(children.receive(sys.stdin.buffer) or b"")
        catch_up(folder, lambda: None)
    except Exception as error:
        problem = str(error) or type(error).__name__
    children.send(answers, os.fsencode(problem))
    os._exit(0)


class _PrivateGraph:
    """For a reader that cannot publish, or would have to wait. It is deleted with this object."""

    def __init__(self, snapshot: Snapshot) -> None:
        folder = os.path.realpath(tempfile.mkdtemp(prefix="synapse-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.path = os.path.join(folder, "graph.db")
        _write(snapshot, self.path, _copy)


def _write_and_publish(snapshot: Snapshot, drafts: str, waiting: Callable[[], None] | None) -> None:
    folder, began = snapshot.folder, snapshot.state
    if began.phase == "complete":
        return
    os.mkdir(drafts)
    wear = _write(
        snapshot, path := os.path.join(drafts, "graph.db"), partial(_take, waiting=waiting)
    )
    with open(path, "rb+") as file:  # now, so that saves do not wait for the disk
        os.fsync(file.fileno())
    with writing(folder, waiting):
        now = read_state(folder)
        if now.origin != began.origin:  # a full reindex came between
            raise SupersededError
        generation = Generation(folder)
        try:
            files.replace(path, target := generation.draft("graph"))
            graph = Graph(generation.seal(os.path.basename(target)), began.saves, wear)
            phase = "complete" if now.saves == began.saves else now.phase
            switch(folder, state := replace(now, graph=graph, phase=phase))
        except (OSError, StorageError):
            generation.discard()
            raise
        sweep(folder, state)


def _write(snapshot: Snapshot, path: str, fetch: _Fetch) -> Wear:
    """Apply the journal to the graph; or load afresh, if that is faster or is due."""
    state, catalog = snapshot.state, snapshot.catalog
    if state.graph:
        delta = journal.merged(catalog.journal(after=state.graph.saves))
        dead = state.graph.wear.dead_rows + len(delta.removed) + len(delta.edges_removed)
        loaded = state.graph.wear.loaded_bytes
        if _is_worth_applying(delta, dead, state):
            fetch(snapshot, path)
            with Database(state.engine, path) as graph:
                store.apply(graph, delta)
            if os.path.getsize(path) <= max(loaded * MOST_GROWTH, loaded + LEAST_GROWTH_BYTES):
                return Wear(loaded, dead)
            os.unlink(path)
    _load(state.engine, catalog, path)
    return Wear(os.path.getsize(path))


def _is_worth_applying(delta: Delta, dead_rows: int, state: State) -> bool:
    """A statement takes about a millisecond, and a bulk load about one for a hundred rows."""
    rows = state.totals.symbols + state.totals.edges
    single = delta.added, delta.removed, delta.edges_added, delta.edges_removed
    statements = sum(map(len, single)) + len(delta.updated) / 50
    is_worn = dead_rows > max(LEAST_DEAD_ROWS, rows * MOST_DEAD_SHARE)
    return statements <= 200 + rows / 100 and not is_worn


def _copy(snapshot: Snapshot, path: str) -> None:
    try:
        shutil.copyfile(snapshot.graph_path(), path)
    except FileNotFoundError:
        snapshot.graph_path()  # raises the better error, if a writer took the file meanwhile
        raise


def _take(snapshot: Snapshot, path: str, waiting: Callable[[], None] | None) -> None:
    """`_copy`; but a large file that nobody has open is withdrawn, and moved to `path`.

    Until it is published again, or if this process dies, the index is one whose graph is yet to
    be loaded. So no reader ever sees the file change.
    """
    folder, graph, published = snapshot.folder, snapshot.state.graph, snapshot.graph_path()
    assert graph
    if graph.wear.loaded_bytes < LEAST_TAKEN_BYTES or not is_open_nowhere(published):
        _copy(snapshot, path)
        return
    taken = f"{path}.taken"
    with writing(folder, waiting):
        now = read_state(folder)
        if now.graph != graph:  # a full reindex came between
            raise SupersededError
        switch(folder, replace(now, graph=None))
        os.replace(published, taken)
    if is_open_nowhere(taken):
        os.replace(taken, path)
    else:  # a reader came just before the name went
        shutil.copyfile(taken, path)


def _load(engine: str, catalog: Catalog, path: str) -> None:
    with closing(store.Loader(path)) as loader:
        loader.add_files(catalog.indexed_files())
        for symbols in catalog.symbol_pages():
            loader.add_symbols(symbols)
        for edges in catalog.edge_pages():
            loader.add_edges(edges)
        with Database(engine, path, expected_bytes=catalog.size()) as graph:
            loader.copy_nodes(graph)
            loader.copy_edges(graph)


def _clear(drafts: str) -> None:
    if os.path.isdir(drafts) and not files.is_link(drafts):
        shutil.rmtree(drafts, ignore_errors=True)
    elif os.path.lexists(drafts):
        os.unlink(drafts)
