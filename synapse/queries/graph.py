"""What is read from the graph engine itself: the export, and users' Cypher."""

from synapse.model.errors import InvalidInputError
from synapse.model.records import Edge, Symbol, Table
from synapse.queries.lookup import storable
from synapse.store.catch_up import open_graph
from synapse.store.graph import guard, store
from synapse.store.graph.engine import EngineError
from synapse.store.snapshot import Snapshot


def export(snapshot: Snapshot) -> tuple[list[Symbol], list[Edge]]:
    """Every symbol and edge, as the engine has them."""
    with open_graph(snapshot) as graph:
        return store.read_symbols(graph), store.read_edges(graph)


def cypher(snapshot: Snapshot, query: str, limit: int, timeout: float) -> Table:
    """The first `limit` rows of a user's statement, which may only read."""
    if limit < 1 or not 0 < timeout <= 86_400:
        raise InvalidInputError(
            "the limit and the timeout must be above 0, the timeout under a day"
        )
    guard.check(query)
    with open_graph(snapshot, timeout) as graph:
        try:
            return graph.table(storable(query), limit)
        except EngineError as error:
            raise InvalidInputError(str(error)) from error
