"""What is read from the graph engine itself: the export, and users' Cypher."""

from synapse.graph import cypher as guarded
from synapse.graph import store
from synapse.graph.engine import Database
from synapse.model.errors import InvalidInputError, StorageError
from synapse.model.records import Edge, Symbol, Table
from synapse.queries.lookup import storable
from synapse.store.snapshot import Snapshot


def export(snapshot: Snapshot) -> tuple[list[Symbol], list[Edge]]:
    try:
        with Database(snapshot.state.engine, snapshot.path("graph"), read_only=True) as graph:
            return store.read_symbols(graph), store.read_edges(graph)
    except StorageError:
        snapshot.path("graph")  # raises the better error, if a writer took the file meanwhile
        raise


def cypher(snapshot: Snapshot, query: str, limit: int, timeout: float) -> Table:
    if limit < 1 or not 0 < timeout <= 86_400:
        raise InvalidInputError(
            "the limit and the timeout must be above 0, the timeout under a day"
        )
    try:
        return guarded.run(
            snapshot.state.engine, snapshot.path("graph"), storable(query), limit, timeout
        )
    except InvalidInputError:
        snapshot.path("graph")
        raise
