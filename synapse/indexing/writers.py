"""Writing the files of a generation while the workers parse and resolve.

Only work that leaves the interpreter free goes to the background. Two threads that each step
through SQLite rows spend as long passing the interpreter back and forth as they do working.
"""

import os
from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from typing import NamedTuple

from synapse.facts.file import Resolution
from synapse.facts.packed import Packed, unpack_source
from synapse.model.records import Symbol
from synapse.store import journal
from synapse.store.catalog.draft import Draft
from synapse.store.graph import store
from synapse.store.graph.database import Database
from synapse.store.part import PartDraft
from synapse.store.publish import Generation
from synapse.store.search import prose, words
from synapse.store.state import Graph, Part, PartName, State, Totals, Wear

# So many symbols may wait for the search index until the engine loads edges, and a core is free.
_MOST_UNSEARCHABLE = 30_000


class Workshop(NamedTuple):
    """What a writer works with. All in `opened` is closed after the `background` threads end."""

    generation: Generation
    engine: str
    opened: ExitStack
    background: ThreadPoolExecutor


class Sealed(NamedTuple):
    """The finished files of a generation, as `State` has them."""

    totals: Totals
    saves: int
    catalog: Part
    search: Part
    graph: Graph | None


class Writer(ABC):
    """Takes the facts of files and then their edges, and makes a generation of them."""

    def __init__(self, shop: Workshop, catalog: Part | None) -> None:
        self._generation, self._engine, self._opened, self._background = shop
        self.draft = Draft(self._open("catalog", catalog), first=catalog is None)
        self._prose: dict[str, str] = {}  # of the sections that were put, until they have rows

    def put(self, file: Packed, stamp: str) -> None:
        """Store the facts of a file."""
        self._prose |= prose.texts_of(file.outline, lambda: unpack_source(file.source))
        self._pass_on(self.draft.put(file, stamp))

    def link(self, path: str, resolution: Resolution) -> None:
        """Store the edges of a file."""
        self.draft.link(path, resolution)

    def has_all_symbols(self) -> None:  # noqa: B027
        """Every file has been put, and only edges are still to come."""

    @abstractmethod
    def seal(self) -> Sealed:
        """Finish the files, and take their checksums."""

    def _pass_on(self, symbols: dict[int, Symbol]) -> None:  # noqa: B027
        """These symbols are new."""

    def _open(self, name: PartName, base: Part | None = None) -> PartDraft:
        return self._opened.enter_context(closing(PartDraft(self._generation, name, base)))

    def _new_search(self) -> PartDraft:
        search = self._open("search")
        words.create(search.db)
        return search


class FirstWriter(Writer):
    """Fills a new catalog and a new search index, and leaves the graph for later."""

    def __init__(self, shop: Workshop) -> None:
        super().__init__(shop, None)
        self._search = self._new_search()
        self._unsearchable: dict[int, Symbol] = {}

    def seal(self) -> Sealed:
        catalog = self._background.submit(self.draft.finish)
        words.add(self._search.db, self._unsearchable)
        search, part = self._search.seal(), catalog.result()
        return Sealed(Totals(*self.draft.file_counts(), *self._row_counts()), 0, part, search, None)

    def _pass_on(self, symbols: dict[int, Symbol]) -> None:
        if self._prose:
            prose.add(self._search.db, symbols, self._prose)
            self._prose = {}
        self._unsearchable |= symbols
        if len(self._unsearchable) > _MOST_UNSEARCHABLE:
            words.add(self._search.db, self._unsearchable)
            self._unsearchable = {}

    def _row_counts(self) -> tuple[int, int]:
        return self.draft.row_counts()


class LoadingWriter(FirstWriter):
    """Loads the graph too. Symbols and edges are passed on as they arrive, and never read back."""

    _nodes: Future[Database]
    _graph: Future[Graph]

    def __init__(self, shop: Workshop) -> None:
        super().__init__(shop)
        loader = store.Loader(self._generation.draft("graph"))
        self._rows = self._opened.enter_context(closing(loader))

    def link(self, path: str, resolution: Resolution) -> None:
        self._rows.add_edges(self.draft.link(path, resolution))

    def has_all_symbols(self) -> None:
        catalog = self.draft.catalog
        self._rows.add_files(catalog.indexed_files())
        self._nodes = self._background.submit(self._load_nodes, catalog.size())

    def seal(self) -> Sealed:
        self._graph = self._background.submit(self._load_edges, self._nodes.result())
        return super().seal()._replace(graph=self._graph.result())

    def _pass_on(self, symbols: dict[int, Symbol]) -> None:
        self._rows.add_symbols(symbols)
        super()._pass_on(symbols)

    def _row_counts(self) -> tuple[int, int]:
        self._graph.result()
        return self._rows.symbols, self._rows.edges

    def _load_nodes(self, expected_bytes: int) -> Database:
        graph = Database(self._engine, self._rows.path, expected_bytes=expected_bytes)
        self._rows.copy_nodes(self._opened.enter_context(graph))
        return graph

    def _load_edges(self, graph: Database) -> Graph:
        self._rows.copy_edges(graph)
        graph.close()
        file = self._generation.seal(os.path.basename(graph.path))
        return Graph(file, 0, Wear(os.path.getsize(graph.path)))


class NextWriter(Writer):
    """Lays the difference over the `base` generation, and notes it for the graph."""

    def __init__(self, shop: Workshop, base: State) -> None:
        super().__init__(shop, base.catalog)
        self._base = base

    def seal(self) -> Sealed:
        base, draft, delta = self._base, self.draft, self.draft.delta
        saves = base.saves + 1 if delta else base.saves
        if base.graph:
            draft.trim_journal(up_to=base.graph.saves)
        if delta:
            draft.add_to_journal(saves, journal.pack(delta))
        symbols = base.totals.symbols + len(delta.added) - len(delta.removed)
        edges = base.totals.edges + len(delta.edges_added) - len(delta.edges_removed)
        totals = Totals(*draft.file_counts(), symbols, edges)
        return Sealed(totals, saves, draft.finish(), self._update_search(), base.graph)

    def _update_search(self) -> Part:
        if self._base.search_rules != words.SEARCH_RULES:
            search = self._new_search()
            catalog = self.draft.catalog
            for path, _ in catalog.indexed_files():
                self._prose |= prose.texts_of(catalog.outline(path), partial(catalog.source, path))
            for page in catalog.symbol_pages():
                words.add(search.db, page)
                prose.add(search.db, page, self._prose)
            return search.seal()
        deleted, inserted = words.changes(self.draft.delta)
        gone, written = prose.changes(self.draft.delta)
        if not (deleted or inserted or gone or written):
            return self._base.search
        search = self._open("search", self._base.search)
        words.apply(search.db, deleted, inserted)
        prose.remove(search.db, gone)
        prose.add(search.db, written, self._prose)
        return search.seal()
