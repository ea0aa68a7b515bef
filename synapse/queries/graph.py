"""What is read from the graph engine itself: the export, and users' Cypher."""

from synapse.model.errors import InvalidInputError, StorageError
from synapse.model.records import Edge, Symbol, Table
from synapse.queries.lookup import storable
from synapse.store.graph import guard, store
from synapse.store.graph.database import Database
from synapse.store.graph.engine import EngineError
from synapse.store.snapshot import Snapshot


def export(snapshot: Snapshot) -> tuple[list[Symbol], list[Edge]]:
    """Every symbol and edge, as the engine has them."""
    with _open(snapshot) as graph:
        return store.read_symbols(graph), store.read_edges(graph)


def cypher(snapshot: Snapshot, query: str, limit: int, timeout: float) -> Table:
    """The first `limit` rows of a user's statement, which may only read."""
    if limit < 1 or not 0 < timeout <= 86_400:
        raise InvalidInputError(
            "the limit and the timeout must be above 0, the timeout under a day"
        )
    guard.check(query)
    with _open(snapshot, timeout) as graph:
        try:
            return graph.table(storable(query), limit)
        except EngineError as error:
            raise InvalidInputError(str(error)) from error


def _open(snapshot: Snapshot, timeout: float | None = None) -> Database:
    try:
        return Database(
            snapshot.state.engine, snapshot.path("graph"), read_only=True, timeout=timeout
        )
    except (StorageError, OSError):
        snapshot.path("graph")  # raises the better error, if a writer took the file meanwhile
        raise
