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
from synapse.store.state import Part, State, Totals, Wear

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
        with ExitStack() as opened, ThreadPoolExecutor(1) as background:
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
        self.loader: store.Loader | None = None
        self.copying: Future[None] | None = None

    def build(self, changes: Survey, commit: str | None) -> tuple[State, Delta]:
        base, run, generation = self.base, self.run, self.generation
        ready = self.background.submit(self.prepare_graph)
        path = generation.draft("catalog", base.catalog.path if base else None)
        draft = self.opened.enter_context(closing(Draft(path, first=base is None)))
        self.parse(draft, changes)
        paths, delta, catalog = draft.invalidated(), draft.delta, draft.catalog
        with closing(run.workers.resolve(Context(path), paths, run.jobs)) as results:
            first = list(islice(results, 1))  # which sets the workers going
            graph_path = ready.result()
            if base is None:
                self.load_nodes(catalog)
            search = self.write_search(catalog, delta)
            for done, (file, resolution) in enumerate(chain(first, results), 1):
                draft.link(file, resolution)
                run.step("resolving", done, len(paths))
        run.step("publishing")
        draft.settle()
        if base and (graph := self.update_graph(graph_path, base.state, delta)):
            draft.finish()
        else:
            graph = self.load_graph(draft)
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
            catalog=generation.seal("catalog"),
            graph=graph.part,
            search=search,
        )
        run.step("publishing", 1, 1)
        return state, delta

    def parse(self, draft: Draft, changes: Survey) -> None:
        run, limits = self.run, self.settings.limits
        draft.restamp(changes.restamped)
        for path in changes.removed:
            draft.remove(path)
        for path, state, _, refusal in changes.changed:
            if refusal:
                draft.put(Packed(path, state.language, state.digest, [refusal]), state.stamp)
        readable = [source for source in changes.changed if not source.refusal]
        stamps = {source.path: source.state.stamp for source in readable}
        work = (Extract(s.path, s.state.language, s.data, limits) for s in readable)
        with closing(run.workers.extract(work, run.jobs, run.executor)) as results:
            for done, file in enumerate(results, 1):
                draft.put(file, stamps[file.path])
                run.step("parsing", done, len(stamps))

    def write_search(self, catalog: Catalog, delta: Delta) -> Part:
        base, generation = self.base, self.generation
        if base is None or base.state.search_rules != words.SEARCH_RULES:
            words.build(generation.draft("search"), catalog.symbols())
        elif any(rows := words.changes(delta)):
            words.apply(generation.draft("search", base.path("search")), *rows)
        else:
            return base.state.search
        return generation.seal("search")

    def prepare_graph(self) -> str:
        if engine.loads_here(self.settings.engine):
            engine.load(self.settings.engine)
        return self.generation.draft("graph", self.base.path("graph") if self.base else None)

    def load_nodes(self, catalog: Catalog) -> store.Loader:
        path, size = self.generation.draft("graph"), os.path.getsize(catalog.path)
        graph = Database(self.settings.engine, path, expected_bytes=size)
        self.loader = loader = store.Loader(self.opened.enter_context(graph))
        loader.add_files(catalog.indexed_files())
        for page in catalog.symbol_pages():
            loader.add_symbols(page)
        self.copying = self.background.submit(loader.copy)
        return loader

    def load_graph(self, draft: Draft) -> _Graph:
        """Load the graph in bulk, and meanwhile finish the draft."""
        loader = self.loader or self.load_nodes(draft.catalog)
        assert self.copying
        self.copying.result()
        for page in draft.catalog.edge_pages():
            loader.add_edges(page)
        finishing = self.background.submit(draft.finish)
        loader.copy()
        loader.graph.close()
        finishing.result()
        wear = Wear(os.path.getsize(loader.graph.path))
        return _Graph(self.generation.seal("graph"), wear, loader.symbols, loader.edges)

    def update_graph(self, path: str, state: State, delta: Delta) -> _Graph | None:
        """Apply `delta` to the copy at `path`, unless a bulk load would be faster or is due."""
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
        if statements > 200 + rows / 100 or dead > max(LEAST_DEAD_ROWS, rows * MOST_DEAD_SHARE):
            return None
        with Database(self.settings.engine, path) as graph:
            store.apply(graph, delta)
        if os.path.getsize(path) > max(loaded * MOST_GROWTH, loaded + LEAST_GROWTH_BYTES):
            return None
        return _Graph(self.generation.seal("graph"), Wear(loaded, dead), symbols, edges)
