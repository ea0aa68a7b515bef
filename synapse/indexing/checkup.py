"""Holding what is published against a fresh derivation from the sources."""

import os
import tempfile
from collections.abc import Iterator, Set

from synapse.indexing.build import build
from synapse.model.records import Edge, Finding, Symbol
from synapse.model.settings import load_settings
from synapse.scan.run import Run
from synapse.scan.survey import survey
from synapse.store.catch_up import open_graph
from synapse.store.compatibility import outdated
from synapse.store.graph import store
from synapse.store.search import words
from synapse.store.snapshot import Snapshot
from synapse.store.state import DamagedError

_REINDEX = "run `synapse reindex`"
_REBUILD = "run `synapse reindex --full`"


def check_graph(snapshot: Snapshot, run: Run) -> Iterator[Finding]:
    """The engine's graph against the catalog that queries read, and both against the sources."""
    try:
        with open_graph(snapshot) as graph:
            stored: set[Symbol | Edge] = {*store.read_symbols(graph), *store.read_edges(graph)}
    except DamagedError as error:
        yield Finding("graph", f"{error.name} is damaged", _REINDEX)
        return
    yield from _differences(stored, _records(snapshot), "the catalog")
    if diagnostics := snapshot.catalog.diagnostics():
        message = f"files that were not read whole: {len({d.path for d in diagnostics})}"
        yield Finding("graph", message, "`synapse status` lists them", fault=False)
    settings = load_settings(snapshot.root)
    sources = survey(snapshot.root, settings, {})
    indexed = {path: state[:2] for path, state in snapshot.catalog.files().items()}
    if reason := outdated(snapshot.state, settings):
        yield Finding("graph", f"the index is outdated: {reason}", _REINDEX)
    elif indexed != {source.path: source.state[:2] for source in sources.changed}:
        yield Finding("graph", "the sources have changed since they were indexed", _REINDEX)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            folder = os.path.realpath(scratch)
            state, _ = build(folder, settings, run._replace(graph_later=True), None, sources, None)
            fresh = Snapshot(folder, state)
            derived = _records(fresh)
            fresh.catalog.close()
        yield from _differences(stored, derived, "a fresh index of the sources")


def check_search(snapshot: Snapshot) -> Iterator[Finding]:
    """Where the search index disagrees with the catalog."""
    if snapshot.state.search_rules != words.SEARCH_RULES:
        yield Finding("search", "the search index follows another release's rules", _REINDEX)
        return
    try:
        rows = words.numbers(snapshot.stack("search"))
    except DamagedError as error:
        yield Finding("search", f"{error.name} is damaged", _REINDEX)
        return
    symbols = snapshot.catalog.ids().keys()
    if rows != symbols:
        missing, orphans = len(symbols - rows), len(rows - symbols)
        message = f"symbols without a search row: {missing}; rows without a symbol: {orphans}"
        yield Finding("search", message, _REBUILD)


def _records(snapshot: Snapshot) -> set[Symbol | Edge]:
    return {*(symbol for _, symbol in snapshot.catalog.symbols()), *snapshot.catalog.edges()}


def _differences(
    graph: Set[Symbol | Edge], other: Set[Symbol | Edge], name: str
) -> Iterator[Finding]:
    if odd := graph ^ other:
        example = min(
            r.id if isinstance(r, Symbol) else f"{r.source} {r.kind} {r.target}" for r in odd
        )
        yield Finding(
            "graph", f"rows that differ from {name}: {len(odd)}, such as {example}", _REBUILD
        )
