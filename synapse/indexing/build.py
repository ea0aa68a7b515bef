"""Deriving the next generation from the last one, or from nothing: the same steps either way."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing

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
        with ExitStack() as opened, ThreadPoolExecutor(2) as background:
            builder = _Builder(generation, settings, run, base, opened, background)
            return builder.build(changes, commit)
    except BaseException:
        generation.discard()
        raise


class _Builder:
    """While workers parse and resolve, threads load the graph and the search index."""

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

    def build(self, changes: Survey, commit: str | None) -> tuple[State, Delta]:
        base, background = self.base, self.background
        ready = background.submit(self.prepare_graph)
        path = self.generation.draft("catalog", base.catalog.path if base else None)
        draft = self.opened.enter_context(closing(Draft(path, first=base is None)))
        self.parse(draft, changes)
        ready.result()
        invalidated, delta, catalog = draft.invalidated(), draft.delta, draft.catalog
        nodes = None if base else background.submit(self.load_nodes, Catalog(path))
        search = background.submit(self.write_search, Catalog(path), delta)
        self.resolve(draft, invalidated)
        search.result()  # it and `nodes` read the file that `finish` writes to
        if nodes:
            nodes.result()
        self.run.step("publishing")
        draft.finish()
        sealing = background.submit(self.generation.seal, "catalog")
        graph, wear, symbols, edges = self.write_graph(catalog, delta, nodes)
        state = State(
            index_feature_version=INDEX_FEATURE_VERSION,
            last_commit_hash=commit,
            phase="complete",
            engine=self.settings.engine,
            versions=installed_versions(self.settings.engine),
            limits=self.settings.limits,
            search_rules=words.SEARCH_RULES,
            totals=Totals(*draft.file_counts(), symbols, edges),
            wear=wear,
            catalog=sealing.result(),
            graph=graph,
            search=search.result(),
        )
        self.run.step("publishing", 1, 1)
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

    def resolve(self, draft: Draft, paths: list[str]) -> None:
        run = self.run
        with closing(run.workers.resolve(Context(draft.catalog.path), paths, run.jobs)) as results:
            for done, (path, resolution) in enumerate(results, 1):
                draft.link(path, resolution)
                run.step("resolving", done, len(paths))

    def write_search(self, catalog: Catalog, delta: Delta) -> Part:
        base, generation = self.base, self.generation
        if base is None or base.state.search_rules != words.SEARCH_RULES:
            words.build(generation.draft("search"), catalog.symbols())
        elif any(rows := words.changes(delta)):
            words.apply(generation.draft("search", base.path("search")), *rows)
        else:
            return base.state.search
        return generation.seal("search")

    def prepare_graph(self) -> None:
        if engine.loads_here(self.settings.engine):
            engine.load(self.settings.engine)
        if self.base:
            self.graph_path = self.generation.draft("graph", self.base.path("graph"))

    def load_nodes(self, catalog: Catalog) -> tuple[Database, int]:
        self.graph_path = self.generation.draft("graph")
        size = os.path.getsize(catalog.path)
        graph = Database(self.settings.engine, self.graph_path, expected_bytes=size)
        self.opened.enter_context(graph)
        symbols = (symbol for _, symbol in catalog.symbols())
        return graph, store.load_nodes(graph, catalog.indexed_files(), symbols)

    def write_graph(
        self, catalog: Catalog, delta: Delta, nodes: Future[tuple[Database, int]] | None
    ) -> tuple[Part, Wear, int, int]:
        """The sealed graph, its wear, and its counts of symbols and edges."""
        if self.base:
            state = self.base.state
            symbols = state.totals.symbols + len(delta.added) - len(delta.removed)
            edges = state.totals.edges + len(delta.edges_added) - len(delta.edges_removed)
            if not delta:
                return state.graph, state.wear, symbols, edges
            if wear := self.update_graph(delta, state.wear, symbols + edges):
                return self.generation.seal("graph"), wear, symbols, edges
        graph, symbols = nodes.result() if nodes else self.load_nodes(catalog)
        edges = store.load_edges(graph, catalog.edges())
        graph.close()
        return self.generation.seal("graph"), Wear(os.path.getsize(graph.path)), symbols, edges

    def update_graph(self, delta: Delta, wear: Wear, rows: int) -> Wear | None:
        """Apply `delta` in place, unless a bulk load would be faster or is due."""
        deleted = len(delta.removed) + len(delta.edges_removed)
        dead = wear.dead_rows + deleted
        # A statement takes about a millisecond, and a bulk load about one for a hundred rows.
        statements = deleted + len(delta.added) + len(delta.edges_added) + len(delta.updated) / 50
        if statements > 200 + rows / 100 or dead > max(LEAST_DEAD_ROWS, rows * MOST_DEAD_SHARE):
            return None
        with Database(self.settings.engine, self.graph_path) as graph:
            store.apply(graph, delta)
        most_bytes = max(wear.loaded_bytes * MOST_GROWTH, wear.loaded_bytes + LEAST_GROWTH_BYTES)
        return None if os.path.getsize(graph.path) > most_bytes else Wear(wear.loaded_bytes, dead)
