"""Deriving the next generation from the last one, or from nothing: the same steps either way."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import chain, islice
from typing import NamedTuple

from synapse.catalog.draft import Draft
from synapse.catalog.reader import Catalog
from synapse.graph import engine, store
from synapse.graph.database import Database
from synapse.indexing.run import Run
from synapse.model.delta import Delta
from synapse.model.packed import Packed
from synapse.model.settings import Settings
from synapse.model.versions import INDEX_FEATURE_VERSION
from synapse.scan.extraction import Extract
from synapse.scan.resolution import Context
from synapse.scan.survey import Survey
from synapse.search import words
from synapse.store.compatibility import installed_versions
from synapse.store.publish import Generation
from synapse.store.snapshot import Snapshot
from synapse.store.state import Part, PartName, State, Totals, Wear

# The engines never reclaim a deleted row, so the graph is loaded afresh past any of these.
MOST_DEAD_SHARE = 0.25
MOST_GROWTH = 1.5
LEAST_DEAD_ROWS = 500
LEAST_GROWTH_BYTES = 2 << 20


def build(
    folder: str,
    settings: Settings,
    run: Run,
    base: Snapshot | None,
    changes: Survey,
    commit: str | None,
) -> tuple[State, Delta]:
    """Write and seal the files of a generation. On any error they are thrown away."""
    generation = Generation(folder)
    try:
        with ExitStack() as opened, ThreadPoolExecutor(4) as background:
            builder = _Builder(generation, settings, run, base, opened, background)
            return builder.build(changes, commit)
    except BaseException:
        generation.discard()
        raise


class _Graph(NamedTuple):
    """A sealed graph."""

    part: Part
    wear: Wear
    symbols: int
    edges: int


class _Builder:
    """While the workers parse and resolve, this process stores and loads what is ready.

    Only work that leaves the interpreter free goes to the `background`. Two threads that each step
    through SQLite rows spend as long passing the interpreter back and forth as they do working.
    """

    def __init__(
        self,
        generation: Generation,
        settings: Settings,
        run: Run,
        base: Snapshot | None,
        opened: ExitStack,
        background: ThreadPoolExecutor,
    ) -> None:
        self.generation, self.settings, self.run, self.base = generation, settings, run, base
        self.opened, self.background = opened, background
        self.syncing: list[Future[None]] = []

    def build(self, changes: Survey, commit: str | None) -> tuple[State, Delta]:
        base, run = self.base, self.run
        drafting = self.background.submit(self.open_catalog)
        copy = self.background.submit(self.open_graph)
        draft = self.parse(drafting, changes)
        paths, delta, catalog = draft.invalidated(), draft.delta, draft.catalog
        with closing(run.workers.resolve(Context(catalog.path), paths, run.jobs)) as results:
            first = list(islice(results, 1))  # which sets the workers going
            database = copy.result()
            if base is None:
                loader = self.stage_nodes(catalog)
                copying = self.background.submit(loader.copy)
            for done, (file, resolution) in enumerate(chain(first, results), 1):
                draft.link(file, resolution)
                run.step("resolving", done, len(paths))
        run.step("publishing")
        draft.settle()
        for sync in self.syncing:  # the system reports a failed write only once
            sync.result()
        if base and database:
            sealing = self.background.submit(self.seal_catalog, draft)
            writing = self.background.submit(
                self.update_graph, database, base.state, delta, catalog
            )
        else:
            copying.result()
            writing = self.background.submit(self.seal_loaded, _stage_edges(loader, catalog))
            sealing = self.background.submit(self.seal_catalog, draft)
        search, graph = self.write_search(catalog, delta), writing.result()
        state = State(
            index_feature_version=INDEX_FEATURE_VERSION,
            last_commit_hash=commit,
            phase="complete",
            engine=self.settings.engine,
            versions=installed_versions(self.settings.engine),
            limits=self.settings.limits,
            search_rules=words.SEARCH_RULES,
            totals=Totals(*draft.file_counts(), graph.symbols, graph.edges),
            wear=graph.wear,
            catalog=sealing.result(),
            graph=graph.part,
            search=search,
        )
        run.step("publishing", 1, 1)
        return state, delta

    def parse(self, drafting: Future[Draft], changes: Survey) -> Draft:
        run, limits = self.run, self.settings.limits
        readable = [source for source in changes.changed if not source.refusal]
        stamps = {source.path: source.state.stamp for source in readable}
        work = (Extract(s.path, s.state.language, s.data, limits) for s in readable)
        with closing(run.workers.extract(work, run.jobs, run.executor)) as results:
            for done, file in enumerate(results, 1):
                drafting.result().put(file, stamps[file.path])
                run.step("parsing", done, len(stamps))
        draft = drafting.result()
        draft.restamp(changes.restamped)
        for path in changes.removed:
            draft.remove(path)
        for path, state, _, refusal in changes.changed:
            if refusal:
                draft.put(Packed(path, state.language, state.digest, [refusal]), state.stamp)
        return draft

    def write_search(self, catalog: Catalog, delta: Delta) -> Part:
        base, generation = self.base, self.generation
        if base is None or base.state.search_rules != words.SEARCH_RULES:
            words.build(generation.draft("search"), catalog.symbols())
        elif any(rows := words.changes(delta)):
            words.apply(generation.draft("search", base.path("search")), *rows)
        else:
            return base.state.search
        return generation.seal("search")

    def copy(self, name: PartName, base: Snapshot) -> str:
        """A draft that goes to disk meanwhile, so that sealing it has only its changes to write."""
        path = self.generation.draft(name, base.path(name))
        self.syncing.append(self.background.submit(self.generation.sync, name))
        return path

    def open_catalog(self) -> Draft:
        path = self.copy("catalog", self.base) if self.base else self.generation.draft("catalog")
        return self.opened.enter_context(closing(Draft(path, first=self.base is None)))

    def seal_catalog(self, draft: Draft) -> Part:
        draft.finish()
        return self.generation.seal("catalog")

    def open_graph(self) -> Database | None:
        """A copy of the published graph. A first index only loads the engine here."""
        name = self.settings.engine
        if self.base:
            return self.opened.enter_context(Database(name, self.copy("graph", self.base)))
        if engine.loads_here(name):
            engine.load(name)
        return None

    def stage_nodes(self, catalog: Catalog) -> store.Loader:
        path, size = self.generation.draft("graph"), os.path.getsize(catalog.path)
        graph = Database(self.settings.engine, path, expected_bytes=size)
        loader = store.Loader(self.opened.enter_context(graph))
        loader.add_files(catalog.indexed_files())
        for page in catalog.symbol_pages():
            loader.add_symbols(page)
        return loader

    def seal_loaded(self, loader: store.Loader) -> _Graph:
        loader.copy()
        loader.graph.close()
        wear = Wear(os.path.getsize(loader.graph.path))
        return _Graph(self.generation.seal("graph"), wear, loader.symbols, loader.edges)

    def update_graph(self, copy: Database, state: State, delta: Delta, catalog: Catalog) -> _Graph:
        """Apply `delta` to the `copy`; or load afresh, if that is faster or is due."""
        symbols = state.totals.symbols + len(delta.added) - len(delta.removed)
        edges = state.totals.edges + len(delta.edges_added) - len(delta.edges_removed)
        if not delta:
            return _Graph(state.graph, state.wear, symbols, edges)
        deleted = len(delta.removed) + len(delta.edges_removed)
        rows, loaded, dead = (
            symbols + edges,
            state.wear.loaded_bytes,
            state.wear.dead_rows + deleted,
        )
        # A statement takes about a millisecond, and a bulk load about one for a hundred rows.
        statements = deleted + len(delta.added) + len(delta.edges_added) + len(delta.updated) / 50
        if statements <= 200 + rows / 100 and dead <= max(LEAST_DEAD_ROWS, rows * MOST_DEAD_SHARE):
            with copy:
                store.apply(copy, delta)
            if os.path.getsize(copy.path) <= max(loaded * MOST_GROWTH, loaded + LEAST_GROWTH_BYTES):
                return _Graph(self.generation.seal("graph"), Wear(loaded, dead), symbols, edges)
        copy.close()
        return self.seal_loaded(_stage_edges(self.stage_nodes(catalog), catalog))


def _stage_edges(loader: store.Loader, catalog: Catalog) -> store.Loader:
    for page in catalog.edge_pages():
        loader.add_edges(page)
    return loader
