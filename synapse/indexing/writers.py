"""Writing the three files of a generation while the workers parse and resolve.

Only work that leaves the interpreter free goes to the background. Two threads that each step
through SQLite rows spend as long passing the interpreter back and forth as they do working.
"""

import os
from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import NamedTuple

from synapse.facts.file import Resolution
from synapse.facts.packed import Packed
from synapse.model.records import Symbol
from synapse.store.catalog.draft import Draft
from synapse.store.catalog.reader import Catalog
from synapse.store.delta import Delta
from synapse.store.graph import engine, store
from synapse.store.graph.database import Database
from synapse.store.publish import Generation
from synapse.store.search import words
from synapse.store.snapshot import Snapshot
from synapse.store.state import Part, PartName, Wear

# The engines never reclaim a deleted row, so the graph is loaded afresh past any of these.
MOST_DEAD_SHARE = 0.25
MOST_GROWTH = 1.5
LEAST_DEAD_ROWS = 500
LEAST_GROWTH_BYTES = 2 << 20

# So many symbols may wait for the search index until the engine loads edges, and a core is free.
_MOST_UNSEARCHABLE = 30_000


class Workshop(NamedTuple):
    """What a writer works with. All in `opened` is closed after the `background` threads end."""

    generation: Generation
    engine: str
    opened: ExitStack
    background: ThreadPoolExecutor


class SealedGraph(NamedTuple):
    """A finished graph file, and how many rows it has."""

    part: Part
    wear: Wear
    symbols: int
    edges: int


class Sealed(NamedTuple):
    """The three finished files of a generation."""

    catalog: Part
    graph: SealedGraph
    search: Part


class Writer(ABC):
    """Takes the facts of files and then their edges, and makes a generation of them."""

    catalog: Future[Draft]

    def __init__(self, shop: Workshop) -> None:
        self._generation, self._engine, self._opened, self._background = shop

    def put(self, file: Packed, stamp: str) -> None:
        """Store the facts of a file."""
        self.catalog.result().put(file, stamp)

    def link(self, path: str, resolution: Resolution) -> None:
        """Store the edges of a file."""
        self.catalog.result().link(path, resolution)

    def has_all_symbols(self, draft: Draft) -> None:  # noqa: B027
        """Every file has been put, and only edges are still to come."""

    @abstractmethod
    def seal(self, draft: Draft) -> Sealed:
        """Finish the files, and take their checksums."""

    def _open_catalog(self, path: str, *, first: bool) -> Draft:
        return self._opened.enter_context(closing(Draft(path, first=first)))

    def _seal_catalog(self, draft: Draft) -> Part:
        draft.finish()
        return self._generation.seal("catalog")

    def _new_search(self) -> words.Loader:
        return self._opened.enter_context(closing(words.Loader(self._generation.draft("search"))))

    def _seal_new_search(self, loader: words.Loader) -> Part:
        loader.finish()
        return self._generation.seal("search")

    def _new_graph(self) -> store.Loader:
        return self._opened.enter_context(closing(store.Loader(self._generation.draft("graph"))))

    def _load_nodes(self, loader: store.Loader, catalog: Catalog) -> Database:
        size = os.path.getsize(catalog.path)
        graph = self._opened.enter_context(Database(self._engine, loader.path, expected_bytes=size))
        loader.copy_nodes(graph)
        return graph

    def _seal_new_graph(self, loader: store.Loader, graph: Database) -> SealedGraph:
        loader.copy_edges(graph)
        graph.close()
        wear = Wear(os.path.getsize(graph.path))
        return SealedGraph(self._generation.seal("graph"), wear, loader.symbols, loader.edges)


class FirstWriter(Writer):
    """Loads in bulk. Symbols and edges are passed on as they arrive, and never read back."""

    _graph: Future[Database]

    def __init__(self, shop: Workshop) -> None:
        super().__init__(shop)
        path = self._generation.draft("catalog")
        self.catalog = self._background.submit(self._open_catalog, path, first=True)
        self._rows, self._words = self._new_graph(), self._new_search()
        self._unsearchable: dict[int, Symbol] = {}
        if engine.loads_here(self._engine):  # a failure shows when the graph is opened
            self._background.submit(engine.load, self._engine)

    def put(self, file: Packed, stamp: str) -> None:
        symbols = self.catalog.result().put(file, stamp)
        self._rows.add_symbols(symbols)
        self._unsearchable |= symbols
        if len(self._unsearchable) > _MOST_UNSEARCHABLE:
            self._words.add(self._unsearchable)
            self._unsearchable = {}

    def link(self, path: str, resolution: Resolution) -> None:
        self._rows.add_edges(self.catalog.result().link(path, resolution))

    def has_all_symbols(self, draft: Draft) -> None:
        self._rows.add_files(draft.catalog.indexed_files())
        self._graph = self._background.submit(self._load_nodes, self._rows, draft.catalog)

    def seal(self, draft: Draft) -> Sealed:
        catalog = self._background.submit(self._seal_catalog, draft)
        graph = self._background.submit(self._seal_new_graph, self._rows, self._graph.result())
        self._words.add(self._unsearchable)
        search = self._seal_new_search(self._words)
        return Sealed(catalog.result(), graph.result(), search)


class NextWriter(Writer):
    """Applies the difference to copies of the `base` generation."""

    def __init__(self, shop: Workshop, base: Snapshot) -> None:
        super().__init__(shop)
        self._base = base
        submit = self._background.submit
        self.catalog = submit(lambda: self._open_catalog(self._copy("catalog"), first=False))
        self._graph = submit(self._open_graph)

    def seal(self, draft: Draft) -> Sealed:
        catalog = self._background.submit(self._seal_catalog, draft)
        copy, syncing = self._graph.result()
        syncing.result()  # the system reports a failed write only once
        graph = self._background.submit(self._update_graph, copy, draft.delta, draft.catalog)
        search = self._update_search(draft.delta, draft.catalog)
        return Sealed(catalog.result(), graph.result(), search)

    def _copy(self, name: PartName) -> str:
        return self._generation.draft(name, self._base.path(name))

    def _open_graph(self) -> tuple[Database, Future[None]]:
        """The copy goes to disk while the workers parse, and leaves only its changes to write."""
        path = self._copy("graph")
        syncing = self._background.submit(self._generation.sync, "graph")
        return self._opened.enter_context(Database(self._engine, path)), syncing

    def _update_search(self, delta: Delta, catalog: Catalog) -> Part:
        if self._base.state.search_rules != words.SEARCH_RULES:
            loader = self._new_search()
            for page in catalog.symbol_pages():
                loader.add(page)
            return self._seal_new_search(loader)
        deleted, inserted = words.changes(delta)
        if not deleted and not inserted:
            return self._base.state.search
        words.apply(self._copy("search"), deleted, inserted)
        return self._generation.seal("search")

    def _update_graph(self, copy: Database, delta: Delta, catalog: Catalog) -> SealedGraph:
        """Apply `delta` to the `copy`; or load afresh, if that is faster or is due."""
        state = self._base.state
        symbols = state.totals.symbols + len(delta.added) - len(delta.removed)
        edges = state.totals.edges + len(delta.edges_added) - len(delta.edges_removed)
        if not delta:
            return SealedGraph(state.graph, state.wear, symbols, edges)
        deleted = len(delta.removed) + len(delta.edges_removed)
        rows, loaded = symbols + edges, state.wear.loaded_bytes
        dead = state.wear.dead_rows + deleted
        # A statement takes about a millisecond, and a bulk load about one for a hundred rows.
        statements = deleted + len(delta.added) + len(delta.edges_added) + len(delta.updated) / 50
        if statements <= 200 + rows / 100 and dead <= max(LEAST_DEAD_ROWS, rows * MOST_DEAD_SHARE):
            with copy:
                store.apply(copy, delta)
            if os.path.getsize(copy.path) <= max(loaded * MOST_GROWTH, loaded + LEAST_GROWTH_BYTES):
                part = self._generation.seal("graph")
                return SealedGraph(part, Wear(loaded, dead), symbols, edges)
        copy.close()
        return self._reload_graph(catalog)

    def _reload_graph(self, catalog: Catalog) -> SealedGraph:
        loader = self._new_graph()
        loader.add_files(catalog.indexed_files())
        for symbols in catalog.symbol_pages():
            loader.add_symbols(symbols)
        for edges in catalog.edge_pages():
            loader.add_edges(edges)
        return self._seal_new_graph(loader, self._load_nodes(loader, catalog))
